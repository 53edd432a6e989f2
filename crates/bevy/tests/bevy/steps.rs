//! Verbs as components, and the ends of steps.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_ironwill::prelude::*;

use crate::farm::{Drop, Farm, Farmer, Mood, RULES, Sleep, Verb, Walk, rules_with_vars};

#[test]
fn a_verb_stays_until_the_game_finishes_it() {
    let mut farm = Farm::new();
    farm.pass(20);
    let step = farm.get::<Step>().unwrap();
    assert_eq!(
        (farm.speed(), step.entity(), step.place()),
        (Some(2.0), Some(farm.bed), Some(Vec3::new(3.0, 0.0, 4.0)))
    );
    farm.change(Step::finish);
    farm.pass(1);
    assert!(farm.get::<Sleep>().is_some() && farm.get::<Walk>().is_none());
    assert_eq!(farm.ended(), [("go to bed", Ending::Done)]);
}

#[test]
fn a_sleeper_that_is_woken_is_told_so() {
    let mut farm = Farm::new();
    farm.change(Step::finish);
    farm.pass(1);
    farm.change(|farmer: &mut Farmer| farmer.mood = Mood::VeryAfraid);
    farm.change(Step::think_now);
    farm.pass(1);
    assert_eq!(
        (farm.ended()[1], farm.speed()),
        (("sleep", Ending::Outranked), Some(9.0))
    );
    assert!(farm.get::<Sleep>().is_none());
    assert!(
        farm.brain()
            .why("rest")
            .unwrap()
            .starts_with("rest is outscored by flee")
    );
}

#[test]
fn a_bool_is_a_fact_that_plans_change() {
    let mut farm = Farm::new();
    farm.change(|farmer: &mut Farmer| farmer.hands_full = true);
    farm.change(|brain: &mut Brain<Verb>| brain.mind_mut().replan());
    farm.until(|farm| {
        let is_dropping = farm.get::<Drop>().is_some();
        if !is_dropping && farm.brain().plan().count() == 3 {
            farm.change(Step::finish);
        }
        is_dropping
    });
    farm.change(|farmer: &mut Farmer| farmer.hands_full = false);
    farm.pass(3);
    assert_eq!(farm.ended().last(), Some(&("put down", Ending::CameTrue)));
}

#[test]
fn a_step_starts_again_for_another_target_and_fails_with_none() {
    let mut farm = Farm::new();
    let hay = farm.app.world_mut().spawn(Transform::default()).id();
    farm.change(|farmer: &mut Farmer| farmer.bed = Some(hay.into()));
    farm.pass(3);
    assert_eq!(farm.get::<Step>().unwrap().entity(), Some(hay));
    farm.app.world_mut().despawn(hay);
    farm.pass(3);
    assert_eq!(
        farm.ended(),
        [
            ("go to bed", Ending::Retargeted),
            ("go to bed", Ending::Failed)
        ]
    );
    assert_eq!(farm.speed(), None);
}

#[test]
fn a_task_ends_its_step_and_is_cancelled_with_it() {
    let mut farm = Farm::new();
    farm.change(|step: &mut Step| step.run(async { true }));
    farm.until(|farm| farm.get::<Sleep>().is_some());
    let token = Arc::new(());
    let held = token.clone();
    farm.change(|step: &mut Step| {
        step.run(
            async move { std::future::pending::<bool>().await && Arc::strong_count(&held) > 0 },
        )
    });
    farm.change(|farmer: &mut Farmer| farmer.mood = Mood::VeryAfraid);
    farm.until(|_| Arc::strong_count(&token) == 1);
}

#[test]
fn a_brain_that_goes_ends_its_step() {
    let mut farm = Farm::new();
    farm.him().remove::<Brain<Verb>>();
    farm.pass(1);
    assert_eq!(
        (farm.ended(), farm.speed()),
        (vec![("go to bed", Ending::Dropped)], None)
    );

    let mut farm = Farm::new();
    farm.him().despawn();
    farm.pass(1);
    assert_eq!(farm.ended(), [("go to bed", Ending::Dropped)]);
}

#[test]
fn an_observer_may_despawn_whoever_has_ended_a_step() {
    let mut farm = Farm::new();
    farm.him()
        .observe(|ended: On<StepEnded<Verb>>, mut commands: Commands| {
            commands.entity(ended.entity).try_despawn()
        });
    farm.change(Step::finish);
    farm.pass(2);
    assert!(farm.get::<Farmer>().is_none());
}

#[test]
fn a_brain_reads_the_stool_that_it_has_chosen_and_not_the_nearest() {
    #[derive(Component, Beliefs)]
    struct Guest {
        #[target]
        stool: Vec<(Entity, Stool)>,
    }

    #[derive(Beliefs)]
    struct Stool {
        comfort: f32,
    }

    let mut farm = Farm::with_assets("assets".as_ref());
    farm.app.add_plugins(MindPlugin::<Guest, Verb>::default());
    let rules = farm.add_rules(
        r#"(
        facts: [(name: "seated")],
        vars: [(name: "ease", max: 5)],
        goals: [(name: "sit", wants: [Is("seated")], for_each: "stool", factors: [("stool.comfort", Linear(0, 1))])],
        actions: [(name: "sit", verb: Sleep, target: "stool", effects: [Set("seated")])],
    )"#,
    );
    let world = farm.app.world_mut();
    let stool = [(1.0, 0.1), (9.0, 0.9)].map(|(x, comfort)| {
        (
            world.spawn(Transform::from_xyz(x, 0.0, 0.0)).id(),
            Stool { comfort },
        )
    });
    farm.farmer = world
        .spawn((
            Guest {
                stool: stool.into(),
            },
            Brain::new(rules),
        ))
        .id();
    farm.pass(2);
    farm.change(|brain: &mut Brain<Verb>| brain.set("ease", 7.0).unwrap());
    assert_eq!(
        (farm.reads("stool.comfort"), farm.reads("ease")),
        (0.9, 5.0)
    );
}

#[test]
fn a_belief_cannot_be_set_through_the_brain_since_the_next_thought_would_undo_that() {
    let mut farm = Farm::new();
    farm.change(|brain: &mut Brain<Verb>| {
        assert!(
            brain
                .set("fatigue", 0.0)
                .unwrap_err()
                .to_string()
                .contains("is not one of the `vars`")
        );
    });
}

#[test]
fn a_finished_step_counts_though_the_game_takes_its_plan_away_at_once() {
    let mut farm = Farm::under(&rules_with_vars());
    farm.change(Step::finish);
    farm.change(|brain: &mut Brain<Verb>| brain.mind_mut().replan());
    farm.pass(1);
    assert_eq!(
        (farm.ended(), farm.reads("walks")),
        (vec![("go to bed", Ending::Done)], 1.0)
    );
}

#[test]
fn a_goal_that_is_taken_away_takes_its_parts() {
    let doze = r#"goals: [(name: "doze", wants: [Is("in_bed")], weight: 0.1, part_of: "rest"),"#;
    let mut farm = Farm::under(&RULES.replace("goals: [", doze));
    farm.change(|brain: &mut Brain<Verb>| {
        let mut repertoire = brain.mind().repertoire().clone();
        repertoire.goals.set(brain.mind().goal().unwrap(), false);
        brain.mind_mut().set_repertoire(repertoire);
    });
    farm.pass(3);
    assert_eq!((farm.brain().goal(), farm.speed()), (None, None));
}

#[test]
fn a_brain_gives_what_its_action_says() {
    let farm = Farm::under(&RULES.replace("cost_per_distance: 1,", r#"says: "Good night","#));
    assert_eq!(farm.brain().says(), Some("Good night"));
}
