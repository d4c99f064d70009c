"""From bytes to text, from text to the DOM that a browser builds, and from that to a tree.

A DOM travels and is saved as text: every element closed, every attribute quoted. Lexbor writes it
for markup that a site sent, and the script in the browser for a rendered page.
"""

import contextlib
import re
import threading
from functools import partial

from lxml import etree
from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_body_declared_encoding, read_bom

from autoscrape import limits
from autoscrape.errors import TooLarge
from autoscrape.memory import make_room_for

_DECLARATION = re.compile(r"<meta\s[^<>]*?charset\s*=[^<>]*>", re.IGNORECASE)
_HEAD = re.compile(r"<head(\s[^>]*)?>")
# After "<!--", a script may hold a whole <script></script> without ending (HTML, 13.2.5.27).
_SCRIPT_COMMENT = rb"""<!(?=--)(?:
    (?i:<script[\s/>](?:(?!-->|</script[\s/>]).)*+(?:</script[\s/>])?) | (?!-->|</script>).
)*+"""
# What a DOM's text does not write as a start tag, escaped content and an end tag.
_IRREGULAR = re.compile(
    rb"""<(?: (?P<void>area|base|basefont|bgsound|br|col|embed|frame|hr|img|input|keygen|link|meta
                |param|source|track|wbr) (?:\ [^>]*+)?>
        | !--.*?--> | [!?][^>]*+>
        | (?P<script>script(?:\ [^>]*+)?>) (?P<code>(?:[^<]++|%s|<(?!/script>))*+)
        | (?P<start>(?P<raw>style|noscript|iframe|xmp|noembed|noframes|plaintext)(?:\ [^>]*+)?>)
            (?P<text>(?:[^<]++|<(?!/(?P=raw)>))*+)
        | (?P<mistyped>[^<>]*+<[^>]*+>)
    )"""
    % _SCRIPT_COMMENT,
    re.VERBOSE | re.DOTALL,
)
_NEWER_VOID = (b"bgsound", b"embed", b"keygen", b"source", b"track", b"wbr")
_UNUSUAL = re.compile(rb"<(?:noscript|%s)" % b"|".join(_NEWER_VOID))
# Earlier versions do not read tags as a browser does, and later ones need not report any.
_REPORTS_END_TAGS = etree.LIBXML_VERSION[:2] == (2, 14)
_EMPTY = re.compile(
    r"<(a|b|i|em|strong|u|font|small|span|div|p|[uod]l|li|d[dt]|t[dh]|label|button|ins|h[1-6]|abbr"
    r"|time|sup|blockquote|section|article|aside|nav|header|footer|form|table|select|canvas|video"
    r"|object|iframe|script|noscript|style|title|template|textarea)"
    r"""(?:\s[^<>]*["'\s])?\s?/>|<script\b.*?(?:</script|\Z)""",
    re.IGNORECASE | re.DOTALL,
)
# Lexbor's time grows with the square of the nesting. This many tags cannot cost it a second.
_HARMLESS_TAGS = 20_000
_PIECE = 8000  # characters; given all at once, libxml2 reads on past the first fault
_TOO_DEEP = ">".join("*" * (limits.NESTING + 1))


class _Libxml2(threading.local):
    """lxml's parsers and XPaths serve one thread at a time."""

    def __init__(self) -> None:
        self.parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
        # Without `huge_tree`, it reports nesting that is far short of our limit.
        self.shallow_parser = etree.HTMLParser(
            encoding="utf-8", collect_ids=False, remove_comments=True
        )
        self.too_deep = etree.XPath("boolean(" + "/*" * (limits.NESTING + 1) + ")")


_libxml2 = _Libxml2()


def decode(data: bytes, *, is_page: bool = True) -> str:
    """A file's text. UTF-8 outranks a page's <meta>, which tools that re-encode leave stale."""
    marked, mark = read_bom(data)
    if marked and mark:
        return data[len(mark) :].decode(marked, "replace")
    with contextlib.suppress(UnicodeError):
        return data.decode()
    declared = (is_page and html_body_declared_encoding(data)) or "utf-8"
    # Browsers read an undeclared page as Windows-1252.
    return data.decode("cp1252" if declared.startswith("utf") else declared, "replace")


def as_dom(markup: str) -> str:
    """The markup as a browser would hold it before any script ran: tags closed, <tbody> added."""
    source = markup.encode("utf-8", "replace")
    refuse_deep_nesting(source)
    return LexborHTMLParser(source, scripting=True).html or ""


def close_empty(html: str) -> str:
    """XML tools write `<iframe/>`, which HTML leaves open to swallow the rest of the page."""
    return _EMPTY.sub(lambda tag: f"{tag[0][:-2]}></{tag[1]}>" if tag[1] else tag[0], html)


def is_xml(markup: str) -> bool:
    """Whether it is well-formed XML, as XHTML and the output of XML tools are."""
    try:
        parser = etree.XMLParser(encoding="utf-8", resolve_entities=False)
        for start in range(0, len(markup), _PIECE):
            parser.feed(markup[start : start + _PIECE].encode("utf-8", "replace"))
        parser.close()
    except etree.XMLSyntaxError:
        return False
    return True


