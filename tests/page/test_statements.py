import random

import pytest

from autoscrape.page.lists.listing import main_listing
from autoscrape.page.notices.statements import (
    Statements,
    read_statements,
    statements,
    statements_about,
)
from autoscrape.page.page import Page


def said(html):
    return statements(Page("http://x.test/", f"<body>{html}"))


@pytest.mark.parametrize(
    "html",
    [
        "21-40 of 1,745",
        "21–40 of 1745",
        "Showing 21 to 40 of 1,745 entries (filtered from 9,000 total entries)",
        "Displaying permits 21 - 40 of 1745 in total",
        "Records 21 through 40 out of 1745",
        "21 - 40 / 1745",
        "21..40 out of 1745",
        "[21 to 40] of exactly 1745",
        "Items 21 to 40 from 1745",
        "Viewing 21 - 40 (1745)",
        "1,745件中 21～40件を表示",
        "Showing 21-40 results of 1745",
        "Results 21-40 (of 1745)",
        "Results 21 - 40 (1745 total)",
        "1,745 results, showing 21-40",
        "<span>Showing</span><span>21-40</span><span>of</span><span>1745</span><span>rows</span>",
        "<div>21</div><div>to</div><div>40</div><div>of</div><div>1,745</div>",
        "Rows per page: <select><option>20</select><p>21–40 of 1745</p>",
        "Treffer 21 bis 40 von insgesamt 1.745",
        "Résultats 21 à 40 sur 1\u202f745",
        "Affichage de l'élément 21 à 40 sur 1&nbsp;745 éléments",
        "Mostrando registros del 21 al 40 de un total de 1.745 registros",
        "Risultati da 21 a 40 di 1'745",
        "Mostrando de 21 até 40 de 1.745 registros",
        "21 tot en met 40 van 1745 resultaten",
        "Pozycje od 21 do 40 z 1745",
        "Visar 21 till 40 av totalt 1 745 rader",
        "Записи с 21 до 40 из 1 745 записей",
    ],
)
def test_reads_a_range(html):
    found = said(html)
    assert (found.first, found.last, found.total, found.capped) == (21, 40, 1745, None)


@pytest.mark.parametrize(
    "html",
    [
        '45 rows where search matches "2020"',
        "45 results (900 total)",
        "45 results (<a href=?all>900 total</a>)",
        "45 permits found",
        "45 building permits were found.",
        "Found 45 permits",
        "Your search returned 45 licences.",
        "Your search for 2020 returned <b>45</b> results in 0.2 seconds",
        "45 licensees match your search",
        "45 of 900 records match",
        "Showing 20 of 45",
        "20 of 45 results",
        "Showing all 45 permits",
        "Showing 45 results for smith",
        "Total records: 45",
        "Total: 45",
        "The following 20 pages are in this category, out of 45 total.",
        "Folgende 20 Einträge sind in dieser Kategorie, von 45 insgesamt.",
        "20 shown, out of a total of 45",
        "45 rows",
        "45 record(s) returned",
        "Result(s): 45",
        "Total records 45",
        "<ul><li><a href=javascript:void(0)>List (45)</a><li><a href=/new>Create</a></ul>",
        "<a href=/>List (45)</a>",
        "Page 1 of 3 (45 permits)",
        "全45件",
        "該当件数：45件",
        "Totaal aantal vergunningen: 45",
        "Nombre total de permis : 45",
        "共 45 条记录",
        "Records found: 45",
        "Total number of permits: 45",
        "<table><tr><td>Number of results:<td>45</table>",
        "<h2>Search results (45)</h2>",
        "Page 1 of 3 (45 items)",
        "Page 1 of 3, 45 records",
        "45 items in 3 pages",
        "<div>45</div><div>results</div>",
        "<a href=#>1</a><a href=#>2</a><span>45 results</span>",
        "<p class=paginator><a href=?p=2>2</a> 45 permits</p>",
        "<p>The register holds 900 records.<p>45 results",
        "<p>Search over 900 records<p>25 results per page<p>45 results",
        "<p>2 results are available, use up and down arrow keys to navigate.<p>45 results",
        "<p>3 permits in Ashgrove<p>45 matching permits",
        "There are 45 permits that meet your criteria.",
        "45 cases meet your search criteria",
        "A total of 45 filings were located.",
        "Your query resulted in 45 inmates",
        "# of records: 45",
        "Records found - 45",
        "The number of matching records is 45.",
        "Ihre Suche ergab 45 Treffer",
        "45 Einträge gefunden",
        "45 résultats",
        "45 entreprises trouvées",
        "Se encontraron 45 expedientes",
        "Trovati 45 risultati",
        "Foram encontrados 45 registros",
        "45 zoekresultaten",
        "Znaleziono 45 wyników",
        "45 träffar",
        "Nalezeno 45 záznamů",
        "Найдено: 45",
        "Search Results - 45",
        "Search Results (45 total)",
        "Total Records – 45",
        "Your search identified 45 licensees",
        "Résultats de la recherche : 45",
        "Результаты поиска: 45",
        "검색결과 45건",
    ],
)
def test_reads_a_total(html):
    found = said(html)
    assert (found.total, found.approximate, found.empty, found.capped) == (45, False, None, None)
    assert "45" in found.quote


