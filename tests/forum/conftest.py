import json

import pytest

from tests.support.forum_styles import LISTS
from tests.support.forums import Forum


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    """Keys go to the user's settings folder by default; these tests have their own."""
    for name in ("HOME", "XDG_CONFIG_HOME", "APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "settings"))


@pytest.fixture
def crawl(cli):
    return lambda *arguments: cli("forum", "--backend", "requests", "--output", "out", *arguments)


@pytest.fixture
def posts(cli):
    """The records that `posts --real-names` gives."""

    def run(*arguments):
        result = cli("posts", *(arguments or ["out"]), "--real-names", "--format", "jsonl")
        return [json.loads(line) for line in result.out.split("\n") if line]

    return run


@pytest.fixture
def forum(site):
    return Forum(LISTS, site)
