//! Places to walk to for their own sake: a waypoint, a post, a fixed place, and ground that nobody has seen.

use bevy_app::App;
use bevy_math::Vec2;
use rand::RngExt;

use super::Search;
use super::cheapest;
use crate::ids::Thing;
use crate::map::Cell;
use crate::map::Footprint;
use crate::rules::Finds;
use crate::state::Aim;
use crate::tick::sense::AddSensor;

pub(super) fn plugin(app: &mut App) {
    app.add_sensor("Waypoint", |search, arguments| search.waypoint(arguments)).finding(Finds::PLACES);
    app.add_sensor("Unexplored", |search, arguments| search.unexplored(arguments)).finding(Finds::PLACES).tells =
        &["{}.visible"];
    app.add_sensor("Suggested", |search, arguments| search.suggested(arguments))
        .finding(Finds::PLACES)
        .follows_suggestion = true;
    app.add_sensor("Place", |search, arguments| search.place(arguments)).finding(Finds::PLACES);
}

const RANDOM_TRIES: usize = 24;
/// How many cells are looked at for unseen ground that is near on foot, when that ahead is a long way round.
const CELLS_SEARCHED: usize = 4000;

impl Search<'_> {
    fn waypoint(&mut self, (): &()) -> Option<Aim> {
        let unit = self.senses.unit;
        let waypoint = self.board.orders.waypoint_on(&unit.route)?;
        Some(self.cell(Cell::of(self.senses.world.clear_of_threats(unit.team, self.board, waypoint.centre()))))
    }

    fn suggested(&mut self, (): &()) -> Option<Aim> {
        self.board.suggestion().map(|suggestion| Aim::ground(suggestion.place, self.senses.now))
    }

    fn place(&mut self, cell: &Cell) -> Option<Aim> {
        Some(self.cell(self.senses.world.map().clamp(*cell)))
    }

    /// Unseen ground, or a random place once there is none.
    fn unexplored(&mut self, (): &()) -> Option<Aim> {
        let senses = self.senses;
        let at = self.at;
        let world = senses.world;
        let knowledge = senses.knowledge();
        let here = Cell::of(at);
        let valid = |_: &Self, aim: &Aim| {
            let cell = Cell::of(aim.place.centre);
            // `firm` marks a random place, which is done with only on arrival.
            aim.place.distance(at) > 1.5
                && senses.ground.connects(here, cell)
                && (aim.firm || knowledge.is_unseen(cell))
        };
        self.keep_or(valid, |search| {
            let mut dice = world.setting.dice(Thing::Unit(senses.unit.id), senses.now);
            let enemies = search.board.memory.armed().map(|enemy| enemy.place.centre);
            let enemy = cheapest(enemies.map(|enemy| (enemy.distance(at), enemy)))
                .filter(|enemy| enemy.distance(at) < 2.0 * senses.sight);
            let leads_to_enemy =
                |cell: Cell| enemy.is_some_and(|enemy| enemy.distance(cell.centre()) < enemy.distance(at));
            let open = |cell: Cell| {
                !leads_to_enemy(cell)
                    && senses.ground.connects(here, cell)
                    && cell.centre().distance(at) > 2.0
                    && !search.board.shuns(Thing::Ground(cell))
            };
            let onward = enemy.map_or(senses.body.facing, |enemy| (at - enemy).normalize_or_zero());
            // Looking from a point ahead keeps the unit going one way; the scatter spreads several explorers.
            let scatter = Vec2::new(dice.random_range(-2.0..2.0), dice.random_range(-2.0..2.0));
            let ahead = world.map().clamp(Cell::of(at + onward * senses.sight + scatter));
            let is_new = |cell: Cell| knowledge.is_unseen(cell) && open(cell);
            let is_direct = |cell: Cell| {
                senses.detour_to(Footprint::point(cell.centre())).is_some_and(|detour| detour < senses.sight)
            };
            let nearest_on_foot =
                || senses.ground.spread(here).take(CELLS_SEARCHED).map(|(cell, _)| cell).find(|&cell| is_new(cell));
            let unseen = senses
                .ground
                .nearest(ahead, is_new)
                .map(|cell| if is_direct(cell) { cell } else { nearest_on_foot().unwrap_or(cell) });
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
