"""Start a Selenium Grid without Docker: a hub and its nodes, until Ctrl-C.

Needs Java 11 or later, Chrome or Chromium, and chromedriver.
"""

import argparse
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

import psutil
import tomli_w

VERSION = "4.48.0"
RELEASE = (
    "https://github.com/SeleniumHQ/selenium/releases/download/"
    f"selenium-{VERSION}/selenium-server-{VERSION}.jar"
)
LOOPBACK = "127.0.0.1"
START_SECONDS = 120


class GridError(Exception):
    """The Grid cannot start. The message says what to do."""


@dataclass
class Server:
    """One Java process: the hub or a node."""

    process: psutil.Popen
    log: Path

    def __post_init__(self) -> None:
        self._watcher = threading.Thread(target=self._clear_up_after, daemon=True)
        self._watcher.start()

    def kill(self) -> None:
        """With its drivers and browsers, which Java would leave running."""
        if self.process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                for process in [self.process, *self.process.children(recursive=True)]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
        self._watcher.join()

    def _clear_up_after(self) -> None:
        """Once Java has died, its browsers are no longer its children, but still in its group."""
        self.process.wait()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)


@dataclass
class Grid:
    url: str
    hub: Server
    nodes: list[Server]

    def nodes_up(self) -> int:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(f"{self.url}/status", timeout=5) as reply:
                nodes = json.load(reply)["value"].get("nodes", [])
        except OSError:
            return 0
        return sum(node["availability"] == "UP" for node in nodes)

    def wait_until_up(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self.nodes_up() < len(self.nodes):
            stopped = [s for s in (self.hub, *self.nodes) if s.process.poll() is not None]
            if stopped or time.monotonic() > deadline:
                log = (stopped or self.nodes)[0].log.read_text(errors="replace")
                raise GridError(f"The Grid did not start. Selenium's log ends:\n{log[-1500:]}")
            time.sleep(0.2)


@contextmanager
def running(
    jar: Path, nodes: int = 2, browsers: int = 1, host: str = LOOPBACK, port: int = 0
) -> Iterator[Grid]:
    """A Grid whose hub listens on `host`. Its nodes and their event bus stay on loopback."""
    java = _program("java", "Install Java 11 or later")
    driver = _driver_settings(browsers)
    port, publish, subscribe, *node_ports = _free_ports(host, port, 2 + nodes)
    url = f"http://{host}:{port}"
    bus = {"publish": f"tcp://{LOOPBACK}:{publish}", "subscribe": f"tcp://{LOOPBACK}:{subscribe}"}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="grid-")))

        def start(role: str, host: str, port: int, **settings: object) -> Server:
            config, log = folder / f"{port}.toml", folder / f"{port}.log"
            common = {"events": bus, "logging": {"tracing": False}}
            address = {"host": host, "port": port, "bind-host": True}
            config.write_text(tomli_w.dumps({"server": address, **common, **settings}), "utf-8")
            # Skipping the optimising compiler halves the time that Java takes to start.
            options = ["-XX:TieredStopAtLevel=1", f"-Djava.io.tmpdir={folder}"]
            with log.open("wb") as output:
                process = psutil.Popen(
                    [java, *options, "-jar", jar, role, "--config", config],
                    stdout=output,
                    stderr=subprocess.STDOUT,
                    # Browser profiles go with the folder, even those of a killed node.
                    env=os.environ | {"TMPDIR": str(folder)},
                    # Ctrl-C must not end Java before we have found its browsers.
                    start_new_session=True,
                )
            server = Server(process, log)
            stack.callback(server.kill)
            return server

        hub = start("hub", host, port, distributor={"reject-unsupported-caps": True})
        node = driver | {"grid-url": url, "register-cycle": 1}
        grid = Grid(url, hub, [start("node", LOOPBACK, n, node=node) for n in node_ports])
        grid.wait_until_up()
        yield grid


def _driver_settings(browsers: int) -> dict[str, object]:
    """Named outright: left to detect them, Selenium downloads drivers and reports its use."""
    stereotype: dict[str, object] = {"browserName": "chrome"}
    if chromium := shutil.which("chromium") or shutil.which("chromium-browser"):
        stereotype["goog:chromeOptions"] = {"binary": chromium}
    slots = {
        "display-name": "Chrome",
        "webdriver-executable": _program("chromedriver", "Install the one for your browser"),
        "stereotype": json.dumps(stereotype),
        "max-sessions": browsers,
    }
    return {
        "detect-drivers": False,
        "enable-managed-downloads": True,
        "max-sessions": browsers,
        "override-max-sessions": True,
        "driver-configuration": [slots],
    }


def _program(name: str, advice: str) -> str:
    if not (path := shutil.which(name)):
        raise GridError(f"There is no `{name}` on the PATH. {advice}, and try again.")
    return path


def _free_ports(host: str, port: int, more: int) -> list[int]:
    """The hub's port, then others on loopback."""
    try:
        with ExitStack() as stack:
            addresses = [(host, port), *[(LOOPBACK, 0)] * more]
            held = [stack.enter_context(socket.create_server(address)) for address in addresses]
            return [listener.getsockname()[1] for listener in held]
    except (OSError, OverflowError) as error:
        raise GridError(
            f"Cannot listen on {host}:{port} ({error}). Choose another --host or --port."
        ) from None


def released_jar() -> Path:
    """Selenium's own release, downloaded once."""
    jar = Path.home() / ".cache" / "autoscrape" / f"selenium-server-{VERSION}.jar"
    if not jar.exists():
        print(f"Downloading {RELEASE}", file=sys.stderr)
        try:
            with urllib.request.urlopen(RELEASE, timeout=60) as reply:
                content = reply.read()
            jar.parent.mkdir(parents=True, exist_ok=True)
            jar.with_suffix(".partial").write_bytes(content)
            jar.with_suffix(".partial").replace(jar)
        except (OSError, HTTPException) as error:
            raise GridError(
                f"The download failed ({error}). Get the jar yourself, and name it with --jar."
            ) from None
    return jar


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, 1 or more")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=_count, default=2, help="how many nodes (2)")
    parser.add_argument("--browsers", type=_count, default=1, help="browsers on each node (1)")
    parser.add_argument("--host", default=LOOPBACK, help=f"the hub's address ({LOOPBACK})")
    parser.add_argument("--port", type=int, default=4444, help="the hub's port (4444; 0 is any)")
    parser.add_argument("--jar", type=Path, help=f"Selenium's jar (download {VERSION})")
    asked = parser.parse_args()
    if asked.jar and not asked.jar.is_file():
        parser.error(f"there is no file {asked.jar}")
    for name in {"SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        signal.signal(signal.Signals[name], signal.default_int_handler)
    try:
        jar = asked.jar or released_jar()
        with running(jar, asked.nodes, asked.browsers, asked.host, asked.port) as grid:
            print(f"Ready. Scrape with: --driver remote --remote-hub {grid.url}", flush=True)
            grid.hub.process.wait()
            raise GridError("The hub has stopped. Start the Grid again.")
    except GridError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
