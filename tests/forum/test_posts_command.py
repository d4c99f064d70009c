"""Posts from loose pages, some of which cannot be read."""

import re
from pathlib import Path

import pytest

from autoscrape import limits
from tests.extract.saved import column, lines, save

POSTS = "".join(
    f'<div class="post" id="p{day}"><div class="author">{name}</div><div>{day} May 2020</div>'
    f'<div class="content">The ferry was late again, says {name}.</div></div>'
    for day, name in enumerate(["Ann", "Bob", "Cyd"], 1)
)
CONFIG = """[Threads_Info]
sioc:Thread = "//a/@href"::id

[Messages_Info]
sioc:Post = "//div[@class='post']/@id"::id
dc:creator = "//div[@class='author']"
sioc:content = "//div[@class='content']"
"""


@pytest.mark.parametrize("options", [(), ("--config", "forum.ini")])
def test_a_page_that_cannot_be_read_is_named_and_the_others_are_read(cli, options):
    save("forum.ini", CONFIG)
    save("pages/ferry.html", f"<h1>Ferry</h1>{POSTS}")
    save("pages/deep.html", "<div>" * 10 * limits.NESTING)
    Path("pages/gone.html").symlink_to("nowhere")
    done = cli("posts", "pages", "--real-names", "--format", "jsonl", *options)
    assert (done.code, column(lines(done), "author")) == (3, ["Ann", "Bob", "Cyd"])
    assert "Not read: pages/deep.html" in done.err
    assert "Not read: pages/gone.html" in done.err


def test_a_dated_text_with_an_author_that_is_in_no_post_is_reported(cli):
    remark = """<section><div><b class="username">Dee</b> <i>9 May 2020</i></div>
        <div class="message">It has been late every day for a month now, and nobody says why.</div>
        </section>"""
    save("pages/ferry.html", f"<h1>Ferry</h1><div>{POSTS}</div>{remark}")
    save("pages/whole.html", f"<h1>Bus</h1><div>{POSTS}</div><footer>{remark}</footer>")
    done = cli("posts", "pages", "--format", "jsonl")
    assert (done.code, len(lines(done))) == (3, 6)
    assert "1 text with a date and an author went unread: pages/ferry.html" in done.err
    assert "whole.html" not in done.err


@pytest.mark.parametrize("options", [(), ("--real-names",)])
def test_a_reply_in_a_tree_is_exported_with_its_parent(cli, options):
    first, second, third = re.split(r'(?=<div class="post")', POSTS)[1:]
    save("tree.html", f'<h1>Ferry</h1>{first}{second}<div class="children">{third}</div>')
    rows = lines(cli("posts", "tree.html", "--format", "jsonl", *options))
    assert [row.get("parent") for row in rows] == [None, None, 2]
    graph = cli("posts", "tree.html", "--format", "nt", *options).out
    assert re.findall(r"<(.*)> <.*#reply_of> <(.*)> ", graph) == [
        tuple(re.search(rf'<(.*)> <.*/position> "{n}"', graph)[1] for n in (3, 2))
    ]
