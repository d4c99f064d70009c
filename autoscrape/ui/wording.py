"""Messages name command-line flags and commands. Here they name the workbench's controls."""

import re

from autoscrape.plan.checks import OPTIONS
from autoscrape.plan.plan import BROWSER, PACE

# The controls that stand for an option of the Plan, by its name. The page takes its labels here.
LABELS = {
    "result_page_links": "Link to open in each row",
    "next_match": "Words on the Next button",
    "submit": "Words on the search button",
    "then": "Button to press after each search",
    "list": "Name of the list to take",
    "cap": "Most results the site shows",
    "only_links": "Follow only links that say",
    "maxdepth": "Links deep to follow",
    "max_pages": "Stop after this many pages",
    "topic": "Topic",
    "delay": "Seconds between pages",
    "page_timeout": "Most seconds for one page",
    "form_submit_natural_click": "Press the button with a real pointer",
    "show_browser": "Show the browser, so I can log in or pass a check",
    "ignore_certificate_errors": "Accept a broken certificate",
    "ignore_robots": "Fetch what robots.txt forbids",
}
_CONTROLS = LABELS | {
    "first": "Before the search",
    "form_match": "What to do here",
    "fill": "One value",
    "each": "A list",
    "each_row": "Search from a spreadsheet",
    "between": "Date range",
    "exhaust": "Get everything",
    "dry_run": "Try the first page",
    "real_names": "Keep real names",
    "types": "Recognise numbers and dates",
}
# Advice that a control's name alone would not make sense of.
_ADVICE = {
    r"add --between or an --each that gives a prefix": (
        "press “Split it up”, or give a field “Date range” or “A to Z”"
    ),
    r"Leave out --each, --each-row and --input; --fill holds a field at one value": (
        "Give each field “One value” or none, and remove any spreadsheet"
    ),
    r"Name it in only one of --fill, .*": "Fill in the field, or match a column to it, not both.",
    r'Add --fill "([^"]*)=VALUE"(?:, or use --each "[^"]*" instead)?': r"Give “\1” a value",
    r"--fill would type (.*) as it is\. For a sweep, use --each": (
        r"\1 would be typed as it is. For a search with each, choose “A to Z” or “Each number”"
    ),
    r'write --each "[^"]*"': "choose “A list” beside it",
    r"fill it with --fill": "choose it under “What to do here”",
    r"(?<=[Aa]dd )--(next-match|list) (\"[^\"]*\")": r"\2 as --\1",
    r"; --form-match follows links to one, and only": ". Only",
    r"Give --form-match some words [^.]*|Name one with --form-match": (
        "Choose one under “What to do here”"
    ),
    r"run the same command again": "press “Resume”",
    r"(?:Use|use|\.) --backend auto": "Start the workbench without its option “backend”",
    r"--column-type \S.* converts it": "Choose its type under “Arrange the columns”",
    r"Give `autoscrape template` (?:one|such a record) as a further example.*:": (
        "Show one to “Fix”, in the Pick step:"
    ),
    r"Give the values of one record to `autoscrape template`.*": "Click them in the Pick step.",
    r"(?:Build the template on such a page with|Try) `autoscrape template[^`]*`": (
        "Pick the columns again on such a page"
    ),
    r"`autoscrape extract auto` (needs no template, and |reads)": r"The automatic table \1",
    r"`autoscrape status [^`]*`": "the Run step",
    r" To see why: autoscrape status .*": " The Run step says why.",
    r" To (?:go on|fetch [\w ]+): (?:autoscrape retry|repeat the).*": "",
    r"; `autoscrape extract [^`]*`[^.]*": "",
    r"; or save this thread alone with: .*": ".",
    r", or give XPaths with --config": "",
    r"To take one, add --list NAME": "To take one, give it as --list and run again",
}
_FLAG = re.compile(r"(?<![\w-])--([a-z]+(?:-[a-z]+)*)")
# Sentences that only someone at a command line could act on.
_NO_CONTROL = re.compile(
    r" ?(?:(?<=\. )|^)[^.\"\n]*--(?:all-fields|config|date-order|ignore|key|keys|timeout)(?![\w-])"
    r"[^.\n]*\.?"
)


def reworded(message: str) -> str:
    for advice, instead in _ADVICE.items():
        message = re.sub(advice, instead, message)
    return _FLAG.sub(_control, _NO_CONTROL.sub("", message)).strip()


def _control(flag: re.Match[str]) -> str:
    name = flag[1].replace("-", "_")
    if name in _CONTROLS:
        return f"“{_CONTROLS[name]}”"
    is_of_launch = name in OPTIONS and OPTIONS[name].metadata.get("group") in (BROWSER, PACE)
    return f"{flag[0]} (an option of “autoscrape ui”)" if is_of_launch else flag[0]
