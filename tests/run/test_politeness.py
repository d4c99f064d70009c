"""Addresses and pace, judged with no request sent."""

import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from autoscrape.drivers.faults import passing_fault
from autoscrape.errors import Refused
from autoscrape.plan.plan import Plan
from autoscrape.run import politeness
from autoscrape.run.politeness import Politeness
from tests.support.pages import page, script, web
from tests.support.site import redirect

PUBLIC = "http://93.184.216.34/"
PRIVATE = [
    "http://127.0.0.1/", "http://localhost:8080/", "http://10.1.2.3/", "http://192.168.0.1/",
    "http://169.254.0.1/", "http://[::1]/", "http://[::ffff:10.0.0.1]/", "http://0.0.0.0/",
    "http://2130706433/", "http://100.64.0.1/",
]  # fmt: skip


@pytest.mark.parametrize("target", PRIVATE)
def test_a_public_site_cannot_lead_to_a_private_address(tmp_path, target):
    rules = Politeness(Plan((PUBLIC,)), tmp_path)
    rules.admit(PUBLIC)

    with pytest.raises(Refused, match="private address"):
        rules.admit(target)


def test_the_address_really_reached_counts_more_than_the_name(tmp_path):
    rules = Politeness(Plan((PUBLIC,)), tmp_path)
    rules.admit(PUBLIC)

    with pytest.raises(Refused):
        rules.admit("http://93.184.216.35/", "10.0.0.1")


def test_a_private_address_that_the_user_named_is_allowed_and_no_other(tmp_path):
    rules = Politeness(Plan(("http://10.0.0.1/",)), tmp_path)
    rules.admit("http://10.0.0.2/")
    rules.admit(PUBLIC)
    rules.admit("http://10.0.0.1/again")

    with pytest.raises(Refused):
        rules.admit("http://10.0.0.2/")


@pytest.mark.parametrize("backend", ["requests", "selenium"])
def test_no_driver_follows_a_public_site_to_a_private_one(
    site, make_site, scrape, monkeypatch, backend
):
    """Both sites are on loopback; the rules are told that the first is public."""
    inner, real = make_site("127.0.0.2"), politeness._addresses
    monkeypatch.setattr(
        politeness,
        "_addresses",
        lambda host: real("93.184.216.34" if host == "127.0.0.1" else host),
    )
    secret = inner.add("/", page("<p>Internal.</p>"))
    site.add("/moved", redirect(secret))
    site.add("/scripted", page(script(f"location = '{secret}'")))
    site.add("/framed", page(f'<iframe src="{secret}"></iframe>'))
    paths = ["/moved", "/scripted", "/framed"]

    result = scrape(web(site, {"/": [*paths, (secret, "Inside")]}), "--leave-host", "--delay", 0)

    assert set(paths) <= set(site.paths())
    assert not inner.log
    assert "private address" in result.verdict_on("/moved").reason


def test_a_public_host_gets_the_default_delay_and_loopback_none(tmp_path, monkeypatch):
    clock = [100.0]
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    rules = Politeness(Plan((PUBLIC,)), tmp_path)
    rules.pause = lambda seconds: clock.__setitem__(0, clock[0] + seconds)

    for _ in range(4):
        rules.pace("http://127.0.0.1/")
    assert clock[0] == 100
    for _ in range(4):
        rules.pace(PUBLIC)
    assert clock[0] == pytest.approx(100.99)


def test_retry_after_is_seconds_or_a_date_and_nonsense_is_absent():
    later = format_datetime(datetime.now(UTC) + timedelta(seconds=90), usegmt=True)

    assert passing_fault(PUBLIC, 429, "120").wait == 120
    assert 60 < passing_fault(PUBLIC, 503, later).wait <= 90
    assert passing_fault(PUBLIC, 503, "Sunday, 06-Nov-94 08:49:37 GMT").wait == 0
    assert passing_fault(PUBLIC, 429, "soon").wait is None
    assert passing_fault(PUBLIC, 404, "120") is None
