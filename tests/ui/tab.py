"""A person at the workbench: clicks and keys in a real browser, and nothing else."""

import os
import shutil

from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

_CENTRE = """
    const frame = document.querySelector("iframe:not([hidden])");
    const leaves = [...frame?.contentDocument.querySelectorAll("body *") ?? []];
    const element = leaves.findLast((each) => each.textContent.trim() === arguments[0]);
    element?.scrollIntoView({ block: "center" });
    const [outer, inner] = [frame, element].map((each) => each?.getBoundingClientRect());
    const middle = (at, size) => outer[at] + (inner[at] + inner[size] / 2) * frame.style.scale;
    return inner && [middle("x", "width"), middle("y", "height")];
"""


class Tab:
    def __init__(self, downloads):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium") or ""
        for argument in ["--headless=new", *["--no-sandbox"] * (os.geteuid() == 0)]:
            options.add_argument(argument)
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
        service = webdriver.ChromeService(shutil.which("chromedriver"))
        self.driver = webdriver.Chrome(options, service)
        laptop = {"width": 1366, "height": 768, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", laptop)
        self.downloads = downloads

    def until(self, condition, seconds=30):
        ignored = [StaleElementReferenceException]
        return WebDriverWait(self.driver, seconds, 0.05, ignored).until(lambda _: condition())

    def find(self, css):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, css))

    def texts(self, css):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.innerText)"
        return self.driver.execute_script(script, css)

    def sees(self, words, css="main"):
        try:
            self.until(lambda: words in " ".join(self.texts(css)))
        except Exception:
            raise AssertionError(f"{words!r} is not in {self.texts('main')}") from None

    def click(self, words):
        named = f"normalize-space(text())='{words}' or @aria-label='{words}'"
        xpath = f"//*[self::button or self::a or self::summary][{named}][not(@disabled)]"
        self.until(lambda: self.driver.find_element(By.XPATH, xpath).click() is None)

    def field(self, label):
        labelled = f"@id=//label[normalize-space(text())='{label}']/@for"
        xpath = f"//*[{labelled} or @aria-label='{label}']"
        return self.until(lambda: self.driver.find_element(By.XPATH, xpath))

    def choose(self, label, choice):
        Select(self.field(label)).select_by_visible_text(choice)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def click_value(self, text):
        """On the saved page."""
        x, y = self.until(lambda: self.driver.execute_script(_CENTRE, text))
        actions = ActionChains(self.driver, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(x, y).click()
        actions.perform()

    def in_frame(self, expression):
        """`page` is the saved page's document."""
        frame = 'document.querySelector("iframe:not([hidden])")'
        script = f"const page = {frame}?.contentDocument; return page && {expression}"
        return self.driver.execute_script(script)

    def marked(self, mark):
        return self.in_frame(f"[...page.querySelectorAll('[as-{mark}]')].map((e) => e.innerText)")

    def downloaded(self, ending):
        return self.until(lambda: next(self.downloads.glob(f"*.{ending}"), None))
