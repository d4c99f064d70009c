"""The terms related to a topic, from a SKOS vocabulary or a file of synonyms."""

import re
from pathlib import Path

from autoscrape.errors import UsageError
from autoscrape.plan.sheets import read_sheet
from autoscrape.plan.typed import read_text
from autoscrape.text.messages import cause_of
from autoscrape.topic.words import stems

_SKOS_FORMATS = {".ttl": "turtle", ".nt": "nt", ".rdf": "xml", ".xml": "xml", ".owl": "xml"}
_BETWEEN_TERMS = re.compile(r"[,;|\t]|=>")


def related_terms(topic: str, path: str) -> list[str]:
    if Path(path).suffix.lower() in (".json", ".jsonld"):
        raise UsageError(f"{path} is in a format that is not read. Export it as Turtle or RDF/XML.")
    format = _SKOS_FORMATS.get(Path(path).suffix.lower())
    terms = _from_skos(topic, path, format) if format else _from_synonyms(topic, path)
    if not terms:
        raise UsageError(
            f'{path} has no term that occurs in "{topic}". Add the topic to the file, or word it '
            "as the file does."
        )
    return sorted({topic, *filter(stems, terms)})


def _from_synonyms(topic: str, path: str) -> list[str]:
    """Each line is a group of terms. If most lines have just one, all are about the topic."""
    lines = ("\t".join(cells).partition("#")[0] for cells in read_sheet(path).values())
    groups = [[t.strip() for t in _BETWEEN_TERMS.split(line) if stems(t)] for line in lines]
    sizes = [len(group) for group in groups if group]
    is_list = sizes.count(1) > len(sizes) / 2
    wanted = (group for group in groups if is_list or any(_occurs(term, topic) for term in group))
    return [term for group in wanted for term in group]


def _from_skos(topic: str, path: str, format: str) -> list[str]:
    """The labels of the topic's concepts, of all below them, and of their next neighbours."""
    from rdflib import SKOS, Graph
    from rdflib.paths import ZeroOrMore

    text = read_text(path)
    try:
        graph = Graph().parse(data=text, format=format)
    except Exception as error:  # each of rdflib's parsers has its own
        raise UsageError(f"{path} is not valid RDF ({cause_of(error)}). Export it again.") from None
    label = SKOS.prefLabel | SKOS.altLabel | SKOS.hiddenLabel
    below = (SKOS.narrower | ~SKOS.broader) * ZeroOrMore
    near = below | SKOS.broader | ~SKOS.narrower | SKOS.related | ~SKOS.related
    named = {concept for concept, name in graph.subject_objects(label) if _occurs(str(name), topic)}
    return [str(name) for concept in named for name in graph.objects(concept, near / label)]


def _occurs(term: str, topic: str) -> bool:
    return f" {' '.join(stems(term))} " in f" {' '.join(stems(topic))} "
