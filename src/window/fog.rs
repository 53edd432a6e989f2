//! Fog of war: the ground that the player's side has in view, by the very test that its units' sight uses.

use ironwill_mind::Id;
use ironwill_sim::{Cell, Footprint, Game, TeamId, Terrain, Tick, Vec2};

/// Ticks between two looks from one unit or building.
const EVERY: u32 = 4;
/// Ticks for which ground stays bright after it was in view, and over which it then dims.
const BRIGHT: f32 = 20.0;
const DIMMING: f32 = 25.0;
/// How much of the ground is hidden where it has been seen before, and where it never has.
const SEEN: f32 = 0.42;
const UNSEEN: f32 = 0.76;

#[derive(Default)]
pub struct Fog {
    width: i32,
    /// For each cell, one more than the tick at which it was last in view, or 0.
    lit: Vec<u32>,
    now: Option<Tick>,
}

impl Fog {
    /// Catches up with `game`.
    pub fn follow(&mut self, game: &Game) {
        let (level, now) = (game.level(), game.tick());
        let cells = (level.map.width() * level.map.height()) as usize;
        if self.now.is_none_or(|before| before > now) || self.lit.len() != cells {
            *self = Self { width: level.map.width(), lit: vec![0; cells], now: None };
        }
        let passed = self.now.replace(now).map_or(EVERY, |before| now.0 - before.0);
        let is_due =
            |team, index: usize| (now.0 + index as u32) % EVERY < passed && !level.are_enemies(team, TeamId::PLAYER);
        for view in game.units().filter(|view| view.is_alive() && is_due(view.unit.team, view.unit.id.index())) {
            self.light(game, view.body.at, view.sight(), |point| view.sees(point));
        }
        for (_, building) in
            game.buildings().iter().filter(|(id, building)| building.is_working() && is_due(building.team, id.index()))
        {
            let (eye, sight) = (building.footprint.centre, level.rules.building(building.kind).sight);
            self.light(game, eye, sight, |point| {
                point.distance(eye) <= sight && level.map.has_line_of_sight(eye, point)
            });
        }
    }

    fn light(&mut self, game: &Game, eye: Vec2, range: f32, sees: impl Fn(Vec2) -> bool) {
        let (map, stamp) = (&game.level().map, game.tick().0 + 1);
        for cell in Footprint::point(eye).cells(range.ceil() as i32).filter(|&cell| map.contains(cell)) {
            // A wall hides its own middle, so it is its face that counts.
            let point =
                if map.terrain(cell) == Terrain::Wall { cell.centre().move_towards(eye, 0.75) } else { cell.centre() };
            let lit = &mut self.lit[(cell.y * self.width + cell.x) as usize];
            if *lit != stamp && sees(point) {
                *lit = stamp;
            }
        }
    }

    fn stamp(&self, cell: Cell) -> u32 {
        let inside = (0..self.width).contains(&cell.x) && cell.y >= 0;
        inside.then(|| self.lit.get((cell.y * self.width + cell.x) as usize).copied()).flatten().unwrap_or(0)
    }

    /// From 0, out of view, to 1.
    fn brightness(&self, cell: Cell) -> f32 {
        match (self.stamp(cell), self.now) {
            (stamp @ 1.., Some(now)) => (1.0 - ((now.0 + 1 - stamp) as f32 - BRIGHT) / DIMMING).clamp(0.0, 1.0),
            _ => 0.0,
        }
    }

    pub fn is_in_view(&self, position: Vec2) -> bool {
        self.brightness(Cell::of(position)) > 0.5
    }

    /// How much of a cell is hidden, from 0 to 1.
    pub fn shade(&self, game: &Game, cell: Cell) -> f32 {
        let (map, knowledge) = (&game.level().map, &game.teams()[TeamId::PLAYER].knowledge);
        let is_seen_ground = |cell| map.terrain(cell) == Terrain::Ground && !knowledge.is_unseen(cell);
        // The team keeps track only of ground, so the rest goes by the ground beside it.
        let margin = i32::from(map.terrain(cell) != Terrain::Ground);
        let seen = self.stamp(cell) > 0 || Footprint::point(cell.centre()).cells(margin).any(is_seen_ground);
        if seen { SEEN * (1.0 - self.brightness(cell)) } else { UNSEEN }
    }
}
