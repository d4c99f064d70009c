"""From bytes to text, and from text to the one form of HTML that is saved."""

import re

from lxml import etree
from selectolax.lexbor import LexborHTMLParser

_DECLARATION = re.compile(r"<meta\s[^<>]*?charset\s*=[^<>]*>", re.IGNORECASE)
_HEAD = re.compile(r"<head(\s[^>]*)?>")


def decode(data: bytes) -> str:
    """A saved page's text. UTF-8 outranks its <meta>, which tools that re-encode leave stale."""
    from bs4.dammit import EncodingDetector, UnicodeDammit

    # Browsers read undeclared pages and Latin-1 as Windows-1252; references keep its extra letters.
    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    encodings = ["utf-8", declared or "windows-1252", "windows-1252"]
    guess = UnicodeDammit(data, user_encodings=encodings, is_html=True, smart_quotes_to="xml")
    return guess.unicode_markup or ""


def as_dom(markup: str) -> str:
    """The markup as a browser would hold it before any script ran: tags closed, <tbody> added."""
    return LexborHTMLParser(markup, scripting=True).html or ""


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
