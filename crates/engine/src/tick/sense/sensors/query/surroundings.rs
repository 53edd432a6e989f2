//! How safe a place is from the enemies that a unit knows of. The inputs are computed on first use,
//! and cached.

use std::cell::OnceCell;

use bevy_math::Vec2;
use ironwill_map::{Cell, EscapeRoutes, Hazard, Hazards, Pursuers};
use ironwill_rules::Query;
use smallvec::SmallVec;

use crate::state::{Contact, Dangers};
use crate::tick::sense::sensors::cheapest;
use crate::tick::sense::{QueryRun, Search};

/// Cells within which the nearest armed enemy calls for cover.
const MAX_SHOOTER_DISTANCE: f32 = 18.0;
/// Cells by which other enemies may be further off than the nearest, and still count.
const SHOOTER_SPREAD: f32 = 3.0;
/// Cells by which an enemy must be inside the weapon's range, from a spot that the unit has not
/// reached yet.
const RANGE_MARGIN: f32 = 0.6;
/// Cells that a unit which has been hit must move to count as hidden.
const MIN_RELOCATION: f32 = 2.5;

/// What a unit makes of its surroundings during one run of a query.
pub(in crate::tick::sense::sensors) struct Surroundings<'a> {
    pub(super) search: &'a Search<'a>,
    known_enemies: OnceCell<Vec<Contact>>,
    shooters: OnceCell<SmallVec<[Vec2; 8]>>,
    danger_zones: OnceCell<Dangers>,
    chase: OnceCell<Option<(Vec2, Box<EscapeRoutes>)>>,
    store: OnceCell<Vec2>,
}

impl<'a> Surroundings<'a> {
    #[inline]
    pub fn of(search: &'a Search<'a>) -> Self {
        Self {
            search,
            known_enemies: OnceCell::new(),
            shooters: OnceCell::new(),
            danger_zones: OnceCell::new(),
            chase: OnceCell::new(),
            store: OnceCell::new(),
        }
    }

    /// A run of `query` for the unit's search.
    #[inline]
    pub fn run<'b>(&'b self, query: &'b Query) -> QueryRun<'b> {
        let Search {
            senses,
            board,
            mind,
            ..
        } = self.search;
        let mut run = QueryRun::new(senses.world, senses.beliefs_view(board), mind, query)
            .for_search(self.search);
        run.unit = Some(self);
        run
    }

    /// How many armed enemies can fire on `place`.
    pub(super) fn exposure(&self, place: Vec2) -> usize {
        let Search { senses, board, .. } = self.search;
        let known = self
            .known_enemies
            .get_or_init(|| senses.beliefs_view(board).known_enemies(f32::MAX));
        let armed = known.iter().filter(|enemy| enemy.is_armed());
        armed
            .filter(|enemy| {
                senses
                    .world
                    .field_of_fire(enemy)
                    .covers(place, senses.world.map())
            })
            .count()
    }
    /// The armed enemies to take cover from: the nearest, and those who are about as near.
    pub fn shooters(&self) -> &[Vec2] {
        self.shooters.get_or_init(|| {
            let at = self.search.at;
            let mut enemies: SmallVec<[Vec2; 8]> = self
                .search
                .board
                .memory
                .armed()
                .map(|enemy| enemy.place.centre)
                .collect();
            let nearest = enemies
                .iter()
                .map(|enemy| enemy.distance(at))
                .fold(MAX_SHOOTER_DISTANCE, f32::min);
            enemies.retain(|enemy| {
                enemy.distance(at) <= nearest + SHOOTER_SPREAD && nearest < MAX_SHOOTER_DISTANCE
            });
            enemies
        })
    }

    /// Whether the unit could fire on one of the shooters from `cell`.
    pub fn has_shot_from(&self, cell: Cell) -> bool {
        let senses = self.search.senses;
        let margin = if cell == Cell::of(self.search.at) {
            0.0
        } else {
            RANGE_MARGIN
        };
        let range = senses.firing_range(margin);
        let map = senses.world.map();
        self.shooters().iter().any(|&enemy| {
            range.contains(&cell.centre().distance(enemy))
                && map.has_line_of_sight(cell.centre(), enemy)
        })
    }

    /// From how many of the shooters `cell` is sheltered.
    pub fn sheltered_count(&self, cell: Cell) -> usize {
        let map = self.search.senses.world.map();
        let sides = map.cover_mask(cell);
        if sides.is_empty() {
            return 0;
        }
        self.shooters()
            .iter()
            .filter(|&&enemy| sides.blocks_fire_from(enemy - cell.centre()))
            .count()
    }

    pub fn shelters_from_most(&self, cell: Cell) -> bool {
        2 * self.sheltered_count(cell) > self.shooters().len()
    }

    /// The zones that the unit keeps out of, widened by a safety margin.
    pub fn danger_zones(&self) -> Hazards<'_> {
        let senses = self.search.senses;
        let sources = self.danger_zones.get_or_init(|| {
            let margin =
                senses.rules.tuning.safe_beyond * self.search.board.base_wariness(senses.team);
            let dangers = senses.world.dangers(senses.unit.team, self.search.board);
            dangers
                .iter()
                .map(|danger| Hazard {
                    radius: danger.radius + margin,
                    ..*danger
                })
                .collect()
        });
        Hazards {
            map: senses.world.map(),
            sources,
        }
    }

    pub(super) fn margin(&self, position: Vec2) -> f32 {
        self.danger_zones()
            .sources
            .iter()
            .map(|danger| danger.clearance(position))
            .fold(0.0, f32::min)
    }

    /// A hit shows that the unit is not as well hidden as it thought.
    pub(super) fn is_hidden(&self, position: Vec2) -> bool {
        !self.danger_zones().any_covers(position)
            && (!self.search.was_just_hit() || position.distance(self.search.at) > MIN_RELOCATION)
    }

    /// The nearest enemy who can give chase, and the unit's escape routes.
    fn chase(&self) -> Option<&(Vec2, Box<EscapeRoutes>)> {
        let search = self.search;
        let compute = || {
            let pursuers = search.pursuers();
            let nearest = cheapest(
                pursuers
                    .iter()
                    .map(|&pursuer| (pursuer.distance(search.at), pursuer)),
            )?;

            Some((
                nearest,
                Box::new(EscapeRoutes::new(
                    search.senses.ground,
                    Cell::of(search.at),
                    &Pursuers::new(&pursuers),
                )),
            ))
        };
        self.chase.get_or_init(compute).as_ref()
    }

    pub(super) fn openness(&self, cell: Cell) -> f32 {
        self.chase()
            .map_or(0.0, |(_, escape_routes)| escape_routes.openness(cell))
    }

    pub(super) fn territory(&self, position: Vec2) -> f32 {
        let gained =
            self.search.senses.rules.tuning.chasers_pace * self.search.at.distance(position);
        self.chase().map_or(0.0, |(pursuer, escape_routes)| {
            escape_routes.territory(position, pursuer.move_towards(position, gained))
        })
    }

    /// The nearest store, or where the unit stands if there is none.
    pub(super) fn store(&self) -> Vec2 {
        *self.store.get_or_init(|| {
            self.search
                .nearest_store()
                .map_or(self.search.at, |store| store.place.centre)
        })
    }
}
