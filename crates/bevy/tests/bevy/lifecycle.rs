//! Entities that are paused, disabled, cloned and taken apart.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_ironwill::prelude::*;

use crate::farm::{Farm, Farmer, Paused, RULES, Sleep, Verb, Walk, rules_with_vars};

#[test]
fn nobody_ages_while_minds_are_paused() {
    let mut farm = Farm::under(&rules_with_vars());
    farm.app.insert_resource(Paused);
    farm.pass(3000);
    farm.app.world_mut().remove_resource::<Paused>();
    farm.pass(1);
    assert_eq!(farm.reads("age"), 0.1);
}

#[test]
fn nobody_ages_while_disabled_or_out_of_his_body() {
    let mut farm = Farm::under(&rules_with_vars());
    farm.him().insert(Disabled);
    farm.pass(100);
    let brain = farm
        .him()
        .remove::<Disabled>()
        .take::<Brain<Verb>>()
        .unwrap();
    farm.pass(100);
    farm.him().insert(brain);
    farm.pass(1);
    assert_eq!(farm.reads("age"), 0.1);
}

#[test]
fn a_clone_walks_at_once_and_ends_its_own_steps() {
    let mut farm = Farm::new();
    let original = farm.farmer;
    farm.farmer = farm.him().clone_and_spawn();
    assert_eq!(
        (farm.speed(), farm.get::<Step>().unwrap().entity()),
        (Some(2.0), Some(farm.bed))
    );
    farm.change(Step::finish);
    farm.pass(3);
    assert!(farm.get::<Sleep>().is_some() && farm.app.world().get::<Walk>(original).is_some());
    assert_eq!(farm.ended(), [("go to bed", Ending::Done)]);
}

#[test]
fn a_brain_that_is_taken_and_inserted_again_starts_its_step_again() {
    let mut farm = Farm::new();
    let brain = farm.him().take::<Brain<Verb>>().unwrap();
    assert_eq!(farm.speed(), None);
    farm.him().insert(brain);
    farm.pass(3);
    assert_eq!(
        (farm.speed(), farm.ended()),
        (Some(2.0), vec![("go to bed", Ending::Dropped)])
    );
}

#[test]
fn a_brain_that_is_taken_after_a_finish_goes_on_to_its_next_step() {
    let mut farm = Farm::under(&rules_with_vars());
    farm.change(Step::finish);
    let brain = farm.him().take::<Brain<Verb>>().unwrap();
    farm.him().insert(brain);
    farm.pass(1);
    assert_eq!(
        (farm.brain().action(), farm.reads("walks")),
        (Some("sleep"), 1.0)
    );
    assert_eq!(farm.ended(), [("go to bed", Ending::Done)]);
}

#[test]
fn a_clone_that_replaces_its_original_takes_the_step_over() {
    let mut farm = Farm::under(&RULES.replace(
        "goals: [",
        r#"personalities: [(name: "keen", weights: {"rest": 2})], goals: ["#,
    ));
    farm.change(|walk: &mut Walk| walk.speed = 0.5);
    let keen = farm.brain().clone().with_personality("keen");
    farm.him().insert(keen);
    farm.pass(3);
    assert_eq!((farm.speed(), farm.ended()), (Some(0.5), vec![]));
    assert!(farm.brain().mind().ranking()[0].score > 1.6);
}

#[test]
fn an_older_brain_that_is_assigned_brings_its_step_back() {
    let mut farm = Farm::new();
    let walking = farm.brain().clone();
    farm.change(Step::finish);
    farm.pass(1);
    farm.change(|brain: &mut Brain<Verb>| *brain = walking);
    farm.pass(1);
    assert_eq!(
        (farm.speed(), farm.ended()[1]),
        (Some(2.0), ("sleep", Ending::Dropped))
    );
    assert!(farm.get::<Sleep>().is_none());
}

#[test]
fn one_who_is_spawned_disabled_thinks_once_he_is_enabled() {
    let mut farm = Farm::with_assets("assets".as_ref());
    let rules = farm.add_rules(RULES);
    let beliefs = farm.get::<Farmer>().unwrap().clone();
    farm.farmer = farm
        .app
        .world_mut()
        .spawn((beliefs, Brain::new(rules), Disabled))
        .id();
    farm.pass(5);
    assert_eq!(farm.speed(), None);
    farm.him().remove::<Disabled>();
    farm.pass(2);
    assert_eq!(farm.speed(), Some(2.0));
}

#[test]
fn systems_see_the_step_of_a_disabled_clone_start_once_he_is_enabled() {
    let mut farm = Farm::new();
    farm.him().insert(Disabled);
    let arrive = |mut steps: Query<&mut Step, Added<Walk>>| {
        steps.iter_mut().for_each(|mut step| step.finish())
    };
    farm.app
        .add_systems(Update, arrive.in_set(MindSystems::Act));
    farm.farmer = farm.him().clone_and_spawn();
    farm.pass(3);
    farm.him().remove::<Disabled>();
    farm.pass(2);
    assert_eq!(farm.ended(), [("go to bed", Ending::Done)]);
}

#[test]
fn despawning_one_who_is_disabled_ends_his_step_for_his_own_observers_too() {
    #[derive(Resource)]
    struct Heard;

    let mut farm = Farm::new();
    farm.him()
        .observe(|_: On<StepEnded<Verb>>, mut commands: Commands| commands.insert_resource(Heard));
    farm.him().insert(Disabled);
    farm.him().despawn();
    assert_eq!(farm.ended(), [("go to bed", Ending::Dropped)]);
    assert!(farm.app.world().contains_resource::<Heard>());
}

#[test]
fn a_step_whose_verb_the_game_removes_ends_and_is_planned_again() {
    let mut farm = Farm::new();
    farm.him().remove::<Walk>();
    assert_eq!(
        (farm.brain().action(), farm.ended()),
        (None, vec![("go to bed", Ending::Dropped)])
    );
    farm.pass(3);
    assert_eq!(farm.speed(), Some(2.0));
}

#[test]
fn a_brain_without_beliefs_ends_its_step_and_waits_for_them() {
    let mut farm = Farm::new();
    let beliefs = farm.him().take::<Farmer>().unwrap();
    farm.pass(3);
    assert_eq!(
        (farm.speed(), farm.ended()),
        (None, vec![("go to bed", Ending::Dropped)])
    );
    farm.him().insert(beliefs);
    farm.pass(1);
    assert_eq!(farm.speed(), Some(2.0));
}

#[test]
fn a_brain_never_reads_other_beliefs_as_those_that_its_rules_were_made_for() {
    #[derive(Component, Beliefs)]
    struct Cat {
        lives: u8,
    }

    let mut farm = Farm::new();
    farm.app.add_plugins(MindPlugin::<Cat, Verb>::default());
    farm.him().remove::<Farmer>().insert(Cat { lives: 9 });
    farm.pass(5);
    assert_eq!((farm.reads("fatigue"), farm.speed()), (0.8, None));
}
