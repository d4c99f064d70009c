import json
import os
import re
import stat
from datetime import UTC, datetime
from zipfile import ZipFile

import pytest
from pyarrow import parquet
from pyoxigraph import RdfFormat, Store

from autoscrape.forum.export.pseudonyms import is_nobody
from tests.support.forum_styles import CARDS, LISTS, TABLES
from tests.support.forums import AUTHORS, Forum

SIOC = "PREFIX sioc: <http://rdfs.org/sioc/ns#> PREFIX dct: <http://purl.org/dc/terms/> "


def graph(text, format=RdfFormat.N_TRIPLES):
    store = Store()
    store.load(text.encode(), format)
    return lambda query: sorted(tuple(v.value for v in row) for row in store.query(SIOC + query))


def page(tmp_path, *posts, name="page.html", head="", lang="en"):
    """A loose page of posts, each an author's markup, a date and a text."""
    body = "".join(
        f'<div class="post" id="p{n}"><div class="author">{author}</div><div>{date}</div>'
        f'<div class="content">{text}</div></div>'
        for n, (author, date, text) in enumerate(posts)
    )
    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        f'<html lang="{lang}"><head>{head}</head><body><h1>Ferry</h1>{body}</body></html>'
    )
    return path


def everything_in(path):
    if path.suffix == ".xlsx":
        with ZipFile(path) as book:
            return "".join(book.read(name).decode() for name in book.namelist())
    if path.suffix == ".parquet":
        return str(parquet.read_table(path).to_pydict())
    return path.read_bytes().decode(errors="replace")


@pytest.fixture
def forum(site, crawl):
    forum = Forum(LISTS, site)
    profile = f"{site.url}/talk/memberlist.php?mode=viewprofile&u=1"
    text = f'@sana92: IVY K and Marten said "no\\" to zoë, see {profile} or ask j@town.example.'
    forum.reply(forum.threads[1], text)
    forum.reply(forum.threads[1], "Nobody knows who I am.", "Guest")
    forum.threads[2].title = "Thanks to oldbridge"
    crawl(forum.url(), "--keep-filename")
    return forum


def test_graphs_load_and_count_each_threads_posts(forum, cli):
    query = """SELECT ?title (COUNT(?post) AS ?n) WHERE {
        ?post a sioc:Post; sioc:has_container ?thread. ?thread a sioc:Thread; dct:title ?title;
        sioc:has_parent [a sioc:Forum; sioc:has_host [a sioc:Site]] } GROUP BY ?thread ?title"""
    sizes = sorted((thread.title, str(len(thread.posts))) for thread in forum.threads)
    for name, format in [("nt", RdfFormat.N_TRIPLES), ("ttl", RdfFormat.TURTLE)]:
        ask = graph(cli("posts", "out", "--format", name, "--real-names").out, format)
        assert ask(query) == sizes
        assert ask("SELECT ?name WHERE { [] a sioc:UserAccount; sioc:name ?name }") == sorted(
            zip(AUTHORS)
        )
        assert (forum.threads[1].posts[1].text,) in ask("SELECT ?t WHERE { [] sioc:content ?t }")
        assert not ask("SELECT ?x WHERE { ?x a ?one, ?other FILTER(?one != ?other) }")
        hidden = graph(cli("posts", "out", "--format", name).out, format)
        assert sorted(n for _, n in hidden(query)) == sorted(n for _, n in sizes)


def test_no_name_or_address_is_left_in_any_format(forum, cli, tmp_path):
    for ending in ("json", "jsonl", "csv", "sqlite", "nt", "ttl", "xlsx", "parquet"):
        assert cli("posts", "out", "-o", f"posts.{ending}").code == 0
        written = everything_in(tmp_path / f"posts.{ending}").lower()
        assert "rec-00102" in written
        for telling in (*AUTHORS, "127.0.0.1", "memberlist", "viewtopic", "j@town"):
            assert telling.lower() not in written, (ending, telling)


