"""A site as WARC files recorded it."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from autoscrape.drivers.http import follow
from autoscrape.drivers.response import Body, Response, by_name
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
                Path(index_file).write_text(json.dumps(index))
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
        with (self._folder / place[0]).open("rb") as file:
            file.seek(place[1])
            record = next(iter(ArchiveIterator(file)))
            http = record.http_headers
            fields = http.headers if http else [("content-type", record.content_type or "")]
            headers = by_name(fields)
            body, stream = Body(headers, self._scratch), record.content_stream()
            while chunk := stream.read(2**18):
                body.write(chunk)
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
