//! The card at the end of a game: its result, why it ended, and what the player can do next.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Align2, RichText, Ui};
use ironwill_engine::Game;
use ironwill_level::Outcome;
use ironwill_rules::TeamId;

use super::turning_point::TurningPoint;
use super::verdict::PuzzleVerdict;
use super::{CardSet, Help, charts};
use crate::debugger::TIMELINE;
use crate::frame::{MapUi, Pass};
use crate::layers::Layers;
use crate::look::theme;
use crate::look::widgets::{card_frame, corner, default_button, faint, title};
use crate::menu::{epilogue, next_level};
use crate::session::{
    Edits, InitPerGame, LevelEdit, OpenFile, Restart, SaveReplay, Seek, Session, ShowSolution,
};
use crate::states::{Mode, Screen};
use crate::view::Selection;

pub(super) fn plugin(app: &mut App) {
    app.init_per_game::<EndScreen>();
    app.add_systems(
        EguiPrimaryContextPass,
        reopen_after_a_rewind.in_set(Pass::Prepare),
    );
    let show = show_end_screen
        .run_if(is_shown)
        .run_if(|help: Res<Help>| !help.is_open());
    app.add_systems(EguiPrimaryContextPass, show.in_set(CardSet::Middle));
}

#[derive(Resource, Default)]
pub(super) struct EndScreen {
    is_dismissed: bool,
    /// The outer `Option` is `None` until the search has run, so that it runs only once.
    turning_point: Option<Option<TurningPoint>>,
}

impl EndScreen {
    pub(super) fn reopen(&mut self) {
        self.is_dismissed = false;
    }
}

/// A run condition: whether the game is over and the player has not dismissed the card.
pub(super) fn is_shown(end_screen: Res<EndScreen>, session: Res<Session>) -> bool {
    session.is_over() && !end_screen.is_dismissed
}

fn reopen_after_a_rewind(session: Res<Session>, mut end_screen: ResMut<EndScreen>) {
    if !session.is_over() {
        *end_screen = EndScreen::default();
    }
}

fn show_end_screen(
    ui: Res<MapUi>,
    session: Res<Session>,
    edits: Res<Edits>,
    verdict: Res<PuzzleVerdict>,
    mut end_screen: ResMut<EndScreen>,
    mut selection: ResMut<Selection>,
    mut layers: ResMut<Layers>,
    mut commands: Commands,
) {
    let game = session.game();
    let is_won = game.outcome() == Outcome::Won;
    let is_beaten = is_won && !verdict.is_unconfirmed();
    corner(&ui, "ending", Align2::CENTER_CENTER, |ui| {
        card_frame().show(ui, |ui| {
            ui.set_width(charts::WIDTH);
            ui.vertical_centered(|ui| {
                result(ui, game);
                verdict.show(ui);
                if let Some(text) = session
                    .built_in_name()
                    .filter(|_| is_beaten)
                    .and_then(epilogue)
                {
                    ui.add_space(6.0);
                    ui.label(RichText::new(text).size(15.0).color(theme::ACCENT));
                }
                if !is_won
                    && let Some(point) = end_screen
                        .turning_point
                        .get_or_insert_with(|| TurningPoint::of(session.history()))
                {
                    offer_rewind(ui, point, &mut selection, &mut layers, &mut commands);
                }
            });
            ui.add_space(6.0);
            if game.level().puzzle.is_none() {
                charts::show(ui, session.history());
                ui.add_space(8.0);
            }
            ui.horizontal_wrapped(|ui| {
                buttons(
                    ui,
                    &session,
                    &edits,
                    is_beaten,
                    &mut end_screen,
                    &mut commands,
                )
            });
        });
    });
}

fn offer_rewind(
    ui: &mut Ui,
    point: &TurningPoint,
    selection: &mut Selection,
    layers: &mut Layers,
    commands: &mut Commands,
) {
    ui.label(&point.description);
    if ui
        .button(format!("Rewind to {}", point.rewind_to))
        .clicked()
    {
        commands.trigger(Seek(point.rewind_to));
        selection.select([point.unit]);
        layers.set(TIMELINE, true);
    }
}

fn result(ui: &mut Ui, game: &Game) {
    let headline = match game.outcome() {
        Outcome::Won => RichText::new("Victory").color(theme::GOOD),
        _ => RichText::new("Defeat").color(theme::BAD),
    };
    ui.label(headline.size(38.0));
    for objective in game.objectives() {
        if objective.holds && objective.outcome == game.outcome() {
            ui.label(title(&objective.words));
        }
    }
    let dead = game.units().filter(|unit| !unit.is_alive());
    let (theirs, yours): (Vec<_>, Vec<_>) =
        dead.partition(|unit| game.level().are_enemies(unit.unit.team, TeamId::PLAYER));
    ui.label(faint(match game.score() {
        Some(score) => format!("Score: {score:.1} s"),
        None => format!(
            "{}  ·  {} of yours fell  ·  {} of theirs",
            game.tick(),
            yours.len(),
            theirs.len()
        ),
    }));
}

/// The restart buttons. A built-in level that has been beaten loses its tweaks, unless the player
/// keeps them.
fn play_again(
    ui: &mut Ui,
    session: &Session,
    edits: &Edits,
    is_beaten: bool,
    is_default: bool,
    commands: &mut Commands,
) {
    let is_changed = edits.is_unsaved();
    let is_only_tweaked =
        session.mode() == Mode::Playing && edits.tweaks().is_some_and(|tweaks| !tweaks.is_empty());
    let reverts_tweaks = is_only_tweaked && is_beaten && session.built_in_name().is_some();
    let name = if is_changed && !reverts_tweaks {
        "Again with your changes"
    } else {
        "Play again"
    };
    let is_pressed = if is_default {
        default_button(ui, name)
    } else {
        ui.button(name).clicked()
    };
    if is_pressed {
        if reverts_tweaks {
            commands.trigger(LevelEdit::Revert);
        }
        commands.trigger(Restart);
    }
    if reverts_tweaks && ui.button("Again with your changes").clicked() {
        commands.trigger(Restart);
    }
}

/// The row of buttons. The first is the default, which Enter presses too.
fn buttons(
    ui: &mut Ui,
    session: &Session,
    edits: &Edits,
    is_beaten: bool,
    end_screen: &mut EndScreen,
    commands: &mut Commands,
) {
    let can_continue = is_beaten && session.mode() == Mode::Playing;
    let next = session
        .built_in_name()
        .filter(|_| can_continue)
        .and_then(next_level);
    if let Some(next) = next
        && default_button(ui, "Next level")
    {
        commands.trigger(OpenFile(next.into()));
    }
    play_again(ui, session, edits, is_beaten, next.is_none(), commands);
    if !is_beaten && session.game().level().has_solution() && ui.button("Show me how").clicked() {
        commands.trigger(ShowSolution);
    }
    if ui.button("Look at the map").clicked() {
        end_screen.is_dismissed = true;
    }
    if ui.button("Save replay").clicked() {
        commands.trigger(SaveReplay);
    }
    if ui.button("Menu").clicked() {
        commands.set_state(Screen::Menu);
    }
}
