"""The request that a browser sends when something is pressed, worked out without a browser."""

import re
import secrets
from dataclasses import dataclass
from types import MappingProxyType
from urllib.parse import quote, unquote

import webencodings

from autoscrape.page import urls
from autoscrape.page.controls import Control
from autoscrape.page.forms import form_data, native
from autoscrape.page.forms.button_words import sends
from autoscrape.page.forms.form_data import NOT_LINES, Values
from autoscrape.page.page import Element, Page
from autoscrape.text.vocabulary import Vocabulary, bare_words

URLENCODED, MULTIPART, PLAIN = (
    "application/x-www-form-urlencoded",
    "multipart/form-data",
    "text/plain",
)
_TEXT = r"""\s*\\?(?:'([^'\\]*)\\?'|"([^"\\]*)")\s*"""
_POSTBACK = re.compile(rf"__doPostBack\({_TEXT},{_TEXT}\)")
_POSTBACK_OPTIONS = re.compile(
    rf"WebForm_PostBackOptions\({_TEXT},{_TEXT},\s*\w+\s*,{_TEXT},{_TEXT},\s*\w+\s*,\s*(\w+)"
)
_CANCELS = re.compile(r"(?:^|[;:])\s*(?:return\s*(?:false|!1)|\w+\.preventDefault\(\))")
_LOOKS_LIKE_ADDRESS = re.compile(r"https?://|/|[\w./-]*\?\w")
_APPLIES = Vocabulary("update, set, change, aktualisieren, ändern, actualiser, actualizar")
_POINT = re.compile(rb'(\bx(?:=|"\r\n\r\n))-?\d+((?:&|\r\n[^"]*")[^&="]*\by(?:=|"\r\n\r\n))-?\d+')


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    body: bytes | None = None
    content_type: str | None = None


def request_for(
    page: Page, element: Element, values: Values = MappingProxyType({})
) -> Request | None:
    """What pressing a link or button sends; for a <form>, what Enter in one of its fields sends.

    `values` holds text for inputs, and True or False for options, checkboxes and radio buttons.
    None means that the browser would send nothing, or that only a script could tell.
    """
    if element.tag == "form":
        return _on_enter(page, element, values)
    if element.tag == "option":
        return _on_choice(page, element, values)
    if element.tag in native.CONTROL_TAGS and native.is_disabled(element):
        return None
    href, onclick = element.get("href", "").strip(), element.get("onclick", "")
    script = f"{onclick};{unquote(href) if href.lower().startswith('javascript:') else ''}"
    action = None
    if options := _POSTBACK_OPTIONS.search(script):
        target, argument, _, action = _texts(options)
        if options[9] == "true":
            return _post_back(page, target, argument, action, values)
    if call := _POSTBACK.search(script):
        target, argument = _texts(call)
        return _post_back(page, target, argument, action, values)
    if _CANCELS.search(onclick):
        return None
    if native.submits(element):
        form = native.owners(page).get(element)
        return None if form is None else _submit(page, form, element, values, action)
    is_link = element.tag in ("a", "area") and Control(page, element).url and href[0] != "#"
    url = _address(page, href) if is_link else None
    return Request("GET", url) if url else None


def applying_button(page: Page, option: Element) -> Element | None:
    """What sends a choice in a drop-down that does not send itself: the "Go" that follows it."""
    menu = next(option.iterancestors("select"), None)
    form = None if menu is None else native.owners(page).get(menu)
    if menu is None or form is None:
        return None
    members = _members(page, form)
    buttons = (e for e in members[members.index(menu) :] if native.submits(e) and page.visible(e))
    button = next(buttons, None)
    name = "" if button is None else Control(page, button).name
    return button if sends(name) or _APPLIES.is_all_of(bare_words(name)) else None


def same_request(ours: Request, theirs: Request) -> bool:
    """Whether two requests differ only in a multipart boundary, or where a picture was hit."""
    return _essence(ours) == _essence(theirs)


def _essence(request: Request) -> tuple[str, bytes, bytes, str]:
    kind, _, boundary = (request.content_type or "").partition("; boundary=")
    body = (request.body or b"").replace(boundary.encode(), b"")
    url = request.url.partition("#")[0].encode()
    return request.method.upper(), _without_point(url), _without_point(body), kind


def _without_point(data: bytes) -> bytes:
    return _POINT.sub(rb"\1\2", data)


def _texts(call: re.Match[str]) -> list[str]:
    groups = call.groups()
    return [
        single or double or "" for single, double in zip(groups[::2], groups[1::2], strict=False)
    ]


