//! What a finished step `does`, when that can fail or is left to chance.

use bevy::prelude::*;
use bevy_ironwill::prelude::*;

use crate::farm::{Farm, Farmer, Verb, rules_with_vars};

const COUNT_THE_WALK: &str = r#"Change("walks", 1)"#;

#[test]
fn a_finished_step_that_cannot_be_paid_for_ends_as_failed() {
    let mut farm = Farm::under(&rules_with_vars().replace(COUNT_THE_WALK, r#"Spend("walks", 1)"#));
    farm.change(Step::finish);
    farm.pass(1);
    assert_eq!(farm.ended(), [("go to bed", Ending::Failed)]);
}

/// Whether each of many farmers has counted a walk that counts half the time.
fn luck(prepare: fn(Brain<Verb>) -> Brain<Verb>) -> Vec<bool> {
    let mut farm = Farm::with_assets("assets".as_ref());
    let chance = format!("Chance(0.5, [{COUNT_THE_WALK}])");
    let rules = farm.add_rules(&rules_with_vars().replace(COUNT_THE_WALK, &chance));
    let beliefs = farm.get::<Farmer>().unwrap().clone();
    let farmers = [(); 24].map(|()| {
        let farmer = (beliefs.clone(), prepare(Brain::new(rules.clone())));
        farm.app.world_mut().spawn(farmer).id()
    });
    farm.pass(2);
    for farmer in farmers {
        let world = farm.app.world_mut();
        world.get_mut::<Step>(farmer).unwrap().finish();
    }
    farm.pass(1);
    let has_counted = |farmer: Entity| {
        let brain = farm.app.world().get::<Brain<Verb>>(farmer).unwrap();
        brain.get("walks").unwrap() > 0.0
    };
    farmers.map(has_counted).into()
}

#[test]
fn each_brain_has_its_own_luck_and_the_same_in_every_run() {
    let own = luck(|brain| brain);
    assert!(own.contains(&true) && own.contains(&false));
    assert_eq!(own, luck(|brain| brain));
    let shared = luck(|brain| brain.with_seed(7));
    assert!(shared.iter().all(|&lucky| lucky == shared[0]));
}
