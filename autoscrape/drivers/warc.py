"""A site as WARC files recorded it."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import filetype
import urllib3
from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed

from autoscrape.drivers.http import follow
from autoscrape.drivers.response import Body, Response, by_name, header_text
from autoscrape.errors import Refused, UsageError
from autoscrape.page import urls
from autoscrape.page.forms.submission import Request


class Archive:
    """Answers requests from the last capture of each address. All workers share one."""

    def __init__(self, directory: str, index_file: str | None, scratch: Path) -> None:
        self._scratch = scratch
        self._folder = Path(directory)
        files = {
            str(path.relative_to(directory)): [path.stat().st_size, path.stat().st_mtime_ns]
            for path in sorted(self._folder.rglob("*.warc*"))
            if path.name.endswith((".warc", ".warc.gz"))
        }
        if not files:
            raise UsageError(f"{directory} holds no .warc or .warc.gz file. Check the folder.")
        index = _read_index(Path(index_file)) if index_file else {}
        if index.get("files") != files:
            places = {url: place for name in files for url, place in self._captures(name)}
            index = {"files": files, "places": places}
            if index_file:
                Path(index_file).write_text(json.dumps(index), "ascii")
        self._places: dict[str, tuple[str, int]] = index["places"]

    def send(
        self,
        request: Request,
        *,
        source: str | None = None,
        headers: Mapping[str, str] | None = None,
        is_page: bool = True,
    ) -> Response:
        if request.method != "GET":
            raise Refused("An archive cannot answer a posted form. Use --backend auto.")
        return follow(request, lambda hop: self._recorded(hop.url))

    def close(self) -> None:
        pass

    def _recorded(self, url: str) -> Response:
        place = self._places.get(urls.canonical(url))
        if place is None:
            raise Refused(f"{url} is not in the archive.")
        try:
            response = self._read(url, place, unpack=True)
        except urllib3.exceptions.DecodeError:
            # Some archivers store a body unpacked, under the headers that it came with.
            response = self._read(url, place, unpack=False)
            if not _is_legible(response):
                response.body.discard()
                raise Refused(f"The archive's copy of {url} is damaged.") from None
        location = response.headers.get("location", "")
        if urls.canonical(urls.resolve(url, location) or "") not in self._places:
            # warcio does not tell whether it read the header as UTF-8 or as Latin-1.
            with suppress(KeyError, UnicodeEncodeError):
                sent = response.headers["location"].encode("latin-1")
                response.headers["location"] = header_text("location", sent)
        return response

    def _read(self, url: str, place: tuple[str, int], *, unpack: bool) -> Response:
        with (self._folder / place[0]).open("rb") as file:
            file.seek(place[1])
            record = next(iter(ArchiveIterator(file)))
            http, stream = record.http_headers, record.raw_stream
            headers = by_name(
                http.headers if http else [("content-type", record.content_type or "")]
            )
            if "chunked" in headers.get("transfer-encoding", "").lower():
                stream = ChunkedDataReader(stream)
            # warcio itself unpacks neither Brotli nor Zstandard, and passes them on as they are.
            packing = {"content-encoding": headers.get("content-encoding", "") * unpack}
            content = urllib3.HTTPResponse(stream, packing, preload_content=False)
            body = Body(headers, self._scratch)
            try:
                while chunk := content.read(2**18, decode_content=True):
                    body.write(chunk)
            except urllib3.exceptions.DecodeError:
                body.discard()
                raise
            body.close()
        return Response(url, int(http.get_statuscode()) if http else 200, headers, body)

    def _captures(self, name: str) -> Iterator[tuple[str, tuple[str, int]]]:
        with (self._folder / name).open("rb") as file:
            records = ArchiveIterator(file)
            try:
                for record in records:
                    url = urls.resolve("", record.rec_headers.get_header("WARC-Target-URI") or "")
                    if url and record.rec_type in ("response", "resource"):
                        yield urls.canonical(url), (name, records.get_record_offset())
            except ArchiveLoadFailed as error:
                cause = " ".join(str(error).split())[:200]
                raise UsageError(f"{name} is not a readable WARC file: {cause}") from None


def _is_legible(response: Response) -> bool:
    """Whether its first bytes are text, or a known type of file other than a packed one."""
    if path := response.body.path:
        with path.open("rb") as file:
            head = file.read(2048)
    else:
        head = bytes(response.body.data[:2048])
    kind = filetype.guess_extension(head) if head else None
    return kind not in ("gz", "zst") if kind else not re.search(rb"[\0-\x08\x0e-\x1a]", head)


def _read_index(path: Path) -> dict:
    try:
        index = json.loads(path.read_bytes() or b'{"places": {}}')
    except FileNotFoundError:
        return {}
    except (OSError, ValueError):
        index = None
    if not isinstance(index, dict) or "places" not in index:
        raise UsageError(f"{path} is not an index of ours. Give --warc-index-file a new name.")
    return index
