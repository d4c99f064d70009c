"""`autoscrape run`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from autoscrape.cli.options import plan_options, typed_options
from autoscrape.cli.running import carry_out
from autoscrape.plan.checks import checked
from autoscrape.plan.plan_file import load_plan


@plan_options()
def command(
    plan_file: Annotated[Path, typer.Argument(metavar="PLAN.toml", help="The plan to run.")],
    **options: Any,
) -> None:
    """Run a plan file. Options given here replace the file's.

    \b
    Example:
      autoscrape run contracts.toml --workers 2
    """
    carry_out(checked(replace(load_plan(plan_file), **typed_options(options))))
