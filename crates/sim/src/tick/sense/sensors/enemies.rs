//! Targets to fight and to fear.

use bevy_app::App;

use super::{Search, cheapest, penalty};
use crate::map::Footprint;
use crate::rules::{Engages, Tag};
use crate::state::{Aim, Contact};
use crate::tick::sense::AddSensor;

pub(super) fn plugin(app: &mut App) {
    app.add_sensor("Enemy", |search, arguments| search.enemy(arguments)).tells = OF_ENEMIES;
    app.add_sensor("Threat", |search, arguments| search.threat(arguments)).tells = OF_ENEMIES;
    app.add_sensor("Ordered", |search, arguments| search.ordered(arguments)).tells = OF_ENEMIES;
    app.add_sensor("Lead", |search, arguments| search.lead(arguments));
}

/// What a sensor tells when its target is an enemy.
pub(super) const OF_ENEMIES: &[&str] = &["{}.visible", "{}.in_range", "{}.sheltered", "{}.still"];
/// Cells by which a target must be inside a weapon's range to count as having come into it.
pub(super) const RANGE_MARGIN: f32 = 0.3;

/// Seconds for which a sighting is good enough to throw at, or to leave the way for.
pub(super) const FRESH: f32 = 2.0;

impl Search<'_> {
    fn is_in_range(&self, contact: &Contact) -> bool {
        let was = self.current.is_some_and(|aim| aim.thing == contact.thing && aim.in_range);
        let range = self.senses.weapon().map_or(0.0, |weapon| weapon.range - if was { 0.0 } else { RANGE_MARGIN });
        // One that was seen a moment ago needs only a turn of the head.
        let behind = || {
            self.senses.now.since(contact.seen) < FRESH
                && self.senses.world.map().has_line_of_sight(self.at, contact.place.centre)
        };
        contact.place.distance(self.at) <= range && (contact.visible || behind())
    }

    pub(super) fn describe(&self, contact: &Contact) -> Aim {
        Aim {
            in_range: self.is_in_range(contact),
            sheltered: contact.thing.unit().is_some()
                && self.senses.world.map().shelters(contact.place.centre, self.at),
            health: contact.health,
            still: contact.seen.since(contact.settled),
            ..contact.aim()
        }
    }

    /// The enemy that is best to fight, among those that the unit's order allows.
    fn enemy(&mut self, (): &()) -> Option<Aim> {
        let allowed = self.board.contacts().iter().filter(|contact| self.may_engage(contact));
        let worthwhile = allowed.filter(|contact| self.is_worth_attacking(contact));
        let best = cheapest(worthwhile.filter_map(|contact| {
            let aim = self.describe(contact);
            (aim.in_range || !self.board.shuns(aim.thing)).then(|| (self.cost_of_fighting(&aim, contact), aim))
        }));
        if best.is_none() {
            self.board.orders.advance_leash(self.at);
        }
        best
    }

    fn may_engage(&self, contact: &Contact) -> bool {
        let senses = self.senses;
        let rules = senses.world.rules();
        let as_usual = || self.board.memory.is_within_leash(contact.place, senses.kind) || self.is_in_range(contact);
        let Some(order) = self.board.order() else { return as_usual() };
        let fights = rules.any_tagged(self.board.goals(), Tag::Fights);
        match rules.order(order.id).engages {
            Engages::AsUsual => as_usual(),
            Engages::ItsTarget => contact.thing == order.thing,
            Engages::AlongTheWay => {
                fights && senses.now.since(contact.seen) < FRESH && contact.place.distance(order.leash) <= senses.sight
            }
            Engages::InRange => fights && senses.unit.ai && self.is_in_range(contact),
            Engages::FromItsPlace => {
                fights && senses.unit.ai && order.place.distance(self.at) < 0.5 && self.is_in_range(contact)
            }
        }
    }

    fn is_worth_attacking(&self, contact: &Contact) -> bool {
        !contact.barrier || self.board.order().is_some_and(|order| order.thing == contact.thing) || self.is_walled_off()
    }

    /// In cells: how much further the unit would go for a better target.
    fn cost_of_fighting(&self, aim: &Aim, contact: &Contact) -> f32 {
        let is_suggested = self.board.advice.subject() == Some(contact.thing);
        aim.place.distance(self.at)
            + penalty([
                (!aim.in_range, 4.0),
                (!aim.visible, 3.0),
                (aim.sheltered, 2.0),
                (!contact.is_armed(), 5.0),
                (contact.thing.unit().is_none(), 12.0),
                (contact.barrier, 8.0),
                (!self.is_current(contact.thing), 2.0),
                (!is_suggested && !aim.in_range, 2.0),
                (is_suggested && aim.in_range, -8.0),
            ])
    }

    fn lead(&mut self, (): &()) -> Option<Aim> {
        let memory = &self.board.memory;
        let aim = memory.lead.map(|lead| Aim::ground(lead.at, lead.since))?;
        (!self.board.shuns(aim.thing) && memory.is_within_leash(aim.place, self.senses.kind)).then_some(aim)
    }

    /// Whether there is no way to where the unit is bound, or else to an enemy that it knows of.
    fn is_walled_off(&self) -> bool {
        let waypoint =
            self.board.orders.waypoint_on(&self.senses.unit.route).map(|cell| Footprint::point(cell.centre()));
        let bound_for = self.board.order().map(|order| order.place).or(waypoint);
        let enemies = self.board.contacts().iter().filter(|contact| !contact.barrier).map(|contact| contact.place);
        // A place can be the very cell of a building, so getting beside it will do.
        let beside = |place: Footprint| Footprint { half: place.half.max(0.5), ..place };
        bound_for.into_iter().chain(enemies).any(|place| !self.senses.can_reach(beside(place)))
    }

    /// The nearest armed enemy that has a line of fire.
    fn threat(&mut self, (): &()) -> Option<Aim> {
        self.nearest_threat().map(|contact| self.describe(contact))
    }

    fn nearest_threat(&self) -> Option<&Contact> {
        let map = self.senses.world.map();
        let at = self.at;
        let armed = self.board.contacts().iter().filter(|contact| contact.is_armed());
        let exposed = armed.filter(|contact| {
            contact.visible || contact.place.distance(at) < 20.0 && map.has_line_of_sight(contact.place.centre, at)
        });
        cheapest(exposed.map(|contact| (contact.place.distance(at), contact)))
    }

    fn ordered(&mut self, (): &()) -> Option<Aim> {
        let order = self.board.order()?;
        if let Some(contact) = self.board.memory.contact(order.thing) {
            return Some(self.describe(contact));
        }
        let at = self.at;
        let range = self.senses.weapon().map_or(0.0, |weapon| weapon.range);
        let in_range =
            order.place.distance(at) <= range && self.senses.world.map().has_line_of_sight(at, order.place.centre);
        Some(Aim { in_range, ..Aim::at(order.thing, order.place, self.senses.now) })
    }
}
