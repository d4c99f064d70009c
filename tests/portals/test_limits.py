"""Past a stated limit, one page is refused by name and the run goes on."""

import itertools
import sys
import zlib

import psutil
import pytest

from autoscrape import limits
from autoscrape.store.model import Outcome
from tests.support.pages import page, web
from tests.support.site import Response, redirect

PARAGRAPHS = b"<p>" + b"word " * 200_000 + b"</p>"


def _endless(request):
    return Response(itertools.repeat(PARAGRAPHS))


def _endless_once_unpacked(request):
    packer = zlib.compressobj(1, wbits=31)
    parts = map(packer.compress, itertools.repeat(PARAGRAPHS))
    return Response(parts, headers={"Content-Encoding": "gzip"})


def _huge_download(request):
    parts = itertools.chain([b"%PDF-1.4\n"], itertools.repeat(bytes(2**20), 20))
    length = {"Content-Length": str(limits.DOWNLOAD_BYTES + 1)}
    return Response(parts, type="application/pdf", headers=length)


def _nested(levels):
    return page("<div>" * levels + "The bottom" + "</div>" * levels)


TOO_MUCH = {
    "size": (_endless, f"{limits.PAGE_BYTES >> 20} MiB"),
    "unpacked-size": (_endless_once_unpacked, f"{limits.PAGE_BYTES >> 20} MiB"),
    "download": (_huge_download, "limit"),
    "nesting": (lambda request: _nested(100 * limits.NESTING), "nested"),
    "redirects": (lambda request: redirect(request.url(page=request.page + 1)), "redirect"),
}


def _around_it(site):
    return web(site, {"/": ["/too-much", "/after"], "/after": []})


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps another process's memory.")
@pytest.mark.parametrize("kind", TOO_MUCH)
def test_refuses_one_page_under_a_memory_cap(site, spawn, kind):
    route, cause = TOO_MUCH[kind]
    site.route("/too-much")(route)

    process = spawn(_around_it(site), "--backend", "requests")
    psutil.Process(process.pid).rlimit(psutil.RLIMIT_DATA, (2**30, 2**30))
    result = process.result()

    assert result.code == (0 if kind == "redirects" else 3)  # a loop is only a dead link
    assert result.crawled == ["/", "/after"]
    assert not result.documents
    assert cause in result.verdict_on("/too-much").reason
    assert len(site.requests("/too-much")) <= (limits.REDIRECTS + 1 if kind == "redirects" else 1)


def test_a_browser_refuses_a_page_that_a_script_nested_too_deep(site, scrape):
    digging = f"""<script>let inner = document.body;
    for (let n = 0; n < {limits.NESTING + 100}; n++)
      inner = inner.appendChild(document.createElement("div"));</script>"""
    site.add("/too-much", page(digging))

    result = scrape(_around_it(site), "--backend", "selenium")

    assert result.crawled == ["/", "/after"]
    assert "nested" in result.verdict_on("/too-much").reason


def test_pages_within_the_limits_are_saved(site, scrape_http):
    site.add("/deep", _nested(limits.NESTING - 10))
    site.add("/large", page(PARAGRAPHS.decode() * 10 + "The bottom"))
    site.route("/far")(
        lambda request: (
            redirect(request.url(page=request.page + 1))
            if request.page < limits.REDIRECTS
            else page("The bottom")
        )
    )

    result = scrape_http(web(site, {"/": ["/deep", "/large", "/far"]}))

    assert result.code == 0
    assert sum("The bottom" in html for html in result.html()) == 3


@pytest.mark.parametrize("backend", ["requests", "selenium"])
def test_page_timeout_ends_a_page_that_drips(site, scrape, backend):
    def drops():
        for _ in range(100):
            yield b"<p>Nearly there.</p>" * 100
            site.closing.wait(0.1)

    site.route("/too-much")(lambda request: Response(drops()))

    result = scrape(_around_it(site), "--page-timeout", 0.5 if backend == "requests" else 1.5)

    assert result.code == 3
    assert result.crawled == ["/", "/after"]
    assert result.verdict_on("/too-much").outcome == Outcome.FAILED
    assert "--page-timeout" in result.err


@pytest.mark.parametrize("backend", ["requests", "selenium"])
def test_a_download_may_outlast_the_timeout_unless_it_drips(site, scrape, backend, monkeypatch):
    monkeypatch.setattr("autoscrape.run.worker.BACK_OFF", ())

    def parts(size, count):
        yield b"%PDF-1.4" + b" " * 4000
        for _ in range(count):
            site.closing.wait(0.1)
            yield b" " * size
        yield b"%%EOF"

    site.route("/slow")(lambda request: Response(parts(5000, 18), type="application/pdf"))
    site.route("/drips")(lambda request: Response(parts(10, 900), type="application/pdf"))

    result = scrape(web(site, {"/": ["/slow", "/drips"]}), "--page-timeout", 1.5)

    assert (result.code, len(result.documents)) == (3, 1)
    assert result.verdict_on("/drips").outcome == Outcome.FAILED
