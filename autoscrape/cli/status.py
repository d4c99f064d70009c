"""`autoscrape status`."""

import json
from typing import Annotated

import typer

from autoscrape.cli.console import show
from autoscrape.run.summary import summarise
from autoscrape.store.files import damage
from autoscrape.store.run import Run


def command(
    source: Annotated[str, typer.Argument(metavar="DIR[@N]")] = "autoscrape-data",
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="List every search and gap, not the first few.")
    ] = False,
    verify: Annotated[
        bool, typer.Option("--verify", help="Check every saved file against its hash.")
    ] = False,
) -> None:
    """Say what a run fetched, what is missing and why. Exits 3 if something is.

    \b
    Example:
      autoscrape status autoscrape-data --verify
    """
    with Run.open(source) as run:
        summary = summarise(run, None if everything else 1000 if as_json else 20)
        damaged = [why for page in run.pages() if (why := damage(page))] if verify else []
    if as_json:
        print(json.dumps(summary.as_json() | ({"damaged": damaged} if verify else {})))
    else:
        for line in (*summary.lines(), *damaged):
            show(line)
        if verify and not damaged:
            show("Every saved file matches its hash.")
    raise typer.Exit(3 if summary.missing or damaged else 0)
