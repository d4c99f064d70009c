"""Commands that we print, written so that the user's shell reads them as they are meant."""

import os
import re
import shlex
import sys

_PLAIN_IN_CMD = re.compile(r"[\w+=:./\\-]+")
_BEFORE_QUOTE = re.compile(r'(\\*)("|\Z)')
_VARIABLE = re.compile(r"%(?=([^%:]+)[%:])")


def for_shell(*words: object) -> str:
    """On Windows that is cmd.exe, which keeps single quotes as part of the word."""
    quote = _for_cmd if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def install_command(*packages: str) -> str:
    """It names our own interpreter: under pipx, a plain `pip` belongs to another one."""
    return for_shell(sys.executable, "-m", "pip", "install", *packages)


def _for_cmd(word: str) -> str:
    if _PLAIN_IN_CMD.fullmatch(word):
        return word
    # cmd.exe replaces %NAME% even within quotes, so the sign is set outside them, and escaped.
    parts, start = [], 0
    for sign in _VARIABLE.finditer(word):
        if sign[1].upper() in map(str.upper, os.environ):
            parts.append(word[start : sign.start()])
            start = sign.end()
    return "^%".join(map(_in_quotes, [*parts, word[start:]]))


def _in_quotes(text: str) -> str:
    """A quote, and the backslashes before one, stand for themselves only if doubled."""
    return '"' + _BEFORE_QUOTE.sub(lambda found: found[0] * 2, text) + '"'
