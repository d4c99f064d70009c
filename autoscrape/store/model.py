"""What the index holds."""

import hashlib
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal

from autoscrape.page.lists.hidden_rows import hide_rows
from autoscrape.page.marks import restore_marks
from autoscrape.page.markup import decode, tree_of
from autoscrape.page.page import Document, Page, guess_hidden, read_page


class Outcome(StrEnum):
    PENDING = "pending"
    COMPLETE = "complete"  # a page was saved, or a search agrees with the site's total
    UNVERIFIED = "unverified"  # a clean end, and no total to check
    EMPTY = "empty"  # the site said so
    LIMITED = "limited"  # by a limit that the user typed
    SPLIT = "split"  # capped, and answered by its parts
    SKIPPED = "skipped"  # a crawl's dead link, or one that robots.txt forbids
    INCOMPLETE = "incomplete"
    BLOCKED = "blocked"
    FAILED = "failed"


MISSING = (Outcome.PENDING, Outcome.INCOMPLETE, Outcome.BLOCKED, Outcome.FAILED)
# Kinds of task that only carry a verdict: no worker is ever given one.
REPORTS = ("detail", "limit", "delivery")


class Reason(StrEnum):
    """Why a list ended as it did. Logic goes by these codes; a verdict's sentence is for people."""

    # How paging ended, where nothing is known to be missing:
    LAST_PAGE = "last_page"
    REPEATED_PAGE = "repeated_page"
    NO_NEW_RECORDS = "no_new_records"
    BLANK_PAGE = "blank_page"
    NO_RESULTS = "no_results"
    USER_LIMIT = "user_limit"
    FROM_FILE = "from_file"  # the rows are those of the site's export, or of a sheet that it sent
    # What is missing:
    UNFIT_FILE = "unfit_file"  # that file lacks a column of the pages, or ignores the search
    SHORT_OF_TOTAL = "short_of_total"  # fewer rows than the site states, and no other fault
    SHORT_OF_PAGES = "short_of_pages"
    REPEATED_ROWS = "repeated_rows"  # they may stand in the place of others
    CUT_OFF = "cut_off"
    UNFETCHED = "unfetched"  # details, tabs or rows that are known to be there
    UNSENDABLE = "unsendable"  # the form's encoding lacks a letter of the term
    CAP_NOTICE = "cap_notice"
    AT_CAP = "at_cap"
    OVER_CAP = "over_cap"  # by its stated total, so only its first page was read
    # Of a search that other searches answer:
    OTHER_LETTERS = "other_letters"
    PARTS_ADD_UP = "parts_add_up"
    PARTS_UNCHECKED = "parts_unchecked"  # they hold all that it showed, and it states no total
    PARTS_FALL_SHORT = "parts_fall_short"
    CANNOT_SPLIT = "cannot_split"
    PROBED = "probed"  # split only to rule out a cap


AFTER_SPLIT = (Reason.PARTS_FALL_SHORT, Reason.CANNOT_SPLIT)  # it was tried, and did not help


@dataclass(frozen=True)
class Verdict:
    """How a task ended, and the evidence."""

    outcome: Outcome
    reason: str = ""  # why paging stopped, or what went wrong
    stated: int | None = None  # the site's own total
    rows: int | None = None  # the records seen
    capped: bool = False
    overlapping: bool = False  # its pages repeat each other's rows, so extraction merges them
    code: Reason | None = None  # none where the outcome says all, as after an error


DONE = Verdict(Outcome.COMPLETE)


@dataclass(frozen=True)
class Task:
    """Work as data. A run has one task for each key; adding another does nothing."""

    kind: str  # "page", "search", "detail", or a job's own word
    key: str
    label: str  # for people: the URL, or the search in words
    data: dict[str, Any] = field(default_factory=dict)
    depth: int = 0
    priority: float = 0  # the highest goes first, then the oldest
    owner: int | None = None  # id of the search or list that it belongs to
    position: int = 1  # which page of that list
    count: int = 1  # how many searches a not yet unrolled sweep stands for
    id: int = 0  # this and the rest are set by the store
    progress: dict[str, Any] = field(default_factory=dict)
    verdict: Verdict = Verdict(Outcome.PENDING)


