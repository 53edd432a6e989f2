//! Formulas, derived measures, listed plans and dropped goals, with a game's own beliefs.

use ironwill_mind::Event;

use crate::thinking::Cat;

fn goal(cat: &Cat) -> Option<&str> {
    Some(&cat.rules.goals()[cat.mind.goal()?])
}

fn step(cat: &Cat) -> Option<&str> {
    Some(&cat.rules.actions()[cat.mind.step()?])
}

#[test]
fn a_formula_with_logic_stands_in_a_factor() {
    let factor = r#"("hunger >= 0.5 and not energy < 0.5 or hunger == 0.25", Linear(0, 1))"#;
    for (hunger, energy, expected) in [
        (0.5, 0.5, "eat"),
        (0.4, 0.5, "play"),
        (0.5, 0.4, "play"),
        (0.25, 0.4, "eat"),
    ] {
        let mut cat = Cat::with(&format!(r#"(goals: [(name: "eat", factors: [{factor}])])"#));
        cat.think(hunger, energy);
        assert_eq!(goal(&cat), Some(expected), "{hunger} and {energy}");
    }
}

#[test]
fn a_formula_stands_in_a_check() {
    let changes = r#"(actions: [(name: "walk", checks: [Above("energy - hunger / 2", 0)])])"#;
    for (energy, expected) in [(0.6, "walk"), (0.4, "beg")] {
        let mut cat = Cat::with(changes);
        cat.think(1.0, energy);
        assert_eq!(step(&cat), Some(expected));
    }
}

#[test]
fn a_derived_measure_builds_on_those_before_it() {
    let mut cat = Cat::with(
        r#"(
            measures: [
                (name: "peckish", is: "hunger - 0.25", curve: Linear(0, 0.5)),
                (name: "greed", is: "peckish * company * 1.5"),
            ],
            goals: [(name: "eat", factors: [("greed", Linear(0, 1))])],
        )"#,
    );
    cat.think(0.5, 1.0);
    assert_eq!(
        (goal(&cat), cat.mind.ranking()[0].score),
        (Some("eat"), 0.75)
    );
    let measures = &cat.rules.vocabulary().measures;
    let (_, read, _) = cat.rules.reads(cat.mind.repertoire());
    assert!(
        read.contains(measures.find("hunger").unwrap()),
        "a game must sense it"
    );
}

fn playing(plan: &str) -> Cat {
    Cat::with(&format!(
        r#"(goals: [(name: "play", wants: [], plan: [{plan}])])"#
    ))
}

#[test]
fn a_listed_plan_is_followed_in_order_and_then_again() {
    let mut cat = playing(r#""nap", "beg", "nap""#);
    for expected in ["nap", "beg", "nap", "nap", "beg"] {
        cat.think(0.0, 1.0);
        assert_eq!(step(&cat), Some(expected));
        cat.mind.finish_step();
    }
}

#[test]
fn a_listed_plan_that_cannot_be_followed_says_why() {
    for (plan, obstacle) in [
        (r#""nap", "beg""#, r#"beg needs Above("company", 0.0)"#),
        (r#""munch", "walk""#, r#"munch needs Is("at_bowl")"#),
    ] {
        let mut cat = playing(plan);
        cat.senses.measures[2] = 0.0;
        let play = cat.rules.goals().find("play").unwrap();
        let why = format!("its steps cannot be taken in order, since {obstacle}");
        assert_eq!(cat.think(0.0, 1.0), [Event::NoPlan(play, why)]);
    }
}

#[test]
fn a_dropped_goal_leaves_its_reason_before_the_next_is_taken_up() {
    for (before, after, why) in [
        (
            [1.0, 1.0],
            [0.1, 1.0],
            "it is outscored by play, 0.12 to 0.50",
        ),
        (
            [1.0, 1.0],
            [0.0, 1.0],
            "it scores nothing, since hunger is 0",
        ),
        ([0.0, 1.0], [0.0, 0.1], "it is inhibited by sleep"),
        ([0.0, 0.1], [0.0, 0.9], "what it maintains is restored"),
    ] {
        let mut cat = Cat::with("()");
        cat.think(before[0], before[1]);
        let old = cat.mind.goal();
        let events = cat.think(after[0], after[1]);
        let [
            Event::StepEnded(..),
            Event::GoalDropped(dropped, reason),
            Event::Goal(_),
            ..,
        ] = events[..]
        else {
            panic!("{events:?}");
        };
        assert_eq!(
            (Some(dropped), reason.describe(&cat.rules).as_str()),
            (old, why)
        );
    }
}
