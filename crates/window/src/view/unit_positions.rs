//! A cache of where every unit is, built once for each state of the game, so that a frame reads
//! only the units that it shows.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use ironwill_engine::{Game, UnitView};
use ironwill_rules::{TeamId, Thing, Tick, UnitId};

use super::FogOfWar;
use crate::frame::{Draw, Pass};
use crate::session::Session;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<UnitPositions>();
    // A key or a button can change the game in the midst of a frame.
    app.add_systems(
        EguiPrimaryContextPass,
        update.after(Pass::Keys).before(Pass::Top),
    );
    app.add_systems(PostUpdate, update.in_set(Draw::Begin));
}

#[derive(Resource, Default)]
pub struct UnitPositions {
    /// Lowest id first.
    entries: Vec<UnitPosition>,
    /// What the cache was built from: the session's change tick, and the state of the fog.
    cache_key: Option<(u32, bool, Option<Tick>)>,
}

#[derive(Clone, Copy)]
pub struct UnitPosition {
    pub id: UnitId,
    pub team: TeamId,
    pub at: Vec2,
    pub is_alive: bool,
    /// Whether the unit is outside, and the fog lets the player see it.
    pub is_revealed: bool,
    pub shows_sight: bool,
}

impl UnitPosition {
    pub fn is_own(&self) -> bool {
        self.is_alive && self.team == TeamId::PLAYER
    }
}

impl UnitPositions {
    pub fn get(&self, id: UnitId) -> Option<&UnitPosition> {
        self.entries.get(
            self.entries
                .binary_search_by_key(&id, |entry| entry.id)
                .ok()?,
        )
    }

    /// The living units that the player can see.
    pub fn revealed(&self) -> impl Iterator<Item = &UnitPosition> {
        self.entries
            .iter()
            .filter(|entry| entry.is_alive && entry.is_revealed)
    }

    pub fn units<'a>(
        &self,
        game: &'a Game,
        wanted: impl Fn(&UnitPosition) -> bool,
    ) -> impl Iterator<Item = UnitView<'a>> {
        self.entries
            .iter()
            .filter(move |entry| wanted(entry))
            .filter_map(|entry| game.unit(entry.id))
    }
}

fn update(session: Res<Session>, fog: FogOfWar, mut unit_positions: ResMut<UnitPositions>) {
    let is_foggy = fog.is_on();
    let cache_key = Some((session.last_changed().get(), is_foggy, fog.lit_until()));
    if unit_positions.cache_key == cache_key {
        return;
    }
    let entries = session.game().units().map(
        |UnitView {
             unit, body, kind, ..
         }| UnitPosition {
            id: unit.id,
            team: unit.team,
            at: body.at,
            is_alive: body.health > 0.0,
            is_revealed: body.inside.is_none() && (!is_foggy || fog.reveals(Thing::Unit(unit.id))),
            shows_sight: kind.shows_sight,
        },
    );
    unit_positions.cache_key = cache_key;
    unit_positions.entries.clear();
    unit_positions.entries.extend(entries);
}
