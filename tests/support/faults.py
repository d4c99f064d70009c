"""Ways for an answer to go wrong, and one site that shows them to every kind of job."""

import base64
import hashlib
import json
from collections import Counter
from dataclasses import dataclass

from tests.support import pages
from tests.support.pages import form, link, links, page, script
from tests.support.records import records
from tests.support.site import Response

LATE = 0.6  # seconds; the tests make the browser's patience shorter than this
_CRASH = "Warning: mysqli_connect(): (HY000/1040): Too many connections in /www/db.php on line 12"
_JSON_ERROR = json.dumps({"error": {"message": "upstream timed out"}})


def _half(data):
    """Up to the middle of the last date, or of a document."""
    return data[: data.rindex(b"2020-") + 3 if b"</html>" in data else len(data) * 2 // 3]


# Each turns a good answer's bytes and type into a bad answer.
SERVED = {
    "short": lambda data, kind: Response(
        [_half(data)], type=kind, headers={"Content-Length": len(data)}
    ),
    "closed": lambda data, kind: Response([_half(data)], type=kind),
    "halved": lambda data, kind: Response(_half(data), type=kind),
    "crashed": lambda *_: Response(page(f"<p>{_CRASH}</p>")),
    "json": lambda *_: Response(_JSON_ERROR, type="application/json"),
    "empty": lambda _, kind: Response(b"", type=kind),
    "status": lambda *_: Response("", 500),
}
# The same for the JSON from which a page's script draws its content.
FETCHED = {
    "datajson": SERVED["json"],
    "dataempty": SERVED["empty"],
    "datahalved": SERVED["halved"],
    "datastatus": SERVED["status"],
}
STALLED = ("scriptlate", "datalate", "socketlate")
_DRAW = "document.querySelector('#rest').outerHTML"


def socket(request, messages):
    """Accept a WebSocket, and send each text of an iterable."""
    key = request.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
    accept = base64.b64encode(hashlib.sha1(key.encode()).digest()).decode()

    def frames():
        yield b""
        for text in messages:
            data = text.encode()
            size = bytes([len(data)]) if len(data) < 126 else b"\x7e" + len(data).to_bytes(2)
            yield b"\x81" + size + data

    headers = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Accept": accept}
    return Response(frames(), 101, headers=headers)


@dataclass(frozen=True)
class Trial:
    """A list of six rows on two pages, one of which has the fault."""

    fault: str
    where: str  # "first" or "later" page, or "pdf"
    rows: list

    @property
    def name(self):
        return self.fault + self.where


class FaultySite:
    """Each fault strikes the first time that its place is asked for, or until it is mended."""

    def __init__(self, site, faults, places, *, lasting):
        pairs = [(f, place) for f in faults for place in places if place != "pdf" or f in SERVED]
        trials = (Trial(*pair, records(6, start=1 + 6 * n)) for n, pair in enumerate(pairs))
        self.trials = {trial.name: trial for trial in trials}
        self.lasting = lasting
        self._site = site
        self._asked = Counter()
        self._contents = {}
        site.route("/results", "/list/*")(self._list)
        site.route("/file/*")(self._detail)
        site.route("/pdf/*")(self._pdf)
        site.route("/rows/*")(self._data)
        site.route("/feed/*")(self._socket)
        site.route("/slow.js")(self._script)
        self.form = site.add("/", page(form()))
        self.lists = [f"{site.url}/list/{name}" for name in self.trials]
        self.index = site.add("/index", page(links(*(f"/list/{name}" for name in self.trials))))
        names = {trial.rows[0]: name for name, trial in self.trials.items()}
        listed = pages.table(list(names), lambda row: link(f"/file/{names[row]}", "View"))
        self.details = site.add("/files", page(listed))

    def _strikes(self, trial):
        self._asked[trial.name] += 1
        return self.lasting or self._asked[trial.name] == 1

    def _send(self, trial, where, data, kind, faults=SERVED):
        if trial.where == where and trial.fault in faults and self._strikes(trial):
            return faults[trial.fault](data, kind)
        return Response(data, type=kind)

    def _page(self, trial, where, content, foot=""):
        self._contents[trial.name, where] = content
        address = f"{trial.name}?where={where}&page=1"
        if trial.fault == "scriptlate":
            content = f'<script src="/slow.js?name={address.replace("?", "&")}"></script>{content}'
        elif trial.fault == "socketlate":
            opening = f"new WebSocket(`ws://${{location.host}}/feed/{address}`)"
            content = f'<div id="rest">{pages.table([])}</div>'
            foot += script(f"{opening}.onmessage = (event) => {_DRAW} = event.data")
        elif trial.fault not in SERVED:
            content = '<div id="rest"></div>'
            fetching = f"fetch('/rows/{address}').then((reply) => reply.json())"
            foot += script(f"{fetching}.then((data) => {_DRAW} = data.html ?? '')")
        return self._send(trial, where, page(content + foot).encode(), "text/html")

    def _trial(self, request):
        return self.trials[request.get("last") or request.get("name") or request.path.split("/")[2]]

    def _list(self, request):
        trial, is_first = self._trial(request), request.page == 1
        foot = link(request.url(page=2), "Next") if is_first else ""
        if trial.where == "pdf":
            foot += f"<p>{link(f'/pdf/{trial.name}', 'Filing (PDF)')}</p>"
        rows = pages.table(pages.on_page(trial.rows, request.page, 3))
        return self._page(trial, "first" if is_first else "later", rows, foot)

    def _detail(self, request):
        trial = self._trial(request)
        foot = link(f"/pdf/{trial.name}", "Filing (PDF)") * (trial.where == "pdf")
        return self._page(trial, "first", pages.detail(trial.rows[0]), foot)

    def _pdf(self, request):
        trial = self._trial(request)
        return self._send(trial, "pdf", trial.rows[0].pdf, "application/pdf")

    def _stall(self, request, fault):
        trial = self._trial(request)
        if (trial.fault, trial.where) == (fault, request.get("where")) and self._strikes(trial):
            self._site.closing.wait(60 if self.lasting else LATE)

    def _script(self, request):
        self._stall(request, "scriptlate")
        return Response("", type="text/javascript")

    def _data(self, request):
        self._stall(request, "datalate")
        trial, where = self._trial(request), request.get("where")
        data = json.dumps({"html": self._contents[trial.name, where]}).encode()
        return self._send(trial, where, data, "application/json", FETCHED)

    def _socket(self, request):
        def messages():
            self._stall(request, "socketlate")
            yield self._contents[self._trial(request).name, request.get("where")]
            self._site.closing.wait(5)

        return socket(request, messages())
