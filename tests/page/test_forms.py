import random

import pytest

from autoscrape.page.forms.form import forms
from autoscrape.page.page import Page


def read(html, via="file"):
    return forms(Page("http://example.org/", html, via=via))


def labels(html):
    return [field.label for field in read(f"<form>{html}</form>")[0].fields]


@pytest.mark.parametrize(
    "html",
    [
        "<label for=a>Last name: *</label><p>As on the licence</p><input id=a>",
        "<label>Last name <select><option>Lee</option></select></label>",
        "<label for=a><img alt='Last name'></label><input id=a>",
        "<span id=x>Last</span><p>Note</p><span id=y>name</span><input aria-labelledby='x y'>",
        "<input aria-label='Last name' placeholder='Lee'>",
        "<h2>Licences</h2><input placeholder='Last name'>",
        "<input title='Last name'>",
        "<p>Fill this in.</p><b>Last</b>&nbsp;name <span>*</span><br><input>",
        "<table><tr><th>Last name</th><td>*</td><td><input> (optional)</td></tr></table>",
        "<dl><dt>Last name</dt><dd><input></dd></dl>",
        "<p>Intro</p><div><input><label>Last name</label></div>",
        "Last name<span hidden>Required!</span><script>var x</script><input type=hidden><input>",
        "<label for=gone>Last name</label><input>",
        "<input name='Last name'>",
    ],
)
def test_a_field_is_called_what_a_person_would_call_it(html):
    assert labels(html) == ["Last name"]


@pytest.mark.parametrize(
    "html",
    [
        "<table><tr><td>A<td>B<tr><td><input><td><input></table>",
        "<table><thead><tr><th>A<th>B</thead><tbody><tr><td><input><td><input></table>",
        "<div><div>A</div><div>B</div></div><div><div><input></div><div><input></div></div>",
        "<table><tr><td>A<td><input><td>B<td><input></table>",
        "<input type=checkbox> A <input type=checkbox> B",
        "A <input type=checkbox><br>B <input type=checkbox><br>",
        "<table><tr><td>A<td><input type=checkbox><tr><td>B<td><input type=checkbox></table>",
        "<table><tr><td><input type=checkbox><td>A<tr><td><input type=checkbox><td>B</table>",
        "<div>A <input type=checkbox></div><div>B <input type=checkbox></div>",
        "<label for=x>A</label><input id=x><label for=x>B</label><input id=x>",
    ],
)
def test_neighbours_do_not_take_each_others_labels(html):
    assert labels(html) == ["A", "B"]


@pytest.mark.parametrize(
    "html",
    [
        "<fieldset><legend>Status</legend><label>{0}Open</label><label>{1}Shut</label></fieldset>",
        "<fieldset><legend>Search</legend><input title=x>Status: {0} Open {1} Shut</fieldset>",
        "<table><tr><td>Status<td>{0} Open<br>{1} Shut</table>",
        "<p>Status</p><p>Open {0} Shut {1}</p>",
        "<div role=radiogroup aria-label=Status><div role=radio>Open</div>"
        "<div role=radio aria-checked=true>Shut</div></div>",
    ],
)
def test_radio_buttons_are_one_field(html):
    radios = "<input type=radio name=s value=1>", "<input type=radio name=s value=2 checked>"
    field = read(f"<form>{html.format(*radios)}</form>")[0].fields[-1]
    assert (field.kind, field.label, field.value) == ("radio", "Status", "Shut")
    assert [option.text for option in field.options] == ["Open", "Shut"]


def test_places_count_visible_enabled_fields_of_each_kind():
    [form] = read("""<form><input type=hidden><input hidden name=trap><input name=a type=email>
        <fieldset disabled><input name=b></fieldset><select name=c></select><textarea name=d>
        </textarea><input name=e type=date><input name=f type=checkbox><input name=g type=file>
        <input name=h type=radio><input name=h type=radio><input name=i type=password></form>""")
    places = " ".join(f"{field.name}={field.index}" for field in form.fields)
    assert places == "a=i:0 b= c=s:0 d=i:1 e=d:0 f=c:0 g= h=r:0 i=i:2"


def test_the_browsers_marks_outrank_the_markup():
    [form] = read(
        """<form as-ref=1 as-hidden></form><input as-form=1 value=old as-value=new>
        <input as-form=1 type=checkbox checked as-checked=0><select as-form=1>
        <option selected as-checked=0>A<option as-checked=1>B</select>""",
        via="browser",
    )
    assert form.visible
    assert [field.value for field in form.fields] == ["new", "false", "B"]


