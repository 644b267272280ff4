"""The button in Chromium, on a partner's page at another origin, under a strict policy."""
import contextlib
import gzip

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from conf.stack.process import wait_until
from tests.support import axe
from tests.support.browser import chromium
from tests.support.likes import Voter, counts, jwt, metrics

URL = "https://courier.example/ferry"
BUTTON = f'<tidings-like url="{URL}" subject="Ferry"></tidings-like>'
DEFINED = "return customElements.get('tidings-like') !== undefined"
SHOWN = """return [...document.querySelectorAll("tidings-like")].map(like => [like.getAttribute("state"),
    like.shadowRoot.querySelector("[part=count]").textContent, like.shadowRoot.querySelector("button").ariaPressed])"""
CLICK = "document.querySelectorAll('tidings-like')[%d].shadowRoot.querySelector('button').click();"


class Page:
    def __init__(self, driver, site, web):
        self.driver, self.site, self.web = driver, site, web
        self.secret = site.cli_json("likes", "partner", "add", "courier", web.url(""))[0]["secret"]

    def open(self, body, head="", script="", host="127.0.0.1"):
        policy = (f"default-src 'none'; script-src {self.site.url}; connect-src {self.site.url}; style-src 'self'; "
                  "require-trusted-types-for 'script'")
        html = (f'<!doctype html><html lang="en"><title>Courier</title>{head}<main>{body}</main>'
                f'<script src="{self.site.url}/likes/button.js" async {script}></script>')
        self.driver.get(self.web.serve("/page", html.encode(), host=host,
                                       headers={"Content-Type": "text/html", "Content-Security-Policy": policy}))
        # If nothing is logged, we may have answered with an error: Chromium blocks JSON in silence.
        assert wait_until(lambda: self.driver.execute_script(DEFINED), 20), axe.console_errors(self.driver)

    def shown(self, before=""):
        return [tuple(each) for each in self.driver.execute_script(before + SHOWN)]

    def comes_to(self, *expected):
        wait_until(lambda: self.shown() == list(expected), 20)
        assert self.shown() == list(expected)

    def button(self):
        return self.driver.find_element(By.TAG_NAME, "tidings-like").shadow_root.find_element(By.CSS_SELECTOR, "button")

    def voters(self):
        return self.site.likes_sql("SELECT count(DISTINCT voter), count(*) FILTER (WHERE liked) FROM vote")[0]


@pytest.fixture(scope="module")
def driver():
    with chromium() as running:
        yield running


@pytest.fixture
def page(driver, site, web):
    driver.get("about:blank")
    axe.console_errors(driver)
    return Page(driver, site, web)


def test_the_script_is_small_and_cacheable(stack):
    reply = stack.get("/likes/button.js", {"Accept-Encoding": "gzip"})
    assert len(reply.body) < 4000 and b"customElements" in gzip.decompress(reply.body)
    again = stack.get("/likes/button.js", {"Accept-Encoding": "gzip", "If-None-Match": reply.headers["ETag"]})
    assert again.status == 304


def test_a_keyboard_likes_the_canonical_address_and_it_is_remembered_without_a_cookie(page, site):
    Voter(site.port).vote(URL)
    content = "<tidings-like></tidings-like>" + BUTTON, f'<link rel="canonical" href="{URL}">'
    page.open(*content)
    page.comes_to(("ready", "1", "false"), ("ready", "1", "false"))
    page.driver.execute_script("addEventListener('tidings-like', event => window.heard = event.detail)")
    page.button().send_keys(Keys.SPACE)
    assert wait_until(lambda: page.driver.execute_script("return window.heard"), 20)
    assert page.driver.execute_script("return heard") == {"url": URL, "liked": True, "likes": 2}
    page.open(*content)
    page.comes_to(("ready", "2", "true"), ("ready", "2", "true"))
    assert (page.button().aria_role, page.button().accessible_name) == ("button", "Like 2")
    assert page.driver.execute_cdp_cmd("Storage.getCookies", {})["cookies"] == []
    assert axe.findings(page.driver) == []
    assert [line for line in axe.console_errors(page.driver) if "favicon" not in line] == []


