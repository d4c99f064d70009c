"""What is typed after --input, --fill, --first and --then."""

import os
import re
from collections.abc import Iterable

from autoscrape.errors import UsageError
from autoscrape.plan.plan import Plan
from autoscrape.plan.settings import Setting, Step
from autoscrape.values.dates import typed_day

KINDS = {"i": "text field", "s": "dropdown", "c": "checkbox", "r": "radio group", "d": "date field"}
VARIABLE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")

_CONTROL = re.compile(r"\s*([iscrdISCRD]):([0-9]{1,4}):(.*)", re.DOTALL)
_TRAILING_KEYS = re.compile(r"\[:(?:enter|tab|up|down|left|right):\].*", re.DOTALL)
_TICKS = dict.fromkeys(("true", "yes", "y", "1"), "True") | dict.fromkeys(
    ("false", "no", "n", "0"), "False"
)


def parse_input(text: str) -> list[tuple[Setting, ...]]:
    """The searches of one --input.

    Semicolons separate searches, unless the parts each set one control of a different kind.
    """
    parts = [tuple(map(_control, _split(part, ","))) for part in _split(text, ";")]
    if not parts or not all(parts):
        raise UsageError("--input sets no field. Write KIND:N:VALUE, as in i:0:Lee.")
    together = tuple(setting for part in parts for setting in part)
    kinds = {setting.label[0] for setting in together}
    return [together] if len(kinds) == len(together) == len(parts) else parts


def input_text(searches: Iterable[Iterable[Setting]]) -> str:
    """The reverse of `parse_input`."""
    return ";".join(
        ",".join(setting.label + ":" + re.sub("([,;])", r"\\\1", setting.value) for setting in one)
        for one in searches
    )


def _split(text: str, separator: str) -> list[str]:
    return [part for part in re.split(rf"(?<!\\){separator}", text) if part.strip()]


def _control(text: str) -> Setting:
    found = _CONTROL.fullmatch(text)
    if not found:
        kinds = ", ".join(f"{letter} ({kind})" for letter, kind in KINDS.items())
        raise UsageError(
            f'--input cannot read "{text.strip()[:80]}". Write KIND:N:VALUE, as in i:0:Lee, where '
            f"KIND is {kinds}. Inside a value, write \\, for a comma and \\; for a semicolon."
        )
    label = f"{found[1].lower()}:{int(found[2])}"
    value = re.sub(r"\\([,;])", r"\1", found[3])
    if label[0] in "crd" and not VARIABLE.search(value):
        typed = _TRAILING_KEYS.sub("", value)
        read = {"c": _tick, "r": _position, "d": _day}[label[0]]
        value = read(label, typed.strip()) + value[len(typed) :]
    return Setting(label, value, by_index=True)


def _tick(label: str, typed: str) -> str:
    if typed.lower() not in _TICKS:
        raise UsageError(f'--input {label} is a checkbox. Write True or False, not "{typed}".')
    return _TICKS[typed.lower()]


def _position(label: str, typed: str) -> str:
    if not re.fullmatch("[0-9]{1,4}", typed):
        raise UsageError(
            f'--input {label} takes the position of a radio button, from 0, not "{typed}". '
            'To choose by its words, use --fill "LABEL=CHOICE".'
        )
    return str(int(typed))


def _day(label: str, typed: str) -> str:
    dashed = typed.replace("/", "-")
    if day := typed_day(dashed) or typed_day(dashed, "%m-%d-%Y"):
        return day.isoformat()
    raise UsageError(f'--input {label} takes a date, not "{typed}". Write it as YYYY-MM-DD.')


def parse_fill(text: str) -> Setting:
    label, equals, value = text.partition("=")
    if not equals or not label.strip():
        raise UsageError('--fill takes a label, "=" and a value, as in --fill "Last name=Smith".')
    return Setting(label.strip(), value)


def parse_step(text: str) -> Step:
    action, _, rest = text.partition(":")
    label, equals, value = rest.partition("=")
    match action.strip().lower():
        case "click" if rest.strip():
            return Step("click", rest.strip())
        case "fill" if equals and label.strip():
            return Step("fill", label.strip(), value)
    # The step is not repeated back, because it may hold a password.
    raise UsageError(
        'A step of --first or --then is "click:TEXT" or "fill:LABEL=VALUE", '
        'as in --first "click:I agree".'
    )


def from_environment(value: str) -> str:
    """Expand ${NAME}. Only for what the user typed: a file or a site must not read variables."""
    for name in VARIABLE.findall(value):
        if name not in os.environ:
            raise UsageError(
                f"${{{name}}} is not set. Set the environment variable {name}, then run again."
            )
    return VARIABLE.sub(lambda found: os.environ[found[1]], value)


def listed_searches(plan: Plan) -> list[tuple[Setting, ...]]:
    """The searches that --input lists. Without it there is one, which sets nothing by position."""
    searches = [search for text in plan.input for search in parse_input(text)]
    return list(dict.fromkeys(searches)) or [()]


def describe(settings: Iterable[Setting]) -> str:
    return ", ".join(map(_in_words, settings)) or "the form as it stands"


def _in_words(setting: Setting) -> str:
    if not setting.by_index:
        return str(setting)
    kind, _, index = setting.label.partition(":")
    return f"{KINDS[kind]} {index}={setting.value}"
