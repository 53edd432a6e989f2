//! Places to walk to for their own sake: the next waypoint, and ground that nobody has seen.

use bevy_math::Vec2;
use rand::RngExt;

use super::Search;
use crate::{Aim, Cell, Thing};

const RANDOM_TRIES: usize = 24;

impl Search<'_> {
    pub(super) fn waypoint(&self) -> Option<Aim> {
        let route = &self.observer.unit.route;
        route.get(self.board.waypoint.checked_rem(route.len())?).map(|&cell| self.cell(cell))
    }

    /// Unseen ground, or a random place once there is none.
    pub(super) fn unexplored(&mut self) -> Option<Aim> {
        let (observer, at) = (self.observer, self.board.at);
        let (world, knowledge, here) = (observer.world, observer.knowledge(), Cell::of(at));
        let valid = |_: &Self, aim: &Aim| {
            let cell = Cell::of(aim.place.centre);
            // `firm` marks a random place, which is done with only on arrival.
            aim.place.distance(at) > 1.5 && world.ground.connects(here, cell) && (aim.firm || knowledge.is_unseen(cell))
        };
        self.keep_or(valid, |search| {
            let mut dice = world.setting.dice(Thing::Unit(observer.unit.id), observer.now);
            let open = |cell: Cell| {
                world.ground.connects(here, cell)
                    && cell.centre().distance(at) > 2.0
                    && !search.board.shuns(Thing::Ground(cell))
            };
            // Looking from a point ahead keeps the unit going one way; the scatter spreads several explorers.
            let scatter = Vec2::new(dice.random_range(-2.0..2.0), dice.random_range(-2.0..2.0));
            let ahead = world.map().clamp(Cell::of(at + observer.body.facing * observer.sight + scatter));
            let unseen = world.ground.nearest(ahead, |cell| knowledge.is_unseen(cell) && open(cell));
            unseen.map(|cell| search.cell(cell)).or_else(|| {
                let mut anywhere =
                    || Cell::new(dice.random_range(0..world.map().width()), dice.random_range(0..world.map().height()));
                (0..RANDOM_TRIES).map(|_| anywhere()).find(|&cell| open(cell)).map(|cell| Aim {
                    firm: true,
                    visible: true,
                    ..search.cell(cell)
                })
            })
        })
    }
}
