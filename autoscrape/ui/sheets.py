"""An uploaded sheet, and which of its columns go into which of a form's fields.

The result is a plain file for --each-row, so the command on show does the same job.
"""

import csv
import io
from contextlib import suppress
from pathlib import Path
from typing import Any

from autoscrape.errors import Ambiguous, NotOnPage, UsageError
from autoscrape.page.forms.fields import Field
from autoscrape.page.forms.finding import find_field, find_option
from autoscrape.page.forms.form import Form
from autoscrape.plan.sheets import Lines, read_sheet
from autoscrape.plan.tables import SearchTable, header_line, read_table
from autoscrape.text.messages import counted, quoted
from autoscrape.ui.description import Message
from autoscrape.ui.folder import inside, keep_upload
from autoscrape.ui.preview import key_of
from autoscrape.ui.wording import reworded

IGNORED = ""
_ROWS_SHOWN = 4
_LINES_OFFERED = 6


class SheetRequest(Message):
    file: str
    look: str  # the look at the page, and the place of the form in it
    form: int
    heading: int | None = None  # the line of the headings; 0 if there are none
    matches: list[str | None] | None = None  # by column: a field's key, IGNORED, or undecided


def match_sheet(asked: SheetRequest, form: Form) -> dict[str, Any]:
    lines = read_sheet(inside(asked.file).as_posix())
    top = _heading(lines, form) if asked.heading is None else asked.heading
    body = [cells for number, cells in lines.items() if number > top and cells != lines.get(top)]
    if not lines:
        raise UsageError(f"{asked.file} is empty. It needs a search in each row.")
    used = sorted({n for cells in (lines.get(top, []), *body) for n, c in enumerate(cells) if c})
    headings, *rows = ([_cell(cells, n) for n in used] for cells in (lines.get(top, []), *body))
    matches = asked.matches or [_key_for(form, heading) for heading in headings]
    matches = (matches + [None] * len(used))[: len(used)]
    answer = {
        "file": asked.file,
        "heading": top,
        "lines": [[n, ", ".join(filter(None, lines[n]))[:60]] for n in [*lines][:_LINES_OFFERED]],
        "headings": [heading or f"Column {n}" for n, heading in enumerate(headings, 1)],
        "rows": rows[:_ROWS_SHOWN],
        "matches": matches,
    }
    try:
        file = _write(Path(asked.file).stem, answer["headings"], rows, matches)
        table = read_table(file)
        _check_choices(table, form)
    except (UsageError, NotOnPage, Ambiguous) as error:
        return answer | {"problem": reworded(str(error))}
    return answer | {"matched": file, "searches": len(table)}


def _cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _heading(lines: Lines, form: Form) -> int:
    """Above a single column, the form knows better than any guess which line is a label."""
    first = {number: list(filter(None, lines[number])) for number in [*lines][:_LINES_OFFERED]}
    if all(len(cells) == 1 for cells in first.values()):
        labels = {field.label.casefold() for field in form.fields}
        for number, (cell,) in first.items():
            if cell.casefold() in labels:
                return number
    return header_line(lines)


def _key_for(form: Form, heading: str) -> str | None:
    with suppress(NotOnPage, Ambiguous):
        return key_of(form, find_field(form, heading)) if heading else None
    return None


def _write(stem: str, headings: Any, rows: list[list[str]], matches: list[str | None]) -> str:
    if undecided := [name for name, key in zip(headings, matches, strict=True) if key is None]:
        raise UsageError(f"Choose a field for {quoted(undecided)}, or “Ignore”.")
    keys = {column: key for column, key in enumerate(matches) if key}
    if not keys:
        raise UsageError("Every column is ignored. Choose a field for at least one.")
    if len(set(keys.values())) < len(keys):
        raise UsageError("Two columns go into the same field. Change one, or ignore it.")
    text = io.StringIO()
    csv.writer(text).writerows([keys.values(), *([row[n] for n in keys] for row in rows)])
    return keep_upload(f"{stem}-searches.csv", f"sep=,\r\n{text.getvalue()}".encode())


def _check_choices(table: SearchTable, form: Form) -> None:
    for column, label in enumerate(table.labels):
        field = find_field(form, label)
        values = dict.fromkeys(row[column] for row in table.rows if row[column])
        if wrong := [value for value in values if not _takes(field, value)]:
            offered = quoted(option.text for option in field.options if option.text)
            raise UsageError(
                f'"{field.label}" has no choice for {counted(len(wrong), "value")}: '
                f"{quoted(wrong, most=5)}. Its choices are {offered}. Correct the sheet."
            )


def _takes(field: Field, value: str) -> bool:
    """A list with one entry or none is filled by a script, so only the run can tell."""
    if field.kind in ("text", "checkbox") or len(field.options) < 2:
        return True
    with suppress(NotOnPage, Ambiguous):
        return bool(find_option(field, value))
    return False