@pytest.mark.parametrize(
    "html",
    [
        "25 entries per page",
        "Show <select><option>10<option selected>25</select> entries",
        "Show 25 results",
        "Showing 25 results",
        "Results per page: 25",
        "3 rows selected",
        "We have 12 offices located across the state",
        "Inspections resulted in 45 fines",
        "0 of 25 selected",
        "Filed 2020-01-05 of 2021",
        "Open 9-5 of course, 01/02/2020 - 03/04/2021",
        "Del 1 al 15 de marzo de 2020",
        "Steps 1-2 of 5",
        "Rooms 1-20 from 99",
        "Total 287 USD",
        "3 out of 287 total votes",
        "<a href=/other>List (45)</a>",
        "20件ずつ表示",
        "Copyright 2010-2020 / 2021",
        "Fee: $45 items extra",
        "Search 1,200,000 records",
        "This database contains more than 500 records.",
        "Over 2 million records online",
        "If no records are found, try fewer words.",
        "No results? Try again.",
        "Wenn keine Treffer gefunden werden, ändern Sie die Suche.",
        "There is no fee for records.",
        "No more results",
        "No results yet",
        "2024 Results",
        "Search Results - 2019",
        "Search Results - 45 Main Street",
        "Results: 25 50 100",
        "Found: 12 March 2020",
        "Permits issued in 2020 matching your search",
        "Top 10 searches this week",
        "No items in your cart",
        "<div id=basket>0 items</div>",
        "<div class='results hide'>No results found</div>",
        "<p hidden>No results found</p>",
        "<a href=?s=open>Open: 12 results</a>",
        "<label><input type=checkbox> Open, 12 results</label>",
        "You can export up to 1,000 records.",
        "Enter the first 3 letters to search",
        "<table><tr><th>Case<th>Note<tr><td>7<td>1-20 of 45, no records found</table>",
        "<p>Ward A: 3 records<p>Ward B: 5 records",
    ],
)
def test_other_numbers_and_help_say_nothing(html):
    assert said(html) == Statements()


@pytest.mark.parametrize(
    "html",
    [
        "Page 2 of 9",
        "Page 2/9",
        "Page <input value=2> of 9",
        "<table><tr><td>Page<td><input value=2><td>of 9</table>",
        "Page <select><option>1<option selected>2</select> of 9",
        "<a href=#>Page 2 of 9</a>",
        "2 of 9 pages",
        "Seite 2 von 9",
        "Page 2 sur 9",
        "Página 2 de 9",
        "Strona 2 z 9",
    ],
)
def test_reads_the_page_number(html):
    found = said(html)
    assert (found.page, found.pages, found.total) == (2, 9, None)


