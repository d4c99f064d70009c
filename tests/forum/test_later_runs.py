"""A later run of a forum asks only for what has changed, and misses none of it."""

import re

import pytest

from autoscrape.store.model import Outcome
from tests.support.forum_runs import again, held
from tests.support.forum_styles import BARE, CARDS, LISTS
from tests.support.forums import Forum


def test_one_new_reply_is_found_with_a_handful_of_requests(forum, crawl, posts):
    crawl(forum.url())
    thread = forum.threads[0]
    forum.reply(thread)
    result, asked = again(forum, crawl)
    assert result.code == 0
    assert asked == [forum.path(), forum.path(thread.board), forum.path(thread, 3)]
    assert held(posts()) == forum.expected
    assert len(posts("out@1")) == len(forum.expected) - 1


def test_later_runs_keep_up_with_any_changes(forum, crawl, posts):
    crawl(forum.url())
    first, second, sub = forum.threads[0], forum.threads[3], forum.threads[-1]
    changes = [
        lambda: None,
        lambda: [forum.reply(first) for _ in range(6)],
        lambda: (forum.start_thread(forum.boards[3], 6), forum.reply(sub)),
        lambda: (first.posts.pop(1), forum.reply(first), forum.reply(first)),
        lambda: (second.posts.pop(2), forum.reply(second)),
        lambda: forum.boards[1].threads.pop(),
    ]
    for change in changes:
        change()
        result, asked = again(forum, crawl)
        assert result.code == 0
        assert held(posts()) == forum.expected
        assert len(asked) < len(forum.pages()) / 2


@pytest.mark.parametrize("shown", ["", "today"])
def test_a_deleted_post_hides_no_new_one_where_rows_give_no_time(site, crawl, posts, shown):
    forum = Forum(LISTS, site)
    rows = {
        name: re.sub(r"{latest}|» {date}", shown, LISTS[name]) for name in LISTS if "row" in name
    }
    forum.style = LISTS | rows
    crawl(forum.url())
    first, *_, last = forum.boards[0].threads
    for loser, winner in ((first, last), (first, first)):
        loser.posts.pop(1)
        forum.reply(winner)
        assert again(forum, crawl)[0].code == 0
        assert held(posts()) == forum.expected


def test_a_deleted_post_hides_no_new_one_where_rows_date_the_first_post(site, crawl, posts):
    forum = Forum(CARDS, site, boards={"Transport": [3, 2, 4], "Schools": [2, 3]})
    crawl(forum.url())
    forum.threads[0].posts.pop()
    forum.reply(forum.threads[0])
    assert again(forum, crawl)[0].code == 0
    assert held(posts()) == forum.expected


def test_a_thread_that_still_says_no_replies_is_not_fetched_again(site, crawl, posts):
    forum, answer = Forum(CARDS, site), site.routes["/*"]

    def in_words(request):
        page = answer(request)
        return (
            page.replace("Replies</dt><dd>0", "Replies</dt><dd>none") if type(page) is str else page
        )

    site.routes["/*"] = in_words
    crawl(forum.url())
    forum.reply(lone := forum.threads[1])
    _, asked = again(forum, crawl)
    assert [path for path in asked if "threads" in path] == [forum.path(lone)]
    assert held(posts()) == forum.expected


def test_without_counts_a_later_run_reads_each_threads_last_page(site, crawl, posts):
    forum = Forum(BARE, site)
    crawl(forum.url())
    forum.reply(forum.threads[0])
    _, asked = again(forum, crawl)
    assert forum.path(forum.threads[0]) not in asked
    assert held(posts()) == forum.expected


def test_without_counts_a_thread_with_an_unread_post_is_incomplete(site, crawl):
    forum, answer = Forum(BARE, site), site.routes["/*"]
    remark = """<section><h5><b class="username">dee</b> 9 May 2021</h5><div class="message">It has
        been late every day for a month now, and nobody says why.</div></section></body>"""
    odd = forum.html(forum.threads[2])
    site.routes["/*"] = lambda request: (
        odd.replace("</body>", remark) if (page := answer(request)) == odd else page
    )
    result = crawl(forum.url())
    short = [task for task in result.tasks("thread") if task.verdict.outcome == Outcome.INCOMPLETE]
    assert (result.code, [task.label for task in short]) == (3, [forum.url(forum.threads[2])])


def test_refetch_sees_an_edited_post(forum, crawl, posts):
    crawl(forum.url())
    forum.threads[0].posts[0].text = "Changed my mind entirely."
    again(forum, crawl, "--refetch")
    assert held(posts()) == forum.expected
