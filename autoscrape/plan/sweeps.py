"""The searches of --each and --each-row, in order, each worked out from its number."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from autoscrape.errors import UsageError
from autoscrape.plan.inputs import listed_searches
from autoscrape.plan.patterns import Pattern, digits, within_limit
from autoscrape.plan.plan import Plan
from autoscrape.plan.settings import Setting
from autoscrape.plan.tables import SearchTable, read_list, read_table

EVERY_OPTION = "*"


@dataclass(frozen=True)
class Each:
    """One --each. Without values it stands for every option, which only the live form knows."""

    label: str
    values: Pattern | list[str] | None

    def __len__(self) -> int:
        return 1 if self.values is None else len(self.values)

    def __getitem__(self, index: int) -> tuple[Setting, ...]:
        return (Setting(self.label, EVERY_OPTION if self.values is None else self.values[index]),)


def split_each(text: str) -> tuple[str, str]:
    label, _, values = text.partition("=")
    if not label.strip() or not values.strip():
        raise UsageError(
            f'--each cannot read "{text[:80]}". Write a label, "=" and its values, as in '
            '"Vendor={A..Z}%", "County=*" or "Name=@names.txt".'
        )
    return label.strip(), values.strip()


def parse_each(text: str) -> Each:
    label, values = split_each(text)
    if values == EVERY_OPTION:
        return Each(label, None)
    return Each(label, read_list(values[1:], label) if values[0] == "@" else Pattern(values))


Axis = Each | SearchTable | list[tuple[Setting, ...]]


def axes_of(plan: Plan) -> list[Axis]:
    """What varies, in the order in which the fields are filled."""
    rows = [read_table(plan.each_row)] if plan.each_row else []
    axes: list[Axis] = [listed_searches(plan), *rows, *map(parse_each, plan.each)]
    within_limit(count(axes))
    return axes


def labels_of(axes: Sequence[Axis]) -> list[str]:
    """Of the fields that --each and --each-row set."""
    rows = [label for axis in axes if isinstance(axis, SearchTable) for label in axis.labels]
    return rows + [axis.label for axis in axes if isinstance(axis, Each)]


def is_open(axis: Axis) -> bool:
    return isinstance(axis, Each) and axis.values is None


def count(axes: Sequence[Axis]) -> int:
    return prod(map(len, axes))


def combination(axes: Sequence[Axis], number: int) -> tuple[Setting, ...]:
    """The settings of one search. The last axis varies fastest."""
    choices = digits(number, list(map(len, axes)))
    return tuple(s for axis, choice in zip(axes, choices, strict=True) for s in axis[choice])


def file_values(plan: Plan) -> list[object]:
    """All that the plan reads from files."""
    lists = [each.values for each in map(parse_each, plan.each) if isinstance(each.values, list)]
    table = read_table(plan.each_row) if plan.each_row else None
    return [*lists, *([table.labels, table.rows] if table else [])]
