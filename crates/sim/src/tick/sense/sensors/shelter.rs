//! Places to be safe in: cover, hideouts and lookouts.

use bevy_app::App;
use bevy_math::Vec2;
use smallvec::SmallVec;

use super::{Search, penalty};
use crate::ids::Thing;
use crate::map::{Cell, Purpose, Spot};
use crate::map::{Footprint, cheapest_with};
use crate::rules::Tag;
use crate::state::Aim;
use crate::tick::sense::AddSensor;

pub(super) fn plugin(app: &mut App) {
    app.add_sensor("Cover", |search, arguments| search.cover(arguments)).tells = &["{}.in_range", "{}.sheltered"];
    app.add_sensor("Hideout", |search, arguments| search.hideout(arguments));
    app.add_sensor("Lookout", |search, arguments| search.lookout(arguments));
}

/// Cells that a unit goes for cover, and for a spot that the level placed.
const COVER_RADIUS: f32 = 6.0;
const PLACED_RADIUS: f32 = 30.0;
/// Seconds for which a unit whose cover has come to nothing fights without, rather than run from spot to spot.
const AFTER_LOSING_COVER: f32 = 2.5;

impl Search<'_> {
    /// Whether `cell` can be walked to, and nobody else is seen to stand on it.
    pub(super) fn is_free(&self, cell: Cell) -> bool {
        let senses = self.senses;
        let here = Cell::of(self.at);
        let mine = self.at.distance(cell.centre());
        let mut others = senses.world.census.crowd(cell.centre(), 0.6).filter(|(id, _)| *id != senses.unit.id);
        senses.ground.connects(here, cell)
            && !self.board.shuns(Thing::Ground(cell))
            && !others.any(|(_, other)| {
                other.stands_still()
                    && other.at.distance(cell.centre()) < mine
                    && (other.team == senses.unit.team || senses.sees(other.at))
            })
    }

    /// Whether going to `cell` would take the unit into fire that it cannot answer.
    fn leads_into_peril(&self, cell: Cell) -> bool {
        let world = self.senses.world;
        world.is_guarded(self.board, cell.centre()) && !world.is_guarded(self.board, self.at)
    }

    /// A free spot that shelters from most of the armed enemies nearby, best of all with one of them in range.
    fn cover(&mut self, (): &()) -> Option<Aim> {
        let map = self.senses.world.map();
        let at = self.at;
        let mut enemies: SmallVec<[Vec2; 8]> = self.board.memory.armed().map(|enemy| enemy.place.centre).collect();
        let due = self.may_search();
        let nearest = enemies.iter().map(|enemy| enemy.distance(at)).fold(3.0 * COVER_RADIUS, f32::min);
        enemies.retain(|enemy| enemy.distance(at) <= nearest + COVER_RADIUS / 2.0 && nearest < 3.0 * COVER_RADIUS);
        let here = Cell::of(at);
        let range =
            |cell: Cell| self.senses.weapon().map_or(0.0, |weapon| weapon.range - if cell == here { 0.0 } else { 0.6 });
        let bears = |cell: Cell| {
            enemies.iter().any(|&enemy| {
                cell.centre().distance(enemy) <= range(cell) && map.has_line_of_sight(cell.centre(), enemy)
            })
        };
        let shelters = |cell: Cell| {
            2 * enemies.iter().filter(|&&enemy| map.shelters(cell.centre(), enemy)).count() > enemies.len()
        };
        let helps = |cell: Cell| enemies.iter().any(|&enemy| map.shelters(cell.centre(), enemy));
        let safe = |cell: Cell| {
            self.is_free(cell)
                && !self.leads_into_peril(cell)
                && self.grenades_near(cell.centre(), 0.5).next().is_none()
        };

        let own_choice = || {
            // A spot that it is on or bound for is kept while it serves, and others are looked at only now and then.
            let kept = self.current.map(|aim| Cell::of(aim.place.centre)).filter(|&cell| helps(cell) && safe(cell));
            if enemies.is_empty()
                || !due && kept.is_some() == self.current.is_some()
                || kept.is_some_and(|cell| shelters(cell) && bears(cell))
            {
                return kept;
            }
            let spots = map.spots_near(at, COVER_RADIUS).map(|spot| spot.at).filter(|&cell| shelters(cell));
            let priced = spots.map(|cell| {
                let is_out_of_view = !map.has_line_of_sight(at, cell.centre());
                let drawbacks = penalty([(!bears(cell), 5.0), (is_out_of_view, 3.0), (kept != Some(cell), 1.5)]);
                (self.senses.ground.lean.distance(at, cell.centre()) + drawbacks, cell)
            });
            let detour = |cell: Cell| {
                self.senses.detour_to(Footprint::point(cell.centre())).filter(|&detour| detour < COVER_RADIUS)
            };
            cheapest_with(priced, |&cell| if safe(cell) { detour(cell) } else { None }).map(|(_, cell)| cell).or(kept)
        };
        // A post is kept until enemies have it in range from a side that it does not face.
        let is_outflanked = |cell: Cell| bears(cell) && map.is_spot(cell.centre()) && !shelters(cell);
        let is_on_the_way = |cell: Cell| self.is_current(Thing::Ground(cell)) && (cell != here || helps(cell));
        let serves = |&cell: &Cell| safe(cell) && (is_on_the_way(cell) || !is_outflanked(cell));
        let cell = self.posted_cover().filter(serves).or_else(own_choice);
        let aim = cell.map(|cell| Aim { in_range: bears(cell), sheltered: shelters(cell), ..self.cell(cell) });
        if aim.is_none() && self.current.is_some() {
            self.next_search = self.senses.now.after(AFTER_LOSING_COVER);
        }
        aim
    }

    /// Where its squad would have it take cover.
    fn posted_cover(&self) -> Option<Cell> {
        let suggestion = self.board.suggestion()?;
        self.senses.world.rules().tagged(Tag::Shelters).contains(&suggestion.goal).then(|| Cell::of(suggestion.place))
    }

    fn nearest_spot(&self, radius: f32, suits: impl Fn(&Spot) -> bool) -> Option<Aim> {
        let at = self.at;
        let spots = self
            .senses
            .world
            .map()
            .spots_near(at, radius)
            .filter(|spot| suits(spot) && self.is_free(spot.at) && !self.leads_into_peril(spot.at));
        let aims = spots.map(|spot| self.cell(spot.at));
        self.cheapest_by_walk(aims.map(|aim| (self.senses.distance_to(aim.place), aim)))
    }

    fn is_still_good(&self, spot: &Aim) -> bool {
        let cell = Cell::of(spot.place.centre);
        self.is_free(cell) && !self.leads_into_peril(cell)
    }

    /// A spot placed for ambush, or else any cover nearby, or else where the unit stands.
    fn hideout(&mut self, (): &()) -> Option<Aim> {
        let valid =
            |search: &Self, aim: &Aim| aim.place.distance(search.at) < PLACED_RADIUS && search.is_still_good(aim);
        self.keep_or(valid, |search| {
            let placed = search.nearest_spot(PLACED_RADIUS, |spot| spot.kind == Purpose::Ambush);
            placed.or_else(|| search.nearest_spot(COVER_RADIUS, |_| true)).or(Some(search.cell(Cell::of(search.at))))
        })
    }

    fn lookout(&mut self, (): &()) -> Option<Aim> {
        let valid = Self::is_still_good;
        self.keep_or(valid, |search| search.nearest_spot(PLACED_RADIUS, |spot| spot.kind == Purpose::Lookout))
    }
}
