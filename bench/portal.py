"""The site that the speed benchmark scrapes, lean enough not to be what is measured.

python -m bench.portal [DESIGN]    prints its address and serves until stopped

A design is one of bench/designs.py, or the address of a running MediaWiki. The searches are at
/server, /script, /more, /state and /long, each with ?pages=N; a crawl starts at /site/N/0.
None offers a page size or an export, so every tool has to turn the same pages.
"""

import asyncio
import base64
import json
import random
import re
import sys
from functools import cache
from urllib.parse import parse_qsl

from autoscrape.demo import freight
from autoscrape.demo.web import DemoRequest
from bench.designs import CONTENT, DESIGNS, WORDS, Design, mediawiki

ROWS = 25
ROWS_LOADED = 100  # by each press of "Load more"
STATE_BYTES = 5_000_000
SCRIPT = """<div id="out"></div><script>
const draw = (rows) => rows.map((row) => ROW.replace(/{(\\d)}/g, (_, n) => row[n])).join("");
async function show(page) {
  const { rows, summary } = await (await fetch(`/rows?pages=${PAGES}&page=${page}`)).json();
  const next = page < PAGES ? `<button onclick="show(${page + 1})">Next</button>` : "";
  out.innerHTML = `<p>${summary}</p>${FRAME.replace(CONTENT, draw(rows))}${next}`;
}
let loaded = 0;
async function more() {
  const html = await (await fetch(`/further?page=${++loaded}`)).text();
  if (loaded == 1) out.innerHTML = `<p id="said"></p>${FRAME.replace(CONTENT, "")}
    <button id="further" onclick="more()">Load more</button>`;
  document.getElementById("rows").insertAdjacentHTML("beforeend", html);
  said.textContent = `Showing 1-${loaded * LOADED} of ${PAGES * LOADED} results`;
  if (loaded == PAGES) further.remove();
}
</script>"""


def rows(number: int, size: int = ROWS) -> list[list[str]]:
    chance = random.Random(number)
    return [
        [
            f"REC-{n:06}",
            *(word.title() for word in chance.sample(WORDS, 4)),
            f"2024-03-{n % 28 + 1:02}",
        ]
        for n in range((number - 1) * size, number * size)
    ]


def summary(number: int, pages: int, size: int = ROWS) -> str:
    return f"Showing {(number - 1) * size + 1}-{number * size} of {pages * size} results"


def form(attributes: str, pages: int) -> str:
    return (
        f'<form {attributes}><label>Holder <input name="holder"></label>'
        f'<input type="hidden" name="pages" value="{pages}"><button>Find records</button></form>'
    )


def results(design: Design, number: int, pages: int) -> str:
    onward = f'<a href="/results?pages={pages}&amp;page={number + 1}">Next</a>' * (number < pages)
    return f"<p>{summary(number, pages)}</p>{design.listing(rows(number))}{onward}"


def with_state(design: Design, number: int, pages: int) -> str:
    """As Web Forms does it: the page is one form, which posts a new view state each time."""
    state = base64.b64encode(random.Random(number).randbytes(STATE_BYTES * 3 // 4)).decode()
    return (
        f'<form method="post" action="/posted?pages={pages}&amp;page={number + 1}">'
        f'<input type="hidden" name="__VIEWSTATE" value="{state}">'
        f"<p>{summary(number, pages)}</p>{design.listing(rows(number))}"
        + '<input type="submit" name="turn" value="Next">' * (number < pages)
        + "</form>"
    )


def scripted(design: Design, call: str, pages: int) -> str:
    constants = {"PAGES": pages, "LOADED": ROWS_LOADED, "CONTENT": CONTENT}
    constants |= {"FRAME": design.frame, "ROW": design.row}
    declared = "".join(f"const {name} = {json.dumps(value)};" for name, value in constants.items())
    return form(f'onsubmit="{call}; return false"', pages) + f"<script>{declared}</script>{SCRIPT}"


def article(number: int, pages: int) -> str:
    """Four children make every page reachable; six more links lead anywhere."""
    chance = random.Random(number)
    children = range(4 * number + 1, min(4 * number + 5, pages))
    targets = [*children, *(chance.randrange(pages) for _ in range(6))]
    links = "".join(
        f'<li><a href="/site/{pages}/{n}">{WORDS[n % 10]} file {n}</a>' for n in targets
    )
    text = "".join(f"<p>{' '.join(chance.choices(WORDS, k=60))}.</p>" for _ in range(5))
    return f"{text}<ul>{links}</ul>"


@cache
def long_list(design: Design, size: int) -> str:
    return f"<p>{summary(1, 1, size)}</p>{design.listing(rows(1, size))}"


def answer(design: Design, path: str, query: str) -> tuple[str, str | bytes] | None:
    fields = dict(parse_qsl(query))
    number, pages = (int(n) if (n := fields.get(k, "")).isdigit() else 1 for k in ("page", "pages"))
    title = "Results"
    match path.split("/")[1:]:
        case ["server"]:
            title, content = "Search", form('action="/results"', pages)
        case ["results"]:
            content = results(design, number, pages)
        case ["script"]:
            title, content = "Search", scripted(design, "show(1)", pages)
        case ["rows"]:
            data = {"rows": rows(number), "summary": summary(number, pages)}
            return "application/json", json.dumps(data)
        case ["more"]:
            title, content = "Search", scripted(design, "more()", pages)
        case ["further"]:
            return "text/html", design.rows(rows(number, ROWS_LOADED))
        case ["state"]:
            title, content = "Search", form(f'method="post" action="/posted?pages={pages}"', pages)
        case ["posted"]:
            content = with_state(design, number, pages)
        case ["long"]:
            title, content = "Search", form('action="/all"', pages)
        case ["all"]:
            content = long_list(design, pages * ROWS)
        case ["site", size, index]:
            title, content = f"File REC-{int(index):06}", article(int(index), int(size))
        case ["about", *_] | ["index.php", *_]:
            title, content = "About", f"<p>The clerk's notes on {path}.</p>"
        case ["freight", *_]:
            request = DemoRequest("GET", path, query, None, b"")
            return "text/html", freight.ROUTES[path](request).body
        case _:
            return None
    return "text/html", design.page(title, content)


async def converse(design: Design, reader: asyncio.StreamReader, writer: asyncio.StreamWriter):
    try:
        while request := await reader.readuntil(b"\r\n\r\n"):
            if length := re.search(rb"(?i)\ncontent-length: *(\d+)", request):
                await reader.readexactly(int(length[1]))
            target = request.split(b" ", 2)[1].decode()
            path, _, query = target.partition("?")
            asset = design.asset(target)
            found = asset or answer(design, path, query)
            kind, text = found or ("text/plain", "Not found")
            body = text.encode() if isinstance(text, str) else text
            head = (
                f"HTTP/1.1 {'200 OK' if found else '404 Not Found'}\r\n"
                f"Content-Type: {kind}; charset=utf-8\r\nContent-Length: {len(body)}\r\n"
            ) + "Cache-Control: max-age=3600\r\n" * bool(asset)
            writer.write(f"{head}\r\n".encode() + body)
    except (asyncio.IncompleteReadError, ConnectionError):
        writer.close()


async def serve(name: str = "agency") -> None:
    design = DESIGNS[name]() if name in DESIGNS else mediawiki(name)
    server = await asyncio.start_server(lambda *ends: converse(design, *ends), "127.0.0.1", 0)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(*sys.argv[1:]))
