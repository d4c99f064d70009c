"""The working folder, which is the current one. No request reaches outside it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from autoscrape.errors import AutoScrapeError, UsageError
from autoscrape.export.files import text_output
from autoscrape.extract.arranging import Arrangement
from autoscrape.store import index
from autoscrape.store.files import safe_name
from autoscrape.store.run import Run, is_run, split_source

UPLOADS = Path("uploads")
TRIAL = Path(".trial")

Model = TypeVar("Model", bound=BaseModel)


class TableSettings(BaseModel):
    """How a run's table is given, in the terms of `extract`, `diff` and `posts`."""

    columns: list[tuple[str, str]] = []  # in order, each with its new name
    leave_out: list[str] = []
    types: bool = False
    column_types: dict[str, str] = {}
    real_names: bool = False
    earlier: str = ""  # the run to compare with; by default, the last of the same job
    key: str = ""

    @property
    def arrangement(self) -> Arrangement:
        return Arrangement(dict(self.columns), self.leave_out)


class Outside(UsageError):
    """A request named something that the workbench must not touch."""


def inside(name: str | Path) -> Path:
    """The path from the working folder, with links followed."""
    try:
        return Path(name).expanduser().resolve().relative_to(Path.cwd().resolve())
    except (ValueError, RuntimeError, OSError):
        raise Outside(
            f"{name} is outside the workbench's folder, {Path.cwd()}. Move it there first."
        ) from None


def open_run(source: str) -> Run:
    folder, number = split_source(source)
    inside(folder / index.NAME)
    return Run.open(f"{inside(folder)}@{number}" if number else inside(folder))


def all_runs() -> Iterator[Run]:
    """Those of the working folder and of the folders directly in it."""
    folders = [Path(), *(path for path in Path().iterdir() if not path.name.startswith("."))]
    for folder in folders:
        # One unreadable folder must not hide the others.
        with suppress(AutoScrapeError, OSError):
            if is_run(folder):
                with open_run(str(folder)) as latest:
                    yield from (latest, *latest.earlier())


def keep_upload(name: str, content: bytes) -> str:
    """Earlier runs still read their own files, so another file never takes a used name."""
    wanted = path = UPLOADS / safe_name(name.replace("\\", "/").rpartition("/")[2])
    number = 1
    while inside(path).exists() and path.read_bytes() != content:
        number += 1
        path = wanted.with_stem(f"{wanted.stem}-{number}")
    UPLOADS.mkdir(exist_ok=True)
    path.write_bytes(content)
    return path.as_posix()


def template_file(run: Run, details: bool) -> Path:
    return inside(run.folder / "templates" / f"run-{run.number}{'-details' * details}.hext")


def export_file(run: Run, format: str) -> Path:
    return inside(run.folder / "exports" / f"run-{run.number}.{format}")


def read_template(run: Run, details: bool) -> str:
    """Empty where the columns are left automatic."""
    path = template_file(run, details)
    return path.read_text("utf-8", "replace") if path.is_file() else ""


def keep_template(run: Run, details: bool, text: str) -> None:
    path = template_file(run, details)
    if not text.strip():
        path.unlink(missing_ok=True)
    elif text != read_template(run, details):
        with text_output(path) as file:
            file.write(text)


def read_settings(run: Run) -> TableSettings:
    return read_model(_settings_file(run), TableSettings)


def keep_settings(run: Run, settings: TableSettings) -> None:
    keep_model(_settings_file(run), settings)


def inherit(run: Run, earlier: Run, *, compare: bool = True) -> None:
    """A new run starts with the columns of the one that it repeats."""
    if str(run) == str(earlier) or any(run.folder.glob(f"templates/run-{run.number}[.-]*")):
        return
    for details in (False, True):
        keep_template(run, details, read_template(earlier, details))
    since = {"earlier": str(earlier) if compare else ""}
    keep_settings(run, read_settings(earlier).model_copy(update=since))


def read_model(path: Path, model: type[Model]) -> Model:
    try:
        return model.model_validate_json(inside(path).read_bytes()) if path.is_file() else model()
    except ValueError:
        raise UsageError(f"{path} is damaged. Delete it, and make those choices again.") from None


def keep_model(path: Path, model: BaseModel) -> None:
    with text_output(inside(path)) as file:
        file.write(model.model_dump_json())


def _settings_file(run: Run) -> Path:
    return run.folder / "templates" / f"run-{run.number}-table.json"
