"""How well a template built from one example page holds on the site's other pages.

    python -m bench.templates DATA_FOLDER [--errors]

DATA_FOLDER holds the sets `products` and `forums`. --errors lists the tuning part's failures.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from autoscrape.records.model import as_list
from bench.datasets import load

SHOW_ERRORS = "--errors" in sys.argv


def groups(labels, by):
    """Each layout's example page, with its test pages."""
    grouped = defaultdict(list)
    for label in labels:
        grouped[label[by]].append(label)
    for pages in grouped.values():
        example = next(page for page in pages if page["role"] == "example")
        yield example, [page for page in pages if page is not example]


def extracted(example, values, tests):
    """Each test page's rows, by `autoscrape template` and then `autoscrape extract`."""
    rows = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:

        def run(*arguments):
            command = [sys.executable, "-m", "autoscrape", *arguments]
            return subprocess.run(command, cwd=folder, capture_output=True, text=True)

        for label in (example, *tests):
            Path(folder, label["file"]).write_bytes(label["data"])
        fields = [f"--field={name}={value}" for name, value in values.items()]
        built = run("template", example["file"], *fields, "-o", "t.hext")
        if built.returncode:
            complain(example, built.stderr)
        done = run("extract", "t.hext", *(test["file"] for test in tests), "--format", "jsonl")
    for line in filter(None, done.stdout.split("\n")):
        row = json.loads(line)
        rows[row["_file"]].append(row)
    return rows


def complain(label, *what):
    if SHOW_ERRORS and label["part"] == "tuning":
        print(label["site"], label["file"], *what, file=sys.stderr)


def is_right(field, text, truths):
    if field != "price":
        return any(t.casefold() in text.casefold() and len(text) <= len(t) + 30 for t in truths)
    number = re.search(r"\d(?:[\d.,\s]*\d)?", text)
    if not number or len(text) > len(number[0]) + 30:
        return False
    whole, cents = re.fullmatch(r"(.*?)(?:[.,](\d\d?))?", number[0], re.DOTALL).groups()
    return float(f"{re.sub('[^0-9]', '', whole)}.{cents or 0}") in map(float, truths)


def score_products(labels):
    cells = defaultdict(Counter)
    for example, tests in groups(labels, "group"):
        by_page = extracted(example, example["example"], tests) if example["example"] else {}
        for test in tests:
            rows = by_page.get(test["file"], [])
            for field in sorted(test["fields"].keys() & example["example"].keys()):
                first = next((as_list(row[field])[0] for row in rows if field in row), "")
                right = is_right(field, first, test["fields"][field])
                verdict = "right" if right else "wrong" if first else "empty"
                cells[test["part"]][verdict] += 1
                cells["all"][verdict] += 1
                if not right:
                    complain(test, field, repr(first[:80]), test["fields"][field])
    for part, counts in sorted(cells.items()):
        shares = (f"{v} {counts[v] / counts.total():.3f}" for v in ("right", "wrong", "empty"))
        print(f"products, {part}: {counts.total()} cells,", ", ".join(shares))


def paired(found, true):
    """How many posts pair one to one, best pairs first, at a word F1 of 0.8 or more."""
    ours, theirs = ([Counter(re.findall(r"\w+", t.casefold())) for t in s] for s in (found, true))
    pairs = [
        (2 * (a & b).total() / (a.total() + b.total() or 1), i, j)
        for i, a in enumerate(ours)
        for j, b in enumerate(theirs)
    ]
    left, right = set(), set()
    for f1, i, j in sorted(pairs, reverse=True):
        if f1 >= 0.8 and i not in left and j not in right:
            left.add(i)
            right.add(j)
    return len(left)


def score_forums(labels):
    posts = defaultdict(Counter)
    for example, tests in groups(labels, "site"):
        by_page = extracted(example, {"text": example["posts"][1]["text"]}, tests)
        for test in tests:
            rows = by_page.get(test["file"], [])
            found = [text for row in rows for text in as_list(row.get("text")) if text]
            true = [post["text"] for post in test["posts"]]
            counts = Counter(found=len(found), true=len(true), paired=paired(found, true))
            posts[test["part"]] += counts
            posts["all"] += counts
            if counts["paired"] < max(len(found), len(true)):
                complain(test, dict(counts))
    for part, n in sorted(posts.items()):
        print(
            f"forums, {part}: {n['true']} posts,",
            f"F1 {2 * n['paired'] / (n['found'] + n['true']):.3f},",
            f"precision {n['paired'] / (n['found'] or 1):.3f},",
            f"recall {n['paired'] / n['true']:.3f}",
        )


if __name__ == "__main__":
    score_products(load(Path(sys.argv[1], "products")))
    score_forums(load(Path(sys.argv[1], "forums")))
