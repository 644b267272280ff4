"""The reader's site as a whole, in Chromium."""
import base64
import gzip
import io
import re
import xml.etree.ElementTree
from xml.sax.saxutils import escape

import feedparser
import PIL.Image
import pytest
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from conf.stack import CHECKOUT
from conf.stack.process import wait_until
from tests.support import axe, stories
from tests.support.browser import emulate
from tests.support.pages import follow, go, headlines, press, texts
from tests.support.publisher import item, rss
from tests.support.reader import Reader
from tests.support.sources import add, poll
from tests.support.stories import BUDGET, FERRY

HOSTILE = "<script>alert(1)</script>\"'><img src=x onerror=alert(2)>{{t_skip}} &amp; ]]>"


@pytest.fixture
def news(site):
    """A ferry story from Papers 0 to 3, with a wire copy, and a budget story from Papers 0 to 2. Gives their ids."""
    name = "ab" + "0" * 30
    folder = site.state / "pictures" / "ab"
    folder.mkdir(parents=True, exist_ok=True)
    for width, height in (150, 100), (300, 200), (600, 400):
        PIL.Image.new("RGB", (width, height), "teal").save(folder / f"{name}-{width}x{height}.jpg")
    common = {"url": site.url + "/healthz", "regions": ["GB"]}
    ferry = stories.cover(site, FERRY[:3] + FERRY[:1], 50, False, categories=["travel"], thumbnail=name, **common)
    budget = stories.cover(site, BUDGET, 300, categories=["politics"], labels=["paywalled"], **common)
    return ferry[0], budget[0]


def profile_of(site, browser):
    cookie = browser.get_cookie("reader")
    return site.get("/profile", {"Cookie": f"reader={cookie['value']}"}).json() if cookie else {}


def keys(browser, *pressed):
    ActionChains(browser).send_keys(*pressed).perform()


def test_top_stories_lead_to_full_coverage_and_publishers(site, news, browser):
    browser.get(site.url)
    assert [title in FERRY for title in headlines(browser)] == [True, False]
    assert len(texts(browser, ".large .brief")) == 2 and "Subscription" in texts(browser, ".flag")
    picture = browser.find_element(By.CSS_SELECTOR, ".large img")
    assert wait_until(lambda: picture.get_property("naturalWidth"), 10)
    assert "600x400" in picture.get_property("currentSrc")
    follow(browser, "4 outlets")
    assert texts(browser, ".timeline h2") == FERRY[2::-1]
    assert texts(browser, ".copies summary") == ["The same text at 1 other outlet"]
    assert [entry.title for entry in feedparser.parse(site.get(f"/story/{news[0]}.rss").body).entries] == FERRY[2::-1]
    go(browser, ".timeline .publisher", "Paper 1")
    assert texts(browser, "h1") == ["Paper 1"] and headlines(browser) == [FERRY[1], BUDGET[1]]


def test_searching_filtering_and_following_a_search(site, news, browser):
    browser.get(site.url)
    keys(browser, "/", "ferries -tugs", Keys.ENTER)
    assert wait_until(lambda: texts(browser, "h1") == ["ferries -tugs"], 10) and len(headlines(browser)) == 4
    press(browser, ".filters summary")
    browser.execute_script("document.querySelector('[name=to]').value = '2020-01-01'")
    go(browser, ".filters button")
    assert texts(browser, ".notice h2") == ["Nothing found"]
    browser.get(site.url + "/results?q=fuel+duty")
    press(browser, ".heading button", "Follow")
    assert wait_until(lambda: texts(browser, ".toast button"), 10)
    follow(browser, "Following")
    assert headlines(browser) == BUDGET[::-1]


