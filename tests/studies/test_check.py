import numpy as np
import pytest

import blockray as br
from examples.blast_chamber import CHARGE, FLAW, chamber, flawed_chamber
from tests.blast.scenes import cell_set, ground

TNT = br.Charge.of("tnt", at=(0.5, 64, 0.5))


def test_the_example_chamber_is_safe_and_clears_its_feed():
    result = br.check(chamber(), CHARGE, feed="*_log", every=2)
    assert (result.verdict, result.safe, result.spacing) == ("safe", True, None)
    assert result.clearing_chance.tolist() == [1] * 8
    assert result.mean_time_to_failure == float("inf")
    assert not br.check(chamber(), CHARGE).safe  # unless they are feed, the logs are losses


def test_one_changed_block_is_a_rare_risk_that_a_long_simulation_confirms():
    world, shots = flawed_chamber(), 100_000
    result = br.check(world, CHARGE, feed="*_log", every=2)
    assert result.at_risk.tolist() == [list(FLAW)]
    assert 0 < result.failure_chance < 1 / 1000
    assert result.failure_chance_with_feed == result.chance_with_feed[0] == 0
    assert result.mean_time_to_failure == 2 / result.failure_chance

    world.set_cells(result.feed_cells, "air")
    seeds = np.random.default_rng(1).integers(2**48, size=shots).tolist()
    failures = sum(len(br.explode(world, CHARGE, seed=seed).destroyed) for seed in seeds)
    expected = shots * result.failure_chance
    assert abs(failures - expected) < 3 * expected**0.5


def test_blocks_on_one_ray_are_not_counted_as_independent_failures():
    world = br.World()
    world[5, 64, 0], world[6, 64, 0] = "glass", "torch"
    result = br.check(world, TNT)
    assert len(result.at_risk) == 2
    shots = [len(br.explode(world, TNT, seed=seed * 7919).destroyed) > 0 for seed in range(4000)]
    assert result.failure_chance == pytest.approx(np.mean(shots), abs=0.025)
    assert result.failure_chance < 1 - np.prod(1 - result.chance) - 0.03


def test_moving_blocks_have_no_resistance():
    world = ground("obsidian")
    world.fill((1, 64, 0), (4, 64, 0), "stone")
    still, moving = (br.check(world, TNT, feed="stone", moving=each) for each in (None, "stone"))
    assert still.clearing_chance[2:].tolist() == [0, 0]
    assert moving.clearing_chance[2] > 0.99


def test_several_charges_combine_and_a_range_takes_the_worst():
    world = ground("obsidian")
    world[5, 64, 0] = "oak_planks"
    charges = [br.Charge.of("tnt", at=(x, 64, 0.5)) for x in (-0.1, 0.2, 0.5)]
    each = [br.odds(world, charge)[5, 64, 0] for charge in charges]
    assert 0 < each[0] < each[2] < 1
    assert br.check(world, charges).chance == pytest.approx([1 - np.prod(np.subtract(1, each))])
    swept = br.check(world, br.Sweep(charges[0], to=(0.5, 64, 0.5), spacing=0.35))
    assert (swept.chance.tolist(), swept.positions, swept.spacing) == ([each[2]], 3, 0.35)
    assert swept.worst_centre == charges[2].centre


def test_a_range_reports_the_least_clearing_chance():
    world = ground("obsidian")
    world[5, 64, 0] = "oak_planks"
    far = br.Charge.of("tnt", at=(-3, 64, 0.5))
    result = br.check(world, br.Sweep(far, to=(4, 64, 0.5), spacing=0.01), feed="oak_planks")
    assert (result.safe, cell_set(result.feed_cells)) == (True, {(5, 64, 0)})
    assert result.clearing_chance.tolist() == [0]


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: br.check(chamber(), CHARGE, feed="*_wool"), "matches no block"),
        (lambda: br.check(chamber(), CHARGE, moving="piston"), "matches no block"),
        (lambda: br.check(chamber(), CHARGE, feed="oak_lgo"), "did you mean"),
        (lambda: br.check(chamber(), TNT), "there is no block"),
        (lambda: br.check(chamber(), []), "no charge"),
        (lambda: br.check(chamber(), CHARGE, every=0), "every"),
        (lambda: br.check(chamber(), CHARGE, jobs=0), "jobs"),
        (lambda: br.Sweep(CHARGE, to=(100, 100, 100)), "past the limit"),
    ],
)
def test_bad_input_is_never_safe(ask, message):
    with pytest.raises(br.BlockrayError, match=message):
        ask()


def test_the_best_position_is_the_safest_that_clears_most():
    world = br.World("1.21.4")
    world.fill((-9, 0, -9), (9, 0, 9), "stone")
    world.fill((2, 2, -1), (3, 3, 1), "oak_log")
    low = br.Charge.of("tnt", at=(0.5, 1, 0.5))
    sweep = br.Sweep(low, to=(0.5, 9, 0.5), spacing=0.02)  # more than one task
    alone = {tuple(at): br.check(world, low.moved_to(at), feed="oak_log") for at in sweep.positions}
    cleared = {at: each.clearing_chance.sum() for at, each in alone.items() if each.safe}
    result = br.check(world, sweep, feed="oak_log")
    (best,) = result.best
    assert 0 < result.safe_positions == len(cleared) < result.positions
    assert (best.failure_chance, cleared[best.at]) == (0, pytest.approx(max(cleared.values())))
    assert min(cleared.values()) < best.cleared == pytest.approx(cleared[best.at])


def test_of_equally_good_positions_the_middle_is_best():
    world = br.World("1.21.4")
    world[0, 0, 0] = "obsidian"
    assert br.check(world, br.Sweep(br.Charge((0, 2, 0)), (0, 3, 0), 0.25)).best[0].at == (
        0,
        2.5,
        0,
    )


def test_a_box_tells_the_feed_from_a_wall_of_the_same_block():
    world, charge = br.World("1.21.4"), br.Charge((0.5, 0.5, 0.5))
    world[1, 0, 0] = world[-2, 0, 0] = "stone"
    world[1, 1, 0] = "glass"
    assert br.check(world, charge, feed="stone,glass").safe
    box = (1, 0, 0), (1, 1, 0)
    result = br.check(world, charge, feed_box=box)
    assert (result.at_risk.tolist(), len(result.feed_cells)) == ([[-2, 0, 0]], 2)
    assert result.clearing_chance.tolist() == [1, 1]
    assert br.check(world, charge, feed="stone", feed_box=box).feed_cells.tolist() == [[1, 0, 0]]
    with pytest.raises(br.BlockrayError, match="holds no feed"):
        br.check(world, charge, feed_box=((0, 3, 0), (0, 4, 0)))
