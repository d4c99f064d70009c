"""Each click or edit changes the template, and the answer says what it matches."""

import random
from contextlib import suppress

import pytest

from autoscrape.errors import NotOnPage, UsageError
from autoscrape.extract.sources import SourcePage
from autoscrape.page.page import Page
from autoscrape.templates.builder import as_seen
from autoscrape.templates.syntax import check, outline
from autoscrape.ui.pick import columns
from autoscrape.ui.pick.choices import History
from autoscrape.ui.pick.picker import Picker, PickRequest
from tests.extract import saved
from tests.support import pages
from tests.support.records import records, tokens
from tests.ui.sites import cards

ROWS = records(6)
TABLE = pages.page(pages.table(ROWS, lambda row: pages.link(f"/{row.token}", f"File {row.number}")))
CARDS = pages.page(cards(ROWS))


class Picking:
    def __init__(self, folder, html):
        (folder / "page.html").write_text(html)
        self.picker = Picker([SourcePage(folder / "page.html")])
        self.elements = list(as_seen(Page("", html)).tree.iter("*"))
        self.history = History()

    def change(self, **change):
        self.state = self.picker.answer(PickRequest(**change), self.history)
        return self.state

    def click(self, text, **change):
        number = next(n for n, element in enumerate(self.elements) if element.text == text)
        return self.change(action="add", element=number, **change)

    def values(self, column):
        return [row.get(column) for row in self.state["rows"]]

    def texts(self, numbers):
        return [" ".join(self.elements[number].itertext()) for number in numbers]


def test_a_click_makes_a_column_named_by_its_header(tmp_path):
    picking = Picking(tmp_path, TABLE)
    picking.click("REC-00002")
    state = picking.click(str(ROWS[4].filed))
    assert state["columns"] == ["Licence", "Filed"]
    assert picking.values("Filed") == [str(row.filed) for row in ROWS]
    assert picking.texts(r["cells"]["Licence"] for r in state["records"]) == tokens(ROWS)


def test_a_linked_value_offers_its_address(tmp_path):
    picking = Picking(tmp_path, TABLE)
    link = picking.click("File 1")["links"]["More"]
    assert picking.change(action="link", column="More", element=link)["links"] == {}
    assert picking.values("More URL") == [f"/{token}" for token in tokens(ROWS)]


def test_automatic_columns_can_be_renamed_removed_and_added_to(tmp_path):
    picking = Picking(tmp_path, TABLE)
    picking.change(action="automatic")
    picking.change(action="rename", column="Licence", name="Licence no.")
    assert "Filed" not in picking.change(action="remove", column="Filed")["columns"]
    assert picking.click(str(ROWS[0].filed))["notes"] == []
    assert picking.values("Licence no.") == tokens(ROWS)
    assert picking.values("Filed") == [str(row.filed) for row in ROWS]


def test_a_missed_record_is_marked_and_a_further_example_mends_it(tmp_path):
    def card(row):
        name = "" if row.number == 4 else f"<p>{row.name}</p>"
        return f'<div class="card"><h3>{row.token}</h3>{name}<i>{row.city}</i></div>'

    picking = Picking(tmp_path, pages.page("".join(map(card, ROWS))))
    state = picking.change(text='<div class="card"><h3 @text:id /><p @text:name /></div>')
    assert [text[:9] for text in picking.texts(state["missed"])] == ["REC-00004"]
    assert picking.click("REC-00004", column="id")["missed"] == []
    picking.click(ROWS[0].city)
    assert picking.values("id") == tokens(ROWS)


def test_a_click_that_undoes_a_typed_rule_says_so(tmp_path):
    picking = Picking(tmp_path, TABLE)
    picking.change(text='<tr><td:nth-child(1) @text:replace(/-0+/, ""):id /></tr>')
    assert 'also changed "id"' in picking.click(str(ROWS[0].filed))["notes"][0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"text": "<td @text:"}, "not valid Hext"),
        ({"action": "rename", "column": "Name", "name": "City"}, "already a column"),
        ({"action": "rename", "column": "Name", "name": "_url"}, "cannot name"),
        ({"action": "add", "element": 10**6}, "not on the page"),
        ({"file": "other.html"}, "not one of the pages"),
    ],
)
def test_a_wrong_change_is_refused(tmp_path, change, cause):
    picking = Picking(tmp_path, TABLE)
    picking.change(action="automatic")
    with pytest.raises(UsageError, match=cause):
        picking.change(**change)


def test_renaming_touches_only_the_name():
    chance = random.Random(2)
    original = '<a class="a" href:trim:a? @text:"b">\n  <b @text:filter(/:a/):a />\n</a> # :a\n'
    for _ in range(200):
        name = "x" + "".join(chance.choices("a b:?/>é#" + chance.choice("'\""), k=5))
        text = columns.renamed(original, "a", name)
        check(text)
        assert outline(text).columns == [name, "b"]
        assert columns.renamed(text, name, "a") == original