@pytest.mark.parametrize("javascript", [True, False])
def test_a_mute_holds_in_every_view_until_it_is_undone(site, news, browser, javascript):
    def mute():
        press(browser, ".card .popup summary")
        (press if javascript else go)(browser, ".popup button", "Mute Travel")
        assert wait_until(lambda: texts(browser, ".toast button, .banner button") == ["Undo"], 10)

    emulate(browser, javascript=javascript)
    browser.get(site.url + "/latest")
    mute()
    assert headlines(browser) == BUDGET[::-1]
    (press if javascript else go)(browser, ".toast button, .banner button")
    assert wait_until(lambda: len(headlines(browser)) == 7 and not profile_of(site, browser)["muted"]["topics"], 10)
    mute()
    browser.get(site.url + "/publisher/1")
    (press if javascript else go)(browser, ".heading button", "Follow")
    assert wait_until(lambda: profile_of(site, browser)["followed"]["publishers"] == ["1"], 10)
    for path in ["/", "/latest", "/my/news", "/my/following", "/publisher/1", "/results?q=ferry+OR+budget",
                 f"/story/{news[0]}"]:
        browser.get(site.url + path)
        shown = texts(browser, ".headline")
        assert not set(shown) & set(FERRY) and bool(shown) != path.startswith("/story"), path


def test_a_muted_publisher_gives_way_to_another_in_its_story(site, news):
    reader = Reader(site)
    lead = stories.page(site)["stories"][1]["articles"][0]
    reader.do("mute", publisher=lead["publisher"]["id"])
    front = reader.request("/")
    assert lead["publisher"]["name"] not in front.text and sum(title in front.text for title in BUDGET) == 2
    assert ["/profile/unmute" in reader.request(f"/results?{query}").text
            for query in ("q=muted_topic", "q=x&muted_topic=money")] == [False, True]
    assert front.headers["Cache-Control"] == "private, no-cache" and lead["publisher"]["name"] in site.get("/").text


def test_saving_sharing_and_the_keyboard(site, news, browser):
    browser.get(site.url + "/latest")
    keys(browser, "j", "j", "j", "k", "s")
    assert wait_until(lambda: "Saved for later." in texts(browser, ".toast")[0], 10)
    browser.execute_script("navigator.share = async (shared) => { window.shared = shared }")
    press(browser, ".share")
    assert browser.execute_script("return shared") == {"title": FERRY[0], "url": f"{site.url}/article/4"}
    assert wait_until(lambda: profile_of(site, browser)["taste"][0]["points"] > 400, 10)
    keys(browser, "?")
    assert texts(browser, "dialog[open] h2") == ["Keyboard shortcuts"]
    axe.check_page(browser)
    keys(browser, Keys.ESCAPE)
    follow(browser, "Saved")
    assert headlines(browser) == [FERRY[2]]
    keys(browser, "j", "m", Keys.TAB, Keys.ENTER)
    assert wait_until(lambda: profile_of(site, browser)["followed"]["publishers"] == ["3"], 10)


def test_a_choice_that_fails_is_taken_back(site, news, browser):
    browser.get(site.url + "/latest")
    site.app.stop()
    press(browser, ".save")
    assert wait_until(lambda: "did not work" in texts(browser, ".toast")[0], 20)
    assert not texts(browser, "[aria-pressed=true]")


def test_a_story_that_was_read_is_dimmed_until_it_grows(site, news, browser):
    browser.get(site.url)
    go(browser, ".large .headline")
    browser.get(site.url)
    assert len(texts(browser, ".card.read")) == 1 and not texts(browser, ".fresh")
    stories.publish(site, [("Paper 4", FERRY[3], -1, {"regions": ["GB"]})])
    browser.get(site.url)
    assert not texts(browser, ".card.read") and texts(browser, ".large .fresh") == ["New coverage"]


def test_for_you_starts_from_a_few_topics_and_settings_show_it_all(site, news, browser):
    browser.get(site.url + "/my/news")
    assert not browser.get_cookie("reader")
    press(browser, ".chips button", "Politics")
    assert wait_until(lambda: browser.get_cookie("reader"), 10)
    go(browser, ".invitation .primary")
    assert texts(browser, ".note") == ["Breaking news", "Because you follow Politics"]
    go(browser, ".card:last-child .headline")
    browser.get(site.url + "/my/settings")
    assert wait_until(lambda: profile_of(site, browser)["opened_stories"] == [news[1]], 10)
    browser.find_element(By.CSS_SELECTOR, "#mute-list [name=word]").send_keys("Okonjo")
    go(browser, "#mute-list form:last-of-type button")
    press(browser, ".tick", "Čeština")
    go(browser, ".ticks + button")
    assert texts(browser, ".chips bdi") == ["Politics", "Okonjo"] and "Politics" in texts(browser, ".interests label")
    assert profile_of(site, browser)["languages"] == ["cs"]

    go(browser, "button", "another device")
    code, = texts(browser, ".code")
    axe.check_page(browser)
    browser.delete_all_cookies()
    browser.get(site.url + "/my/settings")
    browser.find_element(By.NAME, "code").send_keys(code)
    go(browser, "button", "Use that profile")
    go(browser, ".chips button", "Okonjo")
    assert texts(browser, ".chips bdi") == ["Politics"]
    press(browser, "summary", "Erase")
    go(browser, "button", "Erase my profile")
    assert not browser.get_cookie("reader") and site.sql("SELECT count(*) FROM reader") == [(0,)]


