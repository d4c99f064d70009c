import pytest

from autoscrape.ui.launch import workbench
from tests.ui.client import Client

WITHOUT_BROWSER = {"backend": "requests"}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder. Its parent is outside."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


@pytest.fixture
def bench(folder):
    with workbench(options=WITHOUT_BROWSER) as address:
        yield Client(address)


@pytest.fixture
def relaunched(folder):
    """A second workbench on the same folder, which knows only what is stored."""
    with workbench(options=WITHOUT_BROWSER) as address:
        yield Client(address)
