//! Sensors for enemies: whom to fight, whom to fear, and where to look for one.

use bevy_app::App;
use ironwill_map::{Footprint, min_by_lazy_cost};
use ironwill_rules::{Engages, Query, Tag, TargetTypes, Thing};

use super::{Search, cheapest};
use crate::state::{Aim, Contact, DANGER_SLACK, Detour};
use crate::tick::sense::sensors::query::Surroundings;
use crate::tick::sense::{AddSensor, Senses};

pub(super) fn plugin(app: &mut App) {
    app.add_sensor("Threat", |search, arguments| search.threat(arguments))
        .about(
            "Of the armed enemies with a line of fire to the unit, the one that is nearest to \
             being a danger to it.",
        )
        .targets(TargetTypes::ENEMIES)
        .provides = ENEMY_MEASURES;
    app.add_sensor("Ordered", |search, arguments| search.ordered(arguments))
        .about("The thing or the place that the unit's current order is about.")
        .provides = ENEMY_MEASURES;
    app.add_sensor("Lead", |search, arguments| search.lead(arguments))
        .about(
            "A place worth a look: where a noise came from, or where a lost enemy was \
             heading.",
        )
        .targets(TargetTypes::PLACES);
}

/// The measures that a sensor fills in when its target is an enemy.
pub(in crate::tick) const ENEMY_MEASURES: &[&str] =
    &["{}.visible", "{}.in_range", "{}.sheltered", "{}.still"];
/// Cells by which a target must be inside a weapon's range to count as having come into it.
pub(super) const RANGE_MARGIN: f32 = 0.3;

/// Seconds for which a sighting is recent enough to throw at, or to leave the path for.
pub(super) const RECENT_SECONDS: f32 = 2.0;

/// Cells beyond its range within which an enemy that is out of view still counts as a threat.
const UNSEEN_THREAT_MARGIN: f32 = 13.0;

/// Whether `contact` can be fired on. One that was in range stays so a little further out, so the
/// answer does not flicker.
#[inline]
pub(in crate::tick::sense) fn is_in_range(
    senses: &Senses,
    contact: &Contact,
    was_in_range: bool,
) -> bool {
    is_in_range_by(
        senses,
        contact,
        if was_in_range { 0.0 } else { RANGE_MARGIN },
    )
}

/// Whether a `contact` that was out of range has come into it.
#[inline]
pub(in crate::tick::sense) fn has_entered_range(senses: &Senses, contact: &Contact) -> bool {
    is_in_range_by(senses, contact, RANGE_MARGIN)
}

#[inline]
fn is_in_range_by(senses: &Senses, contact: &Contact, margin: f32) -> bool {
    senses
        .firing_range(margin)
        .contains(&contact.place.distance(senses.body.at))
        && (contact.visible
            || senses.now.since(contact.seen) < RECENT_SECONDS
                && is_seen_by_turning(senses, contact))
}

/// Whether the unit need only turn to see an enemy. No turn shows one with stealth, though its shots
/// keep giving its place away.
fn is_seen_by_turning(senses: &Senses, contact: &Contact) -> bool {
    let world = senses.world;
    let shows = |id| {
        world
            .spatial_index
            .unit(id)
            .shows_to(senses.body.attributes.detection)
    };
    contact.thing.unit().is_none_or(shows)
        && world
            .map()
            .has_line_of_sight(senses.body.at, contact.place.centre)
}

