"""Reading and using the site's pages in Chromium."""
from conf.stack.process import wait_until


def texts(browser, selector):
    """Of those that are not hidden."""
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])]"
        ".filter(node => !node.closest('[hidden]')).map(node => node.textContent.trim())", selector)


def headlines(browser):
    return texts(browser, ".card h2")


def scroll_until(browser, condition):
    def step():
        browser.execute_script("scrollTo(0, document.body.scrollHeight)")
        return condition()
    assert wait_until(step, 20)


def press(browser, selector, text=""):
    """The first that shows and has the text."""
    browser.execute_script("""
        const control = [...document.querySelectorAll(arguments[0])].find((node) =>
            node.checkVisibility({visibilityProperty: true}) && node.innerText.includes(arguments[1]));
        control.scrollIntoView({block: "center"});
        return control""", selector, text).click()


def go(browser, selector, text=""):
    """Presses it, and waits for the page that it leads to."""
    browser.execute_script("window.isOld = true")
    press(browser, selector, text)
    assert wait_until(lambda: browser.execute_script("return !window.isOld && document.readyState === 'complete'"), 20)


def follow(browser, text):
    go(browser, "a", text)
