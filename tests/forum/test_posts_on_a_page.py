import random
import re
from datetime import datetime

import pytest

from autoscrape.forum.reading.posts import Habits, find_posts, read_posts, thread_title
from autoscrape.page.page import Page
from tests.support.forum_styles import STYLES
from tests.support.forums import POSTS_A_PAGE, Forum, Thread

URL = "https://forum.example/t/7"
TEXTS = [
    "The ferry has not run since the storm, and nobody at the harbour will say why.",
    "I heard that the engine needs a part from abroad.",
    "Thanks!",
    "There is a notice on the pier now, which promises a boat by the end of the month.",
]
NAMES = ["ann", "Bo Li", "cy_3", "ann"]


def read(body, head=""):
    return find_posts(Page(URL, f"<html><head>{head}</head><body>{body}</body></html>"))


def thread(template, **changed):
    """Four posts; `second=` and the like give one of them another template."""
    templates = [changed.get(name, template) for name in ("first", "second", "third", "fourth")]
    return "".join(
        each.format(n=n, name=name, id=NAMES.index(name), text=text, date=f"{n} May 2021, 10:1{n}")
        for n, (each, name, text) in enumerate(zip(templates, NAMES, TEXTS, strict=True), 1)
    )


def said(posts):
    return [(post.author, post.text) for post in posts]


POST = """<div class="post" id="p{n}"><div class="who"><a href="/user/{id}">{name}</a>
    <div class="rank">Level {id} member</div></div><div class="when">{date}</div>
    <div class="words">{text}</div></div>"""
ALL = list(zip(NAMES, TEXTS, strict=True))


@pytest.mark.parametrize("style", STYLES)
def test_each_page_of_a_forum_gives_its_posts_and_an_index_page_none(style):
    forum = Forum(STYLES[style], seed=5)
    for path, (thing, number) in forum.pages().items():
        page = Page(f"https://forum.example{path}", forum.html(thing, number))
        posts = find_posts(page)
        if type(thing) is not Thread:
            assert (posts, read_posts(page).missed) == ([], 0), path
            continue
        shown = thing.posts[(number - 1) * POSTS_A_PAGE :][:POSTS_A_PAGE]
        unsigned = [(post.author, post.text.removesuffix(post.ending).strip()) for post in posts]
        assert unsigned == [(post.author, post.text) for post in shown], path
        days = [post.when.iso(shown[0].when)[:10] for post in posts]
        assert days == [f"{post.when:%Y-%m-%d}" for post in shown]
        assert thread_title(page) == thing.title


@pytest.mark.parametrize(
    "template",
    [
        POST,
        "<li><b>{name}</b> <i>{date}</i><blockquote>{text}</blockquote></li>",
        '<h3><a href="/u/{id}">{name}</a>, {date}</h3><p>{text}</p><hr>',
        '<div class="c"><div class="t">{text}</div><small>Posted by {name} on {date}</small></div>',
        '<dl><dt class="author">{name}</dt><dd class="text">{text}</dd></dl>',
        '<div><span class="nick">{name}</span><div class="date">{n}y</div>'
        '<div class="t">{text}</div></div>',
    ],
)
def test_text_and_author_are_told_apart_in_any_markup(template):
    assert said(read(thread(template))) == ALL


@pytest.mark.parametrize(
    "byline",
    [
        "From: {name}<br>Date: {date}",
        "{name} says:<br>{date}",
        "<cite>{name}</cite> Says:<br>{date}",
        "<b>{name} Says:</b><br>{date}",
        '<a href="//{id}.example/">{name} Says:</a><br>{date}',
        "<h4>{name} Said...</h4>{date}",
        "On {date}, {name} wrote:",
        "{name} schrieb am {date}:",
        "Posted on {date} by {name}",
        '<ul class="profile"><li><a href="/user/{id}#top">{name}</a></li><li>Level{id}</li>'
        '<li><img src="r.png" alt="Level{id}"></li></ul>{date}',
        "<span>{date}&nbsp;-&nbsp;{name}</span>",
        '<h3>({n}) By {name} on {date} <a href="/p/{n}">[link]</a> <a href="/s/{n}">[raw]</a></h3>',
        '<span class="username">{name} (not verified)</span> on {date}',
        '<a href="/people/{id}"><i class="avatar">{name[0]}</i><i>{name}</i></a> {date}',
        '<a href="/user/{id}">{name}</a> in reply to <a href="/user/9{n}">dee{n}</a> {date}',
        '<b>{name}</b> {date}<p><a href="/user/pm?to={id}">Message {name}</a></p>',
        '<b>{name}</b> {date}<p class="likes"><a href="/user/9{n}">dee{n}</a> likes this</p>',
        '<p class="user"><b>{name}</b></p><p class="user"><b>Town:</b> Ely{id}</p>{date}',
    ],
)
def test_the_author_is_picked_out_of_a_byline(byline):
    template = f'<div class="post"><div>{byline}</div><div class="message">{{text}}</div></div>'
    assert said(read(thread(template))) == ALL


