"""What the specifications of ArcGIS, Socrata, CKAN and OData say of paging.

Their first request need not name an offset, so it cannot be learned from the request.
"""

import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from autoscrape.page.forms.submission import Request
from autoscrape.records.json.parameters import changed, home_of, parameters
from autoscrape.records.json.parsing import Json, members, plain_name, whole_number


@dataclass(frozen=True)
class Service:
    offset: str
    size: str
    usual_size: int | None = None  # of a reply to a request that names none
    order: dict[str, str] = field(default_factory=dict)  # without it, pages may overlap
    counting: dict[str, str | None] = field(default_factory=dict)  # asks only for the total
    # With one of these the rows are not plain records, and neither `order` nor `counting` applies.
    grouping: tuple[str, ...] = ()
    flags_more: bool = False  # a reply that does not say that there are more is the last

    def ordered(self, request: Request) -> Request:
        is_sorted = any(place[-1] in self.order for place in parameters(request))
        return request if is_sorted or self._groups(request) else _with(request, {**self.order})

    def count_request(self, request: Request) -> Request | None:
        if not self.counting or self._groups(request):
            return None
        return _with(request, {self.offset: None, self.size: None} | self.counting)

    def _groups(self, request: Request) -> bool:
        asked = {place[-1]: str(value) for place, value in parameters(request).items() if value}
        sums = re.search(r"\(|\bdistinct\b", asked.get("$select", ""), re.IGNORECASE)
        return bool(sums) or any(asked.get(name, "false") != "false" for name in self.grouping)


ARCGIS = Service(
    "resultOffset",
    "resultRecordCount",
    counting={"returnCountOnly": "true", "orderByFields": None, "f": "json"},
    grouping=("outStatistics", "returnDistinctValues"),
    flags_more=True,
)
SOCRATA = Service(
    "$offset",
    "$limit",
    usual_size=1000,
    order={"$order": ":id"},
    counting={"$select": "count(*)", "$order": None},
    grouping=("$group", "$query"),
)
ODATA = Service(
    "$skip",
    "$top",
    counting={"$count": "true", "$top": "0", "$skiptoken": None},
    grouping=("$apply",),
)
_BY_PATH = {
    r"/(?:Feature|Map)Server/\d+/query/?$": ARCGIS,
    r"/(?:resource|id)/\w{4}-\w{4}(?:\.(?:geo)?json)?$": SOCRATA,
    r"/action/datastore_search$": Service("offset", "limit", usual_size=100),  # CKAN
    r"/action/package_search$": Service("start", "rows", usual_size=10),
}


def service_of(request: Request, value: Json) -> Service | None:
    path = urlsplit(request.url).path
    for pattern, service in _BY_PATH.items():
        if re.search(pattern, path, re.IGNORECASE):
            return service
    names = {*(value if isinstance(value, dict) else ()), *(at[-1] for at in parameters(request))}
    return ODATA if names & {"@odata.context", "odata.metadata", "$top"} else None


def count_in(value: Json) -> int | None:
    """The answer to a `count_request`."""
    only = value[0] if isinstance(value, list) and len(value) == 1 else value
    names = ("count", "count1", "odatacount")
    counts = (inner for at, inner in members(only) if len(at) == 1 and plain_name(at[0]) in names)
    return whole_number(next(counts, None))


def _with(request: Request, values: dict[str, str | None]) -> Request:
    places = {place[-1]: place for place in parameters(request) if len(place) == 2}
    home = home_of(request)
    return changed(request, {places.get(name, (home, name)): new for name, new in values.items()})
