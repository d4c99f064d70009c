"""`autoscrape retry`."""

from typing import Annotated, Any

import typer

from autoscrape.cli.options import plan_options, typed_options
from autoscrape.cli.running import carry_out
from autoscrape.errors import UsageError
from autoscrape.plan.checks import plan_as_stored, plan_from
from autoscrape.plan.plan import BROWSER, PACE
from autoscrape.store.run import Run


@plan_options(BROWSER, PACE, "yes", "quiet", "loglevel")
def command(
    source: Annotated[str, typer.Argument(metavar="DIR[@N]", help="The run to take up again.")],
    **options: Any,
) -> None:
    """Fetch only what a run is missing. Options given here replace the run's.

    \b
    Example:
      autoscrape retry autoscrape-data --delay 2 --show-browser
    """
    with Run.open(source) as run:
        stored, number, folder = run.plan, run.number, run.folder
        own_command = run.note("command")
    if own_command:
        raise UsageError(f"To take this run up again, repeat its `{own_command}` command.")
    stored = {name: value for name, value in stored.items() if name not in ("quiet", "loglevel")}
    if not plan_as_stored(stored).posts_output:
        stored["output"] = str(folder)
    carry_out(plan_from(stored | typed_options(options)), retry=number)
