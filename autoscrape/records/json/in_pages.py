"""JSON that a page shows as text."""

from autoscrape.page.page import Page, once
from autoscrape.records.json.finding import main_list
from autoscrape.records.json.parsing import opens_as_json, parse

_OTHER_TEXT = 600  # characters of menus and forms that may outweigh a short answer


@once
def json_shown(page: Page) -> str | None:
    """The list in a page's one block of JSON, unless the page is an article with an example."""
    blocks = [e for e in page.tree.iter("pre") if page.visible(e)] or page.tree.findall("body")
    found = []
    for block in blocks:
        if block.tag == "pre" or opens_as_json(block.text or ""):
            text = "".join(map(str, block.itertext())).strip()
            # A browsable API prints the reply's headers above it.
            text = text.partition("\n\n")[2] if text.startswith("HTTP") else text
            found += [(block, text)] if opens_as_json(text) else []
    if len(found) != 1:
        return None
    [(block, text)] = found
    own = len(page.text_of(block))
    try:
        is_list = main_list(parse(text)) is not None
    except ValueError:
        return None
    return text if is_list and len(page.text) - own <= max(own, _OTHER_TEXT) else None
