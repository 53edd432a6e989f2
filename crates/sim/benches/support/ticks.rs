//! The time of each tick of a large game.

use std::sync::Arc;

use ironwill_sim::{Command, Game, Level, Order, Stage, TICKS_PER_SECOND};

/// The march, the clash and the thick of the fight. Then every unit is ordered to its team's
/// corner.
pub const TICKS: usize = 12 * TICKS_PER_SECOND as usize;
const TICKS_AFTER_ORDER: usize = TICKS_PER_SECOND as usize;

/// Milliseconds for each stage of each tick.
pub type Times = Vec<[f64; Stage::ALL.len()]>;

pub fn play(game: &mut Game, ticks: usize) -> Times {
    let step = |_| {
        game.step();
        Stage::ALL.map(|stage| game.time_taken(stage).as_secs_f64() * 1e3)
    };
    (0..ticks).map(step).collect()
}

/// The times of a large game, and its hash at the end.
pub fn army(level: &Arc<Level>) -> (Times, u64) {
    let mut game = Game::new(level.clone(), 1);
    let mut times = play(&mut game, TICKS);
    for ((team, _), x) in level.team_names.iter().zip([9, level.map.width() - 10]) {
        let units = game
            .units()
            .filter(|view| view.unit.team == team)
            .map(|view| view.unit.id)
            .collect();
        game.submit(Command::Order {
            units,
            order: Order::Move(x, 9),
            force: true,
        });
    }
    times.extend(play(&mut game, TICKS_AFTER_ORDER));
    (times, game.hash())
}
