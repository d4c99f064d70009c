"""The folder that holds the secret behind pseudonyms, and the graph that undoes them."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from typer import get_app_dir

from autoscrape.errors import AutoScrapeError, UsageError

SECRET, GRAPH = "secret", "keys.nt"


class Keys:
    def __init__(self, folder: Path | None, shared: Iterable[Path] = ()) -> None:
        """`shared` are the folders that will be handed on, which the keys must stay out of."""
        self.folder = (folder or Path(get_app_dir("autoscrape"), "keys")).expanduser()
        for other in shared:
            if self.folder.resolve().is_relative_to(other.resolve()):
                raise UsageError(
                    f"The keys would be in {other}, with the pages they protect. "
                    "Name a folder outside it with --keys."
                )
        if self.folder.is_file():
            raise UsageError(f"{self.folder} is a file. --keys names a folder.")

    def secret(self) -> bytes:
        """Made on first use and then kept, so that pseudonyms are the same in every export."""
        with self._locked():
            path = self.folder / SECRET
            if not path.exists():
                with open(path, "x", opener=_private) as file:
                    file.write(secrets.token_hex(32) + "\n")
            secret = path.read_bytes().strip()
        if len(secret) < 32:
            raise UsageError(
                f"{path} is too short to be a secret. Restore it, or use other --keys."
            )
        return secret

    def add(self, triples: Iterable[str]) -> None:
        """Earlier exports' keys stay, so the one graph undoes them all."""
        with (
            self._locked(),
            open(self.folder / GRAPH, "a+", encoding="utf-8", opener=_private) as file,
        ):
            file.seek(0)
            known = set(map(hash, file))
            file.writelines(line for line in triples if hash(line) not in known)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.folder / ".lock", mode=0o600):
                yield
        except OSError as error:
            raise AutoScrapeError(
                f"Cannot keep keys in {self.folder}: {error.strerror}. Name another with --keys."
            ) from None


def _private(path: str, flags: int) -> int:
    descriptor = os.open(path, flags, 0o600)
    Path(path).chmod(0o600)
    return descriptor
