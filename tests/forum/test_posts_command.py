"""Posts from loose pages, some of which cannot be read."""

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
