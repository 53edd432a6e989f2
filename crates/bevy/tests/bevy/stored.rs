//! Brains that a release has serialised.

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;
use bevy::reflect::serde::ReflectDeserializer;
use bevy_ironwill::prelude::*;
use serde::de::DeserializeSeed;

use crate::farm::{Farm, Farmer, Sleep, Verb};

/// The files stay in the repository, so a test of the package is told where that is.
const FOLDER: &str = match option_env!("IRONWILL_STORED_2") {
    Some(folder) => folder,
    None => concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/2"),
};
/// The bed of the lazy farmer in those files, who has slept in it for five seconds.
const BED: u64 = 4_294_967_259;

/// A farm with the stored farmer, for each way in which he was stored.
fn farms() -> [Farm; 3] {
    ["brain.ron", "brain.reflect.ron", "brain.postcard"].map(|name| {
        let mut farm = Farm::with_assets(FOLDER.as_ref());
        let bytes = std::fs::read(format!("{FOLDER}/{name}")).unwrap();
        let mut brain: Brain<Verb> = match name {
            "brain.ron" => ron::de::from_bytes(&bytes).unwrap(),
            "brain.postcard" => postcard::from_bytes(&bytes).unwrap(),
            _ => {
                let types = farm.app.world().resource::<AppTypeRegistry>().read();
                let mut text = ron::Deserializer::from_bytes(&bytes).unwrap();
                Brain::from_reflect(
                    &*ReflectDeserializer::new(&types)
                        .deserialize(&mut text)
                        .unwrap(),
                )
                .unwrap()
            }
        };
        MapEntities::map_entities(&mut brain, &mut (Entity::from_bits(BED), farm.bed));
        farm.him().insert(brain);
        farm
    })
}

#[test]
fn a_released_brain_opens_whole_and_goes_on() {
    for mut farm in farms() {
        farm.until(|farm| farm.brain().goal().is_some());
        assert!(
            farm.get::<Sleep>().is_some() && farm.get::<Step>().unwrap().entity() == Some(farm.bed)
        );
        let mind = farm.brain().mind();
        assert_eq!(
            (Vec::from_iter(farm.brain().plan()), mind.searches()),
            (vec!["go to bed", "sleep"], 1)
        );
        assert!(
            (mind.ranking()[0].score - (0.8 * 2.0 + 0.5) * 1.15).abs() < 0.001,
            "he is lazy, and told to rest"
        );
        assert_eq!(
            [farm.reads("hunger"), farm.reads("naps"), farm.reads("away")],
            [0.76, 3.0, 5.0]
        );
        farm.change(Step::finish);
        farm.pass(1);
        assert_eq!(
            (farm.ended(), farm.reads("naps")),
            (vec![("sleep", Ending::Done)], 4.0)
        );
    }
}

#[test]
fn a_released_sleeper_walks_to_a_bed_that_is_not_his_old_one() {
    for mut farm in farms() {
        let far = farm
            .app
            .world_mut()
            .spawn(Transform::from_xyz(30.0, 0.0, 0.0))
            .id();
        farm.change(|farmer: &mut Farmer| farmer.bed = Some(far.into()));
        farm.until(|farm| farm.brain().goal().is_some());
        assert_eq!(farm.brain().action(), Some("go to bed"));
    }
}
