"""A search behind a log-in."""

from autoscrape.demo import layout, permits
from autoscrape.demo.web import DemoRequest, DemoResponse

_PATH = "/subscribers"
_USER, _PASSWORD = "reporter", "open-records-7"
_COOKIE = "subscriber=yes"
_LOG_IN = f"""<form action="{_PATH}" method="post">
{layout.field("User name", "user")}{layout.field("Password", "password", "password")}
<button>Log in</button>
</form>"""


def entrance(request: DemoRequest) -> DemoResponse:
    if _COOKIE in request.headers.get("Cookie", ""):
        return permits.search(request)
    if request.method != "POST":
        return layout.page("Subscribers", _LOG_IN)
    if (request.get("user"), request.get("password")) != (_USER, _PASSWORD):
        return layout.page("Subscribers", f"<p>Wrong user name or password.</p>\n{_LOG_IN}")
    return DemoResponse(status=303, headers={"Location": _PATH, "Set-Cookie": _COOKIE})


ROUTES: dict[str, layout.Route] = {_PATH: entrance}
