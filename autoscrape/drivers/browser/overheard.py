"""The replies and the painted text that replies.js has reported of one document."""

import json
from dataclasses import dataclass
from typing import Any

from autoscrape import limits
from autoscrape.drivers.response import by_name
from autoscrape.page.forms.submission import Request
from autoscrape.page.reply import Reply

_MOST_REPLIES = 100  # an application may stay on one document for a whole sweep


@dataclass
class Overheard:
    document: str
    replies: tuple[Reply, ...] = ()
    painted: frozenset[str] = frozenset()

    def note(self, report: dict[str, Any]) -> None:
        if report["painted"]:
            self.painted = frozenset(text.strip() for text in report["painted"].split("\n"))
        if report["replies"]:
            news = (_reply(json.loads(line)) for line in report["replies"].split("\n") if line)
            replies = [*self.replies, *news][-_MOST_REPLIES:]
            while sum(len(reply.data) for reply in replies[:-1]) > limits.PAGE_BYTES:
                del replies[0]
            self.replies = tuple(replies)


def _reply(told: dict[str, Any]) -> Reply:
    own = {"accept": "*/*"} | _headers(told["sent"])
    kind = own.pop("content-type", told["type"]) or None
    body = told["body"].encode(errors="replace") or None
    request = Request(told["method"].upper(), told["url"].partition("#")[0], body, kind)
    data = told["text"].encode(errors="replace")
    sent = {name.title(): value for name, value in own.items()}
    return Reply(request, data, "browser", told["status"], _headers(told["headers"]), sent)


def _headers(lines: str) -> dict[str, str]:
    parts = (line.partition(":") for line in lines.splitlines())
    return by_name((name, value.strip()) for name, _, value in parts)
