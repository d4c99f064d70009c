"""What a request calls the number of rows on a page. The names are bare of case and punctuation."""

from autoscrape.text.vocabulary import bare_words

_SURE = """limit pagesize perpage pagelimit pagelen pagelength rows hitsperpage itemsperpage
    rowsperpage resultsperpage rpp idisplaylength jtpagesize""".split()  # noqa: SIM905
# Beside one of the other names, these limit the whole list instead.
_MAXIMA = ["maxresults", "maxresultcount", "resultrecordcount", "maxrows"]
# In an address these may be part of the search, as a shoe's size or a first name is.
_USUAL_IN_JSON = ["size", "take", "top", "first", "length", "count"]
# These name a size only in a link that shows the same number.
_VAGUE = ["max", "num", "show", "results"]

JSON_SIZES = [*_SURE, *_USUAL_IN_JSON, *_MAXIMA]  # the likeliest first


def is_page_size(name: str) -> bool:
    bare = bare_words(name).replace(" ", "")
    return bare in _SURE or bare in _MAXIMA or bare.endswith(("perpage", "pagesize"))


def may_be_page_size(name: str) -> bool:
    """By its last word too, as in "grid[limit]"."""
    last = bare_words(name).rpartition(" ")[2]
    return is_page_size(name) or last in (*JSON_SIZES, *_VAGUE)
