"""Templates built from one generated page lose no value and shift none on the site's others."""

import random
from html import escape

import pytest

from autoscrape.page.page import Page
from autoscrape.templates.builder import auto_template, build_template

NAMES = ["Ada Lovelace", "José Muñoz", "Austin", "O'Hara & Sons", "3M Supply", "Li Wei", "=1+1"]
CITIES = ["Austin", "El Paso", "Waco", "São Paulo", "San Marcos"]
COLUMNS = ["licence", "name", "city", "issued", "fee"]


def record(rng, full=False):
    values = {
        "licence": f"{rng.randrange(10**5):05}",
        "name": rng.choice(NAMES),
        "city": rng.choice(CITIES),
        "issued": f"20{rng.randrange(10, 25)}-0{rng.randint(1, 9)}-1{rng.randint(0, 9)}",
        "fee": f"${rng.randrange(5, 900)}.00",
    }
    gone = [] if full else [column for column in COLUMNS[2:] if rng.random() < 0.25]
    return {column: "" if column in gone else value for column, value in values.items()}


def dressed(rng, value):
    tag = rng.choice(["", "", "", "b", 'a href="/more"', "font"]) if value else ""
    return f"<{tag}>{escape(value)}</{tag.split()[0]}>" if tag else escape(value)


def stripe(number):
    return ("odd", "even")[number % 2]


def table(rng, records, title="th"):
    """With blank cells, short rows, a <th> in the body, and cells merged both ways."""
    rows = ["<tr>" + "".join(f"<{title}><b>{c.title()}</b></{title}>" for c in COLUMNS) + "</tr>"]
    merged = False
    for number, values in enumerate(records):
        cells = {column: f"<td>{dressed(rng, value)}</td>" for column, value in values.items()}
        if title == "th" and rng.random() < 0.2:
            cells["licence"] = f"<th>{values['licence']}</th>"
        if merged:
            cells["city"], merged = "", False
        elif records[number + 1 :] and records[number + 1]["city"] == values["city"]:
            cells["city"], merged = cells["city"].replace("<td", '<td rowspan="2"'), True
        elif not values["city"] and not values["issued"]:
            cells["city"], cells["issued"] = '<td colspan="2"></td>', ""
        if not values["fee"] and rng.random() < 0.5:
            cells["fee"] = ""
        rows.append(f'<tr class="{stripe(number)}">{"".join(cells.values())}</tr>')
    return f'<table>{"".join(rows)}<tr><td colspan="5"><a href="?p=2">Next</a></td></tr></table>'


def old_table(rng, records):
    menu = "<table><tr><td><a href='/'>Home</a></td><td><a href='/help'>Help</a></td></tr></table>"
    inner = table(rng, records, title="td")
    return (
        f"<table><tr><td colspan=2>{menu}</td></tr><tr><td>Links</td><td>{inner}</td></tr></table>"
    )


def each(rng, records, field, whole):
    """`field` and `whole` are formats; a blank field is left out altogether."""
    return "".join(
        whole.format(
            "".join(
                field.format(c=c, label=c.title(), v=dressed(rng, v)) for c, v in r.items() if v
            ),
            stripe=stripe(number),
            id=rng.randrange(10**6),
        )
        for number, r in enumerate(records)
    )


def cards(rng, records):
    card = '<div class="card {stripe}" id="r{id}">{}</div>'
    plain = [each(rng, [r], '<span class="{c}">{v}</span> ', card) for r in records]
    return "".join(f"<div>{one}</div>" if rng.random() < 0.15 else one for one in plain)


def labelled_lines(rng, records):
    return f"<ul>{each(rng, records, '<p>{label}: {v}</p>', '<li>{}</li>')}</ul>"


def bold_labels(rng, records):
    return each(rng, records, "<strong>{label}:</strong> {v}<br>", '<p class="hit">{}</p>')


def definitions(rng, records):
    return each(rng, records, "<dt>{label}</dt><dd>{v}</dd>", "<dl>{}</dl>")


def small_tables(rng, records):
    return each(rng, records, "<tr><td>{label}:</td><td>{v}</td></tr>", "<table>{}</table><hr>")


def siblings(rng, records):
    rest = [{**r, "licence": ""} for r in records]
    return "".join(
        f"<h3>{r['licence']}</h3>" + each(rng, [other], '<p class="{c}">{v}</p>', "{}")
        for r, other in zip(records, rest, strict=True)
    )


def unmarked(rng, records):
    items = ("".join(f"<span>{escape(v)}</span> " for v in r.values() if v) for r in records)
    return "<ol>" + "".join(f"<li>{item}</li>" for item in items) + "</ol>"


LAYOUTS = [
    table,
    old_table,
    cards,
    labelled_lines,
    bold_labels,
    definitions,
    small_tables,
    siblings,
]


def site(seed, layout):
    """Three pages with their records. Only the first is seen by the builder."""
    rng = random.Random(seed)
    lists = [[record(rng) for _ in range(size)] for size in (9, 12, rng.randint(1, 3))]
    example = lists[0][rng.randrange(9)] = record(rng, full=True)
    frame = "<nav><ul><li><a href='/'>Home</a><li><a href='/x'>Austin</a></ul></nav><main>{}</main>"
    return example, [(Page("", frame.format(layout(rng, found))), found) for found in lists]


def read(template, page, columns):
    return [[row.get(column, "") for column in columns] for row in template.rows(page)]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_example_gives_every_value_of_unseen_pages(layout, seed):
    example, pages = site(seed, layout)
    template = build_template([pages[0][0]], [example])
    for page, records in pages:
        assert read(template, page, COLUMNS) == [list(r.values()) for r in records], template.text


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("layout", LAYOUTS)
def test_auto_gives_every_value_in_its_own_column(layout, seed):
    _, pages = site(seed, layout)
    template = auto_template([pages[0][0]])
    names = {name.lower().replace("title", "licence"): name for name in template.columns}
    for page, records in pages:
        got = read(template, page, [names.get(column) for column in COLUMNS])
        assert got == [list(r.values()) for r in records], template.text


@pytest.mark.parametrize("seed", range(10))
def test_fields_with_no_marks_are_right_or_come_with_a_warning(seed):
    example, pages = site(seed, unmarked)
    template = build_template([page for page, _ in pages], [example])
    wanted = [list(r.values()) for _, records in pages for r in records]
    got = [row for page, _ in pages for row in read(template, page, COLUMNS)]
    assert len(got) == len(wanted)
    for place, column in enumerate(COLUMNS):
        right = [row[place] for row in got] == [row[place] for row in wanted]
        assert right or any(note.startswith(f'"{column}"') for note in template.notes)
