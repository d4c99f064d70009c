import shlex
from dataclasses import replace
from pathlib import Path

import pytest

from autoscrape.errors import UsageError
from autoscrape.plan.checks import plan_as_stored, plan_from
from autoscrape.plan.plan_file import load_plan, plan_toml
from autoscrape.plan.sharing import command_line, identity, shareable

URL = "http://127.0.0.1:8765/"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("work/lists").mkdir(parents=True)
    Path("work/lists/names.txt").write_text("Lee\nKim\n")


def load(text, encoding="utf-8"):
    Path("work/plan.toml").write_bytes(f'url = "{URL}"\r\n{text}\r\n'.encode(encoding))
    return load_plan("work/plan.toml")


def plan(**options):
    return plan_from({"url": URL} | options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_encoding_of_notepad_gives_the_same_plan(encoding):
    assert load('fill = "Name=Muñoz"', encoding).fill == ("Name=Muñoz",)


def test_paths_start_from_the_plans_folder():
    loaded = load("each = 'Name=@lists\\names.txt'\nexport = '../a.csv'\noutput = '/data'")
    assert loaded.each == ("Name=@work/lists/names.txt",)
    assert (loaded.export, loaded.output) == ("a.csv", "/data")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("fill = “Name=Lee”", "line 2.*curly"),
        ('each_row = "C:\\Users\\people.csv"', "line 2.*single quotes"),
        ('each_row = "lists\\names.txt"', "backslash.*single quotes"),
        ('fill = "A=1"\nfill = "B=2"', "line 3.*in a list"),
        ("exhaust = True", "key = true"),
        ("[search]\nfill = 'A=1'", 'no option "search"'),
        ("a = " + "[" * 5000, "work/plan.toml"),
    ],
)
def test_a_mistyped_plan_is_refused_with_its_cause(text, cause):
    with pytest.raises(UsageError, match=cause):
        load(text)


def test_a_saved_plan_loads_as_itself_from_another_folder():
    original = plan(each="Name=@work/lists/names.txt", fill='A="b" \\', output="out", delay=0.5)
    Path("work/plan.toml").write_text(plan_toml(original, "work"))
    assert load_plan("work/plan.toml") == original


@pytest.mark.parametrize(
    "options",
    [
        {"first": "fill:Password=hunter2"},
        {"first": "fill:Magic word=hunter2"},
        {"first": "fill:Name of first pet=hunter2"},
        {"then": "fill:User password=hunter2", "submit": "Go"},
        {"fill": "Mot de passe=hunter2"},
        {"fill": "API key=hunter2"},
        {"url": "http://ann:hunter2@127.0.0.1/"},
        {"url": "http://127.0.0.1/?q=a&access_token=hunter2"},
        {"proxy": "ann:hunter2@127.0.0.1:3128"},
        {"output": "http://ann:hunter2@127.0.0.1/in"},
        {"driver": "remote", "remote_hub": "http://ann:hunter2@127.0.0.1:4444"},
    ],
)
def test_a_password_is_never_shared(options):
    private = plan(**options)
    for shared in (str(shareable(private)), plan_toml(private), command_line(private)):
        assert "hunter2" not in shared
        assert "${AUTOSCRAPE_" in shared


def test_a_value_that_went_into_a_password_field_is_hidden_too():
    shared = shareable(
        plan(input=r"i:0:a\,b,i:1:hunter2", fill="X=hunter2"), {"hunter2"}.__contains__
    )
    assert shared["input"] == [r"i:0:a\,b,i:1:${AUTOSCRAPE_I_1}"]
    assert shared["fill"] == ["X=${AUTOSCRAPE_X}"]


def test_what_is_no_secret_is_shared_as_typed():
    first = ["click:I agree", "fill:User name=ann", "fill:Password=${PW}"]
    fill = ["Passport=X1", "Secretary=Lee", "Shipping=Sea", "Parole status=Active"]
    assert shareable(plan(first=first, fill=fill)) == {"urls": [URL], "first": first, "fill": fill}


def test_a_shared_address_works_again_once_its_variable_is_set(monkeypatch):
    private = plan(url="http://ann:hunter2@127.0.0.1/")
    shared = shareable(private)
    with pytest.raises(UsageError, match="AUTOSCRAPE_SITE_LOGIN"):
        plan_from(shared)
    assert command_line(plan_as_stored(shared)) == command_line(private)
    monkeypatch.setenv("AUTOSCRAPE_SITE_LOGIN", "ann:hunter2")
    assert plan_from(shared) == private


def test_the_printed_command_keeps_each_value_whole():
    words = shlex.split(command_line(plan(fill="Name=O'Neill; $(x)", yes=True, maxdepth=0)))
    assert words == ["autoscrape", URL, "--fill", "Name=O'Neill; $(x)", "--yes", "--maxdepth", "0"]


def test_identity_follows_what_is_asked_and_not_how(monkeypatch):
    one = plan(each="Name=@work/lists/names.txt", first=["fill:Password=a", "fill:Court=${COURT}"])
    monkeypatch.setenv("COURT", "Kent")
    before = identity(one)
    assert identity(replace(one, workers=4, first=("fill:Password=b", "fill:Court=Kent"))) == before
    assert identity(replace(one, first=("fill:Password=a", "fill:Court=Essex"))) != before
    Path("work/lists/names.txt").write_text("Lee\nPark\n")
    assert identity(one) != before


@pytest.mark.parametrize(("label", "same"), [("PIN", False), ("NIP", False), ("Password", True)])
def test_a_search_for_another_parcel_or_tax_number_is_another_run(label, same):
    one, other = (plan(fill=f"{label}={n}") for n in (1, 2))
    assert (identity(one) == identity(other)) == same
