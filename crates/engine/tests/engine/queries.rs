//! Queries choose among what the unit knows, and say why.

use ironwill_engine::QueryExplanation;
use ironwill_map::Cell;

use crate::story::{Story, diagnostics, field};

/// Units of the kind "seeker" walk to what `find` gives, and stay.
fn seeking(map: &str, find: &str, fields: &str) -> Story {
    let rules = format!(
        r#"rules: (
            targets: [(name: "it", find: {find})],
            facts: [(name: "there")],
            vars: [(name: "rank"), (name: "counted"), (name: "summed")],
            goals: [(name: "seek", kind: Perform, wants: [Is("there")], factors: [("it.known", Step(1))])],
            actions: [(name: "go", verb: Wait(), target: "it", reach: 1, effects: [Set("there")])],
            kinds: [(name: "seeker", cone: 360, goals: ["seek"], routines: [(does: [SetTo("counted", "it.count"), SetTo("summed", "it.value")])])],
        )"#
    );
    Story::new(map, &format!("{fields}, {rules}"))
}

fn explain(story: &Story, who: &str, target: &str) -> QueryExplanation {
    story
        .unit(who)
        .explain_query(
            story
                .game
                .level()
                .rules
                .mind
                .vocabulary()
                .targets
                .get(target)
                .unwrap(),
        )
        .unwrap()
}

fn reasons(story: &Story, who: &str, target: &str) -> Vec<String> {
    let explanation = explain(story, who, target);
    explanation
        .candidates
        .iter()
        .map(|candidate| explanation.why(candidate))
        .collect()
}

const FRIENDS: &str = r#"units: [
    (kind: "seeker", team: "blue", at: (6, 1), name: "u"),
    (kind: "builder", team: "blue", at: (4, 1), name: "low", ai: false, vars: {"rank": 1}),
    (kind: "builder", team: "blue", at: (11, 1), name: "high", ai: false, vars: {"rank": 3}),
    (kind: "builder", team: "blue", at: (0, 1), name: "hurt", ai: false, vars: {"rank": 4}, health: 20),
    (kind: "harvester", team: "blue", at: (7, 0), name: "other", ai: false, vars: {"rank": 4}),
]"#;

#[test]
fn the_best_passes_the_tests_and_has_the_highest_score_and_each_loser_is_explained() {
    let find = r#"Best(of: Allies, kinds: ["builder"], tests: [Above("it.health", 0.5)], factors: [("it.rank", Linear(0, 4))], commitment: 0)"#;
    let mut story = seeking(&field(12, 3), find, FRIENDS);
    assert!(story.play(4.0).distance("u", 11, 1) < 1.5);
    let reasons = reasons(&story, "u", "it");
    assert_eq!(
        reasons[1],
        "low loses to high, by a score of 0.75 to 0.25: it.rank is 3.00 against 1.00."
    );
    assert!(
        reasons.len() == 3
            && reasons[2].starts_with("hurt is ruled out")
            && reasons[2].contains("it.health")
    );
}

#[test]
fn a_query_counts_and_finds_the_middle() {
    let mut story = seeking(
        &field(12, 3),
        r#"Count(of: Allies, tests: [Above("it.rank", 2)], value: "it.rank")"#,
        FRIENDS,
    );
    assert_eq!(
        [
            story.play(1.0).var("u", "counted"),
            story.var("u", "summed")
        ],
        [3.0, 11.0]
    );
    let mut story = seeking(
        &field(12, 3),
        r#"Middle(of: Allies, tests: [Below("it.rank", 4)])"#,
        FRIENDS,
    );
    let target = story
        .game
        .level()
        .rules
        .mind
        .vocabulary()
        .targets
        .get("it")
        .unwrap();
    assert_eq!(
        story
            .play(0.5)
            .unit("u")
            .board
            .aim(target)
            .unwrap()
            .place
            .centre
            .x,
        7.5
    );
}

#[test]
fn a_query_sees_only_what_the_unit_knows() {
    let map = ".......#....  .......#....  .......#....";
    for (of, seen, unseen) in [
        (
            "Enemies",
            "",
            r#"(kind: "builder", team: "red", at: (X, 1), ai: false)"#,
        ),
        (
            "Strangers",
            "",
            r#"(kind: "builder", team: "nobody", at: (X, 1), ai: false)"#,
        ),
        (
            "Buildings",
            "], buildings: [",
            r#"(kind: "house", team: "red", at: (X, 0))"#,
        ),
        (
            "Deposits",
            "], deposits: [",
            r#"(resource: "gold", at: (X, 1), amount: 5, hidden: true)"#,
        ),
        (
            "Pickups",
            "], pickups: [",
            r#"(kind: "ammo", at: (X, 1), hidden: true)"#,
        ),
    ] {
        let things = ["3", "9"].map(|x| unseen.replace('X', x)).join(", ");
        let fields = format!(
            r#"units: [(kind: "seeker", team: "blue", at: (6, 1), name: "u"), {seen}{things}]"#
        );
        assert_eq!(
            seeking(map, &format!("Count(of: {of})"), &fields)
                .play(2.0)
                .var("u", "counted"),
            1.0,
            "{of}"
        );
    }
}

