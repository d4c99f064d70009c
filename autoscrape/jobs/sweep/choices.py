"""The options of a field that are worth a search, as against "Any" and "Please select"."""

import re
from collections import Counter

from autoscrape.page.forms.fields import Field, Option
from autoscrape.text.phrases import Phrases

_ALL = Phrases(
    r"all|any|both|either|every(?:thing)?|no preference|alle[s]?|beliebig|egal|tou(?:s|t|tes)"
    r"|indifferent|tod[oa]s|cualquiera?|tutt[ie]|qualsiasi|qualquer|wszystkie|alla|vse|все|全部"
)
_PROMPT = Phrases(
    r"(?:please )?(?:select|choose|pick)(?: (?:one|an?|your|the)\b.*)?|none selected"
    r"|bitte .*wahlen|(?:veuillez )?(?:choisi|selectionne)\w*|seleccion\w*|selezion\w*|selecion\w*"
    r"|kies|wybierz|выберите|请选择"
)
_DRESSING = " -–—.…*()[]<>:_="
_NO_VALUE = re.compile(r"|0+|-1|\*|%|all|any|none|null", re.IGNORECASE)


def means_all(option: Option) -> bool:
    """ "All counties" does; "All Saints", with a value like any other, may be a place."""
    words = option.text.strip(_DRESSING)
    if _ALL.are_all_of(words):
        return True
    start, _, rest = words.partition(" ")
    unvalued = _NO_VALUE.fullmatch(option.value.strip()) or rest.islower()
    return _ALL.are_all_of(start) and bool(unvalued)


def is_placeholder(option: Option) -> bool:
    words = option.text.strip(_DRESSING)
    if not words or not option.value.strip() or _PROMPT.are_all_of(words) or means_all(option):
        return True
    dressed = option.text.startswith(("--", "<", "[")) or option.text.endswith(("...", "…"))
    prompts = _PROMPT.are_all_of(words.partition(" ")[0])
    return (dressed or prompts) and bool(_NO_VALUE.fullmatch(option.value) or (dressed and prompts))


def choices(field: Field) -> list[str]:
    """What to give the field for each of its real options: their text, or of namesakes, value."""
    if field.disabled:
        return []
    if field.kind == "checkbox":
        return ["false", "true"]
    options = {o.value: o for o in field.options if not o.disabled and not is_placeholder(o)}
    uses = Counter(option.text for option in options.values())
    return [o.text if uses[o.text] == 1 else o.value for o in options.values()]
