"""The columns of a table in the user's order, under her names, less those that she left out."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from autoscrape.errors import UsageError
from autoscrape.records.model import PROVENANCE, Values
from autoscrape.text.messages import quoted


@dataclass(frozen=True)
class Arrangement:
    """A column that it does not name is kept, so that one which a site adds is never lost."""

    first: Mapping[str, str] = field(default_factory=dict)  # in order, each with its new name
    leave_out: Collection[str] = ()

    def __bool__(self) -> bool:
        return bool(self.first or self.leave_out)

    def names(self, columns: Iterable[str]) -> dict[str, str]:
        """Those of the columns that stay, in order, each with the name that it gets."""
        kept = {name: name for name in columns if name not in self.leave_out}
        names = {name: new for name, new in self.first.items() if name in kept}
        names |= {name: name for name in kept if name not in names}
        if len(set(given := list(names.values()))) < len(names):
            twice = quoted(name for name in given if given.count(name) > 1)
            raise UsageError(f"Two columns would be named {twice}. Choose another name.")
        return names

    def applied(self, row: Values) -> Values:
        return {new: row[name] for name, new in self.names(row).items()}

    def beside(self, row: Values) -> Values:
        """A row of another table, which shares only the columns that say where it is from."""
        return {n: v for n, v in row.items() if n not in PROVENANCE or n not in self.leave_out}

    def check(self, columns: Collection[str]) -> None:
        """A misspelt name would let out a column that was meant to stay private."""
        if unknown := [name for name in (*self.first, *self.leave_out) if name not in columns]:
            raise UsageError(f"There is no column {quoted(unknown)}. Use one of {quoted(columns)}.")


def parse_columns(texts: Iterable[str]) -> dict[str, str]:
    """What is typed after --column: NAME, or NAME=NEW."""
    pairs = (text.partition("=") for text in texts)
    return {name.strip(): new.strip() or name.strip() for name, _, new in pairs}
