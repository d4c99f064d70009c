import pytest

from autoscrape.templates.rule import write
from autoscrape.templates.syntax import check, outline, required, sources


@pytest.mark.parametrize(
    "text",
    [
        '<a class="more" href:link @text:trim:"full name" />\n',
        '<tr:child-count(2)>\n  <?td:nth-child(1) title:name? />\n  <td @text=="x"! />\n</tr>\n',
        "<div id=~/^post\\d/>\n  { <?p @text:filter(/a: (.*)/):rest /> }\n</div>\n",
    ],
)
def test_a_template_that_is_read_is_written_the_same(text):
    check(text)
    assert write(outline(text).roots) == text


def test_only_what_an_element_must_have_is_required():
    [rule] = outline('<a class="a b" rel="x"! id=~/1/ href:link title:name? />').roots
    assert sources(rule) == {"class", "rel", "id", "href", "title"}
    assert sorted(required(rule)) == [("class", "a b"), ("href", ""), ("id", "")]
