//! Fog of war: the ground that the player's side has in view, by the very test that its units'
//! sight uses.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::Key;
use ironwill_engine::Game;
use ironwill_level::Building;
use ironwill_map::{Cell, Footprint, Terrain};
use ironwill_mind::Id;
use ironwill_rules::{BuildingId, TeamId, Thing, Tick};

use crate::frame::Advance;
use crate::layers::{AddLayer, Layer, Layers};
use crate::session::{InitPerGame, LevelOpened, Session};

const FOG: Layer = Layer {
    name: "Fog",
    key: Key::F12,
    about: "Hide what your side does not sense",
    starts_on: false,
};

/// Ticks between two updates of what one unit or building sees.
const UPDATE_INTERVAL_TICKS: u32 = 4;
/// Ticks for which ground stays bright after it was in view, and over which it then dims.
const BRIGHT_TICKS: f32 = 20.0;
const DIMMING_TICKS: f32 = 25.0;
/// How much of the ground is hidden where it has been seen before, and where it never has.
const EXPLORED_SHADE: f32 = 0.42;
const UNEXPLORED_SHADE: f32 = 0.76;
/// Seconds for which an enemy that the team has seen is still drawn where it really is.
const IN_SIGHT_SECONDS: f32 = 0.7;

pub(super) fn plugin(app: &mut App) {
    app.add_layer(FOG);
    app.init_per_game::<LitGround>();
    app.add_observer(apply_level_setting);
    app.add_systems(Update, light_ground.in_set(Advance::Follow));
}

/// What the fog lets the player see.
#[derive(SystemParam)]
pub struct FogOfWar<'w> {
    session: Res<'w, Session>,
    layers: Res<'w, Layers>,
    ground: Res<'w, LitGround>,
}

impl FogOfWar<'_> {
    pub fn is_on(&self) -> bool {
        is_foggy(&self.session, &self.layers)
    }

    /// The tick up to which the ground has been lit, while the fog is on.
    pub(super) fn lit_until(&self) -> Option<Tick> {
        self.ground.now.filter(|_| self.is_on())
    }

    pub fn is_in_view(&self, position: Vec2) -> bool {
        !self.is_on() || self.ground.brightness(Cell::of(position)) > 0.5
    }

    pub fn reveals(&self, thing: Thing) -> bool {
        if !self.is_on() {
            return true;
        }
        let game = self.session.game();
        let knowledge = &game.teams()[TeamId::PLAYER].knowledge;
        let is_friend = |team| game.level().are_allies(team, TeamId::PLAYER);
        let in_sight = || {
            knowledge
                .contact(thing)
                .is_some_and(|contact| game.tick().since(contact.seen) < IN_SIGHT_SECONDS)
        };
        match thing {
            Thing::Unit(id) => game.unit(id).is_some_and(|unit| {
                // A team has no contacts for dead units, for units of no team, or for every unit of
                // a crowd.
                let lies_in_view = !unit.body.hidden
                    && unit.body.attributes.stealth == 0.0
                    && self.is_in_view(unit.body.at);
                is_friend(unit.unit.team) || lies_in_view || in_sight()
            }),
            Thing::Building(id) => {
                let building = &game.buildings()[id];
                let lies_in_view = !building.stands() && self.is_in_view(building.footprint.centre);
                is_friend(building.team)
                    || lies_in_view
                    || knowledge.contact(thing).is_some()
                    || knowledge.owner(id).is_some()
            }
            Thing::Deposit(id) => knowledge.deposit(id).is_some(),
            Thing::Pickup(id) => knowledge.pickup(id).is_some(),
            _ => true,
        }
    }

    /// Whose a building is, as far as the player knows.
    pub fn owner(&self, id: BuildingId) -> TeamId {
        let game = self.session.game();
        let believed = game.teams()[TeamId::PLAYER]
            .knowledge
            .owner(id)
            .filter(|_| self.is_on());
        believed.unwrap_or(game.buildings()[id].team)
    }

    /// Whether the player knows a building's current state, and not only its position.
    pub fn knows_state_of(&self, building: &Building) -> bool {
        self.session
            .game()
            .level()
            .are_allies(building.team, TeamId::PLAYER)
            || self.is_in_view(building.footprint.centre)
    }

    /// How much of a cell is hidden while the fog is on, from 0 to 1.
    pub fn shade(&self, cell: Cell) -> f32 {
        let game = self.session.game();
        let map = &game.level().map;
        let knowledge = &game.teams()[TeamId::PLAYER].knowledge;
        let is_seen_ground =
            |cell| map.terrain(cell) == Terrain::Ground && !knowledge.is_unseen(cell);
        // The team tracks only open ground, so other terrain counts as explored if ground beside it
        // is.
        let margin = i32::from(map.terrain(cell) != Terrain::Ground);
        let seen = self.ground.stamp(cell) > 0
            || Footprint::point(cell.centre())
                .cells(margin)
                .any(is_seen_ground);
        if seen {
            EXPLORED_SHADE * (1.0 - self.ground.brightness(cell))
        } else {
            UNEXPLORED_SHADE
        }
    }
}

