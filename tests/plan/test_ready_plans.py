"""Each plan in plans/ gives exactly the demo portal's records."""

import csv
import shutil

import pytest

from autoscrape.demo import archive, records, serve
from autoscrape.store.run import Run
from tests.support.command import ROOT


@pytest.fixture
def log():
    return []


@pytest.fixture
def exported(cli, tmp_path, log):
    for folder in ("plans", "extractors"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("results"))

    def run(name, table):
        plan = tmp_path / "plans" / f"{name}.toml"
        with serve(port=0, log=log) as url:
            plan.write_text(plan.read_text().replace("http://127.0.0.1:8765", url))
            assert cli("run", plan).code == 0
        with (tmp_path / "plans/results" / table).open(encoding="utf-8-sig") as file:
            rows = csv.DictReader(file)
            return sorted(tuple(v for k, v in row.items() if k[0] != "_") for row in rows)

    return run


def test_candidates(exported):
    assert exported("candidates", "filings.csv") == sorted(records.FILINGS)


def test_contracts(exported):
    assert exported("contracts", "contracts.csv") == [c[:5] for c in records.CONTRACTS]


def test_contract_status(exported):
    expected = [(c.number, c.vendor, c.status) for c in records.CONTRACTS]
    assert exported("contract-status", "statuses.csv") == expected


def test_freight(exported):
    assert exported("freight", "shipments.csv") == sorted(records.SHIPMENTS)


def test_archive(exported, tmp_path, log):
    assert [row[:4] for row in exported("archive", "releases.csv")] == records.RELEASES
    with Run.open(tmp_path / "plans/results/archive") as run:
        saved = sorted(page.path.read_bytes() for page in run.pages("document"))
    assert saved == sorted(map(archive.document, records.RELEASES))
    assert "/archive/tip" not in {request.path for request in log}
