"""Folders that were written in store format 1."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from autoscrape.store import index
from autoscrape.store.model import Outcome, Reason
from autoscrape.store.run import Run
from autoscrape.store.writer import RunWriter
from autoscrape.ui.launch import workbench
from tests.store.old_folders import ARCHIVES, BOARDS, ROWS, register
from tests.support.forum_styles import LISTS
from tests.support.forums import Forum
from tests.support.records import tokens, tokens_in
from tests.ui.client import Client

OUT = Path("autoscrape-data")
# Root ignores permission bits, unless it gives up the capability to.
AS_ANY_USER = ["setpriv", "--bounding-set=-dac_override"] if os.getuid() == 0 else []


@pytest.fixture
def unpack(cli):
    safely = {"filter": "data"} if hasattr(tarfile, "data_filter") else {}  # since Python 3.11.4
    return lambda name: shutil.unpack_archive(ARCHIVES / f"{name}.tar.xz", **safely)


def files():
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in Path().rglob("*") if p.is_file()}


@contextmanager
def without_write_access(*arguments):
    """The command, as a process that cannot write in the working folder."""
    paths = [Path(), *Path().rglob("*")]
    for path in paths:
        path.chmod(0o555)
    try:
        assert subprocess.run([*AS_ANY_USER, "touch", "new"], capture_output=True).returncode
        command = [*AS_ANY_USER, sys.executable, "-m", "autoscrape", *arguments]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield process
            finally:
                process.terminate()
    finally:
        for path in paths:
            path.chmod(0o755)


def edit(*statements):
    with closing(sqlite3.connect(OUT / index.NAME)) as db, db:
        assert db.execute("PRAGMA user_version").fetchone()[0] == 1
        for statement in statements:
            db.execute(*statement)


def move_to(site):
    """The site has another port than it had when the folder was written."""
    with Run.open(OUT) as run:
        addresses = [run.plan["urls"][0].rstrip("/"), site.url.rstrip("/")]
    places = {"runs": "plan", "tasks": "key label data progress", "notes": "name value"}
    edit(
        *(
            (f"UPDATE {table} SET {column} = replace({column}, ?, ?)", addresses)
            for table, columns in places.items()
            for column in columns.split()
        )
    )


def exported(cli, source=OUT):
    rows = json.loads(cli("extract", "auto", source).out)
    return sorted(tokens_in(json.dumps(rows)))


@pytest.mark.parametrize(
    ("name", "command", "shows"),
    [
        ("finished", ("status",), "4 complete"),
        ("finished", ("extract", "auto"), ROWS[-1].token),
        ("finished", ("diff",), ""),
        ("interrupted", ("status",), "not yet tried"),
        ("interrupted", ("extract", "auto"), ROWS[0].token),
        ("forum", ("posts", "--real-names"), "Transport"),
    ],
)
def test_reading_alters_nothing_and_needs_no_write_access(unpack, cli, name, command, shows):
    unpack(name)
    before = files()

    result = cli(*command, OUT)
    assert result.code in ((0, 3) if name == "interrupted" else (0,))
    assert shows in result.out
    assert files() == before

    with without_write_access(*command, OUT) as process:
        assert (process.stdout.read(), process.wait()) == (result.out, result.code)


def test_a_folder_of_todays_format_needs_no_write_access_either(unpack):
    unpack("finished")
    RunWriter(OUT, {}, "another job").close()
    assert not list(OUT.glob("*-shm"))

    with without_write_access("status", f"{OUT}@2", "--json") as process:
        assert json.load(process.stdout)["rows"] == len(ROWS)


def test_writing_migrates_and_the_earlier_runs_stay_whole(unpack, cli, site):
    unpack("finished")
    assert cli(register(site), "--fill", "Last name=Diaz", "--backend", "requests").code == 0

    with closing(sqlite3.connect(OUT / index.NAME)) as db:
        assert db.execute("PRAGMA user_version").fetchone()[0] == index.FORMAT
    with Run.open(f"{OUT}@2") as run:
        assert run.previous().number == 1
        assert {task.verdict.code for task in run.tasks(kind="search")} == {
            Reason.LAST_PAGE,
            Reason.NO_RESULTS,
            Reason.PARTS_ADD_UP,
        }
    assert exported(cli, f"{OUT}@2") == tokens(ROWS)


def test_a_migrated_index_has_the_tables_of_a_new_one(unpack, tmp_path):
    def layout(folder):
        with closing(index.connect(folder, write=True)) as db:
            sql = """SELECT m.type, m.name, c.* FROM sqlite_master AS m
                LEFT JOIN pragma_table_info(m.name) AS c ORDER BY m.name, c.cid"""
            return list(map(tuple, db.execute(sql)))

    unpack("finished")

    assert layout(OUT) == layout(tmp_path)


def test_a_killed_sweep_is_finished_and_its_half_done_search_begun_afresh(unpack, cli, site):
    unpack("interrupted")
    register(site)
    move_to(site)
    edit(
        [
            "UPDATE tasks SET progress = json_set(progress, '$.shape', 'gone') WHERE outcome = ?",
            ["pending"],
        ]
    )
    with Run.open(OUT) as run:
        assert [task.verdict.code for task in run.unchecked_splits()] == [Reason.OVER_CAP]
        assert [
            t.progress["saved"] for t in run.tasks(Outcome.PENDING) if "saved" in t.progress
        ] == [1]

    assert cli("retry", OUT, "--backend", "requests").code == 0

    asked = [(request.get("last"), request.page) for request in site.requests("/results")]
    assert asked == [("B", 1), ("B", 2)] * 2
    assert exported(cli) == tokens(ROWS)
    with Run.open(OUT) as run:
        pages = "".join(page.path.read_text("utf-8") for page in run.data_pages())
        assert sorted(tokens_in(pages)) == tokens(ROWS)
        assert [task.verdict.code for task in run.tasks(Outcome.SPLIT)] == [Reason.PARTS_ADD_UP]
        assert "gone" not in {task.progress.get("shape") for task in run.tasks(kind="search")}


def test_another_job_in_the_folder_leaves_a_half_done_search_its_pages(unpack, cli):
    unpack("interrupted")
    before = exported(cli)
    RunWriter(OUT, {}, "another job").close()

    assert exported(cli, f"{OUT}@1") == before
    assert len(before) == 12 + 20 + 3


@pytest.mark.parametrize(
    ("outcome", "capped", "sentence", "code"),
    [
        ("incomplete", 1, "the next page was empty", Reason.SHORT_OF_TOTAL),
        ("complete", 0, "the next page was empty", Reason.BLANK_PAGE),
        ("incomplete", 1, "the next page was empty; more are under Closed", None),
        ("incomplete", 1, "on page 2 of 5, the next page was empty", Reason.SHORT_OF_PAGES),
        ("incomplete", 1, 'the site says "Only the first 50"', Reason.CAP_NOTICE),
        ("failed", 0, 'the site says "Try again"', None),
    ],
)
def test_sentences_become_codes(unpack, outcome, capped, sentence, code):
    unpack("finished")
    edit(["UPDATE tasks SET outcome = ?, capped = ?, reason = ?", [outcome, capped, sentence]])

    with Run.open(OUT) as run:
        assert {(t.verdict.reason, t.verdict.code) for t in run.tasks()} == {(sentence, code)}


def test_a_forum_keeps_every_post(unpack, cli):
    unpack("forum")
    posts = json.loads(cli("posts", OUT, "--real-names").out)

    held = sorted((post["thread"], post["author"], post["text"]) for post in posts)
    assert held == Forum(LISTS, boards=BOARDS).expected


def test_the_workbench_shows_its_run_and_template(unpack):
    def numbers(address):
        [run] = Client(address).ask("runs")["runs"]
        return [row["number"] for row in Client(address).rows(run["source"])["rows"]]

    unpack("workbench")
    before = files()

    with workbench() as address:
        assert numbers(address) == tokens(ROWS[:12])
    assert files() == before
    with without_write_access("ui", "--no-open") as process:
        assert numbers(process.stdout.readline().strip()) == tokens(ROWS[:12])
