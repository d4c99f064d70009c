import csv
import socket
import subprocess
import sys
from urllib.request import urlopen

from autoscrape.demo import serve
from autoscrape.demo.records import PERMITS


def test_the_demo_writes_every_record_and_can_run_again(cli, tmp_path):
    smiths = [permit for permit in PERMITS if permit.applicant.startswith("Smith")]
    for _ in range(2):
        result = cli("demo")

        assert result.code == 0
        for command in ("scrape", "template", "extract"):
            assert f"$ autoscrape {command} " in result.err
        with (tmp_path / "autoscrape-demo/permits.csv").open(encoding="utf-8-sig") as file:
            rows = [(row["number"], row["address"], row["filed"]) for row in csv.DictReader(file)]
        assert rows == [(permit.number, permit.address, permit.filed) for permit in smiths]


def test_serve_only_serves_on_the_port_asked_for(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "autoscrape", "demo", "--serve", "--port", str(port)]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert f"http://127.0.0.1:{port}" in process.stderr.readline()
            assert b"Permit search" in urlopen(f"http://127.0.0.1:{port}/permits").read()
        finally:
            process.terminate()
    assert not list(tmp_path.iterdir())


def test_a_port_that_is_taken_is_named(cli):
    with serve() as url:
        port = url.rpartition(":")[2]
        result = cli("demo", "--serve", "--port", port)

    assert result.code == 1
    assert f"port {port}" in result.err
