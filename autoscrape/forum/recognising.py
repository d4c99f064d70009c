"""Whether a page is worth offering a forum crawl for. Only the crawl itself can tell for sure."""

from autoscrape.forum.reading.posts import Habits, is_surely_thread
from autoscrape.page.lists.listing import main_listing
from autoscrape.page.page import Page
from autoscrape.text.phrases import Phrases

_FORUM = Phrases(r"\b(?:for(?:ums?|en|os?)|message boards?|threads|discussions)\b|форум|论坛")
_POSTS = Phrases(
    r"\b(?:posts?|repl(?:y|ies)|topics|beitrage|antworten|messages|reponses|mensajes|respuestas)\b"
    r"|сообщени|帖"
)


def looks_like_forum(page: Page) -> bool:
    """Many a site has a link to its forum, so that word in its text is not enough."""
    if not (_POSTS.are_in(page.text) and _FORUM.are_in(f"{page.url} {page.title} {page.text}")):
        return False
    if _FORUM.are_in(f"{page.url} {page.title}"):
        return True
    listing = main_listing(page)
    if headers := " ".join(listing.headers if listing else ()):
        return _POSTS.are_in(headers)
    return is_surely_thread(page, Habits())