def _on_choice(page: Page, option: Element, values: Values) -> Request | None:
    """A drop-down sends its form, by script or with a button, or its options are addresses."""
    menu = next(option.iterancestors("select"), None)
    if menu is None:
        return None
    values, script = {**values, option: True}, menu.get("onchange", "")
    if call := _POSTBACK.search(script):
        target, argument = _texts(call)
        return _post_back(page, target, argument, None, values)
    if _LOOKS_LIKE_ADDRESS.match(value := native.value_of(option)):
        url = _address(page, value)
        return Request("GET", url) if url else None
    if not script and (button := applying_button(page, option)) is not None:
        return request_for(page, button, values)
    form = native.owners(page).get(menu)
    return (
        _request(page, form, None, values, None) if form is not None and menu.get("name") else None
    )


def _on_enter(page: Page, form: Element, values: Values) -> Request | None:
    members = _members(page, form)
    if (button := next(filter(native.submits, members), None)) is not None:
        return request_for(page, button, values)
    lines = sum(native.control_type(member) not in NOT_LINES for member in members)
    return _submit(page, form, None, values, None) if lines <= 1 else None


def _post_back(
    page: Page, target: str, argument: str, action: str | None, values: Values
) -> Request | None:
    """ASP.NET's script fills two hidden fields and submits, with no button and no validation."""
    named = {control.get("name"): control for control in native.owners(page)}
    if "__EVENTTARGET" not in named or "__EVENTARGUMENT" not in named:
        return None
    form = native.owners(page)[named["__EVENTTARGET"]]
    event = {named["__EVENTTARGET"]: target, named["__EVENTARGUMENT"]: argument}
    return None if form is None else _request(page, form, None, {**values, **event}, action)


def _submit(
    page: Page, form: Element, button: Element | None, values: Values, action: str | None
) -> Request | None:
    if _CANCELS.search(form.get("onsubmit", "")):
        return None
    if _setting(form, button, "novalidate") is None and _lacks_required(page, form, values):
        return None
    return _request(page, form, button, values, action)


def _request(
    page: Page, form: Element, button: Element | None, values: Values, action: str | None
) -> Request | None:
    method = (_setting(form, button, "method") or "").lower()
    action = (action or _setting(form, button, "action") or "").strip()
    url = _address(page, action) if action else page.url.partition("#")[0]
    if not url or method == "dialog":
        return None
    encoding = form_data.encoding_for(form, page)
    entries = list(form_data.entries_of(_members(page, form), button, values, encoding))
    if method != "post":
        return Request("GET", f"{url.partition('?')[0]}?{form_data.urlencoded(entries, encoding)}")
    enctype = (_setting(form, button, "enctype") or "").lower()
    if enctype == MULTIPART:
        boundary = f"----FormBoundary{secrets.token_hex(12)}"
        body = form_data.multipart(entries, encoding, boundary)
        return Request("POST", url, body, f"{MULTIPART}; boundary={boundary}")
    if enctype == PLAIN:
        lines = "".join(f"{name}={value or ''}\r\n" for name, value in entries)
        return Request("POST", url, form_data.encode(lines, encoding), PLAIN)
    return Request("POST", url, form_data.urlencoded(entries, encoding).encode(), URLENCODED)


def _setting(form: Element, button: Element | None, name: str) -> str | None:
    override = None if button is None else button.get(f"form{name}")
    return form.get(name) if override is None else override


def _members(page: Page, form: Element) -> list[Element]:
    return [control for control, owner in native.owners(page).items() if owner is form]


def _lacks_required(page: Page, form: Element, values: Values) -> bool:
    members = _members(page, form)
    required = {
        member.get("name")
        for member in members
        if "required" in member.attrib
        and "readonly" not in member.attrib
        and native.control_type(member) != "hidden"
        and not native.is_disabled(member)
    } - {None, ""}
    entries = form_data.entries_of(members, None, values, webencodings.UTF8) if required else ()
    return bool(required - {name for name, value in entries if value})


def _address(page: Page, href: str) -> str | None:
    """A browser spells a link's query in the page's encoding, and the rest in UTF-8."""
    path, mark, query = href.partition("#")[0].partition("?")
    if not query.isascii():
        encoding = form_data.encoding_named(page.encoding)
        query = re.sub(r"[^\0-\x7f]+", lambda run: quote(form_data.encode(run[0], encoding)), query)
    url = urls.resolve(page.base, path + mark + query)
    return url and url.partition("#")[0]