def test_a_name_without_a_link_has_the_profile_of_its_picture():
    pictured = POST.replace('<a href="/user/{id}">{name}</a>', "{name}").replace(
        '<div class="who">', '<a href="/mitglied/{id}"><img src="a.png"></a><div class="name">'
    )
    assert read(thread(pictured))[1].author_url == "https://forum.example/mitglied/1"


def test_a_post_has_its_date_permalink_and_profile():
    post = read(thread(POST))[1]
    assert (post.when.text, post.url) == ("2 May 2021, 10:12", f"{URL}#p2")
    assert post.author_url == "https://forum.example/user/1"


def test_a_guest_has_a_name_and_no_profile():
    guest = POST.replace('<a href="/user/{id}">{name}</a>', "<span>{name}</span>")
    posts = read(thread(POST, second=guest))
    assert said(posts) == ALL
    assert posts[1].author_url is None


@pytest.mark.parametrize(
    "guest",
    [
        '<div><div class="who no-rank">{name}</div></div>',
        '<div><img src="a.png"></div><div><div class="who"><i>{name}</i></div></div>',
    ],
)
def test_a_guest_is_named_where_members_are_linked(guest):
    member = '<div><div class="who"><a href="/user/{id}">{name}</a></div></div>'
    post = (
        '<div class="post">WHO<div class="when">{date}</div><div class="words">{text}</div></div>'
    )
    page = thread(post.replace("WHO", member), second=post.replace("WHO", guest))
    assert said(read(page)) == ALL


def test_a_post_without_an_author_is_not_given_to_someone_it_mentions():
    nameless = POST.replace('<a href="/user/{id}">{name}</a>', "")
    mention = nameless.replace("{text}", '<a href="/user/9">dee</a> {text}')
    assert [post.author for post in read(thread(POST, second=mention))] == [
        "ann",
        None,
        "cy_3",
        "ann",
    ]


def test_the_date_of_joining_is_not_the_date_of_the_post():
    joined = POST.replace(
        '<div class="rank">', '<p>Joined: {id}1 March 2009, 08:00</p><div class="rank">'
    )
    assert [post.when.text[2:10] for post in read(thread(joined))] == ["May 2021"] * 4


def test_a_quoted_post_stays_in_the_text_that_quotes_it():
    quote = (
        "<blockquote><cite>ann wrote on 1 May 2021, 10:11:</cite>The ferry has not run</blockquote>"
    )
    quoting = POST.replace("{text}", quote + "{text}")
    posts = read(thread(POST, second=quoting, fourth=quoting))
    assert [post.author for post in posts] == NAMES
    assert posts[1].text.endswith(f"The ferry has not run\n{TEXTS[1]}")


def test_replies_nested_in_their_parents_are_posts_of_their_own():
    opened = POST.removesuffix("</div>") + '<div class="replies">'
    assert said(read(thread(opened) + "</div></div>" * 4)) == ALL


@pytest.mark.parametrize(
    "opened",
    [
        '<li><b>{name}</b> <small>{date}</small><br>{text}<br><a href="#">Reply</a><ul>',
        '<li><div class="by">{name} on {date}</div><p>{text}</p><a href="#c{n}">Link</a> / '
        '<a href="#">Reply</a><form><label>Comment</label><textarea></textarea></form><ul>',
    ],
)
def test_a_text_with_no_element_of_its_own_leaves_out_its_replies_and_buttons(opened):
    posts = read(f"<ul>{thread(opened, second=opened + '</ul></li>')}</ul>")
    assert said(posts) == ALL
    assert [post.parent for post in posts] == [None, 0, 0, 2]


def test_a_link_that_ends_a_sentence_is_no_button():
    linking = POST.replace("{text}", 'Here is the <a href="/minutes">link</a>')
    assert read(thread(POST, second=linking))[1].text == "Here is the link"


def test_an_opening_post_that_is_built_unlike_its_replies_is_found():
    opening = """<section><header><h1>Ferry</h1><a class="asker" href="/user/{id}">{name}</a>
        <time>{date}</time></header><div class="question-body">{text}</div></section>"""
    assert said(read(thread(POST, first=opening))) == ALL


RENAMED = re.sub(r'class="(\w+)"', r'class="dark-\1"', POST)
WRAPPED = f'<section class="shade"><div>{POST}</div></section>'


@pytest.mark.parametrize("other", [RENAMED, WRAPPED], ids=["classes", "wrappers"])
@pytest.mark.parametrize("which", ["second fourth", "first", "fourth", "first second fourth"])
def test_posts_in_two_looks_are_all_found(other, which):
    assert said(read(thread(POST, **dict.fromkeys(which.split(), other)))) == ALL


