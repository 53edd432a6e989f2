//! The camera that follows the action, until the player moves the view.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use ironwill_engine::Game;

use super::camera::lay_out;
use super::{UnitPosition, UnitPositions, View};
use crate::frame::{Pass, RootUi};
use crate::input::{Bindings, Control};
use crate::notices::Notices;
use crate::session::{Clock, Session};
use crate::states::Screen;

/// Cells of ground that are shown round the action.
const MARGIN: f32 = 5.0;
/// Seconds in which the view goes about two thirds of the way.
const SMOOTHING_SECONDS: f32 = 1.2;

pub(super) fn plugin(app: &mut App) {
    let steps = (toggle_by_key, follow)
        .chain()
        .run_if(in_state(Screen::Play));
    app.add_systems(
        EguiPrimaryContextPass,
        steps.after(lay_out).in_set(Pass::LayOut),
    );
}

fn toggle_by_key(
    ui: Res<RootUi>,
    bindings: Res<Bindings>,
    mut view: ResMut<View>,
    mut notices: ResMut<Notices>,
) {
    if bindings.pressed(&ui, Control::Follow) {
        let follows = !view.is_following();
        view.set_following(follows);
        notices.notify(if follows {
            "The camera follows the action"
        } else {
            "The camera stays here"
        });
    }
}

fn follow(
    ui: Res<RootUi>,
    session: Res<Session>,
    clock: Res<Clock>,
    unit_positions: Res<UnitPositions>,
    mut view: ResMut<View>,
) {
    if view.is_following()
        && !clock.is_paused()
        && let Some(bounds) = action_bounds(session.game(), &unit_positions)
    {
        let share = 1.0
            - (-ui.input(|input| input.stable_dt) * clock.speed().max(1.0) / SMOOTHING_SECONDS)
                .exp();
        view.glide_to(bounds.inflate(MARGIN), share, &session.game().level().map);
    }
}

/// The bounds of the units that know of an enemy, or of all units if none does.
fn action_bounds(game: &Game, unit_positions: &UnitPositions) -> Option<Rect> {
    let is_engaged = |entry: &&UnitPosition| {
        game.unit(entry.id)
            .is_some_and(|unit| !unit.board.contacts().is_empty())
    };
    let point = |entry: &UnitPosition| Rect::from_corners(entry.at, entry.at);
    let union = |all: Rect, one: Rect| all.union(one);
    unit_positions
        .revealed()
        .filter(is_engaged)
        .map(point)
        .reduce(union)
        .or_else(|| unit_positions.revealed().map(point).reduce(union))
}
