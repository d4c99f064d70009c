import json
import re
import time
from datetime import time as clock

import pytest

from autoscrape.errors import UsageError
from autoscrape.forum.hours import delay_at, parse_hours
from autoscrape.store.model import Outcome
from tests.support.forum_runs import again, held
from tests.support.forum_styles import BARE, CARDS, STYLES
from tests.support.forums import Forum
from tests.support.site import Response


@pytest.mark.parametrize("style", STYLES)
def test_from_deep_inside_every_post_comes_once_and_no_other_page_is_fetched(
    site, crawl, posts, style
):
    forum = Forum(STYLES[style], site)
    start = forum.url(forum.threads[0], 2)
    assert crawl(start, "--learn-only").code == 0
    site.log.clear()
    result = crawl(start)
    assert result.code == 0
    assert sorted(forum.asked()) == sorted(forum.pages())
    assert held(posts()) == forum.expected
    checked = Outcome.UNVERIFIED if style == "bare" else Outcome.COMPLETE
    assert {task.verdict.outcome for task in result.tasks("thread")} == {checked}


@pytest.mark.parametrize("start", ["front page", "board of one thread", "thread of one post"])
def test_the_entry_page_is_found_from_anywhere(site, crawl, posts, start):
    forum = Forum(CARDS, site)
    small = forum.boards[2]
    places = {
        "front page": None,
        "board of one thread": small,
        "thread of one post": small.threads[0],
    }
    assert crawl(forum.url(places[start])).code == 0
    assert held(posts()) == forum.expected
    assert len(forum.asked()) == len(set(forum.asked()))


def test_a_threads_posts_stay_together_and_in_order_with_several_workers(forum, crawl, posts):
    crawl(forum.url(), "--workers", "3")
    records, longest = posts(), forum.threads[0]
    at = next(n for n, post in enumerate(records) if post["thread"] == longest.title)
    own = records[at : at + len(longest.posts)]
    assert [post["text"] for post in own] == [post.text for post in longest.posts]
    assert [post["position"] for post in own] == list(range(1, 13))
    assert {post["board"] for post in own} == {"Transport"}
    assert not any("sid=" in post["url"] + post["author_url"] for post in records)


def test_a_browser_gets_the_same_posts(site, crawl, posts):
    forum = Forum(CARDS, site, {"Schools": [7, 3], "Parks": [2]})
    assert crawl(forum.url(forum.threads[0]), "--backend", "selenium").code == 0
    assert held(posts()) == forum.expected


def test_a_thread_with_fewer_posts_than_its_row_states_is_incomplete(forum, crawl, cli):
    answer, thread = forum.site.routes["/*"], forum.threads[0]
    forum.site.routes["/*"] = lambda request: (
        forum.html(thread, 2) if f"t={thread.id}&start=10" in request.query else answer(request)
    )
    result = crawl(forum.url())
    assert result.code == 3
    assert "10 of 12 posts" in result.err
    assert "repeat the `autoscrape forum` command" in result.err
    assert cli("posts", "out", "--real-names").code == 3


def test_a_board_with_fewer_threads_than_its_row_states_is_incomplete(forum, crawl):
    answer, board = forum.site.routes["/*"], forum.boards[0]
    forum.site.routes["/*"] = lambda request: (
        forum.html(board, 2) if f"f={board.id}&start=6" in request.query else answer(request)
    )
    result = crawl(forum.url())
    assert result.code == 3
    assert "6 of 7 threads" in result.err


def test_a_board_that_wants_a_log_in_is_named_as_blocked(forum, crawl):
    answer = forum.site.routes["/*"]
    forum.site.routes["/*"] = lambda request: (
        Response("No", 403) if request.get("f") == "3" else answer(request)
    )
    result = crawl(forum.url())
    assert result.code == 3
    assert "blocked" in result.err
    assert "f=3" in result.err


@pytest.mark.parametrize(("broken", "code"), [("/", 0), ("/community/forums/transport.2/", 1)])
def test_a_broken_page_stops_the_learning_only_if_it_is_above_the_thread(
    site, crawl, posts, monkeypatch, broken, code
):
    monkeypatch.setattr("autoscrape.run.worker.BACK_OFF", ())
    forum, answer = Forum(CARDS, site), site.routes["/*"]

    def without_home_crumb(request):
        page = Response("Down", 500) if request.path == broken else answer(request)
        return page.replace('<li><a href="/">Home</a>', "<li>") if type(page) is str else page

    site.routes["/*"] = without_home_crumb
    result = crawl(forum.url(forum.threads[0]))
    assert (result.code, site.url + broken in result.err) == (code, True)
    assert held(posts()) == ([] if code else forum.expected)