def test_it_takes_a_theme_and_nothing_else_of_the_pages_css(page, web):
    web.serve("/page.css", b"* { color: lime !important; font: 80px serif !important; letter-spacing: 9px }"
              b"button, span, svg { display: none !important } main { --like-background: rgb(1, 2, 3) }"
              b"tidings-like::part(button) { border-radius: 3px }", headers={"Content-Type": "text/css"})
    page.open(BUTTON, '<link rel="stylesheet" href="/page.css">')
    page.comes_to(("ready", "0", "false"))
    styles = [page.button().value_of_css_property(name)
              for name in ("color", "font-size", "letter-spacing", "background-color", "border-radius")]
    assert styles == ["rgba(0, 0, 0, 1)", "14px", "normal", "rgba(1, 2, 3, 1)", "3px"] and page.button().is_displayed()


def test_buttons_load_in_batches_and_a_bad_address_spoils_no_other(page, site):
    def requests():
        return page.driver.execute_script("return performance.getEntriesByType('resource').filter("
                                          "entry => entry.name.endsWith('graphql')).length")

    Voter(site.port).vote(f"{URL}/149")
    page.open('<tidings-like url="mailto:a@b.example"></tidings-like>' +
              "".join(f'<tidings-like url="{URL}/{number}"></tidings-like>' for number in range(30)))
    first = [("unavailable", "", "false")] + [("ready", "0", "false")] * 30
    page.comes_to(*first)
    assert requests() == 1
    page.driver.execute_script("""for (let number = 30; number < 150; number++)
        document.body.appendChild(document.createElement("tidings-like")).setAttribute("url", arguments[0] + number)""",
                               f"{URL}/")
    page.comes_to(*first, *[("ready", "0", "false")] * 119, ("ready", "1", "false"))
    assert requests() == 3


def test_a_click_shows_at_once_and_rapid_clicks_end_right(page, site):
    page.open(BUTTON + f'<tidings-like url="{URL}/2"></tidings-like>')
    page.comes_to(("ready", "0", "false"), ("ready", "0", "false"))
    site.likes.freeze()
    assert page.shown(CLICK % 0 + CLICK % 1) == [("ready", "1", "true"), ("ready", "1", "true")]
    for _ in range(5):
        page.shown(CLICK % 0)
    assert page.shown(CLICK % 1 * 4) == [("ready", "0", "false"), ("ready", "1", "true")]
    site.likes.thaw()
    assert wait_until(lambda: metrics(site.port)['votes_total{vote="like"}'] == 2, 20)
    site.memcached.empty()
    assert page.voters() == (1, 1) and counts(site.port, URL, f"{URL}/2") == [0, 1]
    page.comes_to(("ready", "0", "false"), ("ready", "1", "true"))


def test_a_failed_vote_is_rolled_back_and_without_the_service_buttons_fade(page, site):
    page.open(BUTTON)
    page.comes_to(("ready", "0", "false"))
    site.likes.kill()
    assert page.shown(CLICK % 0) == [("ready", "1", "true")]
    page.comes_to(("ready", "0", "false"))
    site.likes.start()
    assert wait_until(lambda: site.get("/likes/healthz").status == 200, 20)

    page.driver.execute_script("const wait = AbortSignal.timeout;"
                               "AbortSignal.timeout = ms => wait.call(AbortSignal, ms / 10)")
    with contextlib.closing(site.connect(site.postgres.likes_url)) as holder:
        holder.cursor().execute("BEGIN; LOCK tally")
        page.shown(f"document.querySelector('tidings-like').setAttribute('url', '{URL}/2');")
        page.comes_to(("unavailable", "", "false"))
        assert wait_until(lambda: float(page.button().value_of_css_property("opacity")) < 0.5, 20)
    assert wait_until(lambda: page.shown(CLICK % 0)[0][0] == "ready", 20)  # a click tries again


def test_a_signed_in_user_a_stale_token_and_a_strangers_page(page, site):
    token = jwt(page.secret, iss="courier", sub="ann")
    Voter(site.port, token).vote(URL)
    page.open(BUTTON, script=f'data-token="{token}"')
    page.comes_to(("ready", "1", "true"))
    page.driver.execute_script("localStorage.setItem(arguments[0], 'stale');"
                               "delete document.querySelector('script').dataset.token",
                               f"tidings-like {site.url}/likes/graphql")
    page.comes_to(("ready", "1", "false"))
    page.shown(CLICK % 0)
    assert wait_until(lambda: page.voters() == (2, 2), 20)
    page.open(BUTTON, host="localhost")
    page.comes_to(("unavailable", "", "false"))
