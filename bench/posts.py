"""Score `autoscrape posts` on labelled thread pages.

    python -m bench.posts FOLDER [--alone]

FOLDER has labels.jsonl and pages.tar.xz of the WEB-FORUM-52 gold standard. All pages are read as
one folder or, with --alone, each by itself. A post is right if its words match a labelled post's
with an F1 of 0.8 or more; author, date and link are the shares of labels got right on such a post.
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


def pairs(found, labelled):
    """One to one, the best first; of equal ones, those nearest in order."""
    bags = [
        [Counter(re.findall(r"\w+", post["text"].casefold())) for post in posts]
        for posts in (found, labelled)
    ]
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


def score(found, label):
    def same_link(one, other):
        return bool(one) and urljoin(label["url"], one) == urljoin(label["url"], other)

    tally = Counter(found=len(found), labelled=len(label["posts"]))
    tally.update(f"{key} labels" for post in label["posts"] for key in post if post[key])
    for post, true in pairs(found, label["posts"]):
        user = true["user"]
        tally["right"] += 1
        tally["user"] += bool(user) and (
            user == post["author"] or same_link(post["author_url"], user)
        )
        tally["date"] += bool(true["date"]) and same_date(post["date_text"], true["date"])
        tally["link"] += bool(true["link"]) and same_link(post["url"], true["link"])
        tally["iso"] += bool(post["date"])
    return tally


def read(labels, alone):
    found = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        pages, output = Path(scratch, "pages"), Path(scratch, "posts.json")
        pages.mkdir()
        for label in labels:
            (pages / label["file"]).write_bytes(label["data"])
        for source in sorted(pages.iterdir()) if alone else [pages]:
            try:
                export_posts([str(source)], Export(output, real_names=True))
            except AutoScrapeError:
                continue
            for post in json.loads(output.read_text("utf-8")):
                found[Path(post["_file"]).name].append(post)
    return found


def main():
    labels = load(Path(sys.argv[1]))
    found = read(labels, "--alone" in sys.argv)
    print("| Sites | Posts | F1 | Precision | Recall | Author | Date | Link | Has an ISO date |")
    print("|---" * 9 + "|")
    for part in ("tuning", "held out", "all"):
        chosen = (label for label in labels if part in (label["part"], "all"))
        t = sum((score(found[label["file"]], label) for label in chosen), Counter())
        shares = [
            2 * t["right"] / (t["found"] + t["labelled"]),
            t["right"] / t["found"],
            t["right"] / t["labelled"],
            *(t[key] / t[f"{key} labels"] for key in ("user", "date", "link")),
            t["iso"] / t["right"],
        ]
        print(f"| {part} | {t['labelled']} | {' | '.join(f'{share:.3f}' for share in shares)} |")


if __name__ == "__main__":
    main()
