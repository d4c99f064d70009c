"""Contracts in two parts: a capped search by vendor, and status pages that are only linked."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import partial

from autoscrape.demo import layout
from autoscrape.demo.records import CONTRACTS, DEPARTMENTS, Contract
from autoscrape.demo.web import DemoRequest, DemoResponse

CAP = 40
_STATUS = "/contract-status"


def search(request: DemoRequest) -> DemoResponse:
    fields = (
        "<p>Type the whole name, or its start and the wildcard %.</p>\n"
        + layout.field("Vendor", "vendor")
        + layout.field("Signed from", "from", "date")
        + layout.field("Signed to", "to", "date")
    )
    return layout.page("Contracts", layout.form("Contract search", "/contracts/results", fields))


def results(request: DemoRequest) -> DemoResponse:
    pattern = request.get("vendor").casefold().replace("%", "*") or "*"
    found = [
        contract
        for contract in CONTRACTS
        if fnmatchcase(contract.vendor.casefold(), pattern)
        and layout.within(contract.signed, request)
    ]
    body = layout.listing(request, found[:CAP], _table, size=20)
    if len(found) > CAP:
        body = f"<p>Only the first {CAP} matches are shown. Please narrow your search.</p>\n{body}"
    return layout.page("Contracts", body)


def _table(contracts: Sequence[Contract]) -> str:
    rows = ((c.number, c.vendor, c.department, c.signed, c.amount) for c in contracts)
    return layout.table("contracts", ("Contract", "Vendor", "Department", "Signed", "Amount"), rows)


def departments(request: DemoRequest) -> DemoResponse:
    items = "".join(f"<li>{layout.link(_path(name), name)}</li>" for name in DEPARTMENTS)
    return layout.page("Contract status by department", f"<ul>{items}</ul>", home=_STATUS)


def statuses(department: str, request: DemoRequest) -> DemoResponse:
    found = [contract for contract in CONTRACTS if contract.department == department]
    body = layout.listing(request, found, _status_table, size=20)
    return layout.page(f"Contract status: {department}", body, home=_STATUS)


def _status_table(contracts: Sequence[Contract]) -> str:
    rows = ((c.number, c.vendor, c.status) for c in contracts)
    return layout.table("statuses", ("Contract", "Vendor", "Status"), rows)


def _path(department: str) -> str:
    return f"{_STATUS}/{department.lower().replace(' ', '-')}"


ROUTES: dict[str, layout.Route] = {
    "/contracts": search,
    "/contracts/results": results,
    _STATUS: departments,
    **{_path(name): partial(statuses, name) for name in DEPARTMENTS},
}
