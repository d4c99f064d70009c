"""A form's names and values, chosen and encoded as the HTML standard says."""

import codecs
import math
import re
import string
from collections.abc import Iterator, Mapping
from functools import lru_cache

import webencodings
from webencodings.labels import LABELS

from autoscrape.page.controls import BUTTON_TYPES
from autoscrape.page.forms import native
from autoscrape.page.page import Element, Page

Values = Mapping[Element, str | bool]
Entry = tuple[str, str | None]  # a name and its value; None is a file field left empty

_UNESCAPED = f"{string.ascii_letters}{string.digits}*-._ ".encode()
_NEWLINE = re.compile(r"\r\n|\r|\n")
_NUMBER = r"-?(\d+|\d*\.\d+)([eE][-+]?\d{1,2})?"
# A browser discards a written value that does not suit the field's type.
_VALID = {
    "number": _NUMBER,
    "range": _NUMBER,
    "date": r"\d{4}-\d\d-\d\d",
    "color": "#[0-9a-fA-F]{6}",
}
NOT_LINES = ("hidden", "checkbox", "radio", "file", "select", "textarea", *BUTTON_TYPES)


def entries_of(
    members: list[Element], button: Element | None, values: Values, encoding: webencodings.Encoding
) -> Iterator[Entry]:
    radios = [member for member in members if native.control_type(member) == "radio"]
    checked = {r.get("name"): r for r in radios if native.is_checked(r) and r not in values}
    checked |= {radio.get("name"): radio for radio in radios if values.get(radio)}
    for member in members:
        name, kind = member.get("name", ""), native.control_type(member)
        if (kind in BUTTON_TYPES and member is not button) or native.is_disabled(member):
            continue
        if kind == "image":
            yield from ((f"{name}.{axis}" if name else axis, "0") for axis in "xy")
        elif not name or (kind == "radio" and checked.get(name) is not member):
            continue
        elif kind == "select":
            yield from ((name, native.value_of(option)) for option in _chosen(member, values))
        elif kind == "file":
            yield name, None
        elif kind == "hidden" and name.lower() == "_charset_":
            yield name, _standard_spelling(encoding)
        elif kind != "checkbox" or values.get(member, native.is_checked(member)):
            yield name, _value(member, kind, values)
            if direction := member.get("dirname"):
                yield direction, "ltr"


def _chosen(select: Element, values: Values) -> list[Element]:
    options, now = list(select.iter("option")), set(native.chosen_options(select))
    picked = [option for option in options if values.get(option)]
    kept = picked or [option for option in options if option in now and option not in values]
    return [
        o for o in (kept if "multiple" in select.attrib else kept[-1:]) if not native.is_disabled(o)
    ]


def _value(control: Element, kind: str, values: Values) -> str:
    typed = values.get(control)
    value = typed if isinstance(typed, str) else native.value_of(control)
    if kind == "submit" and control.tag == "input" and "value" not in control.attrib:
        return "Submit"
    if kind in NOT_LINES:
        return value
    if typed is None and kind in _VALID and not re.fullmatch(_VALID[kind], value):
        return _midpoint(control) if kind == "range" else "#000000" * (kind == "color")
    line = _NEWLINE.sub("", value)
    return line.strip(" \t\f") if kind in ("email", "url") else line


def _midpoint(slider: Element) -> str:
    low, high, step = (
        float(text) if re.fullmatch(_NUMBER, text := slider.get(key, "")[:20]) else default
        for key, default in (("min", 0), ("max", 100), ("step", 1))
    )
    step = step if step > 0 else 1
    return f"{low + math.floor(max(high - low, 0) / 2 / step + 0.5) * step:.15g}"


def _standard_spelling(encoding: webencodings.Encoding) -> str:
    name: str = encoding.name
    in_capitals = name.startswith(("utf", "iso", "koi", "euc", "ibm", "gbk"))
    return (
        name.upper() if in_capitals else {"shift_jis": "Shift_JIS", "big5": "Big5"}.get(name, name)
    )


def encoding_for(form: Element, page: Page) -> webencodings.Encoding:
    return encoding_named(*form.get("accept-charset", "").replace(",", " ").split(), page.encoding)


def encoding_named(*names: str) -> webencodings.Encoding:
    """The first that exists, by its name on the web or in Python. No form is sent in UTF-16."""
    known = (webencodings.lookup(name) or _by_python_name(name) for name in names)
    encoding = next(filter(None, known), webencodings.UTF8)
    return webencodings.UTF8 if encoding.name.startswith("utf-16") else encoding


@lru_cache(maxsize=64)
def _by_python_name(name: str) -> webencodings.Encoding | None:
    try:
        codec = codecs.lookup(name).name
    except (LookupError, ValueError):
        return None
    others = (webencodings.lookup(label) for label in LABELS)
    same = (other for other in others if other and other.codec_info.name == codec)
    return webencodings.lookup(codec.replace("_", "-")) or next(same, None)


def encode(text: str, encoding: webencodings.Encoding) -> bytes:
    if "\n" in text or "\r" in text:
        text = _NEWLINE.sub("\r\n", text)
    data: bytes = encoding.codec_info.encode(text, "xmlcharrefreplace")[0]
    return data


def urlencoded(entries: list[Entry], encoding: webencodings.Encoding) -> str:
    def escaped(text: str) -> str:
        # One pass for each byte that needs it: a view state has megabytes, and only three such.
        data = encode(text, encoding)
        for byte in sorted(set(data.translate(None, _UNESCAPED)), key=lambda b: b != ord("%")):
            data = data.replace(bytes([byte]), b"%%%02X" % byte)
        return data.decode().replace(" ", "+")

    return "&".join(f"{escaped(name)}={escaped(value or '')}" for name, value in entries)


def multipart(entries: list[Entry], encoding: webencodings.Encoding, boundary: str) -> bytes:
    parts = []
    for name, value in entries:
        safe = _NEWLINE.sub("%0D%0A", name).replace('"', "%22")
        file = '; filename=""\r\nContent-Type: application/octet-stream' if value is None else ""
        header = f'Content-Disposition: form-data; name="{safe}"{file}'
        parts.append(f"--{boundary}\r\n{header}\r\n\r\n{value or ''}\r\n")
    return encode(f"{''.join(parts)}--{boundary}--\r\n", encoding)
