"""`autoscrape diff`: what changed between two runs."""

from typing import Annotated

import typer
from typer import Argument, Option

from autoscrape.cli.console import say, show
from autoscrape.cli.extract import ColumnTypes, Format, Output, Subset, Types


def command(
    old: Annotated[str, Argument(help="An output folder (DIR@N), pages, or an exported file.")],
    new: Annotated[
        str | None, Argument(help="Likewise. Without it, the last two runs in OLD are compared.")
    ] = None,
    template: Annotated[
        str | None, Option(metavar="FILE", help="A Hext file. Default: the automatic table.")
    ] = None,
    details: Annotated[
        str | None,
        Option(
            metavar="TEMPLATE", help='Also compare what this (or "auto") reads on detail pages.'
        ),
    ] = None,
    key: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help='What identifies a record, or "auto". Repeatable.'),
    ] = None,
    ignore: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="A column not to compare. Repeatable.")
    ] = None,
    subset: Subset = False,
    types: Types = False,
    column_type: ColumnTypes = None,
    output: Output = None,
    format: Format = None,
) -> None:
    """Show the records added, changed and removed: a line each, or records with -o or --format.

    Example: autoscrape diff autoscrape-data@1 autoscrape-data@2 --key licence
    """
    from autoscrape.export.files import write
    from autoscrape.extract.api import refuse_to_overwrite
    from autoscrape.extract.comparing.diff import Diff
    from autoscrape.plan.column_types import parse_column_types

    if output:
        refuse_to_overwrite(output, [old, new, template, details])
    diff = Diff(
        old,
        new,
        template=template,
        details=details,
        key=key or (),
        ignore=ignore or (),
        subset=subset,
        types=types,
        column_types=parse_column_types(column_type or ()),
    )
    if output or format:
        write((change.as_record() for change in diff), output, format, ["_change"])
    else:
        for change in diff:
            show(diff.describe(change))
    for line in diff.summary():
        say(line)
    raise typer.Exit(diff.exit_code)
