"""Which embedding model a crawl needs: the English one, or the one for fifty languages."""

import py3langid

from autoscrape.topic.encoder import DEFAULT_MODEL, MULTILINGUAL_MODEL
from autoscrape.topic.words import words

# Those that the multilingual model was trained on. Rarer ones only attract false guesses.
_LANGUAGES = frozenset(
    words(
        "ar bg ca cs da de el es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr "
        "ms my nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh"
    )
)
# By how much another language must be likelier than English. A lone English word often gets 6.
_CLEARLY = 8
_LAST_LATIN = "\u036f"
_SAMPLE = 2000  # characters


def model_for(*texts: str) -> str:
    """One word rarely shows its language, so give a page of the site as well as the topic."""
    foreign = any(_is_foreign(text[:_SAMPLE]) for text in texts)
    return MULTILINGUAL_MODEL if foreign else DEFAULT_MODEL


def _is_foreign(text: str) -> bool:
    letters = [letter for letter in text if letter.isalpha()]
    if sum(letter > _LAST_LATIN for letter in letters) > len(letters) / 2:
        return True
    odds = dict(py3langid.rank(text))
    return bool(max(odds.get(code, odds["en"]) for code in _LANGUAGES) - odds["en"] >= _CLEARLY)