# The index stores a role as plain text, so a further one needs a folder here and no new format.
# A list that has "data" files is read from them, in place of its pages. An "evidence" file holds
# records too, and is only kept. Both are described in data_files.py.
Role = Literal["crawl", "form", "result", "detail", "document", "data", "evidence"]
FILE_ROLES: tuple[Role, ...] = ("document", "data", "evidence")  # saved byte for byte
MARKS = "marks"  # among a page's facts: see page/marks.py
UNRENDERED = "unrendered"  # it has a script, and `auto` trusted that to change nothing
UNOPENED = "unopened"  # it has empty panels, and the run had no browser to open them
HIDDEN_ROWS = "hidden rows"  # the rows that it held but did not show; format 1 has no marks
FURTHER = "further"  # it was fetched for another list on it; the main list's rows are known
LINK = "link"  # stands for the row and link that it was opened from, in any run
KEPT = "kept"  # an earlier run fetched it, and --only-new did not ask for it again
NO_FORM = "no form"  # a run's note: its searches are lists that stood at their start addresses
FAILURE = "failure"  # a run's note: the error on which its latest go ended
FOLDERS: dict[Role, str] = {
    "crawl": "crawl_pages",
    "form": "search_pages",
    "result": "data_pages",
    "detail": "data_pages",
    "document": "downloads",
    "data": "data_files",
    "evidence": "data_files",
}


@dataclass(frozen=True)
class Origin:
    """The row of a result page from which a detail or document was opened."""

    number: int  # from 1, on its page
    text: str


@dataclass
class Capture:
    """A page or document to save."""

    content: "Page | Document | SavedPage"  # the last is one that an earlier run saved
    role: Role
    position: int | None = None  # default: the task's
    row: Origin | None = None
    replaces: bool = False  # it holds all of this task's previous page, which is dropped
    relevance: float | None = None
    facts: dict[str, Any] = field(default_factory=dict)  # whatever else its job wants kept
    styles: str | None = None
    screenshot: bytes | None = None


@dataclass
class Advance:
    """What a job achieved since it last spoke. The store commits all of it or none."""

    captures: list[Capture] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)
    records: dict[int, str] = field(default_factory=dict)  # key to text, of records first seen
    priorities: dict[str, float] = field(default_factory=dict)  # by key, for pending tasks
    notes: dict[str, Any] = field(default_factory=dict)  # the job's state for the whole run
    progress: dict[str, Any] | None = None  # the task's own state, for a resume
    verdict: Verdict | None = None  # ends the task
    verdicts: dict[int, Verdict] = field(default_factory=dict)  # by id: other tasks, judged anew


@dataclass(frozen=True)
class SavedPage:
    """A saved page or document, and where it came from."""

    id: int
    file: str  # within the output folder
    path: Path
    role: Role
    url: str
    fetched_at: str
    status: int
    sha256: str
    via: str
    task: int
    owner: int  # id of its search or list: one owner's pages come together and in order
    position: int
    search: str | None  # that search in words
    overlapping: bool  # see Verdict
    row: Origin | None
    name: str | None  # what the site called a document
    relevance: float | None
    facts: dict[str, Any]

    @property
    def is_page(self) -> bool:
        return self.role not in FILE_ROLES

    def load(self) -> Page:
        """The page as the run read it. A file that was changed since is read like any other."""
        data = read_page(self.path)
        if hashlib.sha256(data).hexdigest() != self.sha256:
            return Page(self.url, decode(data))
        # Parsing it as markup again would undo what only a script can build, such as <p><div>.
        dom = data.decode()
        page = Page(self.url, dom, dom, self.via, self.status)
        page.tree = tree_of(dom)
        if not (MARKS in self.facts and restore_marks(page.tree, self.facts[MARKS])):
            page.via = "file"
            guess_hidden(page.tree)
            hide_rows(page.tree, self.facts.get(HIDDEN_ROWS, ()))
        return page
