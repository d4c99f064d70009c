"""The manual's examples work, and it has no dead link or unexplained option."""

import os
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from autoscrape import demo
from autoscrape.plan.plan import Plan

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
WITH_EXAMPLES = [page for page in PAGES if EXAMPLE.search(page.read_text())]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_the_examples_run_against_the_demo_portal(page, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with demo.serve() as url:
        for language, code in EXAMPLE.findall(page.read_text()):
            runner = ["bash", "-ec"] if language == "sh" else [sys.executable, "-c"]
            done = subprocess.run(
                [*runner, code.replace("127.0.0.1:8765", url.removeprefix("http://"))],
                cwd=tmp_path,
                env=os.environ | {"PATH": path},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
            )
            assert done.returncode == 0, f"{code}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())

    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_option_is_explained():
    manual = "".join(page.read_text() for page in PAGES)
    flags = [f"--{field.name.replace('_', '-')}" for field in fields(Plan)[1:]]

    assert [flag for flag in flags if flag not in manual] == []
