"""Running a forum crawl: where its plan is kept, and what its verdict says."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any, Self

from autoscrape.errors import UsageError
from autoscrape.export.files import text_output
from autoscrape.forum.config import load_config
from autoscrape.forum.crawl.job import Brief, ForumJob
from autoscrape.forum.hours import Hours, delay_at
from autoscrape.forum.plan import ForumPlan, load_forum_plan
from autoscrape.forum.reading.configured import ForumXPaths
from autoscrape.page import urls
from autoscrape.plan.plan import Plan
from autoscrape.run.runner import folder_of
from autoscrape.store.run import Run
from autoscrape.text.messages import counted

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Forum:
    """A forum as the user named it: by a page, a plan file or a configuration."""

    urls: tuple[str, ...]
    patterns: ForumPlan | None = None
    rules: ForumXPaths | None = None
    proxy: str | None = None
    rdf_file: Path | None = None

    @classmethod
    def named(cls, url: str | None, plan_file: Path | None, config_file: Path | None) -> Self:
        if plan_file and config_file:
            raise UsageError("--plan and --config both say how to read the forum. Give one.")
        given = (url,) if url else ()
        if plan_file:
            patterns = load_forum_plan(plan_file)
            return cls(given or patterns.entry, patterns)
        if config_file:
            config = load_config(config_file)
            if not (boards := given or config.forums()):
                raise UsageError(
                    f"{config_file} names no forums. Fill forumsInputList, or add a URL."
                )
            return cls(boards, None, config.rules, config.proxy, config.rdf_file)
        if not given:
            raise UsageError("Name any page of the forum, or give --plan or --config.")
        return cls(given)

    def how(
        self, plan: Plan, hours: Sequence[Hours], *, learn_only: bool, refetch: bool
    ) -> dict[str, Any]:
        """The arguments that make `run_plan` crawl it."""
        folder, patterns = folder_of(plan), self.patterns
        # A plan found in the folder is left out, so that the run that learned it can be resumed.
        identity = sha256(repr((patterns, self.rules, learn_only, refetch)).encode()).hexdigest()
        if not patterns and not self.rules:
            patterns = _kept_plan(folder, plan.urls[0])
        brief = Brief(patterns, self.rules, partial(_keep_plan, folder), learn_only, refetch)
        return {
            "job": partial(ForumJob, brief=brief),
            "job_identity": f" forum {identity}",
            "delay": lambda: delay_at(datetime.now().time(), hours, plan.delay),
        }


def verdict_line(run: Run) -> str | None:
    """How many posts the run holds, and how many threads agree with what the forum says of them."""
    totals = run.rows_by_outcome("thread")
    if not totals:
        return None
    posts, threads = (sum(rows for _, _, rows in totals), sum(n for _, n, _ in totals))
    outcomes = ", ".join(f"{number:,} {outcome}" for outcome, number, _ in totals)
    return f"Forum: {counted(posts, 'post')} in {counted(threads, 'thread')} ({outcomes})."


def _plan_files(folder: Path) -> Iterator[Path]:
    yield folder / "forum.toml"
    yield from (folder / f"forum-{number}.toml" for number in count(2))


def _kept_plan(folder: Path, url: str) -> ForumPlan | None:
    for path in sorted(folder.glob("forum*.toml")):
        kept = load_forum_plan(path)
        known = kept.is_thread(url) or kept.is_board(url) or kept.is_page(url)
        if url in (kept.learned_from, *kept.entry) or (
            known and urls.same_site(url, kept.entry[0])
        ):
            log.info("Following the plan in %s.", path)
            return kept
    return None


def _keep_plan(folder: Path, plan: ForumPlan) -> None:
    path = next(path for path in _plan_files(folder) if not path.exists())
    with text_output(path) as file:
        file.write(plan.toml())
    log.info("The entry page is %s. What was learned is in %s.", plan.entry[0], path)
