"""Timing and reporting for every benchmark."""

import time
from dataclasses import dataclass

from rich.console import Console
from rich.table import Table


@dataclass
class Figure:
    """A measured figure, with its target if it has one."""

    name: str
    value: float
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""

    def verdict(self):
        """The target, and whether it is met."""
        if self.at_least is not None:
            return f">= {self.at_least:g}", "yes" if self.value >= self.at_least else "NO"
        if self.at_most is not None:
            return f"<= {self.at_most:g}", "yes" if self.value <= self.at_most else "NO"
        return "", ""


def seconds(run, clock=time.process_time):
    start = clock()
    run()
    return clock() - start


def best_times(runs, rounds=7, clock=time.process_time):
    """Each named function's best time, after warming. They take turns, so noise hits all alike."""
    for run in runs.values():
        run()
    times = [{name: seconds(run, clock) for name, run in runs.items()} for _ in range(rounds)]
    return {name: min(each[name] for each in times) for name in runs}


def report(title, figures):
    table = Table("figure", "measured", "target", "met", "detail", title=title, box=None)
    for figure in figures:
        table.add_row(figure.name, f"{figure.value:,.2f}", *figure.verdict(), figure.detail)
    Console(width=140, markup=False).print(table)
