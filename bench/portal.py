"""The site that the speed benchmark scrapes, lean enough not to be what is measured.

python -m bench.portal    prints its address and serves until stopped
"""

import asyncio
import json
import random
from urllib.parse import parse_qsl

from autoscrape.demo import freight
from autoscrape.demo.web import DemoRequest

ROWS = 25
WORDS = "harbour permit county licence hearing zoning notice appeal budget survey".split()  # noqa: SIM905
HEAD = "<tr><th>Reference<th>Holder<th>Town<th>Kind<th>Status<th>Filed"
MENU = "".join(f'<li><a href="/about/{word}">{word.title()}</a>' for word in WORDS[:6])
SCRIPT = """<div id="out"></div><script>
async function show(page) {
  const reply = await fetch(`/rows?pages=${PAGES}&page=${page}`);
  const { rows, summary } = await reply.json();
  const cells = rows.map((row) => "<tr>" + row.map((cell) => `<td>${cell}</td>`).join(""));
  const next = page < PAGES ? `<button onclick="show(${page + 1})">Next</button>` : "";
  out.innerHTML = `<p>${summary}</p><table><thead>${HEAD}<tbody>${cells.join("")}</table>${next}`;
}
</script>"""


def page(title: str, body: str, menu: str = MENU) -> str:
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title>'
        '<link rel="icon" href="data:,"><style>td { padding: 2px 8px }</style></head><body>'
        f"<nav><ul>{menu}</ul></nav><h1>{title}</h1>{body}<footer>County records</footer>"
    )


def rows(number: int) -> list[list[str]]:
    chance = random.Random(number)
    return [
        [
            f"REC-{n:06}",
            *(word.title() for word in chance.sample(WORDS, 4)),
            f"2024-03-{n % 28 + 1:02}",
        ]
        for n in range((number - 1) * ROWS, number * ROWS)
    ]


def summary(number: int, pages: int) -> str:
    return f"Showing {(number - 1) * ROWS + 1}-{number * ROWS} of {pages * ROWS} results"


def form(attributes: str, pages: int) -> str:
    return (
        f'<form {attributes}><label>Holder <input name="holder"></label>'
        f'<input type="hidden" name="pages" value="{pages}"><button>Search</button></form>'
    )


def results(number: int, pages: int) -> str:
    cells = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows(number))
    onward = f'<a href="/results?pages={pages}&amp;page={number + 1}">Next</a>' * (number < pages)
    table = f"<table><thead>{HEAD}<tbody>{cells}</table>"
    return page("Results", f"<p>{summary(number, pages)}</p>{table}{onward}")


def article(number: int, pages: int) -> str:
    """Four children make every page reachable; six more links lead anywhere."""
    chance = random.Random(number)
    children = range(4 * number + 1, min(4 * number + 5, pages))
    targets = [*children, *(chance.randrange(pages) for _ in range(6))]
    links = "".join(
        f'<li><a href="/site/{pages}/{n}">{WORDS[n % 10]} file {n}</a>' for n in targets
    )
    text = "".join(f"<p>{' '.join(chance.choices(WORDS, k=60))}.</p>" for _ in range(5))
    return page(f"File REC-{number:06}", f"{text}<ul>{links}</ul>", menu="")


def answer(path: str, query: str) -> tuple[str, str] | None:
    fields = dict(parse_qsl(query))
    number, pages = int(fields.get("page", 1)), int(fields.get("pages", 1))
    match path.split("/")[1:]:
        case ["server"]:
            return "text/html", page("Search", form('action="/results"', pages))
        case ["results"]:
            return "text/html", results(number, pages)
        case ["script"]:
            constants = f"<script>const PAGES = {pages}, HEAD = {json.dumps(HEAD)}</script>"
            search = form('onsubmit="show(1); return false"', pages)
            return "text/html", page("Search", search + constants + SCRIPT)
        case ["rows"]:
            data = {"rows": rows(number), "summary": summary(number, pages)}
            return "application/json", json.dumps(data)
        case ["site", size, index]:
            return "text/html", article(int(index), int(size))
        case ["freight", *_]:
            return "text/html", freight.ROUTES[path](
                DemoRequest("GET", path, query, None, b"")
            ).body
    return None


class Connection(asyncio.Protocol):
    def connection_made(self, transport):
        self.transport, self.waiting = transport, b""

    def data_received(self, data):
        *requests, self.waiting = (self.waiting + data).split(b"\r\n\r\n")
        for request in requests:
            path, _, query = request.split(b" ", 2)[1].decode().partition("?")
            found = answer(path, query)
            kind, text = found or ("text/plain", "Not found")
            body = text.encode()
            head = (
                f"HTTP/1.1 {'200 OK' if found else '404 Not Found'}\r\n"
                f"Content-Type: {kind}; charset=utf-8\r\nContent-Length: {len(body)}\r\n\r\n"
            )
            self.transport.write(head.encode() + body)


async def serve() -> None:
    server = await asyncio.get_running_loop().create_server(Connection, "127.0.0.1", 0)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve())
