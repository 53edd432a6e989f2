//! Why, and why not.

use crate::thinking::Cat;

fn why(cat: &Cat, goal: &str) -> String {
    cat.mind
        .why_not(
            &cat.rules,
            cat.rules.goals().get(goal).expect("the cat has it"),
            &cat.senses,
            cat.now,
        )
        .sentence
}

#[test]
fn an_outscored_goal_names_its_rival_and_a_value_that_really_tips_it() {
    let mut cat = Cat::with("()");
    (0..2).for_each(|_| drop(cat.think(0.2, 1.0)));
    assert_eq!(
        why(&cat, "eat"),
        "eat is outscored by play, 0.20 to 0.57. It would win if hunger rose to 0.58 from 0.2."
    );
    let eat = cat.rules.goals().get("eat");
    let tip = eat
        .and_then(|eat| cat.mind.why_not(&cat.rules, eat, &cat.senses, cat.now).tip)
        .expect("there is a tip")
        .1;
    let wins_at = |hunger: f32| {
        let mut cat = cat.clone();
        cat.think(hunger, 1.0);
        cat.mind.goal() == eat
    };
    assert!(wins_at(tip) && !wins_at(tip - 0.01));
}

#[test]
fn a_tip_for_a_comparison_says_whether_it_must_hold() {
    let mut cat = Cat::with(r#"(goals: [(name: "eat", factors: [("hunger > 0.5", Step(1))])])"#);
    (0..2).for_each(|_| drop(cat.think(0.2, 1.0)));
    let why = why(&cat, "eat");
    assert!(
        why.ends_with("It would win if hunger > 0.5 were true."),
        "{why}"
    );
}

#[test]
fn a_tip_at_a_step_is_told_as_a_bound() {
    for (edge, ending) in [
        (1.0, "fell below 1."),
        (0.7, "fell below 0.7 from 1."),
        (0.0, "fell below 0 from 1."),
    ] {
        let play = format!(r#"(name: "play", factors: [("energy", Step({edge}))])"#);
        let mut cat = Cat::with(&format!(
            r#"(goals: [{play}, (name: "sleep", weight: 0, inhibits: []), (name: "eat", weight: 0.2, factors: [])])"#
        ));
        (0..2).for_each(|_| drop(cat.think(0.2, 1.0)));
        assert!(why(&cat, "eat").ends_with(ending), "{}", why(&cat, "eat"));
    }
}

#[test]
fn each_standing_has_its_sentence() {
    let mut cat = Cat::with("()");
    cat.think(0.0, 0.5);
    assert_eq!(
        why(&cat, "sleep"),
        "sleep is resting: it wakes when energy is below 0.3, and that is now 0.5."
    );
    cat.think(0.9, 0.1);
    assert_eq!(
        [why(&cat, "play"), why(&cat, "eat")],
        [
            "play is inhibited by sleep.",
            "eat is its goal, with a score of 0.90, ahead of sleep with 0.10."
        ]
    );
    for _ in 0..3 {
        cat.mind.fail_step(&cat.rules, cat.now);
        cat.think(0.9, 0.1);
    }
    assert_eq!(
        why(&cat, "eat"),
        "eat has failed, and is set aside until 2.4 s."
    );
    cat.senses.bowl = None;
    cat.senses.measures[2] = 0.0;
    assert!(why(&cat, "eat").starts_with(
        r#"eat has no plan: Is("fed") cannot be reached: no action supplies Is("at_bowl")"#
    ));
}

#[test]
fn a_study_prices_each_step_and_finds_the_next_best_plan() {
    let cat = Cat::with("()");
    let study = cat.mind.study(
        &cat.rules,
        cat.rules.goals().get("eat").expect("the cat has it"),
        &cat.senses,
        0.0,
    );
    let named = |plan: Vec<_>| {
        plan.into_iter()
            .map(|(action, cost)| (&cat.rules.actions()[action], cost))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (study.plan.map(named), study.next_best.map(named)),
        (Ok(vec![("walk", 6), ("munch", 1)]), Some(vec![("beg", 10)]))
    );
    assert_eq!(
        study
            .nodes
            .iter()
            .map(|node| (node.cost, node.on_plan))
            .collect::<Vec<_>>(),
        [(0, true), (6, true), (10, false), (7, true)]
    );
}
