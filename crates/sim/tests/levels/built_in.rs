//! The levels that come with the game.

use std::sync::Arc;

use ironwill_sim::{Command, Game, Level, Outcome, Tick};
use libtest_mimic::Trial;

use crate::trial;

/// The levels were tuned on other seeds.
const SEEDS: std::ops::Range<u64> = 2001..2011;

pub fn trials() -> impl Iterator<Item = Trial> {
    let lessons = Level::built_in().filter(|&name| {
        ["harvest_defend", "winter_camp"].contains(&name) || name.starts_with("campaign_")
    });
    let lessons = lessons.map(|name| trial(format!("lessons::{name}"), || needs_its_lesson(name)));
    let levels = Level::built_in().map(|name| {
        trial(format!("built_in::{name}"), || {
            holds_and_gets_no_warning(name)
        })
    });
    lessons.chain(levels)
}

fn holds_and_gets_no_warning(name: &str) {
    let (level, warnings) = Game::builder().check(name.as_ref()).unwrap();
    assert!(
        warnings.0.is_empty() && level.expectations() > 0,
        "{warnings}"
    );
    let seed = level.seed;
    for result in Game::new(Arc::new(level), seed).check_expectations() {
        assert_eq!(result.failure, None, "{}", result.expectation);
    }
}

/// The demo and each level of the campaign are won with their lesson, and lost without it.
fn needs_its_lesson(name: &str) {
    let level = Game::builder().open(name.as_ref()).unwrap();
    // A puzzle takes no orders.
    let by_orders = level.puzzle.is_none().then_some("attack-move everything");
    for usual in ["do nothing"].into_iter().chain(by_orders) {
        assert!(
            level.lazy_ways().any(|way| way == usual),
            "{name} does not list {usual:?}"
        );
    }
    for way in level.lazy_ways() {
        let lost = count(level.with_lazy_way(way).unwrap(), Outcome::Lost);
        assert!(lost >= 9, "{name}: {way:?} loses only {lost} of 10");
    }
    let won = count(level, Outcome::Won);
    assert!(won >= 9, "{name}: the solution wins only {won} of 10");
}

fn count(level: Level, outcome: Outcome) -> usize {
    let level = Arc::new(level);
    let has_outcome = |&seed: &u64| {
        let mut game = Game::new(level.clone(), seed);
        game.submit(Command::Solve);
        game.run_until(Tick::at(900.0));
        game.outcome() == outcome
    };
    SEEDS.filter(has_outcome).count()
}
