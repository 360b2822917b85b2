"""Firefox and WebKit as Debian has them, through WebDriver: Playwright needs its own."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from tests.support.needs import missing, program
from tests.support.servers import clean_environment

_SECONDS = 150  # the house bots may have to compile the engine first
_REDRAWN = (exceptions.StaleElementReferenceException, exceptions.ElementClickInterceptedException)
_NOTE_FAULTS = """
window.faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => faults.push(event.violatedDirective));
"""


@contextmanager
def virtual_screen():
    """The value of DISPLAY. WebKitGTK has no headless mode."""
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x1024x24"]
    # Or it restarts whenever its last client leaves, and hangs up on a browser that is starting.
    command.append("-noreset")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            yield f":{xvfb.stdout.readline().strip()}"
        finally:
            xvfb.terminate()


def firefox(geckodriver, display, home):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.set_preference("network.dns.disabled", True)  # so it reaches nothing but our server
    options.set_preference("network.proxy.type", 0)
    service = webdriver.FirefoxService(str(geckodriver), env=_variables(display, home))
    return webdriver.Firefox(options, service)


def webkit(display, home):
    options = webdriver.WebKitGTKOptions()
    found = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    options.binary_location = str(found or missing("WebKitGTK's MiniBrowser is not installed"))
    options.add_argument("--automation")
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=_variables(display, home))
    return webdriver.WebKitGTK(options, service)


def _variables(display, home):
    kept = {
        name: value for name, value in clean_environment().items() if "proxy" not in name.lower()
    }
    # WebKit's own sandbox doesn't start as root.
    as_root = {"WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS": "1"} if os.geteuid() == 0 else {}
    return kept | as_root | {"DISPLAY": display, "HOME": str(home)}


class Page:
    """What a person does and sees. Each step waits until the page allows it."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, address):
        self.check_faults()
        self.driver.get(address)
        self.driver.execute_script(_NOTE_FAULTS)

    def reload(self):
        self.open(self.driver.current_url)

    def check_faults(self):
        assert self.driver.execute_script("return window.faults ?? []") == []

    def until(self, condition, what):
        waiting = WebDriverWait(self.driver, _SECONDS, 0.05, _REDRAWN)
        try:
            return waiting.until(lambda _: condition())
        except exceptions.TimeoutException:
            shown = self.driver.execute_script("return document.body.innerText")
            raise AssertionError(f"no {what} in:\n{shown}") from None

    def sees(self, text):
        script = "return document.body.innerText.replace(/\\s+/g, ' ')"
        self.until(lambda: text in self.driver.execute_script(script), repr(text))

    def find(self, css):
        return self._act(By.CSS_SELECTOR, css, lambda element: None)

    def click(self, css):
        self._act(By.CSS_SELECTOR, css, lambda element: element.click())

    def press(self, name, within=""):
        """The button, link or label that starts with that name."""
        named = f'starts-with(normalize-space(), "{name}") or @aria-label="{name}"'
        path = f"{within}//*[self::button or self::a or self::label][{named}]"
        self._act(By.XPATH, path, lambda element: element.click())

    def confirm(self, name):
        self.press(name, within="//dialog[@open]")

    def field(self, label):
        return self._act(By.XPATH, _field(label), lambda element: None)

    def fill(self, label, text):
        def replace(element):
            element.clear()
            element.send_keys(text)

        self._act(By.XPATH, _field(label), replace)

    def pick_file(self, path):
        self.driver.find_element(By.CSS_SELECTOR, "input[type=file]").send_keys(str(path))

    def parameter(self, name):
        """From the address, once that has it."""
        return self.until(lambda: self.driver.current_url.partition(f"?{name}=")[2], name)

    def fits(self):
        root = "document.documentElement"
        return self.driver.execute_script(f"return {root}.scrollWidth <= {root}.clientWidth")

    def _act(self, by, selector, act):
        def attempt():
            for element in self.driver.find_elements(by, selector):
                if element.is_displayed() and element.is_enabled():
                    act(element)
                    return element
            return None

        return self.until(attempt, selector)


def _field(label):
    labelled = f'label[starts-with(normalize-space(), "{label}")]'
    found = f'@aria-label="{label}" or ancestor::{labelled} or @id=//{labelled}/@for'
    return f"//*[self::input or self::textarea or self::select][{found}]"
