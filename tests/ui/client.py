"""The requests that the workbench's own page makes."""

import time
from urllib.parse import urlencode

import urllib3


class Client:
    def __init__(self, address):
        self.address = address

    def send(self, name, /, body=None, headers=None, data=None, **query):
        method = "GET" if body is None and data is None else "POST"
        url = f"{self.address}{name}?{urlencode(query)}"
        return urllib3.request(method, url, json=body, body=data, headers=headers, retries=False)

    def ask(self, name, /, body=None, **query):
        response = self.send(name, body, **query)
        assert response.status == 200, response.data
        return response.json()

    def refusal(self, name, /, body=None, **query):
        response = self.send(name, body, **query)
        assert response.status in (400, 403), response.data
        return response.json()["error"]

    def wait(self, name, /, condition, **query):
        deadline = time.monotonic() + 60
        while not condition(answer := self.ask(name, **query)):
            assert time.monotonic() < deadline, answer
            time.sleep(0.02)
        return answer

    def ended(self, run):
        return self.wait("run", lambda state: not state["going"], run=run)

    def scraped(self, url, **description):
        """The name of a run that has come to its end."""
        run = self.ask("begin", {"url": url, **description})["source"]
        self.ended(run)
        return run

    def rows(self, run, **query):
        return self.wait("rows", lambda table: table["done"], run=run, **query)


def last_name(value="Smith", **more):
    return {"entries": [{"label": "Last name", "value": value, **more}]}
