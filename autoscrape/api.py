"""AutoScrape from Python."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from autoscrape.errors import AutoScrapeError, UsageError
from autoscrape.plan.checks import given, plan_from
from autoscrape.plan.plan import Plan
from autoscrape.run.runner import run_plan
from autoscrape.run.summary import Summary
from autoscrape.store.model import FOLDERS, SavedPage
from autoscrape.store.run import Run


def scrape(target: str | Sequence[str] | Plan, **options: Any) -> Summary:
    """Run a plan, or the command line's options with underscores, and return the verdict."""
    plan = plan_from((given(target) if isinstance(target, Plan) else {"urls": target}) | options)
    if plan.dry_run:
        raise UsageError("dry_run lists searches on the command line only. Leave it out here.")
    if plan.export:
        from autoscrape.run.exporting import check_export, export_run

        check_export(plan)
    summary = run_plan(plan)
    if summary.exit_code == 1:
        raise AutoScrapeError("\n".join(summary.lines()))
    return replace(summary, export=export_run(plan, summary)) if plan.export else summary


class ManualControlScraper:
    """The interface of AutoScrape 1.6. After `run`, `summary` has the verdict."""

    def __init__(self, baseurl: str, *, return_data: bool = False, **options: Any) -> None:
        self.summary: Summary | None = None
        self._return_data = return_data
        stated = {name: value for name, value in options.items() if value is not None}
        self._plan = plan_from({"urls": baseurl, **stated})

    def run(self) -> list[dict[str, Any]] | None:
        self.summary = scrape(self._plan)
        if not self._return_data:
            return None
        with Run.open(self.summary.source) as run:
            return [_as_data(page) for page in run.pages()]


def _as_data(page: SavedPage) -> dict[str, Any]:
    styles = page.path.with_name(f"{page.path.name}.css")
    content = page.path.read_bytes()
    return {
        "url": page.url,
        "html": content.decode() if page.is_page else content,
        "fileclass": FOLDERS[page.role],
        "date": page.fetched_at,
        "css": styles.read_text(encoding="utf-8") if styles.exists() else None,
    }
