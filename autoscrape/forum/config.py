"""Vigi4Med's configuration files. They look like INI, but their keys have colons in them."""

import re
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from autoscrape.errors import UsageError
from autoscrape.forum.reading.configured import FieldXPath, ForumXPaths, Section
from autoscrape.plan.checks import web_address
from autoscrape.plan.typed import read_settings, read_text
from autoscrape.values.php_dates import pattern

_SECTIONS = ("files_info", "threads_info", "messages_info")
_HEADING = re.compile(r"\[\s*([\w -]+?)\s*\]\s*(?:[;#].*)?")
_PREDICATE = re.compile(r"[A-Za-z][\w-]*:[A-Za-z_][\w-]*|<https?://[^\s<>]+>", re.ASCII)
# The predicates that have a meaning to us, in whatever case they were typed.
_LOWER_CASE = re.compile(r"sioc:\w+|dc(?:terms)?:(?:title|creator|date|created)", re.IGNORECASE)
_TYPE = re.compile(r"[A-Za-z]+:[A-Za-z]+|id")
_LANGUAGE = re.compile(r"@?([A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8})*)")
# Outside quotation marks, only a known type tells a suffix from an XPath axis such as "parent::a".
_SUFFIX = re.compile(r"::\s*(?:id(?:::\w*)?|[sn]|@[\w-]+|(?:xsd|rdf):\w+)$")
_CURLY = str.maketrans("‘’“”", "''\"\"")


@dataclass(frozen=True)
class Config:
    rules: ForumXPaths
    proxy: str | None
    forum_list: Path | None
    rdf_file: Path | None

    def forums(self) -> tuple[str, ...]:
        """The addresses in `forumsInputList`."""
        if not self.forum_list:
            return ()
        lines = (line.strip(' \t",;') for line in read_text(self.forum_list).split("\n"))
        return tuple(dict.fromkeys(web_address(x) for x in lines if x and not x.startswith("#")))


@dataclass(frozen=True)
class _ConfigLine:
    where: str
    key: str
    value: str
    suffixes: tuple[str, ...]

    def fault(self, what: str) -> UsageError:
        return UsageError(f"{self.where}: {what}")


def load_config(path: Path) -> Config:
    text = read_settings(path, "a configuration")
    sections = _sections(text, path)
    plain = {x.key.lower(): x for name in ("", "files_info") for x in sections.get(name, [])}
    given = {key: line.value for key, line in plain.items() if line.value}
    threads, posts = (_section(sections, name, path) for name in ("Threads_Info", "Messages_Info"))
    formats, months = _date_formats(plain["dateformat"]) if "dateformat" in given else ((), ())
    proxy = given.get("proxy")
    return Config(
        ForumXPaths(threads, posts, formats, months),
        proxy if not proxy or "://" in proxy else f"http://{proxy}",
        *(
            path.parent / given[key].replace("\\", "/") if key in given else None
            for key in ("forumsinputlist", "rdffilename")
        ),
    )


def _sections(text: str, path: Path) -> dict[str, list[_ConfigLine]]:
    sections: dict[str, list[_ConfigLine]] = {"": []}
    current = sections[""]
    for number, written in enumerate(text.split("\n"), 1):
        line, where = written.strip(), f"{path}, line {number}"
        if not line or line.startswith((";", "#")):
            continue
        if len(line) > 2000:
            raise UsageError(f"{where}: the line is over 2000 characters. Shorten it.")
        if heading := _HEADING.fullmatch(line):
            name = re.sub("[ -]", "_", heading[1]).lower()
            if name not in _SECTIONS:
                raise UsageError(
                    f"{where}: there is no section [{heading[1]}]. "
                    "Use [Files_Info], [Threads_Info] or [Messages_Info]."
                )
            current = sections.setdefault(name, [])
        elif "=" in line:
            key, _, value = line.partition("=")
            current.append(_line(where, "".join(key.split()), value.strip()))
        else:
            raise UsageError(f'{where}: expected name = "value", and found: {line[:80]}')
    return sections


