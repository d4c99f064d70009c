"""JSON as sites send it and people save it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from autoscrape.errors import TooLarge

Json = Any
Place = tuple[str | int, ...]  # the keys and indexes that lead to a value

# Sites put these in front so that no other site can load the reply as a script.
_GUARD = re.compile(r"\s*(?:\)\]\}',?|while\s*\(1\);|for\s*\(;;\);)")
_CALLBACK = re.compile(r"\s*(?:/\*\*/)?\s*[\w$.]{1,80}\s*\((?=\s*[\[{])")
_SPACE = re.compile(r"[\s\x1e]*")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_DEEPEST = 8  # of the wrapping around a list
_MOST_BYTES = 200 * 2**20  # it is read whole, into some twenty times as much memory


class Figure(str):
    """A number with a fraction, as it was written: a float would make 1.5 of 1.50."""

    __slots__ = ()


_DECODER = json.JSONDecoder(parse_float=Figure, parse_constant=Figure, strict=False)


def read_text(path: Path) -> str:
    if path.stat().st_size > _MOST_BYTES:
        raise TooLarge(f"The JSON is larger than the limit of {_MOST_BYTES >> 20} MiB.")
    return decode(path.read_bytes())


def decode(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def parse(text: str) -> Json:
    """An object or a list; JSON Lines give a list. Raises ValueError for anything else."""
    text = _bare(text)
    values, position = [], _skip_space(text, 0)
    while position < len(text):
        try:
            value, end = _DECODER.raw_decode(text, position)
        except RecursionError:
            raise ValueError("it is nested too deeply") from None
        if not isinstance(value, dict | list):
            raise ValueError("it holds neither an object nor a list")
        values.append(value)
        position = _skip_space(text, end)
    return _unpacked(values[0]) if len(values) == 1 else values


def opens_as_json(text: str) -> bool:
    return re.match(r'\s*(?:\{\s*["}]|\[\s*[-\d"{\[\]])', _bare(text[:400])) is not None


def _bare(text: str) -> str:
    text = text.removeprefix("\ufeff")
    if guard := _GUARD.match(text):
        return text[guard.end() :]
    if callback := _CALLBACK.match(text):
        return text[callback.end() :].rstrip().removesuffix(";").removesuffix(")")
    return text


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _unpacked(value: Json) -> Json:
    """ASP.NET services answer {"d": "..."}, with the JSON written once more as a text."""
    if isinstance(value, dict) and len(value) == 1:
        [(name, inner)] = value.items()
        if isinstance(inner, str) and opens_as_json(inner):
            with suppress(ValueError):
                return {name: parse(inner)}
    return value


def written(value: Json) -> str:
    """A value as JSON again, with its numbers as they came."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{written(k)}: {written(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(written, value)) + "]"
    return value if isinstance(value, Figure) else json.dumps(value, ensure_ascii=False)


def plain_name(name: object) -> str:
    """One spelling for total_count, totalCount and Total-Count."""
    return _NOT_ALPHANUMERIC.sub("", str(name)).lower()


def whole_number(value: Json) -> int | None:
    text = str(value).removesuffix(".0") if isinstance(value, str | int) else ""
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 16 else None


def members(value: Json, place: Place = ()) -> Iterator[tuple[Place, Json]]:
    """A value, and all that its objects hold. Lists are not entered."""
    yield place, value
    if isinstance(value, dict) and len(place) < _DEEPEST:
        for name, inner in value.items():
            yield from members(inner, (*place, name))


def value_at(value: Json, place: Place) -> Json:
    try:
        for step in place:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value
