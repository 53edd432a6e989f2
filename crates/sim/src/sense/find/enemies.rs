//! Targets to fight and to fear.

use bevy_math::Vec2;

use super::{Search, cheapest};
use crate::rules::Gauge;
use crate::{Aim, Contact, Footprint, Grenade, OrderKind, Thing};

/// Cells by which a target must be inside a weapon's range to count as having come into it.
const RANGE_MARGIN: f32 = 0.3;
/// Cells beyond a blast within which a grenade is a worry.
pub(super) const BLAST_MARGIN: f32 = 1.5;
/// Seconds for which a sighting is good enough to throw at, or to leave the way for.
const FRESH: f32 = 2.0;

impl Search<'_> {
    fn is_in_range(&self, contact: &Contact) -> bool {
        let was = self.current.is_some_and(|aim| aim.thing == contact.thing && aim.in_range);
        let range = self.observer.weapon().map_or(0.0, |weapon| weapon.range - if was { 0.0 } else { RANGE_MARGIN });
        // One that was seen a moment ago needs only a turn of the head.
        let behind = || {
            self.observer.now.since(contact.seen) < FRESH
                && self.observer.world.map().has_line_of_sight(self.board.at, contact.place.centre)
        };
        contact.place.distance(self.board.at) <= range && (contact.visible || behind())
    }

    fn describe(&self, contact: &Contact) -> Aim {
        Aim {
            visible: contact.visible,
            in_range: self.is_in_range(contact),
            sheltered: contact.thing.unit().is_some()
                && self.observer.world.map().shelters(contact.place.centre, self.board.at),
            health: contact.health,
            still: contact.seen.since(contact.settled),
            ..Aim::at(contact.thing, contact.place, contact.seen)
        }
    }

    /// The enemy that is best to fight, among those that the unit's order allows.
    pub(super) fn enemy(&mut self) -> Option<Aim> {
        let (observer, at) = (self.observer, self.board.at);
        let fights = self.board.goals.contains(observer.world.rules().goals.attack);
        let order = self.board.order;
        let allowed = |contact: &&Contact| match order.map(|order| (order.kind, order)) {
            Some((OrderKind::Attack, order)) => contact.thing == order.thing,
            Some((OrderKind::AttackMove, order)) => {
                fights
                    && observer.now.since(contact.seen) < FRESH
                    && contact.place.distance(order.leash) <= observer.sight
            }
            Some((OrderKind::Hold, _)) => fights && observer.unit.ai && self.is_in_range(contact),
            Some((OrderKind::TakeCover, order)) => {
                fights && observer.unit.ai && order.place.distance(at) < 0.5 && self.is_in_range(contact)
            }
            _ => self.board.may_go_after(contact.place, observer.kind) || self.is_in_range(contact),
        };
        let subject = self.board.suggestion.and_then(|suggestion| suggestion.subject);
        // In cells: how much further the unit would go for a better target.
        let cost = |aim: &Aim, contact: &Contact| {
            let penalties = [
                (!aim.in_range, 4.0),
                (!aim.visible, 3.0),
                (aim.sheltered, 2.0),
                (contact.threat == 0.0, 5.0),
                (contact.thing.unit().is_none(), 12.0),
                (contact.barrier, 8.0),
                (!self.is_current(contact.thing), 2.0),
                (subject != Some(contact.thing), if aim.in_range { 0.0 } else { 2.0 }),
                (subject == Some(contact.thing) && aim.in_range, -8.0),
            ];
            aim.place.distance(at) + penalties.iter().filter(|penalty| penalty.0).map(|penalty| penalty.1).sum::<f32>()
        };
        let worthwhile = |contact: &&Contact| {
            !contact.barrier || order.is_some_and(|order| order.thing == contact.thing) || self.is_walled_off()
        };
        let candidates = self
            .board
            .contacts
            .iter()
            .filter(allowed)
            .filter(worthwhile)
            .map(|contact| (self.describe(contact), contact));
        let best = cheapest(
            candidates
                .filter(|(aim, _)| aim.in_range || !self.board.shuns(aim.thing))
                .map(|(aim, contact)| (cost(&aim, contact), aim)),
        );
        // The leash moves on only along the unit's way, so one chase cannot lead to the next.
        if let Some(order) = self
            .board
            .order
            .as_mut()
            .filter(|order| best.is_none() && order.place.distance(at) < order.place.distance(order.leash))
        {
            order.leash = at;
        }
        best
    }

    /// Whether there is no way to where the unit is bound, or else to an enemy that it knows of.
    fn is_walled_off(&self) -> bool {
        let bound_for = self.board.order.map(|order| order.place).or(self.waypoint().map(|aim| aim.place));
        let enemies = self.board.contacts.iter().filter(|contact| !contact.barrier).map(|contact| contact.place);
        // A place can be the very cell of a building, so getting beside it will do.
        let beside = |place: Footprint| Footprint { half: place.half.max(0.5), ..place };
        bound_for.into_iter().chain(enemies).any(|place| !self.observer.can_reach(beside(place)))
    }

    /// The nearest armed enemy that has a line of fire.
    pub(super) fn threat(&self) -> Option<Aim> {
        self.nearest_threat().map(|contact| self.describe(contact))
    }

    pub(super) fn nearest_threat(&self) -> Option<&Contact> {
        let (map, at) = (self.observer.world.map(), self.board.at);
        let armed = self.board.contacts.iter().filter(|contact| contact.threat > 0.0);
        let exposed = armed.filter(|contact| {
            contact.visible || contact.place.distance(at) < 20.0 && map.has_line_of_sight(contact.place.centre, at)
        });
        cheapest(exposed.map(|contact| (contact.place.distance(at), contact)))
    }

    /// The live grenades that could be seen or heard to land near `position`.
    pub(super) fn grenades_near(&self, position: Vec2, margin: f32) -> impl Iterator<Item = &Grenade> {
        let world = self.observer.world;
        world.grenades_near(position, margin).filter(move |grenade| world.map().has_line_of_sight(grenade.to, position))
    }

    pub(super) fn grenade(&self) -> Option<Aim> {
        let (at, now) = (self.board.at, self.observer.now);
        // It is noticed as it lands, and then kept in mind until it has gone off.
        let margin = if self.current.is_some() { 3.0 * BLAST_MARGIN } else { BLAST_MARGIN / 2.0 };
        let landed =
            self.grenades_near(at, margin).filter(|grenade| now.since(grenade.thrown) >= Grenade::FLIGHT_SECONDS);
        cheapest(landed.map(|grenade| (grenade.to.distance(at), Aim::ground(grenade.to, grenade.thrown))))
    }

    /// Where a grenade would hurt an enemy and no friend.
    pub(super) fn grenade_aim(&self) -> Option<Aim> {
        let (observer, at) = (self.observer, self.board.at);
        let world = observer.world;
        let weapon = world.rules().weapon(observer.kind.grenade.filter(|_| observer.arms.grenades > 0)?);
        let subject = self.board.suggestion.and_then(|suggestion| suggestion.subject);
        let marked = match subject {
            Some(Thing::Ground(cell)) => Some(self.cell(cell)),
            _ => None,
        };
        let fresh = self
            .board
            .contacts
            .iter()
            .filter(|contact| contact.threat > 0.0 && observer.now.since(contact.seen) < FRESH);
        let candidates = fresh.map(|contact| self.describe(contact)).chain(marked);
        let useful = candidates.filter(|aim| {
            world.is_safe_to_bomb(observer.unit.team, aim.place.centre, weapon.blast)
                && self.grenades_near(aim.place.centre, 0.0).next().is_none()
        });
        cheapest(useful.map(|aim| {
            let distance = aim.place.distance(at);
            let was = self.current.is_some_and(|current| current.thing == aim.thing && current.in_range);
            let in_range = distance <= weapon.range + if was { 2.0 * RANGE_MARGIN } else { 0.0 }
                && world.map().has_line_of_sight(at, aim.place.centre);
            let preferred = f32::from(aim.sheltered) * 4.0 + f32::from(subject == Some(aim.thing)) * 20.0;
            (distance - preferred, Aim { in_range, ..aim })
        }))
    }

    pub(super) fn ordered(&self) -> Option<Aim> {
        let order = self.board.order?;
        if let Some(contact) = self.board.contacts.iter().find(|contact| contact.thing == order.thing) {
            return Some(self.describe(contact));
        }
        let (at, range) = (self.board.at, self.observer.weapon().map_or(0.0, |weapon| weapon.range));
        let in_range =
            order.place.distance(at) <= range && self.observer.world.map().has_line_of_sight(at, order.place.centre);
        Some(Aim { in_range, ..Aim::at(order.thing, order.place, self.observer.now) })
    }

    pub(super) fn set_gauge(&mut self, gauge: Gauge, on: bool) {
        self.board.gauges[gauge as usize] = on.into();
    }
}
