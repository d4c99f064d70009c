import random

import pytest

from autoscrape.page.controls import Wording
from autoscrape.page.lists.listing import listings, main_listing
from autoscrape.page.lists.pairs import pairs
from autoscrape.page.notices import trouble
from autoscrape.page.notices.statements import statements
from autoscrape.page.page import Page, select
from autoscrape.page.paging import pager

TAGS = "table tr tr td td th thead ul li li div div a a p h3 dl dt dd b form input select button"
ATTRIBUTES = [
    *("", "", "", "hidden", "class=pager", "class=results", "class=item", "class=error"),
    *("href=?page=2", "href=#", "href=http://[", "rel=next", "onclick=go()", "value=²"),
    *("role=grid", "role=row", "role=columnheader", "colspan=3", "rowspan=0", "colspan=x"),
]
TEXTS = [
    *("", " ", "1", "2", "3", "²", "٣", "1-20", "9" * 5000, "...", "»", "Next", "Load more"),
    *(
        "Name:",
        "Ada",
        "İß",
        "1-2 of 3",
        "No records",
        "Access denied",
        "Loading…",
        "<?x?>",
        "\u200b",
    ),
]


def soup(chance, depth=0):
    tag = chance.choice(TAGS.split())
    parts = [soup(chance, depth + 1) for _ in range(chance.randint(0, 3) * (depth < 3))]
    inner = chance.choice(TEXTS) + "".join(parts) * chance.choice([1, 1, 2])
    return f"<{tag} {chance.choice(ATTRIBUTES)}>{inner}</{tag}>{chance.choice(TEXTS)}"


@pytest.mark.parametrize("seed", range(100))
def test_readers_answer_any_markup_with_only_what_can_be_seen(seed):
    chance = random.Random(seed)
    page = Page(chance.choice(["", "http://x.test/?page=1"]), soup(chance) + soup(chance))
    for listing in listings(page):
        assert all(record.text and page.visible(record.elements[0]) for record in listing.records)
        assert main_listing(page, listing.shape).records
    assert main_listing(page, "nowhere/div.x dd") is None
    assert all(page.visible(label) for label, _ in pairs(page))
    for wording in (None, Wording("next")):
        for control in (pager.next_control(page, wording), pager.next_in_list(page, wording)):
            assert control is None or (control.visible and not control.disabled)
    assert all(control.visible for control in pager.pager_links(page))
    assert (pager.current_page(page) or 0) >= 0 <= pager.highest_page(page)
    said = statements(page)
    assert not (said.empty and said.total)
    assert "" not in (trouble.challenge(page), trouble.complaint(page), trouble.session_lost(page))
    assert trouble.busy(page) in (True, False)


@pytest.mark.parametrize("seed", range(20))
def test_elements_come_in_the_pages_order_whichever_texts_were_read_before(seed):
    groups = (f"<tbody>{f'<tr><td>{n}<td><b>a</b> b' * n}</tbody>" for n in range(1, 6))
    page = Page("", f"<table>{''.join(groups)}</table>")
    for element in random.Random(seed).sample(list(page.tree.iter()), 25):
        page.lines_of(element)

    assert select(page.tree, "//tbody/tr | //td") == list(page.tree.iter("tr", "td"))
