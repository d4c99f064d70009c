"""Checking what was found against the counts that index pages state.

Which number in a row counts the replies, and whether it includes the opening post, is found by
comparing all rows with all threads. That needs no knowledge of the language or the software.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from autoscrape.store.model import Outcome, Task, Verdict

Counts = dict[str, int]
READ = (Outcome.COMPLETE, Outcome.UNVERIFIED)
# As rows.py names a count: the first letters of its label, or a word of its class.
_REPLIES = re.compile(r"repl|antw|répo|resp|risp|odpo|отве|answ|comm|komm")
_THREADS = re.compile(r"topi|thre|them|suje|tema|disc|тем")
_VIEWS = re.compile(r"view|aufr|zugr|hits|vues|vist|прос|like|vote|link")


@dataclass(frozen=True)
class Measure:
    """The column of a list that counts something, and what it leaves out."""

    column: str
    without_first: bool = False  # it counts replies, so one post less than a thread has

    def stated(self, counts: Counts, threads: int = 1) -> int | None:
        if self.column not in counts:
            return None
        return counts[self.column] + threads * self.without_first


def measure_of(
    seen: Sequence[tuple[Counts, int, int]], label: re.Pattern[str] | None = None
) -> Measure | None:
    """From each row's counts, the number found, and how many of those are opening posts.

    Half of the rows must agree, unless the column's label says what it is.
    """
    rows = Counter(column for counts, _, _ in seen for column in counts)
    zeros = {column for counts, found, _ in seen for column, n in counts.items() if found and not n}
    agreeing = Counter(
        Measure(column, without_first)
        for counts, found, firsts in seen
        for column, count in counts.items()
        for without_first in {False, firsts > 0}
        if count + firsts * without_first == found
    )
    scores = {}
    for column in (column for column in rows if not _VIEWS.search(column)):
        named = bool(label and label.search(column))
        for measure in (Measure(column, label is _REPLIES), Measure(column, label is not _REPLIES)):
            # A thread with 0 of them still has a post, so the count cannot be of posts.
            if measure.without_first or not (label is _REPLIES and column in zeros):
                share = agreeing[measure] / max(rows[column], len(seen) / 2)
                scores[measure] = share + 0.5 * named
    best = max(scores, key=lambda measure: scores[measure], default=None)
    return best if best and scores[best] >= 0.5 else None


def judge(
    threads: Sequence[Task], boards: Sequence[Task]
) -> tuple[dict[int, Verdict], dict[str, Any]]:
    """New verdicts by task, and the measures by which a later run can tell what has changed."""
    read = [t for t in threads if t.verdict.outcome in READ and t.verdict.rows]
    replies = measure_of([(t.data["counts"], t.verdict.rows or 0, 1) for t in read], _REPLIES)
    verdicts = {t.id: _verdict(t.verdict, replies, t.data["counts"], "posts") for t in read}
    for thread in read:
        blank, partial = thread.progress["blank"], thread.progress.get("partial")
        if (blank or partial) and verdicts[thread.id].outcome == Outcome.UNVERIFIED:
            reason = f"{'no' if blank else 'not all'} posts could be made out on {blank or partial}"
            verdicts[thread.id] = Verdict(Outcome.INCOMPLETE, reason, rows=thread.verdict.rows)
    posts: Counter[str] = Counter()
    own: Counter[str] = Counter()
    for thread in read:
        posts[thread.data["board"]] += thread.verdict.rows or 0
        own[thread.data["board"]] += 1
    walked = [b for b in boards if b.verdict.outcome in READ and b.data["counts"]]
    within = _threads_within(boards)
    topics = measure_of([(b.data["counts"], own[b.key], 0) for b in walked], _THREADS)
    totals = measure_of(
        [(b.data["counts"], posts[b.key], own[b.key]) for b in walked if own[b.key] < posts[b.key]]
    )
    for board in walked:
        counts, listed = board.data["counts"], board.progress.get("threads", 0)
        # A board's number may include the threads of the boards inside it, or not.
        inclusive = topics and (topics.stated(counts) or 0) >= within[board.key]
        found = Verdict(board.verdict.outcome, rows=within[board.key] if inclusive else listed)
        verdicts[board.id] = _verdict(found, topics, counts, "threads")
    measures = {"thread": replies, "board": totals}
    return verdicts, {kind: m and [m.column, m.without_first] for kind, m in measures.items()}


def _threads_within(boards: Sequence[Task]) -> dict[str, int]:
    within: dict[str, int] = defaultdict(int)
    for board in sorted(boards, key=lambda board: -board.depth):
        within[board.key] += board.progress.get("threads", 0)
        within[board.data["board"]] += within[board.key]
    return within


def _verdict(found: Verdict, measure: Measure | None, counts: Counts, what: str) -> Verdict:
    stated, rows = measure.stated(counts) if measure else None, found.rows or 0
    if stated is None:
        return Verdict(Outcome.UNVERIFIED, f"no number of {what} is stated", rows=rows)
    if rows < stated:
        return Verdict(Outcome.INCOMPLETE, f"{rows:,} of {stated:,} {what}", stated, rows)
    return Verdict(Outcome.COMPLETE, stated=stated, rows=rows)