def test_a_link_to_older_threads_in_the_last_row_is_no_board(site, crawl, posts):
    style = BARE | {"pager": "{}", "number": ("", ""), "next": '<li><a href="{url}">Older</a></li>'}
    forum = Forum(style, site)
    crawl(forum.url(forum.threads[0]))
    assert held(posts()) == forum.expected
    assert {post["board"] for post in posts()} == {b.name for b in forum.boards if b.threads}


def test_a_thread_listed_in_two_boards_comes_once(forum, crawl, posts):
    pinned, answer = forum.threads[2], forum.site.routes["/*"]
    own, other = f"f=2&amp;t={pinned.id}", f"f=3&amp;t={pinned.id}"

    def with_twin(request):
        if request.get("t") == str(pinned.id):
            return forum.html(pinned)
        twin = forum._row("thread row", pinned).replace(own, other) * (request.get("f") == "3")
        page = answer(request)
        return page.replace('topics"><li', f'topics">{twin}<li', 1) if type(page) is str else page

    forum.site.routes["/*"] = with_twin
    result = crawl(forum.url())
    assert any("the same thread as" in task.verdict.reason for task in result.tasks("thread"))
    assert held(posts()) == forum.expected


def test_a_run_that_failed_halfway_is_finished_by_the_same_command(
    forum, crawl, posts, monkeypatch
):
    monkeypatch.setattr("autoscrape.run.worker.BACK_OFF", ())
    answer = forum.site.routes["/*"]
    forum.site.routes["/*"] = lambda request: (
        Response("Down", 500) if request.get("start") == "10" else answer(request)
    )
    assert crawl(forum.url()).code == 3
    forum.site.routes["/*"] = answer
    result, asked = again(forum, crawl)
    assert (result.code, len(asked)) == (0, 2)
    assert held(posts()) == forum.expected


def test_max_pages_ends_the_run_and_the_next_run_gets_the_rest(forum, crawl, posts):
    result = crawl(forum.url(), "--max-pages", "6")
    assert (result.code, len(result.pages())) == (0, 6)
    crawl(forum.url())
    assert held(posts()) == forum.expected


def test_an_edited_plan_is_followed(forum, crawl, cli, posts, tmp_path):
    crawl(forum.url(), "--learn-only")
    assert "holds no thread pages" in cli("posts", "out").err
    plan = tmp_path / "out/forum.toml"
    assert r"'/talk/viewtopic\.php\?f=\d+&t=\d+'" in plan.read_text()
    narrowed = plan.read_text().replace(r"viewforum\.php\?f=\d+'", r"viewforum\.php\?f=[34]'")
    (tmp_path / "mine.toml").write_text(narrowed.replace("skip = []", "skip = ['f=4']"))
    assert crawl("--plan", "mine.toml").code == 0
    assert {post["board"] for post in posts()} == {"Schools"}


def test_export_writes_the_posts_after_the_crawl(forum, crawl, tmp_path):
    crawl(forum.url(), "--export", "hidden.csv", "--keys", "keys", "--invalid-author", "marten")
    crawl(forum.url(), "--export", "named.csv", "--real-names")
    assert "oldbridge" in (tmp_path / "named.csv").read_text()
    assert "oldbridge" not in (tmp_path / "hidden.csv").read_text()
    assert "oldbridge" in (tmp_path / "keys/keys.nt").read_text()
    assert "marten" not in (tmp_path / "keys/keys.nt").read_text()


def test_date_order_reaches_the_export(site, crawl, tmp_path):
    forum = Forum(CARDS | {"date": "0%u/0%u/21", "post": CARDS["post"].replace("{iso}", "")}, site)
    crawl(forum.url(), "--export", "posts.json", "--real-names", "--date-order", "YMD")
    first = json.loads((tmp_path / "posts.json").read_text())[0]
    assert first["date"] == "20{}-{}-{}".format(*first["date_text"].split("/"))


def test_a_forum_behind_a_log_in_is_crawled_after_the_first_steps(site, crawl, posts):
    forum, answer = Forum(CARDS, site, {"Schools": [7, 3], "Parks": [2]}), site.routes["/*"]
    gate = """<form method="post"><label>Password <input type="password" name="word"></label>
        <button>Log in</button></form>"""

    def members_only(request):
        if request.get("word") == "sesame":
            request.session["member"] = True
        return answer(request) if request.session else gate

    site.routes["/*"] = members_only
    start = forum.url(forum.threads[0])
    assert "--first" in crawl(start).err
    assert crawl(start, "--first", "fill:Password=sesame", "--first", "click:Log in").code == 0
    assert held(posts()) == forum.expected