def _line(where: str, key: str, written: str) -> _ConfigLine:
    if written.startswith(("‘", "“")):
        written = written.translate(_CURLY)
    if written.startswith(("'", '"')):
        found = re.fullmatch(r"""(["'])(.*)\1(\s*::[\w\s:@-]*)?(?:\s*[;#][^"']*)?""", written)
        found = (
            re.fullmatch(r"""(["'])((?:(?!\1).)*)\1(\s*::[\w\s:@-]*)?\s*[;#].*""", written) or found
        )
        if not found:
            raise UsageError(f"{where}: the value of {key} has no closing quotation mark. Add it.")
        value, suffix = found[2].replace('\\"', '"'), found[3] or ""
        # The format's own manual doubles the closing mark.
        value = value[:-1] if value.count(found[1]) % 2 and value.endswith(found[1]) else value
    else:
        value, suffix = written.partition(" ;")[0].strip(), ""
    if not suffix and (inner := _SUFFIX.search(value)):
        value, suffix = value[: inner.start()], inner[0]
    return _ConfigLine(where, key, value.strip(), tuple("".join(suffix.split()).split("::")[1:]))


def _section(sections: dict[str, list[_ConfigLine]], name: str, path: Path) -> Section:
    lines = [line for line in sections.get(name.lower(), []) if line.value]
    kind = "sioc:Thread" if name == "Threads_Info" else "sioc:Post"
    marked = next((line for line in lines if line.key.lower() == kind.lower()), None)
    if not marked:
        raise UsageError(f'{path} needs a line {kind} = "XPath"::id under [{name}]. Add it.')
    turning = next((line for line in lines if line.key.lower() == "nextpage"), None)
    if turning and turning.suffixes not in ((), ("s",), ("n",)):
        raise turning.fault("nextPage takes ::s (a Next link) or ::n (page numbers). Use one.")
    return Section(
        _xpath(marked),
        tuple(_rule(line) for line in lines if line not in (marked, turning)),
        _xpath(turning) if turning else "",
        by_number=bool(turning and turning.suffixes != ("s",)),
        numbered=len(marked.suffixes) > 1,
    )


def _rule(line: _ConfigLine) -> FieldXPath:
    if not _PREDICATE.fullmatch(line.key):
        raise line.fault(f'"{line.key}" is not a predicate. Write it as in dc:title.')
    predicate = line.key.lower() if _LOWER_CASE.fullmatch(line.key) else line.key
    suffix = "::".join(line.suffixes)
    if not suffix or _TYPE.fullmatch(suffix):
        return FieldXPath(predicate, _xpath(line), suffix)
    if language := _LANGUAGE.fullmatch(suffix):
        return FieldXPath(predicate, _xpath(line), f"@{language[1]}")
    raise line.fault(f'"{suffix}" is no type or language. Use one such as xsd:integer or @fr.')


def _xpath(line: _ConfigLine) -> str:
    try:
        found = etree.XPath(line.value)(etree.Element("html"))
    except (etree.XPathError, ValueError) as error:
        raise line.fault(f"{line.value[:200]} is not an XPath ({error}). Correct it.") from None
    if not isinstance(found, list):
        raise line.fault(f"{line.value[:200]} gives one value. Select elements or attributes.")
    return line.value


def _date_formats(line: _ConfigLine) -> tuple[tuple[str, ...], tuple[str, ...]]:
    formats = line.value.split("|")
    months = (
        [name.strip() for name in formats.pop(0).split("$")[1:]] if line.value[0] == "$" else []
    )
    if months and (len(months) != 12 or not all(months)):
        raise line.fault(
            f"dateFormat names {len(months)} months. Give twelve, then | and a format."
        )
    for format in formats:
        try:
            pattern(format)
        except re.error:
            raise line.fault(f'"{format}" names a part of the date twice. Remove one.') from None
    return tuple(formats), tuple(months)
