"""Made-up records. Each has a token, by which a test finds it in whatever was saved."""

import random
import re
from dataclasses import dataclass
from datetime import date, timedelta

from autoscrape.demo.pdf import pdf

_FIRST = ["Ada", "Bruno", "Chen", "Dara", "Emil", "Farah", "Gus", "Hana", "Ivo", "June", "Kofi"]
_CITIES = ["Ashby", "Brookfield", "Carver", "Dunmore", "Elkton", "Fairhaven", "Granby"]


@dataclass(frozen=True)
class Record:
    number: int
    first: str
    last: str
    city: str
    filed: date

    @property
    def token(self):
        return f"REC-{self.number:05}"

    @property
    def detail_token(self):
        """Shown only on the record's own page."""
        return f"DET-{self.number:05}"

    @property
    def name(self):
        return f"{self.last}, {self.first}"

    @property
    def pdf(self):
        return pdf(f"Filing {self.token}", self.name)


def records(count, last="Smith", start=1):
    """`count` people of one last name, numbered from `start`; the same on every call."""
    chance = random.Random(start)
    return [
        Record(
            number,
            chance.choice(_FIRST),
            last,
            chance.choice(_CITIES),
            date(2020, 1, 1) + timedelta(days=chance.randrange(366)),
        )
        for number in range(start, start + count)
    ]


def tokens(rows):
    return [row.token for row in rows]


def tokens_in(html, prefix="REC"):
    return re.findall(rf"{prefix}-\d{{5}}", html)


def families(names, each):
    """`each` records for every last name, no two with one token."""
    return [row for n, name in enumerate(names) for row in records(each, name, 1 + n * each)]


def surnames(count):
    """Names of which none starts another."""
    return [f"Name{n:03}" for n in range(count)]