@pytest.mark.parametrize(
    "sentence",
    [
        "No records",
        "No matching records found",
        "No data available in table",
        "No Rows To Show",
        "Sorry, no permits were found.",
        "No licensees match your search.",
        "No such person is on file.",
        "None found",
        "We found no permits for zzz",
        "Your search did not return any results.",
        "Your search returned no results, please try again if you wish.",
        "We couldn’t find anything for that.",
        "Nothing found",
        "0 results",
        "Showing 0 to 0 of 0 entries",
        "Keine Treffer",
        "Es wurden keine passenden Einträge gefunden.",
        "Aucun résultat",
        "No se encontraron resultados",
        "Nessun risultato trovato",
        "Nenhum registro encontrado",
        "Geen resultaten gevonden",
        "Brak wyników",
        "Inga träffar",
        "Ничего не найдено",
    ],
)
def test_quotes_the_sentence_that_says_nothing_was_found(sentence):
    assert said(f"<h1>Search</h1><p>{sentence}</p>").empty == sentence
    assert read_statements([sentence]).empty == sentence


@pytest.mark.parametrize(
    ("sentence", "total", "cap"),
    [
        ("Only the first 500 are shown.", None, 500),
        ("Showing the first 50 of 230 matches.", 230, 50),
        ("230 permits found, only the first 50 are listed.", 230, 50),
        ("Showing top 100 results", None, 100),
        ("Results were limited to 200 rows.", None, 200),
        ("Too many results, please refine your search.", None, None),
        ("Die maximale Trefferanzahl wurde überschritten.", None, None),
        ("La consulta supera el límite permitido.", None, None),
        ("The date range cannot exceed 90 days.", None, None),
        ("More records match than can be shown.", None, None),
        ("Your search exceeded the maximum of 250 records.", None, 250),
        ("Your search returned more than 1,000 records.", 1000, 1000),
        ("500+ results", 500, 500),
        ("Es werden nur die ersten 100 Treffer angezeigt.", None, 100),
        ("Seuls les 100 premiers résultats sont affichés.", None, 100),
        ("Solo se muestran los primeros 100 resultados.", None, 100),
        ("Alleen de eerste 100 resultaten worden getoond.", None, 100),
    ],
)
def test_reads_that_a_search_was_cut_short(sentence, total, cap):
    found = said(f"<p>{sentence}</p>")
    assert (found.capped, found.total, found.cap) == (sentence, total, cap)


@pytest.mark.parametrize(
    "html",
    [
        "Searches return at most 500 records.",
        "Only the first 500 results will be shown.",
        "Results are limited to 500.",
        "A maximum of 500 records is returned.",
        "If there are too many results, only the first 500 are shown.",
        "Es werden maximal 500 Treffer angezeigt.",
        "<p>Only the first 500 are shown.<p>12 results",
    ],
)
def test_a_standing_notice_gives_the_cap_alone(html):
    found = said(html)
    assert (found.cap, found.capped) == (500, None)
    assert found.total != 500


@pytest.mark.parametrize(
    "html", ["About 1,200 results", "1-10 of about 1200", "ca. 1.200 Treffer", "1200+ results"]
)
def test_an_estimate_is_marked(html):
    assert (said(html).total, said(html).approximate) == (1200, True)


def test_an_open_ended_range_is_no_cap():
    found = said("11–20 of more than 20")
    assert (found.approximate, found.capped) == (True, None)


def test_a_fact_about_one_record_does_not_say_that_the_search_found_nothing():
    facts = "".join(f"<dt>{label}<dd>1" for label in ("Permit", "Holder", "Town", "Fee"))
    assert said(f"<dl>{facts}</dl><p>No violations found.</p>").empty is None
    assert said(f"<dl>{facts}</dl><p>No results found.</p>").empty == "No results found."


