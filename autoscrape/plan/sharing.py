"""A plan as it may be stored or shown: with variables where it had passwords."""

import hashlib
import json
import os
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from autoscrape.plan.checks import OPTIONS, flag_of, given
from autoscrape.plan.inputs import VARIABLE, input_text, parse_fill, parse_input, parse_step
from autoscrape.plan.plan import Plan
from autoscrape.plan.secret_words import (
    is_also_searched,
    is_public,
    is_token,
    looks_secret,
    may_be_password,
)
from autoscrape.plan.settings import Setting
from autoscrape.plan.sweeps import file_values
from autoscrape.text.commands import for_shell

IsSecret = Callable[[str], bool]

_CREDENTIALS = re.compile(r"^((?:\w+://)?)[^/?#]*@")
# Java servers put the session's id into the path, where it ends at the query.
_QUERY_VALUE = re.compile(
    r"((?<=[?&])[^=&#]+|(?<=;)jsessionid)=((?<=;jsessionid=)[^?&#]+|[^&#]+)", re.IGNORECASE
)
_ADDRESSES = ("proxy", "remote_hub", "output")


def shareable(plan: Plan, secret: IsSecret | None = None) -> dict[str, Any]:
    """The options that differ from their defaults. `secret` knows of further passwords."""
    variables = _Variables()

    def hidden(setting: Setting, *, doubt: bool = False) -> Setting:
        unknown = doubt and not is_public(setting.label)
        if unknown or looks_secret(setting.label) or (secret and secret(setting.value)):
            return replace(setting, value=variables.name(setting.label, setting.value))
        return setting

    safe = _retyped(plan, hidden)
    options = given(safe) | {
        name: _address(getattr(plan, name), name, variables)
        for name in _ADDRESSES
        if name in given(plan) and (name == "proxy" or "://" in getattr(plan, name))
    }
    options["urls"] = tuple(_address(url, "site", variables) for url in plan.urls)
    return {name: list(v) if isinstance(v, tuple) else v for name, v in options.items()}


def typed_values(plan: Plan) -> list[tuple[str, str]]:
    """The label and the value of all that it types."""
    return [(setting.label, _expanded(setting.value)) for setting in _typed(plan)]


def possible_passwords(plan: Plan) -> set[str]:
    """The values that only a look at the form can clear of being a password."""
    return {
        setting.value
        for setting in _typed(plan)
        if may_be_password("" if setting.by_index else setting.label, setting.value)
    }


def tokens_in(plan: Plan) -> list[tuple[str, str]]:
    """The name and the value of each token in its start addresses."""
    return [pair for url in plan.urls for pair in _QUERY_VALUE.findall(url) if is_token(*pair)]


def command_line(plan: Plan, secret: IsSecret | None = None, command: str | None = None) -> str:
    options = shareable(plan, secret)
    words = ["autoscrape", *filter(None, [command]), *options.pop("urls")]
    for name, value in options.items():
        for one in value if isinstance(value, list) else [value]:
            words += [flag_of(name)] if one is True else [flag_of(name), str(one)]
    return for_shell(*words)


def identity(plan: Plan) -> str:
    """Equal for plans that ask for the same records, so that one may resume the other's run."""

    def meant(setting: Setting, *, doubt: bool = False) -> Setting:
        value = _expanded(setting.value)
        searched = not doubt and is_also_searched(setting.label)
        return replace(setting, value="" if looks_secret(setting.label) and not searched else value)

    variables = _Variables()
    urls = [_address(url, "site", variables, or_key=False) for url in plan.urls]
    options = given(_retyped(plan, meant)) | {"urls": urls}
    asked = {name: v for name, v in options.items() if not OPTIONS[name].metadata.get("how")}
    if plan.takes_list != replace(plan, export=None).takes_list:
        asked["takes list"] = True  # without its --export, the same plan is a crawl
    text = json.dumps([asked, file_values(plan)], sort_keys=True)
    # A slow hash, because a field with an unusual label may hold a password.
    return hashlib.pbkdf2_hmac("sha256", text.encode(), b"autoscrape plan", 20_000).hex()


def _expanded(value: str) -> str:
    return VARIABLE.sub(lambda found: os.environ.get(found[1], found[0]), value)


def _typed(plan: Plan) -> list[Setting]:
    settings = []

    def note(setting: Setting, **_: bool) -> Setting:
        settings.append(setting)
        return setting

    _retyped(plan, note)
    return settings


def _retyped(plan: Plan, change: Callable[..., Setting]) -> Plan:
    """The plan with `change` made to every value that it types. Steps are where people log in."""

    def step(text: str) -> str:
        parsed = parse_step(text)
        if parsed.action == "click":
            return text
        return f"fill:{change(Setting(parsed.label, parsed.value), doubt=True)}"

    def by_position(text: str) -> str:
        searches = parse_input(text)
        changed = [tuple(map(change, search)) for search in searches]
        return text if changed == searches else input_text(changed)

    return replace(
        plan,
        first=tuple(map(step, plan.first)),
        then=tuple(map(step, plan.then)),
        fill=tuple(str(change(parse_fill(text))) for text in plan.fill),
        input=tuple(map(by_position, plan.input)),
    )


def _address(url: str, use: str, variables: "_Variables", *, or_key: bool = True) -> str:
    def login(found: re.Match[str]) -> str:
        return f"{found[1]}{variables.name(f'{use} login', found[0][len(found[1]) : -1])}@"

    def parameter(found: re.Match[str]) -> str:
        hide = is_token(found[1], found[2], or_key=or_key)
        return f"{found[1]}={variables.name(found[1], found[2])}" if hide else found[0]

    return _QUERY_VALUE.sub(parameter, _CREDENTIALS.sub(login, url))


class _Variables:
    """A name for each hidden value."""

    def __init__(self) -> None:
        self._values: dict[str, str] = {}

    def name(self, label: str, value: str) -> str:
        if not value or VARIABLE.fullmatch(value):
            return value
        stem = "_".join(re.findall("[A-Z0-9]+", label.upper())) or "SECRET"
        # The prefix keeps a field called "Home" or "Pwd" from reading the shell's own variable.
        name = f"AUTOSCRAPE_{stem}"
        while self._values.setdefault(name, value) != value:
            name = f"AUTOSCRAPE_{stem}_{len(self._values) + 1}"
        return f"${{{name}}}"
