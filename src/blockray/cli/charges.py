"""The options that place a charge, and those that set the game's rules."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from blockray.cli.options import parse_point
from blockray.errors import InputError

if TYPE_CHECKING:
    from blockray.blast.charge import Charge
    from blockray.studies.sweep import Sweep
    from blockray.world.world import World

_CHARGE = "Charge"


def _place(description: str, metavar: str = "X Y Z") -> Any:
    return typer.Option(metavar=metavar, help=description, rich_help_panel=_CHARGE)


@dataclass
class ChargeOptions:
    tnt: Annotated[
        list[str] | None, _place("Primed TNT's feet. An x or z typed as an integer gains 0.5.")
    ] = None
    creeper: Annotated[list[str] | None, _place("A creeper's feet.")] = None
    crystal: Annotated[list[str] | None, _place("An end crystal's feet, above its obsidian.")] = (
        None
    )
    bed: Annotated[list[str] | None, _place("A bed's cell.")] = None
    anchor: Annotated[list[str] | None, _place("A respawn anchor's cell.")] = None
    source: Annotated[
        list[str] | None,
        _place("Any source, such as charged_creeper or blue_wither_skull.", "NAME X Y Z"),
    ] = None
    at: Annotated[list[str] | None, _place("An exact centre.")] = None
    power: Annotated[
        float | None, _place("In place of the source's own, or of 4 for --at.", "P")
    ] = None
    sphere: Annotated[
        float | None, _place("A gap-free blast of this radius, as in nuke mods.", "RADIUS")
    ] = None
    fire: Annotated[
        bool | None,
        typer.Option(
            "--fire/--no-fire", help="Leave fire.", show_default=False, rich_help_panel=_CHARGE
        ),
    ] = None
    breaks: Annotated[
        bool, typer.Option("--break/--no-break", help="Break blocks.", rich_help_panel=_CHARGE)
    ] = True

    def placements(self) -> list[tuple[str | None, str, str]]:
        """Each source given (None for --at), with its option and its position as typed."""
        named = {"tnt": self.tnt, "creeper": self.creeper, "crystal": self.crystal}
        named |= {"bed": self.bed, "anchor": self.anchor}
        found: list[tuple[str | None, str, str]] = [
            (name, f"--{name}", typed) for name, given in named.items() for typed in given or ()
        ]
        for typed in self.source or ():
            name, _, position = typed.replace(",", " ").strip().partition(" ")
            found.append((name, "--source", position))
        found += [(None, "--at", typed) for typed in self.at or ()]
        if not found:
            raise InputError("say what explodes, such as --tnt X Y Z or --at X Y Z --power 6")
        return found

    def positions(self) -> list[str]:
        return [typed for _, _, typed in self.placements()]

    def charge(self) -> "Charge":
        """The one charge that was given."""
        (source, option, typed), *others = self.placements()
        if others:
            raise InputError(f"give one charge, not {len(others) + 1}")
        return self.charge_at(source, parse_point(typed, option, feet=source is not None))

    def sweeps(self, spacing: float) -> "list[Sweep]":
        """Every charge given, where a coordinate may be a range such as 3.2..3.6."""
        from blockray.studies.sweep import Sweep

        sweeps = []
        for source, option, typed in self.placements():
            ranges = [part.split("..", 1) for part in typed.replace(",", " ").split()]
            first, last = (
                parse_point(" ".join(ends[end] for ends in ranges), option, feet=source is not None)
                for end in (0, -1)
            )
            sweeps.append(Sweep(self.charge_at(source, first), last, spacing))
        return sweeps

    def charge_at(self, source: str | None, point: tuple[float, float, float]) -> "Charge":
        from blockray.blast.charge import MAX_POWER, Charge
        from blockray.world.coordinates import as_number

        power = None if self.power is None else as_number(self.power, "--power", 0, MAX_POWER)
        if self.sphere is not None:
            if power is not None:
                raise InputError("--sphere sets the power from its radius; leave out --power")
            centre = point if source is None else Charge.of(source, point).centre
            return Charge.sphere(
                centre, self.sphere, fire=bool(self.fire), breaks_blocks=self.breaks
            )
        if source is None:
            power = 4 if power is None else power
            return Charge(point, power, fire=bool(self.fire), breaks_blocks=self.breaks)
        return Charge.of(source, point, power=power, fire=self.fire, breaks_blocks=self.breaks)


@dataclass
class RuleOptions:
    difficulty: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="peaceful, easy, normal or hard.", rich_help_panel="World"
        ),
    ] = None
    rule: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=BOOL",
            help="A game rule, such as mobGriefing=false.",
            rich_help_panel="World",
        ),
    ] = None

    def set_on(self, world: "World") -> "World":
        from blockray.game import game_rules

        given = {}
        for typed in self.rule or ():
            name, _, value = typed.partition("=")
            if value.lower() not in ("true", "false"):
                raise InputError(f"--rule takes NAME=true or NAME=false, not {typed!r}")
            given[name] = value.lower() == "true"
        world.game_rules = game_rules.with_defaults(world.game_rules | given)
        world.difficulty = game_rules.checked_difficulty(self.difficulty or world.difficulty)
        return world
