//! The sensor for a target that an effect has told the unit to remember.

use bevy_app::App;
use ironwill_map::Footprint;
use ironwill_mind::Mistake;
use ironwill_rules::{Arguments, Tables, Thing, not_negative};
use serde::Deserialize;

use super::Search;
use super::enemies::ENEMY_MEASURES;
use crate::state::{Aim, RememberedTarget};
use crate::tick::sense::AddSensor;

pub(super) fn plugin(app: &mut App) {
    let traits = app.add_sensor("Memory", |search, arguments| search.memory(arguments));
    traits.is_memory = true;
    traits.provides = ENEMY_MEASURES;
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Memory {
    seconds: Option<f32>,
    #[serde(default)]
    place: bool,
}

impl Arguments for Memory {
    type Written = Self;

    fn compile(written: Self, _: &Tables) -> Result<Self, Mistake> {
        not_negative(written.seconds.unwrap_or(0.0))?;
        Ok(written)
    }
}

impl Search<'_> {
    fn memory(&mut self, &Memory { seconds, place }: &Memory) -> Option<Aim> {
        let recalled = self.board.rule_memory.recall(self.target)?;
        let is_fresh =
            seconds.is_none_or(|seconds| self.senses.now.since(recalled.since) < seconds);
        let aim = if place {
            Some(Aim::ground(recalled.place.centre, recalled.since))
        } else {
            self.current_state(recalled)
        };
        let aim = aim.filter(|_| is_fresh);
        self.board.rule_memory.remember(
            self.target,
            aim.map(|aim| RememberedTarget {
                place: aim.place,
                ..recalled
            }),
        );
        aim
    }

    /// The remembered thing's present state, as far as the unit knows. `None` if it knows that the
    /// thing is gone.
    fn current_state(
        &self,
        RememberedTarget {
            thing,
            place,
            since,
        }: RememberedTarget,
    ) -> Option<Aim> {
        let senses = self.senses;
        let world = senses.world;
        if let Some(contact) = self.board.memory.contact(thing) {
            return Some(self.contact_aim(contact));
        }
        let remembered = Aim::at(thing, place, since);
        match thing {
            Thing::Unit(id) => {
                let indexed = world.spatial_index.unit(id);
                let visible = !indexed.hidden && senses.sees(indexed.at);
                let is_heard = world
                    .spatial_index
                    .are_allies(indexed.team, senses.unit.team)
                    && indexed.at.distance(self.at) <= self.report_range();
                let observed = Aim {
                    visible,
                    health: indexed.health,
                    ..Aim::at(thing, Footprint::point(indexed.at), senses.now)
                };
                if visible || is_heard {
                    indexed.is_alive().then_some(observed)
                } else {
                    Some(remembered)
                }
            }
            Thing::Building(id) => {
                let building = &world.buildings[id];
                let is_known = world
                    .spatial_index
                    .are_allies(building.team, senses.unit.team)
                    || senses.notices(place);
                if is_known {
                    building.stands().then(|| self.building_aim(id))
                } else {
                    Some(remembered)
                }
            }
            Thing::Deposit(id) => (!senses.has_seen_empty(id)).then(|| self.deposit_aim(id)),
            Thing::Pickup(id) => senses.believes_in_pickup(id).then_some(remembered),
            Thing::Ground(_) => Some(remembered),
        }
    }
}
