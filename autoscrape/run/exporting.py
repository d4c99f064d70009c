"""--export: the extraction stage, straight after a run."""

from pathlib import Path

from autoscrape.extract.api import export, load_template
from autoscrape.extract.export import choose_format
from autoscrape.extract.report import Report
from autoscrape.extract.syntax import load_hext
from autoscrape.plan.plan import Plan
from autoscrape.run.summary import Summary


def check_export(plan: Plan) -> None:
    """A wrong template or format should not come to light only after hours of scraping."""
    choose_format(Path(plan.export or ""), None)
    load_hext()
    if plan.template:
        load_template(Path(plan.template))


def export_run(plan: Plan, summary: Summary) -> Report:
    template = Path(plan.template) if plan.template else None
    return export(template, summary.source, Path(plan.export or ""))
