"""Headless Chromium, which can reach nothing but loopback."""
import contextlib
import os
import shutil
import tempfile

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from conf.stack.server import find_program

# Not the script in /usr/bin, which chromedriver would end and leave the browser running.
SHELL = "/usr/lib/chromium/chromium-headless-shell"
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--no-proxy-server",
         "--accept-lang=en-US,en",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
         # No page lives long enough to repay the optimising compilers.
         "--js-flags=--no-maglev --no-turbofan",
         # These spare it a process, or its own toolbar's work, for each page.
         "--disable-site-isolation-trials",
         "--disable-features=RenderDocument,SpareRendererForSitePerProcess,PaintHolding,Translate,OptimizationHints,"
         "MediaRouter,AutofillServerCommunication,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI"]


@contextlib.contextmanager
def chromium(whole=False):
    """Its headless shell, where there is one, takes half the CPU time. Notifications need the whole browser."""
    shell = None if whole else shutil.which(SHELL)
    options = webdriver.ChromeOptions()
    options.binary_location = shell or shutil.which("chromium-browser") or find_program("chromium", "chromium")
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    # It leaves files behind when chromedriver ends it.
    with tempfile.TemporaryDirectory(prefix="tidings-browser-", ignore_cleanup_errors=True) as folder:
        service = Service(find_program("chromedriver", "chromium-driver"), env=os.environ | {"TMPDIR": folder})
        with webdriver.Chrome(service=service, options=options) as driver:
            yield driver


def emulate(driver, width=1280, height=800, dark=False, javascript=True):
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                           {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600})
    driver.execute_cdp_cmd("Emulation.setEmulatedMedia",
                           {"features": [{"name": "prefers-color-scheme", "value": "dark" if dark else "light"}]})
    driver.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not javascript})
