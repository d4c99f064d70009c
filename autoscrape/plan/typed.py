"""Text files that people type or save: plans, templates, name lists, configurations."""

from pathlib import Path

from autoscrape.errors import UsageError


def read_text(path: str | Path) -> str:
    """The text of a file from any editor or spreadsheet, with plain line ends."""
    from bs4.dammit import UnicodeDammit

    try:
        data = Path(path).expanduser().read_bytes()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise UsageError(f"Cannot read {path}: {cause}. Check the name and the folder.") from None
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")
