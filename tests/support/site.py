"""A test site on loopback. Routes are functions, and every request is logged."""

import secrets
import threading
import time
from contextlib import ExitStack
from http.cookies import SimpleCookie

from autoscrape.demo.web import DemoRequest as Request
from autoscrape.demo.web import DemoResponse as Response
from autoscrape.demo.web import Server

__all__ = ["Request", "Response", "Site", "hang_up", "redirect"]


class Site:
    """A route takes the request and returns HTML or a Response.

    A request has `method`, `path`, `headers`, `body`, `fields`, `get(name)`, `page`,
    `url(**changes)`, `cookies`, `at` (monotonic time) and `session` (a dict kept by cookie).
    """

    def __init__(self, host="127.0.0.1", tls=None):
        self.routes = {}
        self.log = []
        self.sessions = {}
        self.errors = []
        self.closing = threading.Event()  # a route that stalls waits for this
        server = Server(self._answer, host=host)
        self.url = server.url
        if tls:
            server.socket = tls.wrap_socket(
                server.socket, server_side=True, do_handshake_on_connect=False
            )
            self.url = server.url.replace("http:", "https:")
        self._stack = ExitStack()
        self._stack.enter_context(server.running())

    def route(self, *paths):
        """A path that ends in * serves everything that starts with it."""

        def register(function):
            self.routes.update(dict.fromkeys(paths, function))
            return function

        return register

    def add(self, path, answer):
        """Serve fixed HTML or a fixed Response. Returns its address."""
        self.routes[path] = lambda request: answer
        return self.url + path

    def requests(self, path=None):
        """What arrived at a path, or everywhere but where a client looks unasked."""
        if path:
            return [request for request in self.log if _matches(path, request.path)]
        return [r for r in self.log if r.path not in ("/robots.txt", "/favicon.ico")]

    def paths(self):
        """The paths asked for, each once, in order of first arrival."""
        return list(dict.fromkeys(request.path for request in self.requests()))

    def close(self):
        self.closing.set()
        self._stack.close()

    def _answer(self, request):
        request.at = time.monotonic()
        jar = SimpleCookie(request.headers.get("Cookie", ""))
        request.cookies = {name: morsel.value for name, morsel in jar.items()}
        visitor = request.cookies.get("visitor")
        request.session = self.sessions.get(visitor, {})
        self.log.append(request)
        answer = self._route(request)
        if request.session and visitor not in self.sessions:
            visitor = secrets.token_hex(12)
            self.sessions[visitor] = request.session
            answer.headers["Set-Cookie"] = f"visitor={visitor}; Path=/; HttpOnly"
        return answer

    def _route(self, request):
        found = (route for path, route in self.routes.items() if _matches(path, request.path))
        route = self.routes.get(request.path) or next(found, None)
        if not route:
            return Response("<h1>Not found</h1>", 404)
        try:
            answer = route(request)
        except OSError:
            raise
        except Exception as error:
            self.errors.append(error)
            raise
        return answer if isinstance(answer, Response) else Response(answer)


def _matches(pattern, path):
    return path.startswith(pattern[:-1]) if pattern.endswith("*") else path == pattern


def redirect(location, status=302):
    return Response("", status, headers={"Location": location})


def hang_up():
    """Called in a route: drop the connection with no answer."""
    raise ConnectionAbortedError
