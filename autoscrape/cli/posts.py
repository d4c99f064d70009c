"""`autoscrape posts`: saved forum pages to posts."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from autoscrape.cli.console import say
from autoscrape.cli.extract import Output

POSTS = "Posts"
RealNames = Annotated[
    bool, Option("--real-names", help="Keep names and addresses.", rich_help_panel=POSTS)
]
KeysFolder = Annotated[
    Path | None,
    Option(
        "--keys",
        metavar="DIR",
        help="Where the secret and the keys to pseudonyms are kept. Default: with your settings.",
        rich_help_panel=POSTS,
    ),
]
InvalidAuthors = Annotated[
    list[str] | None,
    Option(
        "--invalid-author",
        metavar="NAME",
        help="A name that this forum gives to all guests or deleted accounts. Repeatable.",
        rich_help_panel=POSTS,
    ),
]
DateOrder = Annotated[
    Literal["DMY", "MDY", "YMD"] | None,
    Option(
        "--date-order",
        metavar="ORDER",
        case_sensitive=False,
        help="DMY, MDY or YMD, for dates such as 03/04/20. Default: what the other dates show.",
        rich_help_panel=POSTS,
    ),
]


def command(
    sources: Annotated[
        list[str], Argument(help="Output folders (DIR, or DIR@N), folders of pages, or pages.")
    ],
    output: Output = None,
    format: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="json, jsonl, csv, xlsx, parquet, sqlite, nt or ttl. Default: the file's ending.",
        ),
    ] = None,
    config: Annotated[
        Path | None, Option(metavar="FILE", help="Read posts by this Vigi4Med configuration.")
    ] = None,
    base_url: Annotated[
        str, Option(metavar="URL", help="The address of loose pages, to make links absolute.")
    ] = "",
    real_names: RealNames = False,
    keys: KeysFolder = None,
    invalid_authors: InvalidAuthors = None,
    date_order: DateOrder = None,
) -> None:
    """Turn saved forum pages into posts, with pseudonyms in the place of names.

    Example: autoscrape posts autoscrape-data -o posts.csv
    """
    from autoscrape.forum.config import load_config
    from autoscrape.forum.export.api import Export, export_posts
    from autoscrape.plan.checks import web_address

    wanted = Export(output, format, real_names, keys, invalid_authors or (), date_order)
    rules = load_config(config).rules if config else None
    report = export_posts(sources, wanted, rules, base_url and web_address(base_url))
    for line in report.lines:
        say(line)
    raise typer.Exit(report.exit_code)
