"""The `autoscrape` command: which commands there are, and how errors end them."""

import importlib
import io
import os
import signal
import sys
import threading
from difflib import get_close_matches

import typer

from autoscrape.cli.help import Command
from autoscrape.errors import AutoScrapeError
from autoscrape.memory import collect_seldom
from autoscrape.text.messages import printable

# Each is the function `command` in the module of its name, imported only when it is run.
COMMANDS = {
    "scrape": "Search a form, take a list or crawl a site. The word may be left out.",
    "run": "The same, from a plan file.",
    "inspect": "Show a page's fields and total, and a command to try.",
    "status": "Say what a run fetched, what is missing and why.",
    "retry": "Fetch only what a run is missing.",
    "extract": "Turn saved pages into a table.",
    "template": "Choose the table's columns, from an example.",
    "documents": "Copy a run's documents under readable names.",
    "diff": "Show the records added, changed and removed between two runs.",
    "forum": "Crawl a forum from any of its pages.",
    "posts": "Turn saved forum pages into posts.",
    "train": "Fit a topic scorer on your own scored pairs.",
    "ui": "Open the workbench in a browser.",
    "demo": "Do the whole job on a built-in records portal.",
}

OVERVIEW = """Scrape public records: get everything, or be told what is missing.

Start with one of these:

  autoscrape ui
      Do the whole job by clicking, in your browser. It has a site to practise on.

  autoscrape inspect example.org/search
      See the fields of a page, and get a command to try.

  autoscrape example.org/search --fill "Last name=Smith" --export people.csv
      Search the site, follow every page, and write a spreadsheet.

Usage: autoscrape URL... [OPTIONS]
       autoscrape COMMAND [OPTIONS]

Commands:
{commands}

`autoscrape scrape --help` lists the options for a search or a crawl.
Every other command has --help too, and `autoscrape --version` gives the version."""


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack a site's letters
    collect_seldom()
    _treat_ending_as_interrupt()
    try:
        _dispatch(arguments)
    except AutoScrapeError as error:
        print(printable(str(error)), file=sys.stderr)
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader of our output, such as `head`, has gone; Python would complain at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _treat_ending_as_interrupt() -> None:
    """Being told to end is the same as Ctrl-C: browsers and half-written files must go too."""
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        # The terminal was closed. Under `nohup` that is ignored, and stays so.
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
            signal.signal(signal.SIGHUP, signal.default_int_handler)


def _dispatch(arguments: list[str]) -> None:
    first = arguments[0] if arguments else "--help"
    if first == "--version":
        from importlib.metadata import version

        print("AutoScrape", version("autoscrape"))
        return
    if first in ("--help", "-h"):
        listing = "\n".join(f"  {name:<10}{job}" for name, job in COMMANDS.items())
        print(OVERVIEW.format(commands=listing))
        return
    if first not in COMMANDS and first.isalpha() and (near := get_close_matches(first, COMMANDS)):
        print(f'There is no command "{first}". Did you mean "{near[0]}"?', file=sys.stderr)
        sys.exit(2)
    name, rest = (first, arguments[1:]) if first in COMMANDS else ("scrape", arguments)
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.command(cls=Command, context_settings={"help_option_names": ["--help", "-h"]})(
        importlib.import_module(f"autoscrape.cli.{name}").command
    )
    app(rest, prog_name=f"autoscrape {name}")
