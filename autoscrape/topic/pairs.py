"""The user's scored pairs: a topic, a text, and how relevant the text is."""

import math
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from autoscrape.errors import UsageError
from autoscrape.plan.sheets import read_sheet
from autoscrape.text.messages import quoted
from autoscrape.text.words import fold

COLUMNS = "topic,text,score"


class Pair(NamedTuple):
    topic: str
    text: str
    score: float


def read_pairs(path: str, columns: str = COLUMNS) -> list[Pair]:
    """From a spreadsheet or CSV file. `columns` names the headings of the three, with commas."""
    wanted = [fold(name) for name in columns.split(",")]
    if len(set(wanted)) != 3 or len(wanted) != 3:
        raise UsageError(f'--columns takes three headings, as in "{COLUMNS}", not "{columns}".')
    lines = read_sheet(path)
    top = next((n for n, cells in lines.items() if set(wanted) <= set(map(fold, cells))), None)
    if top is None:
        widest: Sequence[str] = max(islice(lines.values(), 10), key=len, default=())
        raise UsageError(
            f"{path} has no line with the headings {quoted(wanted)}; it has {quoted(widest)}. "
            "Name its topic, text and score columns with --columns."
        )
    header = lines[top]
    places = [list(map(fold, header)).index(name) for name in wanted]
    pairs = [
        _pair([cells[n] if n < len(cells) else "" for n in places], f"{path}, line {number}")
        for number, cells in lines.items()
        if number > top and cells != header
    ]
    if len({pair.score for pair in pairs}) < 2:
        raise UsageError(f"{path} needs pairs with different scores. Add good and bad matches.")
    return pairs


def _pair(cells: Sequence[str], place: str) -> Pair:
    topic, text, typed = cells
    try:
        score = float(typed.replace(",", "."))
    except ValueError:
        score = math.nan
    if not (topic and text and math.isfinite(score)):
        raise UsageError(
            f'{place} needs a topic, a text and a number, and has "{topic[:40]}", "{text[:40]}" '
            f'and "{typed[:40]}". Correct or remove it.'
        )
    return Pair(topic, text, score)
