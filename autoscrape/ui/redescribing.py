"""A run's plan as the Describe step would hold it, to change and run anew."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from autoscrape.plan.checks import plan_as_stored
from autoscrape.plan.inputs import VARIABLE, parse_fill, parse_step
from autoscrape.plan.plan import Plan
from autoscrape.plan.ranges import parse_between
from autoscrape.plan.sweeps import EVERY_OPTION, parse_each, split_each
from autoscrape.ui.description import Description, Extras, FieldChoice, StepChoice
from autoscrape.ui.folder import inside

_LETTERS = re.compile(r"\{A\.\.Z\}([^{}\\]*)")
_RANGE = re.compile(r"\{([\w-]+)\.\.([\w-]+)\}")


def description_of(options: Mapping[str, Any], *, forum: bool) -> Description:
    """`options` have variables in the place of passwords, and those values are left out."""
    plan = plan_as_stored(options)
    extras = {name: options[name] for name in Extras.model_fields if name in options}
    clicks = [step.label for step in map(parse_step, plan.then) if step.action == "click"]
    extras["then"] = clicks[0] if clicks else None
    if plan.takes_list:
        extras["maxdepth"] = 0
    return Description(
        url=plan.urls[0],
        steps=_steps(plan),
        entries=list(_entries(plan)),
        sheet=plan.each_row and inside(plan.each_row).as_posix(),
        extras=Extras(**extras),
        forum=forum,
    )


def _steps(plan: Plan) -> list[StepChoice]:
    """Up to the form that needs a password, which the user then fills in again."""
    steps: list[StepChoice] = []
    for step in map(parse_step, plan.first):
        if step.action == "click":
            steps.append(StepChoice(label=step.label))
        elif VARIABLE.search(step.value):
            while steps and steps[-1].value is not None:
                steps.pop()
            break
        else:
            steps.append(StepChoice(label=step.label, value=step.value))
    return steps


def _entries(plan: Plan) -> Iterator[FieldChoice]:
    for setting in map(parse_fill, plan.fill):
        if not VARIABLE.search(setting.value):
            yield FieldChoice(label=setting.label, value=setting.value)
    yield from map(_sweep, plan.each)
    if plan.between:
        label, partner = parse_between(plan.between).labels
        first, _, last = plan.between.rpartition("=")[2].partition("..")
        yield FieldChoice(label=label, mode="between", value=first, last=last, partner=partner)


def _sweep(text: str) -> FieldChoice:
    label, values = split_each(text)
    if values == EVERY_OPTION:
        return FieldChoice(label=label, mode="options")
    if letters := _LETTERS.fullmatch(values):
        return FieldChoice(label=label, mode="letters", value=letters[1])
    if ends := _RANGE.fullmatch(values):
        return FieldChoice(label=label, mode="range", value=ends[1], last=ends[2])
    if values.startswith("@"):
        inside(values[1:])
    each = parse_each(text)
    lines = (each[number][0].value for number in range(len(each)))
    return FieldChoice(label=label, mode="list", value="\n".join(lines))
