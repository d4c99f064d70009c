"""`autoscrape template`, with options and at a terminal."""

import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from autoscrape.cli.main import main
from autoscrape.page.page import Page
from autoscrape.store.model import Outcome
from autoscrape.templates.builder.template import rows
from tests.extract import saved

PEOPLE = [
    ("Ada Lovelace", "Austin", "Austin"),
    ("José Muñoz", "Waco", "Reno"),
    ("Li", "Elko", "Ely"),
]
HEAD = "<tr><th>Name<th>City<th>Born in"


def table(people=PEOPLE, head=HEAD):
    return f"<table>{head}{''.join('<tr><td>' + '<td>'.join(p) for p in people)}</table>"


def cards(people=PEOPLE):
    card = "<div class=who><i class=b>{2}</i><h3>{0}</h3><p class=c>{1}</p></div>"
    return "".join(card.format(*person) for person in people)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("page.html").write_text(table(), encoding="utf-8")


@pytest.fixture
def template(capsys):
    def run(*arguments):
        try:
            main(["template", *arguments])
        except SystemExit as end:
            return (end.code, *capsys.readouterr())

    return run


def read(text, html=None):
    return rows(text, Page("", html or table()))


def test_the_template_goes_to_standard_output_and_the_preview_beside_it(template):
    code, out, err = template("page.html", "--field", "name=Li", "--field", "city=Elko")
    assert (code, read(out)[1]) == (0, {"name": "José Muñoz", "city": "Waco"})
    assert "José Muñoz" in err
    assert "3 rows" in err


def test_auto_writes_the_output_file(template):
    code, out, _ = template("page.html", "--auto", "-o", "t.hext")
    assert (code, out) == (0, "")
    assert list(read(Path("t.hext").read_text())[0]) == ["Name", "City", "Born in"]


def test_a_repeated_name_starts_another_example(template):
    assert "stands in 2 places" in template("page.html", "--field", "at=Austin")[2]
    _, out, err = template("page.html", "--field", "at=Austin", "--field", "at=Ely")
    assert [row["at"] for row in read(out)] == ["Austin", "Reno", "Ely"]
    assert "places" not in err


@pytest.mark.parametrize("encoding", ["iso-8859-1", "utf-16", "utf-8-sig"])
def test_the_page_with_the_example_is_found_among_many(template, encoding):
    Path("pages").mkdir()
    for number in range(70):
        people = PEOPLE if number == 41 else [(f"P{number}", "A", "B"), ("Q", "C", "D")]
        Path(f"pages/{number}.html").write_text(
            f"<meta charset={encoding}>{table(people)}", encoding
        )
    code, out, _ = template("pages", "--field", "name=José Muñoz")
    assert (code, len(read(out))) == (0, 3)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["page.html", "--field", "name=Ada Lovelase"], 1, '"Ada Lovelace"'),
        (["page.html", "--field", "Ada"], 2, "needs a name and a value"),
        (["page.html", "--field", "name=Ada", "Lovelace"], 2, "Quote a value with spaces"),
        (["page.html", "--field", "name=Li", "--field", "city=Waco"], 1, "different rows"),
        (["page.html", "--auto", "--pick"], 2, "Choose one way"),
        (["page.html", "--auto", "--before", "page.html"], 2, "Add --repair"),
        (["page.html", "--auto", "--details"], 2, "no detail pages"),
        (["page.html", "--repair", "page.html"], 2, "not valid Hext"),
        (["gone.html", "--auto"], 2, "no file or folder gone.html"),
    ],
)
def test_a_mistake_is_named_and_the_output_file_is_kept(template, arguments, code, message):
    Path("t.hext").write_text("old")
    ended, _, err = template(*arguments, "-o", "t.hext")
    assert (ended, Path("t.hext").read_text()) == (code, "old")
    assert message in err


def test_details_builds_on_the_detail_pages_alone(template):
    facts = "<dl><dt>Name<dd>{}<dt>Status<dd>Active</dl>"
    opened = [saved.detail(facts.format(p[0]), n, p) for n, p in enumerate(PEOPLE, 1)]
    saved.run("out", saved.search("all", table(), *opened))
    assert "Status" not in template("out", "--auto")[1]
    _, out, _ = template("out", "--auto", "--details")
    assert read(out, facts.format("Di")) == [{"Name": "Di", "Status": "Active"}]


def test_pick_prints_what_was_picked_in_the_workbench(template, monkeypatch):
    monkeypatch.setattr("autoscrape.ui.launch.pick", lambda page, *_, **__: f"# of {page}\n")
    assert template("page.html", "--pick")[:2] == (0, "# of page.html\n")


