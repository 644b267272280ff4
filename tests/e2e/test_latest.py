"""The reader's lists, in Chromium."""
import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from conf.stack.process import wait_until
from tests.support import articles, stories
from tests.support.browser import emulate
from tests.support.pages import follow, go, headlines, press, scroll_until, texts


def numbered(start, stop):
    return [f"Story {number}" for number in range(start, stop)]


@pytest.mark.parametrize("host, path", [("127.0.0.1", "/"), ("localhost", "/latest")])
def test_scrolling_reaches_the_end_and_asks_no_other_site(site, browser, host, path):
    titles = [stories.unrelated(number) for number in range(65)]
    articles.add_many(site, [{"title": title, "age": age, "regions": ["GB"]} for age, title in enumerate(titles)])
    articles.add(site, regions=["FR"], title="Elsewhere", age=30)
    origin = f"http://{host}:{site.port}"
    browser.get(f"{origin}{path}?region=GB")
    assert headlines(browser) == titles[:20]
    scroll_until(browser, lambda: texts(browser, ".pager p") == ["That is everything."])
    assert headlines(browser) == titles and not texts(browser, "a[rel=next]")
    loaded = browser.execute_script("return performance.getEntriesByType('resource').map(entry => entry.name)")
    assert loaded and all(url.startswith((origin + "/", site.url + "/likes/")) for url in loaded)


def test_scrolling_recovers_from_a_failed_load(site, browser):
    articles.add_series(site, 30)
    browser.get(site.url + "/latest")
    site.app.stop()
    scroll_until(browser, lambda: texts(browser, "a[rel=next]") == ["Try again"])
    assert headlines(browser) == numbered(0, 20) and "could not be loaded" in texts(browser, ".pager p")[0]
    site.app.start()
    assert wait_until(lambda: headlines(browser) == numbered(0, 30), 20)


@pytest.mark.parametrize("kept_in_memory", [True, False])
def test_back_returns_to_the_same_place(site, browser, kept_in_memory):
    articles.add_series(site, 70, url=site.url + "/healthz")
    browser.get(site.url + "/latest")
    if not kept_in_memory:
        browser.execute_script("window.wasHere = true")
    scroll_until(browser, lambda: len(headlines(browser)) >= 60)
    go(browser, ".card .headline", "Story 47")
    articles.add(site, title="Newer", age=-60)
    steps = 0 if kept_in_memory else 8  # more pages than the browser keeps
    for step in range(steps):
        browser.get(f"{site.url}/about?{step}")
    browser.execute_script("history.go(arguments[0])", -1 - steps)

    def is_centred():
        return browser.execute_script(
            "const box = document.querySelector('.card[data-id=\"48\"]')?.getBoundingClientRect();"
            "return box && box.top < innerHeight / 2 && box.bottom > innerHeight / 2")
    assert wait_until(is_centred, 10) and headlines(browser)[:60] == numbered(0, 60)
    assert not browser.execute_script("return window.wasHere") and "Story 47" in texts(browser, ".read h2")
    scroll_until(browser, lambda: headlines(browser) == numbered(0, 70))


def test_new_articles_are_announced_and_move_nothing(site, browser):
    articles.add_series(site, 25)
    browser.get(site.url + "/latest")
    browser.execute_script("scrollTo(0, 500)")
    place = "return document.querySelector('.card').getBoundingClientRect().top"
    before = browser.execute_script(place)
    articles.add_many(site, [{"title": "Fresh", "age": -60}, {"title": "Fresher", "age": -70}])
    browser.execute_script("document.dispatchEvent(new Event('visibilitychange'))")
    assert wait_until(lambda: texts(browser, ".news") == ["New articles: 2"], 10)
    assert browser.execute_script(place) == before and headlines(browser)[0] == "Story 0"
    go(browser, ".news")
    assert headlines(browser)[0] == "Fresher" and browser.execute_script("return scrollY") == 0


