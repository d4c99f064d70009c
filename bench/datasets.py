"""Labelled pages for the evaluations, with a third of each set's sites held out from tuning."""

import hashlib
import json
import tarfile
from pathlib import Path


def load(folder: Path) -> list[dict]:
    """Each line of labels.jsonl, with its page's bytes as `data`, and `part` if it has none."""
    labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text().splitlines()]
    with tarfile.open(folder / "pages.tar.xz") as archive:
        pages = {Path(m.name).name: archive.extractfile(m).read() for m in archive if m.isfile()}
    sites = sorted(
        {label["site"] for label in labels}, key=lambda site: hashlib.sha256(site.encode()).digest()
    )
    held_out = set(sites[::3])
    return [
        {
            "part": "held out" if label["site"] in held_out else "tuning",
            **label,
            "data": pages[label["file"]],
        }
        for label in labels
    ]
