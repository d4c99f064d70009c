"""How often `next_control` names the next-page link that a person labelled.

Usage: python -m bench.pagination FOLDER [--errors]
"""

import argparse
from pathlib import Path

from autoscrape.page.page import Page
from autoscrape.page.pager import next_control
from bench.datasets import load


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds labels.jsonl and pages.tar.xz")
    parser.add_argument("--errors", action="store_true", help="list the tuning pages it got wrong")
    options = parser.parse_args()
    scores: dict[str, list[bool]] = {"tuning": [], "held out": [], "all": []}
    for label in load(options.folder):
        control = next_control(Page(label["url"], label["data"].decode("utf-8", "replace")))
        href = control.href if control else None
        right = href in label["next"] if label["next"] else href is None
        scores[label["part"]].append(right)
        scores["all"].append(right)
        if options.errors and not right and label["part"] == "tuning":
            print(f"{label['file']} {label['url']}\n  gave {href}, labelled {label['next']}")
    for part, rights in scores.items():
        print(f"{part:<9} {sum(rights)} of {len(rights)}  {sum(rights) / len(rights):.1%}")


if __name__ == "__main__":
    main()