@pytest.mark.parametrize("width, dark, language", [(360, True, "Русский"), (1400, False, "English"),
                                                   (360, False, "فارسی")])
def test_every_page_is_accessible_and_fits(site, news, browser, width, dark, language):
    emulate(browser, width=width, dark=dark)
    browser.get(site.url + "/about")
    go(browser, ".colophon button", language)
    assert browser.current_url == site.url + "/about" and texts(browser, ".colophon [aria-current]") == [language]
    assert browser.find_element(By.TAG_NAME, "html").get_attribute("dir") == ("rtl" if language == "فارسی" else "ltr")
    paths = ["/my/news", "/my/saved", "/?region=GB", "/latest?category=travel", f"/story/{news[0]}", "/publisher/1",
             "/results?q=ferry&sort=time", "/my/following", "/my/settings", "/about", "/privacy"]
    for path in paths:
        browser.get(site.url + path)
        axe.check_page(browser)
        if path == "/my/saved":
            browser.execute_async_script(
                "fetch('/profile/follow?topic=travel', {method: 'POST'})"
                ".then(() => fetch('/profile/save?article=1', {method: 'POST'})).then(arguments[0])")
    browser.get(site.url + "/nothing")
    assert (axe.findings(browser), axe.sideways_scroll(browser)) == ([], 0)


def test_catalogues_have_the_same_strings():
    def read(path):
        entries = re.findall(r"(?m)^(\S+) = (.*)$", path.read_text("utf-8"))
        return {
            key: text.count("%s") for key, text in entries if not re.match(r"region_[A-Z]|language_..$|\w+_few$", key)
        }

    for english in (CHECKOUT / "app/site/strings").glob("*.en.txt"):
        for language in "cs", "fa", "ru":
            path = english.with_name(english.name.replace(".en.", f".{language}."))
            assert read(path) == read(english) and "achine-translated" in path.read_text("utf-8")


def test_a_browsers_language_is_spoken_and_never_shared(site, news):
    czech = site.get("/?region=GB", {"Accept-Language": "de, cs;q=0.8, en;q=0.5"})
    assert all(words in czech.text
               for words in ("Hlavní zprávy", "Spojené království", "4 zdroje", "přeloženy strojově"))
    assert czech.headers["Cache-Control"].startswith("private")
    english = site.get("/?region=GB")
    assert "Top stories" in english.text and english.headers["Cache-Control"].startswith("public")


def test_the_operator_makes_it_their_own(site, news, browser):
    logo = io.BytesIO()
    PIL.Image.new("RGB", (512, 512), "navy").save(logo, "PNG")
    options = {
        "name": HOSTILE, "colour": "#ffee00", "regions": "DE GB", "logo": base64.b64encode(logo.getvalue()).decode(),
        "logo_tag": "1", "about": f"# Who\nWe are\nat https://harbour.example/us.\n\n{HOSTILE}", "privacy": "Ours."
    }
    site.sql("INSERT INTO site_option SELECT * FROM unnest(%s, %s)", (list(options), list(options.values())))
    site.cli("drain")
    for dark in False, True:
        emulate(browser, dark=dark)
        browser.get(site.url + "/latest")
        axe.check_page(browser)
    assert texts(browser, ".brand") == [HOSTILE]
    assert texts(browser, ".regions a") == ["All regions", "Germany", "United Kingdom"]
    assert browser.find_element(By.CSS_SELECTOR, ".brand img").get_property("naturalWidth") == 512
    current = browser.find_element(By.CSS_SELECTOR, ".menu [aria-current]")
    assert current.value_of_css_property("color") == "rgba(255, 238, 0, 1)"
    follow(browser, "About")
    assert texts(browser, ".prose > *")[:3] == ["Who", "We are at https://harbour.example/us.", HOSTILE]
    assert texts(browser, ".prose a") == ["https://harbour.example/us"]
    follow(browser, "Privacy")
    assert texts(browser, ".prose > p")[0] == "Ours."
    assert texts(browser, ".prose dt") == ["region", "language", "reader"]


