//! How long a user waits, outside the ticks: to check a level, and to save, load and seek a game.

use std::error::Error;
use std::hint::black_box;
use std::sync::Arc;

use ironwill_sim::history::{History, Stored};
use ironwill_sim::{Game, Source, Tick};

#[path = "support/battle.rs"]
mod battle;
#[path = "../../mind/benches/support/timing.rs"]
mod timing;

const ROUNDS: usize = 3;
const END: Tick = Tick(180);
const SEEKS: u32 = 6;

fn main() -> Result<(), Box<dyn Error>> {
    let builder = Game::builder();
    println!("level         check, ms  save, ms  load, ms  seek, ms  saved, MB");
    for (name, text) in [
        (
            "the demo",
            include_str!("../../../levels/harvest_defend.ron").to_owned(),
        ),
        ("10,000 units", battle::level(10, 10)),
    ] {
        let level = Arc::new(builder.parse(Source::new(name, &text))?);
        let mut history = History::new(Game::new(level, 1));
        (0..END.0).for_each(|_| history.step());
        let game = Game::from_snapshot(&history.latest());
        let save = || Stored::Save(game.snapshot().into()).to_bytes();
        let bytes = save()?;
        let load = || match builder.stored_from_bytes(name, &bytes) {
            Ok(Stored::Save(snapshot)) => Game::from_snapshot(&snapshot),
            _ => panic!("a save opens as one"),
        };
        let [check, save, load, seeks] = timing::best_of(
            ROUNDS,
            [
                &mut || {
                    drop(black_box(
                        builder
                            .parse(Source::new(name, &text))
                            .map(|level| level.warnings()),
                    ))
                },
                &mut || drop(black_box(save())),
                &mut || drop(black_box(load())),
                &mut || (1..=SEEKS).for_each(|seek| history.seek(Tick(seek * 4099 % END.0))),
            ],
        )
        .map(|seconds| seconds * 1e3);
        let (seek, size) = (seeks / f64::from(SEEKS), bytes.len() as f64 / 1e6);
        println!("{name:13} {check:9.1} {save:9.1} {load:9.1} {seek:9.1} {size:10.2}");
    }
    Ok(())
}
