import random

import pytest

from autoscrape.page.controls import Wording
from autoscrape.page.page import Page
from autoscrape.page.paging.pager import (
    current_page,
    highest_page,
    next_control,
    next_in_list,
    next_link,
    pager_links,
    show_all_link,
)

TABLE = "<table><tr><th>Case<th>Name%s</table>"
ROWS = "".join(f"<tr><td><a href=/case/{n}>{n}</a><td>Holder {n}" for n in range(1, 8))


def page(html, url="http://x.test/list?page=2", rows=ROWS):
    return Page(url, f"<body>{TABLE % rows if rows else ''}<div>{html}</div>")


def link(label, number=3, more=""):
    return f"<a href='?page={number}' {more}>{label}</a> "


def numbers(shown, current, mark="<span>{}</span> ", press=link):
    return "".join(mark.format(n) if n == current else press(n, n) for n in shown)


def postback(label, number):
    return f"<td><a href=\"javascript:__doPostBack('g','Page${number}')\">{label}</a></td>"


@pytest.mark.parametrize(
    "label",
    [
        *("Next", "next page »", "Next 25 >", "NEXT&gt;&gt;", "Older posts", "Weiter", "Suivant"),
        *("Nächste Seite", "Page suivante", "Siguiente", "Successiva", "Próxima", "Volgende"),
        *(
            "Następna",
            "Nästa",
            "Další",
            "Следующая",
            "下一页",
            "次へ",
            "다음",
            "›",
            "&gt;",
            "»",
            "→",
        ),
        *("Load more", "Show 20 more results", "Mehr laden", "Voir plus", "More"),
        "<i class='fa fa-chevron-right'></i>",
        "<i class=material-icons>navigate_next</i>",
        *("次のページへ進む", "次の20件を表示", "次頁 ≫", "つぎへ", "過去の投稿", "後頁"),
        "<img src=/img/btn_next.gif>",
        "<img src=/img/arrow_r.gif>",
        "<img src=/img/weiter.png>",
        "<img src=a.gif alt='次の１０件'>",
        "<img src=a.gif alt='Click here for next page'>",
        "<img src=a.gif title='Next Page - Results 41 to 60 of 245'>",
        "<img src=a.gif alt='Next page'>",
        "<svg><use href='#icon-arrow-right'/></svg>",
        "<svg><title>Next</title></svg>",
        "<span aria-hidden=true>»</span><span class=sr-only>Next</span>",
        "<span class=visually-hidden>Next page</span><span>Next ›</span>",
    ],
)
def test_next_is_known_by_its_words_arrow_or_icon(label):
    found = page(link("Previous", 1) + link(label) + link("Last", 9))
    assert next_control(found).href == next_in_list(found).href == "?page=3"


@pytest.mark.parametrize(
    "html",
    [
        "<button id=it aria-label='Go to next page'><svg></svg></button>",
        "<button id=it><svg data-testid=KeyboardArrowRightIcon></svg></button><p>1–7 of 45</p>",
        "<input id=it type=submit value=Next><input type=submit value=Last>",
        "<input id=it type=image src=next.png>",
        "<input id=it type=submit class=rgPageNext value=' '>",
        "<span id=it onclick='go(3)'>Next</span>",
        "<div role=button id=it aria-label='Next Page'><span class=icon></span></div>",
        "<button>«</button><button>‹</button><button id=it>›</button><button>»</button>",
        "<a id=it rel=next href=/more>Onwards and upwards</a>",
        "<link id=it rel=next href='?page=3'>",
        "<button id=it>Load more</button>",
        "<button id=it>Load 20 more permits (38 left)</button>",
        "<div class=pager><button disabled><svg/></button><button id=it><svg/></button></div>",
        "<div class=carousel><a href=#>Next</a></div><a id=it href='?page=3'>›</a>",
        "<span>1</span> <a id=it href='?s=20'>2</a> <a href='?s=200'>Next 10 pages</a>",
        "<b>1-20</b> | <a id=it href='?s=20'>21-40</a> | <a href='?s=40'>41-45</a>",
    ],
)
def test_finds_the_control_among_others(html):
    assert next_control(page(html)).element.get("id") == "it"


