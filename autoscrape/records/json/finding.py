"""Where in a JSON value the lists of records are, and which of them is the point."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import zip_longest

from autoscrape.records.json.parsing import Json, Place, members, plain_name, value_at
from autoscrape.records.model import unused_name

_RESULTS = frozenset(
    """aadata content d data docs documents edges elements entries features hits hydramember items
    list member nodes objects records result results rows value values""".split()  # noqa: SIM905
)
_COLUMNS = ("columns", "cols", "columnnames", "headers", "header", "fields")
# Lists that describe the records, or the reply.
_ASIDES = frozenset(
    """aggregations breadcrumbs errors facets facetresults fieldaliases filters included links
    messages meta metadata pagination schema searchfacets sort sorts suggestedfacets suggestions
    warnings""".split()  # noqa: SIM905
).union(_COLUMNS)
_SAMPLE = 20
SHAPE = "json "


@dataclass(frozen=True)
class JsonList:
    place: Place
    items: list[dict[str, Json]]

    @property
    def shape(self) -> str:
        """What the list is known by in later replies."""
        return SHAPE + "/".join(map(str, self.place))

    @property
    def name(self) -> str:
        return next((step for step in reversed(self.place) if isinstance(step, str)), "list")

    @property
    def is_aside(self) -> bool:
        return any(plain_name(step) in _ASIDES for step in self.place)

    @property
    def is_protocol(self) -> bool:
        """Whether it only names the columns, or links to other replies."""
        return plain_name(self.name) in (*_COLUMNS, "links")

    @property
    def is_named_as_results(self) -> bool:
        return not self.place or plain_name(self.name) in _RESULTS


def lists_in(value: Json) -> list[JsonList]:
    """The likeliest first. An empty one counts, as it may be the answer to a search."""
    return sorted(_lists(value, ()), key=_rank, reverse=True)


def main_list(value: Json, like: str | None = None) -> JsonList | None:
    """The list that it is about; or, the one with this `shape` or name."""
    found = lists_in(value)
    if like:
        return next((each for each in found if like in (each.shape, each.name)), None)
    best = next((each for each in found if not each.is_aside), None)
    if best and _is_one_record(value, best):
        return None
    return best


def _is_one_record(value: Json, best: JsonList) -> bool:
    """Whether the list belongs to a record, as a company's officers do."""
    owner = value_at(value, best.place[:-1])
    if best.is_named_as_results or not isinstance(owner, dict):
        return False
    texts = [name for name, inner in owner.items() if isinstance(inner, str)]
    return len(texts) > 2 and any(plain_name(name) in ("id", "name", "title") for name in owner)


def _rank(found: JsonList) -> tuple[bool, bool, float]:
    width = max((sum(1 for _ in members(item)) for item in found.items[:_SAMPLE]), default=0)
    return not found.is_aside, found.is_named_as_results, width * math.sqrt(len(found.items))


def _lists(value: Json, place: Place, beside: Json = None) -> Iterator[JsonList]:
    if isinstance(value, list):
        if _are_replies(value):
            for index, inner in enumerate(value):
                yield from _lists(inner, (*place, index))
        elif (items := _items(value, beside)) is not None:
            yield JsonList(place, _with_dates(items, beside))
    elif isinstance(value, dict):
        if items := _by_column(value) or _by_key(value):
            yield JsonList(place, items)
        else:
            for name, inner in value.items():
                yield from _lists(inner, (*place, name), value)


def _are_replies(values: list[Json]) -> bool:
    """Search engines and GraphQL servers answer several questions in one list."""

    def is_reply(value: Json) -> bool:
        names = set(map(plain_name, value)) if isinstance(value, dict) else set()
        if names and names <= {"data", "errors", "extensions", "result"}:
            return any(isinstance(inner, list) for _, inner in members(value))
        return "hits" in names and bool(names & {"nbhits", "took", "found", "estimatedtotalhits"})

    return 0 < len(values) <= _SAMPLE and all(map(is_reply, values))


def _items(values: list[Json], beside: Json) -> list[dict[str, Json]] | None:
    values = [value for value in values if value is not None]
    if all(isinstance(value, dict) for value in values):
        return values
    if all(isinstance(value, list) for value in values):
        names = _column_names(beside, max(map(len, values)))
        return [dict(zip(names, row, strict=False)) for row in values]
    if beside is None:
        return [value if isinstance(value, dict) else {"value": value} for value in values]
    return None


def _with_dates(items: list[dict[str, Json]], beside: Json) -> list[dict[str, Json]]:
    """ArcGIS sends a date as milliseconds since 1970 in UTC, and says which fields are dates."""
    fields = value_at(beside, ("fields",))
    typed = fields if isinstance(fields, list) else []
    names = [f.get("name") for f in typed if value_at(f, ("type",)) == "esriFieldTypeDate"]

    def dated(item: dict[str, Json]) -> dict[str, Json]:
        own = item.get("attributes")
        if not isinstance(own, dict):
            return item
        return item | {"attributes": {n: _moment(v) if n in names else v for n, v in own.items()}}

    return list(map(dated, items)) if names else items


def _moment(milliseconds: Json) -> Json:
    try:
        moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=milliseconds)
    except (TypeError, OverflowError):
        return milliseconds
    return moment.isoformat().removesuffix("T00:00:00+00:00")


def _column_names(beside: Json, width: int) -> list[str]:
    """For rows that are lists, from a list of columns that stands near them."""
    named = (v for at, v in members(beside) if at and plain_name(at[-1]) in _COLUMNS)
    columns = next((v for v in named if isinstance(v, list) and len(v) == width), [])
    names: dict[str, None] = {}
    for number, column in zip_longest(range(1, width + 1), columns):
        if isinstance(column, dict):
            titles = (column.get(key) for key in ("name", "title", "label", "id", "field"))
            column = next(filter(None, titles), None)
        names[unused_name(str(column or f"column {number}"), names)] = None
    return list(names)


def _by_column(value: dict[str, Json]) -> list[dict[str, Json]]:
    """A table that is written column by column, as pandas and R do."""
    columns = list(value.values())
    if len(columns) < 2 or len({type(column) for column in columns}) > 1:
        return []
    if isinstance(columns[0], dict):
        rows = list(columns[0])
        if not all(map(str.isdecimal, rows)) or any(list(other) != rows for other in columns):
            return []
        columns = [list(column.values()) for column in columns]
    if not isinstance(columns[0], list) or len(set(map(len, columns))) > 1:
        return []
    if any(isinstance(cell, dict | list) for column in columns for cell in column):
        return []
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]


def _by_key(value: dict[str, Json]) -> list[dict[str, Json]]:
    """Records that stand under their ids."""
    records = list(value.values())
    if len(records) < 2 or not all(isinstance(record, dict) and record for record in records):
        return []
    alike = all(record.keys() == records[0].keys() for record in records[:_SAMPLE])
    plain = not any(isinstance(inner, list) for inner in records[0].values())
    numbered = all(any(map(str.isdigit, key)) for key in value)
    if not (numbered or (alike and plain and len(records) > 2)):
        return []
    return [{unused_name("key", record): key} | record for key, record in value.items()]
