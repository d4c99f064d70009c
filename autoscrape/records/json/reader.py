"""The records of JSON: objects flattened into columns, and lists as child tables."""

from collections.abc import Iterator
from pathlib import Path

from autoscrape.errors import Refused
from autoscrape.page.lists.listing import key_of
from autoscrape.page.notices.failures import error_in
from autoscrape.records.json.finding import SHAPE, JsonList, lists_in, main_list
from autoscrape.records.json.parsing import Json, parse, read_text, written
from autoscrape.records.model import PROVENANCE, Batch, Record, Values, cell_text, unused_name
from autoscrape.text.messages import quoted

# Where ArcGIS, GeoJSON, JSON:API, GraphQL, Elasticsearch and Django put a record's own fields.
_WRAPPERS = ("attributes", "properties", "node", "_source", "fields")
_SHAPES = ("coordinates", "rings", "paths", "points", "bbox")  # on a map, each is one value
_PROTOCOL = ("__typename", "__metadata", "__type", "@odata.etag")


def json_batch(path: Path, like: str | None = None) -> Batch:
    try:
        value = parse(read_text(path))
        return batch_of(value, like)
    except (ValueError, RecursionError) as error:
        raise Refused(f"It cannot be read as JSON: {error}.") from None


def batch_of(value: Json, like: str | None = None) -> Batch:
    """`like` is the shape of the list to take. An object with no list in it is one record."""
    main = main_list(value, like)
    if like and not main and not like.startswith(SHAPE):
        names = quoted(found.name for found in lists_in(value))
        raise Refused(f'It has no list "{like}". Its lists are: {names or "none"}.')
    if not (main and main.items) and (error := error_in(written(value))):
        raise Refused(f'It holds no records, only the error "{error}".')
    if main is None:
        return _batch([] if like or not value else records_of(JsonList((), [value])))
    batch = _batch(records_of(main))
    for other in lists_in(value):
        if other.items and other.place != main.place and not other.is_protocol:
            name = unused_name(other.name, batch.further | batch.unread)
            if other.is_aside:
                batch.unread[name] = len(other.items)
            else:
                batch.further[name] = records_of(other)
    return batch


def records_of(found: JsonList) -> list[Record]:
    records = []
    for number, item in enumerate(found.items, 1):
        record = Record({}, number, key=key_of(ascii(item)))
        for name, value in _fields(item):
            name = unused_name(name, record.values)
            if isinstance(value, list):
                rows = [_child(name, inner) for inner in value]
                record.children |= {name: rows} if rows else {}
                record.values[name] = [_text_of(row, ", ") for row in rows] or ""
            else:
                record.values[name] = value
        record.text = _text_of(record.values, " ")
        records.append(record)
    return records


def _batch(records: list[Record]) -> Batch:
    """An object that is null in some records has no column beside those of its fields."""
    names = dict.fromkeys(name for record in records for name in record.values)
    for name in {name.rpartition(".")[0] for name in names} & names.keys():
        if not any(record.values.get(name) for record in records):
            del names[name]
            for record in records:
                record.values.pop(name, None)
    return Batch(records, list(names))


def _fields(item: dict[str, Json], prefix: str = "") -> Iterator[tuple[str, str | list[Json]]]:
    if isinstance(item.get("node"), dict) and item.keys() <= {"node", "cursor", *_PROTOCOL}:
        item = item["node"]
    elif item.get("type") == "Feature" and "geometry" in item:
        item = {name: value for name, value in item.items() if name != "type"}
    for key, value in item.items():
        name = prefix + _text(key)
        if key in _PROTOCOL:
            continue
        if isinstance(value, dict) and (edges := value.get("edges", value.get("nodes"))):
            value = edges if value.keys() <= {"edges", "nodes", *_PROTOCOL} else value
        if isinstance(value, dict) and value:
            is_wrapper = key in _WRAPPERS and not prefix and value.keys().isdisjoint(item)
            yield from _fields(value, "" if is_wrapper else f"{name}.")
        elif isinstance(value, list) and key not in _SHAPES:
            yield name, value
        else:
            yield f"{name} (site)" if name in PROVENANCE else name or "column", _text(value)


def _child(name: str, value: Json) -> Values:
    if not isinstance(value, dict):
        return {name: _text(value)}
    return {
        field: [_text_of(_child(field, each), ", ") for each in inner]
        if isinstance(inner, list)
        else inner
        for field, inner in _fields(value)
    }


def _text_of(values: Values, separator: str) -> str:
    return separator.join(filter(None, map(cell_text, values.values())))


def _text(value: Json) -> str:
    if value is None or value == {}:
        return ""
    text = str(value) if isinstance(value, str) else written(value)
    # A script that cuts a text short can leave half of a character, which no file can hold.
    return text if text.isascii() else text.encode(errors="replace").decode()
