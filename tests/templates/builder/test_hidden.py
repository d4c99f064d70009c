import autoscrape
from autoscrape.page.page import Page

ROW = "<tr><td>P{0}<span hidden>key</span><td class=no>k{0}<td>${0}0<b class=no>old</b><td>Lee {0}"
HTML = (
    "<style>.no { display: none }</style><table><tr><th>Permit<th class=no>Key<th>Fee<th>Name"
    + "".join(map(ROW.format, range(1, 6)))
)


def test_a_built_template_leaves_out_what_a_style_sheet_hides(tmp_path):
    path = tmp_path / "page.html"
    path.write_text(HTML)
    pages = [Page.from_file(path)]
    example = {"Permit": "P1", "Fee": "$10", "Name": "Lee 1"}
    for template in (autoscrape.auto_template(pages), autoscrape.build_template(pages, [example])):
        extraction = autoscrape.records(template.text, path)
        assert list(extraction)[1] == {
            "Permit": "P2",
            "Fee": "$20",
            "Name": "Lee 2",
            "_file": str(path),
        }
        assert extraction.report.exit_code == 0