def tree_of(dom: str) -> etree._Element:
    """A DOM's text as a tree, element for element, without its comments.

    libxml2 is the quick way to an lxml tree, but it rearranges the elements that it knows by rules
    older than today's browsers: a <table> ends an open <a>, say. Most pages give it no cause.
    """
    make_room_for(dom)
    source = dom.encode("utf-8", "replace")
    root = _read_as_written(source)
    return _read_in_disguise(source) if root is None else root


def _read_as_written(source: bytes) -> etree._Element | None:
    """None unless libxml2 left every element in its place.

    A DOM's text closes all that it opens. So wherever libxml2 ends an element early, an end tag
    is left over, and it reports that.
    """
    if not _REPORTS_END_TAGS or not source.endswith(b"</body></html>"):
        return None
    if b"\r" in source or b"\0" in source:
        return None
    if unusual := _UNUSUAL.search(source):
        source = _IRREGULAR.sub(_usual, source)
    root = etree.fromstring(source, parser := _libxml2.shallow_parser)
    if root is None or parser.error_log or [e.tag for e in root] != ["head", "body"]:
        return None
    # To libxml2 these hold only text, where a script or an <svg> may have put elements.
    if any("<" in (e.text or "") for e in root.iter("title", "textarea", "plaintext")):
        return None
    is_nested = unusual and any(e.find(".//noscript") is not None for e in root.iter("noscript"))
    return None if is_nested else root


def _read_in_disguise(source: bytes) -> etree._Element:
    """libxml2 is given every tag under a name that it does not know, and those are put back."""
    source = _IRREGULAR.sub(_regular, source).replace(b"\r", b"&#13;")
    source = source.replace(b"<", b"<x").replace(b"<x/", b"</x").replace(b"<xhtml", b"<html", 1)
    root = etree.fromstring(source.replace(b"\0", b"<"), _libxml2.parser) if source else None
    if root is None:
        return etree.Element("html")
    etree.strip_tags(root, "body")  # libxml2's own, put around all that it does not know
    if _libxml2.too_deep(root):
        raise _too_deep()
    for element in root.iterdescendants():
        try:
            element.tag = element.tag[1:]  # type: ignore[index]
        except ValueError:  # lxml allows no quotes or brackets in a name, as in a mistyped <b">
            element.tag = "unknown"
    return root


def declare_utf8(html: str) -> str:
    """A serialised DOM whose first and only declaration in the head says UTF-8."""
    head, closing, body = html.partition("</head>")
    if not closing:
        return html
    head = _HEAD.sub(r'\g<0><meta charset="utf-8">', _DECLARATION.sub("", head), count=1)
    return head + closing + body


def tag(element: etree._Element) -> str:
    """Its tag. lxml's type also covers comments and QNames, which a page's tree never holds."""
    return str(element.tag)


def _regular(found: re.Match[bytes], *, in_noscript: bool = False) -> bytes:
    if found["void"]:
        return b"%s</%s>" % (_opening(found[0][1:]), found["void"])
    start = found["script"] or found["start"] or found["mistyped"]
    text = found["code"] or found["text"] or b""
    if found["raw"] == b"noscript" and not in_noscript:
        return _opening(start) + _IRREGULAR.sub(partial(_regular, in_noscript=True), _apart(text))
    return _opening(start) + text.replace(b"&", b"&amp;").replace(b"<", b"&lt;") if start else b""


def _usual(found: re.Match[bytes], *, in_noscript: bool = False) -> bytes:
    """As `_regular`, for only what libxml2 does not know by itself."""
    if found["void"] in _NEWER_VOID:
        return b"%s</%s>" % (found[0], found["void"])
    if found["raw"] == b"noscript" and not in_noscript:
        content = _IRREGULAR.sub(partial(_usual, in_noscript=True), _apart(found["text"]))
        return b"<" + found["start"] + content
    return found[0]


def _apart(noscript: bytes) -> bytes:
    """To a browser with scripts, a <noscript> holds text. Some sites keep their whole content
    there, so it is read as elements, but apart from the page, whose tags it cannot then disturb.
    """
    inner = as_dom(f"<body>{noscript.decode()}").partition("<body")[2].partition(">")[2]
    return inner.removesuffix("</body></html>").encode()


def _opening(rest: bytes) -> bytes:
    """In `<a href=x <b>`, "<b" is an attribute. NUL stands for its "<" while tags are renamed."""
    return b"<" + rest.replace(b"<", b"\0")


def refuse_deep_nesting(source: bytes) -> None:
    """libxml2 finds deep nesting at once, but also where a browser would close the open tags.

    So Lexbor has the last word, on ever longer beginnings of the page, which it can afford.
    """
    if source.count(b"<") <= _HARMLESS_TAGS:
        return
    rough = etree.fromstring(source, _libxml2.parser)
    if rough is None or not _libxml2.too_deep(rough):
        return
    length = _HARMLESS_TAGS
    while length < len(source):
        if LexborHTMLParser(source[:length], scripting=True).css_first(_TOO_DEEP):
            raise _too_deep()
        length *= 2


def _too_deep() -> TooLarge:
    return TooLarge(f"The page is nested deeper than the limit of {limits.NESTING} levels.")
