"""`autoscrape scrape`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from autoscrape.cli.options import plan_of, plan_options


@plan_options()
def command(
    urls: Annotated[list[str], typer.Argument(metavar="URL...", help="Where to begin.")],
    save_plan: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write these options to a plan file, for `run`."),
    ] = None,
    **options: Any,
) -> None:
    """Crawl a site, or search a form, and save every page. The same command resumes a run.

    \b
    Examples:
      autoscrape example.org/reports --maxdepth 2 --only-links PDF
      autoscrape example.org/search --first "click:I agree" --fill "Last name=Smith"
      autoscrape example.org/search --each "Vendor={A..Z}%" --export contracts.csv
    """
    from autoscrape.cli.running import carry_out

    carry_out(plan_of(urls, options), plan_file=save_plan)
