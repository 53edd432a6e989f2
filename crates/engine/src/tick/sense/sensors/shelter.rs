//! Sensors for safe places: cover, hideouts and lookouts.

use bevy_app::App;
use ironwill_map::{Cell, Purpose, Spot};
use ironwill_rules::{Query, Tag, TargetTypes, Thing};

use super::Search;
use crate::state::Aim;
use crate::tick::sense::sensors::query::Surroundings;
use crate::tick::sense::{AddSensor, Candidate};

pub(super) fn plugin(app: &mut App) {
    app.add_sensor("Hideout", |search, arguments| search.hideout(arguments))
        .about(
            "A free ambush spot, or else any free cover nearby, or else the place where the \
             unit stands.",
        )
        .targets(TargetTypes::PLACES);
    app.add_sensor("Lookout", |search, arguments| search.lookout(arguments))
        .about("The nearest free lookout spot within 30 cells.")
        .targets(TargetTypes::PLACES);
}

/// Cells that a unit goes to hide in any cover.
const COVER_RADIUS: f32 = 6.0;
/// Cells that a unit goes to a spot that the level has placed.
const PLACED_RADIUS: f32 = 30.0;

impl Search<'_> {
    /// Whether `cell` can be walked to, and nobody else is seen to stand on it.
    pub(super) fn is_free(&self, cell: Cell) -> bool {
        let senses = self.senses;
        let here = Cell::of(self.at);
        let mine = self.at.distance(cell.centre());
        let mut others = senses
            .world
            .spatial_index
            .units_near(cell.centre(), 0.6)
            .filter(|(id, _)| *id != senses.unit.id);
        senses.ground.connects(here, cell)
            && !self.board.is_blacklisted(Thing::Ground(cell))
            && !others.any(|(_, other)| {
                other.stands_still()
                    && other.at.distance(cell.centre()) < mine
                    && (other.team == senses.unit.team || senses.sees(other.at))
            })
    }

    /// Whether going to `cell` would take the unit into fire that it cannot answer.
    fn leads_into_fire(&self, cell: Cell) -> bool {
        let world = self.senses.world;
        world.is_guarded(self.board, cell.centre()) && !world.is_guarded(self.board, self.at)
    }

    /// Whether `cell` is free, and neither under fire that the unit cannot answer nor near a
    /// grenade.
    pub(super) fn is_safe(&self, cell: Cell) -> bool {
        self.is_free(cell)
            && !self.leads_into_fire(cell)
            && self.grenades_near(cell.centre(), 0.5).next().is_none()
    }

    /// The post that the unit's squad suggests, while that is usable, or else the spot that `query`
    /// picks.
    pub(super) fn cover(&mut self, query: &Query) -> Option<Aim> {
        let surroundings = Surroundings::of(self);
        let is_usable = |cell| {
            self.is_safe(cell)
                && !surroundings
                    .run(query)
                    .is_taken(&Candidate::new(self.cell(cell)))
        };
        let (cell, has_searched) = match self
            .posted_cover()
            .filter(|&cell| is_usable(cell) && self.still_covers(&surroundings, cell))
        {
            Some(post) => (Some(post), false),
            None => self.choose_cover(&surroundings, query, is_usable),
        };
        let aim = cell.map(|cell| Aim {
            in_range: surroundings.has_shot_from(cell),
            sheltered: surroundings.shelters_from_most(cell),
            ..self.cell(cell)
        });
        drop(surroundings);
        if has_searched {
            self.next_search = self
                .senses
                .now
                .after(self.senses.rules.tuning.second_thought_seconds);
        }
        // A unit that has lost its cover waits before it searches again, so that it does not run
        // from spot to spot.
        if aim.is_none() && self.current.is_some() {
            self.next_search = self
                .senses
                .now
                .after(self.senses.rules.tuning.uncovered_seconds);
        }
        aim
    }

    /// A post is kept until enemies have it in range from a side that it does not cover.
    fn still_covers(&self, surroundings: &Surroundings, post: Cell) -> bool {
        let map = self.senses.world.map();
        let is_on_the_way = || {
            self.is_current(Thing::Ground(post))
                && (post != Cell::of(self.at) || surroundings.sheltered_count(post) > 0)
        };
        let is_outflanked = || {
            surroundings.has_shot_from(post)
                && map.is_spot(post.centre())
                && !surroundings.shelters_from_most(post)
        };
        is_on_the_way() || !is_outflanked()
    }

    /// The unit's own choice of cover, and whether that took a search. The current spot is kept
    /// while it is good, and others are scored only now and then.
    fn choose_cover(
        &self,
        surroundings: &Surroundings,
        query: &Query,
        is_usable: impl Fn(Cell) -> bool,
    ) -> (Option<Cell>, bool) {
        let is_due = self.senses.now >= self.next_search;
        let current = self.current.map(|aim| Cell::of(aim.place.centre));
        let kept =
            current.filter(|&cell| surroundings.sheltered_count(cell) > 0 && is_usable(cell));
        if surroundings.shooters().is_empty()
            || !is_due && kept.is_some() == self.current.is_some()
            || kept.is_some_and(|cell| {
                surroundings.shelters_from_most(cell) && surroundings.has_shot_from(cell)
            })
        {
            return (kept, false);
        }
        (
            surroundings
                .run(query)
                .best()
                .map(|(_, best)| best.cell())
                .or(kept),
            true,
        )
    }

    /// The cover that the unit's squad suggests.
    fn posted_cover(&self) -> Option<Cell> {
        let suggestion = self.board.suggestion()?;
        self.senses
            .rules
            .tagged(Tag::Shelters)
            .contains(&suggestion.goal)
            .then(|| Cell::of(suggestion.place))
    }

    fn nearest_spot(&self, radius: f32, suits: impl Fn(&Spot) -> bool) -> Option<Aim> {
        let at = self.at;
        let spots = self
            .senses
            .world
            .map()
            .spots_near(at, radius)
            .filter(|spot| suits(spot) && self.is_free(spot.at) && !self.leads_into_fire(spot.at));
        let aims = spots.map(|spot| self.cell(spot.at));
        let (_, best) =
            self.cheapest_by_walk(aims.map(|aim| (self.senses.distance_to(aim.place), aim)))?;
        Some(best)
    }

    fn is_still_good(&self, spot: &Aim) -> bool {
        let cell = Cell::of(spot.place.centre);
        self.is_free(cell) && !self.leads_into_fire(cell)
    }

    /// A spot placed for ambush, or else any cover nearby, or else where the unit stands.
    fn hideout(&mut self, (): &()) -> Option<Aim> {
        let valid = |search: &Self, aim: &Aim| {
            aim.place.distance(search.at) < PLACED_RADIUS && search.is_still_good(aim)
        };
        self.keep_or(valid, |search| {
            let placed = search.nearest_spot(PLACED_RADIUS, |spot| spot.kind == Purpose::Ambush);
            placed
                .or_else(|| search.nearest_spot(COVER_RADIUS, |_| true))
                .or(Some(search.cell(Cell::of(search.at))))
        })
    }

    fn lookout(&mut self, (): &()) -> Option<Aim> {
        let valid = Self::is_still_good;
        self.keep_or(valid, |search| {
            search.nearest_spot(PLACED_RADIUS, |spot| spot.kind == Purpose::Lookout)
        })
    }
}
