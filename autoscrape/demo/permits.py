"""An ordinary search: labelled fields, a total, Next, and a page and a PDF for each record."""

from collections.abc import Sequence
from functools import partial

from autoscrape.demo import layout
from autoscrape.demo.pdf import pdf
from autoscrape.demo.records import PERMIT_TYPES, PERMITS, Permit
from autoscrape.demo.web import DemoRequest, DemoResponse


def search(request: DemoRequest) -> DemoResponse:
    fields = (
        layout.field("Last name", "last")
        + layout.select("Permit type", "type", PERMIT_TYPES)
        + layout.field("Filed from", "from", "date")
        + layout.field("Filed to", "to", "date")
    )
    return layout.page("Permits", layout.form("Permit search", "/permits/results", fields))


def results(request: DemoRequest) -> DemoResponse:
    found = [
        permit
        for permit in PERMITS
        if permit.applicant.casefold().startswith(request.get("last").strip().casefold())
        and request.get("type") in ("", permit.type)
        and layout.within(permit.filed, request)
    ]
    return layout.page("Permits", layout.listing(request, found, _table, size=20))


def _table(permits: Sequence[Permit]) -> str:
    rows = (
        (p.number, p.applicant, p.address, p.type, p.filed, layout.link(_path(p), "Details"))
        for p in permits
    )
    return layout.table("permits", ("Permit", "Applicant", "Address", "Type", "Filed", ""), rows)


def details(permit: Permit, request: DemoRequest) -> DemoResponse:
    facts = layout.facts({name.capitalize(): value for name, value in permit._asdict().items()})
    download = layout.link(f"{_path(permit)}.pdf", "Permit (PDF)")
    return layout.page(f"Permit {permit.number}", f"{facts}\n<p>{download}</p>")


def document(permit: Permit) -> bytes:
    return pdf(f"{permit.type} permit {permit.number}", permit.applicant, permit.address)


def _path(permit: Permit) -> str:
    return f"/permits/{permit.number}"


ROUTES: dict[str, layout.Route] = {
    "/permits": search,
    "/permits/results": results,
    **{_path(permit): partial(details, permit) for permit in PERMITS},
    **{f"{_path(permit)}.pdf": layout.download(document(permit)) for permit in PERMITS},
}
