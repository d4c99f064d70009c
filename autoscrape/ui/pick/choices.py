"""The columns as the user chose them. The template is made from these, and from nothing else."""

from typing import Self

from pydantic import BaseModel, ConfigDict

from autoscrape.errors import UsageError
from autoscrape.records.model import unused_name
from autoscrape.templates.builder.build import check_name
from autoscrape.templates.syntax import outline

_MOST_UNDOS = 100


class _Value(BaseModel):
    model_config = ConfigDict(frozen=True)


class Spot(_Value):
    """A click."""

    file: str
    element: int
    link: bool = False  # its address is meant, not its text


class Choice(_Value):
    name: str
    first_name: str  # the template is built under this, so that renaming changes no value
    in_base: bool = False
    spots: tuple[Spot, ...] = ()


class Choices(_Value):
    base: str = ""  # a template that was typed, or the automatic one
    columns: tuple[Choice, ...] = ()

    @classmethod
    def of(cls, base: str) -> Self:
        columns = (Choice(name=n, first_name=n, in_base=True) for n in outline(base).columns)
        return cls(base=base, columns=tuple(columns))

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def having(self, name: str, spot: Spot) -> "Choices":
        """With a new column, or a further example of one."""
        if name not in self.names:
            check_name(name)
            first = unused_name(name, [column.first_name for column in self.columns])
            return self._with([*self.columns, Choice(name=name, first_name=first, spots=(spot,))])
        return self._changed(name, spots=(*self._column(name).spots, spot))

    def renamed(self, old: str, new: str) -> "Choices":
        check_name(new)
        if new != old and new in self.names:
            raise UsageError(f'There is already a column named "{new}". Choose another name.')
        return self._changed(old, name=new)

    def without(self, name: str) -> "Choices":
        gone = self._column(name)
        return self._with([column for column in self.columns if column is not gone])

    def _column(self, name: str) -> Choice:
        if name not in self.names:
            raise UsageError(f'"{name}" was renamed or removed in another tab. Reload this one.')
        return self.columns[self.names.index(name)]

    def _changed(self, old: str, /, **changes: object) -> "Choices":
        it = self._column(old)
        return self._with([c.model_copy(update=changes) if c is it else c for c in self.columns])

    def _with(self, columns: list[Choice]) -> "Choices":
        base = self.base if any(column.in_base for column in columns) else ""
        return Choices(base=base, columns=tuple(columns))


class State(_Value):
    choices: Choices = Choices()
    text: str = ""  # the template that they gave
    notes: tuple[str, ...] = ()
    typed: bool = False


class History(BaseModel):
    """The columns now, and as they were before each change."""

    states: list[State] = [State()]

    @property
    def now(self) -> State:
        return self.states[-1]

    def add(self, state: State) -> None:
        if state.typed and self.now.typed:
            self.states[-1] = state  # one Undo takes back all that was typed in a row
        elif state.choices != self.now.choices:
            self.states = [*self.states[-_MOST_UNDOS:], state]

    def undo(self) -> None:
        self.states = self.states[:-1] or self.states

    def follow(self, text: str) -> None:
        """The template's file has the last word, since any editor may have changed it."""
        if text.strip() != self.now.text.strip():
            self.states.append(State(choices=Choices.of(text), text=text))
