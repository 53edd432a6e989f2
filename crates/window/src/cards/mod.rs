//! Cards over the map, and where each goes.

mod account;
mod charts;
mod comparison;
mod end_screen;
mod fight;
mod fight_causes;
mod files;
mod help;
mod hints;
mod notices;
mod objectives;
mod performance;
mod verdict;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::Align2;

use self::end_screen::EndScreen;
pub use self::help::Help;
pub use self::hints::Hints;
use self::performance::{SPEED, Timings};
use crate::frame::{MapUi, Pass};
use crate::input::Bindings;
use crate::layers::Layers;
use crate::look::layout::is_compact;
use crate::look::widgets::{card_frame, corner};
use crate::mind_editor::MIND_EDITOR;
use crate::session::{Clock, Edits, Session};
use crate::states::Screen;
use crate::view::View;

const OBJECTIVES_WIDTH: f32 = 230.0;
const HINT_WIDTH: f32 = 380.0;
const MISTAKE_WIDTH: f32 = 540.0;

pub(super) fn plugin(app: &mut App) {
    let places = (
        CardSet::Corners
            .run_if(|help: Res<Help>| !help.is_open())
            .run_if(not(end_screen::is_shown)),
        CardSet::Middle,
    );
    app.configure_sets(
        EguiPrimaryContextPass,
        places
            .chain()
            .run_if(in_state(Screen::Play))
            .in_set(Pass::Cards),
    );
    app.add_systems(
        EguiPrimaryContextPass,
        (right_corner, left_corner).chain().in_set(CardSet::Corners),
    );
    app.add_plugins((
        account::plugin,
        comparison::plugin,
        help::plugin,
        end_screen::plugin,
        hints::plugin,
        performance::plugin,
        notices::plugin,
        verdict::plugin,
    ));
}

/// A card in the middle hides those in the corners.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum CardSet {
    Corners,
    Middle,
}

fn right_width(layers: &Layers) -> f32 {
    if layers.shows(SPEED) {
        performance::WIDTH
    } else {
        OBJECTIVES_WIDTH
    }
}

fn right_corner(
    ui: Res<MapUi>,
    session: Res<Session>,
    layers: Res<Layers>,
    timings: Res<Timings>,
    mut end_screen: ResMut<EndScreen>,
    mut hints: ResMut<Hints>,
    mut last_fight: ResMut<account::LastFight>,
    mut commands: Commands,
) {
    // On a small screen the two corners are one, and a hint comes first.
    if is_compact(&ui) && hints.is_open() {
        return;
    }
    corner(&ui, "right", Align2::RIGHT_TOP, |ui| {
        ui.set_max_width(right_width(&layers));
        if !(is_compact(ui) && layers.shows(MIND_EDITOR)) {
            card_frame().show(ui, |ui| {
                objectives::show(ui, session.game(), &mut end_screen, &mut hints)
            });
        }
        last_fight.show(ui, &mut commands);
        if layers.shows(SPEED) {
            card_frame().show(ui, |ui| timings.show(ui));
        }
    });
}

fn left_corner(
    ui: Res<MapUi>,
    session: Res<Session>,
    edits: Res<Edits>,
    comparison: Option<Res<comparison::LabComparison>>,
    layers: Res<Layers>,
    bindings: Res<Bindings>,
    mut hints: ResMut<Hints>,
    mut view: ResMut<View>,
    mut clock: ResMut<Clock>,
    mut briefing: ResMut<hints::Briefing>,
    mut commands: Commands,
) {
    let beside = if is_compact(&ui) {
        0.0
    } else {
        right_width(&layers) + 8.0
    };
    let room = ui.max_rect().width() - beside - 16.0;
    let wanted = if edits.file_problem().is_some() {
        MISTAKE_WIDTH
    } else {
        HINT_WIDTH
    };
    corner(&ui, "left", Align2::LEFT_TOP, |ui| {
        ui.set_max_width(room.min(wanted));
        if !is_compact(ui) || edits.needs_restart_for().is_some() {
            files::show(ui, &session, &edits, comparison.as_deref(), &mut commands);
        }
        hints.show(
            ui,
            session.game(),
            &bindings,
            &mut view,
            &mut clock,
            &mut briefing,
        );
    });
}