impl Search<'_> {
    #[inline]
    pub(super) fn is_in_range(&self, contact: &Contact) -> bool {
        is_in_range(
            self.senses,
            contact,
            self.current
                .is_some_and(|aim| aim.thing == contact.thing && aim.in_range),
        )
    }

    #[inline]
    pub(super) fn contact_aim(&self, contact: &Contact) -> Aim {
        Aim {
            in_range: self.is_in_range(contact),
            sheltered: contact.thing.unit().is_some()
                && self
                    .senses
                    .world
                    .map()
                    .has_cover_from(contact.place.centre, self.at),
            health: contact.health,
            still: contact.seen.since(contact.still_since),
            danger_radius: if contact.is_armed() {
                self.danger_radius_of(contact)
            } else {
                0.0
            },
            ..contact.aim()
        }
    }

    #[inline]
    fn danger_radius_of(&self, enemy: &Contact) -> f32 {
        self.senses
            .world
            .safe_distance_in(self.senses.unit.team, enemy, self.senses.region)
            - DANGER_SLACK
    }

    /// The enemy that is best to fight, among those that the unit's order allows.
    pub(super) fn enemy(&mut self, query: &Query) -> Option<Aim> {
        let choose = || {
            Surroundings::of(self)
                .run(query)
                .best()
                .map(|(_, best)| best.aim)
        };
        let best = if self.board.contacts().is_empty() {
            None
        } else {
            choose()
        };
        if best.is_none() {
            self.board.orders.advance_leash(self.at);
        }
        best
    }

    /// Whether the unit's order, its leash and its squad let it fight `contact`.
    pub(super) fn may_engage(&self, contact: &Contact) -> bool {
        let senses = self.senses;
        let rules = senses.rules;
        // A unit in formation leaves it to its squad to close with a distant enemy.
        let is_in_formation = self
            .board
            .suggestion()
            .is_some_and(|advice| rules.tagged(Tag::Patrols).contains(&advice.goal));
        let slack = if self.current.is_some() { 2.0 } else { 0.0 };
        let is_left_to_squad = is_in_formation
            && !self.was_just_hit()
            && contact.place.distance(self.at) > rules.tuning.breaks_ranks_within + slack;
        let is_engaged = self.is_current(contact.thing)
            && contact.detour.cells() == Some(0.0)
            && contact.place.distance(self.at) < senses.range() + 1.0;
        let is_too_strong =
            contact.off_limits && contact.is_armed() && contact.thing.unit().is_none();
        // It does not break ranks for a building that does no harm.
        let is_passed_by = || {
            is_in_formation
                && contact.thing.unit().is_none()
                && !contact.is_armed()
                && !self.is_walled_off()
        };
        let as_usual = || {
            if is_passed_by() {
                return false;
            }
            !contact.off_limits && !is_left_to_squad
                || !is_too_strong && (is_engaged || self.is_in_range(contact))
        };
        let Some(order) = self.board.order() else {
            return as_usual();
        };
        let fights = rules.any_tagged(self.board.goals(), Tag::Fights);
        match rules.order(order.id).engages {
            Engages::AsUsual => as_usual(),
            Engages::ItsTarget if self.must_break_through(order.thing) => {
                self.bars_the_way(contact)
            }
            Engages::ItsTarget => contact.thing == order.thing,
            Engages::AlongTheWay if self.board.is_order_left_to_squad(rules) => as_usual(),
            Engages::AlongTheWay => {
                fights
                    && contact.detour.cells().is_some()
                    && (!contact.off_limits || self.is_in_range(contact) || self.is_walled_off())
                    && senses.now.since(contact.seen) < RECENT_SECONDS
                    && contact.place.distance(order.leash) <= senses.sight
            }
            Engages::InRange => fights && senses.unit.ai && self.is_in_range(contact),
            Engages::FromItsPlace => {
                fights
                    && senses.unit.ai
                    && order.place.distance(self.at) < 0.5
                    && self.is_in_range(contact)
            }
        }
    }

    /// Whether the unit can get no shot at `target` until it has brought down a building that it
    /// knows of.
    fn must_break_through(&self, target: Thing) -> bool {
        let is_cut_off = |target: &Contact| {
            !self.senses.can_reach(target.place)
                && (target.detour == Detour::UNMEASURED || target.detour.cells().is_none())
                && !self.is_in_range(target)
                && self
                    .senses
                    .world
                    .map()
                    .bare_ground()
                    .can_reach(self.at, target.place)
        };
        self.board.memory.contact(target).is_some_and(is_cut_off)
            && self
                .board
                .contacts()
                .iter()
                .any(|other| self.bars_the_way(other))
    }

    /// Whether `contact` is a wall that the unit can get to, or a building with other ground behind it.
    fn bars_the_way(&self, contact: &Contact) -> bool {
        let Senses { ground, region, .. } = *self.senses;
        let is_beyond = |cell| ground.is_open(cell) && !ground.is_in(cell, region);
        contact.thing.unit().is_none()
            && self.senses.can_reach(contact.place)
            && (contact.barrier || contact.place.cells(1).any(is_beyond))
    }

    pub(super) fn is_worth_attacking(&self, contact: &Contact) -> bool {
        let spot = || {
            contact
                .place
                .nearest(self.at)
                .move_towards(self.at, self.senses.range())
        };
        let is_bait = || {
            !contact.is_armed()
                && self.board.order().is_none()
                && self.senses.world.is_guarded(self.board, spot())
        };
        self.board
            .order()
            .is_some_and(|order| order.thing == contact.thing)
            || (!contact.barrier || self.is_walled_off()) && !is_bait()
    }

    fn lead(&mut self, (): &()) -> Option<Aim> {
        let senses = self.senses;
        let aim = self
            .board
            .memory
            .lead
            .map(|lead| Aim::ground(lead.at, lead.since))?;
        let is_worth_a_look = !self.board.is_blacklisted(aim.thing)
            && senses.is_within_leash(self.board, aim.place, 0.0)
            && !senses.world.is_guarded(self.board, aim.place.centre);
        let is_unmoved = self
            .current
            .is_some_and(|current| current.place.distance(aim.place.centre) < 1.0);
        let is_near = || {
            senses
                .detour_to(aim.place)
                .is_some_and(|detour| detour <= senses.leash())
        };
        (is_worth_a_look && (is_unmoved || is_near())).then_some(aim)
    }

    /// Whether there is no path to the unit's destination, or to an enemy that it knows of.
    fn is_walled_off(&self) -> bool {
        let waypoint = self
            .board
            .orders
            .waypoint_on(&self.senses.unit.route)
            .map(|cell| Footprint::point(cell.centre()));
        let destination = self.board.order().map(|order| order.place).or(waypoint);
        let enemies = self
            .board
            .contacts()
            .iter()
            .filter(|contact| !contact.barrier)
            .map(|contact| contact.place);
        // A place can be a building's own cell, so reaching its side is enough.
        let beside = |place: Footprint| Footprint {
            half: place.half.max(0.5),
            ..place
        };
        destination
            .into_iter()
            .chain(enemies)
            .any(|place| !self.senses.can_reach(beside(place)))
    }

    /// Of the armed enemies that have a line of fire, the one whose reach the unit is deepest in.
    fn threat(&mut self, (): &()) -> Option<Aim> {
        if self.current.is_none() && self.board.contacts().is_empty() {
            return None;
        }
        let found = self
            .nearest_threat()
            .map(|contact| self.contact_aim(contact));
        // An enemy who was there a moment ago cannot have gone far.
        let lost = self.current.filter(|aim| {
            self.board.memory.contact(aim.thing).is_none()
                && self.senses.now.since(aim.seen) < 2.0 * RECENT_SECONDS
                && self.senses.world.stands(aim.thing)
        });
        let threats = found.into_iter().chain(lost.map(|aim| Aim {
            visible: false,
            in_range: false,
            ..aim
        }));
        cheapest(threats.map(|aim| (aim.place.distance(self.at) - aim.danger_radius, aim)))
    }

    fn nearest_threat(&self) -> Option<&Contact> {
        let at = self.at;
        let armed = self
            .board
            .contacts()
            .iter()
            .filter(|contact| contact.is_armed());
        let priced = armed.map(|contact| {
            (
                contact.place.distance(at) - self.danger_radius_of(contact),
                contact,
            )
        });
        min_by_lazy_cost(priced, |contact| self.is_exposed_to(contact).then_some(0.0))
            .map(|(_, contact)| contact)
    }

    fn is_exposed_to(&self, enemy: &Contact) -> bool {
        let world = self.senses.world;
        enemy.visible
            // A wall that has only just come between them is no reason to turn back.
            || self.is_current(enemy.thing) && self.senses.now.since(enemy.seen) < 2.0 * RECENT_SECONDS
            || enemy.place.distance(self.at) < world.reach_of(enemy.thing) + UNSEEN_THREAT_MARGIN
                && world.map().has_line_of_sight(enemy.place.centre, self.at)
    }

    fn ordered(&mut self, (): &()) -> Option<Aim> {
        let order = self.board.order()?;
        if let Some(contact) = self.board.memory.contact(order.thing) {
            return Some(self.contact_aim(contact));
        }
        let at = self.at;
        let in_range = self
            .senses
            .firing_range(0.0)
            .contains(&order.place.distance(at))
            && self
                .senses
                .world
                .map()
                .has_line_of_sight(at, order.place.centre);
        Some(Aim {
            in_range,
            ..Aim::at(order.thing, order.place, self.senses.now)
        })
    }
}
