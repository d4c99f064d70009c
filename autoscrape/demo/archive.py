"""A reading room of PDFs, next to a tip form that a scraper must leave alone."""

from collections.abc import Sequence

from autoscrape.demo import layout
from autoscrape.demo.pdf import pdf
from autoscrape.demo.records import RELEASES, Release
from autoscrape.demo.web import DemoRequest, DemoResponse

_TIP_FORM = f"""<form action="/archive/tip" method="post">
<h2>Send us a tip</h2>
{layout.field("Your email", "email", "email")}
<p><label for="message">Message</label> <textarea id="message" name="message"></textarea></p>
<button>Send tip</button>
</form>"""


def releases(request: DemoRequest) -> DemoResponse:
    listing = layout.listing(request, RELEASES, _table, size=8, next_text="next ›")
    urgent = layout.link("/archive/tip", "Report a threat")
    return layout.page("Reading room", f"{listing}\n{_TIP_FORM}\n<p>{urgent}</p>")


def _table(shown: Sequence[Release]) -> str:
    rows = ((*release, layout.link(_path(release), "PDF")) for release in shown)
    return layout.table("releases", ("Release", "Title", "Published", "Pages", "File"), rows)


def tip(request: DemoRequest) -> DemoResponse:
    sent = request.method == "POST"
    return layout.page("Tips", "<p>An officer has been alerted.</p>" if sent else _TIP_FORM)


def document(release: Release) -> bytes:
    return pdf(f"Release {release.number}", release.title, release.published)


def _path(release: Release) -> str:
    return f"/archive/{release.number}.pdf"


ROUTES: dict[str, layout.Route] = {
    "/archive": releases,
    "/archive/tip": tip,
    **{_path(release): layout.download(document(release)) for release in RELEASES},
}
