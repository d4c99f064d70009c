"""A person at the workbench: clicks and keys in a real browser, and nothing else."""

import base64
import csv
import io
import os
import shutil
from contextlib import contextmanager

from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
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
_LAPTOP = 1366, 768
# The saved page in its frame is the site's work, and runs no script.
_BARRIERS = """
    const { scrollWidth, clientWidth } = document.documentElement;
    const wide = scrollWidth > clientWidth ? ["wider than the screen"] : [];
    const isSerious = ({ impact }) => ["serious", "critical"].includes(impact);
    const named = ({ id, nodes }) => `${id}: ${nodes[0].html}`;
    return axe.run({ iframes: false })
        .then(({ violations }) => [...wide, ...violations.filter(isSerious).map(named)]);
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
        self._resize(*_LAPTOP)
        self.downloads = downloads

    def _resize(self, width, height):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)

    @contextmanager
    def sized(self, width, height):
        self._resize(width, height)
        try:
            yield
        finally:
            self._resize(*_LAPTOP)

    def barriers(self, axe):
        """What axe-core, whose source this is, finds serious."""
        if not self.driver.execute_script("return 'axe' in window"):
            self.driver.execute_script(axe)
        return self.driver.execute_script(_BARRIERS)

    def picture(self, path):
        """Of the whole page, however long."""
        size = self.driver.execute_cdp_cmd("Page.getLayoutMetrics", {})["cssContentSize"]
        asked = {"captureBeyondViewport": True, "clip": size | {"scale": 1}}
        shot = self.driver.execute_cdp_cmd("Page.captureScreenshot", asked)
        path.write_bytes(base64.b64decode(shot["data"]))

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

    def double_click_value(self, text):
        x, y = self.until(lambda: self.driver.execute_script(_CENTRE, text))
        actions = ActionChains(self.driver, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(x, y).double_click()
        actions.perform()

    def pick(self, text):
        """Click a value, and wait for the template to follow."""
        before = self.find("#hext").get_property("value")
        self.click_value(text)
        self.until(lambda: self.find("#hext").get_property("value") != before)
        self.find(".pick[aria-busy=false]")

    def columns(self):
        script = "return [...document.querySelectorAll('.column input')].map((e) => e.value)"
        return self.driver.execute_script(script)

    def open(self, bench, url):
        self.driver.get(bench.address)
        self.field("Address of the page").send_keys(url, Keys.ENTER)

    def download(self, button):
        """The name and content of the file that this button gives."""
        for old in self.downloads.iterdir():
            old.unlink()
        self.click(button)

        def whole():
            files = [file for file in self.downloads.iterdir() if file.name[0] != "."]
            is_done = len(files) == 1 and files[0].suffix != ".crdownload"
            return is_done and files[0].stat().st_size and files[0]

        file = self.until(whole)
        return file.name, file.read_bytes()

    def csv(self):
        text = self.download("Download CSV")[1].decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))
