"""Harvest rate of every scorer: the real command, on a labelled encyclopedia served on loopback.

    python -m bench.topics PATH/TO/data/topics --plot docs/topics.svg

Categories judge a crawl after it has ended. Example pages come from a keyword search, and the
AE-SLSTM learns only from articles that are in no measured topic's category.
"""

import argparse
import csv
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean
from urllib.parse import urlsplit

from autoscrape.demo.web import DemoRequest, DemoResponse, Server
from autoscrape.page.page import Page
from autoscrape.store.run import Run
from autoscrape.topic.harvest import harvest
from autoscrape.topic.reading import gist
from autoscrape.topic.scorers.tfidf import TfIdfScorer
from autoscrape.topic.words import words
from bench.encyclopedia import DATA, LAYOUTS, Encyclopedia, Topic, load_topics
from bench.similarity import train, write_vectors

SCORERS = ("breadth-first", "tfidf", "svm", "terms", "ae-slstm", "embedding")
GROUPS = {
    "word": lambda topic: topic.kind == "word",
    "indirect": lambda topic: topic.kind == "indirect",
    "sentence": lambda topic: topic.kind == "sentence",
    "given ten": lambda topic: topic.part in ("given", "held out"),
    "3 held out": lambda topic: topic.part == "held out",
    "further ten": lambda topic: topic.part == "further",
}
Rates = dict[str, dict[str, float]]  # by scorer, then by topic or group


class Materials:
    """What a user would bring for each scorer, made when first needed."""

    def __init__(self, site: Encyclopedia, measured: list[Topic], folder: Path) -> None:
        self._site, self._measured, self._folder = site, measured, folder

    def options(self, scorer: str, topic: Topic) -> list[object]:
        if scorer == "ae-slstm":
            return ["--scorer-model", self._model()]
        if scorer == "terms":
            return ["--terms", DATA / "terms.txt", *self._examples(topic)]
        return self._examples(topic) if scorer == "svm" else []

    def _examples(self, topic: Topic) -> list[object]:
        """The ten best hits of a search for the topic, and forty other pages at random."""
        folder = self._folder / topic.id
        if not folder.exists():
            starts = {t: f"{t}\n{a['text'][:1500]}" for t, a in self._site.articles.items()}
            search = TfIdfScorer(topic.text)
            search.notice("\n".join(starts.values()))
            scores = dict(zip(starts, search.score(list(starts.values())), strict=True))
            hits = sorted(starts, key=scores.__getitem__, reverse=True)
            chosen = {"on": hits[:10], "off": random.Random(0).sample(hits[200:], 40)}
            for side, titles in chosen.items():
                (folder / side).mkdir(parents=True)
                for number, title in enumerate(titles):
                    (folder / side / f"{number}.html").write_text(self._site.html(title), "utf-8")
        return ["--relevant", folder / "on", "--irrelevant", folder / "off"]

    def _model(self) -> Path:
        model, pairs, vectors = (
            self._folder / n for n in ("model.npz", "pairs.csv", "vectors.txt")
        )
        if not model.exists():
            with pairs.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([("topic", "text", "score"), *self._pairs()])
            articles = self._site.articles.items()
            counts = Counter(w for t, a in articles for w in words(f"{t} {t} {a['text'][:1000]}"))
            write_vectors((word for word, _ in counts.most_common(20_000)), vectors)
            train(pairs, "--vectors", vectors, "--epochs", 4, "-o", model)
        return model

    def _pairs(self) -> list[tuple[str, str, int]]:
        """An article's title and its opening, each with its own category's name and another's."""
        named = {
            title: re.sub(r".*\.", "", article["categories"][0]).replace("_", " ")
            for title, article in self._site.articles.items()
            if article["categories"]
            and not any(self._site.is_on(title, topic.category) for topic in self._measured)
        }
        rng, names = random.Random(0), sorted(set(named.values()))
        pairs = []
        for title, name in named.items():
            for text in (title, gist(Page("", self._site.html(title)))[:300]):
                other = rng.choice([n for n in names if n != name])
                pairs += [(name, text, 5), (other, text, 1)]
        return pairs


def crawl(site: Encyclopedia, url: str, topic: Topic, *options: object) -> tuple[float, float]:
    """The true harvest rate, and the one that the crawl itself estimates."""
    with tempfile.TemporaryDirectory() as output:
        arguments = [url + site.path(seed) for seed in topic.seeds]
        arguments += ["--topic", topic.text, "--max-pages", topic.budget, *options]
        arguments += ["--backend", "requests", "--quiet", "--output", output]
        subprocess.run([sys.executable, "-m", "autoscrape", *map(str, arguments)], check=True)
        with Run.open(output) as run:
            pages = list(run.pages("crawl"))
    titles = {site.titles[urlsplit(page.url).path] for page in pages}
    return sum(site.is_on(t, topic.category) for t in titles) / topic.budget, harvest(pages).rate


def by_group(rates: Rates, topics: list[Topic]) -> Rates:
    members = {name: list(filter(belongs, topics)) for name, belongs in GROUPS.items()}
    return {
        scorer: {name: mean(rate[t.id] for t in group) for name, group in members.items()}
        for scorer, rate in rates.items()
    }


def print_table(groups: Rates) -> None:
    print("\nHarvest rate / irrelevance ratio\n")
    print("| scorer |", " | ".join(GROUPS), "|\n" + "|---" * (len(GROUPS) + 1) + "|")
    for scorer, rates in groups.items():
        print(f"| {scorer} |", " | ".join(f"{r:.2f} / {1 - r:.2f}" for r in rates.values()), "|")


def plot(groups: Rates, path: Path) -> None:
    import matplotlib.pyplot as plt

    kinds = ("word", "indirect", "sentence")
    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "topics"}
    figure, panels = plt.subplots(1, 3, figsize=(8, 2.4), sharey=True, layout="constrained")
    for kind, panel in zip(kinds, panels, strict=True):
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
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    site = Encyclopedia(arguments.data, arguments.layout)
    topics = [topic for topic in load_topics(arguments.data) if topic.part != "tuning"]

    def answer(request: DemoRequest) -> DemoResponse:
        title = site.titles.get(request.path)
        return DemoResponse(site.html(title)) if title else DemoResponse("", 404)

    rates: Rates = {scorer: {} for scorer in arguments.scorer or SCORERS}
    with Server(answer).running() as url, tempfile.TemporaryDirectory() as scratch:
        materials = Materials(site, topics, Path(scratch))
        for scorer in rates:
            for topic in topics:
                options = ("--scorer", scorer, *materials.options(scorer, topic))
                true, estimated = crawl(site, url, topic, *options)
                rates[scorer][topic.id] = true
                print(f"{scorer} {topic.id}: {true:.3f} (estimated {estimated:.2f})", flush=True)
    print_table(groups := by_group(rates, topics))
    if arguments.plot:
        plot(groups, arguments.plot)


if __name__ == "__main__":
    main()