def test_a_site_that_is_no_forum_is_said_to_be_none(site, crawl):
    result = crawl(site.add("/", "<h1>Town hall</h1><p>Open on weekdays.</p>"))
    assert result.code == 1
    assert "No forum was found" in result.err


@pytest.mark.parametrize(
    "arguments",
    [
        (),
        ("--plan", "a", "--config", "b"),
        ("x.test", "--export", "posts.doc"),
        ("x.test", "--keys", "out/k"),
    ],
)
def test_a_wrong_command_is_refused_before_any_request(crawl, tmp_path, arguments):
    assert crawl(*(a.replace("x.test", "127.0.0.1:1") for a in arguments)).code == 2
    assert not (tmp_path / "out").exists()


def test_the_delay_of_the_hour_is_kept(site, crawl):
    forum = Forum(CARDS, site, {"Schools": [3, 2]})
    began = time.monotonic()
    crawl(forum.url(), "--delay-between", "0:00-24:00=0.1")
    assert time.monotonic() - began >= 0.1 * (len(forum.asked()) - 1)


def test_hours_may_run_past_midnight():
    hours = [parse_hours("08:30-18:00=2"), parse_hours("22-6=0,5")]
    delays = [
        delay_at(clock(*now), hours, 1) for now in [(8, 29), (8, 30), (18, 0), (23, 0), (5, 59)]
    ]
    assert delays == [1, 2, 1, 0.5, 0.5]
    with pytest.raises(UsageError):
        parse_hours("25:00-3=1")


def test_a_page_without_posts_is_a_gap_even_where_nothing_is_counted(site, crawl):
    forum = Forum(BARE, site)
    crawl(forum.url(), "--learn-only")
    answer = site.routes["/*"]
    site.routes["/*"] = lambda request: (
        "<p>Back soon.</p>" if "ferry" in request.path and request.page == 2 else answer(request)
    )
    result = crawl(forum.url())
    assert result.code == 3
    assert f"no posts could be made out on {forum.url(forum.threads[0], 2)}" in result.err


def test_posts_that_a_script_adds_on_request_are_all_loaded(site, crawl, posts):
    forum = Forum(CARDS, site, {"Schools": [12, 3]})
    thread, answer = forum.threads[0], site.routes["/*"]
    batches = [[forum._post(thread, post) for post in thread.posts[at : at + 5]] for at in (5, 10)]
    more = f"""<button id="more">Load more</button><script>const batches = {json.dumps(batches)};
        more.onclick = () => {{
            const list = document.querySelector(".block-body");
            list.insertAdjacentHTML("beforeend", batches.shift().join(""));
            if (!batches.length) more.remove();
        }}</script></div>"""
    page = re.sub('<div class="pagination">.*?</div>', "", forum.html(thread))
    site.routes["/*"] = lambda request: (
        page.replace("</article></div></div>", f"</article></div>{more}")
        if request.path == forum.path(thread)
        else answer(request)
    )
    assert crawl(forum.url(), "--backend", "selenium").code == 0
    assert held(posts()) == forum.expected


def test_a_thread_whose_last_page_is_gone_is_read_from_its_start(site, crawl, posts):
    forum, answer = Forum(BARE, site), site.routes["/*"]
    crawl(forum.url())
    thread = forum.threads[0]
    del thread.posts[8:]
    site.routes["/*"] = lambda request: (
        Response("Gone", 404) if "ferry" in request.path and request.page == 3 else answer(request)
    )
    assert crawl(forum.url()).code == 0
    assert held(posts()) == forum.expected


def test_a_resumed_run_exports_its_own_posts(forum, make_site, crawl, tmp_path, monkeypatch):
    monkeypatch.setattr("autoscrape.run.worker.BACK_OFF", ())
    answer = forum.site.routes["/*"]
    forum.site.routes["/*"] = lambda request: (
        Response("Down", 500) if request.get("start") == "10" else answer(request)
    )
    assert crawl(forum.url()).code == 3
    assert crawl(Forum(CARDS, make_site(), {"Schools": [7, 3], "Parks": [2]}).url()).code == 0
    forum.site.routes["/*"] = answer
    crawl(forum.url(), "--export", "posts.json", "--real-names")
    assert held(json.loads((tmp_path / "posts.json").read_text())) == forum.expected
