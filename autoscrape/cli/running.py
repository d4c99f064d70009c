"""What the commands that run a plan share: its searches, progress, verdict and exit code."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

import typer

from autoscrape.cli.console import say, show
from autoscrape.cli.progress import Progress
from autoscrape.errors import AutoScrapeError
from autoscrape.plan.plan import Plan
from autoscrape.run.runner import run_plan, save_plan
from autoscrape.run.summary import Summary
from autoscrape.store.model import FOLDERS


def carry_out(plan: Plan, *, plan_file: Path | None = None, **how: Any) -> NoReturn:
    """`how` goes to `run_plan`."""
    if plan.dry_run:
        from autoscrape.run.dry_run import planned_searches

        if plan_file:
            save_plan(replace(plan, dry_run=False), plan_file)
        for line in planned_searches(plan):
            show(line)
        raise typer.Exit
    if plan.export:
        from autoscrape.run.exporting import check_export

        check_export(plan)
    summary = run_in_view(plan, plan_file=plan_file, **how)
    code = summary.exit_code
    if plan.export and summary.pages and code != 1:
        from autoscrape.run.exporting import export_run

        try:
            report = export_run(plan, summary)
        except AutoScrapeError as error:
            say(f"The pages are saved, but {plan.export} was not written. {error}")
            raise typer.Exit(3) from None
        if not plan.quiet or report.lost:
            for line in replace(report, runs=[], partial=[]).lines():
                say(line)
        if not plan.quiet and report.records:
            say(f"The records are in {plan.export}.")
        if not plan.quiet and "document" in summary.pages:
            say(f"The documents are in {summary.folder / FOLDERS['document']}.")
        code = report.exit_code or code
    raise typer.Exit(code)


def run_in_view(plan: Plan, **how: Any) -> Summary:
    """`run_plan`, with its progress and its verdict on standard error."""
    with Progress(plan) as progress:
        try:
            summary = run_plan(plan, watch=progress.show, confirm=progress.ask, **how)
        except KeyboardInterrupt:
            say("Interrupted. What was saved is kept; the same command goes on from here.")
            raise
    if not plan.quiet or summary.missing:
        for line in summary.lines():
            say(line)
    return summary
