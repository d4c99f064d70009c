"""The few thousand most promising links, as the rows of a matrix that is quick to rank anew."""

from collections.abc import Iterator

import numpy as np

LEADERS = 64  # how many of the best always have their present priority in the queue


class Shortlist:
    def __init__(self, size: int, width: int) -> None:
        self.links = np.zeros((size, width), np.float32)
        self.rows: dict[str, int] = {}
        self.unread: dict[int, str] = {}  # by row: text that the scorer has had no time for
        self._keys = [""] * size
        self._free = list(range(size - 1, -1, -1))
        self._queued_as = np.zeros(size, np.float32)

    def remove(self, key: str) -> None:
        row = self.rows.pop(key)
        self.unread.pop(row, None)
        self._keys[row] = ""
        self._free.append(row)

    def offer(
        self, texts: dict[str, str], links: np.ndarray, weights: np.ndarray
    ) -> dict[str, float]:
        """Take in the links that beat those here. Returns the priorities of all that are out."""
        keys, priorities = [*texts], links @ weights
        out: dict[str, float] = {}
        if (excess := len(keys) - len(self._free)) > 0:
            rows = list(self.rows.values())
            rivals = [*self.rows, *keys]
            both = np.concatenate([(self.links @ weights)[rows], priorities])
            out = {rivals[n]: float(both[n]) for n in np.argpartition(both, excess - 1)[:excess]}
            for key in out:
                if key in self.rows:
                    self.remove(key)
        for key, link in zip(keys, links, strict=True):
            if key not in out:
                row = self.rows[key] = self._free.pop()
                self.links[row], self._keys[row], self.unread[row] = link, key, texts[key]
                self._queued_as[row] = np.inf  # so that `changes` tells its priority
        return out

    def best_unread(self, weights: np.ndarray) -> Iterator[int]:
        rows = np.fromiter(self.unread, int)
        return map(int, rows[np.argsort(-(self.links @ weights)[rows], kind="stable")])

    def changes(self, weights: np.ndarray) -> dict[str, float]:
        """The fewest priorities that the queue needs, for its head to be in the right order."""
        rows = np.fromiter(self.rows.values(), int)
        priorities = (self.links @ weights)[rows]
        bar = np.sort(priorities)[-LEADERS:].min(initial=np.inf)
        due = (priorities >= bar) | (self._queued_as[rows] >= bar)
        due &= priorities != self._queued_as[rows]
        self._queued_as[rows[due]] = priorities[due]
        keys = (self._keys[row] for row in rows[due])
        return dict(zip(keys, priorities[due].tolist(), strict=True))
