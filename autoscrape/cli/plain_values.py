"""Words and file names are taken as typed. Typer would load pydantic to check even those, which
takes as long as reading a page does.
"""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, get_type_hints


def spare_checks(parameters: Iterable[Any], command: object) -> None:
    kinds = get_type_hints(command)
    for parameter in parameters:
        checked = parameter.process_value
        parameter.process_value = partial(_value, parameter, kinds.get(parameter.name), checked)


def _value(parameter: Any, kind: Any, checked: Callable[..., Any], context: Any, given: Any) -> Any:
    if given is None and not parameter.required:
        return None
    if type(given) in (int, float) and given is parameter.default:
        return float(given) if kind is float else given
    if isinstance(given, str) and kind in (str, str | None):
        return given
    if isinstance(given, str) and kind in (Path, Path | None):
        return Path(given)
    if isinstance(given, list | tuple) and given and kind in (list[str], list[str] | None):
        return list(given)
    return checked(context, given)
