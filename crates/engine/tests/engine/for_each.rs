//! What levels share with the library's language: `for_each`, listed plans, memories, named
//! personalities, and formulas in place of measures.

use crate::story::{Story, field};

/// A collector between a poor deposit that is near and a rich one that is far.
fn collecting(goal: &str, action: &str) -> Story {
    let fields = format!(
        r#"units: [(kind: "collector", team: "blue", at: (3, 1), name: "u")],
        deposits: [(resource: "gold", at: (0, 1), amount: 5), (resource: "gold", at: (14, 1), amount: 50)],
        rules: (
            targets: [(name: "vein", find: Best(of: Deposits, value: "it.load"))],
            goals: [(name: "collect", plan: ["dig"], {goal})],
            actions: [(name: "dig", verb: Wait(seconds: 30), target: "vein", reach: 1, {action})],
            kinds: [(name: "collector", goals: ["collect"])],
        )"#
    );
    Story::new(&field(16, 3), &fields)
}

#[test]
fn a_goal_is_scored_for_each_candidate_and_acts_on_the_best() {
    let factors = r#"factors: [("vein.value", Linear(0, 50))]"#;
    assert!(collecting(factors, "").play(6.0).distance("u", 0, 1) < 2.0);
    let mut story = collecting(&format!(r#"for_each: "vein", {factors}"#), "");
    assert!(story.play(6.0).distance("u", 14, 1) < 2.0);
    let view = story.game.mind(story.unit("u").unit.id.into()).unwrap();
    let answer = view.why_not(view.mind.goal().unwrap()).sentence;
    assert!(answer.contains("gold (14, 1)"), "{answer}");
}

#[test]
fn checks_filter_the_candidates() {
    let goal = r#"for_each: "vein", factors: [("vein.value", Linear(0, 50))]"#;
    let mut story = collecting(goal, r#"checks: [Below("vein.value", 10)]"#);
    assert!(story.play(6.0).distance("u", 0, 1) < 2.0);
}

#[test]
fn a_formula_stands_where_a_measure_can_and_a_dropped_goal_says_why() {
    let mut story = collecting(r#"factors: [("time >= 1 and not time >= 3", Step(1))]"#, "");
    let mut reasons = Vec::new();
    story.watch(5.0, |game| {
        let dropped = game
            .trace()
            .filter(|line| (line.event, line.name) == ("dropped", "collect"));
        reasons.extend(dropped.map(|line| line.why.unwrap().to_owned()));
    });
    assert_eq!(story.goals("u"), ["idle", "collect", "idle"]);
    assert_eq!(
        reasons,
        ["it scores nothing, since time >= 1 and not time >= 3 is 0"]
    );
}

#[test]
fn a_memory_outlasts_its_source_for_its_seconds() {
    let mut story = Story::new(
        &field(8, 1),
        r#"units: [(kind: "builder", team: "blue", at: (0, 0), name: "u", personality: "keen")],
        rules: (
            targets: [(name: "spot", find: Best(of: Cells, every: 0, tests: [Below("time", 1)]))],
            memories: [(name: "last_spot", of: "spot", seconds: 2)],
            vars: [(name: "recalls", show: true), (name: "zeal", show: true)],
            personalities: [(name: "keen", vars: {"zeal": 4})],
            kinds: [(name: "builder", routines: [(does: [SetTo("recalls", "last_spot.known + spot.known")])])],
        )"#,
    );
    assert_eq!(
        [0.7, 2.2, 3.7].map(|seconds| story.play(seconds).var("u", "recalls")),
        [2.0, 1.0, 0.0]
    );
    assert_eq!(story.var("u", "zeal"), 4.0);
}
