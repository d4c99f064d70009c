"""What must hold before a release: `make check-release`.

These take minutes and need a package index, so the file's name keeps them out of `make test`.
"""

import csv
import subprocess
import venv
from pathlib import Path

import pytest

from tests.support.manual import has_examples, run_examples

ROOT = Path(__file__).parents[1]
LAST_RELEASE = "287b395"


def output_of(*command, folder=ROOT):
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout.decode()


def released_pages():
    names = output_of("git", "ls-tree", "-r", "--name-only", LAST_RELEASE).splitlines()
    texts = {n: output_of("git", "show", f"{LAST_RELEASE}:{n}") for n in names if n.endswith(".md")}
    return [pytest.param(text, id=name) for name, text in texts.items() if has_examples(text)]


@pytest.mark.parametrize("page", released_pages())
def test_the_examples_of_the_last_release_still_run(page, tmp_path):
    # What a command prints is for people, and may be reworded.
    run_examples(page.replace("```text", "```console"), tmp_path)


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_it_installs_outside_the_checkout_and_runs_the_demo(way, tmp_path):
    venv.create(tmp_path / "venv", with_pip=True)
    programs = tmp_path / "venv/bin"
    source = f"git+{ROOT.as_uri()}"
    if way == "wheel":
        output_of(programs / "pip", "wheel", "--quiet", "--no-deps", ROOT, folder=tmp_path)
        [source] = tmp_path.glob("*.whl")
    output_of(programs / "pip", "install", "--quiet", "--no-compile", source, folder=tmp_path)

    output_of(programs / "autoscrape", "demo", folder=tmp_path)

    with (tmp_path / "autoscrape-demo/permits.csv").open(encoding="utf-8-sig") as table:
        assert len(list(csv.DictReader(table))) == 54
    assert list(tmp_path.glob("venv/lib/*/site-packages/autoscrape/ui/static/index.html"))
