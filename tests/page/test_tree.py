"""A page's tree is the one that a browser builds."""

import random

import pytest
from selectolax.lexbor import LexborHTMLParser

from autoscrape.errors import TooLarge
from autoscrape.page.forms.native import owners, value_of
from autoscrape.page.markup import decode, tree_of
from autoscrape.page.page import Page

TAGS = """a b i font p div span h1 h2 ul li dl dt dd table caption colgroup col tbody tr td th form
    select option optgroup button input br hr img wbr source embed main nav pre address center u
    small label my-card o:p body head html legend fieldset""".split()  # noqa: SIM905
ATTRIBUTES = ["", "", " class=a", " @click='a<b'", ' x:y="1\n2"', " <b", " <?php ?", " <!--", " /"]
TEXTS = ["text", " ", "\n", "a &amp; &lt;i&gt;", "&#13;", "\x01\x0b", "\xa0é😀", "&#0;", "< "]
PIECES = [
    *TEXTS,
    "<?x>",
    "<!-- <p> -->",
    "<script>if (a<b && c) write('<p></p>&amp;')</script>",
    "<script><!--\nwrite('<script src=x></script>')\n//--></script>",
    "<style>a>b{content:'<br>'}</style>",
    "<textarea>\n\n<b>&amp;</textarea>",
    "<title>a<b></title>",
    "<iframe><p>no frames</iframe>",
    "<xmp><b>&amp;</xmp>",
    "<svg viewBox='0 0 1 1'><title>t</title><path d=M0 /><foreignObject><p>x</foreignObject></svg>",
]


def soup(rng):
    def piece():
        tag = rng.choice(TAGS)
        opening = f"<{tag}{rng.choice(ATTRIBUTES)}>"
        return rng.choice([opening, opening, f"</{tag}>", rng.choice(PIECES)])

    return "".join(piece() for _ in range(rng.randrange(60)))


def as_lexbor_has_it(node):
    content = [""]
    for child in node.iter(include_text=True):
        if child.is_element_node:
            content += [as_lexbor_has_it(child), ""]
        elif child.is_text_node:
            content[-1] += child.text_content
    attributes = [(name.lower(), value or "") for name, value in node.attributes.items()]
    return node.tag.lower(), attributes, content


def as_we_have_it(element):
    children = (part for child in element for part in (as_we_have_it(child), child.tail or ""))
    return element.tag, element.items(), [element.text or "", *children]


def test_misnested_markup_gives_the_tree_of_the_html_standard():
    for seed in range(1500):
        markup = soup(random.Random(seed))
        expected = as_lexbor_has_it(LexborHTMLParser(markup, scripting=True).root)

        assert as_we_have_it(Page("", markup).tree) == expected, markup


def built_by_script(rng, depth):
    """A DOM's text, and its tree. A script may put any element into any other."""
    tag = rng.choice([*TAGS, "title", "textarea", "template", "frameset"])
    if tag in ("col", "input", "br", "hr", "img", "wbr", "source", "embed"):
        return f"<{tag}>", (tag, [], [""])
    children = [built_by_script(rng, depth - 1) for _ in range(rng.randrange(depth))]
    inner = "".join(f"{text} " for text, _ in children)
    content = [part for _, child in children for part in (child, " ")]
    return f"<{tag}>x{inner}</{tag}>", (tag, [], ["x", *content])


def test_elements_stay_where_a_script_put_them():
    for seed in range(2000):
        text, expected = built_by_script(random.Random(seed), 4)
        _, body = tree_of(f"<html><head></head><body>{text}</body></html>")

        assert as_we_have_it(body) == ("body", [], ["", expected, ""]), text


@pytest.mark.parametrize("first", ["main", "nav", "my-app"])
def test_a_page_may_leave_out_its_body_tag(first):
    page = Page("", f"<!doctype html><title>Permits</title><{first}>Twelve permits</{first}>")

    assert (page.title, page.lines) == ("Permits", ["Twelve permits"])


@pytest.mark.parametrize(
    "start",
    ["<html>", '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0//EN" "x.dtd"><html title="&nbsp;">'],
)
def test_empty_tags_are_empty_in_a_file_written_as_xml(start):
    page = Page("", f'{start}<body><i class="icon"/><textarea/><p>Text</p></body></html>')

    assert [child.tag for child in page.tree.find("body")] == ["i", "textarea", "p"]


def test_html_leaves_an_empty_tag_open():
    page = Page("", '<p><a href="/one"/>One</a><br>')

    assert page.tree.findtext("body/p/a") == "One"


def test_templates_and_noscript_stand_in_place_unseen():
    page = Page("", "<p>a<noscript></p><a href=x>b</noscript><template><td>c</template>d")

    assert page.lines == ["ad"]
    assert page.tree.findtext("body/p/noscript/a") == "b"
    assert page.tree.findtext("body/p/template/td") == "c"


def test_a_textarea_loses_only_its_first_line_break():
    assert value_of(Page("", "<textarea>\n\nx</textarea>").tree.find(".//textarea")) == "\nx"


@pytest.mark.parametrize("levels", [1001, 300_000])
def test_deep_nesting_is_refused(levels):
    with pytest.raises(TooLarge, match="nested deeper"):
        Page("", "<div>" * levels).tree  # noqa: B018


def test_tags_that_a_browser_closes_are_not_deep_nesting():
    page = Page("", "<table>" + "<tr><td><div><font>x" * 6000)

    assert len(page.tree.findall("body/table/tbody/tr")) == 6000


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<table><form id=f><tr><td><input></td></tr></form><tr><td><input></table>", ["f", None]),
        ("<table><tr><td><form id=f><input></td><input><td><select></select></table>", ["f"] * 3),
        ("<div><form id=f></div><textarea></textarea></form><input>", ["f", None]),
        ("<form id=f><form id=g><input></form><input><form id=h><button>", ["f", None, "h"]),
        ("<form id=f><div></form><input></div><input>", ["f", None]),
        ("<div><form id=f></div><!-- </form> --><script>'</form>'</script><input>", ["f"]),
    ],
)
def test_controls_of_misnested_forms_keep_their_owners(markup, expected):
    found = owners(Page("", markup, via="http")).values()

    assert [None if form is None else form.get("id") for form in found] == expected


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("<meta charset=latin1>Müller’s", "utf-8"),
        ("<meta charset=latin1>Müller’s", "cp1252"),
        ("<meta charset=utf-8>Müller’s", "cp1252"),
        ("<meta charset=koi8-r>Москва", "koi8-r"),
        ("Müller", "utf-16"),
        ("Müller", "utf-8-sig"),
    ],
)
def test_files_are_decoded(text, encoding):
    assert decode(text.encode(encoding)) == text
