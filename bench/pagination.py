"""How often the pager readers name the next-page link that a person labelled.

Usage: python -m bench.pagination FOLDER [--errors]
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urljoin

from autoscrape.page.page import Page
from autoscrape.page.paging.addresses import is_following_page
from autoscrape.page.paging.pager import next_control, next_link
from bench.datasets import load

# Its "next page" link leads to the second page of the list, and has no label.
UNLABELLED = {"161.html"}


def not_to_follow(label: dict) -> str | None:
    """Why a scraper that obeyed this page's labels would lose pages, judged without the page."""
    here = label["url"]
    links = {
        kind: [link for link in label["links"] if link["label"] == kind]
        for kind in ("PREV", "NEXT", "PAGE")
    }
    if any(is_following_page(here, urljoin(here, link["href"])) for link in links["PREV"]):
        return "the following page is labelled as the previous one"
    if any(is_following_page(urljoin(here, link["href"]), here) for link in links["NEXT"]):
        return "the page before is labelled as the next one"
    if links["PAGE"] and not links["PREV"] and not links["NEXT"]:
        return "its pager has only numbers, which are never labelled as next"
    return "its Next link has no label" if label["file"] in UNLABELLED else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds labels.jsonl and pages.tar.xz")
    parser.add_argument("--errors", action="store_true", help="list the tuning pages it got wrong")
    options = parser.parse_args()
    labels = load(options.folder)
    for label in labels:
        if why := not_to_follow(label):
            print(f"left out: {label['file']} ({label['part']}): {why}")
    sound = [label for label in labels if not not_to_follow(label)]
    # The labels call a page number no "next" link, even where it is the only way on.
    report("next_link, every label", next_link, labels, errors=False)
    report("next_control, every label", next_control, labels, errors=False)
    report("next_control, the rest", next_control, sound, errors=options.errors)


def report(title: str, reader: Callable, labels: list[dict], *, errors: bool) -> None:
    scores: dict[str, list[bool]] = {"tuning": [], "held out": [], "all": []}
    for label in labels:
        control = reader(Page(label["url"], label["data"].decode()))
        href = control.href if control else None
        right = href in label["next"] if label["next"] else href is None
        scores[label["part"]].append(right)
        scores["all"].append(right)
        if errors and not right and label["part"] == "tuning":
            print(f"{label['file']}: gave {href}, labelled {label['next']}")
    for part, rights in scores.items():
        share = sum(rights) / len(rights)
        print(f"{title:<27} {part:<9} {sum(rights)} of {len(rights)}  {share:.1%}")


if __name__ == "__main__":
    main()