@pytest.mark.parametrize("name", ["Tidings", "Green Mountain Wire"])
def test_the_sites_name_is_shown_whole(site, news, browser, name):
    site.sql("INSERT INTO site_option VALUES ('name', %s)", (name,))
    for width in 360, 700, 1280:
        emulate(browser, width)
        browser.get(site.url + "/latest?region=GB")
        shown = browser.find_element(By.CSS_SELECTOR, ".brand bdi")
        assert shown.text == name and shown.get_property("scrollWidth") <= shown.get_property("clientWidth")
        assert shown.get_property("scrollHeight") <= shown.get_property("clientHeight") + 3  # letters may overhang


def test_it_can_be_installed_found_and_previewed(site, news, browser):
    browser.get(f"{site.url}/story/{int(news[0]) + 1}")
    assert browser.execute_cdp_cmd("Page.getInstallabilityErrors", {})["installabilityErrors"] == []

    def content(selector, name="content"):
        return browser.find_element(By.CSS_SELECTOR, selector).get_attribute(name)
    assert content("link[rel=canonical]", "href") == content("[property='og:url']") == f"{site.url}/story/{news[0]}"
    assert content("[property='og:title']") in FERRY and site.get(content("[property='og:image']")).status == 200
    assert content("link[rel=alternate]", "href") == f"{site.url}/story/{news[0]}.rss"
    assert f"Sitemap: {site.url}/sitemap.xml" in site.get("/robots.txt").text
    assert site.get(site.get("/favicon.ico").headers["Location"]).headers["Content-Type"] == "image/png"
    listed = [
        node.text for node in xml.etree.ElementTree.fromstring(site.get("/sitemap.xml").body).findall("{*}url/{*}loc")
    ]
    assert f"{site.url}/story/{news[1]}" in listed and all(site.get(url).status == 200 for url in listed)


def test_the_front_page_is_light(site, browser):
    stories.publish(site, [(f"Paper {n % 9}", stories.unrelated(n), n, {"summary": f"{stories.unrelated(n + 99)} " * 9})
                           for n in range(40)])
    browser.get(site.url)
    loaded = browser.execute_script("return performance.getEntriesByType('resource').map(entry => entry.name)")
    sizes = [len(gzip.compress(site.get(url).body)) for url in [site.url + "/"] + loaded if "graphql" not in url]
    assert len(sizes) > 3 and sum(sizes) < 50_000


def test_a_hostile_publisher_is_text_everywhere(site, web, browser):
    hostile = f"\u202e{HOSTILE}".replace("<", "&lt;")
    items = [item(f"https://evil.example/{n}?a=\"'><b>", f"{hostile} ferry", summary=hostile * 2)
             .replace("<link>", f"<author>{escape(hostile)}</author><link>") for n in (1, 2)]
    feed = rss(items, "https://evil.example/", hostile)
    publisher = add(site, web.serve("/feed", feed))["id"]
    site.cli("publisher", "set", publisher, "--name", f"\u202e{HOSTILE}")
    poll(site)
    site.cli("drain")
    browser.get(site.url)
    browser.execute_async_script(
        "fetch('/profile/follow?publisher=1', {method: 'POST'})"
        ".then(() => fetch('/profile/save?article=1', {method: 'POST'})).then(arguments[0])")
    for path in ["/", "/latest", "/story/1", "/publisher/1", "/my/news", "/my/following", "/my/saved", "/my/settings",
                 "/results?q=ferry"]:
        browser.get(site.url + path)
        shown = browser.execute_script("return document.body.textContent + document.title")
        assert HOSTILE in shown and "\u202e" not in shown and not texts(browser, "body script, img[onerror], b"), path
    assert axe.console_errors(browser) == []
    for path in "/feed.rss", "/feed.atom", "/story/1.rss", "/publisher/1.rss", "/search.rss?q=ferry":
        assert HOSTILE in "".join(xml.etree.ElementTree.fromstring(site.get(path).body).itertext()), path
