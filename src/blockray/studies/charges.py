"""The charges that a study accepts."""

from blockray.blast.charge import Charge
from blockray.blast.setting import Setting
from blockray.errors import InputError
from blockray.world.world import World


def studied(world: World, given: str | Charge) -> Charge:
    """A charge, or a source by name. One that can break nothing would make any design look safe."""
    charge = Charge.of(given, at=(0, 0, 0)) if isinstance(given, str) else given
    if not isinstance(world, World) or not isinstance(charge, Charge):
        raise InputError(f"a study takes a br.World and a br.Charge, not {world!r} and {charge!r}")
    if charge.radius is not None:
        raise InputError("a sphere is for blast and damage; studies take the game's own charges")
    if why := unplaced(world, charge).why_harmless:
        remedy = "; override it with --rule NAME=true (world.game_rules)" * ("game rule" in why)
        raise InputError(f"this charge breaks no block, since {why}{remedy}")
    return charge


def unplaced(world: World, charge: Charge) -> Setting:
    """A charge under a world's rules, standing nowhere in particular."""
    empty = World(world.version, height=None)
    empty.game_rules = world.game_rules
    return Setting(empty, charge.moved_to((0, 0, 0)))
