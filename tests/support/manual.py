"""The examples of a page of the manual, run as a reader would run them.

| A block marked | Is |
|---|---|
| `sh`, `python` | Run. It must exit with 0, or as in `sh exit=3`. |
| `text`, straight after one of those | Lines that it must print |
| `csv file=NAME` | A file that the reader is told to make |
| `crontab`, `yaml` | A schedule, whose `autoscrape` commands are run once |
"""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from autoscrape import demo

PORTAL = "127.0.0.1:8765"
_BLOCK = re.compile(r"^( *)```(\w*)(.*)\n((?s:.*?))^\1```\n(?=(\n *```)?)", re.MULTILINE)


class Block(NamedTuple):
    language: str
    settings: dict[str, str]
    text: str
    touches_next: bool


def blocks(page: str) -> list[Block]:
    return [
        Block(language, dict(word.split("=") for word in words.split()), text, bool(gap))
        for _, language, words, text, gap in _BLOCK.findall(page)
    ]


def _command(block: Block) -> list[str] | None:
    if block.language == "python":
        return [sys.executable, "-c", block.text]
    if block.language == "sh":
        return ["bash", "-ec", block.text]
    if block.language == "crontab":
        line = block.text.split(maxsplit=5)[-1].replace("\\%", "%")
        return ["sh", "-c", re.sub(r"cd ~\S+ && |~/.local/bin/", "", line)]
    if block.language == "yaml":
        return ["bash", "-ec", "\n".join(re.findall(r"run: (autoscrape .*)", block.text))]
    return None


def has_examples(page: str) -> bool:
    return any(map(_command, blocks(page)))


def run_examples(page: str, folder: Path) -> None:
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    printed = None
    with demo.serve() as url:
        portal = url.removeprefix("http://")
        for block in blocks(page):
            if block.language == "text" and printed is not None:
                shown = [line.strip() for line in block.text.splitlines() if line.strip()]
                lines = [line.strip() for line in printed.splitlines()]
                assert [line for line in shown if line not in lines] == [], printed
            printed = None
            if "file" in block.settings:
                (folder / block.settings["file"]).write_text(block.text, "utf-8")
            if command := _command(block):
                done = subprocess.run(
                    [word.replace(PORTAL, portal) for word in command],
                    cwd=folder,
                    env=os.environ | {"PATH": path},
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    text=True,
                )
                expected = int(block.settings.get("exit", 0))
                assert done.returncode == expected, f"{block.text}\n{done.stdout}"
                printed = done.stdout.replace(portal, PORTAL) if block.touches_next else None
