"""Values that a template's pattern cut short, as their edges show beside those of the others."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autoscrape.page.lists.kinds import WORDY, pattern_of
from autoscrape.text.skeleton import EDGE, WORDS, Side, Skeleton, is_unbalanced

_LONGEST = 300  # characters; a longer value is a passage, whose edges follow no pattern
_USUAL = 0.6  # the share of the values that must end alike, for another ending to be odd
_MARK = 2  # tokens that make an ending


@dataclass(frozen=True)
class _Edge:
    """One end of a value."""

    value: str
    line: str
    beyond: Side  # all the tokens from there to the end of the line, less other columns' values
    splits_code: bool  # it lies inside a run of letters, figures and dashes


def cut_short(records: Sequence[tuple[str, list[str], list[str]]]) -> Iterator[tuple[str, str]]:
    """Each record is its value, its lines and all its values. Gives each value with its line."""
    placed = [
        (value, line, taken)
        for value, lines, taken in records
        if 0 < len(value) < _LONGEST and (line := _line_with(value, lines))
    ]
    skeleton = Skeleton.of([line for _, line, _ in placed])
    ends = [_edges(skeleton, *each) for each in placed]
    odd = {edge for side in zip(*ends, strict=True) for edge in _odd(side)}
    for start, end in ends:
        if start in odd or end in odd:
            yield start.value, start.line


def _line_with(value: str, lines: list[str]) -> str:
    holding = [line for line in lines if value in line]
    is_clear = len(holding) == 1 and holding[0].count(value) == 1
    return value if value in holding else holding[0] if is_clear else ""


def _edges(skeleton: Skeleton, value: str, line: str, taken: list[str]) -> tuple[_Edge, _Edge]:
    before, _, after = line.partition(value)
    for other in (other for other in taken if len(other) > 2):
        before, after = before.rpartition(other)[2], after.partition(other)[0]
    start = _splits_code(value[0] + before[:-3:-1])
    end = _splits_code(value[-1] + after[:2])
    return (
        _Edge(value, line, (*skeleton.tokens(before)[::-1], EDGE), start),
        _Edge(value, line, (*skeleton.tokens(after), EDGE), end),
    )


def _splits_code(signs: str) -> bool:
    """`signs` are the value's outermost, and the two beyond it."""
    is_number = len(signs) > 2 and signs[1] in ".," and (signs[0] + signs[2]).isdigit()
    joined = signs[0] + signs[1:].lstrip("-")[:1]
    return is_number or (len(joined) == 2 and joined.isalnum() and joined.isascii())


def _odd(edges: Sequence[_Edge]) -> Iterator[_Edge]:
    usual, count = Counter(edge.beyond[:_MARK] for edge in edges).most_common(1)[0]
    is_usual = count >= max(2, _USUAL * len(edges))
    mostly_split = sum(edge.splits_code for edge in edges) > len(edges) / 2
    some_end = any(edge.beyond[0] != WORDS for edge in edges)
    for edge in edges:
        is_wordy = pattern_of(edge.value) == WORDY
        in_brackets = is_unbalanced(edge.value) and not is_unbalanced(edge.line)
        in_code = edge.splits_code and not mostly_split
        in_phrase = edge.beyond[0] == WORDS and some_end and edge.value.count(" ") > 1
        is_early = is_usual and _comes_later(usual, edge.beyond)
        if in_brackets or in_code or (is_wordy and (in_phrase or is_early)):
            yield edge


def _comes_later(usual: Side, beyond: Side) -> bool:
    """Whether the usual ending is there too, but only after further words."""
    starts = (n for n in range(len(beyond)) if beyond[n : n + len(usual)] == usual)
    return WORDS in beyond[: next(starts, 0)]