@pytest.mark.parametrize(
    "html",
    [
        link("Previous", 1) + link("First", 1) + link("Last", 9) + link(">|", 9),
        "<button disabled>Next</button>",
        "<ul><li class=disabled><a href=#>Next</a></ul>",
        "<ul><li class='next hidden'><a href=#>Next</a></ul>",
        link("Next", more="aria-disabled=true"),
        link("Next", more="hidden"),
        link("Next", 2),
        link("‹", 1) + "<span>›</span>" + link("»", 9),
        numbers([1, 2], 2) + link("»", 1),
        "<div class=carousel><button aria-label=Next>›</button></div>",
        "<div class=ui-datepicker><a href=# title=Next>›</a></div>",
        "<button aria-label='Next month'>›</button>",
        "<a href=/firm/7>Next Level Roofing</a> <a href=/steps>Next steps</a>",
        "<form><input name=email><input type=submit value=Next></form>",
        "<a href=https://next.example/><img src=/next-logo.png alt=Publisher></a>",
        "<div id=cboxContent><button id=cboxNext>next</button></div>",
        "<div class=highslide-controls><a href=# title='Next (right arrow key)'></a></div>",
        "<a href=/photos/2.jpg>Next</a>",
        link("前のページへ戻る", 1) + link("最後のページへ", 9),
        "<a href=/about>»</a>",
        "<a href=/about>More</a>",
        "<aside><button>Show more</button></aside>",
        "Per page: <b>10</b> <a href=?n=25>25</a> <a href=?n=50>50</a>",
        "<b>2019</b> <a href=/2020>2020</a> <a href=/2021>2021</a>",
        "<table><tr><td><b>1</b>"
        + "".join(f"{'<tr>' * (d % 7 == 1)}<td><a href=/d/{d}>{d}</a>" for d in range(2, 29)),
    ],
)
def test_nothing_else_passes_for_next(html):
    assert next_control(page(html)) is None


@pytest.mark.parametrize("cell", ["<button>Show more</button>", "<a href=/x>›</a>", link("Next")])
def test_a_control_in_each_record_is_not_the_pager(cell):
    rows = "".join(f"<tr><td>{n}<td>{cell}" for n in range(5))
    assert next_control(page("", rows=rows)) is None


@pytest.mark.parametrize(
    "mark",
    [
        "<span>{}</span>",
        " [{}] ",
        "<a href=# class=active>{}</a>",
        "<a href=# aria-current=page>{}</a>",
        "<button disabled>{}</button>",
        "<a href='?page={0}'>{0}</a>",
    ],
)
def test_the_number_after_the_current_one_is_next(mark):
    found = page(numbers([1, 2, 3, 4], 2, mark) + "… " + link(20, 20))
    assert (next_control(found).text, current_page(found), highest_page(found)) == ("3", 2, 20)
    assert next_link(found) is None


def test_an_unmarked_pager_needs_to_be_told_the_page():
    found = page("".join(f"<button>{n}</button>" for n in range(1, 5)))
    assert next_control(found) is None
    assert next_control(found, current=2).text == "3"
    assert next_control(found, current=4) is None


@pytest.mark.parametrize("seed", range(10))
def test_a_window_of_postbacks_leads_through_every_page_in_order(seed):
    chance = random.Random(seed)
    pages, width = chance.randint(2, 35), chance.choice([3, 5, 7, 10])
    for current in range(1, pages + 1):
        start = (current - 1) // width * width + 1
        end = min(start + width - 1, pages)
        cells = (
            postback("...", start - 1) * (start > 1)
            + numbers(range(start, end + 1), current, "<td><span>{}</span></td>", postback)
            + (postback("...", end + 1) + postback("&gt;&gt;", "Last")) * (end < pages)
        )
        pager = f"<tr><td colspan=2><table><tr>{cells}</tr></table>"
        control = next_control(page("", "http://x.test/a.aspx", ROWS + pager))
        if current == pages:
            assert control is None
        else:
            assert control.href.endswith(f"Page${current + 1}')")


def test_the_users_wording_picks_among_controls():
    html = "<a href=/x>Next steps</a>" + link("Onward", 7) + link("Next") + link("»", 9)
    assert next_control(page(html), Wording("next")).href == "?page=3"
    assert next_control(page(html), Wording("onw")).href == "?page=7"
    assert next_control(page(html), Wording("»")).href == "?page=9"
    assert next_control(page(html), Wording("Weiter")) is None


@pytest.mark.parametrize("end", ["", "<span>Next</span>", "<button disabled>Next</button>"])
def test_a_named_next_that_is_gone_passes_to_nothing_else(end):
    rows = ROWS + "<tr><td>8<td><a href=/case/8>Next Level Roofing</a>"
    html = "<a href=/x>Next steps</a>" + numbers([1, 2, 3], 2) + end
    assert next_control(page(html, rows=rows), Wording("Next")) is None


@pytest.mark.parametrize(
    ("here", "there", "same_list"),
    [
        ("/list", "/list?page=2", True),
        ("/list?q=a", "/list?q=a&offset=20", True),
        ("/list?cursor=ab", "/list?cursor=cd", True),
        ("/blog/", "/blog/page/2/", True),
        ("/thread-7.html", "/thread-7-page-2.html", True),
        ("/docs/intro.html", "/docs/install.html", False),
        ("/docs/chapter1.html", "/docs/chapter2.html", False),
        ("/news/41", "/news/42", False),
        ("/view?id=41", "/view?id=42", False),
        ("/?p=41", "/?p=42", False),
        ("/index.php?page=intro", "/index.php?page=install", False),
    ],
)
def test_a_crawl_turns_pages_of_one_list_but_not_to_another_document(here, there, same_list):
    found = page(f"<a rel=next href='{there}'>Next</a>", f"http://x.test{here}", rows="")
    assert next_control(found).href == there
    assert (next_in_list(found) is not None) is same_list
    assert (next_in_list(found, Wording("Next")) is not None) is same_list


