"""What a form is for: to show information, or to make something happen.

No single sign decides. A staff directory asks for an email address, and a licence search may be
headed "Register". So the signs for and against a search are weighed, the button's words most.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from autoscrape.page.forms import labels, native
from autoscrape.page.forms import purpose_words as words
from autoscrape.page.forms.button_words import SEARCH, SHOW
from autoscrape.page.forms.buttons import fields_in_play, obvious_button, words_on, wraps_page
from autoscrape.page.forms.fields import Field
from autoscrape.page.forms.form import Form
from autoscrape.page.forms.row_actions import acts_on_rows
from autoscrape.text.vocabulary import Vocabulary, bare_words

Sign = tuple[str, float]  # a purpose, and how strongly something speaks for it
_MOST_FIELDS = 60  # a form's purpose shows in its first fields


def purpose(form: Form, filled: Sequence[Field] = ()) -> str:
    """The word "search" for a form that only shows things; else what kind of form it is.

    The kinds are login, registration, contact, subscribe, order, upload, poll, consent, change
    and other. Of a form around a whole page, the part with the `filled` fields is judged.
    """
    fields = fields_in_play(form, filled)[:_MOST_FIELDS]
    button = obvious_button(form, filled)
    pressed = [button] if button else form.buttons if len(form.buttons) == 1 else []
    says = " ".join(map(words_on, pressed))
    weights: dict[str, float] = {}
    in_fields = list(_signs_in_fields(form, fields))
    asks_little = all(field.kind in ("radio", "checkbox") for field in fields)
    suspect = asks_little or any(name != "search" for name, _ in in_fields)
    for name, weight in (
        *_signs_on_button(says),
        *in_fields,
        *_signs_around(form, fields, suspect),
    ):
        weights[name] = weights.get(name, 0) + weight
    for_search = weights.pop("search", 0)
    passwords = sum(field.kind == "password" for field in fields)
    if passwords:
        joins = passwords > 1 or weights.get("registration", 0) > weights.get("login", 0) + 2
        return "registration" if joins else "login"
    if words.ON_ROWS.find(says) and not SEARCH.find(says) and not SHOW.starts(says):
        weights["change"] = weights.get("change", 0) + 5
    if not SEARCH.find(says) and acts_on_rows(form, fields):
        return "change"
    if for_search >= sum(weights.values()):
        return "search"
    return max(weights, key=lambda name: (name != "other", weights[name]))


def _signs_on_button(says: str) -> Iterator[Sign]:
    if words.RECOVERY.find(says):
        yield "login", 5
    elif words.KEEPS.starts(says):
        yield _first(words.BUTTONS, says) or "change", 8
    elif SEARCH.find(says):
        yield "search", 5
    elif SHOW.starts(says) and not words.APPLIES_FOR.find(says):
        yield "search", 1 if says in ("go", "apply", "get") else 2
    elif deed := _first(words.BUTTONS, says):
        yield deed, 5
    elif words.SENDS_AWAY.find(says):
        yield "other", 1


def _signs_in_fields(form: Form, fields: Sequence[Field]) -> Iterator[Sign]:
    """Each kind of field counts once, however many there are."""
    strongest: dict[str, Sign] = {}
    for field in fields:
        for kind, sign in _signs_in_field(field, len(fields)):
            strongest[kind] = max(sign, strongest.get(kind, sign), key=lambda each: each[1])
    yield from strongest.values()
    kinds = Counter(field.kind for field in fields)
    if set(kinds) == {"select"}:
        yield "search", 1
    if kinds == {"radio": 1} and _method(form) == "post":
        yield "poll", 1
    if not fields:
        yield "other", 1 + (_method(form) == "post")


def _signs_in_field(field: Field, among: int) -> Iterator[tuple[str, Sign]]:
    element, control = field.element, native.control_type(field.element)
    caption = field.label[:80] if field.captions else ""
    name = bare_words(field.name.rpartition("$")[2][-60:])
    prompt = element.get("value", "")[:60] if field.kind == "text" else ""
    said = bare_words(" , ".join((caption, *labels.hints(element), prompt)))
    both = f"{said} {name}"
    if field.kind == "file":
        yield "file", ("upload", 6)
    elif control == "search" or (field.kind == "text" and words.QUERY_NAME.is_all_of(name)):
        yield "query", ("search", 3)
    elif SEARCH.find(both) or words.CRITERIA.find(both):
        yield "criterion", ("search", 2)
    if control == "textarea":
        yield "message", ("contact", 4 if words.MESSAGE.find(both) else 2)
    if field.kind == "text" and (control == "email" or words.EMAIL.find(both) or "@" in prompt):
        insists = among <= 3 or field.required
        yield "email", ("subscribe" if among <= 3 else "contact", 3 if insists else 1.5)
    if field.kind == "text" and words.ABOUT_YOU.find(said):
        yield "you", ("contact", 1.5)
    if field.kind in ("text", "select") and words.PURCHASE.find(both):
        yield "purchase", ("order", 3)
    if among == 2 and (control == "tel" or words.PHONE.find(both)) and field.required:
        yield "phone", ("contact", 1)
    if among == 1 and "captcha" in both:
        yield "captcha", ("other", 2)
    if field.kind == "text" and among <= 2 and words.USER_NAME.is_all_of(name):
        yield "user", ("login", 1)


def _signs_around(form: Form, fields: Sequence[Field], suspect: bool) -> Iterator[Sign]:
    """Signs in its address, markup and heading. Public records are about orders, votes and
    registrations, so those words count only against a form that is `suspect` already.
    """
    element = form.element
    address = re.sub(r"^(\w+:)?//[^/]*", "", element.get("action", ""))
    markup = [address[-200:], *(element.get(key, "") for key in ("id", "name", "class", "role"))]
    heading = labels.heading_before(form.page, fields[0].element) if fields else form.heading
    captions = [
        field.label[:80] for field in fields[:2] if len(fields) <= 2 and field.kind == "text"
    ]
    for text, weight in ((" ".join(markup), 2.0), (" , ".join([heading[:80], *captions]), 1.5)):
        said = bare_words(text)
        if SEARCH.find(said) or words.RECORDS.find(said):
            yield "search", weight
        if words.IN_BULK.find(said):
            yield "change", 2 * weight
        if deed := _first(words.PLACES, said) or (suspect and _first(words.TOPICS, said)):
            yield deed, weight
    if _method(form) == "get" and address.strip("#") and not address.startswith("javascript:"):
        yield "search", 1
    if not wraps_page(form) and (deed := _first(words.HIDDEN_NAMES, _hidden_names(form))):
        yield deed, 1.5


def _hidden_names(form: Form) -> str:
    inputs = islice(form.element.iter("input"), _MOST_FIELDS)
    hidden = (each for each in inputs if native.control_type(each) == "hidden")
    return bare_words(" ".join(each.get("name", "")[:40] for each in hidden))


def _method(form: Form) -> str:
    return form.element.get("method", "get").strip().lower()


def _first(vocabularies: dict[str, Vocabulary], said: str) -> str | None:
    return next((name for name, known in vocabularies.items() if known.find(said)), None)
