"""The files of an output folder: named by their content, and whole or not there at all."""

import hashlib
import os
import re
import shutil
import threading
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

import filetype

from autoscrape.page.page import Document
from autoscrape.store.model import SavedPage

_UNSAFE = re.compile(r"[^\w.=+-]+")
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


class Files:
    def __init__(self, root: Path, *, keep_names: bool = False) -> None:
        self._root = root
        self._keep_names = keep_names
        self._folders: set[str] = set()
        self._naming = threading.Lock()
        self._last_styles: tuple[str, str] | None = None

    def save_page(self, folder: str, url: str, html: bytes) -> tuple[str, str]:
        """Returns the file's name within the output folder, and its hash."""
        digest = hashlib.sha256(html).hexdigest()
        if not self._keep_names:
            return self.write(f"{folder}/{digest}.html", html), digest
        stem = safe_name(unquote(url.partition("://")[2])).removesuffix(".html")
        with self._naming:
            return self.write(self._free_name(folder, stem, ".html", digest), html), digest

    def save_document(self, folder: str, document: Document, *, by_name: bool) -> tuple[str, str]:
        """With `by_name`, it keeps its ending: CSV may well begin as a picture does, with "BM"."""
        digest = file_hash(document.path)
        named = PurePosixPath(safe_name(document.name))
        suffix = named.suffix if by_name else _suffix(document.path, named.suffix)
        with self._naming:
            name = f"{folder}/{digest}{suffix}"
            if self._keep_names:
                name = self._free_name(folder, named.stem, suffix, digest)
            partial = self._partial(name)
            shutil.move(document.path, partial)
            Path(partial).replace(self._root / name)
        return name, digest

    def save_styles(self, page_file: str, styles: str) -> str:
        """Most pages share their styles with the one before; a hard link keeps one copy."""
        name, last = f"{page_file}.css", self._last_styles
        if last and last[0] == styles:
            try:
                os.link(last[1], f"{self._root}/{name}")
                return name
            except OSError:
                pass  # already there, too many links, or a disk without them: write it out
        self.write(name, styles.encode("utf-8", "replace"))
        self._last_styles = (styles, f"{self._root}/{name}")
        return name

    def write(self, name: str, data: bytes) -> str:
        partial = self._partial(name)
        with open(partial, "wb", buffering=len(data) + 2) as file:  # noqa: PTH123 (it is quicker)
            file.write(data)
        os.replace(partial, f"{self._root}/{name}")  # noqa: PTH105
        return name

    def remove(self, name: str) -> None:
        for path in (self._root / name, self._root / f"{name}.css"):
            path.unlink(missing_ok=True)

    def sweep(self) -> None:
        """Remove what a killed run left half written."""
        for partial in self._root.glob(".partial-*"):
            partial.unlink()

    def _partial(self, name: str) -> str:
        folder = name.partition("/")[0]
        if folder not in self._folders:
            (self._root / folder).mkdir(exist_ok=True)
            self._folders.add(folder)
        return f"{self._root}/.partial-{threading.get_ident()}"

    def _free_name(self, folder: str, stem: str, suffix: str, digest: str) -> str:
        plain = f"{folder}/{stem}{suffix}"
        taken = (self._root / plain).exists() and file_hash(self._root / plain) != digest
        return f"{folder}/{stem}-{digest[:12]}{suffix}" if taken else plain


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def safe_name(name: str) -> str:
    """A name from a site, made harmless on every file system."""
    plain = _UNSAFE.sub("_", name).strip("._-") or "file"
    if len(plain.encode()) > 150:
        plain = plain.encode()[:130].decode(errors="ignore") + PurePosixPath(plain).suffix[:5]
    return f"_{plain}" if _RESERVED.match(plain) else plain


def _suffix(path: Path, claimed: str) -> str:
    """By content where it tells; many formats are zip files, and those keep their own ending."""
    found = filetype.guess_extension(path)
    if not re.fullmatch(r"\.[A-Za-z0-9]{1,8}", claimed):
        claimed = ""
    return claimed.lower() if not found or (found == "zip" and claimed) else f".{found}"


def damage(page: SavedPage) -> str | None:
    """What has happened to a saved file since it was saved, if anything."""
    try:
        if file_hash(page.path) != page.sha256:
            return f"{page.file} has been changed. It was {page.url}"
    except FileNotFoundError:
        return f"{page.file} is gone. It was {page.url}"
    except OSError as error:
        return f"{page.file} cannot be read ({error.strerror}). It was {page.url}"
    return None
