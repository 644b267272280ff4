"""Signing up and campaigns in Chromium. It can reach no push service, so a script stands in for that one call."""
import json

import pytest
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from tests.support import articles, axe, node, providers
from tests.support.browser import chromium, emulate
from tests.support.console import press, sign_in
from tests.support.signup import KEYS, PRIVATE_KEY, last_mail, link_in, record, set_up
from tests.support.web_servers import HostedSite

PUSH_SERVICE = """
const made = { endpoint: %s, toJSON() { return { endpoint: this.endpoint, keys: %s }; },
               async unsubscribe() { delete sessionStorage.subscribed; } };
PushManager.prototype.getSubscription = async () => sessionStorage.subscribed ? made : null;
PushManager.prototype.subscribe = async (options) => {
    sessionStorage.subscribed = options.applicationServerKey.length;
    return made;
};
"""
IPHONE = """delete window.PushManager;
Object.defineProperty(navigator, "userAgent", { value: "Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X)" });"""
SHOWN = """const done = arguments[0];
navigator.serviceWorker.getRegistrations().then(([it]) => it.getNotifications())
    .then((all) => done(all.map((n) => n.title)));"""


@pytest.fixture(scope="module")
def driver():
    with chromium() as running:
        yield running


@pytest.fixture
def mail(configure):
    yield from set_up(configure, providers.MailServer())


@pytest.fixture
def before_pages(driver):
    """Runs a script at the start of each page, for this test."""
    added = []
    yield lambda source: added.append(driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument",
                                                             {"source": source}))
    for script in added:
        driver.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", script)


def until(driver, condition, what=""):
    return WebDriverWait(driver, 30, 0.05, [WebDriverException]).until(lambda _: condition(), what)


def see(driver, text, check=True):
    until(driver, lambda: text in driver.find_element(By.TAG_NAME, "main").text, f"never saw {text!r}")
    if check:
        axe.check_page(driver)


def fill(driver, **fields):
    for name, value in fields.items():
        control = driver.find_element(By.CSS_SELECTOR, f"main [name={name}]:not([type=hidden])")
        if control.tag_name == "select":
            Select(control).select_by_value(value)
        else:
            control.clear()
            control.send_keys(value)


def click(driver, selector):
    driver.find_element(By.CSS_SELECTOR, selector).click()


@pytest.mark.parametrize("javascript", [True, False], ids=["script", "no_script"])
def test_a_subscription_by_mail(site, mail, driver, javascript):
    articles.add(site)
    emulate(driver, 390 if javascript else 1280, dark=javascript, javascript=javascript)
    driver.execute_cdp_cmd("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Kolkata"})
    driver.get(f"{site.url}/alerts")
    see(driver, "By mail", javascript)
    click(driver, ".alerts summary")
    click(driver, "[value=science]")
    fill(driver, email="ann@example.org", digest_hour="7")
    press(driver, "Sign up")
    see(driver, "Check your mail", javascript)
    driver.get(link_in(last_mail(site, mail), "confirm"))
    see(driver, "One more step", javascript)
    press(driver, "Yes, subscribe")
    see(driver, "You are subscribed", javascript)
    path = driver.current_url.split("?")[0]
    click(driver, "[name=alerts][type=checkbox]")
    fill(driver, quiet_from="22", quiet_to="6")
    press(driver, "Save")
    see(driver, "Saved.", False)
    assert [record(site, path)[key] for key in ("topics", "digest_hour", "alerts", "quiet_to", "timezone")] == [
        ["science"], 7, False, 6, "Asia/Kolkata" if javascript else "UTC"]
    driver.get(path.replace("preferences", "unsubscribe"))
    see(driver, "Unsubscribe?", javascript)
    press(driver, "Unsubscribe")
    see(driver, "You are unsubscribed", False)
    press(driver, "Your data")
    see(driver, "not subscribed", javascript)
    click(driver, ".alerts summary")
    press(driver, "Erase my subscription")
    see(driver, "erased", javascript)
    assert site.sql("SELECT * FROM subscriber") == []


def test_push_at_a_sub_path(site):
    with (HostedSite(site, "cgi", "/news").serving() as host, providers.Receiver() as service,
          chromium(whole=True) as driver):
        source = PUSH_SERVICE % (json.dumps(service.url("/push", "127.0.0.1")), json.dumps(KEYS))
        driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": source})
        check_push(site, driver, host.origin, service)


