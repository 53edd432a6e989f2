//! The levels that come with the game.

use std::sync::Arc;

use ironwill_sim::{Game, Level};

#[test]
fn every_level_has_expectations_that_hold_and_gets_no_warning() {
    for name in Level::built_in() {
        let (level, warnings) = Game::builder().check(name.as_ref()).unwrap();
        assert!(warnings.0.is_empty() && level.expectations() > 0, "{name}: {warnings}");
        let seed = level.seed;
        for verdict in Game::new(Arc::new(level), seed).check_expectations() {
            assert!(
                verdict.failure.is_none(),
                "{name}: {}: {}",
                verdict.expectation,
                verdict.failure.unwrap_or_default()
            );
        }
    }
}
