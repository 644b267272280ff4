"""What every page must pass in Chromium: axe-core, no sideways scroll, and a quiet console."""
import functools

from tests.support.node import MODULES

_RUN = """
const done = arguments[arguments.length - 1];
const lesser = axe._audit.rules.filter((rule) => ["minor", "moderate"].includes(rule.impact));
const rules = Object.fromEntries(lesser.map((rule) => [rule.id, {enabled: false}]));
axe.run(document, {rules, resultTypes: ["violations"], preload: false, selectors: false}).then(
    (results) => done(results.violations),
    (error) => done([{id: "axe", help: String(error), nodes: []}]));
"""


@functools.cache
def _source():
    return (MODULES / "axe-core/axe.min.js").read_text("utf-8")


def findings(driver):
    """A line for each serious or critical rule that the open page breaks. The driver's scripts are exempt from CSP."""
    if not driver.execute_script("return 'axe' in window"):
        driver.execute_cdp_cmd("Runtime.evaluate", {"expression": _source() + ";0"})
    return [f"{rule['id']}: {rule['help']}: {[node['html'][:200] for node in rule['nodes'][:3]]}"
            for rule in driver.execute_async_script(_RUN)]


def sideways_scroll(driver):
    """By how many pixels the page is wider than the window."""
    return driver.execute_script("return document.documentElement.scrollWidth - document.documentElement.clientWidth")


def console_errors(driver):
    """Those logged since the last call."""
    return [entry["message"] for entry in driver.get_log("browser") if entry["level"] == "SEVERE"]


def check_page(driver):
    found = findings(driver), sideways_scroll(driver), console_errors(driver)
    assert found == ([], 0, []), (driver.current_url, found)