#[test]
fn an_enemys_variable_is_known_as_it_was_last_seen() {
    let mut story = seeking(
        &field(24, 2),
        r#"Count(of: Enemies, value: "it.rank")"#,
        r#"units: [(kind: "seeker", team: "blue", at: (6, 0), name: "u", goals: []), (kind: "builder", team: "red", at: (0, 0), name: "spy", ai: false, vars: {"rank": 1})],
        orders: [(after: 1, to: "u", order: Move(12, 0)), (after: 6, to: "u", order: Move(6, 0))],
        triggers: [(when: [Survive(4)], who: "spy", does: [SetTo("rank", 5)])]"#,
    );
    assert_eq!(
        [story.play(5.0).var("spy", "rank"), story.var("u", "summed")],
        [5.0, 1.0]
    );
    assert_eq!(story.play(9.0).var("u", "summed"), 5.0);
}

#[test]
fn the_walk_is_not_the_distance() {
    let map = ".#.......  .#.......  .#.......  .#.......  .........";
    let fields = r#"units: [(kind: "seeker", team: "blue", at: (2, 0), name: "u")], pickups: [(kind: "ammo", at: (0, 0)), (kind: "ammo", at: (7, 0))]"#;
    for (measure, x) in [("distance", 0), ("walk", 7)] {
        let find = format!(r#"Best(of: Pickups, costs: [("it.{measure}", 1)], keep: true)"#);
        assert!(
            seeking(map, &find, fields).play(6.0).distance("u", x, 0) < 1.5,
            "{measure}"
        );
    }
}

#[test]
fn claims_spread_units_over_things_and_they_stay_spread() {
    let mut story = seeking(
        &field(16, 5),
        r#"Best(of: Pickups, tests: [Below("it.claims", 1)])"#,
        r#"units: [(kind: "seeker", team: "blue", at: (0, 2), name: "u", count: 3)], pickups: [(kind: "ammo", at: (5, 0)), (kind: "ammo", at: (10, 4)), (kind: "ammo", at: (15, 0))]"#,
    );
    for seconds in [10.0, 15.0, 20.0] {
        story.play(seconds);
        for (x, y) in [(5, 0), (10, 4), (15, 0)] {
            assert!(
                story
                    .game
                    .units()
                    .any(|view| view.body.at.distance(Cell::new(x, y).centre()) < 1.5),
                "({x}, {y})"
            );
        }
    }
}

#[test]
fn the_standard_choice_of_enemy_is_a_query_that_rules_can_change() {
    for (rules, first) in [
        ("", "near"),
        (
            r#"queries: [(name: "Enemy", add_costs: [("it.health", 10)])]"#,
            "weak",
        ),
    ] {
        let fields = format!(
            r#"rules: ({rules}), units: [
                (kind: "attacker", team: "blue", at: (0, 1), name: "u", facing: East),
                (kind: "builder", team: "red", at: (4, 0), name: "near", ai: false), (kind: "builder", team: "red", at: (6, 2), name: "weak", ai: false, health: 40),
            ]"#
        );
        let mut story = Story::new(&field(12, 3), &fields);
        assert!(reasons(story.play(0.3), "u", "enemy")[0].starts_with(&format!("{first} beats")));
        assert_eq!(
            story
                .play(5.0)
                .lines
                .iter()
                .find(|line| line.event == "hit")
                .unwrap()
                .unit,
            first
        );
    }
}

#[test]
fn asking_why_changes_nothing() {
    let hash = |asks: bool| {
        let mut story = seeking(
            &field(12, 3),
            r#"Best(of: Cells, factors: [("it.random", Linear(0, 1))])"#,
            FRIENDS,
        );
        story.watch(5.0, |game| {
            let unit = game.unit_named("u").unwrap();
            assert!(
                !asks
                    || game
                        .mind(unit.unit.id.into())
                        .unwrap()
                        .queries()
                        .into_iter()
                        .all(|target| unit.explain_query(target).is_some())
            );
        });
        story.game.hash()
    };
    assert_eq!(hash(true), hash(false));
}

#[test]
fn an_invalid_query_is_reported_with_a_fix() {
    for (find, expected) in [
        ("Best()", "add of:"),
        (
            r#"Best(of: Allies, tests: [Above("it.helth", 0)])"#,
            r#"did you mean "health""#,
        ),
        (
            r#"Best(of: Allies, kinds: ["base"])"#,
            "none of Allies can be",
        ),
        ("Best(of: Cells, within: 40)", "out of range"),
        (r#"Best(of: Cells, around: "q")"#, "itself"),
    ] {
        let said = diagnostics(&format!(r#"rules: (targets: [(name: "q", find: {find})])"#));
        assert!(said.contains(expected), "{find}: {said}");
    }
}
