"""Score `autoscrape posts` on labelled thread pages.

    python -m bench.posts FOLDER [--alone]

FOLDER has labels.jsonl and pages.tar.xz: the WEB-FORUM-52 gold standard, or what `bench.threads`
made. All pages are read as one folder or, with --alone, each by itself. A post is right if its
words match a labelled post's with an F1 of 0.8 or more; author, date, link and parent are the
shares of labels got right on such a post. "Told" counts the pages with a post lost that the export
names, and "False alarms" the whole pages that it names.
"""

import json
import re
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from urllib.parse import urljoin

sys.path.insert(0, str(Path(__file__).parents[1]))

from autoscrape.errors import AutoScrapeError
from autoscrape.forum.export.api import Export, export_posts
from bench.datasets import load


def overlap(one, other):
    shared = (one & other).total()
    return 2 * shared / (one.total() + other.total()) if shared else 0


def words(text):
    return Counter(re.findall(r"\w+", text.casefold()))


def pairs(found, labelled):
    """One to one, the best first; of equal ones, those nearest in order."""
    bags = [[words(post["text"]) for post in posts] for posts in (found, labelled)]
    scores = [
        (overlap(one, other), -abs(i - j), i, j)
        for i, one in enumerate(bags[0])
        for j, other in enumerate(bags[1])
    ]
    paired = {}
    for score, _, i, j in sorted(scores, reverse=True):
        if score >= 0.8 and i not in paired and j not in paired.values():
            paired[i] = j
    return [(found[i], labelled[j]) for i, j in paired.items()]


def same_date(*texts):
    short, long = sorted((re.sub(r"[\W_]", "", text or "").lower() for text in texts), key=len)
    return short == long or (len(short) >= 5 and short in long)


def score(found, label, told=False):
    def same_link(one, other):
        return bool(one) and urljoin(label["url"], one) == urljoin(label["url"], other)

    tally = Counter(found=len(found), labelled=len(label["posts"]))
    tally.update(f"{key} labels" for post in label["posts"] for key in post if post[key])
    texts = {post["position"]: post["text"] for post in found}
    for post, true in pairs(found, label["posts"]):
        user = true["user"]
        tally["right"] += 1
        tally["user"] += bool(user) and (
            user == post["author"] or same_link(post["author_url"], user)
        )
        # A made-up post is labelled with its true day, a real one with its date as shown.
        tally["date"] += bool(true["date"]) and (
            (post["date"] or "").startswith(true["date"])
            if "theme" in label
            else same_date(post["date_text"], true["date"])
        )
        if true.get("parent"):
            parent = texts.get(post.get("parent"), "")
            tally["parent"] += overlap(words(parent), words(true["parent"])) >= 0.8
        tally["link"] += bool(true["link"]) and same_link(post["url"], true["link"])
    lost = len(found) < len(label["posts"])
    tally.update(
        {"lossy": lost, "told": lost and told, "alarms": told and bool(found) and not lost}
    )
    return tally


def read(labels, alone):
    found, told = defaultdict(list), set()
    with tempfile.TemporaryDirectory() as scratch:
        pages, output = Path(scratch, "pages"), Path(scratch, "posts.json")
        pages.mkdir()
        for label in labels:
            (pages / label["file"]).write_bytes(label["data"])
        for source in sorted(pages.iterdir()) if alone else [pages]:
            try:
                notes = export_posts([str(source)], Export(output, real_names=True))
            except AutoScrapeError:
                told.add(source.name)
                continue
            told.update(re.findall(r"[^/\s]+\.html", "\n".join(notes.lines[1:])))
            for post in json.loads(output.read_text("utf-8")):
                found[Path(post["_file"]).name].append(post)
    return found, told


def main():
    labels = load(Path(sys.argv[1]))
    found, told = read(labels, "--alone" in sys.argv)
    columns = (
        "Posts | F1 | Precision | Recall | Author | Date | Link | Parent | Told | False alarms"
    )
    print(f"| Sites | {columns} |\n{'|---' * 11}|")
    for part in ("tuning", "held out", "all"):
        chosen = (label for label in labels if part in (label["part"], "all"))
        t = sum((score(found[x["file"]], x, x["file"] in told) for x in chosen), Counter())
        ratios = [
            (2 * t["right"], t["found"] + t["labelled"]),
            (t["right"], t["found"]),
            (t["right"], t["labelled"]),
            *((t[key], t[f"{key} labels"]) for key in ("user", "date", "link", "parent")),
        ]
        shares = " | ".join(f"{some / of:.3f}" if of else "" for some, of in ratios)
        print(
            f"| {part} | {t['labelled']} | {shares} | {t['told']} of {t['lossy']} | {t['alarms']} |"
        )


if __name__ == "__main__":
    main()
