//! Faults that RTS players know. Each has a level in `tests/faults`, whose expectations say what
//! must happen instead.

use std::path::Path;
use std::sync::Arc;

use ironwill_sim::Game;
use libtest_mimic::Trial;

use crate::trial;

#[path = "../../benches/support/transform.rs"]
mod transform;

const SEEDS: u64 = 20;

pub fn trials() -> impl Iterator<Item = Trial> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/faults");
    std::fs::read_dir(folder).unwrap().map(|entry| {
        let path = entry.unwrap().path();
        let name = format!("known_faults::{}", path.file_stem().unwrap().display());
        trial(name, move || holds_under_every_transform(&path))
    })
}

/// Each seed is played under one of the map transforms. `IRONWILL_EVERY_WAY=1` plays every seed in
/// all eight.
fn holds_under_every_transform(path: &Path) {
    let text = std::fs::read_to_string(path).unwrap();
    let is_thorough = std::env::var_os("IRONWILL_EVERY_WAY").is_some();
    for way in 0..8 {
        let turning = transform::MapTransform::number(way);
        let level = Arc::new(turning.level(&path.display().to_string(), &text));
        assert!(level.expectations() > 0);
        // A seed's last three bits break ties just as a transform's three bits turn the map, so the
        // two must not be correlated.
        for seed in (1..=SEEDS).filter(|seed| is_thorough || seed * 2 / 5 % 8 == way) {
            for result in Game::new(level.clone(), seed).check_expectations() {
                assert_eq!(
                    result.failure, None,
                    "seed {seed}, {turning:?}: {}",
                    result.expectation
                );
            }
        }
    }
}
