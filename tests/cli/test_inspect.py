import json
import shlex

import pytest

from tests.support.pages import portal
from tests.support.records import records

ROWS = "".join(f"<tr><td>Lee {n}</td><td>Ely</td></tr>" for n in range(6))
LISTING = f"""<p>Showing 1-6 of 45 results</p><table><tr><th>Name</th><th>Town</th></tr>{ROWS}
    </table><a href="?page=2">Next</a>"""
FORMS = """<input title=Filter><form hidden><input type=password></form><form><h2>Permits</h2>
    <label>Owner's $name <input></label><label>Filed <input placeholder=dd/mm/yyyy></label>
    <label>Type <select><option>Any<option>Roof</select></label><button>Search</button></form>"""
HTTP = ("--backend", "requests")


def test_json_is_a_line_for_each_file(cli, tmp_path):
    (tmp_path / "forms.html").write_text(FORMS)
    (tmp_path / "list.html").write_text(LISTING)
    first, second = map(
        json.loads, cli("inspect", "forms.html", "list.html", "--json").out.splitlines()
    )
    assert (first["source"], first["next"]) == ("forms.html", None)
    assert [form["purpose"] for form in first["forms"]] == ["login", "search", "search"]
    assert [field["index"] for field in first["forms"][1]["fields"]] == ["i:0", "i:1", "s:0"]
    assert shlex.split(first["command"])[2:4] == ["--fill", "Owner's $name=a"]
    assert second["next"] == {"text": "Next", "href": "?page=2"}
    assert (second["total"], second["records"]) == (45, 6)
    assert shlex.split(second["command"])[2:] == ["--export", "records.csv"]


def test_the_text_shows_fields_pager_and_total_and_cannot_drive_the_terminal(cli, tmp_path):
    (tmp_path / "page.html").write_text("<title>a&#27;[2J</title>" + FORMS + LISTING)
    out = " ".join(cli("inspect", "page.html").out.split())
    assert 'Form "Permits" (search)' in out
    assert 'i:1 Filed date, sent as dd/mm/yyyy s:0 Type select: "Any" and "Roof"' in out
    assert 'Total: 45 Next: "Next"' in out
    assert "\x1b" not in out


def test_a_bad_source_is_named_and_the_rest_are_read(cli, tmp_path):
    (tmp_path / "empty.html").touch()
    result = cli("inspect", "missing.html", ".", "empty.html", "--json")
    assert result.code == 2
    assert "Cannot read missing.html" in result.err
    assert "is a folder" in result.err
    assert json.loads(result.out)["forms"] == []


def test_the_command_to_try_works(cli, site, tmp_path):
    url = portal(site, records(3, "Adams"))
    command = json.loads(cli("inspect", url, *HTTP, "--json").out)["command"]
    assert cli(*shlex.split(command)[1:]).code == 0
    assert (tmp_path / "records.csv").read_text().count("Adams") == 3


def test_first_steps_are_taken_and_their_password_is_not_shown(cli, site):
    site.add("/in", FORMS)
    url = site.add("/", """<form method=post action=/in><label>Key <input type=password name=k>
        </label><button>Log in</button></form>""")  # fmt: skip
    result = cli("inspect", url, *HTTP, "--first", "fill:Key=hunter2", "--first", "click:Log in")
    assert 'Form "Permits"' in result.out
    assert "click:Log in" in result.out
    assert "hunter2" not in result.out + result.err


MARKED = ROWS.replace("<tr>", "<tr><td><input type=checkbox name=id></td>")
TABLE = f"<table><tr><th><th>Name<th>Town</tr>{MARKED}</table>"


@pytest.mark.parametrize(
    ("html", "arguments"),
    [
        (f"<form method=post>{TABLE}<button>Go</button></form>", []),
        (f"{TABLE}<form>Page <input name=page value=1> of 9 <button>Go</button></form>", []),
        (FORMS + LISTING, []),
        (
            "<form><label>Case number <input></label><label>Name <input minlength=3></label>"
            "<button>Search</button></form>",
            ["--fill", "Name=smith"],
        ),
    ],
    ids=["row checkboxes", "page box", "filters over a list", "shortest value"],
)
def test_only_what_would_work_is_proposed(cli, tmp_path, html, arguments):
    (tmp_path / "page.html").write_text(html)
    command = json.loads(cli("inspect", "page.html", "--json").out)["command"]
    assert shlex.split(command)[2:] == [*arguments, "--export", "records.csv"]


def proposed(cli, tmp_path, html):
    (tmp_path / "page.html").write_text(html, "utf-8")
    return json.loads(cli("inspect", "page.html", "--json").out)


WIKI = """<title>Search - Harbour wiki</title><link rel=search href=/open.xml>
    <p>Search this wiki for this harbour, this harbour's boats and the harbour dues.</p>"""


@pytest.mark.parametrize(
    ("above", "field", "value"),
    [
        ("", '<input placeholder="e.g. 2021-CV-0042">', "2021-CV-0042"),
        ("", "<input title='z. B. Müller, Meier'>", "Müller"),
        ("", """<input placeholder="Such as 'O'Neil' or 'Lee'">""", "O'Neil"),
        ("", '<input placeholder="Eggs, exports...">', "a"),
        ("", "<input list=l><datalist id=l><option value=${HOME}><option>Oak</datalist>", "Oak"),
        ("", "<input><span style='visibility:hidden'>Enter at least two letters.</span>", "smith"),
        ("", "<input pattern='.{3,}'>", "smith"),
        (WIKI, "<input type=search>", "harbour"),
        (WIKI, "<input name=owner>", "a"),
    ],
)  # fmt: skip
def test_the_example_is_one_that_the_site_is_likely_to_answer(cli, tmp_path, above, field, value):
    html = f"{above}<form><label for=f>Wanted</label> {field}<button>Search</button></form>"
    found = proposed(cli, tmp_path, html.replace("<input", "<input id=f"))
    assert shlex.split(found["command"])[2:4] == ["--fill", f"Wanted={value}"]


@pytest.mark.parametrize(
    ("html", "clicks"),
    [
        ("<button>I do not agree</button><button>I agree</button>", ["I agree"]),
        ("<a href=/in>Accept</a> <a href=/>Decline</a>", ["Accept"]),
        (
            "<form method=post><label><input type=checkbox> I accept the terms</label>"
            "<button>Continue</button></form>",
            ["I accept the terms", "Continue"],
        ),
        ("<button>Accept cookies</button><a href=/pay>Cards we accept</a>", []),
    ],
)
def test_terms_are_accepted_first(cli, tmp_path, html, clicks):
    found = proposed(cli, tmp_path, f"<p>These records come without warranty.</p>{html}")
    steps = [word for name in clicks for word in ("--first", f"click:{name}")]
    assert sorted(shlex.split(found["command"])[2:]) == sorted([*steps, "--maxdepth", "1"])
    behind = found["also"] and shlex.split(found["also"]["command"])[1:]
    assert behind == (["inspect", "URL", *steps] if clicks else None)


def test_a_forum_gets_the_forum_command(cli, tmp_path):
    forum, top = "autoscrape forum URL --export posts.csv", "<title>Town forum</title>Latest posts"
    assert proposed(cli, tmp_path, top)["command"] == forum
    with_list = proposed(cli, tmp_path, top + LISTING)
    assert with_list["command"] == "autoscrape URL --export records.csv"
    assert with_list["also"]["command"] == forum
