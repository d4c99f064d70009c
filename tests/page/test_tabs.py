import pytest

from autoscrape.page.page import Page
from autoscrape.page.paging.tabs import unseen_tabs


@pytest.mark.parametrize(
    ("names", "active", "unseen"),
    [
        (["People (5)", "Firms (7)", "Trusts (0)"], None, ["Firms (7)"]),
        (["People (5)", "Firms (5)"], None, ["Firms (5)"]),
        (["People (5)", "Firms (5)"], "Firms (5)", ["People (5)"]),
        (["Cases (5)", "Allegations (7)"], None, ["Allegations (7)"]),
        (["All (5)", "Open (3)"], None, []),
        (["Alle Treffer (5)", "Offen (3)"], None, []),
    ],
)
def test_every_other_tab_with_records_is_named(names, active, unseen):
    tabs = (f"<li class='{'active' * (name == active)}'><a href=#>{name}</a>" for name in names)
    assert unseen_tabs(Page("", f"<ul class=tabs>{''.join(tabs)}</ul>"), 5) == unseen
