"""Taking a few of many, from all along them."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def spread(items: Sequence[T], most: int) -> list[T]:
    """At most so many: the first, and others at even steps."""
    return list(items[:: -(-len(items) // most)]) if items else []
