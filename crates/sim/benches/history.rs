//! What history costs on the demo: how much it slows the simulation, and how long a seek takes.

use std::hint::black_box;
use std::sync::Arc;

use ironwill_sim::history::History;
use ironwill_sim::{Diagnostics, Game, TICKS_PER_SECOND, Tick};

#[path = "../../mind/benches/support/timing.rs"]
mod timing;

const END: Tick = Tick(230 * TICKS_PER_SECOND);
const ROUNDS: usize = 9;
const SEEKS: u32 = 300;

fn main() -> Result<(), Diagnostics> {
    let level = Arc::new(Game::builder().open("harvest_defend".as_ref())?);
    let new_game = || Game::new(level.clone(), level.seed);
    let record_history = || {
        let mut history = History::new(new_game());
        (0..END.0).for_each(|_| history.step());
        history
    };
    let mut history = record_history();
    let [bare, with_history, seeking] = timing::best_of(
        ROUNDS,
        [
            &mut || {
                let mut game = new_game();
                (0..END.0).for_each(|_| game.step());
                black_box(game.tick());
            },
            &mut || drop(black_box(record_history())),
            &mut || (0..SEEKS).for_each(|seek| history.seek(Tick(seek * 4099 % END.0))),
        ],
    );
    println!(
        "history slows the simulation by {:.1}% (target: under 10%)",
        (with_history / bare - 1.0) * 100.0
    );
    println!(
        "a seek costs as much as {:.2} s of game (target: at most 2)",
        seeking / f64::from(SEEKS) / bare * END.seconds()
    );
    println!(
        "{:.0} s of history hold about {:.1} MB",
        END.seconds(),
        history.bytes() as f64 / 1e6
    );
    Ok(())
}
