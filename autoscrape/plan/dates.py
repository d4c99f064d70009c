"""A column of dates in a sweep's file, however a spreadsheet spelled them."""

from datetime import time

from autoscrape.errors import UsageError
from autoscrape.values.dates import column_orders, whole_date

_WAY_OUT = "Write the dates as YYYY-MM-DD, or put ' before one to have it typed as it stands."


def iso_dates(cells: dict[str, int], source: str) -> dict[str, str]:
    """Each cell's date as YYYY-MM-DD, or nothing for another column. `cells` gives their lines."""
    dates = {}
    for cell in cells:
        written = whole_date(cell)
        # Spreadsheets add midnight to a day. Any other time is the user's, and is typed as it is.
        if not written or not written.days("DMY", "MDY") or written.clock() not in (None, time()):
            return {}
        dates[cell] = written
    orders = column_orders(dates.values())
    for cell, written in dates.items():
        if not orders and not written.days("DMY"):
            doubt = "has its month first, and other dates there have their day first"
        elif orders and not written.has_century:
            doubt = "does not say its century"
        elif orders and len(written.days(*orders)) > 1:
            doubt = f"could be {min(written.days('DMY'))} or {min(written.days('MDY'))}"
        else:
            continue
        raise UsageError(f'{source}, line {cells[cell]}: "{cell}" {doubt}. {_WAY_OUT}')
    return {cell: str(min(written.days(*orders))) for cell, written in dates.items()}
