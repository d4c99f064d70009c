"""Keeping passwords out of everything that is stored or printed."""

import html
import re
from urllib.parse import quote, quote_plus

MASK = "********"
# A short password, such as a PIN, also occurs by chance in records, which must stay as they are.
_DISTINCTIVE = 8


class Secrets:
    """The passwords that a run has typed."""

    def __init__(self) -> None:
        self._spellings: frozenset[str] = frozenset()

    def add(self, secret: str) -> None:
        if secret:
            self._spellings |= {secret, quote(secret, ""), quote_plus(secret), html.escape(secret)}

    def __contains__(self, value: str) -> bool:
        return value in self._spellings

    def hide(self, text: str) -> str:
        """For addresses and messages, where a short password can only be a field's value."""
        for spelling in self._spellings:
            text = re.sub(rf"={re.escape(spelling)}(?!\w)", f"={MASK}", text)
        return self.hide_in_page(text)

    def hide_in_page(self, text: str) -> str:
        for spelling in self._spellings:
            if len(spelling) >= _DISTINCTIVE:
                text = text.replace(spelling, MASK)
        return text
