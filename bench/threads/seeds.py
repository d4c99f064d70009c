"""The threads that every engine is given, and their text in each engine's markup."""

import random
from datetime import UTC, datetime, timedelta
from html import escape
from typing import NamedTuple

SIZES = (1, 2, 2, 3, 3, 5, 9, 10, 14)
MEMBERS = ("marten", "ivy_k", "oldbridge", "sana92", "tern", "j_okafor")
GUESTS = ("Passer_by", "lodger")
SUBJECTS = ("the ferry", "Mill Lane", "the depot", "the old hall", "North Road", "the library")
CLAUSES = (
    "nobody at the council will say why",
    "the notice was taken down again",
    "we have asked 3 times for the minutes",
    "it has been like this since 12 March 2019",
    "the contractor blames the weather",
    "my neighbour has all the letters",
    "the budget shows 40,000 for repairs",
    "there will be a meeting next spring",
    "I would not count on it",
)
SHORT = ("Thanks!", "Same here.", "Any news?", "Agreed, well put.")
# How a quotation and a block of code are opened and closed.
MARKUPS = {
    "html": {"words": "<p>{}</p>", "quote": "<blockquote>{}</blockquote>", "code": "<pre>{}</pre>"},
    "markdown": {"words": "{}", "quote": "> {}", "code": "```\n{}\n```"},
    "bbcode": {"words": "{}", "quote": "[quote]{}[/quote]", "code": "[code]{}[/code]"},
    "wiki": {"words": "{}", "quote": "> {}", "code": "{{{{{{\n{}\n}}}}}}"},
    "plain": {"words": "{}", "quote": "{}", "code": "{}"},
}


class Seed(NamedTuple):
    author: str
    moment: datetime
    blocks: list[tuple[str, str]]
    parent: int | None  # the place in its thread of the reply that it answers

    def text(self, markup="plain"):
        quoted = escape if markup == "html" else str
        return "\n\n".join(MARKUPS[markup][kind].format(quoted(text)) for kind, text in self.blocks)


class Thread(NamedTuple):
    title: str
    posts: list[Seed]


def made_up_threads(name):
    """Different for each engine. The dates end near today, as some engines count back from it."""
    chance, today = random.Random(name), datetime.now(UTC).replace(hour=12, microsecond=0)
    for number, size in enumerate(SIZES, 1):
        moment, posts = today - timedelta(days=chance.choice((45, 200, 900))), []
        for place in range(size):
            moment += timedelta(minutes=chance.randint(9, 4000))
            author = chance.choice(GUESTS if place and chance.random() < 0.2 else MEMBERS)
            # Some engines stop indenting after a few levels.
            shallow = [n for n in range(1, place) if not posts[posts[n].parent or 0].parent]
            parent = chance.choice(shallow) if shallow and chance.random() < 0.5 else None
            posts.append(Seed(author, moment, _blocks(chance, posts, number), parent))
        yield Thread(f"Question {number} about {chance.choice(SUBJECTS)}", posts)


def _blocks(chance, earlier, number):
    def paragraph():
        clauses = chance.sample(CLAUSES, chance.randint(1, 4))
        return f"As for {chance.choice(SUBJECTS)}, {', and '.join(clauses)}."

    draw = chance.random()
    if earlier and draw < 0.15:
        return [("words", SHORT[len(earlier) % len(SHORT)])]
    blocks = [("words", paragraph()) for _ in range(chance.choice((1, 1, 2, 4)))]
    if earlier and draw < 0.35:
        blocks.insert(0, ("quote", earlier[-1].blocks[0][1]))
    if draw > 0.93 or (number in (2, 4) and len(earlier) == number // 4):
        log = (f"2021-03-{n + 1:02d} 08:{n:02d}:11 pump {n % 3} stopped" for n in range(28))
        blocks.append(("code", "\n".join(log)))
    return blocks
