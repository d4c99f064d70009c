"""Finding a plan's mistakes before anything is fetched."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from difflib import get_close_matches
from typing import Any, Literal, get_args, get_origin

from autoscrape.errors import UsageError
from autoscrape.page import urls
from autoscrape.plan.column_types import parse_column_types
from autoscrape.plan.inputs import from_environment, parse_fill, parse_step
from autoscrape.plan.plan import Plan
from autoscrape.plan.ranges import parse_between
from autoscrape.plan.sweeps import axes_of, labels_of
from autoscrape.text.messages import quoted
from autoscrape.text.words import fold

OPTIONS = {option.name: option for option in fields(Plan)}

_DRIVERS = ("chrome", "chromium", "edge", "firefox", "remote")
_LOCAL = re.compile(r"([^/]*\.)?localhost|[0-9.]+|.*:.*")
_DAY = 86_400
_BOUNDS = {
    "cap": (1, math.inf),
    "formdepth": (0, math.inf),
    "maxdepth": (-1, math.inf),
    "max_pages": (1, math.inf),
    "workers": (1, 1000),
    "delay": (0, _DAY),
    "page_timeout": (0.1, _DAY),
    "form_submit_wait": (0, _DAY),
    "force_page_wait": (0, _DAY),
}
_FOR_SEARCHES = ("then", "cap", "form_submit_natural_click", "dry_run")
_NEEDS = {
    "template": "export",
    **dict.fromkeys(("all_fields", "types", "column_type"), "export"),
    "warc_index_file": "warc_directory",
    **dict.fromkeys(("scorer", "scorer_model", "relevant", "irrelevant", "terms"), "topic"),
}
_BROWSER_ONLY = (
    "driver",
    "browser_binary",
    "show_browser",
    "save_screenshots",
    "full_page_screenshots",
    "form_submit_natural_click",
)


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def given(plan: Plan) -> dict[str, Any]:
    """The options that differ from their defaults."""
    return {name: value for name, value in vars(plan).items() if value != OPTIONS[name].default}


def checked(plan: Plan) -> Plan:
    """The plan with whole addresses and a driver's name in lower case; or its first mistake."""
    if not plan.urls:
        raise UsageError("No address was given. Name the page to start from.")
    for word in plan.urls:
        # An unquoted `--topic drinking water` leaves "water" here, and it is no host's name.
        if len(plan.urls) > 1 and word.isalpha() and word != "localhost":
            raise _no_address(word)
    _check_values(given(plan))
    plan = replace(
        plan,
        urls=tuple(dict.fromkeys(web_address(_restored(url)) for url in plan.urls)),
        driver=plan.driver and _choice("driver", plan.driver, _DRIVERS),
        remote_hub=web_address(_restored(plan.remote_hub), scheme="http"),
        proxy=plan.proxy and _restored(plan.proxy),
        output=_restored(plan.output),
    )
    _check_combinations(plan)
    _check_search(plan)
    return plan


def web_address(typed: str, *, scheme: str | None = None) -> str:
    """An address as a browser's bar would take it."""
    text = typed.strip()
    if "://" in text or re.match(r"[A-Za-z]+:(?![0-9]+(/|$))[^@]*$", text):
        url = urls.resolve("", text)
    elif (url := urls.resolve("", f"http://{text}")) and not re.match(r"[./\\]|[^/?]*=", text):
        scheme = scheme or ("http" if _LOCAL.fullmatch(urls.hostname(url)) else "https")
        url = urls.resolve("", f"{scheme}://{text}")
    else:
        url = None
    if not url:
        raise _no_address(text)
    return url


def _no_address(text: str) -> UsageError:
    shown = re.sub("[^/]*@", "", text)[:200]
    return UsageError(
        f'"{shown}" is not a web address. Give one that starts with https:// or http://. '
        "If it is part of an option's value, put that whole value in quotation marks."
    )


def _restored(address: str) -> str:
    """An address from a saved plan has our own variables where it had credentials."""
    return re.sub(r"\$\{AUTOSCRAPE_\w+\}", lambda found: from_environment(found[0]), address)


def _check_values(options: dict[str, Any]) -> None:
    for name, value in options.items():
        for text in value if isinstance(value, tuple) else [value]:
            if isinstance(text, str) and not text.strip():
                raise UsageError(f"{flag_of(name)} is empty. Give it a value, or leave it out.")
            if isinstance(text, str) and re.search("[\0\ud800-\udfff]", text):
                raise UsageError(f"{flag_of(name)} holds bytes that are not text. Type it again.")
        low, high = _BOUNDS.get(name, (None, math.inf))
        if low is not None and not low <= value <= high:
            allowed = f"{low} or more" if high == math.inf else f"from {low} to {high}"
            raise UsageError(f"{flag_of(name)} must be {allowed}, not {value}.")


