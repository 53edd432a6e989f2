//! Places to be safe in: cover, hideouts, refuges, and the ground outside a blast.

use bevy_math::Vec2;

use super::enemies::BLAST_MARGIN;
use super::{Search, cheapest, cheapest_that};
use crate::map::Hazards;
use crate::rules::Gauge;
use crate::{Aim, Cell, Purpose, Spot, Thing};

/// Cells that a unit goes for cover, and for a spot that the level placed.
const COVER_RADIUS: f32 = 6.0;
const PLACED_RADIUS: f32 = 30.0;
/// How many cells are looked at for a refuge.
const REFUGE_CELLS: usize = 260;
/// Cells from an enemy beyond which a refuge gets no better.
const SAFE_DISTANCE: f32 = 14.0;

impl Search<'_> {
    /// Whether `cell` can be walked to, and nobody else is seen to stand on it.
    fn is_free(&self, cell: Cell) -> bool {
        let (observer, here) = (self.observer, Cell::of(self.board.at));
        let mine = self.board.at.distance(cell.centre());
        let mut others = observer.world.census.crowd(cell.centre(), 0.6).filter(|(id, _)| *id != observer.unit.id);
        observer.world.ground.connects(here, cell)
            && !self.board.shuns(Thing::Ground(cell))
            && !others.any(|(_, other)| {
                other.stands_still()
                    && other.at.distance(cell.centre()) < mine
                    && (other.team == observer.unit.team || observer.sees(other.at))
            })
    }

    /// A free spot that shelters from most of the armed enemies nearby, best of all with one of them in range.
    pub(super) fn cover(&mut self) -> Option<Aim> {
        let (map, at) = (self.observer.world.map(), self.board.at);
        let (mut enemies, due) = (self.board.dangers(), self.may_search());
        let nearest = enemies.iter().map(|enemy| enemy.distance(at)).fold(3.0 * COVER_RADIUS, f32::min);
        enemies.retain(|enemy| enemy.distance(at) <= nearest + COVER_RADIUS / 2.0 && nearest < 3.0 * COVER_RADIUS);
        let here = Cell::of(at);
        let range = |cell: Cell| {
            self.observer.weapon().map_or(0.0, |weapon| weapon.range - if cell == here { 0.0 } else { 0.6 })
        };
        let bears = |cell: Cell| {
            enemies.iter().any(|&enemy| {
                cell.centre().distance(enemy) <= range(cell) && map.has_line_of_sight(cell.centre(), enemy)
            })
        };
        let shelters = |cell: Cell| {
            2 * enemies.iter().filter(|&&enemy| map.shelters(cell.centre(), enemy)).count() > enemies.len()
        };
        let safe = |cell: Cell| self.is_free(cell) && self.grenades_near(cell.centre(), 0.5).next().is_none();

        let posted =
            self.board.suggestion.filter(|suggestion| suggestion.goal == self.observer.world.rules().goals.take_cover);
        let posted = posted.map(|suggestion| Cell::of(suggestion.place));
        // A post is kept until enemies have it in range from a side that it does not face.
        let cell = posted
            .filter(|&cell| safe(cell) && (shelters(cell) || !bears(cell) || !map.is_spot(cell.centre())))
            .or_else(|| {
                // A spot that it is on or bound for is kept while it serves, and others are looked at only now and then.
                let kept =
                    self.current.map(|aim| Cell::of(aim.place.centre)).filter(|&cell| shelters(cell) && safe(cell));
                if enemies.is_empty() || !due && kept.is_some() == self.current.is_some() || kept.is_some_and(bears) {
                    return kept;
                }
                let spots = map.spots_near(at, COVER_RADIUS).map(|spot| spot.at).filter(|&cell| shelters(cell));
                let priced = spots.map(|cell| {
                    let drawbacks = [
                        (!bears(cell), 5.0),
                        (!map.has_line_of_sight(at, cell.centre()), 3.0),
                        (kept != Some(cell), 1.5),
                    ];
                    (
                        cell.centre().distance(at)
                            + drawbacks.iter().filter(|drawback| drawback.0).map(|drawback| drawback.1).sum::<f32>(),
                        cell,
                    )
                });
                cheapest_that(priced, |&cell| safe(cell))
            })?;
        Some(Aim { in_range: bears(cell), sheltered: shelters(cell), ..self.cell(cell) })
    }

    fn nearest_spot(&self, radius: f32, suits: impl Fn(&Spot) -> bool) -> Option<Aim> {
        let at = self.board.at;
        let spots =
            self.observer.world.map().spots_near(at, radius).filter(|spot| suits(spot) && self.is_free(spot.at));
        cheapest(spots.map(|spot| (spot.at.centre().distance(at), self.cell(spot.at))))
    }

    /// A spot placed for ambush, or else any cover nearby, or else where the unit stands.
    pub(super) fn hideout(&mut self) -> Option<Aim> {
        let valid = |search: &Self, aim: &Aim| {
            aim.place.distance(search.board.at) < PLACED_RADIUS && search.is_free(Cell::of(aim.place.centre))
        };
        self.keep_or(valid, |search| {
            let placed = search.nearest_spot(PLACED_RADIUS, |spot| spot.kind == Purpose::Ambush);
            placed
                .or_else(|| search.nearest_spot(COVER_RADIUS, |_| true))
                .or(Some(search.cell(Cell::of(search.board.at))))
        })
    }

    pub(super) fn lookout(&mut self) -> Option<Aim> {
        let valid = |search: &Self, aim: &Aim| search.is_free(Cell::of(aim.place.centre));
        self.keep_or(valid, |search| search.nearest_spot(PLACED_RADIUS, |spot| spot.kind == Purpose::Lookout))
    }

    /// A place further from the armed enemies that the unit can get to before they do.
    pub(super) fn refuge(&mut self) -> Option<Aim> {
        let (world, at, dangers) = (self.observer.world, self.board.at, self.board.dangers());
        let safe = SAFE_DISTANCE * self.observer.team.wariness();
        let hazards = Hazards { map: world.map(), sources: &dangers, radius: safe };
        let Some(exposure) = hazards.exposure(at) else {
            self.set_gauge(Gauge::Cornered, false);
            return None;
        };
        let stale = |aim: Aim| {
            self.board.shuns(aim.thing) || aim.place.distance(at) < 1.0 && self.board.gauge(Gauge::Cornered) == 0.0
        };
        if self.current.is_some_and(|aim| !stale(aim)) && !self.may_search() {
            return self.current;
        }
        let gap = |position: Vec2| dangers.iter().map(|danger| danger.distance(position)).fold(safe, f32::min);
        let safety = |position: Vec2| gap(position) + if hazards.exposure(position).is_none() { 4.0 } else { 0.0 };
        let home = self.nearest_store().map_or(at, |store| store.place.centre);
        let cells = world
            .ground
            .spread(Cell::of(at))
            .take(REFUGE_CELLS)
            .filter(|&(cell, _)| !self.board.shuns(Thing::Ground(cell)));
        let ahead_of_them = cells.filter(|&(cell, steps)| steps as f32 <= gap(cell.centre()) + 1.0);
        // Every other cell, as on a chessboard, is as good as all of them and half the rays.
        let best = cheapest(ahead_of_them.filter(|&(cell, steps)| steps < 2 || (cell.x + cell.y) % 2 == 0).map(
            |(cell, steps)| {
                let kept = f32::from(self.is_current(Thing::Ground(cell)));
                (0.2 * steps as f32 + 0.15 * cell.centre().distance(home) - safety(cell.centre()) - kept, cell)
            },
        ));
        let gain = best.map_or(0.0, |cell| safety(cell.centre()) - exposure);
        self.set_gauge(Gauge::Cornered, gain < 1.0 && exposure < world.danger_radius(self.observer.unit.team));
        best.map(|cell| self.cell(cell))
    }

    pub(super) fn out_of_blast(&mut self) -> Option<Aim> {
        self.grenades_near(self.board.at, 3.0 * BLAST_MARGIN).next()?;
        let clear = |search: &Self, position: Vec2| search.grenades_near(position, BLAST_MARGIN / 2.0).next().is_none();
        self.current.filter(|aim| clear(self, aim.place.centre) && !self.board.shuns(aim.thing)).or_else(|| {
            let mut cells = self.observer.world.ground.spread(Cell::of(self.board.at)).take(REFUGE_CELLS);
            cells.find(|&(cell, _)| clear(self, cell.centre()) && self.is_free(cell)).map(|(cell, _)| self.cell(cell))
        })
    }
}