def test_a_page_that_declares_no_encoding_is_read_as_a_browser_would(template):
    Path("page.html").write_text(table([*PEOPLE, ("O’Hara", "€5", "Š")]), encoding="cp1252")
    code, _, err = template("page.html", "--field", "name=José Muñoz")
    assert (code, "O’Hara" in err) == (0, True)


def test_a_page_is_never_overwritten(template):
    assert template("page.html", "--auto", "-o", "page.html")[0] == 2


def test_a_template_is_not_written_under_the_name_of_a_dataset(template):
    code, _, err = template("page.html", "--auto", "-o", "people.csv")
    assert (code, Path("people.csv").exists()) == (2, False)
    assert "autoscrape extract" in err


@pytest.mark.parametrize(
    "pages", [["page.html", "new.html"], ["new.html", "--before", "page.html"]]
)
@pytest.mark.parametrize("redesign", [cards, lambda p: table([(n, "7", *r) for n, *r in p], "")])
def test_repair_finds_the_old_values_on_redesigned_pages(template, pages, redesign):
    template(
        "page.html", "--field", "x=Li", "--field", "y=Elko", "--field", "z=Ely", "-o", "o.hext"
    )
    new = redesign([*PEOPLE, ("Di", "Lodi", "Napa")])
    Path("new.html").write_text(new, encoding="utf-8")
    code, out, err = template(*pages, "--repair", "o.hext")
    assert (code, read(out, new)[3]) == (0, {"x": "Di", "y": "Lodi", "z": "Napa"})
    assert "3 of the old records" in err


def test_repair_without_old_pages_goes_by_headers_or_says_what_it_needs(template):
    Path("o.hext").write_text("<li><b @text:name /><i @text:town /></li>")
    code, _, err = template("page.html", "--repair", "o.hext")
    assert code == 1
    assert '--field "town=..."' in err
    _, out, _ = template("page.html", "--repair", "o.hext", "--field", "town=Waco")
    assert read(out)[2] == {"name": "Li", "town": "Elko"}


def test_the_prompt_recovers_from_a_mistyped_value_and_asks_about_an_ambiguous_one():
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "autoscrape", "template", "page.html", "-o", "t.hext"]
    screen = b""

    def answer(question, words):
        nonlocal screen
        start = len(screen)
        while question.encode() not in screen[start:]:
            screen += os.read(ours, 4096)
        os.write(ours, f"{words}\n".encode())

    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        try:
            answer("Column name: ", "name")
            answer("Value of name: ", "Ada Lovlace")
            answer("Value of name: ", "1")
            answer("(Enter to finish): ", "place")
            answer("Value of place: ", "Austin")
            answer("(Enter to finish): ", "")
            answer("Which is the place? [1] ", "2")
            assert process.wait(30) == 0
        finally:
            process.kill()
            os.close(ours)
    assert b"1. Ada Lovelace" in screen
    assert read(Path("t.hext").read_text())[1] == {"name": "José Muñoz", "place": "Reno"}


def test_the_next_step_names_the_run_that_the_page_lies_in(template):
    saved.run("out", saved.search("Name=S", table()))
    page = next(Path("out").rglob("*.html"))
    assert "extract t.hext out -o" in template(str(page), "--auto", "-o", "t.hext")[2]


@pytest.mark.parametrize("has_headings", [True, False])
def test_a_repair_keeps_every_row_of_a_table_with_group_headings(template, has_headings):
    people = saved.people(1, 2, 3, 4)
    old = saved.grouped(people)
    new = (saved.grouped if has_headings else saved.table)(
        [person[::-1] for person in people], saved.HEADERS[::-1]
    )
    saved.save("old.html", old)
    saved.save("new.html", new)
    template("old.html", "--auto", "-o", "old.hext")
    code, out, err = template("new.html", "--repair", "old.hext", "--before", "old.html")
    assert (code, saved.column(read(out, new), "Licence")) == (0, [person[0] for person in people])
    assert read(out, new) == read(Path("old.hext").read_text(), old) or not has_headings
    assert ('"group" is left out' in err) != has_headings


def test_auto_finds_the_few_rows_of_a_sweep_that_was_mostly_empty(template):
    def search(number):
        if number == 1:
            return saved.search("Name=1", table())
        return saved.search(f"Name={number}", "<p>No records.</p>", outcome=Outcome.EMPTY)

    code, out, _ = template(saved.run("out", *map(search, range(40))), "--auto")
    assert (code, len(read(out))) == (0, 3)
