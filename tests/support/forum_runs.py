"""Running a forum crawl again, and comparing what it holds."""


def held(records):
    return sorted((post["thread"], post["author"], post["text"]) for post in records)


def again(forum, crawl, *arguments):
    """The result of a further run, and the paths that it asked for."""
    forum.site.log.clear()
    return crawl(forum.url(), *arguments), forum.asked()
