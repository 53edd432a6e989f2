//! The demo and each level of the campaign are won with their lesson, and lost without it.

use std::sync::Arc;

use ironwill_sim::{Command, Game, Level, Outcome, Tick};

use crate::story::{Story, complaints, field};

/// The levels were tuned on other seeds.
const SEEDS: std::ops::Range<u64> = 2001..2011;

fn count(level: Level, outcome: Outcome) -> usize {
    let level = Arc::new(level);
    let ends_so = |&seed: &u64| {
        let mut game = Game::new(level.clone(), seed);
        game.submit(Command::Solve);
        game.run_until(Tick::at(900.0));
        game.outcome() == outcome
    };
    SEEDS.filter(ends_so).count()
}

fn needs_its_lesson(name: &str) {
    let level = Game::builder().open(name.as_ref()).unwrap();
    for usual in ["do nothing", "attack-move everything"] {
        assert!(level.lazy_ways().any(|way| way == usual), "{name} does not list {usual:?}");
    }
    for way in level.lazy_ways() {
        let lost = count(level.with_lazy_way(way).unwrap(), Outcome::Lost);
        assert!(lost >= 9, "{name}: {way:?} loses only {lost} of 10");
    }
    let won = count(level, Outcome::Won);
    assert!(won >= 9, "{name}: the solution wins only {won} of 10");
}

macro_rules! levels {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            needs_its_lesson(stringify!($name));
        }
    )*};
}

levels!(harvest_defend, campaign_1, campaign_2, campaign_3, campaign_4, campaign_5, campaign_6);

#[test]
fn a_lazy_way_that_does_not_lose_fails_the_expectation_by_name() {
    for (to, failure) in [(3, None), (9, Some(r#""stroll" had left the level won"#))] {
        let fields = format!(
            r#"units: [(kind: "builder", team: "blue", at: (0, 0), name: "a")], win: [Near("a", (9, 0), 1)], lose: [TimeUp(9)],
            lazy: [(name: "sit"), (name: "stroll", triggers: [(name: "wake"), (when: [After("wake", 1)], orders: [(to: "a", order: Move({to}, 0))])])],
            expect: [LazyLoses(by: 10)]"#
        );
        let verdict = Story::new(&field(10, 1), &fields).game.check_expectations().remove(0);
        assert_eq!(verdict.failure.is_some(), failure.is_some());
        assert!(verdict.failure.zip(failure).is_none_or(|(said, failure)| said.contains(failure)));
    }
}

#[test]
fn mistakes_in_lazy_ways_are_reported() {
    for (fields, cause) in [
        (r#"lazy: [(name: "a"), (name: "A")]"#, "two lazy ways are called"),
        (r#"lazy: [(name: "a", triggers: [(orders: [(to: "red", order: Hold)])])]"#, "only to the first team"),
        (r#"solution: [(name: "go")], lazy: [(name: "a", triggers: [(when: [After("go", 1)])])]"#, r#""go""#),
    ] {
        assert!(complaints(fields).contains(cause), "{}", complaints(fields));
    }
}