def test_a_long_block_of_code_and_a_trail_do_not_outweigh_a_short_thread():
    log = [f"2021-03-{day:02d} 08:00 user bob: pump stopped" for day in range(1, 29)]
    code = "".join(f'<div class="line"><code>{line}</code></div>' for line in log)
    trail = "".join(
        f'<li><a href="/f/{n}">Part {n} of town</a> {n} May 2020</li>' for n in (1, 2, 3)
    )
    coded = POST.replace("{text}", f'{{text}}<div class="codebox">{code}</div>')
    posts = read(f"<ul>{trail}</ul>" + thread(POST, second=coded, third="", fourth=""))
    assert said(posts) == [ALL[0], ("Bo Li", "\n".join([TEXTS[1], *log]))]


@pytest.mark.parametrize(
    "opening",
    [
        '<h1>Ferry</h1><p>By <a href="/user/{id}">{name}</a> on {date}</p><p>{text}</p><p>Why?</p>',
        '<h2><a href="/t/7">Ferry</a></h2><div>in <a href="/f/2">Transport</a> by '
        '<a href="/user/{id}">{name}</a>, {date}</div><div class="desc">{text}<br>Why?</div>',
    ],
)
def test_an_opening_post_may_be_bare_paragraphs_or_stand_under_links(opening):
    posts = read(
        f"<div>{thread(POST, first=opening + '<div>')}</div></div>", "<title>Ferry</title>"
    )
    assert said(posts) == [("ann", f"{TEXTS[0]}\nWhy?"), *ALL[1:]]


LOOSE = """<h6>Posted by: <a href="/user/{id}">{name}</a> {date}</h6>
    <p>(<a href="#comments">3 comments</a>)</p><p>{text}</p><pre>pump 1 stopped</pre>
    <div><span>Not yet rated</span><form><label><input type="radio"> Good</label></form></div>"""


@pytest.mark.parametrize("replies", [0, 1, 3])
def test_an_opening_post_without_a_wrapper_runs_from_its_byline_to_a_form(replies):
    absent = dict.fromkeys(["second", "third", "fourth"][replies:], "")
    page = f"<div><h1>Ferry</h1></div><div>{thread(POST, first=LOOSE + '<div>', **absent)}</div>"
    assert said(read(page)) == [("ann", f"{TEXTS[0]}\npump 1 stopped"), *ALL[1 : 1 + replies]]


def test_an_opening_post_is_found_though_a_reply_repeats_it():
    repeating = POST.replace("{text}", f"<p>{TEXTS[0]}</p>{{text}}")
    page = thread(POST, first=LOOSE.replace("pump 1 stopped", "") + "<div>", second=repeating)
    assert said(read(f"<h1>Ferry</h1><div>{page}</div>"))[0] == ALL[0]


def test_links_above_the_heading_do_not_make_a_lone_post_a_row_of_a_list():
    tags = '<h3><a href="/open">open</a> <a href="/faults">fault</a></h3><h1>Ferry</h1>'
    lone = POST.replace(">", f">{tags}", 1)
    page = thread("", first=lone)
    assert said(read(page, "<title>Ferry</title>")) == ALL[:1]


def test_buttons_and_the_captions_after_them_are_no_part_of_a_text():
    rated = """<div class="c"><b class="user">{name}</b> <i>{date}</i><p>{text}</p>
        <a href="#c{n}">Link</a> | <a href="#">Reply</a>
        <div><span class="stars">Not yet rated</span></div></div>"""
    assert said(read(thread(rated))) == ALL


@pytest.mark.parametrize(
    "stray, missed",
    [
        ("<dl><dt>{byline}</dt><dd>{text}</dd></dl>", 1),
        ("<div><div>{byline}</div><h4>{text}</h4></div>", 1),
        ("<aside><div>{byline}</div><h4>{text}</h4></aside>", 0),
        ("<div><div>{byline}</div><h4>31 views</h4></div>", 0),
    ],
)
def test_a_dated_text_by_a_name_is_counted_where_no_post_can_be_read(stray, missed):
    byline = '<a href="/user/9">dee</a> 9 May 2021, 08:00'
    stray = stray.format(byline=byline, text="It has been late every day, and nobody says why.")
    found = read_posts(Page(URL, f"<body><div>{thread(POST)}</div><div>{stray}</div></body>"))
    assert (said(found.posts), found.missed) == (ALL, missed)


def test_an_opening_post_and_its_only_reply_are_both_found():
    opening = """<article><h1>Ferry</h1><div class="entry-content">{text}</div><footer>{date} by
        <a class="author" href="/user/{id}">{name}</a> <span>Filed under Transport</span></footer>
        </article>"""
    assert said(read(thread(POST, first=opening, third="", fourth=""))) == ALL[:2]