def test_not_found_means_no_results_only_in_the_place_of_rows():
    assert said("<table><tr><td colspan=3>Not found</table>").empty == "Not found"
    assert said("<h1>Not found</h1>").empty is None


def test_a_total_outweighs_a_widget_with_no_data():
    assert said("<p>No data</p><p>1-20 of 45</p>").empty is None


@pytest.mark.parametrize("seed", range(30))
def test_any_range_is_read_with_any_thousands_separator(seed):
    chance = random.Random(seed)
    numbers = sorted(chance.randint(1, 10 ** chance.randint(1, 8)) for _ in range(3))
    separator = chance.choice([",", ".", " ", "\xa0", "\u202f", "'", "’", ""])
    written = (f"{number:,}".replace(",", separator) for number in numbers)
    found = said("Showing {} to {} of {}".format(*written))
    assert [found.first, found.last, found.total] == numbers


@pytest.mark.parametrize(
    "html",
    [
        "<b>Ward 5</b> <b>120</b> records found",
        "<span>Page 1 of 3</span> <span>120 results</span>",
        "<span>1-25 of 120</span> <span>100</span> per page",
        "No. of records: 120",
    ],
)
def test_a_total_is_told_from_what_stands_beside_it(html):
    assert said(html).total == 120


def test_the_quote_is_whole_after_a_letter_whose_lower_case_is_longer():
    assert said("<p>İZMİR İLİ<p>45 results found").quote == "45 results found"


TABLE = "<table><tr><th>Permit<th>Fee" + "".join(f"<tr><td>P-{n}<td>${n}" for n in range(9))
LINES = "PERMIT   HOLDER   NOTE\n" + "".join(f"P-{n}      Smith    3 items\n" for n in range(9))


def total_of_list(html):
    page = Page("http://x.test/", f"<title>City licences</title><body>{html}")
    listing = main_listing(page)
    assert len(listing.records) == 9
    return statements_about(page, listing).total


@pytest.mark.parametrize("rows", [TABLE, f"<pre>{LINES}</pre>"], ids=["table", "text"])
@pytest.mark.parametrize(
    ("words", "total"),
    [
        ("90 records found", 90),
        ("90 permits", 90),
        ("Total permits: 90", 90),
        ("There are 90 licences.", 90),
        ("<h2>Permits (90)</h2>", 90),
        ("<h2>Permits <span class=badge>90</span></h2>", 90),
        ("Results <span class=badge>90</span>", 90),
        ('Results for "smith" (90)', 90),
        ("Search Results - 90 permits", 90),
        ("Count = 90", 90),
        ("No of Records 90", 90),
        ("Permits found (90)", 90),
        ("There are currently 90 permits", 90),
        ("9 of 90", 90),
        ("1-9 (90)", 90),
        ("Page 1 of 10 (90)", 90),
        ("90 permits, page 1 of 10", 90),
        ("2 of 90", None),
        ("Page 1 of 3 (90)", None),
        ("Search results for 90210", None),
        ("Item - 90", None),
        ("There are currently 90 users online", None),
        ("Total fees: 90", None),
        ("Number of employees: 90", None),
        ("<h2>Precinct (90)</h2>", None),
        ("<h2>Permits (2019)</h2>", None),
        ("<h2>Permits (3)</h2>", None),
        ("1 ... Page 1 of 90", None),
    ],
)
def test_a_count_above_a_list_is_its_total_if_it_counts_the_rows(words, total, rows):
    assert total_of_list(f"<div>{words}</div>{rows}") == total


@pytest.mark.parametrize("text", [f"90 records found\n\n{LINES}", f"{LINES}\n(90 rows)"])
def test_a_text_table_may_state_its_total_among_its_lines(text):
    assert total_of_list(f"<pre>{text}</pre>") == 90


@pytest.mark.parametrize(
    "text", ["4 - 6/7 weeks: Chicks stay.", "409 to 410/414 to 415", "From 2 to 5 of 12 months"]
)
def test_a_measure_is_no_range_of_records(text):
    assert read_statements([text]).total is None
