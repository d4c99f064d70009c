"""Everything behind a form, after Liddle, Yau and Embley.

The default query comes first, then a small sample. If that brings nothing new, the rest is not
sent. Otherwise the widest queries are, and only those that fall short are narrowed.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import timedelta
from math import prod

from autoscrape.errors import AutoScrapeError, UsageError
from autoscrape.jobs.job import Job
from autoscrape.jobs.search.finding import form_from
from autoscrape.jobs.search.query import Query, Settings
from autoscrape.jobs.search.wholes import is_divided
from autoscrape.jobs.sweep.caps import CAPS
from autoscrape.jobs.sweep.choices import choices
from autoscrape.jobs.sweep.family import Family
from autoscrape.jobs.sweep.job import SweepJob
from autoscrape.jobs.sweep.survey import Survey
from autoscrape.jobs.sweep.tasks import Phase, purpose_of
from autoscrape.jobs.sweep.whole_form import CONSENT, WholeForm, survey_note
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.forms.finding import find_field
from autoscrape.page.urls import canonical
from autoscrape.plan.plan import Plan
from autoscrape.plan.settings import Setting
from autoscrape.store.caps import is_round
from autoscrape.store.model import DONE, Advance, Outcome, Task, Verdict
from autoscrape.store.run import Run
from autoscrape.text.messages import quoted

_ENDED = (Outcome.COMPLETE, Outcome.UNVERIFIED, Outcome.EMPTY)
_FLIPPED: dict[str | None, str] = {"true": "false", "false": "true"}


class ExhaustJob(Job):
    """Three phases choose the searches; a sweep sends them, and splits those that fall short."""

    def __init__(self, plan: Plan, run: Run, confirm: Callable[[str], bool]) -> None:
        super().__init__(plan, run)
        self._confirm = confirm
        self._began = time.monotonic()
        self._scope = WholeForm(plan, run)
        self._sweep = SweepJob(plan, run, self._scope, lambda url: [Phase("default", url).task])

    def begin(self) -> Advance:
        return self._sweep.begin()

    def work(self, task: Task, visitor: Visitor) -> Iterator[Advance]:
        match purpose_of(task):
            case Phase("default", form_url):
                yield self._send_default(form_url, visitor)
            case Phase("sample", form_url):
                yield self._send_sample(form_url, visitor)
            case Phase("rest", form_url):
                yield self._send_rest(form_url, task.progress.get("estimate"))
            case _:
                yield from self._sweep.work(task, visitor)

    def give_up(self, task: Task, error: AutoScrapeError) -> Advance:
        return self._sweep.give_up(task, error)

    def review(self) -> Advance:
        advance = self._sweep.review()
        found = (form_from(self.run, canonical(url)) for url in self.plan.urls)
        for form_url in filter(None, found):
            if _goes_on(advance) or not self.run.note(survey_note(form_url)):
                continue
            phases = (Phase("sample", form_url).task, Phase("rest", form_url).task)
            if due := next((phase for phase in phases if not self.run.task(phase.key)), None):
                advance.tasks.append(due)
            elif self._scope.may_split():
                self._check_against_sample(form_url, advance)
            else:
                self._reconsider_rest(form_url, advance)
        return advance

    def listed(self, form_url: str, visitor: Visitor) -> Iterator[str]:
        survey = self._take_survey(form_url, visitor)
        yield self._scope.form.task_for(self._default(form_url, survey)).label
        if survey.choices:
            fields = quoted(choice.label for choice in survey.choices)
            yield (
                f"then a sample of {len(survey.sample(form_url))} of the {survey.combinations:,} "
                f"combinations of {fields}, and the rest only if need be"
            )

    def _learn_cap(self, count: int, advance: Advance) -> None:
        """A cap of 0 is a site that finds nothing until every field is chosen."""
        self._sweep.splitter.learn_cap(count, advance)
        if count == 0:
            self._narrow(self.run.tasks(Outcome.EMPTY, kind="search"), advance)

    def _send_default(self, form_url: str, visitor: Visitor) -> Advance:
        survey = self._take_survey(form_url, visitor)
        task = self._scope.form.task_for(self._default(form_url, survey))
        notes = {survey_note(form_url): survey.as_note()}
        return Advance(tasks=[task], notes=notes, progress={"parts": [task.key]}, verdict=DONE)

    def _send_sample(self, form_url: str, visitor: Visitor) -> Advance:
        survey, [default] = self._scope.survey(form_url), self._sent(Phase("default", form_url))
        settled = default.verdict.capped or _is_everything(default, survey)
        sample = [] if settled else survey.sample(form_url)
        # Records that the default query hides are likeliest to show with "any" in every field,
        # or with a box such as "Include closed" flipped, so those queries lead the sample.
        widest = self._widest(form_url, Query.of(default))
        boxes = (c for c in survey.choices if c.default in _FLIPPED and c.count == 2)
        broad = [widest, *(widest.having(box.label, _FLIPPED[box.default]) for box in boxes)]
        tasks = [t for t in map(self._scope.task_for, broad) if t.key != default.key][: len(sample)]
        for number, places in enumerate(sample[len(tasks) :]):
            tasks.append(self._scope.task_for(self._combination(form_url, places, number, visitor)))
        return Advance(tasks=tasks, progress={"parts": [t.key for t in tasks]}, verdict=DONE)

    def _combination(
        self, form_url: str, places: list[float], number: int, visitor: Visitor
    ) -> Query:
        """Most full combinations are empty, so every second one narrows only one optional field."""
        fields = self._scope.survey(form_url).choices
        optional = [choice for choice in fields if choice.is_optional and choice.count]
        only = optional[number // 2 % len(optional)] if optional and number % 2 else None
        settings: Settings = ()
        for choice, place in zip(fields, places, strict=True):
            if only in (None, choice) or not choice.is_optional:
                values = choices(
                    find_field(self._scope.form.filled(visitor, form_url, settings), choice.label)
                )
                settings += tuple(Setting(choice.label, v) for v in _at(values, place))
        return self._scope.query(form_url, settings)

    def _send_rest(self, form_url: str, estimate: str | None) -> Advance:
        survey, [default] = self._scope.survey(form_url), self._sent(Phase("default", form_url))
        sample = self._sent(Phase("sample", form_url))
        if _is_everything(default, survey):
            return Advance(verdict=replace(DONE, reason="the default query has every record"))
        if not (why := self._why_go_on(default, sample)):
            tried = f"a sample of {len(sample)} of {survey.combinations:,} combinations"
            reason = f"{tried} brought no new record" if sample else "the form has no choices"
            return Advance(verdict=Verdict(Outcome.UNVERIFIED, reason))
        sent = [default, *sample]
        if all(search.verdict.outcome == Outcome.FAILED for search in sent) and not survey.dates:
            return Advance(verdict=Verdict(Outcome.INCOMPLETE, survey.why_nothing))
        estimate = estimate or self._estimate(survey, sent)
        if not (self.plan.yes or self._confirm(f"{why[0].upper()}{why[1:]}. {estimate} Go on?")):
            reason = f"{why}, and the rest was not sent. {estimate} Add --yes to go on"
            refused = Verdict(Outcome.INCOMPLETE, reason)
            return Advance(progress={"estimate": estimate}, verdict=refused)
        self._scope.consented = True
        advance = Advance(
            tasks=[self._sweep.unroller.rest(form_url, (), 0)], notes={CONSENT: True}, verdict=DONE
        )
        self._narrow((s for s in sent if self._scope.falls_short(s.verdict)), advance)
        return advance

    def _why_go_on(self, default: Task, sample: list[Task]) -> str | None:
        verdict = default.verdict
        if verdict.capped or any(search.verdict.capped for search in sample):
            return "the site caps its results"
        if verdict.outcome not in (Outcome.COMPLETE, Outcome.UNVERIFIED, Outcome.LIMITED):
            return "the default query gave no list of all records"
        if any(Family(self.run).adds_to(search, default) for search in sample):
            return "the sample brought records that the default query lacks"
        query = Query.of(default)
        answered = [Query.of(search) for search in sample if search.verdict.rows]
        for choice in self._scope.survey(query.form).choices:
            # Only rows that came under another option show that the default one includes them.
            others = {other.value(choice.label) for other in answered} - {choice.default}
            if (
                not (choice.is_optional or choice.default in _FLIPPED or others)
                and choice.count > 1
            ):
                return f'the default query has only "{choice.default}" of "{choice.label}"'
        if is_round(verdict.rows or 0) and not any(search.verdict.rows for search in sample):
            could_be_cut = verdict.outcome != Outcome.COMPLETE or (verdict.rows or 0) % 25 == 0
            return f"{verdict.rows} records may be a cap" if could_be_cut else None
        return None

    def _reconsider_rest(self, form_url: str, advance: Advance) -> None:
        """A retry may have brought a part of the sample that failed before the rest was waived."""
        rest = self.run.task(Phase("rest", form_url).task.key)
        if rest and rest.verdict.outcome == Outcome.UNVERIFIED:
            [default] = self._sent(Phase("default", form_url))
            if self._why_go_on(default, self._sent(Phase("sample", form_url))):
                advance.verdicts[rest.id] = Verdict(Outcome.PENDING)

    def _check_against_sample(self, form_url: str, advance: Advance) -> None:
        """A query that lacks a record of a narrower one was cut short, whatever it says."""
        family, caps = Family(self.run), self.run.note(CAPS, ())
        for search in self._sent(Phase("sample", form_url)):
            widest = family.whole(
                self._scope.task_for(self._widest(form_url, Query.of(search))).key
            )
            trusted = (
                widest and widest.verdict.outcome in _ENDED and widest.verdict.rows not in caps
            )
            if widest and trusted and family.adds_to(search, widest):
                self._learn_cap(widest.verdict.rows or 0, advance)
                return
        if next(self.run.pages("result", "document"), None):
            return
        if 0 not in caps:
            self._learn_cap(0, advance)
        if not _goes_on(advance) and (rest := self.run.task(Phase("rest", form_url).task.key)):
            advance.verdicts[rest.id] = Verdict(
                Outcome.INCOMPLETE, self._scope.survey(form_url).why_nothing
            )

    def _narrow(self, searches: Iterator[Task], advance: Advance) -> None:
        """A search with tabs or letters is left to the sweep's review, which cuts it whole."""
        for search in (search for search in searches if not is_divided(self.run, search)):
            self._sweep.splitter.split(search, search.verdict, advance)

    def _estimate(self, survey: Survey, sent: list[Task]) -> str:
        fewest = prod(max(c.count, 1) for c in survey.choices if not c.is_optional)
        most = max(survey.combinations, 2)
        saved = sum(page.path.stat().st_size for page in self.run.pages("result", "detail"))
        seconds = (time.monotonic() - self._began) / len(sent) * most
        amount = f"{most:,}" if fewest == most else f"between {fewest:,} and {most:,}"
        return (
            f"The rest takes {amount} searches, and more for each that is capped: about "
            f"{timedelta(seconds=round(seconds) + 1)} and {saved / len(sent) * most / 1e6:,.1f} MB."
        )

    def _take_survey(self, form_url: str, visitor: Visitor) -> Survey:
        survey = Survey.of(self._scope.form.filled(visitor, form_url, ()), self._scope.form.labels)
        if survey.required:
            raise UsageError(
                f"The form at {form_url} requires {quoted(survey.required)}, which --exhaust "
                f'cannot guess. Add --fill "{survey.required[0]}=VALUE".'
            )
        return survey

    def _default(self, form_url: str, survey: Survey) -> Query:
        settings = tuple(Setting(c.label, c.default) for c in survey.choices if c.default)
        return Query(form_url, settings + survey.cleared, self._scope.span)

    def _widest(self, form_url: str, query: Query) -> Query:
        """The same, with "any" wherever the form offers it."""
        optional = {c.label for c in self._scope.survey(form_url).choices if c.is_optional}
        return self._scope.query(
            form_url, tuple(s for s in query.settings if s.label not in optional)
        )

    def _sent(self, phase: Phase) -> list[Task]:
        task = self.run.task(phase.task.key)
        keys = task.progress.get("parts", ()) if task else ()
        return list(filter(None, map(Family(self.run).whole, keys)))


def _is_everything(default: Task, survey: Survey) -> bool:
    """Every field said "all", and the site's total agrees with the rows and is no cap."""
    return (
        default.verdict.outcome == Outcome.COMPLETE
        and not is_round(default.verdict.rows or 0)
        and all(choice.says_all and not choice.default for choice in survey.choices)
    )


def _goes_on(advance: Advance) -> bool:
    verdicts = [*(task.verdict for task in advance.tasks), *advance.verdicts.values()]
    return any(verdict.outcome == Outcome.PENDING for verdict in verdicts)


def _at(values: list[str], place: float) -> list[str]:
    return values[int(place * len(values)) :][:1]
