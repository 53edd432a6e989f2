//! Every enemy that a unit knows of. Its blackboard holds only the most important few, but a count
//! or a query needs all.

use bevy_math::Vec2;
use ironwill_rules::{Thing, UnitId};

use super::{Spotter, is_in_cone, sight_range};
use crate::state::{BeliefsView, Contact};

impl BeliefsView<'_> {
    fn sees(&self, point: Vec2) -> bool {
        let sight = sight_range(self.level, self.unit, self.body.at);
        is_in_cone(self.body, self.rules.kind(self.unit.kind), sight, point)
            && self.level.map.has_line_of_sight(self.body.at, point)
    }

    /// The enemy units in plain view, within `radius`.
    pub(crate) fn enemies_in_view(&self, radius: f32) -> impl Iterator<Item = UnitId> {
        let at = self.body.at;
        let near = self.spatial_index.enemies(
            self.unit.team,
            at,
            radius.min(sight_range(self.level, self.unit, at)),
        );
        let unhidden = near.filter(move |(_, enemy)| {
            !enemy.hidden || enemy.at.distance(at) <= self.rules.tuning.hidden_within
        });
        unhidden
            .filter(|(_, enemy)| self.sees(enemy.at))
            .map(|(id, _)| id)
    }

    /// The contacts on the blackboard, then all other enemies within `radius` that the unit sees or
    /// hears of by radio.
    pub(crate) fn known_enemies(&self, radius: f32) -> Vec<Contact> {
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

        let reach = radius.min(kind.radio.max(sight_range(self.level, self.unit, at)));
        let reported = knowledge
            .contacts()
            .iter()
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
