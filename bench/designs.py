"""Unlike looks for the benchmark's site, each with the menus, styles and scripts of a real one."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from urllib.request import ProxyHandler, build_opener

WORDS = "harbour permit county licence hearing zoning notice appeal budget survey".split()  # noqa: SIM905
COLUMNS = ("Reference", "Holder", "Town", "Kind", "Status", "Filed")
TITLE, CONTENT = "@title@", "@content@"
STYLES = "".join(
    f".{word}-{n} > a:hover, .is-{word}-{n} {{ margin: {n}px; color: #{n:03} }}\n"
    for word in WORDS
    for n in range(60)
)
SCRIPTS = (
    "".join(
        f"function {word}{n}(box) {{ return box.querySelectorAll('.{word}-{n}').length }}\n"
        for word in WORDS
        for n in range(60)
    )
    + """document.documentElement.className += " js";
addEventListener("DOMContentLoaded", () => document.querySelectorAll(".toggle").forEach((toggle) =>
  toggle.addEventListener("click", () => toggle.parentNode.classList.toggle("open"))));"""
)
ASSETS = {"/site.css": ("text/css", STYLES), "/site.js": ("text/javascript", SCRIPTS)}


@dataclass(frozen=True)
class Design:
    shell: str  # a page, with TITLE and CONTENT to fill in
    frame: str  # a list, with CONTENT for its rows; their parent has the id "rows"
    row: str  # with {0} to {5} for its values
    asset: Callable[[str], tuple[str, str | bytes] | None] = ASSETS.get  # type and content

    def page(self, title: str, content: str) -> str:
        return self.shell.replace(TITLE, title).replace(CONTENT, content)

    def rows(self, rows: list[list[str]]) -> str:
        return "".join(self.row.format(*row) for row in rows)

    def listing(self, rows: list[list[str]]) -> str:
        return self.frame.replace(CONTENT, self.rows(rows))


def links(pattern: str, word: str, count: int = 10) -> str:
    return "".join(
        pattern.format(href=f"/about/{word}/{other}", text=f"{word.title()} {other}")
        for other in WORDS[:count]
    )


def table(attributes: str) -> tuple[str, str]:
    head = "".join(f'<th scope="col">{name}</th>' for name in COLUMNS)
    frame = (
        f'<table {attributes}><thead><tr>{head}</tr></thead><tbody id="rows">{CONTENT}</tbody>'
        "</table>"
    )
    return frame, "<tr>" + "".join(f"<td>{{{n}}}</td>" for n in range(6)) + "</tr>\n"


def agency() -> Design:
    """A table under a drop-down menu of 110 links, with a linked style sheet and script."""
    item = '<li><a class="dropdown-item" href="{href}">{text}</a></li>\n'
    menu = "".join(
        f'<li class="nav-item"><a class="nav-link toggle" href="/about/{word}">{word.title()}</a>'
        f'<ul class="dropdown-menu">{links(item, word)}</ul></li>'
        for word in WORDS
    )
    shell = f"""<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{TITLE}</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<link rel="stylesheet" href="/site.css"><script src="/site.js"></script>
<style>.dropdown-menu {{ display: none }} .nav-item {{ display: inline-block }}</style></head>
<body><header class="masthead"><a class="brand" href="/about">County records</a>
<nav class="navbar"><ul class="navbar-nav">{menu}</ul></nav></header>
<main class="container"><h1>{TITLE}</h1>{CONTENT}</main>
<footer><ul>{links('<li><a href="{href}">{text}</a></li>', "office")}</ul>
<p>The county clerk keeps these records.</p></footer>
<script>window.dataLayer = [{{ section: "records" }}];</script></body></html>"""
    return Design(shell, *table('class="table table-striped"'))


def cards() -> Design:
    """Cards beside a sidebar of 60 links with icons, with the styles and script in each page."""
    item = (
        '<div class="side__item"><a href="{href}" data-track="side"><svg width="8" height="8">'
        '<path d="M0 0h8v8z"/></svg><span>{text}</span></a></div>'
    )
    side = "".join(
        f'<div class="side__group"><h3 class="toggle">{word.title()}</h3>{links(item, word, 6)}'
        "</div>"
        for word in WORDS
    )
    styles, script = ("\n".join(text.splitlines()[-150:]) for text in (STYLES, SCRIPTS))
    shell = f"""<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>{TITLE}</title>
<link rel="icon" href="data:,"><style>{styles}
.layout {{ display: flex }} .card span {{ margin: 4px }}</style><script>{script}</script></head>
<body class="page"><div id="app"><div class="layout"><div class="side">{side}</div>
<div class="content"><h1>{TITLE}</h1>{CONTENT}</div></div>
<div class="legal">Open records <a href="/about/terms">Terms</a></div></div></body></html>"""
    row = (
        '<div class="card"><div class="card__body"><h4 class="card__title">{0}</h4>'
        '<p class="holder">{1}</p><div class="meta"><span class="town">{2}</span> '
        '<span class="kind">{3}</span> <span class="badge">{4}</span> <time>{5}</time></div>'
        "</div></div>\n"
    )
    return Design(shell, f'<div class="cards" id="rows">{CONTENT}</div>', row)


def old() -> Design:
    """Tables for layout, 80 links, tags left open, and no <html>, <head> or <body>."""
    item = '<TR><TD CLASS=m><FONT SIZE=2><A HREF="{href}">{text}</A></FONT>\n'
    menu = "".join(links(item, word, 8) for word in WORDS)
    shell = f"""<TITLE>{TITLE}</TITLE><LINK REL=icon HREF="data:,">
<LINK REL=stylesheet HREF=/site.css><STYLE>TD {{ font-family: Arial }}</STYLE>
<SCRIPT SRC=/site.js></SCRIPT><SCRIPT>var openedAt = new Date()</SCRIPT>
<CENTER><B>County records</B></CENTER><TABLE WIDTH=100%><TR><TD VALIGN=top><TABLE>{menu}</TABLE>
<TD VALIGN=top><H2>{TITLE}</H2>{CONTENT}</TABLE><HR><ADDRESS>The county clerk</ADDRESS>"""
    head = "".join(f"<TH>{name}" for name in COLUMNS)
    row = "<TR>" + "".join(f"<TD><FONT SIZE=2>{{{n}}}</FONT>" for n in range(6)) + "\n"
    return Design(shell, f"<TABLE BORDER=1><TR>{head}<TBODY ID=rows>{CONTENT}</TABLE>", row)


def mediawiki(wiki: str) -> Design:
    """A page of a running MediaWiki, with its own styles and scripts, around our content.

    Each file is asked of it once, so that the time of PHP is not what is measured.
    """

    @cache
    def fetch(path: str) -> tuple[str, bytes]:
        with build_opener(ProxyHandler({})).open(wiki + path) as reply:
            return reply.headers.get_content_type(), reply.read()

    def asset(path: str) -> tuple[str, bytes] | None:
        return fetch(path) if path.startswith(("/load.php", "/resources/", "/skins/")) else None

    page = fetch("/index.php?title=REC-00001")[1].decode().replace(wiki, "")
    page = re.sub(r'(?s)<table class="wikitable">.*?</p>', CONTENT, page, count=1)
    page = re.sub(r"(?<=>)REC-00001", TITLE, page).replace("REC-00001", "Records")
    return Design(page, *table('class="wikitable"'), asset)


DESIGNS = {"agency": agency, "cards": cards, "old": old}
