"""A driver process on this machine, with its browser and folders, of which nothing is left."""

import contextlib
import importlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import psutil

from autoscrape.drivers.browser.installed import Installed

# A shell script that waits on a pipe from us. If we are killed outright the pipe closes, and the
# script ends the browser's processes and removes its folders.
_UNDERTAKER = 'read _; kill -KILL "-$1"; shift; sleep 1; rm -rf -- "$@"'
# Chromium makes a socket up to 53 bytes below its temporary folder; macOS allows 103 in all.
_LONGEST_FOLDER = 50
_TEMPORARY = ("TMPDIR", "MAC_CHROMIUM_TMPDIR", "TEMP", "TMP")


class DriverProcess:
    def __init__(self, installed: Installed, scratch: Path) -> None:
        self._installed = installed
        self._scratch = scratch
        self._folders: list[Path] = []
        self._service: Any = None
        self._undertaker: subprocess.Popen[bytes] | None = None

    def start(self) -> tuple[str, Path]:
        """The driver's address, and a folder that both we and its browser can use."""
        installed, arguments = self._installed, []
        if installed.snap:  # it has a /tmp of its own
            home = Path.home() / "snap" / installed.snap / "common"
            home.mkdir(parents=True, exist_ok=True)
            folder = self._new_folder(home)
            arguments = ["--profile-root", str(folder)] if installed.family == "firefox" else []
            places = dict.fromkeys(_TEMPORARY, "/tmp")
        else:
            folder = temporary = self._new_folder(self._scratch, prefix="")
            if sys.platform != "win32" and len(os.fsencode(folder)) > _LONGEST_FOLDER:
                temporary = self._new_folder(Path("/tmp"))
            places = dict.fromkeys(_TEMPORARY, str(temporary))  # the profile goes there
        module = importlib.import_module(f"selenium.webdriver.{installed.family}.service")
        self._service = service = module.Service(
            installed.driver,
            service_args=arguments,
            env=os.environ | places,
            # Ctrl-C must not reach the driver, so that we can close the browser in good order.
            popen_kw={"start_new_session": True},
        )
        service.start()
        if sys.platform != "win32":
            remains = [str(service.process.pid), *map(str, (self._scratch, *self._folders))]
            self._undertaker = subprocess.Popen(
                ["/bin/sh", "-c", _UNDERTAKER, "sh", *remains],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        return service.service_url, folder

    def end(self) -> None:
        driver = getattr(self._service, "process", None)
        if driver and driver.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = psutil.Process(driver.pid).children(recursive=True)
                for process in (driver, *family):
                    with contextlib.suppress(psutil.Error):
                        process.kill()
                _await_end(family)
            driver.communicate()
        if sys.platform != "win32" and driver:
            with contextlib.suppress(OSError):  # what a crashed driver left
                os.killpg(driver.pid, signal.SIGKILL)
        self._service = None
        undertaker, self._undertaker = self._undertaker, None
        if undertaker:
            undertaker.kill()
            undertaker.communicate()
        for folder in self._folders:
            shutil.rmtree(folder, ignore_errors=True)

    def _new_folder(self, parent: Path, prefix: str = "autoscrape-") -> Path:
        self._folders.append(Path(tempfile.mkdtemp(prefix=prefix, dir=parent)))
        return self._folders[-1]


def _await_end(processes: list[psutil.Process]) -> None:
    """Wait until the processes have ended. A zombie counts as ended: it can write no files."""
    deadline = time.monotonic() + 3
    for process in processes:
        with contextlib.suppress(psutil.Error):
            while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                psutil.wait_procs([process], timeout=0.002)
