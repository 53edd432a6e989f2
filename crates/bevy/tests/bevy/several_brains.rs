//! A farmer with one brain for his body and one for his tongue.

use bevy::prelude::*;
use bevy_ironwill::prelude::*;

use crate::farm::{Farm, Farmer, Verb};

pub const TALK: &str = r#"(
    facts: [(name: "ready"), (name: "heard")],
    goals: [(name: "chat", wants: [Is("heard")])],
    actions: [
        (name: "hum", verb: Hum, effects: [Set("ready")]),
        (name: "sing", verb: Sing, needs: [Is("ready")], effects: [Set("heard")]),
    ],
)"#;

#[derive(Verbs, Clone, serde::Deserialize)]
pub enum Speech {
    Hum,
    Sing,
}

fn humming_on_the_way_to_bed() -> Farm {
    let mut farm = Farm::with_assets("assets".as_ref());
    farm.app
        .add_plugins(MindPlugin::<Farmer, Speech>::default());
    let talk = farm
        .app
        .world_mut()
        .resource_mut::<Assets<_>>()
        .add(MindRules::<Speech>::from_ron(TALK).unwrap());
    let rules = farm.add_rules(crate::farm::RULES);
    farm.him().insert((Brain::new(talk), Brain::new(rules)));
    farm.pass(2);
    farm
}

fn doing(farm: &Farm) -> (Option<&str>, Option<&str>) {
    (
        farm.get::<Brain<Verb>>().and_then(Brain::action),
        farm.get::<Brain<Speech>>().and_then(Brain::action),
    )
}

#[test]
fn each_brain_runs_and_ends_steps_of_its_own() {
    let mut farm = humming_on_the_way_to_bed();
    assert!(farm.get::<Hum>().is_some() && farm.speed().is_some());
    let step = farm.get::<Step>().unwrap();
    assert_eq!(
        (step.entity(), step.of::<Speech>().unwrap().entity()),
        (Some(farm.bed), None)
    );
    farm.change(|step: &mut Step| step.of_mut::<Speech>().unwrap().finish());
    farm.pass(1);
    assert_eq!(doing(&farm), (Some("go to bed"), Some("sing")));
    farm.change(Step::finish);
    farm.pass(1);
    assert_eq!(doing(&farm), (Some("sleep"), Some("sing")));
}

#[test]
fn one_brain_goes_on_when_the_other_is_removed() {
    let mut farm = humming_on_the_way_to_bed();
    farm.him().remove::<Brain<Verb>>();
    farm.change(Step::finish);
    farm.pass(1);
    assert_eq!(
        (doing(&farm), farm.ended()),
        ((None, Some("sing")), vec![("go to bed", Ending::Dropped)])
    );
}

#[test]
fn one_brain_goes_on_when_the_other_is_removed_with_all_that_it_requires() {
    let mut farm = humming_on_the_way_to_bed();
    farm.him().remove_with_requires::<Brain<Speech>>();
    farm.pass(1);
    farm.change(Step::finish);
    farm.pass(1);
    assert!(farm.get::<Hum>().is_none());
    assert_eq!(doing(&farm), (Some("sleep"), None));
}