def test_the_byline_of_a_thread_is_no_post():
    head = """<div><h1>Ferry</h1><p>Started by <a href="/user/0">ann</a>, 1 May 2021</p>
        <div class="message">This thread is closed to further replies.</div></div>"""
    found = read_posts(Page(URL, f"<body>{head}<div>{thread(POST)}</div></body>"))
    assert (said(found.posts), found.missed) == (ALL, 0)


@pytest.mark.parametrize(
    "shown",
    [
        '<span title="{date}">1 month ago</span>',
        '<span title="{date}">May {n}</span>',
        '<abbr title="{date}">May {n} at 10:1{n}</abbr>',
        '<a title="{date}" href="#p{n}"><span>May {n}</span></a>',
        '<span title="{date}">{n}mo</span>',
        '<time datetime="2021-05-0{n}T10:1{n}">May {n}</time>',
        '<time title="{date}">last month</time>',
        '<span class="timeago" title="2021-05-0{n}T10:1{n}:00"></span>',
    ],
)
def test_the_exact_date_behind_a_vague_one_is_taken(shown):
    dates = [
        post.when.iso(datetime(2024, 6, 1)) for post in read(thread(POST.replace("{date}", shown)))
    ]
    assert dates == [f"2021-05-0{n}T10:1{n}:00" for n in (1, 2, 3, 4)]


@pytest.mark.parametrize(
    "tree",
    [
        "<ol><li>{0}<ol><li>{1}<ol><li>{2}</li></ol></li></ol></li><li>{3}</li></ol>",
        '{0}<div class="children">{1}<div class="children">{2}</div></div>{3}',
        '<div>{0}</div><div class="level-1">{1}</div><div class="level-2">{2}</div><div>{3}</div>',
        '<div>{0}</div><div style="margin-left: 2em">{1}</div>'
        '<div style="margin-left: 4em">{2}</div><div>{3}</div>',
    ],
)
def test_a_reply_in_a_tree_has_its_parent(tree):
    posts = read(tree.format(*thread(POST + "\0").split("\0")))
    assert said(posts) == ALL
    assert [post.parent for post in posts] == [None, 0, 1, None]


def test_in_a_flat_thread_only_a_link_makes_a_parent():
    answering = POST.replace("{date}", '{date} in reply to <a href="#p2">2</a>')
    posts = read(thread(POST, second=WRAPPED, fourth=answering))
    assert [post.parent for post in posts] == [None, None, None, 1]


def test_a_hidden_spoiler_is_text_and_a_script_is_not():
    extra = '<script>x()</script><div class="spoiler"><p style="display:none">It sinks.</p></div>'
    posts = read(thread(POST, third=POST.replace("{text}", "{text}" + extra)))
    assert posts[2].text == "Thanks!\nIt sinks."


def test_a_sites_other_pages_show_where_a_lone_short_post_is():
    template = "<div><p><b>{name}</b> {date}</p><p>{text}</p></div>"
    lone = Page(URL, f"<body>{template.format(name='dee', date='9 May 2021', text='Ok')}</body>")
    habits = Habits()
    habits.learn(Page(URL, f"<body>{thread(template)}</body>"))
    assert find_posts(lone) == []
    assert said(find_posts(lone, habits)) == [("dee", "Ok")]


def test_a_few_odd_rows_of_a_list_of_threads_are_no_posts():
    row = """<li><h3><a href="/t/{n}">Topic {name} {n}</a>{pinned}</h3><p class="text">{text}</p>
        <p>by <a href="/user/{n}">{name}</a>, 1{n} May 2021</p></li>"""
    rows = (
        row.format(n=n, name=NAMES[n % 4], text=f"{n}. {TEXTS[n % 4]}", pinned=pinned)
        for n, pinned in enumerate(['<a href="/t/0?page=2">2 days ago</a>'] * 2 + [""] * 6)
    )
    footer = '<p>Powered by <a href="//x.example">Boards</a> version 4.1.12, all rights kept</p>'
    assert read(f"<ul>{''.join(rows)}</ul>{footer * 2}") == []


def test_a_deeply_nested_page_is_read():
    assert said(read("<div>" * 950 + thread(POST) + "</div>" * 950)) == ALL


def test_shuffled_markup_never_raises():
    parts = (thread(POST) + Forum(STYLES["tables"]).html()).replace("<", "\0<").split("\0")
    chance = random.Random(3)
    for _ in range(150):
        page = Page(URL, "".join(chance.choices(parts, k=chance.randint(0, 120))))
        assert all(isinstance(post.text, str) for post in find_posts(page))
        assert isinstance(thread_title(page), str)
