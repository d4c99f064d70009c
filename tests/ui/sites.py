"""Small sites for the workbench to be tried on."""

from tests.support import pages


def cards(rows):
    """Every third card has its holder in another tag."""

    def card(row):
        tag, style = ("em", "agent") if row.number % 3 == 0 else ("p", "holder")
        holder = f'<{tag} class="{style}">Holder {row.number}</{tag}>'
        filed = f'<span class="filed">{row.filed}</span>'
        return f'<div class="card"><h3 class="id">{row.token}</h3>{holder}{filed}</div>'

    return f"<div>{''.join(map(card, rows))}</div>"


def history(row):
    return [f"Inspection {n} of file {row.number}" for n in range(1, 3 + row.number % 3)]


def with_details(site, rows):
    """A list in which each row has a PDF, and a page with a list of its own."""
    for row in rows:
        items = "".join(f"<li>{event}</li>" for event in history(row))
        site.add(
            f"/{row.token}", pages.page(pages.detail(row, f"<h3>History</h3><ul>{items}</ul>"))
        )
        site.add(f"/{row.token}.pdf", pages.attachment(row.pdf))

    def links(row):
        return f"{pages.link(f'/{row.token}', 'Details')} {pages.link(f'/{row.token}.pdf', 'PDF')}"

    return listed(site, rows, cell=links)


def listed(site, rows, path="/list", **looks):
    site.route(path)(lambda request: pages.listing(request, rows, **looks))
    return site.url + path
