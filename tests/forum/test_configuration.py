import json
import random

import pytest
from pyoxigraph import RdfFormat, Store

from autoscrape.errors import UsageError
from autoscrape.forum.config import load_config
from autoscrape.forum.plan import ForumPlan, load_forum_plan
from autoscrape.store.run import Run
from autoscrape.values.php_dates import read_date
from tests.support.forum_styles import TABLES
from tests.support.forums import Forum

CONFIG = """; The town's forum
proxy = ""
dateFormat = "* * d/m/Y * H:i|d/m/Y"

[Files_Info]
forumsInputList = "boards.txt"
logFileName = "logs/town_"
rdfFileName = "graph.n3"

[Threads_Info]
sioc:Thread = "//table[tr/th='Sujet']/tr/td[1]/a[1]/@href"::id
dc:title = "//table[tr/th='Sujet']/tr/td[1]/a[1]"
dc:creator = "//table[tr/th='Sujet']/tr/td[2]/a"
sioc:num_replies = "//table[tr/th='Sujet']/tr/td[3]"::xsd:integer
nextPage = "//p[starts-with(., 'Pages')]/a"::n

[Messages_Info]
sioc:Post = "//td[@rowspan]/a/@name"::id
dc:creator = "//td[@rowspan]/b"
dc:date = "//td[@rowspan]/following-sibling::td"::xsd:dateTime
sioc:content = "//tr[count(td)=1][preceding-sibling::tr]/td/text()[1]"::@fr
town:about = "//td[@rowspan]"::rdf:HTML  ; any predicate will do
nextPage = "//p[starts-with(., 'Pages')]/a"
"""


@pytest.fixture
def forum(site, tmp_path):
    forum = Forum(TABLES, site)
    (tmp_path / "town.ini").write_text(CONFIG)
    (tmp_path / "boards.txt").write_text(
        "".join(f"{forum.url(b)}\n\n" for b in forum.boards if b.threads)
    )
    return forum


def held(records):
    return sorted((post["thread"], post["author"], post["text"]) for post in records)


def test_a_configuration_crawls_its_forums_and_writes_its_graph(forum, crawl, posts, tmp_path):
    assert crawl("--config", "town.ini").code == 0
    assert held(posts()) == forum.expected
    text = (tmp_path / "graph.n3").read_text()
    store = Store()
    store.load(text.encode(), RdfFormat.N_TRIPLES)
    rows = store.query(
        """SELECT (lang(?text) AS ?language) (datatype(?about) AS ?html) (datatype(?n) AS ?number)
        WHERE { ?post <http://rdfs.org/sioc/ns#content> ?text; <urn:autoscrape:town:about> ?about;
        <http://rdfs.org/sioc/ns#has_container> [<http://rdfs.org/sioc/ns#num_replies> ?n] }"""
    )
    kinds = [tuple(value.value.rpartition("#")[2] for value in row) for row in rows]
    assert kinds == [("fr", "HTML", "integer")] * len(forum.expected)
    assert "oldbridge" not in text


def test_a_configurations_proxy_is_used(forum, crawl, tmp_path):
    (tmp_path / "town.ini").write_text(CONFIG.replace('""', f'"{forum.site.url[7:]}"', 1))
    crawl("--config", "town.ini", "--max-pages", "1")
    with Run.open(tmp_path / "out") as run:
        assert run.plan["proxy"] == forum.site.url


def test_a_second_run_fetches_only_the_thread_that_changed(forum, crawl, posts):
    crawl("--config", "town.ini")
    forum.reply(forum.threads[0])
    forum.site.log.clear()
    crawl("--config", "town.ini")
    assert [path for path in forum.asked() if "sujet" in path] == [forum.path(forum.threads[0], 3)]
    assert held(posts()) == forum.expected


