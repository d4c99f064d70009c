"""Posting each saved file to an address given as --output."""

import base64
import time
from collections.abc import Iterator
from pathlib import Path

import urllib3

from autoscrape.plan.logins import basic_auth, login_in
from autoscrape.plan.plan import Plan
from autoscrape.store.model import DONE, Advance, Outcome, Task, Verdict
from autoscrape.store.writer import RunWriter, screenshot_of

_KEY = "--output"
_REST = 10.0  # seconds to leave a failing receiver alone while the run goes on


class Courier:
    """Sends files in the order in which they were saved, and remembers how far it got."""

    def __init__(self, plan: Plan, run: RunWriter) -> None:
        self._address = plan.output
        self._run = run
        self._trouble = ""
        self._resting_until = 0.0
        retries = urllib3.Retry(
            3, allowed_methods=None, backoff_factor=0.25, status_forcelist=range(400, 600)
        )
        login = login_in(plan.output)
        headers = {"Authorization": basic_auth(login)} if login else {}
        self._http = urllib3.PoolManager(
            headers=headers, retries=retries, timeout=plan.page_timeout
        )

    def deliver(self) -> None:
        if time.monotonic() >= self._resting_until:
            self._send_waiting(time.monotonic() + 1)

    def deliver_rest(self) -> bool:
        """Returns whether everything has arrived; the run's verdict says so too."""
        self._send_waiting(float("inf"))
        verdict = DONE
        if self._trouble:
            kept = f"What was not delivered is kept in {self._run.folder}."
            verdict = Verdict(Outcome.FAILED, f"{self._trouble}. {kept}")
        task = Task("delivery", _KEY, "Posting the files to --output", verdict=verdict)
        known = self._run.task(_KEY)
        self._run.commit(None, Advance(tasks=[task], verdicts={known.id: verdict} if known else {}))
        return not self._trouble

    def _send_waiting(self, deadline: float) -> None:
        self._trouble = ""
        while time.monotonic() < deadline:
            page = self._run.page_after(self._run.note("delivered", 0))
            if page is None:
                return
            try:
                for name, path in self._files(page.file):
                    self._post(name, path, page.url)
            except urllib3.exceptions.HTTPError as error:
                self._trouble = f"The receiver failed: {getattr(error, 'reason', error)}"
                self._resting_until = time.monotonic() + _REST
                return
            self._run.commit(None, Advance(notes={"delivered": page.id}))

    def _files(self, file: str) -> Iterator[tuple[str, Path]]:
        for name in (file, f"{file}.css", screenshot_of(file)):
            path = self._run.folder / name
            if path.exists() and (name == file or path.stat().st_size):
                yield name, path

    def _post(self, name: str, path: Path, url: str) -> None:
        data = base64.b64encode(path.read_bytes()).decode()
        body = {"name": name, "data": data, "fileclass": name.partition("/")[0], "url": url}
        # Following a redirect would count a log-in page as a receipt.
        answer = self._http.request("POST", self._address, json=body, redirect=False)
        if answer.status >= 300:
            where = answer.headers.get("location", "")[:200]
            raise urllib3.exceptions.HTTPError(f"it redirects to {where}; check the address")
