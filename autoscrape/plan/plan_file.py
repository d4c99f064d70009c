"""Plans as TOML files."""

import os
import re
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from autoscrape.errors import UsageError
from autoscrape.plan.checks import option_name, plan_from
from autoscrape.plan.plan import Plan
from autoscrape.plan.sharing import IsSecret, shareable
from autoscrape.plan.typed import read_text

_PATHS = {
    "each_row",
    "export",
    "irrelevant",
    "output",
    "relevant",
    "template",
    "terms",
    "warc_directory",
    "warc_index_file",
}


def load_plan(path: str | Path) -> Plan:
    """Relative paths in a plan start from the plan's own folder."""
    text = read_text(path)
    folder = Path(path).expanduser().parent
    try:
        return plan_from(with_paths(_parse(text), lambda file: _within(folder, file)))
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None


def plan_toml(plan: Plan, folder: str | Path = ".", secret: IsSecret | None = None) -> str:
    """The text of a plan file that is to be kept in `folder`."""
    import tomli_w

    def from_folder(file: str) -> str:
        return file if _anchored(file) else Path(os.path.relpath(file, folder)).as_posix()

    return tomli_w.dumps(with_paths(shareable(plan, secret), from_folder))


def with_paths(options: Mapping[str, Any], change: Callable[[str], str]) -> dict[str, Any]:
    """The options, with `change` made to every file and folder that they name."""

    def changed(name: str, value: Any) -> Any:
        if isinstance(value, list):
            return [changed(name, one) for one in value]
        if isinstance(value, dict) and name == "each":
            return [changed(name, f"{label}={values}") for label, values in value.items()]
        if not isinstance(value, str) or not value.strip():
            return value
        if name == "each" and (listed := re.fullmatch(r"([^=]*=\s*@)(.+)", value, re.DOTALL)):
            return listed[1] + change(listed[2].strip())
        return change(value) if name in _PATHS and "://" not in value else value

    return {key: changed(option_name(key), value) for key, value in options.items()}


def paths_in(options: Mapping[str, Any]) -> list[str]:
    found: list[str] = []

    def note(path: str) -> str:
        found.append(path)
        return path

    with_paths(options, note)
    return found


def _within(folder: Path, file: str) -> str:
    if re.search(r"[\x00-\x1f]", file):
        raise UsageError(
            f"the backslash in {file!r} was read as an escape. Write the path with / or in "
            "'single quotes'."
        )
    file = file.replace("\\", "/")
    return file if _anchored(file) else os.path.normpath(folder / file)


def _anchored(file: str) -> bool:
    return file.startswith("~") or Path(file).is_absolute()


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else ""
        # The line is not repeated back, because it may hold a password.
        raise UsageError(f"{error}. {_advice(line, str(error))}") from None


def _advice(line: str, error: str) -> str:
    if re.search("[“”„‘’«»]", line):
        return 'That line has curly quotation marks. Type straight ones: "like this".'
    if "\\" in line:
        return "Put a value with backslashes in 'single quotes', or write a path with /."
    if "overwrite" in error:
        return 'Give each key once; several values go in a list, as in fill = ["A=1", "B=2"].'
    return 'Write each option as key = "text", key = ["a", "b"], key = 5 or key = true.'
