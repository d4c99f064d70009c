"""Files whose parts look like something else: a record's tables, and text written as a formula."""

from autoscrape.extract.api import records


def test_facts_and_a_short_table_beside_them_are_one_record(tmp_path):
    for count in (1, 2, 3):
        visits = "".join(f"<tr><td>0{n + 1}/15/2023<td>Pass {count}-{n}" for n in range(count))
        (tmp_path / f"{count}.html").write_text(
            f"<h1>Licence</h1><table><tr><td>Number:<td>00{count}<tr><td>Status:<td>Class {count}"
            f"<tr><td>Bond:<td>${count},000</table>"
            f"<h3>Inspections</h3><table><tr><th>Date<th>Result{visits}</table>"
        )
    found = [(r["Number"], r["Bond"], len(r["Inspections"])) for r in records("auto", tmp_path)]
    assert sorted(found) == [("001", "$1,000", 1), ("002", "$2,000", 2), ("003", "$3,000", 3)]


def test_a_text_written_as_a_formula_is_that_text(tmp_path):
    (tmp_path / "a.csv").write_text('Name,Permit\nAda,="007"\nBo,"=""008"""\nCy,=1+1\n')
    assert [row["Permit"] for row in records("auto", tmp_path)] == ["007", "008", "=1+1"]
