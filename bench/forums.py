"""Crawl real forum engines from a thread deep inside, and set a plain crawl beside it.

    python -m bench.forums [--sites FOLDER] [--venvs FOLDER] [--python PYTHON] [ENGINE...]

Spirit, pybbm and FlaskBB are installed from PyPI into --venvs; FlaskBB only with a --python of 3.14
or later. Fossil must be on the PATH. django-machina is served by the `serve` script in --sites.
Requests are counted by a proxy in between, and judged by each engine's own routes.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

PACKAGES = {
    "spirit": ["django-spirit==0.14.3"],
    "pybbm": ["pybbm==0.19.0", "django==2.2.*"],
    "flaskbb": ["flaskbb==2.2.0"],
}
# Where to start, and what the engine's index and thread pages are.
ENGINES = {
    "machina": (
        "/forum/library-2/topic/library-lost-and-found-13/?page=7",
        r"/(forum/[^/]+/(topic/[^/]+-\d+/)?)?(\?page=\d+)?",
    ),
    "spirit": (
        "/topic/1/closure-of-the-ferry/?page=2",
        r"/((topic|category)/\d+/[^/]+/|topic/active/)?(\?(page|p)=[^&]+|\?value=.*)?",
    ),
    "pybbm": ("/topic/1/?page=3", r"/((category|forum|topic)/\d+/)?(\?page=\d+)?"),
    "flaskbb": (
        "/topic/1-closure-of-the-ferry?page=3",
        r"/((category|forum|topic)/\d+[^/?]*)?(\?page=\d+)?",
    ),
    "fossil": ("/forumpost/205a9c468b", r"/forum(\?[xn]=\d+&[xn]=\d+)?|/forumpost/\w{10}"),
}
NOT_PAGES = re.compile(r"/static/|/robots.txt|/favicon|/jsi18n|/_themes/|/style.css|/builtin")


def installed(name, options):
    venv = options.venvs / name
    if not (venv / "ready").exists():
        python = options.python if name == "flaskbb" else sys.executable
        subprocess.run([python, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin/python", "-m", "pip", "install", *PACKAGES[name]], check=True)
        (venv / "ready").touch()
    return venv / "bin/python"


@contextmanager
def engine(name, options):
    """Its address, and the author and thread of each post's token."""
    if name == "machina":
        command = [options.sites / "serve", "machina"]
    else:
        python = installed(name, options) if name in PACKAGES else sys.executable
        command = [python, "-P", Path(__file__).with_name("forum_engines.py"), name]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            served = json.loads(server.stdout.readline())
            yield served["url"], served["posts"]
        finally:
            server.terminate()


@contextmanager
def counting(url):
    """An address for the same site, and the list of the pages asked of it."""
    paths = []

    class Relay(BaseHTTPRequestHandler):
        def do_GET(self):
            paths.extend([] if NOT_PAGES.match(self.path) else [self.path])
            connection = HTTPConnection(urlsplit(url).netloc)
            connection.request("GET", self.path, headers=dict(self.headers))
            response = connection.getresponse()
            self.send_response(response.status)
            for name in {"content-type", "location"} & set(map(str.lower, response.headers)):
                self.send_header(name, response.headers[name])
            self.end_headers()
            self.wfile.write(response.read())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{relay.server_port}", paths
        relay.shutdown()


def autoscrape(*arguments):
    command = [sys.executable, "-m", "autoscrape", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def useful_share(paths, pattern):
    useful = {re.sub(r"\?page=1$", "", path) for path in paths if re.fullmatch(pattern, path)}
    return f"{len(useful) / len(paths):.0%} of {len(paths)}"


def measure(name, options):
    start, pattern = ENGINES[name]
    with (
        engine(name, options) as (served, expected),
        counting(served) as (url, paths),
        tempfile.TemporaryDirectory() as scratch,
    ):

        def requests(*arguments, output):
            paths.clear()
            done = autoscrape(*arguments, "--output", f"{scratch}/{output}")
            return list(paths), done.returncode

        def exported():
            export = autoscrape("posts", f"{scratch}/forum", "--real-names", "--format", "jsonl")
            return [json.loads(line) for line in export.stdout.splitlines()]

        learning, _ = requests("forum", url + start, "--learn-only", output="forum")
        crawl, code = requests("forum", url + start, output="forum")
        posts = exported()
        if name != "machina":
            urlopen(f"{served}add-reply")
        second, _ = requests("forum", url + start, output="forum")
        new = len(exported()) - len(posts)
        limits = ("--maxdepth", "-1", "--max-pages", "500", "--backend", "requests")
        plain, _ = requests(url + start, *limits, output="plain")
    found = [
        {"token": token, "author": post["author"], "thread": post["thread"]}
        for post in posts
        for token in re.findall(r"REC-\d+", post["text"])
    ]
    right = sum(found.count(post) == 1 for post in expected)
    repeated = len(found) - len({post["token"] for post in found})
    return (
        f"| {name} | {right} of {len(expected)} | {len(posts)} | {repeated} | {code} "
        f"| {len(learning)} | {useful_share(crawl, pattern)} | {useful_share(plain, pattern)} "
        f"| {new} new in {len(second)} |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engines", nargs="*")
    parser.add_argument("--sites", type=Path)
    parser.add_argument("--venvs", type=Path, default=Path(tempfile.gettempdir(), "forum-engines"))
    parser.add_argument("--python")
    options = parser.parse_args()
    print(
        "| Engine | Posts right | Exported | Repeated | Exit | Learning | Useful pages "
        "| In a plain crawl | Second run |\n" + "|---" * 9 + "|"
    )
    needs = {"machina": options.sites, "flaskbb": options.python, "fossil": shutil.which("fossil")}
    for name in options.engines or [name for name in ENGINES if needs.get(name, True)]:
        print(measure(name, options), flush=True)


if __name__ == "__main__":
    main()
