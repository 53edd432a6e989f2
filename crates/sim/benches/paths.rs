//! Paths beside plain `pathfinding::astar`, on the Moving AI maps in the folder that
//! `IRONWILL_SHARED` names.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;

use ironwill_sim::map::{Map, Terrain};
use ironwill_sim::{Cell, Command, Game, Level, Order, TeamId};

#[path = "../../mind/benches/support/shared.rs"]
mod shared;
#[path = "../../mind/benches/support/timing.rs"]
mod timing;

/// Every scenario's path is checked for length. These are how many of each map's scenarios are
/// timed, and how many are walked.
const TIMED: usize = 60;
const WALKED: usize = 25;

/// A start, a goal and the shortest length between them.
type Scenario = (Cell, Cell, f32);

fn scenarios(path: &Path) -> Result<Vec<Scenario>, Box<dyn Error>> {
    let read = |line: &str| {
        let numbers: Vec<f32> = line
            .split_whitespace()
            .rev()
            .take(5)
            .map(|word| word.parse().ok())
            .collect::<Option<_>>()?;
        let [length, to_y, to_x, from_y, from_x] = numbers[..] else {
            return None;
        };
        Some((
            Cell::new(from_x as i32, from_y as i32),
            Cell::new(to_x as i32, to_y as i32),
            length,
        ))
    };
    Ok(std::fs::read_to_string(path)?
        .lines()
        .filter_map(read)
        .filter(|scenario| scenario.2 > 0.0)
        .collect())
}

fn plain_astar(map: &Map, from: Cell, to: Cell) -> Option<u32> {
    let octile = |a: Cell, b: Cell| {
        a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)) * 1000
            + a.x.abs_diff(b.x).min(a.y.abs_diff(b.y)) * 414
    };
    let steps = |&cell: &Cell| {
        let around = [
            (1, 0),
            (0, 1),
            (-1, 0),
            (0, -1),
            (1, 1),
            (-1, 1),
            (-1, -1),
            (1, -1),
        ]
        .into_iter();
        let free = around.filter(move |&(dx, dy)| {
            [(dx, dy), (dx, 0), (0, dy)]
                .iter()
                .all(|&(x, y)| map.terrain(cell.offset(x, y)) == Terrain::Ground)
        });
        free.map(move |(dx, dy)| (cell.offset(dx, dy), octile(cell, cell.offset(dx, dy))))
    };
    pathfinding::prelude::astar(&from, steps, |&cell| octile(cell, to), |&cell| cell == to)
        .map(|(_, length)| length)
}

/// How far a harvester walks under an order, or infinity if it does not get there.
fn walk(level: &Arc<Level>, (from, to, length): Scenario) -> Option<f32> {
    let mut game = Game::new(level.clone(), 1);
    game.submit(Command::Spawn {
        team: TeamId::PLAYER,
        kind: level.rules.names.kinds.get("harvester")?,
        at: from,
    });
    game.step();
    let id = game.units().next()?.unit.id;
    game.submit(Command::Order {
        units: vec![id],
        order: Order::Move(to.x, to.y),
        force: false,
    });
    game.run_until(game.tick().after(length / 2.0 + 2.0));
    game.unit(id).map(|view| {
        if view.body.at.distance(to.centre()) < 0.1 {
            view.body.walked
        } else {
            f32::INFINITY
        }
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let Some(folder) = shared::find("data/maps") else {
        return Ok(());
    };
    let mut files: Vec<_> = folder
        .read_dir()?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<_>>()?;
    files.sort();
    let scratch = tempfile::tempdir()?;
    println!(
        "{:20} {:>9} {:>12} {:>9} {:>19} {:>19}",
        "map", "ours /s", "astar /s", "× (≥ 5)", "worst path (≤1.01)", "worst walk (≤1.02)"
    );
    for file in files
        .iter()
        .filter(|file| file.extension().is_some_and(|ending| ending == "scen"))
    {
        let map = file.with_extension("");
        let all = scenarios(file)?;
        let path = scratch.path().join("level.ron");
        std::fs::write(
            &path,
            format!(r#"(map: File({map:?}), teams: [(name: "blue")])"#),
        )?;
        let level = Arc::new(Game::builder().open(&path)?);
        let game = Game::new(level.clone(), 1);
        let sample = |count: usize| all.iter().copied().step_by(all.len().div_ceil(count));
        let [ours, plain] = timing::best_of(
            2,
            [
                &mut || {
                    sample(TIMED).for_each(|(from, to, _)| {
                        drop(black_box(game.path(TeamId::PLAYER, from, to)))
                    })
                },
                &mut || {
                    drop(black_box(
                        sample(TIMED)
                            .map(|(from, to, _)| plain_astar(&level.map, from, to))
                            .collect::<Vec<_>>(),
                    ))
                },
            ],
        );
        let excess = |&(from, to, shortest): &Scenario| {
            let legs = |corners: Vec<_>| {
                corners
                    .into_iter()
                    .scan(from.centre(), |at, corner| {
                        Some(std::mem::replace(at, corner).distance(corner))
                    })
                    .sum()
            };
            game.path(TeamId::PLAYER, from, to)
                .map_or(f32::INFINITY, legs)
                / shortest
        };
        let worst_path = all.iter().map(excess).fold(0.0, f32::max);
        let worst_walk = sample(WALKED)
            .map(|scenario| walk(&level, scenario).unwrap_or(f32::INFINITY) / scenario.2)
            .fold(0.0, f32::max);
        let name = map.file_stem().unwrap_or_default().to_string_lossy();
        let count = sample(TIMED).count() as f64;
        println!(
            "{name:20} {:9.0} {:12.0} {:9.1} {worst_path:19.4} {worst_walk:19.4}",
            count / ours,
            count / plain,
            plain / ours
        );
    }
    Ok(())
}
