"""Chances and means as text that never overstates them."""

import math

LIKELY = 0.5


def percent(chance: float) -> str:
    """Never 0% for what is possible, nor 100% for what is not certain."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    if chance < 1e-6:
        return f"1 in {1 / chance:,.0f}"
    if chance > 0.99999:
        return ">99.999%"
    decimals = max(1, math.ceil(-math.log10(min(chance, 1 - chance))) - 1)
    return f"{chance:.{decimals}%}"


def amount(expected: float) -> str:
    """A mean count, which never prints as 0 unless it is."""
    return f"{expected:,.1f}" if expected >= 0.1 or expected == 0 else f"{expected:.1g}"


def duration(seconds: float) -> str:
    for unit, length in (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{amount(seconds / length)} {unit}"
    return f"{amount(seconds)} seconds"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
