"""Numbers as users give them, checked once at the boundary."""

from typing import Any

from blockray.errors import InputError, LimitError

_NOT_NUMBERS = str, bytes, bool  # though `float` takes them


def as_number(value: Any, what: str, low: float, high: float) -> float:
    try:
        number = float(None if isinstance(value, _NOT_NUMBERS) else value)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{what} must be a number, not {value!r:.80}") from None
    if low <= number <= high:
        return number
    error = LimitError if number > high else InputError
    raise error(f"{what} must be from {low:,.13g} to {high:,.13g}, not {number:g}")


def as_whole(value: Any, what: str, low: int, high: int) -> int:
    number = as_number(value, what, low, high)
    if not number.is_integer():
        raise InputError(f"{what} must be a whole number, not {number:g}")
    return int(number)
