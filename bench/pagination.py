"""How often the pager readers name the next-page link that a person labelled.

Usage: python -m bench.pagination FOLDER [--errors]
"""

import argparse
from pathlib import Path

from autoscrape.page.page import Page
from autoscrape.page.paging.pager import next_control, next_link
from bench.datasets import load


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds labels.jsonl and pages.tar.xz")
    parser.add_argument("--errors", action="store_true", help="list the tuning pages it got wrong")
    options = parser.parse_args()
    labels = load(options.folder)
    # The labels call a page number no "next" link, even where it is the only way on.
    for reader in (next_link, next_control):
        scores: dict[str, list[bool]] = {"tuning": [], "held out": [], "all": []}
        for label in labels:
            control = reader(Page(label["url"], label["data"].decode()))
            href = control.href if control else None
            right = href in label["next"] if label["next"] else href is None
            scores[label["part"]].append(right)
            scores["all"].append(right)
            if options.errors and not right and label["part"] == "tuning":
                print(f"{label['file']}: gave {href}, labelled {label['next']}")
        for part, rights in scores.items():
            share = sum(rights) / len(rights)
            print(f"{reader.__name__:<13} {part:<9} {sum(rights)} of {len(rights)}  {share:.1%}")


if __name__ == "__main__":
    main()
