//! Lazy ways: how a player might try a level without its lesson.

use crate::story::{Story, diagnostics, field};

#[test]
fn a_lazy_way_that_does_not_lose_fails_the_expectation_by_name() {
    for (to, failure) in [(3, None), (9, Some(r#""stroll" had left the level won"#))] {
        let fields = format!(
            r#"units: [(kind: "builder", team: "blue", at: (0, 0), name: "a")], win: [Near("a", (9, 0), 1)], lose: [TimeUp(9)],
            lazy: [(name: "sit"), (name: "stroll", triggers: [(name: "wake"), (when: [After("wake", 1)], orders: [(to: "a", order: Move({to}, 0))])])],
            expect: [LazyLoses(by: 10)]"#
        );
        let result = Story::new(&field(10, 1), &fields)
            .game
            .check_expectations()
            .remove(0);
        assert_eq!(result.failure.is_some(), failure.is_some());
        assert!(
            result
                .failure
                .zip(failure)
                .is_none_or(|(message, failure)| message.contains(failure))
        );
    }
}

#[test]
fn mistakes_in_lazy_ways_are_reported() {
    for (fields, cause) in [
        (
            r#"lazy: [(name: "a"), (name: "A")]"#,
            "two lazy ways are called",
        ),
        (
            r#"lazy: [(name: "a", triggers: [(orders: [(to: "red", order: Hold)])])]"#,
            "only to the first team",
        ),
        (
            r#"solution: [(name: "go")], lazy: [(name: "a", triggers: [(when: [After("go", 1)])])]"#,
            r#""go""#,
        ),
    ] {
        assert!(
            diagnostics(fields).contains(cause),
            "{}",
            diagnostics(fields)
        );
    }
}
