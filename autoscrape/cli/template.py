"""`autoscrape template`: a Hext template from an example, from the pages, or from an old one."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from autoscrape.cli.console import say, show
from autoscrape.cli.extract import Output
from autoscrape.errors import UsageError

if TYPE_CHECKING:
    from autoscrape.extract.sample import Sample
    from autoscrape.templates.builder import Template


def command(
    pages: Annotated[
        list[str], Argument(help="Saved pages, folders of them, or output folders (DIR, or DIR@N).")
    ],
    field: Annotated[
        list[str] | None,
        Option(
            "--field",
            metavar="NAME=VALUE",
            help="A column, and its value in one record. A repeated name starts another example.",
        ),
    ] = None,
    auto: Annotated[
        bool, Option("--auto", help="Find the records and name the columns without an example.")
    ] = False,
    pick: Annotated[
        bool, Option("--pick", help="Click on the values instead, in the workbench.")
    ] = False,
    details: Annotated[
        bool, Option("--details", help="Use only the detail pages of an output folder.")
    ] = False,
    repair: Annotated[
        Path | None,
        Option(metavar="OLD.hext", help="Rebuild this template from values that it gave before."),
    ] = None,
    before: Annotated[
        list[str] | None,
        Option(metavar="PAGE", help="Pages that OLD.hext still reads. Default: an earlier run."),
    ] = None,
    output: Output = None,
) -> None:
    """Build a Hext template, and preview the rows that it gives. With no option, it asks.

    Example: autoscrape template autoscrape-data --field "name=Ada Lovelace" -o people.hext
    """
    from autoscrape.cli import template_dialogue as dialogue
    from autoscrape.export.files import format_named, text_output
    from autoscrape.extract.sample import Sample
    from autoscrape.templates.builder import auto_template, build_template

    if auto + pick + bool(field or repair) > 1:
        raise UsageError("Choose one way to build: --auto, --pick, or --field and --repair.")
    if before and not repair:
        raise UsageError("--before names the old pages for --repair. Add --repair OLD.hext.")
    if output and format_named(output.suffix):
        raise UsageError(
            f"-o names the template, as in rows.hext. To write {output}, run `autoscrape extract` "
            "with that template, or with the word auto in its place."
        )
    if field and (word := next((p for p in pages[1:] if p.isalnum() and not Path(p).exists()), "")):
        raise UsageError(f'"{word}" is no page. Quote a value with spaces: --field "name=Li Wei".')
    examples = _examples(field or [])
    sample = Sample(pages, details)
    if output and sample.includes(output):
        raise UsageError(f"{output} is one of the pages. Give -o another name, such as rows.hext.")
    if pick:
        from autoscrape.ui import launch

        text = launch.pick(pages[0], output, others=pages[1:], details=details)
        if not output:
            show(text.rstrip())
        return
    if auto:
        template = auto_template(sample.main_pages, sample.shape, details)
    elif repair:
        template = _repaired(repair, sample, before, examples)
    else:
        examples = examples or [dialogue.ask_for_example(sample)]
        for example in reversed(examples):
            sample.find(example.values())
        ask = dialogue.ask_which if sys.stdin.isatty() and sys.stderr.isatty() else None
        template = build_template(sample.pages, examples, ask)
    if output:
        with text_output(output) as file:
            file.write(template.text)
    else:
        show(template.text.rstrip())
    dialogue.preview(template, sample.main_pages if auto else sample.pages)
    if output:
        say(dialogue.next_step(output, pages))


def _examples(fields: list[str]) -> list[dict[str, str]]:
    examples: list[dict[str, str]] = []
    for field in fields:
        name, equals, value = (part.strip() for part in field.partition("="))
        if not (name and equals and value):
            raise UsageError(f'--field "{field}" needs a name and a value: --field "city=Austin".')
        if not examples or name in examples[-1]:
            examples.append({})
        examples[-1][name] = value
    return examples


def _repaired(
    path: Path, sample: "Sample", before: list[str] | None, examples: list[dict[str, str]]
) -> "Template":
    from autoscrape.extract.sample import Sample, before_and_after
    from autoscrape.plan.typed import read_text
    from autoscrape.templates.builder.repair import repair_template
    from autoscrape.templates.syntax import check

    old = read_text(path)
    check(old, str(path))
    given = {name: value for example in examples for name, value in example.items()}
    sides = (Sample(before).pages, sample.pages) if before else before_and_after(old, sample)
    return repair_template(old, *sides, given)
