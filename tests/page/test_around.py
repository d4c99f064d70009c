from autoscrape.page.lists.around import fellows, neighbours, same_place, spans
from autoscrape.page.page import Page

GROUPS = """<div class="results">
  <ul class="group"><li>A</li><li>B</li><li hidden>{name}</li></ul>
  <ul class="group"><li>C</li></ul>
</div><ul class="menu"><li>Home</li></ul>"""


def texts(elements):
    return [element.text for element in elements]


def test_records_are_found_in_other_groups_but_not_in_a_menu():
    page = Page("", GROUPS)
    first = page.tree.find(".//li")
    assert texts(neighbours(page, [first])) == texts(fellows(page, first)) == ["A", "B", "C"]


def test_the_same_place_is_found_on_another_page():
    first = Page("", GROUPS).tree.find(".//li")
    other = Page("", '<ul><li>Home</ul><div class="wide results"><ul class="group"><li>D</ul>')
    assert texts(same_place(other, first)) == ["D"]


def test_siblings_are_cut_into_records_that_keep_the_known_parts_together():
    parent = Page("", "<dl><dt>A<dd>1<dd>2<dt>B<dd>3</dl>").tree.find(".//dl")
    [records] = spans(parent, 1, 2)
    assert list(map(texts, records)) == [["A", "1", "2"], ["B", "3"]]
