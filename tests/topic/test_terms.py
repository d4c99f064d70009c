import openpyxl
import pytest

from autoscrape.errors import UsageError
from autoscrape.topic.terms import related_terms

SKOS = """@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .
:water s:prefLabel "water"@en; s:altLabel "H2O"; s:broader :nature; s:related :pipe .
:well s:prefLabel "well"; s:broader :water; s:narrower :bore . :bore s:prefLabel "borehole" .
:pipe s:prefLabel "pipe" . :nature s:prefLabel "nature" .
:air s:prefLabel "air"; s:broader :nature .
"""


def terms(tmp_path, name, text, topic="Drinking water", encoding="utf-8"):
    (tmp_path / name).write_text(text, encoding)
    return set(related_terms(topic, str(tmp_path / name))) - {topic}


def test_skos_gives_synonyms_all_narrower_terms_and_next_neighbours(tmp_path):
    assert terms(tmp_path, "t.ttl", SKOS) == {"water", "H2O", "well", "borehole", "pipe", "nature"}


@pytest.mark.parametrize("separator", [", ", ";", "\t", " => "])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_synonym_file_gives_the_topics_lines(tmp_path, separator, encoding):
    text = "# water, notes\r\nWATER,tap\r\n\r\nsport,goal".replace(",", separator)
    assert terms(tmp_path, "t.csv", text, encoding=encoding) == {"WATER", "tap"}


def test_a_plain_list_is_all_about_the_topic(tmp_path):
    assert terms(tmp_path, "t.txt", "arsenic\nlead pipe\n") == {"arsenic", "lead pipe"}
    assert terms(tmp_path, "t.txt", "water\narsenic\nlead, tin") == {
        "water",
        "arsenic",
        "lead",
        "tin",
    }


def test_a_workbook_is_a_synonym_file(tmp_path):
    book = openpyxl.Workbook()
    for row in (["sport", "goal"], ["water", "tap", "well"]):
        book.active.append(row)
    book.save(path := tmp_path / "terms.xlsx")
    assert related_terms("water", str(path)) == ["tap", "water", "well"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.txt", "sport, goal", "no term that occurs"),
        ("t.rdf", "<a", "not valid RDF"),
        ("t.jsonld", "{}", "as Turtle"),
    ],
)
def test_a_useless_file_is_refused(tmp_path, name, text, message):
    with pytest.raises(UsageError, match=message):
        terms(tmp_path, name, text)
