"""The request for the next records, and which requests may be sent again or stored."""

import json
from urllib.parse import quote, unquote

import pytest

from autoscrape.page.forms.submission import URLENCODED, Request
from autoscrape.records.json.finding import main_list
from autoscrape.records.json.paging import Paging
from autoscrape.records.json.requests import only_reads, without_secrets
from autoscrape.records.json.services import service_of
from autoscrape.records.json.statements import said_of

SITE = "https://example.org"
ROWS = [{"id": n} for n in range(10)]
MORE = {"pageInfo": {"endCursor": "c10", "hasNextPage": True}}


def get(path):
    return Request("GET", SITE + path)


def post(body, path="/api"):
    if isinstance(body, str):
        return Request("POST", SITE + path, body.encode(), URLENCODED)
    data = json.dumps(body, separators=(",", ":")).encode()
    return Request("POST", SITE + path, data, "application/json")


def paging(request, beside=None):
    value = {"rows": ROWS} | (beside or {})
    said = said_of(main_list(value), value, {})
    return Paging(request, said, len(ROWS), service_of(request, value)), said


def following(request, beside=None):
    found, said = paging(request, beside)
    return next((way(request, said, len(ROWS)) for way in found.ways()), None)


@pytest.mark.parametrize(
    ("first", "beside", "second"),
    [
        ("/a?q=a+b%2B&offset=0&limit=25", {}, "/a?q=a+b%2B&offset=10&limit=25"),
        ("/a?page[number]=1&page[size]=10", {}, "/a?page[number]=2&page[size]=10"),
        ("/a?page=0", {}, "/a?page=1"),
        ("/a/page/1?q=x", {}, "/a/page/2?q=x"),
        ("/a?_start=0&_end=10", {}, "/a?_start=10&_end=20"),
        ("/a?take=10&skip=0&page=1", {}, "/a?take=10&skip=10&page=2"),
        ("/a?from=0&to=500&page=1", {}, "/a?from=0&to=500&page=2"),
        ("/a?start=2020&limit=10&page=1", {}, "/a?start=2020&limit=10&page=2"),
        ("/a?cursor=", {"next_cursor": "a/b="}, "/a?cursor=a%2Fb%3D"),
        ("/a?q=x", {"next": "http://inner:8000/a?q=x&page=2"}, "/a?q=x&page=2"),
        ("/proxied/a", {"next_url": "http://inner/a?_next=9"}, "/proxied/a?_next=9"),
        ("/a?q=x&page=1", {"next": "/a?page=2"}, "/a?q=x&page=2"),
        ("/x/FeatureServer/0/query?f=json", {}, "/x/FeatureServer/0/query?f=json&resultOffset=10"),
        ("/resource/abcd-1234.json", {}, "/resource/abcd-1234.json?$offset=10"),
        ("/api/3/action/package_search?q=x", {}, "/api/3/action/package_search?q=x&start=10"),
        ("/P?$top=10", {"@odata.nextLink": "P?$skiptoken=4"}, "/P?$top=10&$skip=10"),
        ("/P", {"@odata.context": "x", "@odata.nextLink": "P?$skiptoken=4"}, "/P?$skiptoken=4"),
    ],
)
def test_only_the_paging_of_an_address_changes(first, beside, second):
    assert following(get(first), beside) == get(second)


def test_a_link_to_another_site_is_not_followed():
    assert following(get("/a"), {"next": "https://example.com/b?page=2"}) is None


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("draw=1&start=0&length=10&q=%E9", "draw=1&start=10&length=10&q=%E9"),
        ({"filter": {"from": 0}, "page": "1"}, {"filter": {"from": 0}, "page": "2"}),
        ({"grid": {"startRow": 0, "endRow": 10}}, {"grid": {"startRow": 10, "endRow": 20}}),
        (
            {"query": "query($c: String) { p(first: 10, after: $c) { id } }"},
            {
                "query": "query($c: String) { p(first: 10, after: $c) { id } }",
                "variables": {"c": "c10"},
            },
        ),
        ({"query": "{ p(first: 10) { id } }"}, {"query": '{ p(after: "c10", first: 10) { id } }'}),
        (
            {"query": "{ p(limit: 10, offset: 0) { id } }"},
            {"query": "{ p(limit: 10, offset: 10) { id } }"},
        ),
    ],
)
def test_only_the_paging_of_a_body_changes(first, second):
    assert following(post(first), MORE) == post(second)


def test_json_inside_an_address_is_paged():
    second = following(get("/gql?variables=" + quote('{"q":"é","offset":0}')))
    assert json.loads(unquote(second.url.partition("=")[2])) == {"q": "é", "offset": 10}


def test_a_request_is_taken_back_to_the_start_and_made_larger():
    assert paging(get("/a?offset=30&limit=10"))[0].from_start() == get("/a?offset=0&limit=10")
    assert paging(get("/a?take=10&pageSize=10"))[0].with_size(99) == get("/a?take=99&pageSize=99")
    assert paging(get("/a?_start=0&_end=10"))[0].with_size(99) == get("/a?_start=0&_end=99")


@pytest.mark.parametrize(
    ("request_", "reads"),
    [
        (post({"query": 'query { p(q: "} mutation {") { id } }'}), True),
        (post({"page": 1}, "/claims/search"), True),
        (post({"page": 1}, "/Votes.aspx/GetVote"), True),
        (post({"query": "# list\nmutation Seen { markSeen(first: 10) { id } }"}), False),
        (post([{"query": "{ a }"}, {"query": "fragment F on P { id } mutation { b }"}]), False),
        (post({"operationName": "Go", "extensions": {"persistedQuery": {"version": 1}}}), False),
        (post({"page": 1}, "/basket/add"), False),
        (get("/a?action=delete_item&page=1"), False),
        (Request("PUT", SITE), False),
    ],
)
def test_a_request_that_may_change_something_is_not_sent_again(request_, reads):
    assert only_reads(request_) == reads


def test_tokens_are_not_stored():
    request = post({"author": "Lee", "pageToken": "p2", "auth": {"id": "S3"}}, "/a?api_key=S3&q=x")
    kept = without_secrets(request)
    assert kept.url == f"{SITE}/a?api_key=********&q=x"
    assert json.loads(kept.body) == {"author": "Lee", "pageToken": "p2", "auth": {"id": "********"}}
