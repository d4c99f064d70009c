"""From any page of a forum to its entry page and the patterns of its links."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from autoscrape.errors import AutoScrapeError, TryAgain
from autoscrape.forum.crawl.site_map import SampledPage, SiteMap
from autoscrape.forum.plan import ForumPlan
from autoscrape.forum.reading.addresses import key_of, without_paging, without_session
from autoscrape.forum.reading.crumbs import crumbs, pages_above
from autoscrape.forum.reading.flipping import next_page
from autoscrape.forum.reading.patterns import extending, local, patterns_for
from autoscrape.page import urls
from autoscrape.page.acting import acts
from autoscrape.page.controls import controls
from autoscrape.page.page import Page

_HOME = re.compile(
    r"\W*(?:(?:all |the )?(?:forums?|boards?|categories|foren|foros?|форум\w?|论坛)|community|home"
    r"|(?:forum |board )?index|accueil|startseite|inicio|foren.?übersicht|index du forum)\W*",
    re.IGNORECASE,
)
_MOST_WAYS_UP = 8


def learn(site: SiteMap, url: str, page: Page) -> ForumPlan:
    start = site.add(url, page)
    site.explore(start)
    above = _crumb_links(start.page)
    trail = _explored(site, above)
    candidates = [*_explored(site, _ways_up(start.page)), *trail, start]
    # Without the pages above this one, a part of the forum would be taken for the whole.
    if lost := [url for url in site.broken if url in (above or _ways_up(start.page))]:
        raise TryAgain(f"The site answers with an error for {lost[0]}, which may list its boards.")
    indexes = list(dict.fromkeys(sample for sample in candidates if sample.is_index))
    if not indexes:
        return _one_thread(start)
    entry = _highest(indexes, trail)
    # Where the entry page lists threads, only the crumbs show that there are boards as well.
    hidden = (
        [] if entry.boards else [crumb for crumb in trail if crumb.threads and crumb is not entry]
    )
    tree = [sample for top in (entry, *hidden) for sample in top.and_below()]
    # Beside a list of boards, links to threads are mostly shortcuts to their latest posts.
    leaves = [sample for sample in tree if sample.threads and not sample.boards] or tree
    threads = [pattern for sample in leaves for pattern in sample.thread_patterns()]
    boards = [pattern for sample in tree for pattern in sample.board_patterns()]
    boards += (pattern for crumb in hidden for pattern in patterns_for([(crumb.url, crumb.name)]))
    address = without_session(entry.page.url).partition("#")[0]
    boards = [p for p in boards if p not in threads and not re.fullmatch(p, local(address))]
    pages = _turning([*tree, start], [*boards, *threads])
    plan = ForumPlan((address,), _fewest(boards), _fewest(threads), _fewest(pages))
    return replace(plan, learned=plan.seal, learned_from=url)


def _one_thread(start: SampledPage) -> ForumPlan:
    if start.has_posts:
        raise AutoScrapeError(
            f"{start.url} is a thread, but no page above it lists threads. Start from the forum's "
            f"front page; or save this thread alone with: autoscrape {start.url} --maxdepth 0"
        )
    raise AutoScrapeError(
        f"No forum was found at {start.url}: none of the lists on or above it leads to posts. "
        "Start from a thread, log in with --first, or give XPaths with --config."
    )


def _explored(site: SiteMap, links: dict[str, str]) -> list[SampledPage]:
    """The nearest are explored first, so that the rest need fewer requests."""
    found = []
    for url, words in reversed(links.items()):
        if sample := site.sample(url):
            sample.name = sample.name or words
            site.explore(sample)
            found.append(sample)
    return found[::-1]


def _crumb_links(page: Page) -> dict[str, str]:
    here = without_paging(page.url)
    return {
        url: words
        for url, words in pages_above(page).items()
        if urls.same_site(url, page.url) and without_paging(url) != here
    }


def _ways_up(page: Page) -> dict[str, str]:
    """Links that say they lead home, the logo, and the folders above; the highest first."""
    own = [c for c in controls(page) if c.url and urls.same_site(c.url, page.url) and not acts(c)]
    named = {c.url or "": c.name for c in (*own[:1], *(c for c in own if _HOME.fullmatch(c.name)))}
    # Folders are guesses, worth a request only when the page offers no trail.
    steps = page.url.partition("?")[0].split("/")
    ends = range(3, 4 if crumbs(page) else len(steps))
    folders = {"/".join(steps[:end]) + "/": "" for end in ends}
    ways = {key_of(url): (url, words) for url, words in (folders | named).items()}
    return dict(sorted(ways.values(), key=lambda way: len(way[0]))[:_MOST_WAYS_UP])


def _highest(indexes: list[SampledPage], trail: list[SampledPage]) -> SampledPage:
    """The page that lists the most boards, or one that lists that page. Ties go to the higher."""

    def boards_on(sample: SampledPage) -> set[str]:
        return {key_of(row.url) for column in sample.boards for row in column.rows}

    def merit(sample: SampledPage) -> tuple[int, bool, int]:
        return len(boards_on(sample)), sample in trail[:1], -len(sample.url)

    flat = not any(sample.boards for sample in indexes)
    best = max(indexes, key=(lambda s: (0, False, -len(s.url))) if flat else merit)
    for _ in indexes:
        above = [s for s in indexes if s is not best and key_of(best.url) in boards_on(s)]
        if not above or best in trail[:1]:
            break
        best = max(above, key=merit)
    return best


def _turning(samples: list[SampledPage], firsts: list[str]) -> Iterator[str]:
    for sample in samples:
        control = next_page(sample.page, sample.url, 1)
        if control and control.url:
            own = patterns_for([(control.url, sample.name)], sample.within)
            yield extending(firsts, control.url) or own[0]


def _fewest(patterns: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(patterns))
