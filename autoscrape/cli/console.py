"""Text for people. Sites have a say in it, so none of it may drive the terminal."""

import sys

from autoscrape.text.messages import printable


def say(text: str = "") -> None:
    """Progress and remarks, which go to standard error."""
    print(printable(text), file=sys.stderr, flush=True)


def show(text: str = "") -> None:
    """What a command was asked for, which goes to standard output."""
    print(printable(text))
