"""The manual's examples work, and it has no dead link or unexplained option."""

import re
from dataclasses import fields
from pathlib import Path

import pytest

from autoscrape.cli.main import COMMANDS
from autoscrape.plan.plan import Plan
from tests.support.manual import blocks, has_examples, run_examples

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def name(page):
    return page.relative_to(ROOT).as_posix()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [p for p in PAGES if has_examples(p.read_text())], ids=name)
def test_the_examples_run_against_the_demo_portal(page, tmp_path):
    run_examples(page.read_text(), tmp_path)


def test_examples_for_other_sites_use_options_that_exist(cli):
    helps = {command: cli(command, "--help").out.split() for command in COMMANDS}
    manual = "".join(page.read_text() for page in PAGES)
    typed = "".join(block.text for block in blocks(manual) if block.language == "console")
    lines = re.findall(r"^(?:\$ )?autoscrape (\S+)(.*)", typed.replace("\\\n", ""), re.MULTILINE)

    assert lines
    for first, rest in lines:
        known = [word.rstrip(",") for word in helps.get(first, helps["scrape"])]
        assert [flag for flag in re.findall(r" (--?[a-z-]+)", rest) if flag not in known] == []


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page

        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_index_names_every_page():
    index = ROOT / "docs/README.md"
    others = [page for page in ROOT.glob("docs/**/*.md") if page != index]

    assert [page for page in others if f"{page.name})" not in index.read_text()] == []


def test_every_option_is_explained():
    manual = "".join(page.read_text() for page in PAGES if page.name != "CHANGELOG.md")
    flags = [f"--{field.name.replace('_', '-')}" for field in fields(Plan)[1:]]

    assert [flag for flag in flags if flag not in manual] == []


def test_help_opens_on_three_commands_and_leaves_the_options_to_scrape(cli):
    overview = cli("--help")
    first_words = re.findall(r"^  autoscrape (\S+)", overview.out, re.MULTILINE)

    assert overview.code == 0
    assert first_words == ["ui", "inspect", "example.org/search"]
    assert "--maxdepth" not in overview.out
    assert "--maxdepth" in cli("scrape", "--help").out
