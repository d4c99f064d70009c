"""The range of --between: two fields, and the dates or numbers that they take."""

import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from autoscrape.errors import UsageError
from autoscrape.plan.patterns import read_day
from autoscrape.plan.settings import Setting

_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,9})?")
_EXAMPLE = '--between "Filed from,Filed to=2020-01-01..2020-12-31"'


@dataclass(frozen=True)
class Range:
    """Both ends are included, and counted in its smallest unit: a day, or the last decimal."""

    labels: tuple[str, str]
    low: int
    high: int
    dates: bool
    decimals: int = 0
    width: int = 0  # of numbers typed with leading zeros

    @property
    def settings(self) -> tuple[Setting, ...]:
        return tuple(map(Setting, self.labels, map(self._spell, (self.low, self.high))))

    def part(self, low: int, high: int) -> "Range":
        return replace(self, low=low, high=high)

    def _spell(self, units: int) -> str:
        if self.dates:
            return date.fromordinal(units).isoformat()
        return f"{Decimal(units).scaleb(-self.decimals):f}".zfill(self.width)


def parse_between(text: str) -> Range:
    names, _, values = text.partition("=")
    labels = [label.strip().replace("\\,", ",") for label in re.split(r"(?<!\\),", names)]
    ends = [end.strip() for end in values.split("..")]
    if len(labels) != 2 or len(ends) != 2 or not all(labels + ends) or labels[0] == labels[1]:
        raise UsageError(f"--between takes two labels and a range, as in {_EXAMPLE}.")
    pair = (labels[0], labels[1])
    if all(map(_NUMBER.fullmatch, ends)):
        decimals = max(len(end.partition(".")[2]) for end in ends)
        low, high = (int(Decimal(end).scaleb(decimals)) for end in ends)
        width = len(ends[0]) if re.match("0[0-9]", ends[0]) else 0
        whole = Range(pair, low, high, False, decimals, width)
    elif all(re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", end) for end in ends):
        whole = Range(pair, read_day(ends[0]).toordinal(), read_day(ends[1]).toordinal(), True)
    else:
        raise UsageError(
            f'--between cannot read "{values[:80]}". Write two dates as YYYY-MM-DD or two plain '
            f"numbers, as in {_EXAMPLE}."
        )
    if whole.low > whole.high:
        raise UsageError(f"--between runs backwards. Write {ends[1]}..{ends[0]}.")
    return whole
