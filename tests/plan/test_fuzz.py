"""Whatever is typed or saved, only our own errors come out."""

import random
from contextlib import suppress

import pytest

from autoscrape.errors import UsageError
from autoscrape.plan.checks import OPTIONS, plan_from
from autoscrape.plan.plan_file import load_plan, plan_toml
from autoscrape.plan.ranges import parse_between
from autoscrape.plan.sharing import command_line, identity
from autoscrape.plan.sweeps import axes_of, combination, count
from autoscrape.plan.tables import read_list, read_table

PIECES = [*"{},;:=*@.\\\"'-/ \n\t\0[]~09aZé²٣\udc80", "..", "${X}", "[:enter:]", "9" * 40, "://"]
TYPED = {
    "url": "ann:pw@localhost:8765/a?b=c",
    "input": "i:0:Lee,c:1:yes,r:0:2;d:0:05-30-1992",
    "each": "Name={A..C,0..9..2}%{2020-01-01..2020-01-03}",
    "between": "From,To=2020-01-01..2020-12-31",
    "fill": "Name=Lee",
    "first": "fill:Password=${PW}",
    "form_submit_button_selector": "//a[@id='go']",
}
TABLE = 'sep=;\nTitle\nName;Born;ZIP\n"Lee; A";30.05.1992;="00123"\nKim;1/20/1980;1\n'
PLAN = 'url = "localhost"\neach = ["A={1..3}", "B=*"]\nexport = \'a\\b.csv\'\ndelay = 0.5\n'


def damaged(text, times):
    chance = random.Random(text)
    for _ in range(times):
        letters = list(text)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(letters) + 1)
            letters[at : at + chance.randrange(4)] = chance.choices(PIECES, k=chance.randrange(3))
        yield "".join(letters)


@pytest.mark.parametrize("name", TYPED)
def test_options(name):
    accepted = []
    for text in damaged(TYPED[name], 400):
        with suppress(UsageError):
            plan = plan_from({"url": "localhost", name: text})
            axes = axes_of(plan)
            combination(axes, count(axes) - 1)
            assert not plan.between or parse_between(plan.between).settings
            assert command_line(plan) and plan_toml(plan)
            accepted.append(plan)
    assert 0 < len(accepted) < 400
    assert identity(accepted[-1])


def test_values_of_the_wrong_type():
    for name in OPTIONS.keys() - {"urls"}:
        for value in (True, -1, 1.5, 10**400, "x", [], [1], [["x"]], {"a": 1}, b"x"):
            with suppress(UsageError):
                assert command_line(plan_from({"url": "localhost", "submit": "Go", name: value}))


@pytest.mark.parametrize(
    ("text", "read"),
    [(TABLE, read_table), (TABLE, lambda path: read_list(path, "Name")), (PLAN, load_plan)],
)
def test_files(tmp_path, text, read):
    accepted = 0
    for content in damaged(text, 400):
        (tmp_path / "a.csv").write_bytes(content.encode("utf-8", "surrogateescape"))
        with suppress(UsageError):
            accepted += bool(read(str(tmp_path / "a.csv")))
    assert 0 < accepted < 400
