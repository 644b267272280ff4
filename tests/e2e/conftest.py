"""The fixtures that all end-to-end tests share."""
import os
import signal
import tempfile

import pytest

from tests.support import sanitizers
from tests.support.browser import chromium, emulate
from tests.support.publisher import Publishers
from tests.support.sources import variables
from tests.support.stack import PATIENT, Stack

# Under nohup or in the background these are ignored, and would be by the programs that tests stop with them too.
for ignored in signal.SIGHUP, signal.SIGINT:
    if signal.getsignal(ignored) == signal.SIG_IGN:
        signal.signal(ignored, lambda *_: None)


def fail_on_reports(folder):
    if reports := sanitizers.take_reports(folder):
        pytest.fail(f"a sanitizer reported:\n{reports}", pytrace=False)


@pytest.fixture(scope="session", autouse=True)
def sanitizer_folder():
    """Set up first and so checked last, when the servers have exited and reported their leaks."""
    with tempfile.TemporaryDirectory(prefix="tidings-reports-") as folder:
        os.chmod(folder, 0o1733)  # some processes run under another account
        os.environ.update(sanitizers.options(folder))
        yield folder
        fail_on_reports(folder)


@pytest.fixture(autouse=True)
def no_sanitizer_report(sanitizer_folder):
    yield
    fail_on_reports(sanitizer_folder)


@pytest.fixture(scope="session")
def stack(sanitizer_folder):
    """One stack for the whole run."""
    with Stack(PATIENT) as running:
        yield running


@pytest.fixture
def site(stack):
    """That stack, with nothing in it."""
    stack.reset()
    return stack


@pytest.fixture
def web():
    """A publishers' web server."""
    with Publishers() as server:
        yield server


@pytest.fixture
def configure(site):
    """Changes settings for this test, given as limits_rate=5, in the web program and in the commands."""
    before = dict(site.env), dict(site.app.env)

    def change(**settings):
        site.env |= variables(**settings)
        site.app.env |= variables(**settings)
        site.app.start()

    yield change
    site.env, site.app.env = before


@pytest.fixture(scope="session")
def one_browser():
    with chromium() as driver:
        driver.execute_cdp_cmd("Network.enable", {})
        driver.execute_cdp_cmd("Network.setCacheDisabled", {"cacheDisabled": True})
        yield driver


@pytest.fixture
def browser(site, one_browser):
    """Chromium, with no cookies and a quiet console."""
    emulate(one_browser)
    one_browser.get_log("browser")
    yield one_browser
    one_browser.get("about:blank")
    one_browser.execute_cdp_cmd("Network.clearBrowserCookies", {})
    one_browser.execute_cdp_cmd("Storage.clearDataForOrigin", {"origin": site.url, "storageTypes": "all"})
