"""What a page's script, or we in its place, asked a site for and got."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from autoscrape.page.forms.submission import Request


@dataclass(frozen=True, eq=False)
class Reply:
    request: Request
    data: bytes = field(repr=False)
    via: str
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)  # names in lower case
    # Those that the script set on its request. They may hold a token, and are never stored.
    own_headers: Mapping[str, str] = field(default_factory=dict, repr=False)
