import pytest

from autoscrape.errors import UsageError
from autoscrape.plan.inputs import describe
from autoscrape.plan.patterns import Pattern
from autoscrape.plan.plan import Plan
from autoscrape.plan.ranges import parse_between
from autoscrape.plan.sweeps import axes_of, combination, count, parse_each


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("{A..C}%", ["A%", "B%", "C%"]),
        ("{08..11}", ["08", "09", "10", "11"]),
        ("{9..11}", ["9", "10", "11"]),
        ("{2021..2019}", ["2021", "2020", "2019"]),
        ("{0..10..5}", ["0", "5", "10"]),
        ("{Y..Z,0..1}", ["Y", "Z", "0", "1"]),
        (r"{Kent, Lee\, Ann}", ["Kent", "Lee, Ann"]),
        ("{a,b}-{1..2}", ["a-1", "a-2", "b-1", "b-2"]),
        (r"\{{А..Б}\}", ["{А}", "{Б}"]),
        ("{2020-02-28..2020-03-01}", ["2020-02-28", "2020-02-29", "2020-03-01"]),
    ],
)
def test_braces_give_their_values_in_order(text, values):
    assert list(Pattern(text)) == values


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("Name", "Write a label"),
        ("Name=Kent,Essex", "in braces"),
        ("Name={A..Z", "pair up"),
        ("Name={{a,b},c}", "inside each other"),
        ("Name={A..z}", "not a range"),
        ("Name={A-Z}", "not a range"),
        ("Name={AA..ZZ}", "two letters"),
        ("Day={2020-02-30..2020-03-01}", "not a date"),
        ("Code={0..99999999999999999999999}", "Narrow"),
        ("Name=@nowhere.txt", "Cannot read nowhere.txt"),
    ],
)
def test_a_bad_each_says_what_to_write(text, advice):
    with pytest.raises(UsageError, match=advice):
        parse_each(text)


def test_any_search_of_a_huge_sweep_is_found_by_its_number():
    axes = axes_of(Plan(("x",), each=("Port={A..Z}", "Code={000000000..999999999}")))
    assert count(axes) == 26 * 10**9
    assert describe(combination(axes, 2 * 10**9 + 41)) == "Port=C, Code=000000041"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("From, To=2020-01-01..2020-12-31", "From=2020-01-01, To=2020-12-31"),
        ("Min,Max=-5..0.25", "Min=-5.00, Max=0.25"),
        ("Min,Max=007..100", "Min=007, Max=100"),
    ],
)
def test_a_range_sets_its_two_fields(text, words):
    assert describe(parse_between(text).settings) == words


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("From=1..2", "two labels"),
        ("From,To=9..1", "backwards"),
        ("From,To=01/02/2020..03/04/2020", "YYYY-MM-DD"),
        ("From,To=2020-01-01..5", "YYYY-MM-DD"),
    ],
)
def test_a_bad_range_says_what_to_write(text, advice):
    with pytest.raises(UsageError, match=advice):
        parse_between(text)