SELECT = "<select id=t name=t hidden><option>Ely</option></select>"


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        (f"{SELECT}<span id=face><span role=combobox><input type=search></span></span>", "select"),
        (f"<div id=face role=combobox><div>{SELECT}<div>Ely</div></div></div>", "select"),
        (f"<div>{SELECT}<button id=face aria-expanded=false>Ely</button></div>", "select"),
        (f"<div>{SELECT}</div><div id=face><a href=#>Ely</a></div>", "select"),
        (f"<div id=face as-click>Ely</div>{SELECT}", "select"),
        ("<input id=t name=t type=hidden><input id=face readonly>", "text"),
    ],
)
def test_a_widget_and_the_control_behind_it_are_one_field(html, kind):
    [field] = read(f"<form><label for=t>Town</label>{html}</form>")[0].fields
    assert (field.label, field.kind, field.name) == ("Town", kind, "t")
    assert field.face.get("id") == "face"


def test_a_transparent_select_keeps_the_label_beside_it_over_its_widgets_stock_name():
    html = """<table><tr><td>Town<td><div role=combobox aria-label=Combobox>
        <select tabindex=-1></select><input type=search></div></table>"""
    assert labels(html) == ["Town"]


def test_a_styled_checkbox_is_worked_through_its_label():
    [field] = read("<form><label><input type=checkbox hidden><i></i>Open</label></form>")[0].fields
    assert (field.label, field.face.tag) == ("Open", "label")


@pytest.mark.parametrize(
    "html",
    [
        "<input type=hidden name=token><input title=Town>",
        "<select hidden name=x></select><input name=town title=Town>",
        "<input hidden name=trap><button>Go</button><input title=Town>",
    ],
)
def test_a_hidden_control_does_not_adopt_its_neighbour(html):
    [field] = read(f"<form>{html}</form>")[0].fields
    assert (field.label, field.face) == ("Town", None)


@pytest.mark.parametrize(
    "html",
    [
        "<div role=combobox aria-label=Town aria-controls=l>Any</div><ul id=l role=listbox></ul>",
        "<span>Town</span><button type=button aria-haspopup=listbox>Any</button>",
        "<label>Town</label><div as-click>Any</div>",
    ],
)
def test_a_widget_with_no_control_is_a_select_without_options(html):
    [form] = read(f"<form>{html}</form>")
    [field] = form.fields
    assert (field.label, field.kind, field.options, field.value) == ("Town", "select", [], "Any")
    assert form.buttons == []


def test_hidden_forms_are_listed_and_formless_groups_come_last():
    found = read("""<header><input title=Site></header><form hidden><input title=User></form>
        <div><input title=Name><input title=Town><button>Search</button></div>
        <div><input title=Number><button>Subscribe</button></div>
        <form><input title=Email></form>""")
    assert [([field.label for field in form.fields], form.visible) for form in found] == [
        (["User"], False),
        (["Email"], True),
        (["Site"], True),
        (["Name", "Town"], True),
        (["Number"], True),
    ]


def test_a_saved_form_that_was_written_between_table_rows_keeps_its_fields():
    form, loose = read("<table><form></form><tr><td>Name<td><input></table><input title=Other>")
    assert [field.label for field in form.fields] == ["Name"]
    assert "Name" in form.text
    assert loose.fields[0].label == "Other"


@pytest.mark.parametrize("seed", range(30))
def test_labels_survive_any_mix_of_layouts(seed):
    chance = random.Random(seed)
    layouts = [
        "<div><label for=f{0}>{1}</label><div><input id=f{0}></div></div>",
        "<p><label>{1} <input></label></p>",
        "<div><span><b>{1}:</b></span><span><input></span></div>",
        "<table><tr><td>{1}<td><input></table>",
        "<div><input aria-label='{1}'></div>",
        "<div><input id=f{0}><label for=f{0}>{1}</label></div>",
        "<div><input type=checkbox> {1}</div>",
    ]
    names = chance.sample(["Name", "Town", "Año", "Case no.", "Район", "Filed by"], 5)
    assert (
        labels("".join(chance.choice(layouts).format(*pair) for pair in enumerate(names))) == names
    )


def test_a_field_at_the_limit_of_nesting_is_read():
    assert labels("Name" + "<span>" * 20 + "<input>" + "<b>" * 900) == ["Name"]
    assert labels("<b>" * 900 + "x" + "</b>" * 900 + "<input name=deep>") == ["deep"]
