//! Where every unit is, noted once for each state of the game, so that a frame looks only at those that it shows.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use ironwill_sim::{Game, TeamId, Thing, Tick, UnitId, UnitView};

use super::FogOfWar;
use crate::window::frame::{Draw, Pass};
use crate::window::session::Session;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<UnitPositions>();
    // A key or a button can change the game in the midst of a frame.
    app.add_systems(EguiPrimaryContextPass, unit_positions.after(Pass::Keys).before(Pass::Top));
    app.add_systems(PostUpdate, unit_positions.in_set(Draw::Begin));
}

#[derive(Resource, Default)]
pub struct UnitPositions {
    /// Lowest id first.
    dots: Vec<Dot>,
    /// What it was noted from: the session as last changed, and the state of the fog.
    source: Option<(u32, bool, Option<Tick>)>,
}

#[derive(Clone, Copy)]
pub struct Dot {
    pub id: UnitId,
    pub team: TeamId,
    pub at: Vec2,
    pub is_alive: bool,
    /// Whether the fog lets the player see it.
    pub is_revealed: bool,
    pub shows_sight: bool,
}

impl Dot {
    pub fn is_own(&self) -> bool {
        self.is_alive && self.team == TeamId::PLAYER
    }
}

impl UnitPositions {
    pub fn dot(&self, id: UnitId) -> Option<&Dot> {
        self.dots.get(self.dots.binary_search_by_key(&id, |dot| dot.id).ok()?)
    }

    /// The living whom the player can see.
    pub fn revealed(&self) -> impl Iterator<Item = &Dot> {
        self.dots.iter().filter(|dot| dot.is_alive && dot.is_revealed)
    }

    pub fn units<'a>(&self, game: &'a Game, wanted: impl Fn(&Dot) -> bool) -> impl Iterator<Item = UnitView<'a>> {
        self.dots.iter().filter(move |dot| wanted(dot)).filter_map(|dot| game.unit(dot.id))
    }
}

fn unit_positions(session: Res<Session>, fog: FogOfWar, mut unit_positions: ResMut<UnitPositions>) {
    let is_foggy = fog.is_on();
    let source = Some((session.last_changed().get(), is_foggy, fog.lit_until()));
    if unit_positions.source == source {
        return;
    }
    let dots = session.game().units().map(|UnitView { unit, body, kind, .. }| Dot {
        id: unit.id,
        team: unit.team,
        at: body.at,
        is_alive: body.health > 0.0,
        is_revealed: !is_foggy || fog.reveals(Thing::Unit(unit.id)),
        shows_sight: kind.shows_sight,
    });
    unit_positions.source = source;
    unit_positions.dots.clear();
    unit_positions.dots.extend(dots);
}
