//! Sensors for grenades: which to flee, where to flee to, and where to throw one.

use bevy_app::App;
use bevy_math::Vec2;
use ironwill_map::{Cell, min_by_lazy_cost};
use ironwill_rules::{TargetTypes, Thing};

use super::enemies::{ENEMY_MEASURES, RANGE_MARGIN, RECENT_SECONDS};
use super::{Search, cheapest};
use crate::state::{Aim, Grenade};
use crate::tick::sense::AddSensor;

pub(super) fn plugin(app: &mut App) {
    app.add_sensor("Grenade", |search, arguments| search.grenade(arguments))
        .about("The nearest live grenade that has landed close to the unit.")
        .targets(TargetTypes::PLACES);
    app.add_sensor("GrenadeAim", |search, arguments| {
        search.grenade_aim(arguments)
    })
    .about("A place where the unit's own grenade would hurt an enemy and no friend.")
    .provides = ENEMY_MEASURES;
    app.add_sensor("OutOfBlast", |search, arguments| {
        search.out_of_blast(arguments)
    })
    .about("The nearest free ground that is clear of the live grenades near the unit.")
    .targets(TargetTypes::PLACES);
}

/// Cells beyond its blast within which a grenade counts as a danger.
const BLAST_MARGIN: f32 = 1.5;
/// The most cells that are searched for one outside a blast.
const MAX_CELLS_SEARCHED: usize = 260;

impl Search<'_> {
    /// The live grenades that could be seen or heard to land near `position`.
    pub(super) fn grenades_near(
        &self,
        position: Vec2,
        margin: f32,
    ) -> impl Iterator<Item = &Grenade> {
        let world = self.senses.world;
        world
            .grenades_near(position, margin)
            .filter(move |grenade| world.map().has_line_of_sight(grenade.to, position))
    }

    fn grenade(&mut self, (): &()) -> Option<Aim> {
        let at = self.at;
        let now = self.senses.now;
        // A grenade is noticed as it lands, and then tracked from further off until it explodes.
        let margin = if self.current.is_some() {
            3.0 * BLAST_MARGIN
        } else {
            BLAST_MARGIN / 2.0
        };
        let landed = self
            .grenades_near(at, margin)
            .filter(|grenade| now.since(grenade.thrown) >= Grenade::FLIGHT_SECONDS);
        cheapest(landed.map(|grenade| {
            (
                grenade.to.distance(at),
                Aim::ground(grenade.to, grenade.thrown),
            )
        }))
    }

    /// Where a grenade would hurt an enemy and no friend.
    fn grenade_aim(&mut self, (): &()) -> Option<Aim> {
        let senses = self.senses;
        let at = self.at;
        let world = senses.world;
        let can_throw = senses.arms.grenades > 0 && senses.now >= senses.arms.grenade_ready;
        let weapon = senses
            .rules
            .weapon(senses.kind.grenade.filter(|_| can_throw)?);
        let subject = self.board.guidance.subject();
        let marked = match subject {
            Some(Thing::Ground(cell)) => Some(self.cell(cell)),
            _ => None,
        };
        let fresh = self.board.contacts().iter().filter(|contact| {
            contact.is_armed() && senses.now.since(contact.seen) < RECENT_SECONDS
        });
        let candidates = fresh
            .map(|contact| (contact.thing, contact.place))
            .chain(marked.map(|aim| (aim.thing, aim.place)));
        let priced = candidates.map(|(thing, place)| {
            let is_sheltered =
                thing.unit().is_some() && world.map().has_cover_from(place.centre, at);
            let preferred =
                f32::from(is_sheltered) * 4.0 + f32::from(subject == Some(thing)) * 20.0;
            (place.distance(at) - preferred, (thing, place))
        });
        let is_useful = |mark: Vec2| {
            world.is_safe_to_bomb(senses.unit.team, mark, weapon.blast)
                && self.grenades_near(mark, 0.0).next().is_none()
        };
        let (_, (thing, place)) =
            min_by_lazy_cost(priced, |(_, place)| is_useful(place.centre).then_some(0.0))?;
        let aim = self
            .board
            .memory
            .contact(thing)
            .map(|contact| self.contact_aim(contact))
            .or(marked)?;
        let was_in_range = self
            .current
            .is_some_and(|current| current.thing == thing && current.in_range);
        let in_range = place.distance(at)
            <= weapon.range
                + if was_in_range {
                    2.0 * RANGE_MARGIN
                } else {
                    0.0
                }
            && world.map().has_line_of_sight(at, place.centre);
        Some(Aim { in_range, ..aim })
    }

    fn out_of_blast(&mut self, (): &()) -> Option<Aim> {
        self.grenades_near(self.at, 3.0 * BLAST_MARGIN).next()?;
        let clear = |search: &Self, position: Vec2| {
            search
                .grenades_near(position, BLAST_MARGIN / 2.0)
                .next()
                .is_none()
        };
        self.current
            .filter(|aim| clear(self, aim.place.centre) && !self.board.is_blacklisted(aim.thing))
            .or_else(|| {
                let mut cells = self
                    .senses
                    .ground
                    .flood_fill(Cell::of(self.at))
                    .take(MAX_CELLS_SEARCHED);
                cells
                    .find(|&(cell, _)| clear(self, cell.centre()) && self.is_free(cell))
                    .map(|(cell, _)| self.cell(cell))
            })
    }
}
