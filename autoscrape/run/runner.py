"""Run a plan to its end, or until it is stopped."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from autoscrape.errors import AutoScrapeError, UsageError
from autoscrape.jobs.job import Job
from autoscrape.plan.inputs import describe, listed_searches, parse_fill
from autoscrape.plan.logins import without_logins
from autoscrape.plan.plan import Plan
from autoscrape.plan.plan_file import plan_toml, with_paths
from autoscrape.plan.secrets import Secrets
from autoscrape.plan.sharing import IsSecret, identity, possible_passwords, shareable
from autoscrape.run.fleet import Fleet
from autoscrape.run.politeness import Stopped
from autoscrape.run.queue import Queue
from autoscrape.run.summary import Summary, summarise
from autoscrape.run.worker import Health, Worker
from autoscrape.store.graph import save_graph
from autoscrape.store.model import FAILURE, Advance
from autoscrape.store.run import Run
from autoscrape.store.writer import RunWriter

log = logging.getLogger(__name__)

JobMaker = Callable[[Plan, Run], Job]
# Called a few times a second with the run and the label of its latest task. False stops the run.
Watcher = Callable[[Run, str], bool | None]
_TICK = 0.2
_PATIENCE = 5.0  # seconds for a stopped worker to let go


def run_plan(
    plan: Plan,
    *,
    job: JobMaker | None = None,
    watch: Watcher | None = None,
    confirm: Callable[[str], bool] | None = None,
    delay: Callable[[], float | None] | None = None,
    job_identity: str = "",
    retry: int | None = None,
    plan_file: Path | None = None,
) -> Summary:
    """Begin or resume the run of a checked plan. `retry` names a run to take up again.

    `plan_file` receives the plan, less its secrets.
    KeyboardInterrupt goes on up, once the browsers are gone and the run is fit to resume.
    """
    if folder_of(plan).is_file():
        raise UsageError(f"--output takes a folder, and {plan.output} is a file. See --export.")
    make_job = job or job_for(plan, confirm)
    # Until the form has been seen, any value to be typed into it may be a password.
    stored = _stored(plan, lambda _: plan.searches)
    if plan_file:
        save_plan(plan, plan_file)
    if not (plan.searches or plan.takes_list):
        log.info("Crawling from %s", " and ".join(shareable(plan)["urls"]))
    secrets = Secrets(plan)
    with (
        secrets.unprinted(),
        Fleet(plan, delay) as fleet,
        RunWriter(
            folder_of(plan),
            stored,
            identity(plan) + job_identity,
            number=retry,
            secrets=secrets,
            only_new=plan.only_new,
        ) as run,
        _noting_failure(run),
    ):
        only_retries = run.resumed and run.next_task(()) is None
        if run.resumed:
            log.info("Resuming run %d in %s.", run.number, run.folder)
            run.reopen_missing()
        if plan.only_new and not run.previous():
            log.info("%s has no earlier run of this job, so every row is new.", run.folder)
        if plan.ignore_certificate_errors:
            run.restate(run.plan | {"ignore_certificate_errors": True})
        the_job = make_job(without_logins(plan), run)
        run.commit(None, the_job.begin())
        queue, health = Queue(run, the_job, plan.max_pages), Health()
        courier = None
        if plan.posts_output:
            from autoscrape.run.delivery import Courier

            courier = Courier(plan, run)

        unchecked = possible_passwords(plan)

        def state_plan() -> None:
            _announce_searches(plan, run.secrets.__contains__)
            run.restate(_stored(plan, run.secrets.__contains__))
            unchecked.clear()
            if plan_file:
                save_plan(plan, plan_file, run.secrets.__contains__)

        queue.on_form = state_plan
        visitors = (fleet.visitor(run.secrets) for _ in range(fleet.size))
        workers = [Worker(the_job, queue, v, fleet.politeness, health) for v in visitors]

        def tick() -> bool:
            run.flush()
            if courier:
                courier.deliver()
            return watch is None or watch(run, secrets.hide(queue.latest)) is not False

        try:
            _work(workers, queue, fleet, tick)
        finally:
            if plan_file:  # a run that ends at its form has learnt of passwords too
                save_plan(plan, plan_file, lambda value: value in secrets or value in unchecked)
        queue.end_at_limit()
        delivered = courier is None or courier.deliver_rest()
        run.stop_unsealing()
        if plan.save_graph:
            save_graph(run)
        # A run that met passing faults gets one more go from the same command.
        if delivered and run.next_task(()) is None and (only_retries or not health.gave_up):
            run.finish()
        run.flush()
        return summarise(run)


@contextmanager
def _noting_failure(run: RunWriter) -> Iterator[None]:
    """So that `status` and the workbench can still say why the run did not go on."""
    if run.note(FAILURE):
        run.commit(None, Advance(notes={FAILURE: None}))
    try:
        yield
    except AutoScrapeError as error:
        with suppress(AutoScrapeError):  # it may be the disk that failed
            run.commit(None, Advance(notes={FAILURE: run.secrets.hide(str(error))}))
        raise


def job_for(plan: Plan, confirm: Callable[[str], bool] | None = None) -> JobMaker:
    if plan.exhaust:
        from autoscrape.jobs.sweep.exhaust import ExhaustJob

        return lambda plan, run: ExhaustJob(plan, run, confirm=confirm or (lambda _: False))
    if plan.searches:
        from autoscrape.jobs.sweep.job import SweepJob

        return SweepJob
    if plan.topic:
        from autoscrape.jobs.crawl.topic import TopicJob
        from autoscrape.topic.choose import scorer_for

        return partial(TopicJob, scorer=scorer_for(plan))
    if plan.takes_list:
        from autoscrape.jobs.search.formless import ListJob

        return ListJob
    from autoscrape.jobs.crawl.job import CrawlJob

    return CrawlJob


def folder_of(plan: Plan) -> Path:
    """Files on their way to an address wait in the default folder."""
    return Path(Plan.output if plan.posts_output else plan.output).expanduser()


def save_plan(plan: Plan, path: Path, is_secret: IsSecret | None = None) -> None:
    """Without `is_secret`, the form has not been seen."""
    is_secret = is_secret or possible_passwords(plan).__contains__
    try:
        path.write_text(plan_toml(plan, path.parent, is_secret), encoding="utf-8")
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Choose another name.") from None


def _announce_searches(plan: Plan, is_secret: IsSecret) -> None:
    fills = [parse_fill(text) for text in shareable(plan, is_secret).get("fill", ())]
    sweeps = [*plan.each, *filter(None, [plan.each_row, plan.between])]
    each = f", for each of {' and '.join(sweeps)}" if sweeps else ""
    for settings in listed_searches(plan):
        log.info("Search: %s%s", describe([*fills, *settings]), each)


def _stored(plan: Plan, is_secret: IsSecret) -> dict[str, object]:
    def from_anywhere(path: str) -> str:
        return path if path.startswith("~") else os.path.abspath(path)  # noqa: PTH100

    return with_paths(shareable(plan, is_secret), from_anywhere)


def _work(workers: list[Worker], queue: Queue, fleet: Fleet, tick: Callable[[], bool]) -> None:
    failures: list[BaseException] = []

    def work(worker: Worker) -> None:
        try:
            worker.work()
        except Stopped:
            pass
        except BaseException as error:
            if not fleet.politeness.stopping.is_set():
                failures.append(error)
                queue.close()
                fleet.stop()

    threads = [threading.Thread(target=work, args=[worker], daemon=True) for worker in workers]
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            while thread.is_alive() and not failures:
                if not tick():
                    return
                thread.join(_TICK)
    finally:
        if any(thread.is_alive() for thread in threads):
            fleet.stop()
            queue.close()
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join(_PATIENCE)
    if failures:
        raise failures[0]
