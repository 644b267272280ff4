"""The reader's page, in Chromium."""
import datetime

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from conf.stack.process import wait_until
from tests.support import articles
from tests.support.browser import chromium, emulate


@pytest.fixture(scope="module")
def one_browser():
    with chromium() as driver:
        driver.execute_cdp_cmd("Network.enable", {})
        driver.execute_cdp_cmd("Network.setCacheDisabled", {"cacheDisabled": True})
        yield driver


@pytest.fixture
def browser(one_browser):
    emulate(one_browser)
    one_browser.get_log("browser")
    yield one_browser
    one_browser.get("about:blank")


def texts(browser, selector):
    return browser.execute_script("return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)",
                                  selector)


def headlines(browser):
    return texts(browser, ".card h2")


def stories(start, stop):
    return [f"Story {number}" for number in range(start, stop)]


def scroll_until(browser, condition):
    def step():
        browser.execute_script("scrollTo(0, document.body.scrollHeight)")
        return condition()
    assert wait_until(step, 20)


def follow(browser, text):
    before = browser.current_url
    browser.find_element(By.LINK_TEXT, text).click()
    assert wait_until(lambda: browser.current_url != before, 10)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_scrolling_reaches_the_end_and_asks_no_other_site(site, browser, host):
    articles.add_series(site, 65, regions=["GB"], summary="Words.", image_url="https://harbour.example/a.jpg")
    articles.add(site, regions=["FR"], title="Elsewhere", age=3000)
    origin = f"http://{host}:{site.port}"
    browser.get(f"{origin}/?region=GB")
    assert headlines(browser) == stories(0, 20)
    scroll_until(browser, lambda: texts(browser, "[role=status]") == ["That is everything."])
    assert headlines(browser) == stories(0, 65) and not texts(browser, "a[rel=next]")
    loaded = browser.execute_script("return performance.getEntriesByType('resource').map(entry => entry.name)")
    assert loaded and all(url.startswith(origin + "/") for url in loaded)
    assert browser.get_log("browser") == []


def test_scrolling_recovers_from_a_failed_load(site, browser):
    articles.add_series(site, 30)
    browser.get(site.url)
    site.app.stop()
    scroll_until(browser, lambda: texts(browser, "a[rel=next]") == ["Try again"])
    assert headlines(browser) == stories(0, 20) and "could not be loaded" in texts(browser, "[role=status]")[0]
    site.app.start()
    assert wait_until(lambda: headlines(browser) == stories(0, 30), 20)


def test_without_javascript_the_link_leads_on(site, browser):
    articles.add_series(site, 30)
    emulate(browser, javascript=False)
    browser.get(site.url + "/latest")
    assert texts(browser, "time")[0] == "15 Jan 2026, 12:00 UTC"
    follow(browser, "More")
    assert headlines(browser) == stories(20, 30) and not texts(browser, "a[rel=next]")
    follow(browser, "Back to the newest")
    assert headlines(browser) == stories(0, 20)


def test_region_and_category_links_keep_each_other(site, browser):
    articles.add_many(site, [{"title": f"{region} {category}", "regions": [region], "categories": [category]}
                             for region, category in [("GB", "sports"), ("GB", "world"), ("US-VT", "sports"),
                                                      ("US", "food"), ("DE", "arts")]])
    browser.get(site.url + "/?region=all")
    assert texts(browser, ".regions a") == ["All regions", "Germany", "United Kingdom", "United States",
                                            "United States (VT)"]
    assert texts(browser, ".topics a") == ["All topics", "World", "Sports", "Arts", "Food"]
    follow(browser, "Sports")
    picker = browser.find_element(By.TAG_NAME, "summary")
    picker.click()
    picker.send_keys(Keys.ESCAPE)
    assert not texts(browser, "details[open]")
    picker.click()
    follow(browser, "United States")
    assert headlines(browser) == ["US-VT sports"] and texts(browser, ".topics a") == ["All topics", "Sports", "Food"]
    assert texts(browser, "[aria-current]") == ["United States", "Sports"]
    follow(browser, "Food")
    assert headlines(browser) == ["US food"]
    feeds = [link.get_attribute("href") for link in browser.find_elements(By.CSS_SELECTOR, "link[rel=alternate]")]
    assert feeds == [f"{site.url}/feed.{form}?region=US&category=food" for form in ("rss", "atom", "json")]


def test_an_empty_list_says_what_to_do(site, browser):
    browser.get(site.url)
    assert "tidings publisher add" in texts(browser, ".notice")[0]
    articles.add(site, regions=["GB"], categories=["sports"])
    browser.get(site.url + "/latest?region=FR&category=sports")
    assert texts(browser, "[aria-current]") == ["France", "Sports"]
    follow(browser, "All regions")
    assert headlines(browser) == ["Story 0"]


def test_a_card_fits_a_phone_in_any_script_and_leads_to_its_article(site, browser):
    publisher = articles.add_publisher(site, "Long" * 40)
    recent = datetime.datetime.now(datetime.timezone.utc) - datetime.timedelta(hours=3, minutes=10)
    articles.add(site, title="خبر تازه", language="fa", published_at=recent, url=site.url + "/healthz")
    articles.add(site, title="W" * 300, summary="m" * 900, publisher_id=publisher, categories=["entertainment"])
    emulate(browser, width=360, dark=True)
    browser.get(site.url)
    assert browser.execute_script("return document.documentElement.scrollWidth") == 360
    headline = browser.find_element(By.CSS_SELECTOR, ".card h2")
    assert (headline.value_of_css_property("direction"), headline.get_attribute("lang")) == ("rtl", "fa")
    assert texts(browser, "time")[0] == "3 hr. ago"
    follow(browser, "خبر تازه")
    assert browser.current_url == site.url + "/healthz"


def test_the_front_page_starts_with_the_browsers_country_until_the_reader_chooses(site, browser):
    articles.add_many(site, [{"title": region, "regions": [region]} for region in ("US", "DE")])
    browser.get(site.url)
    assert headlines(browser) == ["US"]
    browser.get(site.url + "/latest?region=DE")
    browser.find_element(By.TAG_NAME, "summary").click()
    browser.find_element(By.CSS_SELECTOR, ".regions button").click()
    try:
        assert wait_until(lambda: browser.current_url == site.url + "/", 10) and headlines(browser) == ["DE"]
    finally:
        browser.delete_all_cookies()
