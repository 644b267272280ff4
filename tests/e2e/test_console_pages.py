"""The console in Chromium: each flow, and what every page must pass."""
import time
import xml.etree.ElementTree as ElementTree

import pytest
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from tests.e2e.test_console_api import PAGE, SVG, courier
from tests.support import axe, sources
from tests.support.browser import chromium, emulate
from tests.support.console import PASSWORD, Api, Visitor, add_account, press, sign_in
from tests.support.publisher import item, rss
from tests.support.web_servers import HostedSite

HOSTILE = "\"'><img id=planted src=x>\u202e</textarea></title>{{name}}" + "W" * 40


@pytest.fixture(scope="module")
def driver():
    with chromium() as running:
        yield running


class Console:
    def __init__(self, driver, site):
        self.driver, self.site = driver, site

    def open(self, path):
        self.driver.get(f"{self.site.url}/admin{path}")

    def see(self, text):
        """Waits for it, through any reloads of an errand's page."""
        WebDriverWait(self.driver, 30, 0.05, [WebDriverException]).until(
            lambda _: text in self.driver.find_element(By.TAG_NAME, "main").text, f"never saw {text!r}")

    def send(self, operation, caption, expected, **fields):
        form = self.driver.find_element(By.CSS_SELECTOR, f"form[action$='/{operation}']")
        for name, value in fields.items():
            control = form.find_element(By.CSS_SELECTOR, f"[name={name}]:not([type=hidden])")
            if control.tag_name == "select":
                Select(control).select_by_value(value)
            elif value is True:
                control.click()
            else:
                control.clear()
                control.send_keys(str(value))
        press(self.driver, caption, form)
        self.see(expected)

    def press(self, caption, expected):
        if caption.endswith("…"):
            press(self.driver, caption)
        press(self.driver, caption.removesuffix("…"))
        self.see(expected)

    def revealed(self):
        return self.driver.find_element(By.ID, "revealed").text


@pytest.fixture
def console(driver, site):
    """An admin, signed in, while the job that runs errands is at work."""
    emulate(driver)
    site.popen("errands", "--follow")
    sign_in(driver, site)
    axe.console_errors(driver)
    yield Console(driver, site)
    assert axe.console_errors(driver) == []


def test_adding_by_address_by_selectors_and_from_lists(console, site, web, tmp_path):
    console.see("No publisher yet")
    console.press("Add a publisher", "Import a list")
    feed = web.serve("/feed", rss([item(web.url("/ferry"), "Ferry returns")], web.url("/")))
    console.send("source_preview", "Preview", "Ferry returns", url=feed)
    console.send("source_add", "Add publisher", "Atlantis", region="Atlantis", name="Harbour Post")
    console.send("source_add", "Add publisher", "Added.", region="Ireland")
    assert site.sql("SELECT name, region FROM publisher, source") == [("Harbour Post", "IE")]

    console.open("/add")
    page = web.serve("/news", PAGE, headers={"Content-Type": "text/html"})
    console.send("selectors_try", "Try selectors", "matches nothing", url=page, rule_item=".story")
    console.send("selectors_try", "Try selectors", "Bridge reopens", rule_item=".teaser", rule_title="b")
    console.send("source_add", "Add publisher", "Added.")
    assert site.sql("SELECT recipe FROM source WHERE kind = 'page'") == [('{"item":".teaser","title":"b"}',)]

    (tmp_path / "feeds.opml").write_text('<opml><body><outline xmlUrl="https://a.example/rss"/></body></opml>')
    console.open("/add")
    console.send("list_import", "Import", "Added\n1\n", file=tmp_path / "feeds.opml")
    console.open("/add")
    console.press("Load the starter list", "Already there")
    console.press("See the sources", "Next page")
    console.press("Next page", "First page")
    console.driver.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    console.open("/publishers")
    console.driver.find_element(By.LINK_TEXT, "Export OPML").click()
    sources.wait_until((tmp_path / "sources.opml").exists)
    assert "https://a.example/rss" in (tmp_path / "sources.opml").read_text()


def test_running_sources_articles_and_queues_without_javascript(console, site, web):
    added = courier(site, web)
    web.serve("/feed", status=500)
    sources.poll(site)
    emulate(console.driver, 360, javascript=False)
    console.open("")
    console.see("Not running: ingest")
    console.driver.find_element(By.PARTIAL_LINK_TEXT, "Failing sources").click()
    console.see("500")
    console.press("Poll now", "due now")
    console.open(f"/sources/{added['source_id']}")
    console.press("Pause", "Source paused")
    console.send("source_change", "Save", "Source saved", region="CZ")
    assert site.sql("SELECT state, region FROM source") == [("paused", "CZ")]

    press(console.driver, "Menu")
    console.press("Articles", "Ferry returns")
    console.press("Ferry returns", "At seven.")
    console.send("article_correct", "Correct", "Corrected to\nmoney", category="money")
    console.press("Pin its story", "Story pinned")
    console.open("/stories")
    console.press("Unpin", "Story unpinned")
    console.open("/articles?q=cup")
    console.press("Hide…", "Article hidden")
    assert sources.titles(site) == ["Ferry returns"]

    console.open("/rules")
    console.send("rule_try", "Try it", "It matches 1 of", title="ferry", label="paywalled")
    console.send("rule_add", "Add rule", "Its title has ferry")
    console.open("/takedowns")
    console.send("domain_block", "Block", "Domain blocked", domain="spam.example")
    site.sql("INSERT INTO task (queue, subject, state, result) VALUES ('post', 1, 'dead', 'no luck')")
    console.open("/queues")
    console.press("Retry", "No task has been given up on")


