"""RDF terms, and the two ways of writing them: N-Triples and Turtle."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from urllib.parse import quote

Description = tuple[str, list[tuple[str, str]]]  # a subject, with its predicates and objects

_DUBLIN_CORE = "http://purl.org/dc/terms/"
PREFIXES = {
    "sioc": "http://rdfs.org/sioc/ns#",
    "dcterms": _DUBLIN_CORE,
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "schema": "https://schema.org/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "nie": "http://www.semanticdesktop.org/ontologies/2007/01/19/nie#",
}
_SHORTENED = re.compile(f"<({'|'.join(map(re.escape, PREFIXES.values()))})([A-Za-z]\\w*)>$")
_PREFIX_OF = {namespace: prefix for prefix, namespace in PREFIXES.items()}
_PLAIN_IRI = re.compile(r"[\w:/?&=.~+,;@-]*(?:#[\w:/?&=.~+,;@-]*)?", re.ASCII)
_AUTHORITY = re.compile(r"\w+://[^/?#]*")
_TO_ESCAPE = re.compile('["\\\\\x00-\x1f\x7f-\x9f\u2028\u2029]')
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n"}


def iri(address: str) -> str:
    """Browsers accept characters in an address that RDF does not."""
    if not _PLAIN_IRI.fullmatch(address):
        host = found[0] if (found := _AUTHORITY.match(address)) else ""
        parts = re.sub("%(?![0-9A-Fa-f]{2})", "%25", address[len(host) :]).split("#", 1)
        rest = (quote(part, safe="%:/?&=~+,;@!$'()*", errors="replace") for part in parts)
        address = quote(host, safe="%:/@[]") + "#".join(rest)
    return f"<{address}>"


@cache
def term(name: str) -> str:
    """A name such as "sioc:Post". A prefix of a user's own gets a namespace of its own."""
    if name.startswith("<"):
        return iri(name[1:-1])
    prefix, _, local = name.partition(":")
    known = _DUBLIN_CORE if prefix == "dc" else PREFIXES.get(prefix)
    return iri(f"{known or f'urn:autoscrape:{prefix}:'}{local}")


def literal(text: str, type: str = "") -> str:
    """`type` is a datatype, or "@" and a language."""
    escaped = _TO_ESCAPE.sub(lambda m: _ESCAPES.get(m[0]) or f"\\u{ord(m[0]):04X}", text)
    return f'"{escaped}"' + (type if type[:1] in ("", "@") else f"^^{term(type)}")


def moment(iso: str) -> str:
    return literal(iso, {7: "xsd:gYearMonth", 10: "xsd:date"}.get(len(iso), "xsd:dateTime"))


def ntriples(descriptions: Iterable[Description]) -> Iterator[str]:
    for subject, facts in descriptions:
        yield from (f"{subject} {term(predicate)} {value} .\n" for predicate, value in facts)


def turtle(descriptions: Iterable[Description]) -> Iterator[str]:
    yield from (f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in PREFIXES.items())
    for subject, facts in descriptions:
        lines = (f"{_short(term(predicate))} {_short(value)}" for predicate, value in facts)
        yield f"\n{subject}\n    " + " ;\n    ".join(lines) + " .\n"


def _short(written: str) -> str:
    found = _SHORTENED.search(written, max(len(written) - 100, 0))
    return f"{written[: found.start()]}{_PREFIX_OF[found[1]]}:{found[2]}" if found else written
