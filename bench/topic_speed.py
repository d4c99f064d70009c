"""Processor time of a topic crawl's own work: for each page, and with a million links waiting.

    python -m bench.topic_speed PATH/TO/data

Pages are parsed before the clock starts, since any crawl does that.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from statistics import mean, quantiles

from autoscrape.page.controls import controls
from autoscrape.page.markup import decode
from autoscrape.page.page import Page
from autoscrape.plan.plan import Plan
from autoscrape.store.model import Advance, Outcome, Task, Verdict
from autoscrape.store.writer import RunWriter
from autoscrape.topic.choose import scorer_for
from autoscrape.topic.encoder import DEFAULT_MODEL, MULTILINGUAL_MODEL
from autoscrape.topic.ranking import Ranking
from autoscrape.topic.reading import Mention, gist, mentions
from bench import datasets
from bench.encyclopedia import Encyclopedia

TOPIC = "drinking water contamination"
SCORERS = {
    "embedding": {"scorer_model": DEFAULT_MODEL},
    "multilingual": {"scorer_model": MULTILINGUAL_MODEL},
    "tfidf": {"scorer": "tfidf"},
}


def new_ranking(scorer: str) -> Ranking:
    return Ranking(TOPIC, scorer_for(Plan((), topic=TOPIC, **SCORERS[scorer])))


def summary(seconds: list[float]) -> str:
    return f"mean {mean(seconds) * 1000:.1f} ms, 95th {quantiles(seconds, n=20)[-1] * 1000:.1f} ms"


def time_pages(scorer: str, pages: Iterable[Page]) -> str:
    ranking, seconds = new_ranking(scorer), []
    for page in pages:
        links = [(link.url, link) for link in controls(page) if link.url and link.names]
        start = time.process_time()
        ranking.take(page.url)
        ranking.add(page.url, gist(page), mentions(page, links), None)
        ranking.priorities()
        seconds.append(time.process_time() - start)
    return summary(seconds)


def time_frontier(scorer: str, names: list[str]) -> None:
    """Pages with 100 new links and 100 known ones, through the ranking and the real queue."""
    ranking, rng, known = new_ranking(scorer), random.Random(0), 0
    with tempfile.TemporaryDirectory() as folder, RunWriter(Path(folder), {}, "") as run:

        def visit(task: Task | None, new: int) -> None:
            nonlocal known
            known += new
            numbers = {*range(known - new, known), *rng.sample(range(known), 100)}
            links = [
                Mention(f"https://example.org/{n}", names[n % len(names)], "") for n in numbers
            ]
            ranking.take(key := task.key if task else "")
            ranking.add(key, TOPIC, links, rng.random())
            tasks = [Task("page", link.key, link.key) for link in links]
            done = Verdict(Outcome.COMPLETE)
            run.commit(task, Advance(tasks=tasks, priorities=ranking.priorities(), verdict=done))

        for size in (10_000, 100_000, 1_000_000):
            while known < size:
                visit(None, 10_000)
            seconds = []
            for _ in range(50):
                start = time.process_time()
                visit(run.next_task(()), 100)
                seconds.append(time.process_time() - start)
            print(f"{scorer}, frontier of {size:,}: {summary(seconds)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    site, saved = Encyclopedia(data / "topics"), datasets.load(data / "pagination")
    titles = random.Random(0).sample(sorted(site.articles), 200)
    for scorer in SCORERS:
        articles = (Page(f"https://example.org{site.path(t)}", site.html(t)) for t in titles)
        print(f"{scorer}, articles: {time_pages(scorer, articles)}")
        # Each from another site, so that every link is new: the worst case.
        real = (Page(f"https://{n}.example.org/", decode(p["data"])) for n, p in enumerate(saved))
        print(f"{scorer}, real pages: {time_pages(scorer, real)}", flush=True)
    time_frontier("embedding", list(site.articles))


if __name__ == "__main__":
    main()
