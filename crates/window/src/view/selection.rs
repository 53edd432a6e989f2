//! The units or the building that the player has selected.

use bevy::prelude::*;
use ironwill_engine::{Game, UnitView};
use ironwill_rules::{BuildingId, Tag, TeamId, Thing, UnitId};

use super::fog::light_ground;
use super::{FogOfWar, UnitPosition, UnitPositions};
use crate::frame::Advance;
use crate::player::is_own;
use crate::session::{GameBegan, Session};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Selection>();
    app.add_observer(select_at_start);
    app.add_systems(
        Update,
        drop_hidden_units
            .after(light_ground)
            .in_set(Advance::Follow),
    );
}

/// Some units, or one building.
#[derive(Resource, Default)]
pub struct Selection {
    /// The first is the one whose mind is shown.
    units: Vec<UnitId>,
    building: Option<BuildingId>,
}

impl Selection {
    pub fn units(&self) -> &[UnitId] {
        &self.units
    }

    pub fn building(&self) -> Option<BuildingId> {
        self.building
    }

    pub fn is_empty(&self) -> bool {
        self.units.is_empty() && self.building.is_none()
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    pub fn select(&mut self, units: impl IntoIterator<Item = UnitId>) {
        *self = Self {
            units: units.into_iter().collect(),
            building: None,
        };
    }

    pub fn select_building(&mut self, building: BuildingId) {
        *self = Self {
            units: Vec::new(),
            building: Some(building),
        };
    }

    pub fn toggle(&mut self, unit: UnitId) {
        self.building = None;
        if self.units.contains(&unit) {
            self.units.retain(|&other| other != unit);
        } else {
            self.units.push(unit);
        }
    }

    pub fn living<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = UnitView<'a>> {
        self.units
            .iter()
            .filter_map(|&id| game.unit(id))
            .filter(UnitView::is_alive)
    }

    /// The selected units that take the player's orders.
    pub fn commanded(&self, game: &Game) -> Vec<UnitId> {
        self.living(game)
            .filter(is_own)
            .map(|view| view.unit.id)
            .collect()
    }

    /// The unit whose mind is shown. One that has died is still shown, if it is the only one.
    pub fn focus<'a>(&self, game: &'a Game) -> Option<UnitView<'a>> {
        let present = || self.units.iter().filter_map(|&id| game.unit(id));
        present()
            .find(UnitView::is_alive)
            .or_else(|| present().next())
    }

    /// The units that an overlay is drawn for, filtered by `wanted`: the selected units, or all of
    /// the player's if none is selected.
    pub fn overlay_units<'a>(
        &self,
        game: &'a Game,
        unit_positions: &UnitPositions,
        wanted: impl Fn(&UnitPosition) -> bool + Copy,
    ) -> impl Iterator<Item = UnitView<'a>> {
        let mut selected = self
            .units
            .iter()
            .filter_map(|&id| unit_positions.get(id))
            .filter(|entry| entry.is_alive)
            .peekable();
        let own = selected
            .peek()
            .is_none()
            .then(|| unit_positions.units(game, move |entry| entry.is_own() && wanted(entry)));
        let selected = selected
            .filter(move |entry| wanted(entry))
            .filter_map(|entry| game.unit(entry.id));
        selected.chain(own.into_iter().flatten())
    }
}

/// Selects one of the player's units, preferably a gatherer, so that the player first sees a mind
/// at work.
fn select_at_start(_: On<GameBegan>, session: Res<Session>, mut selection: ResMut<Selection>) {
    if !session.mode().is_played() {
        selection.clear();
        return;
    }
    let game = session.game();
    let gathers = |view: &UnitView| {
        game.level()
            .rules_of(TeamId::PLAYER)
            .any_tagged(view.board.goals(), Tag::Gathers)
    };
    let first = game
        .units()
        .filter(is_own)
        .min_by_key(|view| !gathers(view));
    selection.select(first.map(|view| view.unit.id));
}

fn drop_hidden_units(fog: FogOfWar, mut selection: ResMut<Selection>) {
    selection.units.retain(|&id| fog.reveals(Thing::Unit(id)));
}
