"""The whole job on the portal, as the commands that a user would type."""

from collections.abc import Iterator
from pathlib import Path

from autoscrape.demo.records import PERMITS
from autoscrape.store.run import Run

FOLDER = Path("autoscrape-demo")
CSV = FOLDER / "permits.csv"
_NAME = "Smith"


def steps(portal: str) -> Iterator[tuple[str, list[str]]]:
    """Each step's purpose and arguments. A step builds on what the one before it saved."""
    pages, template = str(FOLDER / "pages"), str(FOLDER / "permits.hext")
    yield (
        "Search the portal in a browser, and save every result page.",
        ["scrape", f"{portal}/permits", "--fill", f"Last name={_NAME}", "--output", pages],
    )
    with Run.open(pages) as run:
        first_page = next(run.data_pages()).path
    example = next(permit for permit in PERMITS if permit.applicant.startswith(_NAME))._asdict()
    columns = ("number", "applicant", "address", "type", "filed")
    fields = [word for name in columns for word in ("--field", f"{name}={example[name]}")]
    yield (
        "Build a template from the values of one row.",
        ["template", str(first_page), *fields, "-o", template],
    )
    yield "Extract every row.", ["extract", template, pages, "-o", str(CSV)]
