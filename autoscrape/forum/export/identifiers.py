"""An address of its own for every site, board, thread and post, as a graph needs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from urllib.parse import urljoin

from autoscrape.forum.export.collecting import PlacedPost
from autoscrape.forum.export.threads import Board, Thread


def with_full_addresses(entries: Iterable[PlacedPost]) -> Iterator[PlacedPost]:
    """A first post often shares its thread's address, so each gets a #fragment of its own."""
    threads: dict[tuple[str, str], Thread] = {}
    taken: set[int] = set()
    in_thread: dict[int, str | None] = {}  # the addresses so far, by position
    last = None
    for entry in entries:
        post, file = entry.post, entry.page.path.absolute().as_uri()
        base, key = entry.base or file, (entry.thread.url, entry.thread.title)
        if key not in threads:
            threads[key] = _thread(entry.thread, _unique(entry.thread.url or file, "thread", taken))
        page = entry.page.url or entry.thread.url or file
        url = _joined(page if (post.url or "#")[0] == "#" else base, post.url or "")
        post = replace(
            post,
            url=_unique(url, "message" if post.url else f"message-{entry.position}", taken),
            author_url=post.author_url and _joined(base, post.author_url),
        )
        site = f"{entry.site}/" if entry.site else file.rpartition("/")[0] + "/"
        in_thread, last = in_thread if key == last else {}, key
        in_thread[entry.position] = post.url
        parent = in_thread.get(entry.parent or 0)
        yield replace(entry, post=post, thread=threads[key], site=site, parent_url=parent)


def _thread(thread: Thread, url: str) -> Thread:
    boards = tuple(Board(f"{b.url.partition('#')[0]}#forum", b.title) for b in thread.boards)
    return replace(thread, url=url, boards=boards)


def _joined(base: str, href: str) -> str:
    try:
        return href if href.startswith(("http://", "https://")) else urljoin(base, href)
    except ValueError:
        return base


def _unique(url: str, fragment: str, taken: set[int]) -> str:
    url = url if "#" in url else f"{url}#{fragment}"
    if hash(url) in taken:
        url = f"{url}-{len(taken)}"
    taken.add(hash(url))
    return url
