"""`autoscrape demo`"""

import time
from typing import Annotated

import typer

from autoscrape import demo
from autoscrape.cli.console import say
from autoscrape.cli.main import main
from autoscrape.demo import tour
from autoscrape.text.commands import for_shell

SERVING_PORT = 8765


def command(
    serve: Annotated[bool, typer.Option("--serve", help="Only run the portal.")] = False,
    port: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=65535,
            metavar="N",
            help=f"The portal's port. Default: a free one; {SERVING_PORT} with --serve.",
        ),
    ] = None,
) -> None:
    """Do the whole job on a built-in portal: search it, build a template and write a CSV.

    Example: autoscrape demo
    """
    usual_port = SERVING_PORT if serve else 0
    with demo.serve(usual_port if port is None else port) as portal:
        if serve:
            say(f"The demo portal is at {portal}. Ctrl-C stops it.")
            while True:
                time.sleep(3600)
        for purpose, arguments in tour.steps(portal):
            say(f"\n# {purpose}\n$ autoscrape {for_shell(*arguments)}")
            _run(arguments)
    say(f"\nThe records are in {tour.CSV}. To try more on this portal: autoscrape demo --serve")


def _run(arguments: list[str]) -> None:
    try:
        main(arguments)
    except SystemExit as stop:
        if stop.code:
            raise
