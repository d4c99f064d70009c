"""What to enter in a form and which button to press, in the user's words."""

import contextlib
import re
from collections.abc import Callable
from dataclasses import dataclass

from lxml import etree

from autoscrape.errors import Ambiguous, NotOnPage
from autoscrape.page.forms.finding import find_control, find_field, find_form, submit_button
from autoscrape.page.forms.form import Field, Form
from autoscrape.page.page import Element, Page, in_page_order
from autoscrape.plan.settings import Setting
from autoscrape.text.words import fold

KEY = re.compile(r"\[:(enter|tab|up|down|left|right):\]")


@dataclass(frozen=True)
class Entry:
    settings: tuple[Setting, ...]
    form_match: str | None = None
    button: str | None = None
    button_xpath: str | None = None
    natural_click: bool = False
    in_utf8: bool = False  # whatever the page's own encoding is
    labels: tuple[str, ...] = ()  # of further fields that the form is known to have
    on_filled: Callable[[Page], None] | None = None  # sees the form just before it is sent

    def form(self, page: Page) -> Form:
        labels = [setting.label for setting in self.settings if not setting.by_index]
        labels += [label for label in self.labels if label not in labels]
        return find_form(page, self.form_match or (None if labels else self.button), labels)

    def is_on(self, page: Page) -> bool:
        try:
            self.form(page)
        except NotOnPage:
            return False
        return True

    def field(self, page: Page, setting: Setting) -> Field:
        return find_field(self.form(page), setting.label, setting.by_index)

    def fields(self, page: Page) -> list[Field]:
        """The fields to set that are on this page. Missing ones are reported on filling in."""
        found = []
        for setting in self.settings:
            with contextlib.suppress(NotOnPage, Ambiguous):
                found.append(self.field(page, setting))
        return found

    def submitter(self, page: Page) -> Element | None:
        """The button to press; None where the form has none, and Enter must do."""
        if self.button_xpath:
            return _by_xpath(page, self.button_xpath)
        try:
            button = submit_button(self.form(page), self.button, self.fields(page))
        except NotOnPage:
            if not self.button:
                raise
            button = find_control(page, self.button)
        return button.element if button else None


def words_of(setting: Setting) -> str:
    """Its value as a row would show it: folded, without keys or wildcards."""
    return fold(KEY.sub("", setting.value)).strip("%*")


def _by_xpath(page: Page, xpath: str) -> Element:
    found = page.tree.xpath(xpath)
    elements = [e for e in found if etree.iselement(e)] if isinstance(found, list) else []
    if not elements:
        raise NotOnPage(
            f"The XPath {xpath} selects no element at {page.url}. "
            "Correct it, or name the button with --submit."
        )
    elements = in_page_order(elements, page.tree)
    return next(filter(page.visible, elements), elements[0])