def test_the_keys_restore_the_original(forum, cli, tmp_path):
    hidden = cli("posts", "out", "--format", "nt", "--keys", "safe").out
    joined = graph(hidden + (tmp_path / "safe/keys.nt").read_text())
    named = graph(cli("posts", "out", "--format", "nt", "--real-names").out)
    same = "<http://www.w3.org/2002/07/owl#sameAs>"
    assert joined(
        f"""SELECT ?post ?name ?profile ?thread WHERE {{ [] {same} ?post;
        sioc:has_creator [sioc:name ?name; {same} ?profile];
        sioc:has_container [{same} ?thread] }}"""
    ) == named(
        """SELECT ?post ?name ?profile ?thread WHERE {
        ?post sioc:has_creator ?profile; sioc:has_container ?thread. ?profile sioc:name ?name }"""
    )
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    names = dict(joined(f"SELECT ?label ?name WHERE {{ [] {label} ?label; sioc:name ?name }}"))
    [(title,)] = joined('SELECT ?t WHERE { [] dct:title ?t FILTER(STRSTARTS(?t, "Thanks")) }')
    assert re.sub(r"user-\w+", lambda found: names[found[0]], title) == "Thanks to oldbridge"
    modes = {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "safe").iterdir()}
    assert modes == {0o600}
    assert stat.S_IMODE((tmp_path / "safe").stat().st_mode) == 0o700


def test_pseudonyms_last_as_long_as_the_secret_and_differ_with_another(cli, tmp_path):
    source = page(tmp_path, *[(name, "3 May 2021", f"Words of {name}.") for name in ("ann", "bob")])
    one, two, other = (cli("posts", source, "--keys", keys).out for keys in ("a", "a", "b"))
    assert one == two != other
    first = json.loads(one)[0]
    assert first["text"] == f"Words of {first['author']}."


def test_known_unknown_and_invalid_authors(cli, tmp_path):
    authors = ['<a href="/user/1">ann</a>', "<b>bob</b>", "<b>Anonymous</b>", "<b>Gone</b>"]
    source = page(
        tmp_path,
        *[(a, "3 May 2021", f"Post {'abcd'[n]} says more.") for n, a in enumerate(authors)],
    )
    result = cli("posts", source, "--format", "nt", "--invalid-author", "gone")
    creators = graph(result.out)(
        "SELECT ?t (isBlank(?who) AS ?blank) WHERE { [] sioc:content ?t; sioc:has_creator ?who }"
    )
    assert creators == [("Post a says more.", "false"), ("Post b says more.", "true")]


def test_a_short_name_that_is_also_a_word_stays_a_word(cli, tmp_path):
    texts = ["I will ask Will and @will.", "王伟说得对, willow."]
    source = page(tmp_path, ("Will", "3 May 2021", texts[0]), ("王伟", "4 May 2021", texts[1]))
    will, wang = json.loads(cli("posts", source).out)
    assert will["text"] == f"I will ask {will['author']} and @{will['author']}."
    assert wang["text"] == f"{wang['author']}说得对, willow."


@pytest.mark.parametrize(
    "heading", ["Dee Lo said:", "Originally Posted by Dee Lo", "2 hours ago, Dee Lo wrote:"]
)
def test_someone_who_is_only_quoted_is_hidden_too(cli, tmp_path, heading):
    quoting = f"<blockquote><div>{heading}</div>It sank.</blockquote>Dee Lo is wrong."
    source = page(tmp_path, ("ann", "3 May 2021", "Nurse said:"), ("bob", "4 May 2021", quoting))
    first, second = (post["text"] for post in json.loads(cli("posts", source).out))
    assert first == "Nurse said:"
    assert re.sub(r"user-\w+", "Dee Lo", second) == f"{heading}\nIt sank.\nDee Lo is wrong."
    assert "Dee" not in second


def test_keys_may_not_be_kept_with_the_pages(forum, cli, tmp_path):
    result = cli("posts", "out", "--keys", "out/keys")
    assert (result.code, result.out) == (2, "")
    assert not (tmp_path / "out/keys").exists()


