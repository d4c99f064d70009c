"""`autoscrape ui`, as a process."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

from tests.ui.client import Client


@contextmanager
def launched(tmp_path, *arguments):
    """The user's browser is a script that notes the address."""
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    browser.chmod(0o755)
    command = [sys.executable, "-m", "autoscrape", "ui", *map(str, arguments)]
    environment = os.environ | {"BROWSER": str(browser)}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, cwd=tmp_path, env=environment
    ) as process:
        try:
            yield Client(process.stdout.readline().decode().strip())
        finally:
            process.terminate()


def test_it_opens_the_users_browser(tmp_path):
    opened = tmp_path / "opened"
    with launched(tmp_path) as bench:
        bench.wait("start", lambda _: opened.exists() and bench.address in opened.read_text())
        assert bench.send("").status == 200


def test_its_folder_port_and_plan_options_are_used(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with launched(tmp_path, "story", "--port", port, "--no-open", "--delay", 2) as bench:
        assert f":{port}/" in bench.address
        assert bench.ask("start")["folder"] == str(tmp_path / "story")
        assert "--delay 2" in bench.ask("plan", {"url": "localhost"})["command"]
    assert not (tmp_path / "opened").exists()


def test_a_port_in_use_is_said_so(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("ui", "--port", taken.getsockname()[1])
    assert result.code == 2
    assert "Choose another" in result.err
