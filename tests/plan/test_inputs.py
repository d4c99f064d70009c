import random

import pytest

from autoscrape.errors import UsageError
from autoscrape.plan.inputs import (
    describe,
    from_environment,
    input_text,
    listed_searches,
    parse_fill,
    parse_input,
    parse_step,
)
from autoscrape.plan.plan import Plan
from autoscrape.plan.settings import Setting, Step


def searches(text):
    return [list(map(str, search)) for search in parse_input(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("i:0:Lee,s:1:Active", [["i:0=Lee", "s:1=Active"]]),
        ("i:0:a;i:0:b", [["i:0=a"], ["i:0=b"]]),
        ("i:0:a;i:1:b;", [["i:0=a"], ["i:1=b"]]),
        ("i:0:Seattle[:enter:];d:0:05-30-1992", [["i:0=Seattle[:enter:]", "d:0=1992-05-30"]]),
        ("i:0:a,c:0:YES;s:0:b", [["i:0=a", "c:0=True"], ["s:0=b"]]),
        (r"i:0:Lee\, Ann\; 10:30 C:\x", [[r"i:0=Lee, Ann; 10:30 C:\x"]]),
        ("i:0:, c:1:n, r:2:01", [["i:0=", "c:1=False", "r:2=1"]]),
        ("d:0:1992-5-30[:tab:]", [["d:0=1992-05-30[:tab:]"]]),
    ],
)
def test_input_grammar(text, expected):
    assert searches(text) == expected


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("", "KIND:N:VALUE"),
        ("x:0:a", "dropdown"),
        ("i:0:Lee, Ann", "for a comma"),
        ("c:0:maybe", "True or False"),
        ("r:0:Active", "--fill"),
        ("d:0:30-05-1992", "YYYY-MM-DD"),
        ("d:0:05-06-07", "YYYY-MM-DD"),
    ],
)
def test_bad_input_says_what_to_write(text, advice):
    with pytest.raises(UsageError, match=advice):
        parse_input(text)


def test_any_text_survives_being_written_as_input():
    chance = random.Random(1)
    for _ in range(300):
        values = ["".join(chance.choices("a ,;:é=", k=chance.randrange(6))) for _ in range(3)]
        search = tuple(Setting(f"i:{n}", value, True) for n, value in enumerate(values))
        assert parse_input(input_text([search, search])) == [search, search]


def test_repeating_input_always_gives_separate_searches():
    plan = Plan(("x",), input=("i:0:a", "s:0:b"))
    assert list(map(describe, listed_searches(plan))) == ["text field 0=a", "dropdown 0=b"]
    assert listed_searches(Plan(("x",), fill=("a=b",))) == [()]


def test_only_the_first_equals_sign_ends_a_label():
    assert parse_fill("Formula =a=b") == Setting("Formula", "a=b")
    assert parse_step("Fill:Time: from=a=b") == Step("fill", "Time: from", "a=b")
    assert parse_step("click: a=b") == Step("click", "a=b")


@pytest.mark.parametrize("step", ["Password=hunter2", "fill:hunter2", "click:", "type:a=hunter2"])
def test_a_bad_step_is_not_repeated_back(step):
    with pytest.raises(UsageError, match="click:TEXT") as error:
        parse_step(step)
    assert "hunter2" not in str(error.value)


def test_variables_are_expanded_once(monkeypatch):
    monkeypatch.setenv("ONE", r"${TWO}\1")
    monkeypatch.delenv("TWO", raising=False)
    assert from_environment("a${ONE}$ONE") == r"a${TWO}\1$ONE"
    with pytest.raises(UsageError, match="variable TWO"):
        from_environment("${TWO}")
