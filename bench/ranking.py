"""Fits the weights by which a page's lists are ranked: `python -m bench.ranking DATA`.

DATA is the folder of the labelled set of records. Only its tuning pages are used, with the
layouts of the tests. A short list is the hard case, so each also counts cut to a few records.
"""

import random
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from autoscrape.page.lists.finding import find_lists
from autoscrape.page.lists.panels import opened
from autoscrape.page.lists.ranking import WEIGHTS, features
from autoscrape.page.page import Page
from bench.datasets import load
from tests.support.layouts import LAYOUTS, known_records, page_of

CUTS = (2, 3, 5, 10, None)
PENALTY = 0.02  # on the square of each weight, so that no feature decides alone


def labelled_pages(folder: Path) -> Iterator[tuple[Page, list[str]]]:
    """Each page, with texts that only its main list shows."""
    for labels in load(folder):
        if labels["part"] == "tuning":
            texts = [r[f] for r in labels["records"] for f in ("docket", "name") if f in r]
            yield Page("", labels["data"].decode()), texts
    for layout in LAYOUTS:
        chance = random.Random(layout)
        records = known_records(chance)
        yield Page("", page_of(layout, records, chance)), [r["name"] for r in records]


def choices(page: Page, texts: list[str]) -> Iterator[np.ndarray]:
    """The features of the page's lists, with those of the right one first."""

    def shown(run) -> int:
        return sum(any(text in row.text for text in texts) for row in run.table.rows)

    right, *others = sorted(find_lists(opened(page)), key=shown, reverse=True) or [None]
    others = [run for run in others if not shown(run)]
    for cut in CUTS if others and shown(right) else ():
        short = replace(right, table=replace(right.table, rows=right.table.rows[:cut]))
        yield np.array([list(features(run).values()) for run in (short, *others)], float)


def fit(pages: list[np.ndarray]) -> np.ndarray:
    """Gradient ascent on the likelihood of the right list, under a softmax over each page's."""
    weights = np.zeros(len(WEIGHTS))
    for _ in range(3000):
        slope = -2 * PENALTY * weights
        for lists in pages:
            odds = np.exp(lists @ weights)
            slope += (lists[0] - odds @ lists / odds.sum()) / len(pages)
        weights += 0.2 * slope
    return weights


def main() -> None:
    pages = [each for found in labelled_pages(Path(sys.argv[1])) for each in choices(*found)]
    fitted = fit(pages)
    for name, weights in (("in use", np.array(list(WEIGHTS.values()))), ("fitted", fitted)):
        right = sum((lists @ weights).argmax() == 0 for lists in pages)
        print(f"{name}: right in {right} of {len(pages)}")
    print({name: round(float(weight), 2) for name, weight in zip(WEIGHTS, fitted, strict=True)})


if __name__ == "__main__":
    main()
