"""One field set to one value, and the steps taken before or after a search."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Setting:
    """`label` is the field's visible label or, when `by_index`, its place, as in "i:0"."""

    label: str
    value: str
    by_index: bool = False

    def __str__(self) -> str:
        return f"{self.label}={self.value}"


@dataclass(frozen=True)
class Step:
    action: Literal["click", "fill"]
    label: str
    value: str = ""
