"""Posts as a graph in SIOC and Dublin Core: site, forum, thread, post and account."""

from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256

from autoscrape.forum.export.collecting import PlacedPost
from autoscrape.forum.export.pseudonyms import Pseudonyms
from autoscrape.forum.export.rdf import Description, iri, literal, moment, term
from autoscrape.forum.reading.post import Value

Facts = list[tuple[str, str]]


def graph(entries: Iterable[PlacedPost], *, real_names: bool) -> Iterator[Description]:
    """Each entry has an absolute address, or a pseudonym, for itself and all that contains it."""
    described: set[str] = set()
    for entry in entries:
        for subject, facts in _surroundings(entry, real_names):
            if subject not in described:
                described.add(subject)
                yield subject, facts()
        yield iri(entry.post.url or ""), _post(entry)


def key_graph(pseudonyms: Pseudonyms, accounts: Iterable[tuple[str, str]]) -> Iterator[Description]:
    """Put after an export in one file, it gives every node its real address and name."""
    for url, pseudonym in pseudonyms.addresses.items():
        real = (
            ("owl:sameAs", iri(url)) if url.startswith(_ABSOLUTE) else ("rdf:value", literal(url))
        )
        yield iri(pseudonym), [real]
    for name, pseudonym in pseudonyms.names.items():
        yield _blank(pseudonym), [("rdfs:label", literal(pseudonym)), ("sioc:name", literal(name))]
    for profile, name in accounts:
        yield iri(pseudonyms.address(profile)), [("sioc:name", literal(name))]


_ABSOLUTE = ("http://", "https://", "file://")


def _surroundings(entry: PlacedPost, real_names: bool) -> Iterator[tuple[str, Callable[[], Facts]]]:
    thread, site = entry.thread, iri(entry.site)
    yield site, lambda: [("rdf:type", term("sioc:Site"))]
    parent: Facts = []
    for board in thread.boards:
        facts = [("rdf:type", term("sioc:Forum")), ("sioc:has_host", site), *parent]
        facts += [("dcterms:title", literal(board.title))] if board.title else []
        yield iri(board.url), facts.copy
        parent = [("sioc:has_parent", iri(board.url))]
    own = [("rdf:type", term("sioc:Thread")), ("dcterms:title", literal(thread.title))]
    yield iri(thread.url), lambda: [*own, *parent, ("sioc:has_space", site), *_more(thread.more)]
    if name := entry.post.author:
        called = ("sioc:name" if real_names else "rdfs:label", literal(name))
        yield _account(entry), lambda: [("rdf:type", term("sioc:UserAccount")), called]


def _post(entry: PlacedPost) -> Facts:
    post, more = entry.post, dict(entry.post.more)
    language = more.pop("sioc:content", Value("")).type
    facts = [
        ("rdf:type", term("sioc:Post")),
        ("sioc:has_container", iri(entry.thread.url)),
        ("schema:position", literal(str(entry.position), "xsd:integer")),
        ("sioc:content", literal(post.text, language if language.startswith("@") else "")),
    ]
    if post.author:
        facts.append(("sioc:has_creator", _account(entry)))
    if entry.parent_url:
        facts.append(("sioc:reply_of", iri(entry.parent_url)))
    if entry.date or post.when:
        created = moment(entry.date) if entry.date else literal(post.when.text if post.when else "")
        facts.append(("dcterms:created", created))
    return facts + _more(more)


def _account(entry: PlacedPost) -> str:
    """An author without a profile page has no address, and so is a blank node."""
    post = entry.post
    return iri(post.author_url) if post.author_url else _blank(post.author or "")


def _blank(name: str) -> str:
    return f"_:a{sha256(name.encode(errors='replace')).hexdigest()[:24]}"


def _more(values: dict[str, Value]) -> Facts:
    return [(predicate, _object(value)) for predicate, value in values.items() if value.text]


def _object(value: Value) -> str:
    if value.type == "id":
        return (
            iri(value.text) if value.text.startswith((*_ABSOLUTE, "urn:")) else literal(value.text)
        )
    dated = value.type in ("xsd:date", "xsd:dateTime")
    return moment(value.text) if dated else literal(value.text, value.type)
