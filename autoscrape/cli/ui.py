"""`autoscrape ui`."""

import contextlib
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from autoscrape.cli.console import say
from autoscrape.cli.options import plan_options, typed_options
from autoscrape.errors import UsageError
from autoscrape.plan.checks import plan_from
from autoscrape.plan.plan import BROWSER, PACE


@plan_options(BROWSER, PACE, without=("warc_directory", "warc_index_file"))
def command(
    folder: Annotated[
        Path, typer.Argument(help="Where runs are kept. Nothing outside it is read or written.")
    ] = Path(),
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="Default: a free one.")
    ] = 0,
    no_open: Annotated[
        bool, typer.Option("--no-open", help="Only print the address; open no browser.")
    ] = False,
    **options: Any,
) -> None:
    """Open the workbench: describe a site, run it, pick the columns and download the rows.

    \b
    Example:
      autoscrape ui
    """
    from autoscrape.ui.launch import open_browser, workbench

    plan_from({"url": "localhost", **typed_options(options)})
    try:
        folder.expanduser().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot work in {folder}: {error.strerror}. Name a folder.") from None
    with contextlib.chdir(folder.expanduser()), workbench(port, typed_options(options)) as address:
        say(f"The workbench keeps its runs in {Path.cwd()}. Ctrl-C closes it. Its address:")
        print(address, flush=True)
        if not no_open:
            open_browser(address)
        while True:
            time.sleep(3600)