def _check_combinations(plan: Plan) -> None:
    options = given(plan)
    parse_column_types(plan.column_type)
    for name in options:
        flag = flag_of(name)
        if name in _NEEDS and _NEEDS[name] not in options:
            raise UsageError(f"{flag} does nothing without {flag_of(_NEEDS[name])}. Add that.")
        if name in _FOR_SEARCHES and not plan.searches and not (name == "cap" and plan.takes_list):
            raise UsageError(
                f"{flag} is for searches, and this is a crawl. Name a form with --fill or "
                f"--form-match, or leave {flag} out."
            )
        if name in _BROWSER_ONLY and plan.backend in ("requests", "warc"):
            raise UsageError(
                f"{flag} needs a browser, and --backend {plan.backend} has none. Leave one out."
            )
    crawling = [name for name in plan.crawl_options if name != "max_pages"]
    if plan.result_page_links and crawling and not plan.searches:
        raise UsageError(
            f"--result-page-links opens the rows of a list, and {flag_of(crawling[0])} asks for a "
            "crawl. Leave one out. In a crawl, --only-links chooses the links."
        )
    if plan.only_new and not (plan.searches or plan.takes_list):
        raise UsageError(
            "--only-new is for the rows of a list or search, and this is a crawl. Name the rows' "
            "links with --result-page-links, or leave --only-new out."
        )
    if (plan.backend == "warc") != bool(plan.warc_directory):
        raise UsageError("--backend warc and --warc-directory go together. Give both, or neither.")
    if "remote_hub" in options and plan.driver != "remote":
        raise UsageError("--remote-hub does nothing without --driver remote. Add that.")
    if plan.submit and plan.form_submit_button_selector:
        raise UsageError(
            "--submit and --form-submit-button-selector both name the button. Use one."
        )
    if plan.topic and plan.searches:
        raise UsageError("--topic steers a crawl, and this is a search. Run them one at a time.")
    if plan.exhaust and (plan.each or plan.each_row or plan.input):
        raise UsageError(
            "--exhaust chooses the searches itself. Leave out --each, --each-row and --input; "
            "--fill holds a field at one value."
        )


def _check_search(plan: Plan) -> None:
    for step in plan.first + plan.then:
        parse_step(step)
    for setting in map(parse_fill, plan.fill):
        if re.search(r"\{[\w-]+\.\.[\w-]+\}", setting.value):
            raise UsageError(f'--fill would type "{setting}" as it is. For a sweep, use --each.')
    swept = labels_of(axes_of(plan))
    swept += parse_between(plan.between).labels if plan.between else ()
    uses = Counter(map(fold, swept)) + Counter({fold(parse_fill(text).label) for text in plan.fill})
    if twice := [label for label in swept if uses[fold(label)] > 1]:
        raise UsageError(
            f"{quoted(twice[:1])} is set twice, and only the last value would be searched. Name "
            "it in only one of --fill, --each, --each-row and --between."
        )
    if plan.form_submit_button_selector:
        _check_xpath(plan.form_submit_button_selector)


def _check_xpath(text: str) -> None:
    from lxml import etree

    try:
        etree.XPath(text)(etree.Element("html"))
    except (etree.XPathError, ValueError):
        raise UsageError(
            f'--form-submit-button-selector "{text[:200]}" is not XPath. Write it as in '
            "//button[@id='go'], or name the button's words with --submit."
        ) from None


def plan_from(options: Mapping[str, Any]) -> Plan:
    """A checked plan from a plan file's keys, Python's keywords or a stored run's options."""
    from pydantic import TypeAdapter, ValidationError

    values: dict[str, Any] = {}
    for key, value in options.items():
        name = option_name(key)
        if name in values:
            raise UsageError(f'"{name}" is given twice. Keep one; several values go in a list.')
        if value is not None:
            values[name] = _as_meant(name, value)
    try:
        return checked(TypeAdapter(Plan).validate_python({"urls": (), **values}))
    except ValidationError as error:
        mistake = error.errors()[0]
        wanted = mistake["msg"].removeprefix("Input ").replace("tuple", "list")
        raise UsageError(f'"{mistake["loc"][0]}" {wanted}. Correct its value.') from None


def plan_as_stored(options: Mapping[str, Any]) -> Plan:
    """A run's plan, to show and not to run: its files and variables need not exist."""
    values: dict[str, Any] = {n: tuple(v) if isinstance(v, list) else v for n, v in options.items()}
    return Plan(**values)


def option_name(key: str) -> str:
    name = key.strip("- ").lower().replace("-", "_")
    name = "urls" if name == "url" else name
    if name not in OPTIONS:
        nearest = get_close_matches(name, ["url", *OPTIONS], n=1, cutoff=0)[0]
        raise UsageError(f'There is no option "{key[:80]}". The nearest is "{nearest}".')
    return name


def _as_meant(name: str, value: Any) -> Any:
    kind = OPTIONS[name].type
    if hasattr(value, "__fspath__"):
        value = str(value)
    if isinstance(value, bool) and kind is not bool:
        raise UsageError(f'"{name}" takes a value, not true or false.')
    if get_origin(kind) is tuple:
        if isinstance(value, Mapping) and name in ("fill", "each"):
            return [f"{label}={text}" for label, text in value.items()]
        return [value] if isinstance(value, str) else value
    for part in (kind, *get_args(kind)):
        if get_origin(part) is Literal:
            return _choice(name, str(value), get_args(part))
    return value


def _choice(name: str, typed: str, choices: Iterable[str]) -> str:
    known = {choice.lower(): choice for choice in choices}
    if typed.strip().lower() not in known:
        raise UsageError(
            f'{flag_of(name)} cannot be "{typed[:80]}". Its choices are {quoted(known.values())}.'
        )
    return known[typed.strip().lower()]
