import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from autoscrape.errors import Refused, UsageError
from autoscrape.extract.api import records, try_template
from autoscrape.page.page import Page
from tests.extract.saved import TEMPLATE, column, lines, people, save, table

BACKTRACKING = r"<p @text=~/^(a+)+$/ @text:text />"


def test_a_page_that_kills_hext_is_named_and_the_rest_are_read(cli):
    for name, text in {"1": "aa", "2": "a" * 200 + "b", "3": "aaa"}.items():
        save(f"pages/{name}.html", f"<p>{text}</p>")
    done = cli("extract", save("t.hext", BACKTRACKING), "pages", "--format=jsonl", "--workers=1")
    assert column(lines(done), "text") == ["aa", "aaa"]
    assert done.code == 3
    assert "Skipped pages/2.html: Hext gave up" in done.err


def test_a_page_past_the_timeout_is_skipped(cli):
    save("slow.html", table(people(*range(20_000))))
    done = cli("extract", save("t.hext", TEMPLATE), "slow.html", "--timeout", "0.01")
    assert (done.code, done.out) == (3, "[]\n")
    assert "took over 0.01 seconds" in done.err


POOL = """
import os, sys, threading, time
from autoscrape.errors import Refused
from autoscrape.extract.workers import Workers

if sys.argv[1] == "threaded":
    threading.Thread(target=threading.Event().wait, daemon=True).start()
own = open(os.devnull)
print("unflushed")
with Workers(1, seconds=0.2) as workers:
    for call in (time.sleep, 30), (os._exit, 9), (os.fstat, own.fileno()), (abs, -1):
        try:
            print(workers.call(*call))
        except Refused as refusal:
            print(refusal)
"""


@pytest.mark.parametrize("caller", ["alone", "threaded"])
def test_the_pool_outlives_a_hang_and_a_crash_and_shares_no_files(caller):
    done = subprocess.run([sys.executable, "-Ec", POOL, caller], capture_output=True, text=True)
    first, hang, crash, file, answer = done.stdout.splitlines()
    assert (first, answer, done.stderr) == ("unflushed", "1", "")
    assert "took over" in hang
    assert "died (code 9)" in crash
    assert "Bad file descriptor" in file


@pytest.mark.parametrize("depth", [1100, 200_000])
def test_a_page_nested_past_the_limit_is_refused(depth):
    with pytest.raises(Refused, match="nested deeper"):
        try_template("<p @text:text />", Page("", "<div>" * depth + "<p>x"))


def test_a_page_nested_up_to_the_limit_is_read():
    page = Page("", "<div>" * 990 + table(people(1, 2)))
    assert len(try_template(TEMPLATE, page).records) == 2


def test_threads_can_try_templates_at_once():
    pages = [Page("", table(people(number))) for number in range(12)]
    with ThreadPoolExecutor(2) as threads:
        readings = list(threads.map(lambda page: try_template(TEMPLATE, page), pages))
    assert [r.records[0].values["name"] for r in readings] == [f"Smith {n}" for n in range(12)]
    with pytest.raises(UsageError, match="line 1"):
        try_template("<tr @txt:x />", pages[0])


def test_a_script_needs_no_main_guard(tmp_path):
    save(tmp_path / "page.html", table(people(1)))
    save(tmp_path / "hext.py", "raise SystemExit('a file in the current folder was imported')")
    script = f"""from autoscrape.extract.api import records
print("began")
print(next(records({TEMPLATE!r}, "page.html"))["name"])"""
    path = save(tmp_path / "scripts/mine.py", script)
    done = subprocess.run([sys.executable, path], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("began\nSmith 1\n", "")


@pytest.mark.parametrize("count", [1, 3])
def test_workers_are_as_many_as_asked_and_end_with_the_extraction(tmp_path, count):
    for number in range(30):
        save(tmp_path / f"{number}.html", table(people(number)))
    before = set(psutil.Process().children())
    extraction = records(TEMPLATE, tmp_path, workers=count)
    next(extraction)
    assert len(set(psutil.Process().children()) - before) == count
    extraction.close()
    assert set(psutil.Process().children()) <= before