def test_without_javascript_the_link_leads_on(site, browser):
    articles.add_series(site, 30)
    emulate(browser, javascript=False)
    browser.get(site.url + "/latest")
    assert texts(browser, "time")[0] == "15 Jan 2026, 12:00 UTC"
    follow(browser, "More")
    assert headlines(browser) == numbered(20, 30) and not texts(browser, "a[rel=next]")
    follow(browser, "Back to the start")
    assert headlines(browser) == numbered(0, 20)


def test_region_and_category_links_keep_each_other(site, browser):
    articles.add_many(site, [{"title": f"{region} {category}", "regions": [region], "categories": [category]}
                             for region, category in [("GB", "sports"), ("GB", "world"), ("US-VT", "sports"),
                                                      ("US", "food"), ("DE", "arts")]])
    browser.get(site.url + "/latest?region=all")
    assert texts(browser, ".regions a") == ["All regions", "Germany", "United Kingdom", "United States", "Vermont"]
    assert texts(browser, ".topics a") == ["World", "Sports", "Arts", "Food"]
    follow(browser, "Sports")
    picker = browser.find_element(By.CSS_SELECTOR, ".regions summary")
    picker.click()
    picker.send_keys(Keys.ESCAPE)
    assert not texts(browser, "details[open]")
    picker.click()
    follow(browser, "United States")
    assert headlines(browser) == ["US-VT sports"] and texts(browser, ".topics a") == ["Sports", "Food"]
    assert texts(browser, "[aria-current=page]") == ["United States", "Sports"]
    follow(browser, "Food")
    assert headlines(browser) == ["US food"]
    feeds = [link.get_attribute("href") for link in browser.find_elements(By.CSS_SELECTOR, "link[rel=alternate]")]
    assert feeds == [f"{site.url}/feed.{form}?region=US&category=food" for form in ("rss", "atom", "json")]


def test_an_empty_list_says_what_to_do(site, browser):
    browser.get(site.url)
    assert "add one in the console" in texts(browser, ".notice")[0]
    articles.add(site, regions=["GB"], categories=["sports"])
    browser.get(site.url + "/latest?region=FR&category=sports")
    assert texts(browser, "[aria-current=page]") == ["France", "Sports"]
    go(browser, ".notice a", "All regions")
    assert headlines(browser) == ["Story 0"]


def test_a_card_fits_a_phone_in_any_script_and_leads_to_its_article(site, browser):
    publisher = articles.add_publisher(site, "Long" * 40)
    articles.add(site, title="خبر تازه", language="fa", published_at=stories.ago(190), url=site.url + "/healthz")
    articles.add(site, title="W" * 300, summary="m" * 900, publisher_id=publisher, categories=["entertainment"])
    emulate(browser, width=360, dark=True)
    browser.get(site.url)
    assert browser.execute_script("return document.documentElement.scrollWidth") == 360
    headline = browser.find_element(By.CSS_SELECTOR, ".card h2")
    assert (headline.value_of_css_property("direction"), headline.get_attribute("lang")) == ("rtl", "fa")
    assert texts(browser, "time")[0] == "3 hr. ago"
    follow(browser, "خبر تازه")
    assert browser.current_url == site.url + "/healthz"


@pytest.mark.parametrize("javascript", [True, False])
def test_the_front_page_starts_with_the_browsers_country_until_the_reader_chooses(site, browser, javascript):
    articles.add_many(site, [{"title": region, "regions": [region]} for region in ("US", "DE")])
    emulate(browser, javascript=javascript)
    browser.get(site.url)
    assert headlines(browser) == ["US"]
    press(browser, ".regions summary")
    follow(browser, "Germany")
    if not javascript:
        press(browser, ".regions summary")
        go(browser, ".regions button", "Always start with Germany")
    assert wait_until(lambda: browser.get_cookie("region"), 10)
    browser.get(site.url)
    assert headlines(browser) == ["DE"]
