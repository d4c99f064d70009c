"""Tables from real court and council lists: `python -m bench.records DATA [auto|example]`.

DATA is the folder of the labelled set, whose own `score.py` judges each table.
"""

import argparse
import importlib.util
import sys
from pathlib import Path
from types import ModuleType

from bench.datasets import load


def scorer(folder: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location("score", folder / "score.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("route", nargs="?", choices=("auto", "example"), default="auto")
    parser.add_argument("--part", choices=("tuning", "held out"))
    parser.add_argument("--command", default=str(Path(sys.executable).with_name("autoscrape")))
    asked = parser.parse_args()
    score, pages = scorer(asked.data), load(asked.data)
    for part in [asked.part] if asked.part else ["tuning", "held out"]:
        print(f"== {asked.route}, {part}")
        chosen = [(page, page["data"]) for page in pages if page["part"] == part]
        # Which held-out pages fail is not shown, so that nothing is tuned to them.
        score.report(score.run(asked.command, asked.route, chosen), verbose=part == "tuning")


if __name__ == "__main__":
    main()
