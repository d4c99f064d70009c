"""`autoscrape forum`: from any page of a forum to all of its threads."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from autoscrape.cli.console import say
from autoscrape.cli.options import plan_of, plan_options
from autoscrape.cli.posts import POSTS, DateOrder, InvalidAuthors, KeysFolder, RealNames
from autoscrape.cli.running import run_in_view
from autoscrape.plan.plan import BROWSER, OUTPUT, PACE


@plan_options(
    BROWSER,
    PACE,
    OUTPUT,
    "first",
    "max_pages",
    without=("export", "template", "all_fields", "types", "column_type", "save_graph"),
)
def command(
    url: Annotated[str | None, Argument(help="Any page of the forum.")] = None,
    plan_file: Annotated[
        Path | None,
        Option(
            "--plan", metavar="FILE", help="Default: forum.toml in the output folder, or learn."
        ),
    ] = None,
    config: Annotated[
        Path | None, Option(metavar="FILE", help="Go by this Vigi4Med configuration's XPaths.")
    ] = None,
    learn_only: Annotated[
        bool, Option("--learn-only", help="Write the plan, to look at or edit, and stop.")
    ] = False,
    refetch: Annotated[
        bool, Option("--refetch", help="Fetch every page again, to see posts that were edited.")
    ] = False,
    delay_between: Annotated[
        list[str] | None,
        Option(
            metavar="HH:MM-HH:MM=SECONDS",
            help="The delay at these times of your day. Repeatable.",
            rich_help_panel=PACE,
        ),
    ] = None,
    export: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also write the posts to this file.", rich_help_panel=POSTS),
    ] = None,
    real_names: RealNames = False,
    keys: KeysFolder = None,
    invalid_authors: InvalidAuthors = None,
    date_order: DateOrder = None,
    **options: Any,
) -> None:
    """Crawl a forum from any of its pages. A later run fetches only what has changed.

    Example: autoscrape forum forum.example.org/thread/42 --export posts.csv
    """
    from autoscrape.forum.export.api import Export, export_posts
    from autoscrape.forum.hours import parse_hours
    from autoscrape.forum.run import Forum, verdict_line
    from autoscrape.run.runner import folder_of
    from autoscrape.store.run import Run

    forum = Forum.named(url, plan_file, config)
    plan = plan_of(forum.urls, options | {"proxy": options["proxy"] or forum.proxy})
    hours = [parse_hours(typed) for typed in delay_between or ()]
    target = None if learn_only else export or forum.rdf_file
    format = "nt" if target and not export else None
    wanted = Export(target, format, real_names, keys, invalid_authors or (), date_order)
    wanted.check([folder_of(plan)])
    summary = run_in_view(plan, **forum.how(plan, hours, learn_only=learn_only, refetch=refetch))
    code = summary.exit_code
    with Run.open(summary.source) as run:
        lines = list(filter(None, [verdict_line(run)]))
    if target and lines:
        report = export_posts([summary.source], wanted)
        lines, code = [*lines, *report.lines], code or report.exit_code
    for line in [] if plan.quiet else lines:
        say(line)
    raise typer.Exit(code)
