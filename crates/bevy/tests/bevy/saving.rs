//! Brains that are saved at awkward moments.

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;
use bevy_ironwill::prelude::*;

use crate::farm::{Farm, Farmer, RULES, Sleep, Verb, rules_with_vars};

/// The farmer's brain by way of a format with field names, and by one without. Something follows it
/// in the file.
fn saves(farm: &Farm) -> [Brain<Verb>; 2] {
    let game = (farm.brain(), 7u8);
    let games: [(Brain<Verb>, u8); 2] = [
        ron::from_str(&ron::to_string(&game).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_stdvec(&game).unwrap()).unwrap(),
    ];
    assert!(games.iter().all(|game| game.1 == 7));
    games.map(|game| game.0)
}

/// Other apps with what has been saved of `farm`. They have yet to run.
fn loaded(farm: &Farm, rules: &str) -> [Farm; 2] {
    saves(farm).map(|mut brain| {
        let mut new = Farm::with_assets("assets".as_ref());
        MapEntities::map_entities(&mut brain, &mut (farm.bed, new.bed));
        let rules = new.add_rules(rules);
        new.him().insert(brain.with_rules(rules));
        new
    })
}

#[test]
fn a_loaded_sleeper_walks_to_a_bed_that_is_not_his_old_one() {
    let mut farm = Farm::new();
    farm.change(Step::finish);
    farm.pass(1);
    for mut farm in loaded(&farm, RULES) {
        let far = farm
            .app
            .world_mut()
            .spawn(Transform::from_xyz(30.0, 0.0, 0.0))
            .id();
        farm.change(|farmer: &mut Farmer| farmer.bed = Some(far.into()));
        farm.pass(2);
        assert_eq!(
            (farm.brain().action(), farm.get::<Step>().unwrap().entity()),
            (Some("go to bed"), Some(far))
        );
    }
}

#[test]
fn a_save_in_the_frame_of_a_finish_keeps_the_finish() {
    let mut farm = Farm::under(&rules_with_vars());
    farm.change(Step::finish);
    for mut farm in loaded(&farm, &rules_with_vars()) {
        farm.pass(2);
        assert!(farm.get::<Sleep>().is_some() && farm.speed().is_none());
        assert_eq!(
            (farm.ended(), farm.reads("walks")),
            (vec![("go to bed", Ending::Done)], 1.0)
        );
    }
}

#[test]
fn a_saved_finish_counts_under_rules_that_take_its_plan_away() {
    let mut farm = Farm::under(&rules_with_vars());
    farm.change(Step::finish);
    for mut farm in loaded(
        &farm,
        &rules_with_vars().replace(r#", Not("hands_full")"#, ""),
    ) {
        farm.pass(2);
        assert_eq!(
            (farm.ended(), farm.reads("walks")),
            (vec![("go to bed", Ending::Done)], 1.0)
        );
    }
}

#[test]
fn a_save_in_the_frame_of_a_failure_keeps_the_failure() {
    let mut farm = Farm::under(&rules_with_vars());
    farm.change(Step::fail);
    for mut farm in loaded(&farm, &rules_with_vars()) {
        farm.pass(2);
        assert_eq!(
            (farm.ended(), farm.reads("walks")),
            (vec![("go to bed", Ending::Failed)], 0.0)
        );
        assert_eq!(farm.brain().mind().searches(), 2);
    }
}

#[test]
fn a_finish_that_is_saved_and_loaded_on_the_spot_comes_once() {
    let mut farm = Farm::under(&rules_with_vars());
    let rules = farm.add_rules(&rules_with_vars());
    farm.change(Step::finish);
    let [brain, _] = saves(&farm);
    farm.him().insert(brain.with_rules(rules));
    farm.pass(3);
    assert_eq!(
        (farm.ended(), farm.reads("walks")),
        (vec![("go to bed", Ending::Done)], 1.0)
    );
    assert_eq!(farm.brain().action(), Some("sleep"));
}

#[test]
fn a_save_between_two_thoughts_loses_no_time() {
    let mut farm = Farm::under(&rules_with_vars());
    farm.app.insert_resource(Thinking {
        every: 100.0,
        ..default()
    });
    farm.pass(20);
    for mut farm in loaded(&farm, &rules_with_vars()) {
        farm.pass(2);
        assert_eq!(farm.reads("age"), 2.1);
    }
}

#[test]
fn a_loaded_sleeper_sleeps_on_in_a_bed_that_was_spawned_anew_in_the_same_place() {
    let mut farm = Farm::new();
    farm.change(Step::finish);
    farm.pass(1);
    for mut farm in loaded(&farm, RULES) {
        let anew = farm.app.world_mut().entity_mut(farm.bed).clone_and_spawn();
        farm.app.world_mut().despawn(farm.bed);
        farm.change(|farmer: &mut Farmer| farmer.bed = Some(anew.into()));
        farm.pass(2);
        assert_eq!(
            (farm.brain().action(), farm.get::<Step>().unwrap().entity()),
            (Some("sleep"), Some(anew))
        );
    }
}
