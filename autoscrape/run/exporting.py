"""--export: the extraction stage, straight after a run."""

from dataclasses import replace
from pathlib import Path

from autoscrape.export.files import choose_format
from autoscrape.export.report import Report
from autoscrape.extract.api import Source, export, load_template, refuse_to_overwrite
from autoscrape.plan.column_types import parse_column_types
from autoscrape.plan.plan import Plan
from autoscrape.plan.plan_file import paths_in
from autoscrape.plan.sharing import shareable
from autoscrape.run.summary import Summary


def check_export(plan: Plan) -> None:
    """A wrong template or format should not come to light only after hours of scraping."""
    choose_format(Path(plan.export or ""), None)
    inputs: list[Source | None] = [*paths_in(shareable(replace(plan, export=None)))]
    refuse_to_overwrite(Path(plan.export or "").expanduser(), inputs)
    if plan.template:
        load_template(Path(plan.template))


def export_run(plan: Plan, summary: Summary) -> Report:
    template = Path(plan.template) if plan.template else None
    # A list that was walked is read as it was counted. In a crawl, its name chooses it now.
    name = "" if summary.searches or template else plan.list or ""
    target = Path(plan.export or "")
    return export(
        template,
        summary.source,
        target,
        all_fields=plan.all_fields,
        types=plan.types,
        column_types=parse_column_types(plan.column_type),
        list=name,
    )
