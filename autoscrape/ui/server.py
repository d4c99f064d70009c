"""What every page of the workbench shares: who may ask, and how errors are told."""

import mimetypes
import secrets
from html import escape
from pathlib import Path

from flask import Blueprint, Flask, Response, abort, jsonify, request
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from autoscrape.errors import AutoScrapeError
from autoscrape.ui import showing
from autoscrape.ui.folder import Outside
from autoscrape.ui.wording import reworded

_MOST_BYTES = 50 * 2**20
# Python asks Windows' registry, where other programs may have entered these as plain text.
_FILE_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".html": "text/html",
    ".svg": "image/svg+xml",
}
_OLD_ADDRESS = (
    "The workbench has a new address each time it starts. Open the whole one that it printed "
    "last. Your runs and columns are kept."
)
_NOTICE = (
    '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">'
    "<title>AutoScrape</title><main><h1>This address does not open the workbench</h1><p>{}"
)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    # The token is in the address, which no other site may learn.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Cache-Control": "no-store",
}


def application(routes: Blueprint, token: str, port: int) -> Flask:
    """Every address starts with the token. A cookie would go to every other port as well."""
    for ending, kind in _FILE_TYPES.items():
        mimetypes.add_type(kind, ending)
    app = Flask(__name__, static_url_path=f"/{token}/static")
    app.config["MAX_CONTENT_LENGTH"] = _MOST_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.register_blueprint(routes, url_prefix=f"/{token}")
    app.add_url_rule(f"/{token}/", "index", lambda: app.send_static_file("index.html"))

    @app.before_request
    def admit() -> None:
        own = f"http://{request.host}"
        if request.host not in (f"127.0.0.1:{port}", f"localhost:{port}"):
            abort(403, "The workbench answers only at its own address.")
        if request.headers.get("Origin", own) != own:
            abort(403, "Other sites cannot use the workbench.")
        if not secrets.compare_digest(request.path.split("/")[1].encode(), token.encode()):
            abort(403, _OLD_ADDRESS)

    @app.after_request
    def protect(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    @app.errorhandler(AutoScrapeError)
    def ours(error: AutoScrapeError) -> tuple[Response, int]:
        return jsonify(error=reworded(str(error))), 403 if isinstance(error, Outside) else 400

    @app.errorhandler(ValidationError)
    def malformed(error: ValidationError) -> tuple[Response, int]:
        # The value is not repeated back, because it may be a password.
        mistake = error.errors()[0]
        name = str((mistake["loc"] or ["request"])[-1])
        return jsonify(error=reworded(f"--{name.replace('_', '-')}: {mistake['msg']}.")), 400

    @app.errorhandler(OSError)
    def unreadable(error: OSError) -> tuple[Response, int]:
        return jsonify(error=f"Cannot use {error.filename}: {error.strerror}."), 400

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> tuple[Response, int]:
        if "text/html" in request.accept_mimetypes.values():  # a tab, and not one of its scripts
            return Response(_NOTICE.format(escape(error.description or ""))), error.code or 500
        return jsonify(error=error.description), error.code or 500

    return app


def saved_page(path: Path, styles: Path) -> Response:
    html = showing.inert(path, styles.read_text("utf-8", "replace") if styles.is_file() else "")
    return Response(html, headers={"Content-Security-Policy": showing.POLICY})
