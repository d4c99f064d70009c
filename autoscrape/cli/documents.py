"""`autoscrape documents`: a run's documents under readable names."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from autoscrape.cli.console import say


def command(
    source: Annotated[str, Argument(help="An output folder (DIR, or DIR@N).")],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FOLDER", help="A folder, or a .zip file.")
    ],
) -> None:
    """Copy a run's documents under readable names, with a CSV that ties each to its row.

    Example: autoscrape documents autoscrape-data -o filings
    """
    from autoscrape.extract.documents import documents

    report = documents(source, output)
    for line in report.lines():
        say(line)
    raise typer.Exit(report.exit_code)
