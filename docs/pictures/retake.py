"""Retake the manual's pictures, by following the tutorial: `python -m docs.pictures.retake`."""

import contextlib
import tempfile
from pathlib import Path

from selenium.webdriver import Keys

from autoscrape import demo
from autoscrape.cli.demo import SERVING_PORT
from autoscrape.ui.launch import workbench
from tests.ui.tab import Tab

FOLDER = Path(__file__).parent.resolve()
SCREEN = 1280, 720


def take(tab: Tab, name: str) -> None:
    tab.until(lambda: tab.driver.execute_script("return !document.getAnimations().length"))
    tab.picture(FOLDER / f"{name}.png")


def follow_the_tutorial(tab: Tab, portal: str) -> None:
    tab.field("Address of the page").send_keys(f"{portal}/permits")
    tab.click("Open page")
    tab.field("Last name").send_keys("Smith")
    tab.click("Try the first page")
    tab.sees("The site says there are 54")
    tab.until(lambda: tab.in_frame("page.title"))
    take(tab, "describe")

    tab.click("Start the run")
    tab.sees("Complete", "#standing")
    tab.until(lambda: tab.in_frame("page.title"))
    take(tab, "run")

    tab.click("See the table")
    tab.until(lambda: tab.texts("#count") == ["54 rows"])
    take(tab, "take-away")
    assert len(tab.csv()) == 54

    tab.click("Pick other columns")
    for value in ("P-1004", "576 Canal Road"):
        tab.pick(value)
        tab.press(Keys.ENTER)
    tab.find(".pick[aria-busy=false]")
    take(tab, "pick")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as scratch,
        tempfile.TemporaryDirectory() as downloads,
        contextlib.chdir(scratch),
        demo.serve(SERVING_PORT) as portal,
        workbench() as address,
    ):
        tab = Tab(Path(downloads))
        with tab.driver, tab.sized(*SCREEN):
            tab.driver.get(address)
            follow_the_tutorial(tab, portal)


if __name__ == "__main__":
    main()
