"""A saved page loads as the very tree that the run read, with what the browser found hidden."""

import json
import random
from dataclasses import replace

import pytest

from autoscrape.jobs.visitor import Visitor
from autoscrape.page.forms.native import owners
from autoscrape.page.page import CLOSED, HIDDEN, OWNER, REF, VALUE, Page
from autoscrape.store.model import HIDDEN_ROWS
from tests.support import pages

PASSWORD = "blockquote"  # masking it changes tags as well as text
# Appends any element to any other, which gives DOMs that no markup can express.
BUILDER = """
const made = [document.body];
for (const [tag, parent, how, text] of STEPS) {
  const element = document.createElement(tag);
  element.append(text);
  if (how === 'hidden') element.className = 'off';
  if (how === 'inline') element.style.display = 'none';
  made[parent % made.length].append(element);
  const hosts = how === 'shadow' && ['div', 'span', 'p'].includes(tag);
  made.push(hosts ? element.attachShadow({ mode: 'open' }) : element);
}
document.documentElement.insertBefore(document.createElement('aside'), document.body);
"""
TAGS = "p div span a b table tr td li h1 form select option textarea input template pre style"


@pytest.fixture
def read(monkeypatch):
    """The pages that a run saves, as it read them, by address."""
    seen, capture = {}, Visitor.capture

    def watched(visitor, content, *arguments, **about):
        seen[content.url] = content
        return capture(visitor, content, *arguments, **about)

    monkeypatch.setattr(Visitor, "capture", watched)
    return seen


def outline(page):
    """All of the tree but the head's <meta> elements and the marks of the live page."""
    meta = set(page.tree.iterfind("head/meta"))
    return [
        (
            len(list(element.iterancestors())),
            element.tag,
            sorted(pair for pair in element.items() if pair[0] not in (REF, OWNER, VALUE, CLOSED)),
            element.text,
            element.tail,
        )
        for element in page.tree.iter()
        if element not in meta
    ]


def built_by_script(seed, frames):
    rng = random.Random(seed)
    ways, texts = ["", "", "", "hidden", "inline", "shadow"], ["\nword", "a<b>&", "\r\x01", ""]
    steps = [
        (rng.choice(TAGS.split()), rng.randrange(99), rng.choice(ways), rng.choice(texts))
        for _ in range(60)
    ]
    script = pages.script(BUILDER.replace("STEPS", json.dumps(steps)))
    return pages.page(
        f"<p>Page {seed}</p>{frames}{script}", head="<style>.off{display:none}</style>"
    )


def test_pages_that_scripts_built_load_as_they_were_read(site, make_site, scrape, read):
    framed = pages.page("<p>framed<p class=x>unseen", head="<style>.x{display:none}</style>")
    sources = [each.add("/frame", framed) for each in (site, make_site())]
    frames = "".join(f'<p><iframe src="{source}"></iframe></p>' for source in sources)
    for seed in range(8):
        site.add(f"/{seed}", built_by_script(seed, frames))
    start = site.add("/", pages.page("".join(pages.link(f"/{n}", f"Part {n}") for n in range(8))))

    result = scrape(start, "--backend", "selenium", "--maxdepth", 1)

    loaded = [saved.load() for saved in result.pages("crawl") if saved.url[-1].isdigit()]
    assert len(loaded) == 8
    for page in loaded:
        assert outline(page) == outline(read[page.url])
        assert page.lines == read[page.url].lines
        assert (page.text.count("framed"), page.text.count("unseen")) == (2, 0)
        assert HIDDEN not in page.html


def test_a_masked_password_leaves_the_marks_in_place(site, scrape):
    fields = pages.field("Password", "p", 'type="password"')
    start = site.add("/", pages.page(pages.form(fields, "/in", "post", "<button>Log in</button>")))
    body = f"<blockquote>Your password is {PASSWORD}</blockquote><p class=x>unseen<p>shown"
    site.add("/in", pages.page(body, head="<style>.x{display:none}</style>"))

    result = scrape(
        start, "--first", f"fill:Password={PASSWORD}", "--first", "click:Log in", "--maxdepth", 0
    )

    [page] = [saved.load() for saved in result.pages("crawl")]
    assert page.lines[1:] == ["Your password is ********", "shown"]


def test_misnested_controls_keep_their_form(site, scrape_http):
    body = "<div><form id=f></div><input name=a></form><input name=b>"

    [saved] = scrape_http(site.add("/", pages.page(body)), "--maxdepth", 0).pages()

    page = saved.load()
    assert list(owners(page).values()) == [page.tree.find(".//form"), None]


def test_an_older_folder_hides_the_rows_that_it_names(site, scrape_http):
    body = "<table><tr><td>Ann<td>1<tr><td>Bob<td>2</table><p hidden>unseen"
    [saved] = scrape_http(site.add("/", pages.page(body)), "--maxdepth", 0).pages()

    older = replace(saved, facts={HIDDEN_ROWS: ["tr ccce9b12"]})

    assert older.load().lines[1:] == ["Ann", "1"]


def test_a_file_that_was_edited_is_read_like_any_other(site, scrape_http):
    [saved] = scrape_http(site.add("/", pages.page("<p hidden>a")), "--maxdepth", 0).pages("crawl")
    saved.path.write_text("<P>one<P>two")

    assert outline(saved.load()) == outline(Page("", "<p>one</p><p>two</p>"))
