//! Times nucleation's engine, the `mc_tick` crate, for `benchmarks/chain.py`.
//!
//! Reads a structure as SNBT from standard input, powers its command blocks from below, runs the
//! number of ticks given, and prints the seconds taken and the number of blocks destroyed.

use mc_tick::behaviour::CommandProgram;
use mc_tick::vanilla::{environment_tables, parse_command, ParsedCommand};
use mc_tick::{Pos, Simulation, Structure};
use std::time::Instant;

/// Processor time where the system tells it, and otherwise the time since `start`.
fn seconds(start: Instant) -> f64 {
    std::thread::sleep(std::time::Duration::from_micros(1)); // brings the count up to date
    match std::fs::read_to_string("/proc/self/schedstat") {
        Ok(text) => text.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e9,
        Err(_) => start.elapsed().as_secs_f64(),
    }
}

fn main() {
    let ticks = std::env::args().nth(1).unwrap().parse().unwrap();
    let scene = Structure::parse(&std::io::read_to_string(std::io::stdin()).unwrap()).unwrap();
    let zero = Pos::new(0, 0, 0);
    let mut game = Simulation::new(scene.bounds(0));
    let (states, world) = game.registry_and_world_mut();
    scene.place(world, states, zero);
    let power = states.intern("minecraft:redstone_block").unwrap();
    mc_tick::intern_companions(states);

    let mut behaviours = std::mem::take(game.behaviours_mut());
    mc_tick::register_all_at(game.registry_mut(), &mut behaviours, zero);
    *game.behaviours_mut() = behaviours;
    let (solid, ..) = environment_tables(game.registry());
    game.set_physics_tables(solid.0, solid.1, solid.2, solid.3);
    game.set_rng_seed(1);
    for (at, text) in &scene.commands {
        let Some(ParsedCommand::Summon { offset, fuse, .. }) = parse_command(text) else {
            panic!("not a summon: {text}")
        };
        game.set_command(*at, CommandProgram::Summon { kind: "minecraft:tnt", offset, fuse });
        game.place_block(Pos::new(at.x, at.y - 1, at.z), power);
    }

    let (blocks, start) = (game.world().non_air_count(), Instant::now());
    let before = seconds(start);
    game.run(ticks);
    println!("{} {}", seconds(start) - before, blocks - game.world().non_air_count());
}
