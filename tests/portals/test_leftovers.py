"""A site that shows its form with the last search still in it."""

from tests.support.pages import field, form, listing, page
from tests.support.records import records


def test_each_search_starts_from_the_form_as_first_seen(site, scrape, backend, tmp_path):
    last = {"status": "Open"}

    def marked(name, value, mark):
        return f'value="{value}" {mark * (last.get(name) == value)}'

    def menu(name, *texts, more=""):
        options = "".join(f"<option {marked(name, t, 'selected')}>{t}</option>" for t in texts)
        return f'<p><label>{name.title()} <select name="{name}" {more}>{options}</select></label>'

    @site.route("/")
    def search_form(request):
        radios = "".join(
            f"<label><input type=radio name=kind {marked('kind', kind, 'checked')}>{kind}</label>"
            for kind in ("Person", "Firm")
        )
        return page(
            form(
                field("Last name", "last", f'value="{last.get("last", "")}"')
                + field("City", "city", f'value="{last.get("city", "")}"')
                + field("Expired", "old", f'type="checkbox" {marked("old", "y", "checked")}')
                + menu("status", "Closed", "Open")
                + menu("trade", "Roofer", "Welder", more="multiple")
                + f"<fieldset><legend>Kind</legend>{radios}</fieldset>"
            )
        )

    @site.route("/results")
    def results(request):
        last.clear()
        last.update({name: request.get(name) for name in request.fields})
        return listing(request, records(3, request.get("last")))

    sheet = (
        "Last name,City,Expired,Status,Trade,Kind\nSmith,Ashby,yes,Closed,Welder,Firm\nLee,,,,,\n"
    )
    (tmp_path / "people.csv").write_text(sheet)

    result = scrape(site.url, "--each-row", tmp_path / "people.csv")

    assert result.code == 0, result.err
    assert last == {"last": "Lee", "city": "", "status": "Open"}
    assert site.requests("/results")[0].get("trade") == "Welder"
