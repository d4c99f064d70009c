"""Known records, set out in the many ways that public bodies set out their lists."""
# ruff: noqa: E501

import calendar
from itertools import groupby

WORDS = "Alder Birch Cedar Dune Elm Fern Gorse Heath Ivy Juniper Kelp Larch Moss Nettle Oak".split()  # noqa: SIM905
TRADES = ["Roofing", "Haulage Ltd", "Water Board", "and Sons Bakery", "Holdings"]
RULINGS = ["Granted", "Refused", "Withdrawn", "Granted in part"]
MENU = "".join(f"<li><a href='/{word}'>{word} services</a></li>" for word in WORDS[:9])
NEWS = "".join(f"<li><a href='/news/{n}'>Office closed on {n} May 2020</a></li>" for n in (1, 8, 9))


def known_records(chance, count=None):
    """In groups by day, of which some have a single record."""
    records, day = [], 0
    for number in range(count or chance.randint(7, 24)):
        day += number in (0, 2, 3, 6) or (number > 6 and chance.random() < 0.3)
        records.append(
            {
                "number": f"24-{1100 + number * 7}",
                "name": f"{chance.choice(WORDS)} {WORDS[number % 15]} {chance.choice(TRADES)}",
                "ruling": chance.choice(RULINGS),
                "date": f"March {day}, 2024",
                "link": f"/files/{9000 + number}.pdf",
            }
        )
    return records


def each(record, around="%s"):
    return lambda records: around % "".join(record.format(**r) for r in records)


def by_day(group, record, around="%s"):
    def layout(records):
        days = groupby(records, lambda r: r["date"])
        groups = (
            group.format(date=date, n=n) % each(record)(own) for n, (date, own) in enumerate(days)
        )
        return around % "".join(groups)

    return layout


def in_two_tables(records):
    head, rest = each(ROW)(records[:4]), each(ROW)(records[4:])
    return f"<table>{HEAD}{head}</table><p>Continued below.</p><table>{rest}</table>"


def as_text(records):
    lines = (f"{r['number']:10}{r['name']:42}{r['ruling']:18}{r['date']}\n" for r in records)
    head = f"{'Number':10}{'Name':42}{'Ruling':18}Date"
    return f"<pre>Decisions of the board\n\n{head}\n{'-' * 80}\n{''.join(lines)}</pre>"


def in_a_month(records):
    def cell(day):
        own = [r for r in records if r["date"] == f"March {day}, 2024"]
        return f"<td><div class=day>{day}</div>{each(EVENT)(own)}</td>" if day else "<td></td>"

    weeks = (f"<tr>{''.join(map(cell, week))}</tr>" for week in calendar.monthcalendar(2024, 3))
    days = "".join(f"<th>{name}" for name in calendar.day_abbr)
    return f"<h2>March 2024</h2><table><tr>{days}</tr>{''.join(weeks)}</table>"


A = "<a href='{link}'>{number}</a>"
HEAD = "<tr><th>Number<th>Name<th>Ruling<th>Date</tr>"
SHORT_HEAD = "<tr><th>Number<th>Name<th>Ruling</tr>"
ROW = f"<tr><td>{A}<td>{{name}}<td>{{ruling}}<td>{{date}}</tr>"
SHORT_ROW = f"<tr><td>{A}<td>{{name}}<td>{{ruling}}</tr>"
CARD = (
    f"<div class=case><h4>{A}</h4><p class=party>{{name}}</p><p class=ruling>{{ruling}}</p></div>"
)
DATED = CARD.replace("</div>", "<time>{date}</time></div>")
ITEM = f"<li>{A} <i>{{name}}</i> <span class=ruling>{{ruling}}</span></li>"
EVENT = f"<div class=event>{A}<br>{{name}}<br>{{ruling}}</div>"
CELLS = f"<div class=c>{A}</div><div class=c>{{name}}</div><div class=c>{{ruling}}</div><div class=c>{{date}}</div>"
TITLES = "".join(f"<div class=c>{name}</div>" for name in ("Number", "Name", "Ruling", "Date"))

