"""The pieces of an ordinary records portal, for a test to put together around its one quirk."""

from html import escape

from tests.support.site import Response

NONE_FOUND = "<p>No records found.</p>"


def page(body, title="Licence register", head=""):
    return (
        f'<!doctype html><html lang="en"><head><title>{title}</title>{head}</head>'
        f"<body><h1>{title}</h1>{body}</body></html>"
    )


def field(label, name, attributes='type="text"'):
    return (
        f'<p><label for="{name}">{label}</label> <input id="{name}" name="{name}" {attributes}></p>'
    )


def select(label, name, options):
    """`options` maps each value to its text."""
    listed = "".join(f'<option value="{value}">{text}</option>' for value, text in options.items())
    control = f'<select id="{name}" name="{name}">{listed}</select>'
    return f'<p><label for="{name}">{label}</label> {control}</p>'


def form(fields=None, action="/results", method="get", button="<button>Search</button>", extra=""):
    """By default it has one field, "Last name", which is sent as `last`."""
    fields = field("Last name", "last") if fields is None else fields
    return (
        f'<form action="{action}" method="{method}" {extra}>'
        f"<h2>Licence search</h2>{fields}{button}</form>"
    )


def link(href, text):
    return f'<a href="{escape(href)}">{text}</a>'


def links(*targets):
    """A list of links, each a path or a (path, text) pair."""
    pairs = [(t, f"About {t.strip('/')}") if isinstance(t, str) else t for t in targets]
    return "<ul>" + "".join(f"<li>{link(*pair)}</li>" for pair in pairs) + "</ul>"


def table_rows(rows, cell=None):
    """`cell` gives a record's last cell, such as a link to its details."""
    return "".join(
        f"<tr><td>{row.token}</td><td>{escape(row.name)}</td><td>{row.city}</td>"
        f"<td>{row.filed}</td>{f'<td>{cell(row)}</td>' if cell else ''}</tr>"
        for row in rows
    )


def table(rows, cell=None):
    names = ["Licence", "Name", "City", "Filed"] + (["More"] if cell else [])
    head = "".join(f"<th>{name}</th>" for name in names)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{table_rows(rows, cell)}</tbody></table>"


def on_page(rows, number, size=10):
    return rows[(number - 1) * size : number * size]


def showing(rows, number, size=10):
    first, last = (number - 1) * size + 1, min(number * size, len(rows))
    return f"<p>Showing {first}-{last} of {len(rows)} results</p>"


def results(request, rows, *, size=10, total=True, next_text="Next", cell=None):
    """The page of `rows` that the request asks for: a stated total, a table and a Next link."""
    if not rows:
        return NONE_FOUND
    number = request.page
    more = next_text and number * size < len(rows)
    return (
        (showing(rows, number, size) if total else "")
        + table(on_page(rows, number, size), cell)
        + (f"<p>{link(request.url(page=number + 1), next_text)}</p>" if more else "")
    )


def listing(request, rows, **looks):
    """`results` as a whole page."""
    return page(results(request, rows, **looks))


def named(request, rows):
    """The rows whose last name starts with what was typed."""
    return [row for row in rows if row.last.lower().startswith(request.get("last").lower())]


def detail(row, extra=""):
    facts = {"Name": row.name, "City": row.city, "Filed": row.filed, "File": row.detail_token}
    listed = "".join(f"<dt>{name}</dt><dd>{value}</dd>" for name, value in facts.items())
    return f"<dl>{listed}</dl>{extra}"


def attachment(data, name=None, type="application/pdf"):
    headers = {"Content-Disposition": f'attachment; filename="{name}"'} if name else {}
    return Response(data, type=type, headers=headers)


def portal(site, rows, **looks):
    """A plain portal: the form at /, and a listing at /results. Returns the form's address."""
    site.route("/results")(lambda request: listing(request, named(request, rows), **looks))
    return site.add("/", page(form()))


def script(code):
    return f"<script>{code}</script>"


def web(site, graph):
    """A page for each path of `graph`, with its `links`. Returns the first page's address."""
    urls = [site.add(path, page(links(*to), f"The page {path}")) for path, to in graph.items()]
    return urls[0]
