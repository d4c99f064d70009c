import pytest

from autoscrape.ui.launch import workbench
from tests.ui.client import Client
from tests.ui.tab import Tab

WITHOUT_BROWSER = {"backend": "requests"}


@pytest.fixture(scope="package")
def browser(tmp_path_factory):
    tab = Tab(tmp_path_factory.mktemp("downloads"))
    yield tab
    tab.driver.quit()


@pytest.fixture
def tab(browser):
    """No script may fail, and no request may outlive its workbench."""
    yield browser
    logged = browser.driver.get_log("browser")
    browser.driver.get("about:blank")
    assert [line["message"] for line in logged if "Uncaught" in line["message"]] == []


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