def test_a_folder_may_mix_sites_and_repeat_pages(posts, tmp_path):
    expected = []
    for name, style in {"a": LISTS, "b": CARDS, "c": TABLES}.items():
        forum = Forum(style, seed=ord(name))
        expected += forum.expected
        for number, shown in enumerate([*forum.pages().values(), (forum.threads[0], 1)]):
            (tmp_path / "mixed").mkdir(exist_ok=True)
            (tmp_path / f"mixed/{name}{number}.html").write_text(forum.html(*shown))
    assert sorted((p["thread"], p["author"], p["text"]) for p in posts("mixed")) == sorted(expected)


def test_links_on_a_loose_page_are_as_written_unless_its_address_is_given(posts, tmp_path):
    source = page(
        tmp_path,
        *[(f'<a href="/u/{n}">n{n}x</a>', "3 May 2021", f"Words {n} here.") for n in range(3)],
    )
    assert posts(source)[1]["author_url"] == "/u/1"
    assert (
        posts(source, "--base-url", "forum.example/t/1")[1]["url"] == "https://forum.example/t/1#p1"
    )


@pytest.mark.parametrize(
    ("dates", "lang", "options", "first", "guessed"),
    [
        (["03/04/2021", "25/04/2021"], "en", (), "2021-04-03", False),
        (["03/04/2021", "03/25/2021"], "fr", (), "2021-03-04", False),
        (["03/04/2021", "09/04/2021", "01/05/2021"], "en", (), "2021-04-03", False),
        (["03/04/2021", "03/05/2021"], "en-GB", (), "2021-04-03", True),
        (["03/04/2021", "03/05/2021"], "en", ("--date-order", "dmy"), "2021-04-03", False),
    ],
)
def test_day_and_month_are_settled_by_evidence_or_said_to_be_a_guess(
    cli, tmp_path, dates, lang, options, first, guessed
):
    source = page(
        tmp_path, *[(f"n{n}x", d, f"Words {n} here.") for n, d in enumerate(dates)], lang=lang
    )
    result = cli("posts", source, "--real-names", *options)
    assert json.loads(result.out)[0]["date"] == first
    assert ("--date-order" in result.err) == guessed


def test_relative_dates_count_from_when_the_page_was_saved(posts, tmp_path):
    source = page(
        tmp_path, ("ann", "vor 3 Tagen", "Eins und zwei."), ("bob", "gestern", "Drei."), lang="de"
    )
    os.utime(source, (0, datetime(2020, 3, 2, 12, tzinfo=UTC).timestamp()))
    assert [post["date"] for post in posts(source)] == ["2020-02-28", "2020-03-01"]


def test_odd_addresses_and_characters_still_give_a_valid_graph(cli, tmp_path):
    odd = [
        (
            f'<a href="/u/{n} é|[%x]#a#b">n{n}x</a>',
            "3 May 2021",
            f"Some words, {n} of them \x7f\u2028>.",
        )
        for n in range(2)
    ]
    source = page(tmp_path, *odd, name="a b.html", head='<base href="http://forum.example/{x}/">')
    for name, format in [("nt", RdfFormat.N_TRIPLES), ("ttl", RdfFormat.TURTLE)]:
        ask = graph(cli("posts", source, "--format", name, "--real-names").out, format)
        assert len(ask("SELECT ?who WHERE { [] sioc:has_creator ?who }")) == 2


def test_no_posts_is_an_error_that_leaves_the_output_alone(cli, tmp_path):
    (tmp_path / "page.html").write_text("<p>Nothing here.</p>")
    (tmp_path / "posts.csv").write_text("mine")
    result = cli("posts", "page.html", "-o", "posts.csv")
    assert (result.code, (tmp_path / "posts.csv").read_text()) == (1, "mine")
    assert "No posts on 1 page" in result.err


@pytest.mark.parametrize(
    ("name", "nobody"),
    [
        ("Anonymous", True),
        ("anon42", True),
        ("Anonyme", True),
        ("Anona", False),
        ("anonkat", False),
    ],
)
def test_a_name_that_only_starts_like_anonymous_is_somebody(name, nobody):
    assert is_nobody(name) == nobody
