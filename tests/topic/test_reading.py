from autoscrape.page.controls import controls
from autoscrape.page.page import Page
from autoscrape.topic.reading import gist, mentions

PROSE = "Tests of private wells in the county found arsenic above the federal limit in one of five."


def mentioned(html):
    page = Page("http://example.org/", html)
    return {m.key: m for m in mentions(page, [(link.href, link) for link in controls(page)])}


def test_the_gist_is_the_title_then_prose_and_leaves_out_menus_and_scripts():
    html = f"""<title>Wells</title><nav><a href=/>Home</a></nav><script>track()</script>
        <p>3 May</p><p hidden>Secret</p><p>{PROSE}</p>
        <p><a href=/a>Sport</a></p><footer>Contact us</footer>"""
    assert gist(Page("", html)).split("\n") == ["Wells", PROSE, "3 May"]


def test_a_page_that_is_all_menu_still_has_a_gist():
    assert gist(Page("", "<nav><a href=/a>Water</a></nav>")) == "Water"


def test_read_more_stands_for_its_card_in_any_language():
    links = mentioned(
        """<div><div><h3>Wells</h3><p><a href=/1>Lue lisää</a></p></div>
        <div><h3>Football</h3><p><a href=/2>Lue lisää</a></p></div></div>"""
    )
    assert [link.text for link in links.values()] == ["Wells", "Football"]


def test_a_file_number_stands_for_its_row():
    links = mentioned(
        """<table><tr><td><a href=/1>2021-14</a><td>Lead in schools<td><a href=/1.pdf>PDF</a>
        <tr><td><a href=/2>2021-15</a><td>Stadium roof<td><a href=/2.pdf>PDF</a></table>"""
    )
    assert "Lead in schools" in links["/1"].text
    assert "Stadium roof" in links["/2.pdf"].text
    assert "Lead" not in links["/2"].text


def test_of_several_links_to_one_page_the_telling_one_counts():
    links = mentioned("<p><a href=/1><img></a> <a href=/1>Wells</a> <a href=/1>More</a>")
    assert links["/1"].text == "Wells"


def test_in_a_long_text_the_surroundings_are_the_words_next_to_the_link():
    far = "filler " * 100
    links = mentioned(
        f"<p>start {far} arsenic in <a href=/1>Flint</a> wells {far} <a href=/2>x</a>"
    )
    assert "arsenic in wells" in links["/1"].surroundings
    assert "start" not in links["/1"].surroundings


def test_a_picture_in_a_menu_is_known_by_its_address():
    [link] = mentioned("<nav><a href=/topics/drinking-water/><img></a></nav>").values()
    assert (link.text, link.in_menu) == ("drinking water", True)


def test_a_deeply_nested_page_is_read():
    assert mentioned("<div>" * 900 + "Wells <a href=/1>here</a>")["/1"].text == "Wells"
