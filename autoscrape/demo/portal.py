"""The portal as a whole: its front page, its routes and its server."""

from contextlib import AbstractContextManager

from autoscrape.demo import archive, candidates, contracts, freight, layout, permits, subscribers
from autoscrape.demo.web import DemoRequest, DemoResponse, Server
from autoscrape.errors import AutoScrapeError

SECTIONS = (
    ("/permits", "Permits", "search by applicant, type and date"),
    ("/candidates", "Campaign filings", "search by candidate"),
    ("/contracts", "Contracts", "search by vendor"),
    ("/contract-status", "Contract status", "browse by department"),
    ("/freight", "Rail freight", "look up a shipment by port and code"),
    ("/archive", "Reading room", "released documents"),
)


def front_page(request: DemoRequest) -> DemoResponse:
    items = (f"<li>{layout.link(path, name)}: {about}</li>\n" for path, name, about in SECTIONS)
    return layout.page("Public records", f"<ul>\n{''.join(items)}</ul>")


_ROUTES: dict[str, layout.Route] = {
    "/": front_page,
    "/portal.css": lambda request: DemoResponse(layout.STYLES, type="text/css"),
    **permits.ROUTES,
    **candidates.ROUTES,
    **contracts.ROUTES,
    **freight.ROUTES,
    **archive.ROUTES,
    **subscribers.ROUTES,
}


def serve(port: int = 0, log: list[DemoRequest] | None = None) -> AbstractContextManager[str]:
    """Run the portal on loopback, and give its address. `log` collects what it is asked."""

    def answer(request: DemoRequest) -> DemoResponse:
        if log is not None:
            log.append(request)
        route = _ROUTES.get(request.path.rstrip("/") or "/")
        return route(request) if route else layout.not_found()

    try:
        return Server(answer, port).running()
    except OSError as error:
        raise AutoScrapeError(
            f"The demo portal cannot listen on port {port}: {error.strerror}. Try another --port."
        ) from None
