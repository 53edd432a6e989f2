//! A digest of the traces of a few whole games, so that play does not change by accident.

use ironwill_sim::Game;

use crate::{digest, stored};

const PINNED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sim/pinned_play.txt");

#[test]
fn whole_games_play_as_they_did() {
    let mut digests = String::new();
    for name in ["harvest_defend", "exhibition", "fords", "campaign_5", "room_clearing", "house"] {
        let level = Game::builder().open_built_in(name).unwrap();
        let seed = level.seed;
        digests += &format!("{name}: {}\n", digest::of(Game::new(level.into(), seed), 600.0));
    }
    let resumed = Game::from_snapshot(&stored::save(&Game::builder(), 1));
    digests += &format!("siege.save: {}\n", digest::of(resumed, 120.0));
    if std::env::var_os("IRONWILL_PIN_PLAY").is_some() {
        std::fs::write(PINNED, &digests).unwrap();
    }
    assert!(
        std::fs::read_to_string(PINNED).unwrap().lines().eq(digests.lines()),
        "Play has changed. It is now:\n{digests}If that is meant, run\n    \
        IRONWILL_PIN_PLAY=1 cargo test --workspace --test sim pinned_play\nand commit pinned_play.txt. If not, compare \
        `ironwill run LEVEL --solution --trace FILE` before and after to see where."
    );
}
