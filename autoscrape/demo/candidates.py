"""Campaign filings, behind a button that answers only to a real pointer."""

from collections.abc import Sequence

from autoscrape.demo import layout
from autoscrape.demo.records import FILINGS, Filing
from autoscrape.demo.web import DemoRequest, DemoResponse

# A pointer passes through the button to its wrapper, which searches. A scripted click lands on
# the button itself, which only clears the form.
_FORM = f"""<form action="/candidates/results" onsubmit="return false">
<h2>Campaign filing search</h2>
{layout.field("Candidate name", "name")}
<span style="display: inline-block" onclick="if (event.isTrusted) this.closest('form').submit()">
<button type="button" style="pointer-events: none" onclick="this.form.reset()">Search</button>
</span>
</form>"""


def search(request: DemoRequest) -> DemoResponse:
    return layout.page("Campaign filings", _FORM)


def results(request: DemoRequest) -> DemoResponse:
    name = request.get("name").strip().casefold()
    found = [filing for filing in FILINGS if name in filing.candidate.casefold()]
    return layout.page("Campaign filings", layout.listing(request, found, _table, size=5))


def _table(filings: Sequence[Filing]) -> str:
    return layout.table("filings", ("Filing", "Candidate", "Report", "Filed", "Raised"), filings)


ROUTES: dict[str, layout.Route] = {"/candidates": search, "/candidates/results": results}
