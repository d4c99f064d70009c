"""The output folder, with no site."""

import random
import sqlite3
from dataclasses import replace

import pytest

from autoscrape.errors import AutoScrapeError, UsageError
from autoscrape.page import urls
from autoscrape.page.page import Page
from autoscrape.store import index
from autoscrape.store.files import safe_name
from autoscrape.store.model import Advance, Capture, Outcome, Task, Verdict
from autoscrape.store.run import Run
from autoscrape.store.writer import RunWriter


def _begun(folder, *keys):
    run = RunWriter(folder, {"urls": ["http://a.test/"]}, "plan")
    run.commit(None, Advance(tasks=[Task("search", key, key) for key in keys]))
    return run


def _capture(text):
    return Capture(Page("http://a.test/", f"<p>{text}</p>", via="http"), "result")


def test_an_advance_is_committed_whole_or_not_at_all(tmp_path):
    with _begun(tmp_path, "one") as run:
        broken = Advance(
            [_capture("rows")], verdict=Verdict(Outcome.COMPLETE), notes={"x": object()}
        )

        with pytest.raises(TypeError):
            run.commit(run.task("one"), broken)

        assert not list(run.pages())
        assert run.task("one").verdict.outcome == Outcome.PENDING


@pytest.mark.parametrize("seed", range(5))
def test_the_kept_counts_always_equal_the_rows(tmp_path, seed):
    chance = random.Random(seed)
    with _begun(tmp_path, *"abcdefgh") as run:
        for step in range(60):
            task = run.task(chance.choice("abcdefgh"))
            if chance.random() < 0.2:
                run.start_over([task.id])
            else:
                verdict = Verdict(chance.choice(list(Outcome)), rows=chance.randrange(9))
                run.commit(task, Advance([_capture(step)], verdict=verdict))

        outcomes = [task.verdict.outcome for task in run.tasks()]
        assert run.counts().tasks == {("search", o): outcomes.count(o) for o in outcomes}
        assert sum(run.counts().pages.values()) == len(list(run.pages()))
        assert {page.path for page in run.pages()} == set(tmp_path.glob("data_pages/*"))


def test_a_folder_of_a_later_format_is_refused_untouched(tmp_path):
    _begun(tmp_path, "one").close()
    db = sqlite3.connect(tmp_path / index.NAME)
    db.execute(f"PRAGMA user_version = {index.FORMAT + 1}")
    db.close()

    for opening in (Run.open, _begun):
        with pytest.raises(AutoScrapeError, match="Upgrade"):
            opening(tmp_path)


def test_a_run_that_is_not_there_is_named(tmp_path):
    _begun(tmp_path).close()

    with pytest.raises(UsageError, match="no run 7"):
        Run.open(f"{tmp_path}@7")


def test_any_name_from_a_site_becomes_one_harmless_file_name():
    chance = random.Random(1)
    for _ in range(2000):
        name = safe_name("".join(chance.choices("./\\-\0\x1b :*é語aCON", k=chance.randrange(300))))

        assert name.isprintable()
        assert not set(name) & set("/\\:* ")
        assert name[0] not in ".-"
        assert len(name.encode()) <= 200


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("HTTP://A.test:80/x/../y?b=2&a=1#top", "http://a.test/y?a=1&b=2", True),
        ("http://a.test/%7eann/%c3%a9?utm_source=x", "http://a.test/~ann/é", True),
        ("http://a.test/x;jsessionid=12?q=1", "http://a.test/x?q=1", True),
        ("http://a.test/File", "http://a.test/file", False),
        ("http://a.test/?a=1&a=2", "http://a.test/?a=2&a=1", False),
        ("http://a.test/a%2Fb", "http://a.test/a/b", False),
        ("http://a.test/#/cases/1", "http://a.test/#/cases/2", False),
    ],
)
def test_addresses_of_one_page_share_a_key(one, other, same):
    keys = {urls.canonical(urls.resolve("", url)) for url in (one, other)}

    assert (len(keys) == 1) == same


def test_a_page_that_replaces_another_comes_after_it(tmp_path):
    with _begun(tmp_path, "one") as run:
        run.commit(run.task("one"), Advance([_capture("ten rows")]))
        delivered = run.page_after(0)
        run.commit(run.task("one"), Advance([replace(_capture("all rows"), replaces=True)]))

        assert "all rows" in run.page_after(delivered.id).path.read_text()


def test_a_short_password_is_hidden_only_where_it_is_a_whole_value(tmp_path):
    labels = ["http://a.test/?pin=2024&go=1", "http://a.test/?id=202417"]
    with _begun(tmp_path) as run:
        run.secrets.add("2024")
        run.commit(None, Advance(tasks=[Task("page", label, label) for label in labels]))

        assert [task.label for task in run.tasks(Outcome.PENDING)] == labels
        run.stop_unsealing()
        assert run.task(labels[0]).label == "http://a.test/?pin=‹secret›&go=1"
        assert run.task(labels[1]).label == labels[1]
