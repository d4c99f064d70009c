"""How well real forms are read: python -m bench.forms FOLDER [--errors]

FOLDER holds the Formasaurus pages (pages.tar.xz) and their labels (labels.jsonl).
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from autoscrape.page.forms.finding import submit_button
from autoscrape.page.forms.form import Form, forms
from autoscrape.page.forms.labels import label_elements
from autoscrape.page.forms.purpose import purpose
from autoscrape.page.page import Page
from autoscrape.text.words import fold
from bench import datasets

Trial = tuple[str, bool]  # a measure, and whether this case counts toward it
PARTS = ("tuning", "held out", "all")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--errors", action="store_true", help="list the tuning part's errors")
    options = parser.parse_args()
    hits, cases = Counter(), Counter()
    for entry in datasets.load(options.folder):
        html = entry["data"].decode()
        found = forms(Page(entry["url"], html))
        untied = forms(Page(entry["url"], re.sub(r"(?i)<(/?)label\b", r"<\1span", html)))
        for label in entry["forms"]:
            form, twin = found[label["index"]], untied[label["index"]]
            trials = [*purposes(form, label), *buttons(form, label), *captions(form, twin)]
            for measure, hit in trials:
                for part in (entry["part"], "all"):
                    cases[measure, part] += 1
                    hits[measure, part] += hit
                if options.errors and entry["part"] == "tuning" and not hit:
                    print(f"{entry['file']} form {label['index']}: not {measure}")
    print(f"{'':<32}" + "".join(f"{part:>20}" for part in PARTS))
    for measure in sorted({measure for measure, _ in cases}):
        shares = (share(hits[measure, part], cases[measure, part]) for part in PARTS)
        print(f"{measure:<32}" + "".join(f"{each:>20}" for each in shares))


def purposes(form: Form, label: dict) -> Iterator[Trial]:
    if label["safe"] is not None:
        right = label["safe"] == (purpose(form) == "search")
        yield "purpose right", right
        yield "informational passed" if label["safe"] else "transactional held back", right


def buttons(form: Form, label: dict) -> Iterator[Trial]:
    """Only buttons with a name are labelled."""
    names = {name for name, kind in label["fields"].items() if kind == "submit button"}
    if any(button.element.get("name") in names for button in form.buttons):
        chosen = submit_button(form)
        right = chosen is not None and chosen.element.get("name") in names
        yield f"button right, {'informational' if label['safe'] else 'other forms'}", right


def captions(form: Form, untied: Form) -> Iterator[Trial]:
    """With every <label> made a <span>, is its text still found for its field, by position?"""
    page = form.page
    by_name = {field.name: field for field in untied.fields}
    for field in form.fields if form.visible else ():
        shown = any(
            page.visible(e) and page.text_of(e) for e in label_elements(page, field.element)
        )
        if shown and field.kind != "radio" and [f.name for f in form.fields].count(field.name) == 1:
            guessed = by_name[field.name].captions if field.name in by_name else ()
            yield "label found by position", any(fold(field.label) in fold(g) for g in guessed)


def share(hits: int, cases: int) -> str:
    return f"{hits}/{cases} {hits / cases:6.1%}"


if __name__ == "__main__":
    main()
