"""A command that is told to end leaves no half-written file."""

import signal
import subprocess
import sys

import pytest

from tests.support.command import ROOT, wait_until
from tests.support.pages import page, table
from tests.support.records import records


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_export_leaves_the_earlier_file_and_no_other(tmp_path, stop):
    saved, folder = tmp_path / "saved", tmp_path / "exports"
    saved.mkdir()
    folder.mkdir()
    html = page(table(records(300)))
    for number in range(200):
        (saved / f"{number}.html").write_text(html.replace("REC-", f"REC{number}-"))
    target = folder / "out.jsonl"
    target.write_text("earlier")

    command = [sys.executable, ROOT / "scrape.py", "extract", "auto", saved, "-o", target]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),  # the tests may run under nohup
    ) as process:
        wait_until(lambda: len(list(folder.iterdir())) > 1 or process.poll() is not None)
        process.send_signal(stop)
        said = process.communicate()[1]

    assert process.returncode == 130, said
    assert list(folder.iterdir()) == [target]
    assert target.read_text() == "earlier"
