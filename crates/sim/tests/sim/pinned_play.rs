//! A digest of the traces of a few whole games, so that play does not change by accident.
//!
//! If a change is meant, run this test with `INSTA_UPDATE=always` and commit the snapshot. If not,
//! compare `ironwill run LEVEL --solution --trace FILE` before and after to see where the games
//! part.

use ironwill_sim::Game;

use crate::{digest, stored};

#[test]
fn whole_games_play_as_they_did() {
    let mut digests = String::new();
    for name in [
        "harvest_defend",
        "exhibition",
        "fords",
        "winter_camp",
        "room_clearing",
        "house",
    ] {
        let level = Game::builder().open_built_in(name).unwrap();
        let seed = level.seed;
        digests += &format!(
            "{name}: {}\n",
            digest::of(Game::new(level.into(), seed), 600.0)
        );
    }
    let resumed = Game::from_snapshot(&stored::save(&Game::builder(), 1));
    digests += &format!("siege.save: {}\n", digest::of(resumed, 120.0));
    insta::assert_snapshot!(digests);
}
