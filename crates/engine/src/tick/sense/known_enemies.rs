//! Every enemy that a mind knows of. A unit's blackboard holds only the most important few, but a count
//! or a query needs all.

use std::cmp::Reverse;

use bevy_math::Vec2;
use ironwill_level::Level;
use ironwill_rules::{Thing, UnitId};

use super::{Spotter, sight_cone, sight_range};
use crate::state::{Aim, BeliefsView, Body, Contact, Group, StaticIndex, Thinker, Unit};

fn unit_sees(level: &Level, unit: &Unit, body: &Body, point: Vec2) -> bool {
    let kind = level.rules_of(unit.team).kind(unit.kind);
    sight_cone(body, kind, sight_range(level, unit, body)).contains(point)
        && level.map.has_line_of_sight(body.at, point)
}

impl BeliefsView<'_> {
    /// Whether the unit, the building, or one of a group's members sees `point`.
    pub(crate) fn sees(&self, point: Vec2) -> bool {
        match self.thinker {
            Thinker::Unit(unit, body) => unit_sees(self.level, unit, body, point),
            Thinker::Group(group) => {
                let sight = group
                    .building()
                    .map(|building| self.level.sight_of(building));
                sight.is_some_and(|sight| {
                    group.at.distance(point) <= sight
                        && self.level.map.has_line_of_sight(group.at, point)
                }) || group
                    .members()
                    .iter()
                    .any(|member| unit_sees(self.level, member.unit, member.body, point))
            }
        }
    }

    /// As [`Self::sees`], but a unit need only turn its head.
    pub(crate) fn could_see(&self, point: Vec2) -> bool {
        self.unit().map_or_else(
            || self.sees(point),
            |(unit, body)| {
                body.at.distance(point) <= sight_range(self.level, unit, body)
                    && self.level.map.has_line_of_sight(body.at, point)
            },
        )
    }

    /// The detection of the unit or the building, or the best among a group's members.
    pub(crate) fn detection(&self) -> f32 {
        match self.thinker {
            Thinker::Unit(_, body) => body.attributes.detection,
            Thinker::Group(group) => {
                let members = group.members().iter().map(|member| &member.body.attributes);
                let all = members.chain(group.building().map(|building| &building.attributes));
                all.map(|own| own.detection).fold(0.0, f32::max)
            }
        }
    }

    /// The enemy units that a unit or a building has in plain view.
    pub(crate) fn enemies_in_view(&self) -> Vec<UnitId> {
        if let Some((unit, body)) = self.unit() {
            return UnitBeliefs {
                view: self,
                unit,
                body,
            }
            .enemies_in_view(f32::MAX)
            .collect();
        }
        let sight = self
            .group()
            .and_then(Group::building)
            .map_or(0.0, |own| self.level.sight_of(own));
        let near = self
            .spatial_index
            .enemies(self.holder().team, self.at(), sight);
        let seen =
            near.filter(|(_, enemy)| enemy.is_plain_to(self.detection()) && self.sees(enemy.at));
        seen.map(|(id, _)| id).collect()
    }

    /// Whether the unit has the enemy `id` in plain view.
    pub(crate) fn has_in_view(&self, id: UnitId) -> bool {
        self.unit().is_some_and(|(unit, body)| {
            UnitBeliefs {
                view: self,
                unit,
                body,
            }
            .enemies_in_view(f32::MAX)
            .any(|other| other == id)
        })
    }

    /// Every known enemy within `radius`, and perhaps some beyond it. A squad knows what its
    /// members do, and a commander or a building what its team does.
    pub(crate) fn known_enemies(&self, radius: f32) -> Vec<Contact> {
        let group = match self.thinker {
            Thinker::Unit(unit, body) => {
                return UnitBeliefs {
                    view: self,
                    unit,
                    body,
                }
                .known_enemies(radius);
            }
            Thinker::Group(group) if group.squad.is_some() => group,
            Thinker::Group(_) => return self.team.knowledge.contacts().to_vec(),
        };
        let mut all = Vec::from_iter(
            group
                .members()
                .iter()
                .flat_map(|member| member.board.contacts())
                .copied(),
        );
        all.sort_by_key(|contact| (contact.thing, Reverse((contact.seen, contact.visible))));
        all.dedup_by_key(|contact| contact.thing);
        all
    }
}

