"""JSON as a table, and what a reply says beside its records."""

import json
import random

import pytest

import autoscrape
from autoscrape.errors import Refused
from autoscrape.records.json.finding import main_list
from autoscrape.records.json.matching import paired
from autoscrape.records.json.parsing import parse
from autoscrape.records.json.reader import batch_of, json_batch
from autoscrape.records.json.statements import said_of

ROWS = [{"id": "A1", "town": "Ashby"}, {"id": "B2", "town": "Brill"}]
FACETS = [{"value": n, "count": n, "label": n} for n in range(30)]


def table(value):
    text = value if isinstance(value, str) else json.dumps(value)
    return [record.values for record in batch_of(parse(text)).records]


@pytest.mark.parametrize(
    "value",
    [
        ROWS,
        {"facets": {"town": FACETS}, "permits": ROWS},
        {"result": {"fields": FACETS, "records": ROWS}},
        {"features": [{"attributes": row} for row in ROWS]},
        {"data": {"permits": {"edges": [{"node": row, "cursor": "x"} for row in ROWS]}}},
        [{"data": {"permits": {"nodes": [row | {"__typename": "Permit"} for row in ROWS]}}}],
        {"columns": ["id", "town"], "rows": [list(row.values()) for row in ROWS]},
        {"id": ["A1", "B2"], "town": ["Ashby", "Brill"]},
        {"id": {"0": "A1", "1": "B2"}, "town": {"0": "Ashby", "1": "Brill"}},
        {"d": json.dumps(ROWS)},
        "\n".join(map(json.dumps, ROWS)) + "\r\n\r\n",
        ")]}',\n" + json.dumps(ROWS),
        f"show({json.dumps(ROWS)});",
    ],
)
def test_the_records_are_found_however_they_are_wrapped(value):
    assert table(value) == ROWS


def test_values_stay_as_they_were_written():
    [row] = table(
        '[{"fee": 1.50, "id": 12345678901234567890, "ok": true, "no": null, "a": "\\ud83d"}]'
    )
    assert list(row.values()) == ["1.50", "12345678901234567890", "true", "", "?"]


def test_arcgis_dates_are_written_as_dates():
    fields = [{"name": "filed", "type": "esriFieldTypeDate"}]
    times = [1678924800000, -3600000, None]
    features = [{"attributes": {"filed": time, "no": 5}} for time in times]
    assert [tuple(row.values()) for row in table({"fields": fields, "features": features})] == [
        ("2023-03-16", "5"),
        ("1969-12-31T23:00:00+00:00", "5"),
        ("", "5"),
    ]


def test_objects_become_columns_and_lists_child_tables(tmp_path):
    firms = [
        {"name": "Acme", "seat": {"town": "Ashby"}, "staff": [{"name": "Ada", "age": 40}]},
        {"name": "Bolt", "seat": None, "staff": [{"name": "Dev"}, {"name": "Gus"}]},
    ]
    (tmp_path / "firms.json").write_text(json.dumps(firms), "utf-16")
    autoscrape.export(None, tmp_path / "firms.json", tmp_path / "out.jsonl")
    rows, staff = (
        [json.loads(line) for line in (tmp_path / name).read_text().splitlines()]
        for name in ("out.jsonl", "out.staff.jsonl")
    )
    assert [name for name in rows[0] if name[0] != "_"] == ["name", "seat.town", "staff"]
    assert rows[1]["staff"] == ["Dev", "Gus"]
    assert [(one["name"], one["_parent"]) for one in staff] == [
        ("Ada", rows[0]["_row"]),
        ("Dev", rows[1]["_row"]),
        ("Gus", rows[1]["_row"]),
    ]


def test_no_value_of_a_record_is_lost():
    pick, serial = random.Random(3), iter(range(10**6))

    def grown(depth):
        kind = pick.choice("vvol") if depth else "v"
        if kind == "v":
            return f"<{next(serial)}>"
        inner = [grown(depth - 1) for _ in range(pick.randrange(4))]
        names = pick.sample(["a", "b", "a.b", "attributes", "node", "_row", ""], len(inner))
        return inner if kind == "l" else dict(zip(names, inner, strict=True))

    for _ in range(200):
        item = {"a": grown(3), "a.b": grown(3), "attributes": grown(3)}
        cells = str(table({"items": [item]}))
        assert all(part in cells for part in json.dumps(item).split('"') if part[:1] == "<")


def test_json_in_a_saved_pages_pre_is_its_list(tmp_path):
    (tmp_path / "p.html").write_text(f"<h1>Permits</h1><pre>{json.dumps(ROWS, indent=2)}</pre>")
    assert [row["town"] for row in autoscrape.records(None, tmp_path)] == ["Ashby", "Brill"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[{"a": 1}, {"a"', "line 1"),
        ("[" * 100_000, "too deeply"),
        ('{"error": {"code": 498, "message": "Invalid token"}}', "Invalid token"),
    ],
    ids=["cut", "deep", "error"],
)
def test_a_file_without_records_is_refused_with_the_cause(tmp_path, text, words):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(Refused, match=words):
        json_batch(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("beside", "headers", "total"),
    [
        ({"recordsTotal": 900, "recordsFiltered": 40}, {}, 40),
        ({"total": {"value": 40, "relation": "eq"}}, {}, 40),
        ({"meta": {"pagination": {"count": 2, "total": "40"}}}, {}, 40),
        ({"page": 1, "total": 20, "records": 40}, {}, 40),
        ({"sums": {"total": 91_000}}, {}, None),
        ({"total": -1}, {}, None),
        ({"TotalFound": 40}, {}, 40),
        ({"numberOfMatches": 40, "totalAmount": 900}, {}, 40),
        ({"totalAmount": 900, "maxResults": 500}, {}, None),
        ({}, {"x-total-count": "40"}, 40),
        ({}, {"content-range": "items 0-1/40"}, 40),
    ],
)
def test_the_total_is_that_of_the_search(beside, headers, total):
    value = {"rows": ROWS} | beside
    assert said_of(main_list(value), value, headers).total == total


def test_rows_are_paired_with_their_records_in_any_order():
    people = [
        {"no": 7, "name": f"<b>Lee {n}x</b>", "town": "Ashby", "ssn": f"9{n}1"} for n in range(5)
    ]
    records = batch_of(people).records
    rows = [f"Lee {n}x Ashby View" for n in (3, 1)]
    pairs = paired(rows, records)
    assert [record.number for record in pairs.values()] == [4, 2]