def check_push(site, driver, origin, service):
    emulate(driver)
    driver.execute_cdp_cmd("Browser.grantPermissions", {"origin": origin, "permissions": ["notifications"]})
    driver.get(f"{origin}/news/alerts")
    see(driver, "will ask for your permission")
    fill(driver, digest_hour="8")
    click(driver, "#push-on")
    see(driver, "Notifications are on")
    assert site.sql("SELECT kind, state, digest_hour FROM subscriber") == [("webpush", "active", 8)]
    assert driver.execute_script("return sessionStorage.subscribed") == "65"

    campaign = providers.create(site, "webpush")
    site.cli("send")
    (push,) = service.requests
    (read,) = node.ask("read_pushes.js", [{"body": push.body.hex(), "authorization": push.headers["Authorization"],
                                           "privateKey": PRIVATE_KEY, "auth": KEYS["auth"]}])
    assert push.headers["Authorization"].endswith(driver.find_element(By.ID, "push").get_attribute("data-key"))
    driver.execute_cdp_cmd("ServiceWorker.enable", {})
    for _ in range(2):
        driver.execute_cdp_cmd("ServiceWorker.deliverPushMessage",
                               {"origin": origin, "registrationId": "0", "data": json.dumps(read["payload"])})
    until(driver, lambda: providers.show(site, campaign)["delivered"] == 1)
    until(driver, lambda: driver.execute_async_script(SHOWN) == ["Ferry is back"])

    driver.refresh()
    see(driver, "Notifications are on", False)
    press(driver, "Change what it gets")
    see(driver, "on one device")
    driver.get(f"{origin}/news/alerts")
    see(driver, "Notifications are on", False)
    click(driver, "#push-off")
    see(driver, "will ask for your permission", False)
    assert site.sql("SELECT state FROM subscriber") == [("left",)]


def test_the_worker_opens_a_click_and_renews_a_subscription():
    assert node.ask("run_worker.js", None) == [
        ["open", "https://courier.example/f"], ["/news/alerts/receipts", {"message_id": "m1", "status": "opened"}],
        ["open", "https://site.example/news/"],
        ["/news/subscriptions/old"], ["/news/subscriptions", {"endpoint": "new", "replaces": "old"}],
        ["keep", "renewed"]]


def test_an_iphone_is_told_to_install_the_site(site, driver, before_pages):
    emulate(driver, 390)
    before_pages(IPHONE)
    driver.get(f"{site.url}/alerts")
    see(driver, "Add to Home Screen")
    assert not driver.find_element(By.ID, "push-on").is_displayed()


def test_a_campaign_in_the_console(site, mail, driver):
    providers.subscribe(site, [{"email": "ann@example.org", "name": "<b>Ann</b>"}, "bob@example.org"])
    emulate(driver)
    sign_in(driver, site, "sender")
    press(driver, "New campaign")
    assert [option.text for option in Select(driver.find_element(By.ID, "channel")).options] == ["Mail", "Web Push"]
    fill(driver, title="Hello {{name|reader}}", body="One\n\nTwo", regions="Atlantis")
    press(driver, "Preview")
    see(driver, "Atlantis")
    fill(driver, regions="")
    press(driver, "Preview")
    see(driver, "Hello <b>Ann</b>")
    fill(driver, to="desk@example.org")
    press(driver, "Send test")
    see(driver, "Test queued", False)
    assert last_mail(site, mail)["Subject"] == "Hello reader"
    press(driver, "Send now")
    press(driver, "Pause")
    press(driver, "Resume")
    see(driver, "Nothing has left yet", False)
    site.cli("send")
    see(driver, "As a table")  # with no reload
    assert driver.find_element(By.ID, "sent").text == "2"
    assert site.sql("SELECT body FROM campaign WHERE kind = 'campaign'") == [("One\n\nTwo",)]

    providers.create(site, "email", title="Bridge closed")
    site.sql("UPDATE campaign SET kind = 'alert', state = 'proposed' WHERE title = 'Bridge closed'")
    emulate(driver, 390, dark=True)
    driver.get(f"{site.url}/admin/campaigns")
    press(driver, "Approve…")
    press(driver, "Approve")
    site.sql("SELECT campaign_generate(2); UPDATE task SET state = 'dead', result = 'HTTP 503' WHERE state = 'ready'")
    driver.refresh()
    see(driver, "Dead letters")
    press(driver, "Bridge closed")
    see(driver, "HTTP 503")
    press(driver, "Replay")
    see(driver, "queued again", False)

    driver.get(f"{site.url}/admin/subscribers?address=ann@example.org")
    see(driver, "By mail")
    press(driver, "ann@example.org")
    see(driver, "<b>Ann</b>")
    press(driver, "Erase…")
    press(driver, "Erase")
    see(driver, "Erased.", False)
    assert "ann@" not in driver.page_source
