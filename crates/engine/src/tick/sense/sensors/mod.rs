//! Sensors: each picks one of a mind's targets from what it believes.

mod destinations;
mod enemies;
mod finder;
mod grenades;
mod memories;
mod query;
mod refuge;
mod shelter;
mod sites;
mod supplies;
mod work;

use bevy_app::App;
use bevy_math::Vec2;
use ironwill_map::{Cell, min_by_lazy_cost};
use ironwill_mind::{Mind, TargetId};
use ironwill_rules::{Thing, Tick};

pub(in crate::tick) use self::enemies::ENEMY_MEASURES;
pub(super) use self::enemies::{has_entered_range, is_in_range};
pub(in crate::tick) use self::finder::Finder;
pub(super) use self::finder::find_targets;
pub(super) use self::query::ForEffect;
pub use self::query::{
    AddQueryPart, Candidate, ExplainedCandidate, ExplainedTerm, QueryExplanation, QueryRun,
};
pub(in crate::tick) use self::query::{
    Generator, PostStep, add_column, add_feature, add_generator, best_first, costly_from,
};
use super::Senses;
use crate::state::{Aim, Blackboard, Group};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        enemies::plugin,
        grenades::plugin,
        memories::plugin,
        shelter::plugin,
        refuge::plugin,
        work::plugin,
        sites::plugin,
        supplies::plugin,
        destinations::plugin,
        query::plugin,
    ));
}

/// Seconds between two costly searches for one target.
const SEARCH_COOLDOWN_SECONDS: f32 = 0.6;
/// The radius in cells that is searched first. The rest of the map is searched only if something
/// there could be better.
const NEARBY_RADIUS: f32 = 36.0;
/// Cells by which another target must be better for a unit to switch to it.
const SWITCH_COST: f32 = 2.0;

pub(super) type Sensor = Box<dyn Fn(&mut Search) -> Option<Aim> + Send + Sync>;

pub(super) type GroupSensor = Box<dyn Fn(&mut GroupSearch) -> Option<Aim> + Send + Sync>;

/// One run of a sensor, for one target.
pub struct Search<'a, S = Senses<'a>> {
    /// Who is sensing.
    pub senses: &'a S,
    /// The target's previous value.
    pub current: Option<Aim>,
    pub(in crate::tick) target: TargetId,
    board: &'a mut Blackboard,
    pub(in crate::tick) mind: &'a Mind,
    /// Where it is.
    at: Vec2,
    now: Tick,
    next_search: Tick,
}

/// One run of a sensor of a squad, a commander or a building.
pub type GroupSearch<'a> = Search<'a, Group<'a>>;

impl<S> Search<'_, S> {
    /// What the mind knows.
    pub fn board(&self) -> &Blackboard {
        self.board
    }

    /// Whether a costly search is allowed now. If so, this starts the cooldown until the next one.
    pub fn may_search(&mut self) -> bool {
        self.may_search_every(SEARCH_COOLDOWN_SECONDS)
    }

    pub(in crate::tick) fn may_search_every(&mut self, seconds: f32) -> bool {
        let allowed = self.now >= self.next_search;
        if allowed {
            self.next_search = self.now.after(seconds);
        }
        allowed
    }

    /// Keeps the current target for as long as it is `valid`, and searches for another as soon as
    /// it is not.
    pub fn keep_or(
        &mut self,
        valid: impl FnOnce(&Self, &Aim) -> bool,
        search: impl FnOnce(&mut Self) -> Option<Aim>,
    ) -> Option<Aim> {
        let kept = self
            .current
            .filter(|aim| !self.board.is_blacklisted(aim.thing) && valid(self, aim));
        if kept.is_none() && (self.may_search() || self.current.is_some()) {
            search(self)
        } else {
            kept
        }
    }

    /// A cell as a target.
    pub fn cell(&self, cell: Cell) -> Aim {
        Aim::ground(cell.centre(), self.now)
    }
}

impl Search<'_> {
    /// The cheapest candidate. Each cost comes with a straight-line distance in it, and this adds
    /// the detour of the path.
    fn cheapest_by_walk(&self, candidates: impl Iterator<Item = (f32, Aim)>) -> Option<(f32, Aim)> {
        min_by_lazy_cost(candidates, |aim| self.senses.detour_to(aim.place))
    }

    /// The cheapest thing on the map. `best_within` finds the cheapest within a radius, with its
    /// cost, which is at most `bonus` less than its distance. The radius grows until nothing beyond
    /// it could win, so the work does not grow with the map.
    fn nearest_first<T>(
        &self,
        bonus: f32,
        best_within: impl Fn(f32) -> Option<(f32, T)>,
    ) -> Option<T> {
        const GROWTH: f32 = 3.0;
        let everywhere = self.senses.world.map().size().length();
        let mut radius = NEARBY_RADIUS + bonus.min(NEARBY_RADIUS);
        while radius * GROWTH < everywhere {
            match best_within(radius) {
                Some((cost, best)) if cost + bonus + 1.0 < radius => return Some(best),
                _ => radius *= GROWTH,
            }
        }
        best_within(everywhere).map(|(_, best)| best)
    }

    fn was_just_hit(&self) -> bool {
        super::sight::was_just_hit(self.senses, self.board)
    }

    fn is_current(&self, thing: Thing) -> bool {
        self.current.is_some_and(|aim| aim.thing == thing)
    }
}

/// The candidate with the least cost. Among equals, the first.
fn cheapest<T>(candidates: impl Iterator<Item = (f32, T)>) -> Option<T> {
    candidates
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, best)| best)
}
