"""Harvest rate of every scorer: the real command, on a labelled encyclopedia served on loopback.

    python -m bench.topics PATH/TO/data/topics --plot docs/topics.svg

Categories judge a crawl after it has ended. Example pages come from a keyword search.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import NamedTuple
from urllib.parse import urlsplit

from autoscrape.demo.web import DemoRequest, DemoResponse, Server
from autoscrape.store.run import Run
from autoscrape.topic.harvest import harvest
from autoscrape.topic.scorers.tfidf import TfIdfScorer
from bench.encyclopedia import DATA, LAYOUTS, Encyclopedia, Topic, load_topics

SCORERS = ("breadth-first", "tfidf", "svm", "terms", "ae-slstm", "embedding")
KINDS = ("word", "indirect", "sentence")
Rates = dict[str, dict[str, float]]  # by scorer, then by column


class Result(NamedTuple):
    rate: float
    without_examples: float  # the rate among the pages that were no scorer's examples
    estimate: float  # the crawl's own


class Examples:
    """What a user would bring: the ten best hits of a search, and forty other pages at random."""

    def __init__(self, site: Encyclopedia, topic: Topic, folder: Path) -> None:
        starts = {title: f"{title}\n{a['text'][:1500]}" for title, a in site.articles.items()}
        search = TfIdfScorer(topic.text)
        search.notice("\n".join(starts.values()))
        scores = dict(zip(starts, search.score(list(starts.values())), strict=True))
        hits = sorted(starts, key=scores.__getitem__, reverse=True)
        chosen = {"on": hits[:10], "off": random.Random(0).sample(hits[200:], 40)}
        for side, titles in chosen.items():
            (folder / side).mkdir(parents=True)
            for number, title in enumerate(titles):
                (folder / side / f"{number}.html").write_text(site.html(title), "utf-8")
        self.titles = {*chosen["on"], *chosen["off"]}
        self._folder = folder

    def options(self, scorer: str) -> list[object]:
        examples = ["--relevant", self._folder / "on", "--irrelevant", self._folder / "off"]
        needed = {"svm": examples, "ae-slstm": examples}
        return (needed | {"terms": ["--terms", DATA / "terms.txt", *examples]}).get(scorer, [])


def crawl(site: Encyclopedia, url: str, topic: Topic, scorer: str, examples: Examples) -> Result:
    with tempfile.TemporaryDirectory() as output:
        arguments = [url + site.path(seed) for seed in topic.seeds]
        arguments += ["--topic", topic.text, "--max-pages", topic.budget]
        arguments += ["--scorer", scorer, *examples.options(scorer)]
        arguments += ["--backend", "requests", "--quiet", "--output", output]
        ended = subprocess.run([sys.executable, "-m", "autoscrape", *map(str, arguments)])
        if ended.returncode != 3:  # a crawl that reports a gap has a harvest too
            ended.check_returncode()
        with Run.open(output) as run:
            pages = list(run.pages("crawl"))
    titles = {site.titles[urlsplit(page.url).path] for page in pages}
    on = {title for title in titles if site.is_on(title, topic.category)}
    fresh = len(on - examples.titles) / (topic.budget - len(titles & examples.titles))
    return Result(len(on) / topic.budget, fresh, harvest(pages).rate)


def columns(results: list[tuple[Topic, Result]]) -> dict[str, float]:
    rates = {kind: [r.rate for topic, r in results if topic.kind == kind] for kind in KINDS}
    errors = [abs(result.estimate - result.rate) for _, result in results]
    return {kind: mean(rates[kind]) for kind in KINDS} | {
        "all": mean(result.rate for _, result in results),
        "without examples": mean(result.without_examples for _, result in results),
        "estimate off by": mean(errors),
        "at worst": max(errors),
    }


def print_table(groups: Rates) -> None:
    headings = next(iter(groups.values()))
    print("\n| scorer |", " | ".join(headings), "|\n" + "|---" * (len(headings) + 1) + "|")
    for scorer, rates in groups.items():
        print(f"| {scorer} |", " | ".join(f"{rate:.2f}" for rate in rates.values()), "|")


def plot(groups: Rates, path: Path) -> None:
    import matplotlib.pyplot as plt

    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "topics"}
    figure, panels = plt.subplots(1, 3, figsize=(8, 2.4), sharey=True, layout="constrained")
    for kind, panel in zip(KINDS, panels, strict=True):
        colours = ["#1f6fb2" if scorer == "embedding" else "#9aa5b1" for scorer in groups]
        bars = panel.barh(list(groups), [rates[kind] for rates in groups.values()], color=colours)
        panel.bar_label(bars, fmt="%.2f", padding=3)
        panel.set(title=f"{kind} topics", xlim=(0, 1), xlabel="harvest rate")
        panel.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--scorer", action="append", choices=SCORERS)
    parser.add_argument("--layout", choices=LAYOUTS, default="inline")
    parser.add_argument("--tuning", action="store_true", help="in place of the held-out topics")
    parser.add_argument("--translated", action="store_true", help="held-out topics, not in English")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    site = Encyclopedia(arguments.data, arguments.layout)
    parts = ("given", "tuning") if arguments.tuning else ("held out", "further")
    topics = [topic for topic in load_topics(arguments.data) if topic.part in parts]
    if arguments.translated:
        translations = json.loads((DATA / "translated.json").read_text("utf-8"))
        topics = [replace(topic, text=translations[topic.id]) for topic in topics]

    def answer(request: DemoRequest) -> DemoResponse:
        title = site.titles.get(request.path)
        return DemoResponse(site.html(title)) if title else DemoResponse("", 404)

    groups: Rates = {}
    with Server(answer).running() as url, tempfile.TemporaryDirectory() as scratch:
        examples = {topic.id: Examples(site, topic, Path(scratch, topic.id)) for topic in topics}
        for scorer in arguments.scorer or SCORERS:
            results = []
            for topic in topics:
                results.append((topic, crawl(site, url, topic, scorer, examples[topic.id])))
                print(scorer, topic.id, *(f"{n:.3f}" for n in results[-1][1]), flush=True)
            groups[scorer] = columns(results)
    print_table(groups)
    if arguments.plot:
        plot(groups, arguments.plot)


if __name__ == "__main__":
    main()
