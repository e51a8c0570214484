"""The callback by which a long call tells how far it is."""

from collections.abc import Callable

from blockray.errors import InputError

Progress = Callable[[int, int], None]  # given how many are done, and of how many


def check_progress(progress: object) -> None:
    if progress is not None and not callable(progress):
        raise InputError(
            f"progress must be a function of (done, total), such as print, not {progress!r:.80}"
        )