@pytest.mark.parametrize(
    ("here", "there"),
    [("/cal", "/cal?month=2"), ("/e?d=2020-01-05", "/e?d=2020-01-12"), ("/2020/01", "/2020/02")],
)
def test_the_next_month_of_a_calendar_is_another_document(here, there):
    assert next_in_list(page(f"<a href='{there}'>Next</a>", f"http://x.test{here}")) is None


def test_a_link_to_the_following_page_number_needs_no_known_word_beside_a_list():
    assert next_in_list(page(link("Ymlaen"))).href == "?page=3"
    assert next_in_list(page(link("Ymlaen"), rows="")) is None
    assert next_link(page(numbers([1, 2, 3], 2) + link("Ymlaen"), rows="")).text == "Ymlaen"
    assert next_in_list(page(link("Previous entries"))).href == "?page=3"


def test_links_that_are_titled_like_pages_are_no_pager():
    links = "".join(f"<li><a href=/page/{n}>Page {n}</a>" for n in range(2, 8))
    assert next_in_list(page(f"<ul>{links}</ul>", "http://x.test/page/1", rows="")) is None


def test_the_next_article_is_offered_only_where_no_results_are_shown():
    html = "<a href=/b>Next article</a>"
    assert next_control(page(html, rows="")).href == "/b"
    assert next_control(page(html)) is None


def test_pager_links_are_the_whole_pager_and_no_record():
    html = link("First", 1) + link("‹", 1) + numbers([1, 2, 3], 2) + link("›") + link("Last", 9)
    found = page(f"<p>{html}</p><p><a href=/>Home</a></p>")
    assert [c.text for c in pager_links(found)] == ["First", "‹", "1", "3", "›", "Last"]


@pytest.mark.parametrize(
    ("html", "url", "href"),
    [
        (numbers(range(1, 6), 2) + link("Next", 6), "?page=2", "?page=3"),
        (f"<b>1-7</b> {link('8-14', 2)} | {link('15-21', 3)} | {link('22-25', 4)}", "", "?page=2"),
        ("<a href='?q=a&p=2'>« Earlier filings</a>", "?q=a", "?q=a&p=2"),
        ("<a href='?q=a&start=14'>Click here</a>", "?q=a&start=7", "?q=a&start=14"),
        ("<a href='?q=a&all=1'>Show all 25</a>", "?q=a", "?q=a&all=1"),
        ("<a href='?all=1'>Show all 900</a>", "?q=a", None),
        ("<span>Page 1</span> <a href=#>›</a>", "", "#"),
        ("Página 1 de 5 <a href=#on><img src=a.gif></a>", "", "#on"),
        ("Página 1 de 5 <a href=#on><img src=print.gif></a>", "", None),
    ],
)
def test_the_way_on_where_the_words_do_not_say(html, url, href):
    control = next_control(page(html, f"http://x.test/list{url}"))

    assert (control and control.href) == href


@pytest.mark.parametrize(
    ("query", "href", "words", "follows"),
    [
        ("q=a", "q=a&all=1", "Show all (45)", True),
        ("q=a&limit=10", "q=a&limit=all", "Show all", True),
        ("q=a&submit=Search", "q=a&all=1", "Show all", True),
        ("q=a&start=0", "q=a&all=1", "Show all", True),
        ("last=a&first=Jo", "last=a&all=1", "Show all", False),
        ("q=a&st=CA", "q=a&all=1", "Show all", False),
        ("q=a&startdate=2020-01-01", "q=a&all=1", "Show all", False),
        ("q=a&from=2020", "q=a&all=1", "Show all", False),
        ("search=Search", "all=1", "Show all", False),
    ],
)
def test_show_all_must_keep_what_was_searched_for(query, href, words, follows):
    found = page(f"<a href='?{href}'>{words}</a>", f"http://x.test/list?{query}")
    assert (show_all_link(found) is not None) == follows


def test_the_show_all_of_a_facet_is_not_the_lists():
    html = "<aside><a href='?q=a&towns=all'>Show all</a></aside>"
    assert show_all_link(page(html, "http://x.test/list?q=a")) is None


def test_the_next_chapter_is_not_the_next_page_of_a_table_of_contents():
    chapters = "".join(f"<li><a href={n}.html>The part on {n}</a> 12 min" for n in "abcdef")
    contents = page(f"<ul>{chapters}</ul><a href=a.html>Next</a>", "http://x.test/toc.html", "")
    titled = "<a href=b.html title=Loops>Next</a><p>Next topic: <a href=b.html>2. Loops</a>"
    assert next_control(contents) is None
    assert next_control(page(titled, "http://x.test/a.html")) is None


def test_a_lone_arrow_is_next_where_its_address_counts_on():
    arrow = "<a href='?p=3'><img src='/img/arrow_r.png' alt=''></a>"
    assert next_control(page(arrow, "http://x.test/list?p=2")).href == "?p=3"


def test_the_next_step_of_a_guide_is_no_page_of_its_table():
    assert next_control(page("<a href=/apply rel=next>Next: How to apply</a>")) is None
