"""A small forum on a test site, in any of the styles of forum_styles.py."""

import random
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from html import escape
from itertools import count

from tests.support.site import Response

AUTHORS = ["marten", "Ivy K", "oldbridge", "sana92", "Zoë", "j_okafor"]
TOPICS = "Ferry Depot Bridge Library Orchard Market Harbour Mill Tram Clinic Park Quarry Pool Weir"
WORDS = "we think the council said that nothing changes before spring but no one has asked us yet"
BOARDS = {"Transport": [12, 1, 3, 6, 2, 5, 1], "Schools": [2, 7], "Allotments": [1], "Empty": []}
POSTS_A_PAGE, THREADS_A_PAGE = 5, 3


@dataclass
class Post:
    id: int
    author: str
    when: datetime
    text: str


@dataclass
class Board:
    id: int
    name: str
    parent: "Board | None" = None
    threads: list = field(default_factory=list)


@dataclass
class Thread:
    id: int
    title: str
    board: Board
    posts: list = field(default_factory=list)


class Forum:
    """The board "Buses" is inside "Transport". Threads are listed by their latest post."""

    def __init__(self, style, site=None, boards=BOARDS, seed=1):
        self.style, self.site = style, site
        self._chance, self._ids = random.Random(seed), count(101)
        self._clock = datetime(2021, 1, 14, 9, 0)
        self._titles = (f"{a} {b}" for b in ("plans", "closure", "costs") for a in TOPICS.split())
        self.boards = [Board(number, name) for number, name in enumerate(boards, 2)]
        if boards is BOARDS:
            self.boards.append(Board(9, "Buses", self.boards[0]))
        for board in self.boards:
            for size in boards.get(board.name, [4, 2]):
                self.start_thread(board, size)
        if site:
            site.route("/*")(self._answer)

    @property
    def threads(self):
        return [thread for board in self.boards for thread in board.threads]

    @property
    def expected(self):
        return sorted((t.title, post.author, post.text) for t in self.threads for post in t.posts)

    def start_thread(self, board, size=1):
        board.threads.append(thread := Thread(next(self._ids), next(self._titles), board))
        for _ in range(size):
            self.reply(thread)
        return thread

    def reply(self, thread, text=None, author=None):
        chance, number = self._chance, next(self._ids)
        self._clock += timedelta(minutes=chance.randint(5, 2000))
        words = " ".join(chance.choices(WORDS.split(), k=chance.choice([1, 5, 12, 40])))
        text = text or f"{words.capitalize()}, see REC-{number:05d}."
        thread.posts.append(Post(number, author or chance.choice(AUTHORS), self._clock, text))

    def path(self, thing=None, number=1):
        style = self.style
        if thing is None:
            return style["home"]
        kind, size = ("board", THREADS_A_PAGE) if type(thing) is Board else ("thread", POSTS_A_PAGE)
        form = style[kind][number > 1]
        return form.format(**self._names(thing), page=number, offset=(number - 1) * size)

    def url(self, thing=None, number=1):
        return self.site.url + self.path(thing, number)

    def pages(self):
        """Each index and thread page's path, with what it shows."""
        found = {self.path(): (None, 1)}
        for thing in (*self.boards, *self.threads):
            numbers = range(1, self._last(thing) + 1)
            found |= {self.path(thing, number): (thing, number) for number in numbers}
        return found

    def asked(self):
        return [_plain(request) for request in self.site.requests()]

    def html(self, thing=None, number=1):
        style, trail = self.style, []
        if type(thing) is Thread:
            shown = thing.posts[(number - 1) * POSTS_A_PAGE :][:POSTS_A_PAGE]
            body = style["posts"].format("".join(self._post(thing, post) for post in shown))
        else:
            rows = [self._row("board row", b) for b in self.boards if b.parent is thing]
            body = style["boards"].format("".join(rows)) if rows else ""
            listed = sorted(thing.threads if thing else [], key=lambda t: -t.posts[-1].id)
            shown = listed[(number - 1) * THREADS_A_PAGE :][:THREADS_A_PAGE]
            rows = [self._row("thread row", thread) for thread in shown]
            body += style["threads"].format("".join(rows)) if rows else ""
        above = thing and (thing.board if type(thing) is Thread else thing.parent)
        while above:
            trail.insert(0, style["crumb"].format(url=self._href(above), name=above.name))
            above = above.parent
        names = self._names(thing) if thing else {"name": "Town forum", "id": 0}
        newest = max(self.threads, key=lambda thread: thread.posts[-1].id)
        return style["page"].format(
            **names,
            crumbs="".join(trail),
            pager=self._pager(thing, number) if thing else "",
            body=body,
            newest=self._href(newest),
            newest_name=newest.title,
        )

    def _answer(self, request):
        if shown := self.pages().get(_plain(request)):
            return self.html(*shown)
        if request.path == "/robots.txt":
            return Response("", 404)
        return "<html><head><title>Other</title></head><body><h1>Something else</h1></body></html>"

    def _last(self, thing):
        if type(thing) is Board:
            return max(1, -(-len(thing.threads) // THREADS_A_PAGE))
        return -(-len(thing.posts) // POSTS_A_PAGE)

    def _names(self, thing):
        board = thing if type(thing) is Board else thing.board
        name = thing.name if thing is board else thing.title
        slugs = {"slug": _slug(name), "board_slug": _slug(board.name)}
        return {"id": thing.id, "name": escape(name), "board": board.id, **slugs}

    def _href(self, thing, number=1):
        session = f"&sid={self._chance.getrandbits(128):032x}" if self.style.get("session") else ""
        return escape(self.path(thing, number) + session)

    def _pager(self, thing, number):
        if (last := self._last(thing)) == 1:
            return ""
        links = [
            self.style["number"][n == number].format(url=self._href(thing, n), n=n)
            for n in range(1, last + 1)
        ]
        if number < last:
            links.append(self.style["next"].format(url=self._href(thing, number + 1)))
        return self.style["pager"].format(" ".join(links))

    def _about(self, post):
        return {
            "post": post.id,
            "author": escape(post.author),
            "user": AUTHORS.index(post.author) + 1 if post.author in AUTHORS else 77,
            "date": post.when.strftime(self.style["date"]),
            "iso": post.when.isoformat(),
        }

    def _post(self, thread, post):
        about = self._about(post)
        return self.style["post"].format(
            **self._names(thread),
            **about,
            url=self._href(thread),
            text=escape(post.text),
            joined=2005 + about["user"] % 9,
            n=thread.posts.index(post) + 1,
        )

    def _row(self, kind, thing):
        threads = thing.threads if type(thing) is Board else [thing]
        posts = sorted(((p, t) for t in threads for p in t.posts), key=lambda pair: pair[0].id)
        latest = ""
        if posts:
            post, thread = posts[-1]
            about = {**self._about(post), **self._names(thread), "url": self._href(thread)}
            latest = self.style["latest"].format(**about)
        numbers = range(1, self._last(thing) + 1) if self._last(thing) > 1 else ()
        return self.style[kind].format(
            **self._names(thing),
            **(self._about(posts[0][0]) if posts else {}),
            url=self._href(thing),
            threads=len(threads),
            posts=len(posts),
            replies=len(posts) - 1,
            views=self._chance.randint(20, 900),
            latest=latest,
            numbers=" ".join(f'<a href="{self._href(thing, n)}">{n}</a>' for n in numbers),
        )


def _slug(name):
    return name.lower().replace(" ", "-")


def _plain(request):
    query = re.sub(r"&?sid=\w+", "", request.query)
    return f"{request.path}?{query}" if query else request.path
