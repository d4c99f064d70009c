"""A name and password typed into an address, as in https://ada:secret@example.org."""

from base64 import b64encode
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from autoscrape.plan.plan import Plan


class Login(NamedTuple):
    name: str
    password: str


def login_in(url: str) -> Login | None:
    parts = urlsplit(url)
    return Login(unquote(parts.username), unquote(parts.password or "")) if parts.username else None


def without_logins(plan: Plan) -> Plan:
    """Left in, they would pass to every link of the site, and so into the store."""
    return replace(plan, urls=tuple(map(without_login, plan.urls)))


def without_login(url: str) -> str:
    parts = urlsplit(url)
    return url.replace(parts.netloc, parts.netloc.rpartition("@")[2], 1)


def basic_auth(login: Login) -> str:
    """The value of an Authorization header."""
    return f"Basic {b64encode(':'.join(login).encode()).decode()}"


def login_header(url: str) -> dict[str, str]:
    """For a client that does not itself read a name and password from an address."""
    login = login_in(url)
    return {"Authorization": basic_auth(login)} if login else {}