@pytest.mark.parametrize("missing", range(5))
def test_a_missing_author_shifts_nothing(forum, cli, tmp_path, missing):
    thread = forum.threads[0]
    shown, gone = thread.posts[:5], thread.posts[missing]
    html = forum.html(thread).replace(
        f'"m{gone.id}"></a><b>{gone.author}</b>', f'"m{gone.id}"></a>'
    )
    (tmp_path / "page.html").write_text(html)
    records = json.loads(cli("posts", "page.html", "--config", "town.ini", "--real-names").out)
    assert [(post["author"], post["text"], post["date"]) for post in records] == [
        (None if post is gone else post.author, post.text, post.when.isoformat()) for post in shown
    ]


@pytest.mark.parametrize(
    ("text", "format", "iso"),
    [
        ("Posté le 31-05-2014 à 04:39:12", "* * d-m-Y*??H:i:s??", "2014-05-31T04:39:12"),
        ("3 févr. 2021 à 14:05", "d m Y * H:i", "2021-02-03T14:05:00"),
        ("May 3rd, 21 1:05 pm", "F jS, y g:i a", "2021-05-03T13:05:00"),
        ("le 2021.02.03", r"\l\e Y#m#d", "2021-02-03"),
        ("31/02/2021", "d/m/Y", None),
    ],
)
def test_dates_follow_php_formats(text, format, iso):
    months = [
        "janv.",
        "févr.",
        "mars",
        "avril",
        "mai",
        "juin",
        "juil.",
        "août",
        "sept.",
        "oct.",
        "nov.",
        "déc.",
    ]
    assert read_date(text, [format], months) == iso


@pytest.mark.parametrize(
    "saved",
    [
        CONFIG.replace("\n", "\r\n").encode("utf-16"),
        CONFIG.replace("_Info", "-info")
        .replace("sioc:", "sioc: ")
        .replace('"::', '" :: ')
        .encode("utf-8-sig"),
        CONFIG.replace('@href"::', '@href""::').replace("::@fr", "::fr").encode(),
        CONFIG.replace("dc:creator", "DC:Creator").replace('= ""', '= ""  # none').encode(),
        CONFIG.replace('"::xsd:integer', '::xsd:integer"').encode(),
    ],
)
def test_a_configuration_is_read_however_it_was_typed_and_saved(tmp_path, saved):
    (tmp_path / "clean.ini").write_text(CONFIG)
    (tmp_path / "other.ini").write_bytes(saved)
    assert load_config(tmp_path / "other.ini") == load_config(tmp_path / "clean.ini")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[Files_Info]", "[Files]", "line 5: there is no section"),
        ("/td[2]/a", "/td[2/a", "line 13: .* is not an XPath"),
        ("sioc:Post =", "sioc:Item =", "needs a line sioc:Post"),
        ("::@fr", "::français", "no type or language"),
        ("::n", "::a", "nextPage takes"),
        ('"* * d', '"$jan$feb|d', "names 2 months"),
        ('"graph.n3"', '"graph.n3', "no closing quotation mark"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, old, new, message):
    (tmp_path / "town.ini").write_text(CONFIG.replace(old, new))
    with pytest.raises(UsageError, match=message):
        load_config(tmp_path / "town.ini")


PLAN = ForumPlan(("https://forum.example/",), (r"/f/\d+",), (r"/t/\d+'s", "/é\t"), skip=("print",))


def test_a_plan_reads_back_as_it_was_written(tmp_path):
    (tmp_path / "forum.toml").write_text(PLAN.toml())
    assert load_forum_plan(tmp_path / "forum.toml") == PLAN


@pytest.mark.parametrize(("load", "text"), [(load_config, CONFIG), (load_forum_plan, PLAN.toml())])
def test_a_mangled_file_is_read_or_refused_with_a_message(tmp_path, load, text):
    chance, refused = random.Random(11), 0
    for _ in range(500):
        letters = list(text)
        for _ in range(chance.randint(1, 4)):
            letters[chance.randrange(len(letters))] = chance.choice(
                [*"\"'[]()=:;$|\\\n\0*{é", "", "::"]
            )
        (tmp_path / "file").write_text("".join(letters))
        try:
            load(tmp_path / "file")
        except UsageError:
            refused += 1
    assert 0 < refused < 500