def test_secrets_keys_accounts_and_appearance(console, site, web, tmp_path):
    console.open(f"/publishers/{courier(site, web)['id']}")
    console.press("Issue a secret", "whsec_")
    first = console.revealed()
    console.press("Rotate…", "Secret rotated")
    assert site.sql("SELECT previous, secret FROM webhook_secret") == [(first, console.revealed())]

    console.open("/keys")
    console.send("key_add", "Issue key", "Key issued", name="Deploy", scopes=True)
    console.press("Rotate…", "Key rotated")
    key = {"Authorization": f"Bearer {console.revealed()}"}
    assert site.get("/api/overview", key).status == 200
    console.press("Revoke…", "Key revoked")
    assert site.get("/api/overview", key).status == 401

    console.open("/appearance")
    console.send("appearance_change", "Save", "Appearance saved", name="Harbour News", about="We gather news.")
    (tmp_path / "logo.svg").write_bytes(SVG)
    console.send("logo_set", "Upload", "Logo saved", logo=tmp_path / "logo.svg")
    site.forget_shared()
    assert ("Harbour News" in site.get("/about").text, site.get("/logo").body) == (True, SVG)
    console.open("/accounts")
    console.send("account_add", "Add account", "Account added", name="grace", role="editor")
    assert Visitor(site).sign_in("grace", console.revealed()).status == 303
    console.open("/changes")
    console.see("Account add grace")
    console.open("/account")
    console.send("password_change", "Change password", "Password changed", current=PASSWORD, password="a" * 12,
                 repeat="a" * 12)
    console.press("Sign out", "Sign in to the console")


def plant_hostile_text(site, web):
    """By SQL, since ingest would clean much of it away. Gives the paths of the errands' pages."""
    added = courier(site, web)
    api = Api(site)
    web.serve("/odd", rss([item(web.url("/odd/1"), HOSTILE, summary=HOSTILE, at=time.time())], title=HOSTILE))
    errands = [api.post("/api/previews", url=web.url("/odd")),
               api.post("/api/selector-trials", url=web.url("/odd"), rule_item=HOSTILE),
               api.post("/api/imports", file=f"https://a.example/rss\nftp://{HOSTILE}\n"),
               api.post("/api/rule-trials", title="img", drop=True)]
    api.post("/api/rules", author=HOSTILE, category="sports")
    api.post("/api/blocks", domain="spam.example", reason=HOSTILE)
    api.patch("/api/appearance", about=HOSTILE)
    api.put("/api/appearance/logo", logo=SVG)
    api.put("/api/stories/1/pin")
    site.sql("UPDATE article SET title = %s", (HOSTILE,))
    site.cli("errands")
    site.sql("""UPDATE publisher SET name = %(text)s, url = 'javascript:' || %(text)s;
                UPDATE source SET title = %(text)s, result = %(text)s, failures = 2, url = url || %(text)s;
                UPDATE article SET summary = %(text)s, author = %(text)s, url = url || %(text)s;
                UPDATE api_key SET name = %(text)s;
                UPDATE heartbeat SET problem = %(text)s;
                INSERT INTO task (queue, subject, state, result) VALUES ('thumbs', 1, 'dead', %(text)s)""",
             {"text": HOSTILE})
    return [f"/errands/{errand['id']}" for errand in errands] + [
        f"/publishers/{added['id']}", f"/sources/{added['source_id']}", "/articles/1", "/account"]


@pytest.mark.parametrize("width, dark", [(360, False), (1280, True)])
def test_every_page_is_accessible_and_shows_hostile_text_as_text(driver, site, web, width, dark):
    paths = plant_hostile_text(site, web)
    emulate(driver, width, dark=dark)
    driver.get(f"{site.url}/admin/sign-in")
    axe.check_page(driver)
    sign_in(driver, site)
    menu = [link.get_attribute("href") for link in driver.find_elements(By.CSS_SELECTOR, "#menu li a")]
    showing = 0
    for url in menu + [f"{site.url}/admin{path}" for path in paths]:
        driver.get(url)
        text = driver.execute_script("return document.documentElement.textContent")
        assert not driver.find_elements(By.CSS_SELECTOR, "#planted, [href^=javascript]") and "\u202e" not in text, url
        showing += "<img id=planted" in text
        axe.check_page(driver)
    assert showing >= 16


def test_hostile_text_is_text_in_the_export_and_pages_forbid_inline_code(site, web):
    plant_hostile_text(site, web)
    admin = Visitor(site, "admin")
    outline = ElementTree.fromstring(admin.get("/admin/sources.opml").body).find("body/outline")
    assert outline.get("publisher") == outline.get("title") == HOSTILE
    for path in "/admin", "/admin/sign-in", "/admin/sources/99":
        headers = admin.get(path).headers
        policy = headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy and headers["Cache-Control"] == "no-store"


def test_the_console_works_under_plain_cgi_at_a_sub_path(driver, site):
    with HostedSite(site, "cgi", "/news").serving() as host:
        emulate(driver)
        driver.delete_all_cookies()
        driver.get(f"{host.url}/admin/keys")
        driver.find_element(By.NAME, "name").send_keys(add_account(site, "admin"))
        driver.find_element(By.NAME, "password").send_keys(PASSWORD)
        console = Console(driver, site)
        console.press("Sign in", "There is no key yet")
        console.send("key_add", "Issue key", "Key issued", name="Deploy", scopes=True)
        assert host.get("/api/overview", {"Authorization": f"Bearer {console.revealed()}"}).status == 200
        console.press("Revoke…", "Key revoked")
        console.press("Overview", "No publisher yet")
        assert driver.execute_script("""return [...document.querySelectorAll("[href], [src], [action]")]
            .map((each) => new URL(each.href ?? each.src ?? each.action).pathname)
            .filter((path) => !path.startsWith("/news/"))""") == []
        assert axe.console_errors(driver) == []