impl Group<'_> {
    /// A contact as the group's target. It is in range if the building or any member can hit it.
    pub(in crate::tick) fn contact_aim(&self, contact: &Contact) -> Aim {
        let (map, place) = (self.world.map(), contact.place);
        let reach = self.building().and_then(|building| {
            let weapon = self
                .rules()
                .weapon(self.rules().building(building.kind).weapon?);
            Some(weapon.min_range..=building.attributes.range_of(weapon.range))
        });
        Aim {
            in_range: reach.is_some_and(|reach| {
                reach.contains(&place.distance(self.at))
                    && map.has_line_of_sight(self.at, place.centre)
            }) || self
                .members()
                .iter()
                .any(|member| member.can_hit(contact, &self.world)),
            sheltered: contact.thing.unit().is_some() && map.has_cover_from(place.centre, self.at),
            health: contact.health,
            still: contact.seen.since(contact.still_since),
            ..contact.aim()
        }
    }
}

struct UnitBeliefs<'a> {
    view: &'a BeliefsView<'a>,
    unit: &'a Unit,
    body: &'a Body,
}

impl<'a> std::ops::Deref for UnitBeliefs<'a> {
    type Target = BeliefsView<'a>;

    fn deref(&self) -> &BeliefsView<'a> {
        self.view
    }
}

impl UnitBeliefs<'_> {
    /// The enemy units in plain view, within `radius`.
    fn enemies_in_view(&self, radius: f32) -> impl Iterator<Item = UnitId> {
        let at = self.body.at;
        let near = self.spatial_index.enemies(
            self.unit.team,
            at,
            radius.min(sight_range(self.level, self.unit, self.body)),
        );
        let unhidden = near.filter(move |(_, enemy)| {
            enemy.shows_to(self.body.attributes.detection)
                && (!enemy.hidden || enemy.at.distance(at) <= self.rules.tuning.hidden_within)
        });
        unhidden
            .filter(|(_, enemy)| self.sees(enemy.at))
            .map(|(id, _)| id)
    }

    /// The contacts on the blackboard, then all other enemies within `radius` that the unit sees or
    /// hears of by radio.
    fn known_enemies(&self, radius: f32) -> Vec<Contact> {
        let kind = self.rules.kind(self.unit.kind);
        let (at, now) = (self.body.at, self.board.readings.sensed);
        let knowledge = &self.team.knowledge;
        let spotter = Spotter {
            knowledge,
            spatial_index: self.spatial_index,
            buildings: self.buildings,
            level: self.level,
            now,
            memory: kind.memory,
        };
        let seen = self
            .enemies_in_view(radius)
            .filter_map(|id| spotter.sighting(Thing::Unit(id)));
        let seen = seen.map(|contact| Contact {
            visible: true,
            ..contact
        });

        let reach = radius.min(
            kind.radio
                .max(sight_range(self.level, self.unit, self.body)),
        );
        let reported = self
            .spatial_index
            .contacts_near(self.unit.team, at, reach + StaticIndex::MAX_BUILDING_RADIUS)
            .filter_map(|(_, thing)| knowledge.contact(thing))
            .filter(|contact| contact.place.distance(at) <= reach);
        let believed =
            reported.filter_map(|contact| self.check_report(contact, &spotter, kind.radio));

        let is_new = |contact: &Contact| self.board.memory.contact(contact.thing).is_none();
        let mut others = Vec::from_iter(seen.chain(believed).filter(is_new));
        // The sort is stable, so a sighting comes before a report of the same enemy.
        others.sort_by_key(|contact| contact.thing);
        others.dedup_by_key(|contact| contact.thing);
        [self.board.contacts(), &others].concat()
    }

    /// What the unit believes of a contact that its team reports. Where it can see the place, its
    /// own eyes decide.
    fn check_report(&self, report: &Contact, spotter: &Spotter, radio: f32) -> Option<Contact> {
        let at = self.body.at;
        let is_in_view = self.sees(report.place.nearest(at).lerp(report.place.centre, 0.1));
        match report.thing {
            Thing::Unit(_) if is_in_view => None,
            thing if is_in_view => spotter.sighting(thing).map(|contact| Contact {
                visible: true,
                ..contact
            }),
            _ => Some(*report)
                .filter(|contact| !contact.barrier && contact.place.centre.distance(at) <= radio),
        }
    }
}
