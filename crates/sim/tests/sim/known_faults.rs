//! Faults that RTS players know. Each has a level in `tests/faults`, whose expectations say what must happen instead.

use std::sync::Arc;

use ironwill_sim::Game;

#[path = "../../benches/support/turning.rs"]
mod turning;

const SEEDS: u64 = 20;

/// Each seed lays the map down in another way. `IRONWILL_EVERY_WAY=1` plays every seed in all eight.
#[test]
fn every_level_meets_its_expectations_however_it_is_turned() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/faults");
    let paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    let is_thorough = std::env::var_os("IRONWILL_EVERY_WAY").is_some();
    let mut failures = Vec::new();
    for (path, way) in paths.iter().flat_map(|path| (0..8).map(move |way| (path, way))) {
        let turning = turning::Turning::number(way);
        let level = Arc::new(turning.level(&path.display().to_string(), &std::fs::read_to_string(path).unwrap()));
        assert!(level.expectations() > 0, "{}", path.display());
        // A seed's last three bits lean the game as a way does the map, so the two must not keep step.
        for seed in (1..=SEEDS).filter(|seed| is_thorough || seed * 2 / 5 % 8 == way) {
            for verdict in Game::new(level.clone(), seed).check_expectations() {
                let describe =
                    |why| format!("{}, seed {seed}, {turning:?}: {}: {why}", level.name, verdict.expectation);
                failures.extend(verdict.failure.as_ref().map(describe));
            }
        }
    }
    assert!(paths.len() >= 15 && failures.is_empty(), "{}", failures.join("\n"));
}
