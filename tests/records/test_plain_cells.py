import random

from autoscrape.page.page import Page
from autoscrape.records.html.fragments import fragments_of, joined, plain_text

TEXTS = ["Ada", " Li  Wei ", "\xa0", "12.50", "", "\n", "Smi…", "é\u200b"]
TAGS = ["b", "span", "i", "div", "p", "a href=/1", "a href=#", "a href=/2 title=Smith", "u"]
TAGS += ["span hidden", "span class=material-icons", "i class=fa-check", "font color=red"]


def markup(chance, depth):
    parts = []
    for _ in range(chance.randint(0, 3)):
        tag, pick = chance.choice(TAGS), chance.random()
        if pick < 0.4 and depth:
            parts.append(f"<{tag}>{markup(chance, depth - 1)}</{tag.split()[0]}>")
        else:
            parts.append(chance.choice(TEXTS if pick < 0.9 else ["<br>", "<img alt=Yes>"]))
    return "".join(parts)


def test_the_quick_reading_of_a_table_equals_the_thorough_one():
    chance, plain = random.Random(1), 0
    page = Page("", "<table>" + "".join(f"<tr><td>{markup(chance, 3)}</td>" for _ in range(1500)))
    for cell in page.tree.iter("td"):
        links, fragments = [], fragments_of(page, [cell])
        if (text := plain_text(cell, links)) is not None:
            plain += len(cell) > 0
            assert (text, links) == (joined(fragments), [a for f in fragments for a in f.links])
    assert plain > 100
    body = page.tree.find(".//tbody")
    assert page.lines_of_children(body) == list(map(page.lines_of, body))


def test_a_row_may_hold_the_mark_that_separates_rows():
    page = Page("", "<table><tr><td>a\ufdd0b<tr><td>c</table>")
    assert page.lines_of_children(page.tree.find(".//tbody")) == [["a\ufdd0b"], ["c"]]
