//! Rules that change under a running step.

use bevy::prelude::*;
use bevy_ironwill::prelude::*;

use crate::farm::{Drop, Farm, Farmer, RULES, Walk, rules_with_vars};

#[test]
fn a_comment_leaves_a_running_verb_as_the_game_has_made_it() {
    let mut farm = Farm::new();
    farm.change(|walk: &mut Walk| walk.speed = 0.5);
    farm.rewrite(
        &RULES
            .replace("speed: 2", "/* unhurried */ speed: 2.0,")
            .replace("weight: 2", "weight: 3"),
    );
    farm.pass(5);
    assert_eq!(
        farm.brain()
            .rules()
            .unwrap()
            .goal(farm.brain().mind().ranking()[1].goal)
            .weight,
        3.0
    );
    assert_eq!((farm.speed(), farm.ended()), (Some(0.5), vec![]));
}

#[test]
fn a_rewritten_field_changes_and_the_others_go_on() {
    /// It has no `PartialEq`.
    #[derive(Clone, serde::Deserialize)]
    struct Strokes(u32);

    #[derive(Verbs, Clone, serde::Deserialize)]
    enum Chore {
        Hoe {
            seconds: f32,
            depth: f32,
            left: Strokes,
        },
    }

    let rules = |verb: &str| {
        let goals = r#"facts: [(name: "hoed")], goals: [(name: "work", wants: [Is("hoed")])]"#;
        let first = format!(r#"(name: "weed", verb: {verb}, cost: 9, effects: [Set("hoed")])"#);
        let text =
            format!(r#"({goals}, actions: [{first}, (name: "hoe", like: "weed", cost: 1)])"#);
        MindRules::<Chore>::from_ron(text).unwrap()
    };
    let mut farm = Farm::with_assets("assets".as_ref());
    farm.app.add_plugins(MindPlugin::<Farmer, Chore>::default());
    let handle = farm
        .app
        .world_mut()
        .resource_mut::<Assets<_>>()
        .add(rules("Hoe(seconds: 9, depth: 1, left: (9))"));
    farm.him().insert(Brain::new(handle.clone()));
    farm.pass(2);
    farm.change(|hoe: &mut Hoe| (hoe.seconds, hoe.left) = (4.0, Strokes(4)));
    let mut after = |verb| {
        farm.app
            .world_mut()
            .resource_mut::<Assets<_>>()
            .insert(&handle, rules(verb))
            .unwrap();
        farm.pass(5);
        farm.get::<Hoe>()
            .map(|hoe| (hoe.seconds, hoe.depth, hoe.left.0))
            .unwrap()
    };
    assert_eq!(
        after("Hoe(seconds: 9, // shallow\n depth: 1, left: (9),)"),
        (4.0, 1.0, 4)
    );
    assert_eq!(after("Hoe(seconds: 9, depth: 2, left: (7))"), (4.0, 2.0, 7));
}

#[test]
fn a_step_whose_verb_becomes_another_ends_and_starts_again() {
    let mut farm = Farm::new();
    farm.rewrite(&RULES.replace("Walk(speed: 2)", "Drop"));
    farm.pass(5);
    assert!(farm.get::<Drop>().is_some());
    assert_eq!(
        (farm.speed(), farm.ended()),
        (None, vec![("go to bed", Ending::Dropped)])
    );
}

#[test]
fn a_finish_counts_in_the_frame_in_which_new_rules_take_its_plan_away() {
    let mut farm = Farm::under(&rules_with_vars());
    farm.app.insert_resource(Thinking {
        every: 100.0,
        ..default()
    });
    farm.pass(3);
    farm.rewrite(&rules_with_vars().replace(r#", Not("hands_full")"#, ""));
    farm.pass(2);
    farm.change(Step::finish);
    farm.pass(1);
    assert_eq!(
        (farm.ended(), farm.reads("walks")),
        (vec![("go to bed", Ending::Done)], 1.0)
    );
}
