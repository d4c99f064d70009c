"""Text files that people type or save: plans, templates, name lists, configurations."""

from pathlib import Path

from autoscrape.errors import UsageError


def read_text(path: str | Path) -> str:
    """The text of a file from any editor or spreadsheet, with plain line ends."""
    from autoscrape.page.markup import decode

    try:
        data = Path(path).expanduser().read_bytes()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise UsageError(f"Cannot read {path}: {cause}. Check the name and the folder.") from None
    return decode(data, is_page=False).replace("\r\n", "\n").replace("\r", "\n")
