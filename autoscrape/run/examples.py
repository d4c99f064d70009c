"""A value for a field that the site is likely to answer, from what its page gives away."""

import re
from collections import Counter

from autoscrape.page.forms import labels
from autoscrape.page.forms.button_words import SEARCH
from autoscrape.page.forms.dates import is_date
from autoscrape.page.forms.fields import Field
from autoscrape.page.forms.form import Form
from autoscrape.page.forms.purpose_words import QUERY_NAME
from autoscrape.page.page import Page, select
from autoscrape.text.phrases import Phrases
from autoscrape.text.vocabulary import bare_words
from autoscrape.text.words import clean

_WANTS_NUMBER = Phrases(r"\b(?:number|no|nr|id|zip|code|year|amount|phone)\b|#")
_WANTS_SEVERAL = Phrases(
    r"\b(?:at least|minimum|min\.?|mindestens|au moins|al menos|almeno)(?: of)? \w+ "
    r"(?:char|letter|zeichen|buchstaben|caract|lettre|letra|caratter)"
    r"|\b\w+ or more (?:char|letter)"
)
_LEAST_LENGTHS = ("minlength", "data-val-length-min", "data-val-minlength-min")
_SEVERAL_IN_PATTERN = re.compile(r"\{(?:[2-9]|\d\d),")
_SITES_EXAMPLE = re.compile(
    r"(?:\b(?:e\. ?g\.?|z\. ?b\.|(?:p\. ?|par )ex\.|p\. ?ej\.|for example|such as)[:,]?"
    r"|\b(?:eg|ex|ej)[.:]|\b(?:example|beispiel|exemple|ejemplo|esempio):)"
    r"\s*[\"'“„«]?\s*(\w[\w' ./&#-]{0,39}?)\.*\s*(?:$|[,;()\"”“»…]|'(?!\w)| (?:or|oder|ou|o) )",
    re.IGNORECASE,
)
_COMMON_NAME = "smith"
# Software that marks its pages like this searches an index of whole words.
_SIGNS_OF_INDEX = "//link[@rel='search'] | //meta[@name='generator'] | //*[@role='search']"
_WORD = re.compile(r"\b[^\W\d_]{4,20}\b")  # many an index leaves out shorter words
_STOP_WORDS = Phrases(
    "about|also|been|from|have|here|into|more|only|other|some|such|than|that|their|them|then|there"
    "|these|they|this|were|what|when|where|which|will|with|your"
)


def example_for(field: Field, form: Form) -> str | None:
    if is_date(field):
        return "2020-01-01"
    if field.kind == "text":
        return sites_example(field) or _guess(field, form)
    if field.kind == "checkbox":
        return "true"
    offered = (option.text for option in field.options if option.value and not option.disabled)
    return next(filter(is_literal, offered), None)


def sites_example(field: Field) -> str | None:
    """The first that it suggests, or what follows "e.g." in its label or hints."""
    lists = (
        e for e in field.page.tree.iter("datalist") if e.get("id") == field.element.get("list")
    )
    suggested = (clean(o.get("value") or o.text or "") for e in lists for o in e.iter("option"))
    said = (*field.captions, labels.description(field.page, field.element))
    named = (found[1] for text in said if (found := _SITES_EXAMPLE.search(text)))
    return next(filter(is_literal, (*suggested, *named)), None)


def wants_number(field: Field) -> bool:
    return field.element.get("type") == "number" or _WANTS_NUMBER.are_in(field.label)


def _guess(field: Field, form: Form) -> str:
    if wants_number(field):
        return "2020" if "year" in field.label.lower() else "1"
    if _takes_whole_words(field) and (word := _commonest_word(field.page)):
        return word
    return _COMMON_NAME if _wants_several(field, form) else "a"


def _takes_whole_words(field: Field) -> bool:
    is_query = field.element.get("type") == "search" or QUERY_NAME.is_all_of(bare_words(field.name))
    return is_query and bool(select(field.page.tree, _SIGNS_OF_INDEX))


def _commonest_word(page: Page) -> str | None:
    counts = Counter(_WORD.findall(f"{page.title} {page.text}".lower()))
    words = (word for word, _ in counts.most_common() if not _STOP_WORDS.are_all_of(word))
    return next((word for word in words if not SEARCH.find(bare_words(word))), None)


def _wants_several(field: Field, form: Form) -> bool:
    """A validator's message is in the page from the start, though hidden."""
    element = field.element
    return (
        any(re.fullmatch("[2-9]", element.get(name, "")) for name in _LEAST_LENGTHS)
        or bool(_SEVERAL_IN_PATTERN.search(element.get("pattern", "")))
        or _WANTS_SEVERAL.are_in(clean(" ".join((form.text, *map(str, form.region.itertext())))))
    )


def is_literal(value: str) -> bool:
    """A site's words must not name the user's environment variables."""
    return bool(value) and "${" not in value
