//! Two farmers and one bed.

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;
use bevy_ironwill::prelude::*;

use crate::farm::{Farm, Farmer, Mood, RULES, Verb, Walk};

fn rules() -> String {
    RULES.replace("verb: Sleep,", r#"verb: Sleep, claims: [(target: "bed")],"#)
}

/// Another farmer who wants the same bed.
fn spawn_rival(farm: &mut Farm, brain: Brain<Verb>) -> Entity {
    let beliefs = farm.get::<Farmer>().unwrap().clone();
    let rival = (beliefs, Transform::default(), brain);
    farm.app.world_mut().spawn(rival).id()
}

fn claimants(farm: &Farm) -> Vec<Entity> {
    let claims = farm.app.world().resource::<Claims>();
    claims.on(farm.bed).map(|(who, _)| who).collect()
}

fn walks(farm: &Farm, who: Entity) -> bool {
    farm.app.world().get::<Walk>(who).is_some()
}

#[test]
fn the_first_has_the_bed_and_the_other_neither_starts_nor_ends_a_step() {
    let mut farm = Farm::with_assets("assets".as_ref());
    let rules = farm.add_rules(&rules());
    farm.him().insert(Brain::new(rules.clone()));
    let rival = spawn_rival(&mut farm, Brain::new(rules));
    farm.pass(10);
    assert!(walks(&farm, farm.farmer) && !walks(&farm, rival));
    assert_eq!(
        (claimants(&farm), farm.ended()),
        (vec![farm.farmer], vec![])
    );

    farm.change(|farmer: &mut Farmer| farmer.mood = Mood::VeryAfraid);
    farm.pass(100);
    assert_eq!(claimants(&farm), [rival]);
}

#[test]
fn a_claim_ends_with_the_brain_or_the_beliefs() {
    let removals: [fn(&mut Farm); 2] = [
        |farm| _ = farm.him().remove::<Brain<Verb>>(),
        |farm| _ = farm.him().remove::<Farmer>(),
    ];
    for remove in removals {
        let mut farm = Farm::under(&rules());
        assert_eq!(claimants(&farm), [farm.farmer]);
        remove(&mut farm);
        farm.pass(1);
        assert!(claimants(&farm).is_empty());
    }
}

#[test]
fn a_clone_keeps_the_bed_only_in_place_of_its_original() {
    let mut farm = Farm::under(&rules());
    let clone = farm.brain().clone();
    farm.him().insert(clone.clone());
    let rival = spawn_rival(&mut farm, clone);
    farm.pass(3);
    assert!(walks(&farm, farm.farmer) && !walks(&farm, rival));
    assert_eq!(
        (claimants(&farm), farm.ended()),
        (vec![farm.farmer], vec![])
    );
}

#[test]
fn a_loaded_farmer_has_his_bed_before_a_newcomer_thinks() {
    let old = Farm::under(&rules());
    let mut brain: Brain<Verb> = ron::from_str(&ron::to_string(old.brain()).unwrap()).unwrap();
    let mut farm = Farm::with_assets("assets".as_ref());
    MapEntities::map_entities(&mut brain, &mut (old.bed, farm.bed));
    let rules = farm.add_rules(&rules());
    let rival = spawn_rival(&mut farm, Brain::new(rules.clone()));
    farm.him().insert(brain.with_rules(rules));
    farm.pass(2);
    assert!(walks(&farm, farm.farmer) && !walks(&farm, rival));
    assert_eq!(claimants(&farm), [farm.farmer]);
}
