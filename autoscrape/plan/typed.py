"""Text files that people type or save: plans, templates, name lists, configurations."""

from pathlib import Path

from autoscrape.errors import UsageError
from autoscrape.text.messages import cause_of


def read_text(path: str | Path) -> str:
    """The text of a file from any editor or spreadsheet, with plain line ends."""
    from autoscrape.page.markup import decode

    try:
        data = Path(path).expanduser().read_bytes()
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from None
    return decode(data, is_page=False).replace("\r\n", "\n").replace("\r", "\n")


def read_settings(path: Path, what: str) -> str:
    """The text of a file that a person wrote by hand. A large one was named by mistake."""
    if len(text := read_text(path)) > 2**20:
        raise UsageError(f"{path} is over 1 MiB, too large for {what}. Check the name.")
    return text


def unreadable(path: str | Path, error: Exception) -> UsageError:
    return UsageError(f"Cannot read {path}: {cause_of(error)}. Check the name and the folder.")
