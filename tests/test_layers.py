"""Imports point one way."""

import ast
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "autoscrape"
LAYERS = """cli ui forum run jobs drivers extract templates export records topic demo store plan
    page values text""".split()  # noqa: SIM905


def imports():
    for path in PACKAGE.glob("*/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                start = [node.module] if isinstance(node, ast.ImportFrom) else []
                for name in node.names:
                    yield path.relative_to(PACKAGE), ".".join([*start, name.name]).split(".")


def test_no_package_imports_one_above_it():
    upward = [
        (str(path), name[1])
        for path, name in imports()
        if name[0] == "autoscrape" and name[1] in LAYERS[: LAYERS.index(path.parts[0])]
    ]

    assert upward == []


def test_only_the_browser_driver_imports_selenium():
    users = {path.parent.as_posix() for path, name in imports() if name[0] == "selenium"}

    assert users == {"drivers/browser"}
