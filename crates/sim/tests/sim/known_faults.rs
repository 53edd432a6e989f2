//! Faults that RTS players know. Each has a level in `tests/faults`, whose expectations say what must happen instead.

use std::sync::Arc;

use ironwill_sim::{Game, Level};

#[test]
fn every_level_meets_its_expectations_with_several_seeds() {
    let paths: Vec<_> = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/faults"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    let mut failures = Vec::new();
    for path in &paths {
        let level = Arc::new(Level::open(path).unwrap());
        assert!(level.expectations() > 0, "{}", path.display());
        let verdicts = (1..=3).flat_map(|seed| Game::new(level.clone(), seed).examine());
        failures.extend(
            verdicts
                .filter_map(|verdict| Some(format!("{}: {}: {}", level.name, verdict.expectation, verdict.failure?))),
        );
    }
    assert!(paths.len() >= 15 && failures.is_empty(), "{}", failures.join("\n"));
}
