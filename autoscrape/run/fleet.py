"""The drivers of one run: which kind, how many, and that none outlives it."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Self

from autoscrape.drivers.driver import Driver
from autoscrape.drivers.http import Client
from autoscrape.drivers.plain import PlainDriver, Source
from autoscrape.jobs.steps import Entrance
from autoscrape.jobs.visitor import Visitor
from autoscrape.plan.logins import without_logins
from autoscrape.plan.plan import Plan
from autoscrape.plan.secrets import Secrets
from autoscrape.run.politeness import Politeness


class Fleet:
    def __init__(self, plan: Plan, delay: Callable[[], float | None] | None = None) -> None:
        self._plan = without_logins(plan)
        self._folder = tempfile.TemporaryDirectory(prefix="autoscrape-", ignore_cleanup_errors=True)
        self._scratch = Path(self._folder.name)
        self._entrance = Entrance()
        self._drivers: list[Driver] = []
        self._archive: Source | None = None
        self.politeness = Politeness(plan, self._scratch, delay)
        try:
            self._prepare()
        except BaseException:
            self._folder.cleanup()
            raise

    def _prepare(self) -> None:
        """Fail now, before a run is begun, if there is no browser, Grid or archive."""
        plan = self._plan
        self.size = plan.workers or 1
        if plan.backend == "warc":
            from autoscrape.drivers.warc import Archive

            self._archive = Archive(plan.warc_directory or ".", plan.warc_index_file, self._scratch)
        elif plan.backend != "requests":
            from autoscrape.drivers.browser.launch import Launcher

            self._launcher = Launcher(plan, self._scratch)
            self.size = plan.workers or self._launcher.room

    def visitor(self, secrets: Secrets) -> Visitor:
        self._drivers.append(driver := self._driver())
        return Visitor(self._plan, driver, self._entrance, secrets, self.politeness.pause)

    def stop(self) -> None:
        """From any thread: make every worker give up what it is waiting for."""
        self.politeness.stopping.set()
        for driver in self._drivers:
            driver.interrupt()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for driver in self._drivers:
            driver.close()
        self._folder.cleanup()

    def _driver(self) -> Driver:
        plan = self._plan
        if self._archive:
            return PlainDriver(self._archive, "warc")
        client = Client(plan, self.politeness, self._scratch)
        if plan.backend == "requests":
            return PlainDriver(client, "http", fetches_styles=not plan.disable_style_saving)
        from autoscrape.drivers.auto import AutoDriver
        from autoscrape.drivers.browser.driver import BrowserDriver

        browser = BrowserDriver(plan, self.politeness, self._launcher, client)
        return AutoDriver(plan, self.politeness, browser) if plan.backend == "auto" else browser
