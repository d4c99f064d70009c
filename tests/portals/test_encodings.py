"""Letters and bytes arrive as they were meant, however a site or an archive spells them."""

import gzip
from urllib.parse import unquote_to_bytes

import brotli
import pytest

from autoscrape.store.model import Outcome, Reason
from tests.support.pages import form, listing, page
from tests.support.records import records, tokens
from tests.support.site import Response

ROWS = records(7)
LATIN, UNSTATED = "text/html; charset=iso-8859-1", "text/html"


def register(site, kind, encoding, names, words=""):
    """A portal that writes and reads in `encoding`, whatever it states, and knows these names."""

    @site.route("/results")
    def results(request):
        sent = dict(pair.split("=") for pair in request.query.split("&"))["last"]
        found = unquote_to_bytes(sent).decode(encoding, "replace") in names
        return Response(listing(request, ROWS * found).encode(encoding), type=kind)

    markup = f"<!doctype html><title>Licences</title><p>{words}</p>{form()}"
    return site.add("/", Response(markup.encode(encoding), type=kind))


@pytest.mark.parametrize("backend", ["auto", "requests"])
@pytest.mark.parametrize(
    ("kind", "encoding", "name"),
    [(UNSTATED, "utf-8", "Łukasz"), (UNSTATED, "cp1252", "Müller"), (LATIN, "utf-8", "Müller")],
)
def test_a_term_is_found_whatever_the_page_states(site, scrape, backend, kind, encoding, name):
    url = register(site, kind, encoding, [name])

    scrape(url, "--fill", f"Last name={name}").assert_complete(ROWS)


def test_unstated_utf8_is_read_as_such_in_the_browser(site, scrape):
    result = scrape(register(site, UNSTATED, "utf-8", [], "Gebühren"), "--maxdepth", 0)

    assert "Gebühren" in result.html()[0]


def test_a_term_that_cannot_be_sent_is_not_called_empty(site, scrape_http):
    url = register(site, LATIN, "cp1252", ["Müller"])

    result = scrape_http(url, "--each", "Last name={Müller,Möller,Łukasz}")

    _, absent, unsendable = result.verdicts
    assert (result.code, absent.outcome, unsendable.code) == (3, Outcome.EMPTY, Reason.UNSENDABLE)
    assert "windows-1252" in result.err
    assert len(site.requests("/results")) == 3  # the first showed which spelling the site reads


def replay(scrape, folder, captures):
    (folder / "archive").mkdir()
    with (folder / "archive/site.warc").open("wb") as file:
        for path, (head, body) in captures.items():
            block = b"HTTP/1.1 %b\r\nContent-Type: text/html\r\n\r\n%b" % (head, body)
            start = f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://127.0.0.1:1{path}"
            file.write(b"%b\r\nContent-Length: %d\r\n\r\n" % (start.encode(), len(block)))
            file.write(block + b"\r\n\r\n")
    return scrape("http://127.0.0.1:1/", "--backend=warc", "--warc-directory=archive")


PAGE = page("".join(f"<p>{token}</p>" for token in tokens(ROWS))).encode()
PACKED = brotli.compress(PAGE)


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        (b"br", PACKED),
        (b"br\r\nTransfer-Encoding: chunked", b"%x\r\n%b\r\n0\r\n\r\n" % (len(PACKED), PACKED)),
        (b"br, gzip", gzip.compress(PACKED)),
        (b"br", PAGE),
        (b"gzip", PAGE),
        (b"UTF-8", PAGE),
    ],
    ids=["brotli", "chunked", "twice", "stored unpacked", "stored unzipped", "nonsense"],
)
def test_an_archived_page_is_unpacked(scrape, tmp_path, headers, body):
    result = replay(scrape, tmp_path, {"/": (b"200 OK\r\nContent-Encoding: " + headers, body)})

    assert (result.code, result.tokens) == (0, tokens(ROWS))


def test_a_damaged_record_is_reported(scrape, tmp_path):
    result = replay(scrape, tmp_path, {"/": (b"200 OK\r\nContent-Encoding: gzip", PACKED)})

    assert result.code != 0
    assert "damaged" in result.err


def test_an_archived_location_in_latin_1(scrape, tmp_path):
    captures = {"/": (b"302 Found\r\nLocation: /M\xfcller", b""), "/M%FCller": (b"200 OK", PAGE)}

    assert replay(scrape, tmp_path, captures).tokens == tokens(ROWS)
