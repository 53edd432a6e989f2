//! Sensors for destinations: a waypoint, a suggested post, a fixed place, and unexplored ground.

use bevy_app::App;
use bevy_math::Vec2;
use ironwill_map::{Cell, Footprint};
use ironwill_rules::{Minds, TargetTypes, Thing};
use rand::RngExt;

use super::{Search, cheapest};
use crate::state::Aim;
use crate::tick::sense::{AddSensor, add_sensor_of};

pub(super) fn plugin(app: &mut App) {
    app.add_sensor("Waypoint", |search, arguments| search.waypoint(arguments))
        .about(
            "The point of its route that the unit goes to next, moved clear of fire that it \
             cannot answer.",
        )
        .targets(TargetTypes::PLACES);
    app.add_sensor("Unexplored", |search, arguments| {
        search.unexplored(arguments)
    })
    .about(
        "Ground that the team has not seen yet, or once there is none, a random place, which \
         counts as visible.",
    )
    .targets(TargetTypes::PLACES)
    .provides = &["{}.visible"];
    app.add_sensor("Suggested", |search, arguments| search.suggested(arguments))
        .about("The post that the unit's squad suggests to it.")
        .targets(TargetTypes::PLACES)
        .follows_suggestion = true;
    app.add_sensor("Place", |search, arguments| search.place(arguments))
        .about("The cell with the given coordinates, as in Place(14, 1).")
        .targets(TargetTypes::PLACES);
    for kind in Minds::GROUPS.kinds() {
        add_sensor_of(app, kind, "Place", |search, &cell: &Cell| {
            Some(search.cell(search.senses.level().map.clamp(cell)))
        })
        .about("The cell with the given coordinates, as in Place(14, 1).")
        .targets(TargetTypes::PLACES);
    }
}

const RANDOM_TRIES: usize = 24;
/// The most cells that are searched on foot for unseen ground, when the unseen ground ahead takes a
/// long detour.
const MAX_CELLS_SEARCHED: usize = 4000;

impl Search<'_> {
    fn waypoint(&mut self, (): &()) -> Option<Aim> {
        let unit = self.senses.unit;
        let waypoint = self.board.orders.waypoint_on(&unit.route)?;
        Some(self.cell(Cell::of(self.senses.world.clear_of_threats(
            unit.team,
            self.board,
            waypoint.centre(),
        ))))
    }

    fn suggested(&mut self, (): &()) -> Option<Aim> {
        self.board
            .suggestion()
            .map(|suggestion| Aim::ground(suggestion.place, self.senses.now))
    }

    fn place(&mut self, cell: &Cell) -> Option<Aim> {
        Some(self.cell(self.senses.world.map().clamp(*cell)))
    }

    /// Unseen ground, or a random place once there is none.
    fn unexplored(&mut self, (): &()) -> Option<Aim> {
        self.keep_or(Self::is_still_unexplored, |search| search.find_unexplored())
    }

    fn is_still_unexplored(&self, aim: &Aim) -> bool {
        let cell = Cell::of(aim.place.centre);
        // `firm` marks a random place, which is kept until the unit arrives.
        aim.place.distance(self.at) > 1.5
            && self.senses.ground.connects(Cell::of(self.at), cell)
            && (aim.committed || self.senses.knowledge().is_unseen(cell))
    }

    fn find_unexplored(&self) -> Option<Aim> {
        let senses = self.senses;
        let at = self.at;
        let map = senses.world.map();
        let mut rng = senses
            .world
            .config
            .rng(Thing::Unit(senses.unit.id), senses.now);
        let enemies = self.board.memory.armed().map(|enemy| enemy.place.centre);
        let enemy = cheapest(enemies.map(|enemy| (enemy.distance(at), enemy)))
            .filter(|enemy| enemy.distance(at) < 2.0 * senses.sight);
        let onward = enemy.map_or(senses.body.facing, |enemy| (at - enemy).normalize_or_zero());
        // Searching from a point ahead keeps the unit going one way, and the scatter spreads
        // several explorers out.
        let scatter = Vec2::new(rng.random_range(-2.0..2.0), rng.random_range(-2.0..2.0));
        let ahead = map.clamp(Cell::of(at + onward * senses.sight + scatter));
        if let Some(cell) = self.unseen_cell_near(ahead, enemy) {
            return Some(self.cell(cell));
        }
        let mut random_cell = || {
            Cell::new(
                rng.random_range(0..map.width()),
                rng.random_range(0..map.height()),
            )
        };
        let cell = (0..RANDOM_TRIES)
            .map(|_| random_cell())
            .find(|&cell| self.can_explore(cell, enemy))?;
        Some(Aim {
            committed: true,
            visible: true,
            ..self.cell(cell)
        })
    }

    /// The unseen cell nearest to `ahead`. If that takes a long detour, the one nearest to the unit
    /// on foot.
    fn unseen_cell_near(&self, ahead: Cell, enemy: Option<Vec2>) -> Option<Cell> {
        let senses = self.senses;
        let is_new =
            |cell: Cell| senses.knowledge().is_unseen(cell) && self.can_explore(cell, enemy);
        let nearest = senses.ground.nearest(ahead, is_new)?;
        if senses
            .detour_to(Footprint::point(nearest.centre()))
            .is_some_and(|detour| detour < senses.sight)
        {
            return Some(nearest);
        }
        let mut on_foot = senses
            .ground
            .flood_fill(Cell::of(self.at))
            .take(MAX_CELLS_SEARCHED)
            .map(|(cell, _)| cell);
        Some(on_foot.find(|&cell| is_new(cell)).unwrap_or(nearest))
    }

    /// Whether `cell` is worth walking to, and is no nearer to `enemy` than the unit is.
    fn can_explore(&self, cell: Cell, enemy: Option<Vec2>) -> bool {
        let leads_to_enemy =
            enemy.is_some_and(|enemy| enemy.distance(cell.centre()) < enemy.distance(self.at));
        !leads_to_enemy
            && self.senses.ground.connects(Cell::of(self.at), cell)
            && cell.centre().distance(self.at) > 2.0
            && !self.board.is_blacklisted(Thing::Ground(cell))
    }
}
