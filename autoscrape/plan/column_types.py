"""What is typed after --column-type."""

from collections.abc import Iterable, Mapping

from autoscrape.errors import UsageError
from autoscrape.text.messages import quoted

CHOICES = ("text", "number", "point", "comma", "date", "DMY", "MDY")


def parse_column_types(texts: Iterable[str]) -> dict[str, str]:
    choices = {}
    for text in texts:
        name, _, choice = text.rpartition("=")
        if not name.strip():
            raise UsageError(f'--column-type cannot read "{text}". Write COLUMN=TYPE: "Zip=text".')
        choices[name.strip()] = choice
    return checked_choices(choices)


def checked_choices(choices: Mapping[str, str]) -> dict[str, str]:
    """The user's type for each column, in our spelling."""
    known = {choice.lower(): choice for choice in CHOICES}
    for name, choice in choices.items():
        if str(choice).strip().lower() not in known:
            raise UsageError(f'"{choice}" is no type for "{name}". Use one of {quoted(CHOICES)}.')
    return {name: known[choice.strip().lower()] for name, choice in choices.items()}
