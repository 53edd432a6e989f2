//! How safe a place is from the enemies that a unit knows of. What that takes is worked out once, when first asked for.

use std::cell::OnceCell;

use bevy_math::Vec2;
use smallvec::SmallVec;

use super::Scorer;
use crate::map::{Cell, Chasers, Hazard, Hazards, Outlook};
use crate::state::Dangers;
use crate::tick::sense::sensors::cheapest;

/// Cells within which the nearest armed enemy calls for cover, and by which others may be further off and still count.
const COVER_FROM: f32 = 18.0;
const ALSO_WITHIN: f32 = 3.0;
/// Cells by which an enemy must be inside the range from a spot where the unit is not yet.
const RANGE_MARGIN: f32 = 0.6;
/// Cells that a unit which has been hit must move to count as hidden.
const FOUND_WITHIN: f32 = 2.5;

#[derive(Default)]
pub(super) struct Threats {
    shooters: OnceCell<SmallVec<[Vec2; 8]>>,
    watched: OnceCell<Dangers>,
    chase: OnceCell<Option<(Vec2, Box<Outlook>)>>,
    store: OnceCell<Vec2>,
}

impl Scorer<'_, '_> {
    /// The armed enemies that cover is to be from: the nearest, and those who are about as near.
    pub fn shooters(&self) -> &[Vec2] {
        self.threats.shooters.get_or_init(|| {
            let at = self.search.at;
            let mut enemies: SmallVec<[Vec2; 8]> =
                self.search.board.memory.armed().map(|enemy| enemy.place.centre).collect();
            let nearest = enemies.iter().map(|enemy| enemy.distance(at)).fold(COVER_FROM, f32::min);
            enemies.retain(|enemy| enemy.distance(at) <= nearest + ALSO_WITHIN && nearest < COVER_FROM);
            enemies
        })
    }

    /// Whether one of them is in range from `cell`.
    pub fn bears(&self, cell: Cell) -> bool {
        let senses = self.search.senses;
        let margin = if cell == Cell::of(self.search.at) { 0.0 } else { RANGE_MARGIN };
        let range = senses.weapon().map_or(0.0, |weapon| weapon.range - margin);
        let map = senses.world.map();
        self.shooters()
            .iter()
            .any(|&enemy| cell.centre().distance(enemy) <= range && map.has_line_of_sight(cell.centre(), enemy))
    }

    /// From how many of them `cell` is sheltered.
    pub fn shelter(&self, cell: Cell) -> usize {
        let map = self.search.senses.world.map();
        let sides = map.sheltered_sides(cell);
        self.shooters().iter().filter(|&&enemy| sides.shelter(enemy - cell.centre())).count()
    }

    pub fn shelters_from_most(&self, cell: Cell) -> bool {
        let map = self.search.senses.world.map();
        map.is_spot(cell.centre()) && 2 * self.shelter(cell) > self.shooters().len()
    }

    /// The ground that the unit would keep off, and a margin.
    pub fn watched(&self) -> Hazards<'_> {
        let senses = self.search.senses;
        let sources = self.threats.watched.get_or_init(|| {
            let margin = senses.rules.tuning.safe_beyond * self.search.board.calm_wariness(senses.team);
            let dangers = senses.world.dangers(senses.unit.team, self.search.board);
            dangers.iter().map(|danger| Hazard { radius: danger.radius + margin, ..*danger }).collect()
        });
        Hazards { map: senses.world.map(), sources }
    }

    pub(super) fn margin(&self, position: Vec2) -> f32 {
        self.watched().sources.iter().map(|danger| danger.clearance(position)).fold(0.0, f32::min)
    }

    /// A hit shows that the unit is not as well hidden as it thought.
    pub(super) fn is_hidden(&self, position: Vec2) -> bool {
        !self.watched().cover(position)
            && (!self.search.was_just_hit() || position.distance(self.search.at) > FOUND_WITHIN)
    }

    /// The nearest enemy who can give chase, and the ways that lead on from the unit.
    fn chase(&self) -> Option<&(Vec2, Box<Outlook>)> {
        let search = self.search;
        let look = || {
            let chasers = search.chasers();
            let nearest = cheapest(chasers.iter().map(|&chaser| (chaser.distance(search.at), chaser)))?;

            Some((nearest, Box::new(Outlook::new(search.senses.ground, Cell::of(search.at), &Chasers::new(&chasers)))))
        };
        self.threats.chase.get_or_init(look).as_ref()
    }

    pub(super) fn way_on(&self, cell: Cell) -> f32 {
        self.chase().map_or(0.0, |(_, outlook)| outlook.way_on(cell))
    }

    pub(super) fn territory(&self, position: Vec2) -> f32 {
        let gained = self.search.senses.rules.tuning.chasers_pace * self.search.at.distance(position);
        self.chase().map_or(0.0, |(chaser, outlook)| outlook.territory(position, chaser.move_towards(position, gained)))
    }

    /// The nearest store, or where the unit stands if there is none.
    pub(super) fn store(&self) -> Vec2 {
        *self
            .threats
            .store
            .get_or_init(|| self.search.nearest_store().map_or(self.search.at, |store| store.place.centre))
    }
}
