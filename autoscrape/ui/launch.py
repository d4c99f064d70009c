"""Starting the workbench, or its Pick step alone."""

import logging
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, request
from werkzeug.serving import make_server

from autoscrape.errors import UsageError
from autoscrape.export.files import text_output
from autoscrape.extract.sources import SourcePage, check_source, counted_shape, model_pages
from autoscrape.ui.folder import Outside
from autoscrape.ui.pick.choices import History
from autoscrape.ui.pick.picker import Picker, PickRequest
from autoscrape.ui.server import application, saved_page
from autoscrape.ui.workbench import Workbench


@contextmanager
def workbench(port: int = 0, options: Mapping[str, Any] | None = None) -> Iterator[str]:
    """Serve the current folder, and give the address. `options` go into every plan."""
    with closing(Workbench(options or {})) as bench, _serving(bench.routes, port) as address:
        yield address


def pick(
    page_path: str | Path, output: Path | None, *, others: Sequence[str] = (), details: bool = False
) -> str:
    """Open the Pick step on saved pages. Returns the template, once the user has saved it."""
    pages = _pages([page_path, *others], details)
    picker = Picker(pages, counted_shape(page_path))
    paths = {page.path.as_posix(): page.path for page in pages}
    if output and output.resolve() in map(Path.resolve, paths.values()):
        raise UsageError(f"{output} is one of the pages. Give -o another name, such as rows.hext.")
    routes, done, history = Blueprint("pick", __name__), threading.Event(), History()

    @routes.get("/start")
    def start() -> dict[str, Any]:
        return {"alone": True, "output": output and str(output)}

    @routes.get("/page")
    def page() -> Response:
        if not (path := paths.get(request.args["file"])):
            raise Outside("That is not one of the pages that were named.")
        return saved_page(path, Path(f"{path}.css"))

    @routes.post("/pick")
    def change() -> dict[str, Any]:
        return picker.answer(PickRequest.model_validate(request.json), history)

    @routes.post("/save")
    def save() -> Response:
        if not history.now.text.strip():
            raise UsageError("There is no column yet. Click a value first.")
        if output:
            with text_output(output) as file:
                file.write(history.now.text)
        response = Response("{}", mimetype="application/json")
        response.call_on_close(done.set)
        return response

    with _serving(routes, 0) as address:
        print(f"Pick the columns at {address}", file=sys.stderr, flush=True)
        open_browser(address)
        while not done.wait(0.2):  # on Windows, Ctrl-C cannot end a wait that has no limit
            pass
    return history.now.text


def open_browser(address: str) -> None:
    # A browser that runs in the terminal would not return until it was closed.
    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _pages(sources: Sequence[str | Path], details: bool) -> list[SourcePage]:
    for source in sources:
        check_source(source)
    return [page for source in sources for page in model_pages(source, details=details)]


@contextmanager
def _serving(routes: Blueprint, port: int) -> Iterator[str]:
    # Its log of requests would repeat the token.
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise UsageError(f"Cannot use port {port}: {error.strerror}. Choose another.") from None
    with listener:
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        app = application(routes, token, port)
        server = make_server("127.0.0.1", port, app, threaded=True, fd=listener.fileno())
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    try:
        yield f"http://127.0.0.1:{port}/{token}/"
    finally:
        server.shutdown()
