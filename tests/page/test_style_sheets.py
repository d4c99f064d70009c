import pytest

from autoscrape.page.page import Page

BODY = '<div id="list" class="list"><p class="row">Lee <span class="note x">old</span></p></div>'


@pytest.mark.parametrize(
    ("css", "is_shown"),
    [
        (".note { display: none }", False),
        ("h1, .list > p SPAN:last-child { VISIBILITY : hidden; }", False),
        ("[class~=x]:not(.y) { display: none }", False),
        (".note { display: none } .x { display: inline }", True),
        ("#list span { display: none } .row .note.x { display: inline }", False),
        (".note { display: none !important } #list .x { display: inline }", False),
        (".note { display: none } .row:hover .note { display: inline }", False),
        ("@media print { .note { display: none } }", True),
        ("@media (max-width: 600px) { .note { display: none } }", True),
        ("@media print, screen and (min-width: 48em) { .note { display: none } }", False),
        (".note::after, .note:before { display: none }", True),
        ("/* .note { display: none } */", True),
        ("p:no-such(1) { display: none } } .note { display: none", True),
        ("body { display: none }", True),
        ("(" * 5000 + "display: none", True),
    ],
    ids=lambda value: str(value)[:60],
)
def test_a_page_hides_what_its_style_sheet_does(css, is_shown):
    assert Page("", f"<style>{css}</style>{BODY}").text == ("Lee old" if is_shown else "Lee")


def test_an_elements_own_style_and_a_sheet_for_no_scripts_are_heeded():
    own = '<style>b { display: none }</style><b style="display: inline">one</b><b>two</b>'
    assert Page("", own).text == "one"
    assert (
        Page("", "<noscript><style>b { display: none }</style></noscript><b>one</b>").text == "one"
    )


def test_what_a_script_may_yet_show_is_not_lost():
    html = "<style>.h { display: none }</style><ul><li>one<b class=h>!</b><li class=h>two</ul>"
    assert Page("", html).text == "one"
    assert Page("", f"{html}<script></script>").text == "one two"


@pytest.mark.parametrize(("href", "text"), [("my%20files/a.css", "Lee"), ("../a.css", "Lee old")])
def test_only_a_sheet_beside_a_saved_page_is_read(tmp_path, href, text):
    (tmp_path / "pages/my files").mkdir(parents=True)
    for folder in (tmp_path, tmp_path / "pages/my files"):
        (folder / "a.css").write_text(".note { display: none }")
    (tmp_path / "pages/p.html").write_text(f'<link rel="stylesheet" href="{href}">{BODY}')
    assert Page.from_file(tmp_path / "pages/p.html").text == text
