"""An xlsx workbook (ECMA-376), in which a site's text stays text.

Libraries make an object of every cell, which takes longer than extracting it.
"""

import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from html import escape
from itertools import chain, islice, product, repeat
from pathlib import Path
from string import ascii_uppercase
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from autoscrape.errors import UsageError
from autoscrape.export.spool import Spool
from autoscrape.records.model import cell_text

_SHEET_ROWS = 2**20 - 1  # below the header
_SHEET_COLUMNS = 2**14
_CELL_LENGTH = 2**15 - 1
_DAY_ZERO = datetime(1899, 12, 30)
_FIRST_DAY = 693655  # 1 March 1900; spreadsheets disagree about earlier days, or have none
_DATE_WIDTHS = {date: 12, datetime: 20}  # Excel shows ##### for a date that does not fit
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_COMPRESSION = 3  # higher levels take twice the time for a tenth less

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
# A cell's style is 0, 1 for a date, or 2 for a date and time.
_STYLES = f"""<styleSheet xmlns="{_MAIN}">
<numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/>
<numFmt numFmtId="165" formatCode="yyyy-mm-dd h:mm:ss"/></numFmts>
<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="165" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>"""
_FROZEN_HEADER = """<sheetViews><sheetView workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>
</sheetView></sheetViews>"""


def write_xlsx(tables: Mapping[str, Spool], path: Path) -> None:
    sheets = list(_sheets(tables))
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=_COMPRESSION) as book:
        for name, text in _frame([title for title, _ in sheets]).items():
            book.writestr(name, _XML + text)
        for number, (_, pieces) in enumerate(sheets, 1):
            # Only with its size known does it get the plain zip format that all programs read.
            with tempfile.TemporaryDirectory() as folder:
                with (sheet := Path(folder, "sheet")).open("w", encoding="utf-8") as out:
                    out.writelines(pieces)
                book.write(sheet, f"xl/worksheets/sheet{number}.xml")


def _sheets(tables: Mapping[str, Spool]) -> Iterator[tuple[str, Iterator[str]]]:
    """Each with its title. A table that is too long for one goes on in the next."""
    for name, table in tables.items():
        if len(table.columns) > _SHEET_COLUMNS:
            raise UsageError(f"Excel keeps only {_SHEET_COLUMNS:,} columns. Use CSV or JSON.")
        rows = chain.from_iterable(zip(*batch, strict=True) for batch in table.batches())
        for number, start in enumerate(range(0, table.length or 1, _SHEET_ROWS), 1):
            title = (name or "Records") + f" {number}" * (number > 1)
            yield title, _sheet(table, rows, min(table.length - start, _SHEET_ROWS))


def _sheet(table: Spool, rows: Iterable[Sequence[Any]], length: int) -> Iterator[str]:
    spellings = chain.from_iterable(product(ascii_uppercase, repeat=size) for size in (1, 2, 3))
    letters = list(map("".join, islice(spellings, len(table.columns) or 1)))
    widths = "".join(
        f'<col min="{place}" max="{place}" width="{_DATE_WIDTHS[kind]}" customWidth="1"/>'
        for place, kind in enumerate(table.types, 1)
        if kind in _DATE_WIDTHS
    )
    yield f'{_XML}<worksheet xmlns="{_MAIN}"><dimension ref="A1:{letters[-1]}{length + 1}"/>'
    yield _FROZEN_HEADER + (widths and f"<cols>{widths}</cols>") + "<sheetData>"
    for number, row in enumerate(chain([table.columns], islice(rows, length)), 1):
        yield f'<row r="{number}">{"".join(map(_cell, row, letters, repeat(str(number))))}</row>'
    yield "</sheetData></worksheet>"


def _cell(value: Any, column: str, row: str) -> str:
    if type(value) is not str:
        if type(value) in (int, float):
            return f'<c r="{column}{row}"><v>{value!r}</v></c>'
        if isinstance(value, date) and value.toordinal() >= _FIRST_DAY:
            if isinstance(value, datetime):
                style, days = 2, (value - _DAY_ZERO) / timedelta(days=1)
            else:
                style, days = 1, value.toordinal() - _DAY_ZERO.toordinal()
            return f'<c r="{column}{row}" s="{style}"><v>{days!r}</v></c>'
        value = cell_text(value)
    if not value:
        return ""
    if len(value) > _CELL_LENGTH:
        raise UsageError(
            f'A value that begins "{value[:40]}" is longer than the {_CELL_LENGTH:,} '
            "characters that Excel keeps in a cell. Use CSV, JSON or SQLite."
        )
    text = escape(value, False)
    if not text.isprintable():
        text = _NOT_IN_XML.sub("\ufffd", text).replace("\r", "&#13;")
    return f'<c r="{column}{row}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _frame(titles: list[str]) -> dict[str, str]:
    """The parts that say which sheets there are, by their names in the file."""
    numbers = range(1, len(titles) + 1)
    parts = {f"worksheets/sheet{n}.xml": "worksheet" for n in numbers} | {"styles.xml": "styles"}
    types = "".join(
        f'<Override PartName="/xl/{name}" ContentType="{_TYPE}.{kind}+xml"/>'
        for name, kind in ({"workbook.xml": "sheet.main"} | parts).items()
    )
    sheets = "".join(
        f'<sheet name="{escape(title)}" sheetId="{n}" r:id="rId{n}"/>'
        for n, title in enumerate(titles, 1)
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default '
        'Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        "_rels/.rels": _relations({"xl/workbook.xml": "officeDocument"}),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}">'
        f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _relations(parts),
        "xl/styles.xml": _STYLES,
    }


def _relations(parts: dict[str, str]) -> str:
    each = "".join(
        f'<Relationship Id="rId{n}" Type="{_RELATIONS}/{kind}" Target="{name}"/>'
        for n, (name, kind) in enumerate(parts.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{each}</Relationships>'