/// The fog lifts when the game is over.
fn is_foggy(session: &Session, layers: &Layers) -> bool {
    layers.shows(FOG) && !session.is_over()
}

fn apply_level_setting(_: On<LevelOpened>, session: Res<Session>, mut layers: ResMut<Layers>) {
    layers.set(
        FOG,
        session.mode().is_played() && session.game().level().fog,
    );
}

pub(super) fn light_ground(
    session: Res<Session>,
    layers: Res<Layers>,
    mut ground: ResMut<LitGround>,
) {
    if is_foggy(&session, &layers) {
        ground.update(session.game());
    }
}

#[derive(Resource, Default)]
pub(super) struct LitGround {
    width: i32,
    /// For each cell, one more than the tick at which it was last in view, or 0.
    stamps: Vec<u32>,
    now: Option<Tick>,
}

impl LitGround {
    /// Brings the lit cells up to date with `game`.
    fn update(&mut self, game: &Game) {
        let level = game.level();
        let now = game.tick();
        let cells = (level.map.width() * level.map.height()) as usize;
        if self.now.is_none_or(|before| before > now) || self.stamps.len() != cells {
            *self = Self {
                width: level.map.width(),
                stamps: vec![0; cells],
                now: None,
            };
        }
        let passed = self
            .now
            .replace(now)
            .map_or(UPDATE_INTERVAL_TICKS, |before| now.0 - before.0);
        if passed == 0 {
            return;
        }
        let is_due = |team, index: usize| {
            (now.0 + index as u32) % UPDATE_INTERVAL_TICKS < passed
                && level.are_allies(team, TeamId::PLAYER)
        };
        for unit in game.units() {
            if unit.is_alive() && is_due(unit.unit.team, unit.unit.id.index()) {
                self.light(game, unit.body.at, unit.sight(), |point| unit.sees(point));
            }
        }
        for (id, building) in game.buildings().iter() {
            if building.is_working() && is_due(building.team, id.index()) {
                let eye = building.footprint.centre;
                let sight = level.sight_of(building);
                let sees = |point: Vec2| {
                    point.distance(eye) <= sight && level.map.has_line_of_sight(eye, point)
                };
                self.light(game, eye, sight, sees);
            }
        }
    }

    fn light(&mut self, game: &Game, eye: Vec2, range: f32, sees: impl Fn(Vec2) -> bool) {
        let map = &game.level().map;
        let fresh = game.tick().0 + 1;
        for cell in Footprint::point(eye)
            .cells(range.ceil() as i32)
            .filter(|&cell| map.contains(cell))
        {
            // A wall blocks the line of sight to its own centre, so its near face is tested.
            let point = if map.terrain(cell) == Terrain::Wall {
                cell.centre().move_towards(eye, 0.75)
            } else {
                cell.centre()
            };
            let stamp = &mut self.stamps[(cell.y * self.width + cell.x) as usize];
            if *stamp != fresh && sees(point) {
                *stamp = fresh;
            }
        }
    }

    fn stamp(&self, cell: Cell) -> u32 {
        if !(0..self.width).contains(&cell.x) || cell.y < 0 {
            return 0;
        }
        self.stamps
            .get((cell.y * self.width + cell.x) as usize)
            .copied()
            .unwrap_or(0)
    }

    /// From 0, out of view, to 1.
    fn brightness(&self, cell: Cell) -> f32 {
        match (self.stamp(cell), self.now) {
            (stamp @ 1.., Some(now)) => {
                (1.0 - ((now.0 + 1 - stamp) as f32 - BRIGHT_TICKS) / DIMMING_TICKS).clamp(0.0, 1.0)
            }
            _ => 0.0,
        }
    }
}
