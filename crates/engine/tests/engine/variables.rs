//! Variables, derived measures and memories.

use ironwill_engine::Command;
use ironwill_mind::Id;
use ironwill_rules::{BuildingId, Holder, Order, TeamId};

use crate::story::{Story, diagnostics, field, level_text, load};

fn is_about(value: f32, expected: f32) -> bool {
    (value - expected).abs() < 0.03
}

#[test]
fn every_sort_of_holder_has_its_own_variables_which_drift_within_their_limits() {
    let mut story = Story::new(
        &field(12, 3),
        r#"units: [(kind: "attacker", team: "blue", at: (4, 1), name: "a", squad: "s"), (kind: "attacker", team: "blue", at: (5, 1), name: "b", squad: "s", health: 60)],
        buildings: [(kind: "base", team: "blue", at: (0, 0), vars: {"heat": 9})],
        rules: (vars: [
            (name: "pain", max: 3, rates: [("health", Linear(1, 0), 1)]),
            (name: "zeal", of: Squad, start: 1, rate: 0.5),
            (name: "heat", of: Building, min: 2, rate: -1),
            (name: "rent", of: Team, rate: "2 * own.attacker"),
        ])"#,
    );
    let read = |story: &Story| {
        let squad = Holder::Squad(story.game.squads()[0].id);
        let heat = story.variable(BuildingId::from_index(0), "heat");
        let rent = story.variable(Holder::Team(TeamId::PLAYER), "rent");
        [
            story.var("a", "pain"),
            story.var("b", "pain"),
            story.variable(squad, "zeal"),
            heat,
            rent,
        ]
    };
    for (seconds, expected) in [
        (5.0, [0.0, 2.0, 3.5, 4.0, 20.0]),
        (10.0, [0.0, 3.0, 6.0, 2.0, 40.0]),
    ] {
        let values = read(story.play(seconds));
        assert!(
            values
                .iter()
                .zip(expected)
                .all(|(&value, expected)| is_about(value, expected)),
            "{values:?}"
        );
    }
}

#[test]
fn formulas_are_worked_out_as_arithmetic_is() {
    for (formula, expected) in [
        ("1 + 2 * 3", 7.0),
        ("(1 + 2) * 3", 9.0),
        ("10 - 4 - 3", 3.0),
        ("12 / 3 / 2", 2.0),
        ("-two * -two", 4.0),
        ("two / (two - 2)", 0.0),
        ("(two > 1) + (two < 1)", 1.0),
        (
            "min(two, 5) + max(two, 5) + abs(0 - two) + floor(2.9)",
            11.0,
        ),
        ("Double + 1", 5.0),
    ] {
        let fields = format!(
            r#"units: [(kind: "harvester", team: "blue", at: (0, 0), name: "u")],
            rules: (vars: [(name: "two", start: 2), (name: "result", start: -1, min: -9)], measures: [(name: "double", is: "2 * two")],
                kinds: [(name: "harvester", on_start: [SetTo("result", {formula:?})])])"#
        );
        assert_eq!(
            Story::new("..", &fields).play(0.2).var("u", "result"),
            expected,
            "{formula}"
        );
    }
}

#[test]
fn an_invalid_formula_or_variable_is_reported_with_a_fix() {
    for (rules, expected) in [
        (
            r#"measures: [(name: "m", is: "helth * 2")]"#,
            r#"did you mean "health""#,
        ),
        (r#"measures: [(name: "m", is: "(health * 2")]"#, ")"),
        (
            r#"measures: [(name: "m", is: "n"), (name: "n", is: "m + 1")]"#,
            "define it first",
        ),
        (r#"vars: [(name: "health")]"#, "health"),
        (r#"vars: [(name: "v", max: 1, start: 2)]"#, "out of range"),
        (
            r#"kinds: [(name: "harvester", on_start: [Change("v", 1)])]"#,
            "unknown variable",
        ),
    ] {
        let said = diagnostics(&format!("rules: ({rules})"));
        assert!(
            !said.starts_with("warning") && said.contains(expected),
            "{rules}: {said}"
        );
    }
}

#[test]
fn a_unit_goes_back_to_a_place_that_it_remembers_and_knows_when_it_last_did() {
    let mut story = Story::new(
        &field(16, 1),
        r#"units: [(kind: "pigeon", team: "blue", at: (2, 0), name: "u")],
        rules: (
            targets: [(name: "loft", find: Memory(seconds: 20))],
            facts: [(name: "home")],
            goals: [(name: "return", kind: Perform, wants: [Is("home")], factors: [("loft.known", Step(1)), ("since.fly", Step(10))])],
            actions: [(name: "fly", verb: GoTo(within: 0.5), target: "loft", effects: [Set("home")])],
            kinds: [(name: "pigeon", speed: 8, goals: ["return"], on_start: [Remember("loft")])],
        )"#,
    );
    story.play(1.0).order("u", Order::Move(14, 0), false);
    assert!(
        story.play(9.0).distance("u", 14, 0) < 1.0,
        "it flew home less than ten seconds ago"
    );
    assert!(story.play(14.0).distance("u", 2, 0) < 1.0);
    story.order("u", Order::Move(14, 0), false);
    assert!(
        story.play(40.0).distance("u", 14, 0) < 1.0,
        "it has forgotten"
    );
}

#[test]
fn a_reload_keeps_values_by_name_within_their_new_limits() {
    let level = |vars: &str| {
        let fields = format!(
            r#"units: [(kind: "harvester", team: "blue", at: (0, 0), name: "u")], rules: (vars: [{vars}])"#
        );
        load(&level_text("..", &fields))
    };
    let mut story = Story::of(
        level(r#"(name: "gone", rate: 9), (name: "a", rate: 1), (name: "b", rate: 2)"#),
        1,
    );
    let edited = level(r#"(name: "b", max: 4), (name: "new", start: 7), (name: "a")"#);
    story
        .play(3.0)
        .game
        .submit(Command::Edit(edited.files.clone().into()));
    story.play(6.0);
    assert!(is_about(story.var("u", "a"), 3.0));
    assert_eq!([story.var("u", "b"), story.var("u", "new")], [4.0, 7.0]);
}
