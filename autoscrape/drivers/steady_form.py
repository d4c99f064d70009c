"""Whether the next search of a sweep can do without asking the site for its form again."""

from autoscrape.drivers.response import Response, response_behind
from autoscrape.page.page import Page

_MOST_SETBACKS = 2  # one may be bad luck


class SteadyForm:
    """A form that came twice with the same bytes holds no one-time token, unless in a cookie."""

    def __init__(self) -> None:
        self._first: Response | None = None
        self._task = 0
        self._is_spared = False  # for the present task
        self._setbacks = 0  # spared searches in a row that needed a fresh form after all

    def begin_task(self, task: int) -> None:
        if task == self._task:
            return
        if self._is_spared:  # the last search got by without a fresh form
            self._setbacks = 0
        self._task, self._is_spared = task, False

    def note_opening(self) -> None:
        if self._is_spared:
            self._setbacks += 1
        self._is_spared = False

    def reused(self, page: Page) -> Response | None:
        """The bytes of the last search's form, if they will serve for this one too."""
        response, first = response_behind(page), self._first
        if not response or self._setbacks >= _MOST_SETBACKS:
            return None
        if not first or (first.url, first.content()) != (response.url, response.content()):
            self._first = response
        # A cookie that the form's page renews would run out in the middle of the sweep.
        self._is_spared = self._first is not response and not response.sets_cookie
        return response if self._is_spared else None
