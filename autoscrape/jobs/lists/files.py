"""A download that holds a list's records."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from autoscrape.errors import Refused
from autoscrape.jobs.lists.filters import ignored_in_file
from autoscrape.page.page import Document, Page
from autoscrape.plan.settings import Setting
from autoscrape.records.file_types import ending_by_content, file_reader, is_sheet
from autoscrape.records.model import Batch
from autoscrape.store.data_files import FileSource, file_facts
from autoscrape.store.model import Advance, Capture, Outcome, Reason, Verdict


@dataclass(frozen=True)
class DataFile:
    document: Document  # with the ending that its reader goes by
    batch: Batch

    @classmethod
    def read(cls, document: Document) -> "DataFile":
        """A copy of it, under the ending that fits its content."""
        ending = ending_by_content(document.path)
        if ending is None:
            raise Refused(f"{document.name} is not CSV, xlsx or JSON.")
        path = shutil.copyfile(
            document.path, document.path.with_name(f"{document.path.name}{ending}")
        )
        name = PurePosixPath(document.name).stem + ending
        read = file_reader(path)
        assert read
        try:
            return cls(replace(document, name=name, path=path), read(path))
        except Refused as error:
            raise Refused(str(error).replace(str(path), document.name)) from None


def sheet_on(page: Page) -> Document | None:
    """The download that the site itself calls a sheet."""
    content_type = page.headers.get("content-type", "")
    return next((d for d in page.documents if is_sheet(d.path, d.name, content_type)), None)


def sheet_as_list(document: Document, settings: Sequence[Setting] = ()) -> Advance:
    """The end of a list that came as one sheet, with no page to check it against."""
    try:
        file = DataFile.read(document)
    except Refused as error:
        return Advance(verdict=Verdict(Outcome.INCOMPLETE, f"the file gave no rows: {error}"))
    records = file.batch.records
    if not records:
        return Advance(
            verdict=Verdict(
                Outcome.EMPTY, "the site's file has no rows", 0, 0, code=Reason.NO_RESULTS
            )
        )
    reason = "the site answered with a file, and states no total"
    verdict = Verdict(Outcome.UNVERIFIED, reason, None, len(records), code=Reason.FROM_FILE)
    if why := ignored_in_file(records, settings):
        verdict = replace(verdict, outcome=Outcome.INCOMPLETE, reason=why, code=Reason.UNFIT_FILE)
    capture = Capture(file.document, "data", replaces=True, facts=file_facts(FileSource.ADDRESS))
    return Advance([capture], records={r.key: r.text for r in records}, verdict=verdict)
