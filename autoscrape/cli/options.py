"""The Plan's options as command-line flags, so that each is described in one place."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Annotated, Any, TypeVar, get_origin

import typer

from autoscrape.plan.plan import Plan

Command = TypeVar("Command", bound=Callable[..., None])


def plan_options(*wanted: str, without: Iterable[str] = ()) -> Callable[[Command], Command]:
    """Give a command with `**options` the Plan's flags: those named, by field or group, or all."""

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command)
        own = [p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
        flags = [
            _parameter(field.name, field.type, field.default, **field.metadata)
            for field in fields(Plan)[1:]
            if field.name not in without
            and (not wanted or field.name in wanted or field.metadata["group"] in wanted)
        ]
        command.__signature__ = signature.replace(parameters=[*own, *flags])  # type: ignore[attr-defined]
        command.__annotations__ = {p.name: p.annotation for p in (*own, *flags)}
        return command

    return decorate


def typed_options(options: dict[str, Any]) -> dict[str, Any]:
    """Those that the user gave, in the Plan's types."""
    return {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in options.items()
        if value is not None and value != []
    }


def plan_of(urls: Iterable[str], options: dict[str, Any]) -> Plan:
    from autoscrape.plan.checks import checked

    return checked(Plan(tuple(urls), **typed_options(options)))


def _parameter(
    name: str, kind: Any, default: Any, *, group: str, metavar: str, help: str, how: bool
) -> inspect.Parameter:
    if get_origin(kind) is tuple:
        kind = list[str]
    option = typer.Option(
        f"--{name.replace('_', '-')}",
        metavar=metavar or None,
        help=f"{help} Default: {default}." if default else help,
        rich_help_panel=group,
        case_sensitive=False,
        show_default=False,
    )
    # None tells an option that was left out from one typed to bring a plan back to the default.
    typed = Annotated[kind | None, option]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=typed)
