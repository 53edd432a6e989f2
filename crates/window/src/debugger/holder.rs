//! What the panels need to know of whoever has a mind: a unit, a squad, a commander or a building.

use bevy_egui::egui::Ui;
use ironwill_engine::{Game, UnitView};
use ironwill_rules::{Holder, MindKind, TeamId, Thing};

use crate::look::widgets::faint;

pub(super) fn unit_of(game: &Game, holder: Holder) -> Option<UnitView<'_>> {
    match holder {
        Holder::Thing(thing) => game.unit(thing.unit()?),
        _ => None,
    }
}

pub(super) fn team_of(game: &Game, holder: Holder) -> Option<TeamId> {
    match holder {
        Holder::Thing(Thing::Building(id)) => Some(game.buildings().get(id)?.team),
        Holder::Thing(_) => Some(unit_of(game, holder)?.unit.team),
        Holder::Squad(id) => Some(game.squad(id)?.team),
        Holder::Team(id) => Some(id),
    }
}

/// Says what to select, in a panel that has no mind of this kind to explain.
pub(super) fn ask_for(ui: &mut Ui, whose: MindKind) {
    ui.label(faint(match whose {
        MindKind::Unit => "Select a living unit.",
        MindKind::Squad => "Select a member of a squad.",
        MindKind::Commander => "Select a commander.",
        MindKind::Building => "Select a building that has a mind or a weapon.",
    }));
}
