"""A table's numbers and dates as such. Its rows are read twice: to learn, then to convert."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice

from autoscrape.plan.column_types import checked_choices
from autoscrape.records.model import PLACE, PROVENANCE, Values, cell_text, unused_name
from autoscrape.text.words import fold
from autoscrape.values.columns import WAYS, ColumnEvidence, ColumnType, Doubt, Unsure

_BATCH = 2000
_WHY = {
    Doubt.MISFIT: '"{example}" is no {kind}',
    Doubt.EITHER_WAY: '"{example}" can be read in two ways',
    Doubt.BOTH_WAYS: "its {kind}s are written in two ways",
    Doubt.NO_CENTURY: '"{example}" has no century',
    Doubt.MAY_BE_CODE: '"{example}" may be no amount',
}


class TypedTable:
    def __init__(self, choices: Mapping[str, str], *, others: bool, language: str = "") -> None:
        """`choices` are by column. The `others` are decided by their values, or left as text."""
        self._choices = {fold(name): choice for name, choice in checked_choices(choices).items()}
        self._default, self._language = "" if others else "text", language
        self._evidence: dict[str, ColumnEvidence] = {}
        self._beside: dict[str, tuple[str, str]] = {}  # columns for units, and for other text
        self.types: dict[str, ColumnType] = {}
        self.unsure: dict[str, Unsure] = {}

    @property
    def names(self) -> Collection[str]:
        return self._evidence.keys()

    def learn(self, rows: Iterable[Values]) -> None:
        source = iter(rows)
        while batch := list(islice(source, _BATCH)):
            for row in batch:
                if not row.keys() <= self._evidence.keys():
                    self._evidence |= {n: self._begin(n) for n in row if n not in self._evidence}
            for name, evidence in self._evidence.items():
                if evidence.is_open:
                    evidence.add([_text(row.get(name)) for row in batch])

    def decide(self, usual: Collection[str] = ()) -> None:
        """`usual` are the ways of writing that the pages' language speaks for."""
        usual = {*usual, *(way for each in self._evidence.values() for way in each.proven_ways())}
        for name, evidence in self._evidence.items():
            match evidence.decide(usual):
                case Unsure() as unsure:
                    self.unsure[name] = unsure
                case ColumnType() as found:
                    self.types[name] = found
                    unit = "unit" if found.kind == "number" else "zone"
                    self._beside[name] = (
                        unused_name(f"{name} {unit}", self.names) if found.has_units else "",
                        unused_name(f"{name} text", self.names) if found.has_misfits else "",
                    )

    def columns(self, names: Sequence[str]) -> list[str]:
        """These, each followed by the columns that keep what its type cannot."""
        return [each for name in names for each in (name, *self._beside.get(name, ())) if each]

    def convert(self, rows: Iterable[Values]) -> Iterator[Values]:
        types, beside = self.types, self._beside
        for row in rows:
            typed: Values = {}
            for name, value in row.items():
                if name not in types:
                    typed[name] = value
                    continue
                text = _text(value)
                typed[name], unit = types[name].convert(text)
                for_unit, for_text = beside[name]
                if for_unit:
                    typed[for_unit] = unit
                if for_text:
                    typed[for_text] = text if typed[name] is None else ""
            yield typed

    def doubts(self) -> Iterator[str]:
        for name, unsure in self.unsure.items():
            why = _WHY[unsure.doubt].format(example=unsure.example[:60], kind=unsure.kind)
            is_way = unsure.doubt in (Doubt.EITHER_WAY, Doubt.BOTH_WAYS)
            choices = WAYS[unsure.kind] if is_way else [unsure.kind]
            flags = " or ".join(f'"{name}={choice}"' for choice in choices)
            yield f'"{name}" stays text: {why}. --column-type {flags} converts it.'

    def _begin(self, name: str) -> ColumnEvidence:
        choice = (
            "text"
            if name in PROVENANCE or name == PLACE
            else self._choices.get(fold(name), self._default)
        )
        return ColumnEvidence(name, choice, self._language)


def _text(value: object) -> str:
    return (value if type(value) is str else cell_text(value)).strip()
