"""The portal's records. All are made up, and the same on every run."""

import random
from datetime import date, timedelta
from typing import NamedTuple

_chance = random.Random(2019)
_pick = _chance.choice

_FIRST = ("Ada", "Bruno", "Chen", "Dara", "Emil", "Farah", "Gus", "Hana", "Ivo", "June", "Kofi")
_LAST = ("Smith", "Smith", "Garcia", "Lee", "Leeds", "Muñoz", "O'Neill", "Okafor", "Novak", "Patel")
_STREETS = ("Alder Street", "Canal Road", "Foundry Lane", "Harbor Avenue", "Mill Street")
_TRADES = ("Paving", "Electric", "Supply", "Engineering", "Catering", "Freight", "Consulting")
_FIRMS = (
    *("3 Rivers", "7 Hills", "Acorn", "Beacon", "Cedar", "Delta", "Ember", "Granite", "Harbor"),
    *("Iron", "Keystone", "Lantern", "Maple", "North", "Orchard", "Pioneer", "Ridge", "Timber"),
    *("Union", "Valley", "Willow", "Zenith"),
    # So many start with S that the search "S%" meets the portal's cap.
    *("Sable", "Scout", "Sequoia", "Shore", "Silver", "Slate", "Solar", "Spruce", "Summit"),
)

PERMIT_TYPES = ("Building", "Demolition", "Electrical", "Plumbing")
CANDIDATES = ("Ada Novak", "Bruno Muñoz", "Dara O'Neill", "Farah Patel", "Kofi Lee")
DEPARTMENTS = ("Finance", "Parks", "Public Works", "Water")
PORTS = ("Port Alder", "Port Merrow", "Saltmarsh")


class Permit(NamedTuple):
    number: str
    applicant: str
    address: str
    type: str
    filed: str
    value: str
    inspector: str


class Filing(NamedTuple):
    number: str
    candidate: str
    report: str
    filed: str
    raised: str


class Contract(NamedTuple):
    number: str
    vendor: str
    department: str
    signed: str
    amount: str
    status: str


class Shipment(NamedTuple):
    port: str
    code: str
    destination: str
    cargo: str
    tonnes: str


class Release(NamedTuple):
    number: str
    title: str
    published: str
    pages: str


def _day(year: int, days: int = 365) -> str:
    return str(date(year, 1, 1) + timedelta(days=_chance.randrange(days)))


def _dollars(most: int) -> str:
    return f"${_chance.randrange(500, most, 50):,}"


PERMITS = [
    Permit(
        f"P-{1001 + n}",
        f"{_pick(_LAST)}, {_pick(_FIRST)}",
        f"{_chance.randrange(2, 900)} {_pick(_STREETS)}",
        _pick(PERMIT_TYPES),
        _day(2024),
        _dollars(90_000),
        f"{_pick(_FIRST)} {_pick(_LAST)}",
    )
    for n in range(240)
]
# The last candidate has filed nothing.
FILINGS = [
    Filing(
        f"F-{501 + n}",
        _pick(CANDIDATES[:-1]),
        _pick(("Contributions", "Expenditures", "Personal finances")),
        _day(2024),
        _dollars(40_000),
    )
    for n in range(30)
]
CONTRACTS = [
    Contract(
        f"C-{7001 + n}",
        f"{_FIRMS[n % len(_FIRMS)]} {_pick(_TRADES)}",
        _pick(DEPARTMENTS),
        _day(2020, days=1826),
        _dollars(2_000_000),
        _pick(("Active", "Completed", "Terminated")),
    )
    for n in range(155)
]
SHIPMENTS = [
    Shipment(
        port,
        f"{code:05}",
        _pick(("Ashby", "Carver", "Dunmore", "Elkton")),
        _pick(("Timber", "Cement", "Cocoa", "Fuel", "Grain")),
        str(_chance.randrange(20, 900)),
    )
    for port in PORTS
    for code in sorted(_chance.sample(range(20), 4))
]
RELEASES = [
    Release(
        f"R-{301 + n}",
        f"{_pick(('Memo', 'Briefing', 'Report'))} on {_pick(_STREETS)} {_pick(_TRADES).lower()}",
        _day(1962, days=5000),
        str(_chance.randrange(1, 40)),
    )
    for n in range(24)
]
