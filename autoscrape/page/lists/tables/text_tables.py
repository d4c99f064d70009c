"""Tables that are only text in `<pre>`, with their columns lined up by spaces."""

import re
from collections import Counter
from itertools import pairwise

from lxml import etree

from autoscrape.page.furniture import name_of, outwards
from autoscrape.page.lists.pairs import DIGIT
from autoscrape.page.lists.rows import Row
from autoscrape.page.lists.tables.table import Table
from autoscrape.page.page import Element
from autoscrape.text.words import clean

_RULE = re.compile(r"[-=_+|* ]+")
_WORDS = re.compile(r"[^\s|]+(?: [^\s|]+)*")  # up to a gap of two spaces, or a bar
_CODE = re.compile(r"\b(?:highlight|syntax|prettyprint|language|source ?code)")
_LINED_UP = 0.9  # the share of lines that are blank in the gap between two columns
_WIDEST = 400


def read_text_table(pre: Element) -> Table:
    """Its rows are elements made for the purpose. Lines with links are found as siblings are."""
    if len(pre.findall(".//a")) > 2:
        return Table([], [], [])
    text = "".join(map(str, pre.itertext())).expandtabs().replace("\xa0", " ")
    lines = [line.rstrip() for line in text.splitlines() if line.strip()]
    lines = [line for line in lines if not _RULE.fullmatch(line)]
    full = [line for line in lines if len(_WORDS.findall(line)) > 1 and len(line) < _WIDEST]
    if len(full) < max(2, len(lines) / 3) or len(starts := _column_starts(full)) < 2:
        return Table([], [], [])
    cut = [_cells(line, starts) for line in lines]
    body = [n for n, cells in enumerate(cut) if sum(map(bool, cells)) > len(starts) / 2]
    if len(body) < 2 or sum(cut[n][0].endswith(":") for n in body) > len(body) / 2:
        return Table([], [], [])
    is_head = not DIGIT.search("".join(cut[body[0]])) and DIGIT.search("".join(cut[body[1]]))
    headers = cut[body[0]] if is_head else []
    records: list[list[str]] = []
    for number in range(body[0], len(lines)):
        cells, is_full = cut[number], number <= body[-1] and bool(cut[number])
        if cells and not cells[0] and records and sum(map(bool, cells)) <= len(starts) / 2:
            records[-1] = [f"{a} {b}".strip() for a, b in zip(records[-1], cells, strict=True)]
        elif is_full and cells != headers and sum(map(bool, cells)) > 1:
            records.append(cells)
    return Table(headers, headers, _rows(records, pre))


def is_code(pre: Element) -> bool:
    return pre.find("code") is not None or any(_CODE.search(name_of(e)) for e in outwards(pre, 3))


def _column_starts(lines: list[str]) -> list[int]:
    """A column starts after a gap that runs down nearly all lines, and is wide in some."""
    filled = Counter(n for line in lines for n, sign in enumerate(line) if sign not in " |")
    after_gap = {words.start() for line in lines for words in _WORDS.finditer(line)}
    is_gap = [filled[n] <= (1 - _LINED_UP) * len(lines) for n in range(max(map(len, lines)))]
    starts = [n for n, gap in enumerate(is_gap) if not gap and (n == 0 or is_gap[n - 1])]
    return [start for start in starts if any(n in after_gap for n in range(start - 2, start + 3))]


def _cells(line: str, starts: list[int]) -> list[str]:
    """None for a line, such as a title, whose words run across the gaps."""
    cuts = [0]
    for start in starts[1:]:
        # A wide number that is lined up on the right starts before its column does.
        cut = next((n for n in range(start, start - 4, -1) if line[n - 1 : n] in " |"), None)
        if cut is None:
            return []
        cuts.append(cut)
    cells = [clean(line[a:b].strip(" |")) for a, b in pairwise([*cuts, len(line) + starts[-1]])]
    return cells if len(_WORDS.findall(line)) > 1 or sum(map(bool, cells)) == 1 else []


def _rows(records: list[list[str]], pre: Element) -> list[Row]:
    table, rows = etree.Element("pre"), []
    for texts in records:
        row = etree.SubElement(table, "tr")
        for text in texts:
            etree.SubElement(row, "td").text = text
        rows.append(Row([row], list(filter(None, texts)), list(row), list(row), cut_from=pre))
    return rows
