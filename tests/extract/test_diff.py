import random
from collections import Counter
from pathlib import Path

import pytest

from autoscrape.export.files import FORMATS, write
from autoscrape.extract.comparing.changes import changes
from autoscrape.store.model import Outcome
from tests.extract.saved import TEMPLATE, column, detail, lines, people, run, save, search, table

BEFORE = table(people(1, 2, 3))
AFTER = table([*people(4, 1), ("L0002", "Smith 2", "Bend")])


def two_runs(old=Outcome.UNVERIFIED, new=Outcome.UNVERIFIED, after=AFTER):
    run("out", search("Name=S", BEFORE, outcome=old))
    run("out", search("Name=S", after, outcome=new))
    return "diff", "out@1", "out@2", "--template", save("t.hext", TEMPLATE)


def test_a_key_shows_what_was_added_changed_and_removed(cli):
    done = cli(*two_runs(), "--key", "licence")
    assert done.out.splitlines() == [
        "added   licence: L0004 | name: Smith 4 | city: Salem",
        'changed licence: L0002 | city: "Salem" -> "Bend"',
        "removed licence: L0003 | name: Smith 3 | city: Salem",
    ]
    assert (done.code, "1 added, 1 changed, 1 removed." in done.err) == (0, True)


def test_one_folder_compares_the_last_two_runs_of_a_job_with_no_template(cli):
    run("out", search("Name=S", BEFORE))
    assert "no earlier run" in cli("diff", "out").err
    run("out", search("Name=X", table(people(7, 8))), job="another")
    run("out", search("Name=S", AFTER))
    done = cli("diff", "out", "--format", "jsonl")
    assert column(lines(done), "_change") == ["added", "added", "removed", "removed"]


@pytest.mark.parametrize(
    ("differences", "code"),
    [
        ({"new": Outcome.INCOMPLETE}, 3),
        ({"old": Outcome.FAILED}, 3),
        ({"new": Outcome.LIMITED}, 0),
        ({"after": table([*people(1, 2), ("L0003", "Smith 3")])}, 3),
    ],
)
def test_nothing_is_called_removed_unless_both_runs_were_complete(cli, differences, code):
    done = cli(*two_runs(**differences), "--key", "licence")
    assert "unseen  licence: L0003" in done.out
    assert ("removed" in done.out, done.code) == (False, code)


def test_a_subset_and_detail_pages_can_be_compared(cli):
    for status in ("Active", "Revoked"):
        run("out", search("Name=S", BEFORE, detail(f"<p>{status}</p>", 1, people(1)[0])))
    first = save("t.hext", TEMPLATE.replace("<tr>", "<tr:first-child>"))
    details = save("d.hext", "<p @text:status />")
    done = cli(
        "diff", "out", "--template", first, "--details", details, "--key=licence", "--subset"
    )
    assert (done.code, done.out) == (0, 'changed licence: L0001 | status: "Active" -> "Revoked"\n')


@pytest.mark.parametrize("format", FORMATS)
def test_a_file_of_any_format_equals_its_records(cli, format):
    records = [
        {"id": "007", "sum": "=1", "tags": ["a", "b"], "name": "O’Neill  Muñoz"},
        {"id": "8"},
    ]
    write([record | {"_file": "old"} for record in records], Path("a.json"))
    write([record | {"_file": "new"} for record in records], Path(f"b.{format}"))
    assert cli("diff", "a.json", f"b.{format}").err == "0 added, 0 changed, 0 removed.\n"


def test_changes_can_be_exported_and_columns_ignored(cli):
    save("a.csv", "id,rank,city\n1,1,Salem\n2,2,Bend\n")
    save("b.csv", "Licences;;\n\nID;Rank;City\n2;1;Bend\n1;2;Eugene\n".encode("utf-16"))
    assert '"rank" differs in every' in cli("diff", "a.csv", "b.csv", "--key", "id").err
    cli("diff", "a.csv", "b.csv", "--key", "id", "--ignore", "rank", "-o", "c.csv")
    assert Path("c.csv").read_text() == "_change,id,rank,city,_was_city\nchanged,1,2,Eugene,Salem\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["a.json", "a.json", "--key", "nr"], 'no column "nr". Use one of "id"'),
        (["a.json", "bad.json"], "Cannot read bad.json"),
        (["a.json", "bad.sqlite"], "Cannot read bad.sqlite"),
        (["a.json", "gone.csv"], "no file or folder gone.csv"),
        (["a.json", "a.json", "-o", "a.json"], "one of the inputs"),
    ],
)
def test_mistakes_are_explained(cli, arguments, words):
    save("a.json", '[{"id": "1"}]')
    save("bad.json", "[1]")
    save("bad.sqlite", "text")
    done = cli("diff", *arguments)
    assert (done.code, words in done.err) == (2, True)


@pytest.mark.parametrize("key", [[], ["id"]])
def test_the_changes_turn_the_old_records_into_the_new(key):
    def bag(records):
        return Counter((record["id"], record["value"]) for record in records)

    for seed in range(50):
        rng = random.Random(seed)
        old, new = (
            [
                {"id": rng.choice("abcd"), "value": rng.choice("xyz")}
                for _ in range(rng.randint(0, 9))
            ]
            for _ in range(2)
        )
        found = list(changes(old, new, key, []))
        gone = bag(change.record | change.was for change in found if change.kind != "added")
        come = bag(change.record for change in found if change.kind != "removed")
        assert (gone, come) == (bag(old) - bag(new), bag(new) - bag(old))


@pytest.mark.parametrize("options", [(), ("--only", "results")])
def test_an_automatic_export_equals_its_run_with_or_without_the_details(cli, options):
    rows = people(1, 2)
    facts = "<dl><dt>Name<dd>Ann {}<dt>Born<dd>1970</dl>"
    opened = (detail(facts.format(n), n, row) for n, row in enumerate(rows, 1))
    run("out", search("Name=S", table(rows), *opened))
    cli("extract", "auto", "out", "-o", "old.csv", *options)
    assert "0 added, 0 changed, 0 removed" in cli("diff", "old.csv", "out").err
