"""Where commands print: results on standard output, all else on standard error."""

import codecs
import io
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console, RenderableType
from rich.text import Text

_Document = TypeVar("_Document")


def allow_any_name() -> None:
    """In any locale, a path prints as the bytes that were typed, and other text as escapes."""

    def replacement(error: UnicodeError) -> tuple[str | bytes, int]:
        try:
            return codecs.lookup_error("surrogateescape")(error)
        except UnicodeError:
            return codecs.backslashreplace_errors(error)

    codecs.register_error("blockray", replacement)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="blockray")


def console(*, stderr: bool = False) -> Console:
    """Markup and emoji codes are off, so that names from files print as they are."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def print_parts(parts: Iterable[RenderableType]) -> None:
    """With a blank line between each and the next."""
    screen = console()
    for index, part in enumerate(parts):
        if index:
            screen.print()
        screen.print(part)


def print_result(
    document: _Document, text: Callable[[_Document], Iterable[RenderableType]], *, json: bool
) -> None:
    if json:
        print_json(document)
    else:
        print_parts(text(document))


def note(message: str) -> None:
    console(stderr=True).print(message, style="dim", soft_wrap=True)


def warning(message: str) -> None:
    console(stderr=True).print(Text.assemble(("warning: ", "yellow"), message), soft_wrap=True)


def error(message: str) -> None:
    console(stderr=True).print(Text.assemble(("error: ", "bold red"), message), soft_wrap=True)


@contextmanager
def progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """A bar for a library's `progress=` argument, which is called with (done, total)."""
    if not sys.stderr.isatty():
        yield lambda _done, _total: None
        return
    from rich.progress import Progress

    with Progress(console=console(stderr=True), transient=True) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