# In these, each record shows all its values itself.
FLAT = {
    "table": each(ROW, f"<table>{HEAD}%s</table>"),
    "table without headers": each(ROW, "<table>%s</table>"),
    "cards": each(DATED, "<div>%s</div>"),
    "items": each(ITEM.replace("</li>", " <time>{date}</time></li>"), "<ul>%s</ul>"),
    "grid of divs": each(
        f"<div class=tr>{CELLS}</div>", f"<div><div class='tr head'>{TITLES}</div>%s</div>"
    ),
    "grid of divs with its header apart": each(
        f"<div class=line>{CELLS}</div>",
        f"<div class=grid-header><div>{TITLES}</div></div><div class=grid-body><div>%s</div></div>",
    ),
    "headings and paragraphs": each(
        f"<h3>{A}</h3><p>{{name}}</p><p>{{ruling}}</p><p>{{date}}</p>",
        "<h2>Latest</h2><p>These are public.</p>%s<h2>Older</h2><p>Ask the clerk.</p>",
    ),
    "paragraphs in turn": each(
        f"<p>{A} <b>{{name}}</b></p><p>{{ruling}}</p><p>{{date}}</p>", "<p>These are public.</p>%s"
    ),
    "a paragraph each": each(
        f"<p>{A}<br>{{name}}<br>{{ruling}}<br>{{date}}</p>",
        "<p>You need <a href=/reader>a reader</a> for these files.</p>%s",
    ),
    "terms": each(f"<dt>{A}<dd>{{name}}<dd>{{ruling}}<dd>{{date}}", "<dl>%s</dl>"),
    "a table each": each(
        f"<table><tr><th>Number<td>{A}<tr><th>Name<td>{{name}}"
        "<tr><th>Ruling<td>{ruling}<tr><th>Date<td>{date}</table><br>"
    ),
    "a headed table each": each(f"<table>{HEAD}{ROW}</table><br>"),
    "a row of a table each": each(f"<table>{ROW}</table>"),
    "a table each, then a note": each(
        f"<table><tr><td><b>{{name}}</b>, {{date}}<td>{A}</table><p>{{ruling}}</p><hr>"
    ),
    "labelled lines": each(
        f"<div class=r><b>Number:</b> {A}<br><b>Name:</b> {{name}}<br>"
        "<b>Ruling:</b> {ruling}<br><b>Date:</b> {date}</div>"
    ),
    "buttons": each(
        "<button class=case><b>{number}</b><span class=who>{name}</span>"
        "<span class=what>{ruling}</span><span class=when>{date}</span></button>"
    ),
    "a button and its panel": each(
        "<div class=item><button aria-expanded=false>{name}</button><div hidden>"
        f"<p>{A}</p><p>{{ruling}}</p><p>{{date}}</p></div></div>"
    ),
    "two rows each": each(
        f"<tr><td>{A}<td>{{name}}<td>{{date}}<tr><td colspan=3>{{ruling}}",
        "<table><tr><th>Number<th>Name<th>Date%s</table>",
    ),
    "three rows each, without headers": each(
        f"<tr><td colspan=2><b>{{name}}</b><tr><td>{A}<td>{{date}}<tr><td colspan=2>{{ruling}}"
        "<tr><td colspan=2><hr>",
        "<table>%s</table>",
    ),
    "two rows of divs each": each(
        f"<div class=row><span class=one>{A}</span><span class=two>{{name}}</span></div>"
        "<div class=row><span class=one>{ruling}</span><span class=three>{date}</span></div>"
    ),
    "a wide cell each": each(
        f"<tr><td colspan=4><table><tr><td>{A}<td>{{name}}<tr><td>{{ruling}}<td>{{date}}</table>",
        f"<table>{HEAD}%s</table>",
    ),
    "a second table without headers": in_two_tables,
}
# In these, values stand in bare text or in a heading, which plain Hext reads less well.
LOOSE = {
    "bare lines": each(f"{A}<br>{{name}}<br>{{ruling}}<br>{{date}}<br><br>", "<div>%s</div>"),
    "bare lines before the link": each(
        f"{{date}}<br>{A}<br>{{name}}<br>{{ruling}}<br><br>", "<div>%s</div>"
    ),
    "bare lines between rules": each(
        f"<b>{{name}}</b><br>{A}<br>{{ruling}}<br>{{date}}<hr>", "<div><h2>Cases</h2>%s</div>"
    ),
    "links in pre": each(f"{A}    {{name}}    {{ruling}}    {{date}}\n", "<pre>%s</pre>"),
    "text in pre": as_text,
}
GROUPED = {
    "tables under headings": by_day(f"<h3>{{date}}</h3><table>{SHORT_HEAD}%s</table>", SHORT_ROW),
    "tables in sections": by_day(
        f"<div class=day><div class=title>{{date}}</div><div><table>{SHORT_HEAD}%s</table></div></div>",
        SHORT_ROW,
    ),
    "tables without headers in sections": by_day(
        "<div class=day><h5><b>{date}</b></h5><table>%s</table></div>", SHORT_ROW
    ),
    "tables under captions": by_day(
        f"<table><caption>{{date}}</caption>{SHORT_HEAD}%s</table>", SHORT_ROW
    ),
    "tables under title rows": by_day(
        f"<table><tr><th colspan=3>{{date}}{SHORT_HEAD}%s</table>", SHORT_ROW
    ),
    "bands": by_day(
        "<tr><td colspan=3><b>{date}</b>%s", SHORT_ROW, f"<table>{SHORT_HEAD}%s</table>"
    ),
    "bands above headers": by_day(
        f"<tr><th colspan=3>{{date}} (9 matches){SHORT_HEAD}%s", SHORT_ROW, "<table>%s</table>"
    ),
    "bands of one filled cell": by_day(
        "<tr><td><b>{date}</b><td><td>%s", SHORT_ROW, f"<table>{SHORT_HEAD}%s</table>"
    ),
    "cards in panels": by_day(
        "<div class=panel><div class=panel-heading>{date} <a href=#>Collapse all</a></div>"
        "<div class=panel-body>%s</div></div>",
        CARD,
    ),
    "cards under headings": by_day("<h3>{date}</h3>%s", CARD),
    "paragraphs under headings": by_day(
        "<h3>{date}</h3>%s", f"<p>{A}<br>{{name}}<br>{{ruling}}</p>"
    ),
    "paragraphs under bold lines": by_day(
        "<p><strong>{date}</strong></p>%s", f"<p>{A}<br>{{name}}<br>{{ruling}}</p>"
    ),
    "runs under headings": by_day(
        "<h2>{date}</h2>%s", f"<h3>{A}</h3><p>{{name}}</p><p>{{ruling}}</p>"
    ),
    "lists under bold lines": by_day("<p><b>{date}:</b></p><ul>%s</ul>", ITEM),
    "lists in a list": by_day("<li>{date}<ul>%s</ul></li>", ITEM, "<ul>%s</ul>"),
    "lists in cells": by_day("<tr><td><b>{date}</b><td><ul>%s</ul>", ITEM, "<table>%s</table>"),
    "lists in details": by_day("<details><summary>{date}</summary><ul>%s</ul></details>", ITEM),
    "closed panels": by_day(
        "<div><a href='#d{n}' data-toggle=collapse>{date}</a>"
        f"<div id='d{{n}}' style='display: none'><table>{SHORT_HEAD}%s</table></div></div>",
        SHORT_ROW,
    ),
    "a month": in_a_month,
}
LAYOUTS = FLAT | LOOSE | GROUPED
FRAMES = [
    f"<header><ul>{MENU}</ul></header><main><h1>Decisions</h1>%s</main><footer>Town hall</footer>",
    f"<table><tr><td colspan=2>The county<tr><td><ul>{MENU}</ul><td>%s<tr><td colspan=2>Open daily</table>",
    f"<div><div class=left><ul>{MENU}</ul><ul>{NEWS}</ul></div><div class=right><div>%s</div></div></div>",
]


def page_of(layout, records, chance):
    return (
        f"<!doctype html><title>Decisions</title>{chance.choice(FRAMES) % LAYOUTS[layout](records)}"
    )
