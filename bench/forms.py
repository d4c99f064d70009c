"""How often a form's purpose is judged right: python -m bench.forms FOLDER [--errors]

FOLDER holds the Formasaurus pages (pages.tar.xz) and their labels (labels.jsonl).
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from autoscrape.page.forms import forms
from autoscrape.page.page import Page
from autoscrape.page.purpose import purpose
from bench import datasets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--errors", action="store_true", help="list the tuning part's errors")
    options = parser.parse_args()
    scores = {part: Counter() for part in ("tuning", "held out", "all")}
    labelled = datasets.load(options.folder)
    started = time.process_time()
    for entry in labelled:
        found = forms(Page(entry["url"], entry["data"].decode()))
        for label in (label for label in entry["forms"] if label["safe"] is not None):
            judged = purpose(found[label["index"]])
            for part in (entry["part"], "all"):
                scores[part][label["safe"], judged == "search"] += 1
            if (
                options.errors
                and entry["part"] == "tuning"
                and label["safe"] != (judged == "search")
            ):
                print(f"{entry['file']} form {label['index']}: {label['type']}, judged {judged}")
    for part, score in scores.items():
        print(f"{part:<9} {summary(score)}")
    print(f"{(time.process_time() - started) / len(labelled) * 1000:.1f} ms a page, with parsing")


def summary(score: Counter) -> str:
    """`score` counts pairs of (labelled informational, judged a search)."""
    right, total = score[True, True] + score[False, False], score.total()
    informational = score[True, True] + score[True, False]
    return (
        f"{right} of {total} right ({right / total:.1%}); "
        f"transactional passed as search: {score[False, True]} of {total - informational}; "
        f"informational passed: {score[True, True]} of {informational}"
    )


if __name__ == "__main__":
    main()
