"""`autoscrape extract`: saved pages to records."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from autoscrape.cli.console import say

RUNS = "Output folders"

Output = Annotated[
    Path | None, Option("--output", "-o", metavar="FILE", help="Default: standard output.")
]
Format = Annotated[
    str | None,
    Option(
        metavar="NAME", help="json, jsonl, csv, xlsx, parquet or sqlite. Default: by -o's ending."
    ),
]
Subset = Annotated[
    bool, Option("--subset", help="The template is meant to take only some of the rows.")
]
Types = Annotated[bool, Option("--types", help="Give numbers, money and dates as such.")]
ColumnTypes = Annotated[
    list[str] | None,
    Option(metavar="COLUMN=TYPE", help="text, number, point, comma, date, DMY or MDY. Repeatable."),
]


def command(
    template: Annotated[str, Argument(help='A Hext file, or "auto" for the automatic table.')],
    sources: Annotated[
        list[str], Argument(help="Output folders (DIR, or DIR@N), folders of pages, or pages.")
    ],
    output: Output = None,
    format: Format = None,
    subset: Subset = False,
    types: Types = False,
    column_type: ColumnTypes = None,
    column: Annotated[
        list[str] | None,
        Option(metavar="NAME[=NEW]", help="Put this column first, or rename it too. Repeatable."),
    ] = None,
    leave_out: Annotated[
        list[str] | None, Option(metavar="NAME", help="A column not to export. Repeatable.")
    ] = None,
    list_name: Annotated[
        str, Option("--list", metavar="NAME", help="With auto: take this list as the main one.")
    ] = "",
    base_url: Annotated[
        str, Option(metavar="URL", help="The address of loose pages, to make links absolute.")
    ] = "",
    workers: Annotated[
        int | None, Option(min=1, metavar="N", help="Processes. Default: one a core, up to 8.")
    ] = None,
    timeout: Annotated[
        float,
        Option(min=0.01, max=86400, metavar="SECONDS", help="Skip a page that takes longer."),
    ] = 60,
    only: Annotated[
        Literal["results", "details"] | None,
        Option(help="Read one kind of a search's pages.", rich_help_panel=RUNS),
    ] = None,
    join: Annotated[
        bool,
        Option("--join", help="Name each row's detail page and documents.", rich_help_panel=RUNS),
    ] = False,
    details: Annotated[
        str | None,
        Option(
            metavar="TEMPLATE",
            help='Join, and add what this template (or "auto") reads on the detail page.',
            rich_help_panel=RUNS,
        ),
    ] = None,
    keep_repeats: Annotated[
        bool,
        Option("--keep-repeats", help="Give a row each time it was seen.", rich_help_panel=RUNS),
    ] = False,
    all_fields: Annotated[
        bool,
        Option(
            "--all-fields", help="Also fields that the page did not show.", rich_help_panel=RUNS
        ),
    ] = False,
    raw_links: Annotated[
        bool,
        Option("--raw-links", help="Leave links as the page wrote them.", rich_help_panel=RUNS),
    ] = False,
    min_relevance: Annotated[
        float | None,
        Option(
            min=0,
            max=1,
            metavar="X",
            help="Only a topic crawl's pages that score at least X.",
            rich_help_panel=RUNS,
        ),
    ] = None,
) -> None:
    """Turn saved pages into records, and say what the template missed.

    Example: autoscrape extract people.hext autoscrape-data -o people.csv
    """
    from autoscrape.extract.api import export
    from autoscrape.extract.arranging import parse_columns
    from autoscrape.plan.column_types import parse_column_types

    report = export(
        template,
        list(sources),
        output,
        format,
        subset=subset,
        types=types,
        column_types=parse_column_types(column_type or ()),
        columns=parse_columns(column or ()),
        leave_out=leave_out or (),
        list=list_name,
        base_url=base_url,
        workers=workers,
        timeout=timeout,
        only=only,
        join=join,
        details=details,
        keep_repeats=keep_repeats,
        all_fields=all_fields,
        raw_links=raw_links,
        min_relevance=min_relevance,
    )
    for line in report.lines():
        say(line)
    raise typer.Exit(report.exit_code)
