//! The sensor for a target that is remembered: an effect fills it, or another target does.

use bevy_app::App;
use ironwill_map::Footprint;
use ironwill_mind::Mistake;
use ironwill_rules::{Arguments, CallTraits, MindRules, Minds, Tables, Thing, not_negative};
use serde::Deserialize;

use super::Search;
use super::enemies::ENEMY_MEASURES;
use crate::state::{Aim, Group, RememberedTarget};
use crate::tick::sense::sensors::finder::Sensing;
use crate::tick::sense::{AddSensor, add_sensor_of};

pub(super) fn plugin(app: &mut App) {
    let declare = |traits: &mut CallTraits| {
        traits
            .about(
                "The thing or the place that was last remembered, until its time runs out or \
                 it is known to be gone. It follows a thing as far as the mind knows of it.",
            )
            .arguments(&[
                (
                    "seconds",
                    "How long the memory lasts after the effect `Remember` has filled it, and \
                     for ever unless given.",
                ),
                (
                    "place",
                    "Whether the memory stays where the thing was and does not follow it. It \
                     is false unless given.",
                ),
            ]);
        (traits.is_memory, traits.provides) = (true, ENEMY_MEASURES);
    };
    declare(app.add_sensor("Memory", |search, memory| {
        search.memory(memory, &search.senses.rules.mind, Search::current_state)
    }));
    for kind in Minds::GROUPS.kinds() {
        declare(add_sensor_of(app, kind, "Memory", |search, memory| {
            search.memory(memory, search.senses.mind_rules(), |search, recalled| {
                search.senses.current_state(recalled)
            })
        }));
    }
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

impl<S> Search<'_, S> {
    fn memory(
        &mut self,
        &Memory { seconds, place }: &Memory,
        rules: &MindRules,
        current_state: impl Fn(&Self, RememberedTarget) -> Option<Aim>,
    ) -> Option<Aim> {
        let entry = rules
            .memories
            .iter()
            .find(|entry| entry.target == self.target);
        let source = entry.and_then(|entry| self.board.aim(entry.of?));
        let recalled = source
            .map(|aim| RememberedTarget {
                thing: aim.thing,
                place: aim.place,
                since: self.now,
            })
            .or_else(|| self.board.rule_memory.recall(self.target))?;
        let seconds = seconds.or(entry.map(|entry| entry.seconds));
        let is_fresh = seconds.is_none_or(|seconds| self.now.since(recalled.since) < seconds);
        let aim = if place {
            Some(Aim::ground(recalled.place.centre, recalled.since))
        } else {
            current_state(self, recalled)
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
}

impl Group<'_> {
    /// The remembered thing's present state, as far as the team knows. `None` if it knows that the
    /// thing is gone.
    fn current_state(
        &self,
        RememberedTarget {
            thing,
            place,
            since,
        }: RememberedTarget,
    ) -> Option<Aim> {
        let (world, knowledge) = (&self.world, &self.team.knowledge);
        if let Some(contact) = knowledge.contact(thing) {
            return Some(self.contact_aim(contact));
        }
        let is_ours = |team| world.spatial_index.are_allies(team, self.team_id());
        let remembered = Aim::at(thing, place, since);
        match thing {
            Thing::Unit(id)
                if let unit = world.spatial_index.unit(id)
                    && is_ours(unit.team) =>
            {
                unit.is_alive().then(|| Aim {
                    health: unit.health,
                    ..Aim::at(thing, Footprint::point(unit.at), self.now)
                })
            }
            Thing::Building(id) if is_ours(world.buildings[id].team) => {
                world.stands(thing).then_some(remembered)
            }
            Thing::Deposit(id) => knowledge.deposit(id).and(Some(remembered)),
            Thing::Pickup(id) => knowledge.pickup(id).and(Some(remembered)),
            _ => Some(remembered),
        }
    }
}

impl Search<'_> {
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
                let visible = indexed.is_plain_to(senses.body.attributes.detection)
                    && senses.sees(indexed.at);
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
