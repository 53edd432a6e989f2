//! The games that are written in rules alone.

use std::sync::Arc;

use ironwill_sim::history::{History, Stored};
use ironwill_sim::{Game, Level, Order, Outcome, Tick};

use crate::story::Story;

const GAMES: [&str; 6] = [
    "capture_the_flag",
    "stealth",
    "colony",
    "wildlife",
    "domination",
    "caravans",
];

fn open(name: &str) -> Arc<Level> {
    Arc::new(Game::builder().open(name.as_ref()).unwrap())
}

#[test]
fn each_goes_on_the_same_from_a_saved_file_a_snapshot_or_a_rewind() {
    for name in GAMES {
        let mut straight = History::new(Game::new(open(name), 2));
        let mut resumed = Game::new(open(name), 2);
        while resumed.tick() < Tick::at(50.0) {
            if resumed.tick().0 % 300 == 217 {
                let file = Stored::Save(resumed.snapshot().into()).to_bytes().unwrap();
                let Ok(Stored::Save(snapshot)) = Game::builder().stored_from_bytes(name, &file)
                else {
                    panic!("{name} does not open")
                };
                resumed = Game::from_snapshot(&snapshot);
            } else if resumed.tick().0.is_multiple_of(7) {
                resumed.restore(&resumed.snapshot());
            }
            straight.step();
            resumed.step();
            assert_eq!(
                straight.game().hash(),
                resumed.hash(),
                "{name} at {:?}",
                resumed.tick()
            );
        }
        straight.seek(Tick::at(21.3));
        straight.seek(resumed.tick());
        assert_eq!(straight.game().hash(), resumed.hash(), "{name}");
    }
}

#[test]
fn a_spy_who_walks_straight_in_and_out_is_caught() {
    for seed in 1..=10 {
        let mut story = Story::of(open("stealth"), seed);
        story.order("spy", Order::Move(26, 5), false);
        while story.carried("spy", "ledger") == 0 && story.game.outcome() == Outcome::Undecided {
            let next = story.game.tick().seconds() + 1.0;
            assert!(story.play(next).game.tick() < Tick::at(60.0));
        }
        assert_eq!(
            story
                .order("spy", Order::Move(1, 17), false)
                .play(90.0)
                .game
                .outcome(),
            Outcome::Lost,
            "seed {seed}"
        );
    }
}
