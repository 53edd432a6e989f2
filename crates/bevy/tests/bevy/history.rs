//! A farmer's decisions, his reasons, and pausing on them.

use bevy::prelude::*;
use bevy_ironwill::mind::Beliefs as _;
use bevy_ironwill::prelude::*;

use crate::farm::{Farm, Farmer, Mood, RULES, Verb};

fn frighten(farm: &mut Farm) {
    farm.change(|farmer: &mut Farmer| (farmer.mood, farmer.fatigue) = (Mood::VeryAfraid, 0.3));
    farm.pass(5);
}

/// He is on the way to a bed with a name, and keeps a history.
fn bound_for_the_hammock() -> Farm {
    let mut farm = Farm::with_assets("assets".as_ref());
    let world = farm.app.world_mut();
    world.entity_mut(farm.bed).insert(Name::new("Hammock"));
    let rules = farm.add_rules(RULES);
    farm.him().insert(Brain::new(rules).with_history(10));
    farm.pass(5);
    farm
}

#[test]
fn a_history_is_off_until_asked_for_and_has_the_beliefs_of_each_moment() {
    assert!(Farm::new().brain().history().is_none());
    let mut farm = bound_for_the_hammock();
    frighten(&mut farm);
    let decisions = Vec::from_iter(farm.brain().history().unwrap().decisions());
    let [rest, flee] = decisions[..] else {
        panic!("{decisions:?}")
    };
    assert_eq!(rest.candidate.as_ref().unwrap().name, "Hammock");
    assert!(flee.takes_up("flee") && flee.dropped.as_ref().unwrap().goal == "rest");
    let measures = &farm.brain().rules().unwrap().vocabulary().measures;
    let fatigue = measures.find("fatigue").unwrap();
    assert_eq!(
        [rest.beliefs.measure(fatigue), flee.beliefs.measure(fatigue)],
        [0.8, 0.3]
    );
}

#[test]
fn reasons_call_a_candidate_by_its_name() {
    let farm = bound_for_the_hammock();
    let why = farm.brain().why("rest").unwrap();
    assert!(why.ends_with("Its bed is Hammock."), "{why}");
    let names = |entity: Entity| farm.app.world().get::<Name>(entity);
    assert_eq!(
        farm.brain().why_that("bed", names).unwrap(),
        "Hammock is the only one that will do."
    );
}

#[test]
fn the_game_pauses_when_the_goal_is_taken_up_and_not_for_one_that_is_held() {
    let goal = |name: &str| PauseOn::Goal(name.to_owned());
    let is_paused = |farm: &Farm| farm.app.world().resource::<Time<Virtual>>().is_paused();
    for (decisions, pauses) in [
        (goal("flee"), true),
        (PauseOn::AnyGoal, true),
        (goal("rest"), false),
    ] {
        let mut farm = Farm::new();
        farm.change(|brain: &mut Brain<Verb>| brain.pause_on(decisions));
        farm.pass(5);
        assert!(!is_paused(&farm));
        frighten(&mut farm);
        assert_eq!(
            (is_paused(&farm), farm.brain().goal()),
            (pauses, Some("flee"))
        );
    }
}
