"""Custom shapes for the ray caster of Bookshelf, another data pack, as its "hitbox provider"."""

from blockray.datapack.recipe import Recipe
from blockray.errors import InputError
from blockray.game.custom import CustomBlock
from blockray.game.states import Boxes, format_state

_OWN_PROVIDERS = {"outline": "get_block_shape", "collision": "get_block_collision"}


def provider(recipe: Recipe) -> str:
    """A function that answers for the states with custom shapes, and leaves the rest to theirs."""
    if not recipe.rules.has_return_run:
        raise InputError(f"Minecraft {recipe.version} is too old for Bookshelf's providers")
    shaped = [block for block in recipe.blocks if getattr(block, recipe.shapes) is not None]
    if not shaped:
        raise InputError(
            f"there is no custom {recipe.shapes} shape to give Bookshelf; "
            "add --model (hitboxes=) or --blocks (blocks=)"
        )
    # The first line that matches returns, so the entry that would win comes first.
    ranked = sorted(shaped, key=lambda block: len(block.properties))[::-1]
    lines = [
        f"execute if block ~ ~ ~ {test} run return {_answer(getattr(block, recipe.shapes))}"
        for block in ranked
        for test in _tests(block, recipe)
    ]
    lines.append(f"return run function #bs.hitbox:callback/{_OWN_PROVIDERS[recipe.shapes]}")
    return "\n".join(["# A hitbox provider for Bookshelf, written by blockray.", *lines, ""])


def _tests(block: CustomBlock, recipe: Recipe) -> list[str]:
    """The states that it matches, in the release's own spelling."""
    tests = []
    for name in sorted(recipe.customised):
        if matched := list(filter(block.matches, recipe.states[name])):
            shared = {
                key: value
                for key, value in matched[0].properties.items()
                if all(state.properties[key] == value for state in matched)
            }
            tests.append(format_state(name, shared))
    return tests


def _answer(boxes: Boxes) -> str:
    if not len(boxes):
        return "0"
    listed = str((16 * boxes).round(4).tolist()).replace(" ", "")
    return f"run data modify storage bs:lambda hitbox set value {{shape:{listed}}}"
