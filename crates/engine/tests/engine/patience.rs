//! Units think less often while nothing happens, and still react as quickly when something does.

use crate::story::{Story, field, level_text, load};

/// How many times a harvester ranks a goal with `tags` in six seconds of a walk.
fn count_rankings(tags: &str, patience: u32) -> usize {
    let fields = format!(
        r#"buildings: [(kind: "base", team: "blue", at: (0, 0))], deposits: [(resource: "gold", at: (38, 1), amount: 9)],
        units: [(kind: "harvester", team: "blue", at: (3, 1), name: "miner", goals: ["harvest", "muse"])],
        rules: (
            tuning: (patience: {patience}),
            goals: [(name: "muse", like: "explore", tags: {tags}, weight: 0.01, factors: [("deposit.distance", Linear(0, 99))])],
        ),"#
    );
    let mut scores = Vec::new();
    Story::new(&field(40, 3), &fields)
        .play(1.0)
        .watch(7.0, |game| {
            let miner = game.unit_named("miner").unwrap();
            let muse = miner.rules().mind.goals().get("muse").unwrap();
            scores.push(
                miner
                    .mind
                    .ranking()
                    .iter()
                    .find(|ranked| ranked.goal == muse)
                    .unwrap()
                    .score,
            );
        });
    scores.windows(2).filter(|pair| pair[0] != pair[1]).count()
}

#[test]
fn a_unit_thinks_at_every_turn_unless_all_its_goals_are_patient() {
    for (tags, patience, expected) in [
        ("[]", 3, 30),
        (r#"["patient"]"#, 1, 30),
        (r#"["patient"]"#, 3, 10),
    ] {
        let counted = count_rankings(tags, patience);
        assert!(
            counted.abs_diff(expected) <= 1,
            "{counted} thoughts with {tags} and a patience of {patience}"
        );
    }
}

#[test]
fn however_patient_a_unit_is_it_reacts_as_soon_as_it_sees_an_enemy() {
    for (kind, goal) in [("attacker", "attack"), ("harvester", "flee")] {
        for seed in 1..=10 {
            let answers = [1, 30].map(|patience| {
                let fields = format!(
                    r#"units: [(kind: "{kind}", team: "blue", at: (2, 1), name: "watcher")],
                    waves: [(after: 3, units: [(kind: "attacker", team: "red", at: (5, 1), ai: false)])],
                    rules: (tuning: (patience: {patience}), kinds: [(name: "{kind}", cone: 360)]),"#
                );
                Story::of(load(&level_text(&field(12, 3), &fields)), seed).play(5.0).when("watcher", "goal", goal)
            });
            assert!(
                answers[0].is_some_and(|time| time < 3.3) && answers[0] == answers[1],
                "{kind}, seed {seed}: {answers:?}"
            );
        }
    }
}

#[test]
fn a_squad_that_meets_an_enemy_sends_in_members_who_have_not_seen_it() {
    let fields = r#"units: [
        (kind: "attacker", team: "blue", at: (2, 3), count: 5, squad: "west", route: [(38, 3), (2, 3)]),
        (kind: "attacker", team: "red", at: (30, 3), ai: false),
    ],"#;
    for seed in 1..=10 {
        let mut story = Story::of(load(&level_text(&field(40, 7), fields)), seed);
        let lines = &story.play(10.0).lines;
        let suggested_at = lines
            .iter()
            .find(|line| line.event == "suggest" && line.name == "attack")
            .unwrap()
            .t;
        let mut at_once = lines
            .iter()
            .filter(|line| (suggested_at..suggested_at + 0.1).contains(&line.t));
        assert!(!at_once.any(|line| line.event == "failed"), "seed {seed}");
    }
}