def test_a_fallback_is_renamed_and_removed_with_its_column(tmp_path):
    head = '<head><meta itemprop="price" content="19.50"></head>'
    picking = Picking(tmp_path, f'{head}<h1>Lamp</h1><span class="price">19.50</span>')
    picking.click("Lamp", column="name")
    assert "else price" in picking.click("19.50", column="price")["text"]
    state = picking.change(action="rename", column="price", name="cost")
    assert (state["columns"], "else cost" in state["text"]) == (["name", "cost"], True)
    assert picking.change(action="remove", column="cost")["columns"] == ["name"]


def test_the_column_of_group_headings_is_renamed_kept_and_removed_like_any_other(tmp_path):
    picking = Picking(tmp_path, saved.grouped(saved.people(1, 2, 3, 4)))
    picking.change(action="automatic")
    picking.change(action="rename", column="group", name="District")
    picking.change(action="remove", column="Name")
    assert picking.click("Smith 2")["notes"] == []
    assert picking.values("District") == ["North District"] * 3 + ["South District"]
    assert "District" not in picking.change(action="remove", column="District")["columns"]


def test_automatic_adds_to_her_columns_and_keeps_her_names(tmp_path):
    picking = Picking(tmp_path, TABLE)
    picking.click(str(ROWS[0].filed))
    picking.change(action="rename", column="Filed", name="Name")
    state = picking.change(action="automatic")
    assert state["columns"] == ["Name", "Licence", "Name 2", "City", "More", "More URL"]
    assert picking.values("Name") == [str(row.filed) for row in ROWS]


def test_values_of_different_cards_make_one_record(tmp_path):
    picking = Picking(tmp_path, CARDS)
    picking.click(ROWS[0].token, column="id")
    picking.click(str(ROWS[4].filed), column="filed")
    assert picking.values("filed") == [str(row.filed) for row in ROWS]
    assert picking.values("id") == tokens(ROWS)


def test_a_fix_for_the_only_column_adds_the_cards_in_other_markup(tmp_path):
    picking = Picking(tmp_path, CARDS)
    picking.click(f"Holder {ROWS[0].number}", column="holder")
    picking.click(f"Holder {ROWS[2].number}", column="holder")
    assert picking.values("holder") == [f"Holder {row.number}" for row in ROWS]


@pytest.mark.parametrize(
    ("item", "box"),
    [
        ("<li>{}</li>", "<ul>{}</ul>"),
        ("<li><a href='/x'>{}</a></li>", "<ol class=steps>{}</ol>"),
        ("<tr><td>2020</td><td>{}</td></tr>", "<table><tr><th>Year<th>Event</tr>{}</table>"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_an_item_of_a_records_own_list_gives_all_of_them(tmp_path, item, box, order):
    events = ["Issued at last", "Renewed twice", "Suspended for now"]
    listed = box.format("".join(map(item.format, events)))
    picking = Picking(tmp_path, pages.page(pages.detail(ROWS[0], f"<h3>History</h3>{listed}")))
    for column, text in [("file", ROWS[0].detail_token), ("events", events[1])][::order]:
        picking.click(text, column=column)
    assert picking.state["rows"] == [{"file": ROWS[0].detail_token, "events": events}]


def test_labelled_items_stay_single_values(tmp_path):
    facts = "<ul><li><b>Born:</b> <i>1970</i></li><li><b>Trade:</b> <i>Nurse</i></li></ul>"
    picking = Picking(tmp_path, pages.page(facts))
    picking.click("Licence register", column="title")
    assert picking.click("Nurse", column="trade")["rows"][0]["trade"] == "Nurse"


@pytest.mark.parametrize("seed", range(6))
def test_any_picks_fixes_removals_and_undos_end_as_the_remaining_picks_would(tmp_path, seed):
    chance, html = random.Random(seed), (TABLE, CARDS)[seed % 2]
    picking = Picking(tmp_path, html)
    values = [n for n, e in enumerate(picking.elements) if e.text and e.tag != "title"]
    past = [{}]  # this test's own account: after each change, the clicks by column
    for step in range(14):
        now, element = past[-1], chance.choice(values)
        action = chance.choice(["add", "add", "add", "fix", "remove", "undo"]) if now else "add"
        column = f"c{step}" if action == "add" else chance.choice(list(now))
        if action == "undo":
            picking.change(action="undo")
            past.pop()
        elif action == "remove":
            picking.change(action="remove", column=column)
            past.append({name: clicks for name, clicks in now.items() if name != column})
        elif not any(element in clicks for clicks in now.values()):
            with suppress(NotOnPage):
                picking.change(action="add", element=element, column=column)
                past.append(now | {column: [*now.get(column, ()), element]})
    afresh = Picking(tmp_path, html)
    afresh.change()
    for column, clicks in past[-1].items():
        for element in clicks:
            with suppress(NotOnPage):
                afresh.change(action="add", element=element, column=column)
    assert picking.state["columns"] == list(past[-1])
    assert picking.state["rows"] == afresh.state["rows"]
