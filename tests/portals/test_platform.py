"""Whatever a page is built with, it works as it would in a person's browser."""

import pytest

from tests.support.pages import form, page, results, script
from tests.support.records import records
from tests.support.searches import SMITH
from tests.support.site import Response

ROWS = records(4)
FETCH = 'fetch("/rows").then((reply) => reply.text())'
PLAIN = f"const search = () => {FETCH}.then(show);"
FILES = {
    "/worker.js": f"onmessage = () => {FETCH}.then(postMessage)",
    "/shared.js": f"onconnect = ({{ports}}) => {FETCH}.then((html) => ports[0].postMessage(html))",
    "/service.js": """onactivate = (event) => event.waitUntil(clients.claim());
      onfetch = (event) => event.respondWith(fetch(event.request));""",
    "/module.js": f"export default await {FETCH}",
}
WAYS = {
    "worker": """const worker = new Worker("/worker.js"), search = () => worker.postMessage("");
      worker.onmessage = ({data}) => show(data);""",
    "shared worker": """const search = () =>
      new SharedWorker("/shared.js").port.onmessage = ({data}) => show(data);""",
    "service worker": f"""navigator.serviceWorker.register("/service.js");
      const search = () => navigator.serviceWorker.ready.then(() => {FETCH}).then(show);""",
    "server events": """const search = () => {
      const events = new EventSource("/events");
      events.onmessage = ({data}) => { events.close(); show(data) };
    };""",
    "import": 'const search = () => import("/module.js").then((module) => show(module.default));',
    "idle": f"const search = () => requestIdleCallback(() => {FETCH}.then(show));",
    "transition": f"""const search = () => {FETCH}.then((html) =>
      document.startViewTransition(() => show(html)));""",
    "animation": f"""const search = () => {FETCH}.then((html) =>
      out.animate({{opacity: [1, 0]}}, 800).finished.then(() => show(html)));""",
    "own globals": f"""{PLAIN} function Node() {{}} function Map() {{}} function Set() {{}}
      function Event() {{}} function MouseEvent() {{}} function Promise() {{}} var URL = "/x";""",
}


@pytest.mark.parametrize("way", WAYS)
def test_a_search_is_awaited_however_its_answer_comes(site, scrape, way):
    for path, code in FILES.items():
        site.add(path, Response(code, type="text/javascript"))

    @site.route("/rows", "/events")
    def answer(request):
        site.closing.wait(0.4)
        html = results(request, ROWS)
        event = Response(f"data: {html}\n\n", type="text/event-stream")
        return event if request.path == "/events" else html

    frame = """const show = (html) => out.innerHTML = html;
      document.forms[0].onsubmit = () => (search(), false);"""

    url = site.add("/", page(f'{form()}<div id="out"></div>{script(frame + WAYS[way])}'))

    scrape(url, *SMITH).assert_complete(ROWS)


def test_a_page_that_reloads_itself_until_the_results_are_ready(site, scrape):
    waiting = page("<p>Processing your request</p>", head='<meta http-equiv="refresh" content="1">')
    site.route("/results")(
        lambda r: page(results(r, ROWS)) if len(site.requests(r.path)) > 1 else waiting
    )

    scrape(site.add("/", page(form())), *SMITH).assert_complete(ROWS)
