//! The end of a game: why, and what next.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Align2, Key, Modifiers, RichText, Ui};
use ironwill_sim::{Game, Outcome, TeamId};

use super::setback::TurningPoint;
use super::verdict::Verdict;
use super::{Help, Place, charts};
use crate::window::debugger::TIMELINE;
use crate::window::frame::{MapUi, Pass};
use crate::window::input::take;
use crate::window::layers::Layers;
use crate::window::look::theme;
use crate::window::look::widgets::{card_frame, corner, faint, keyed_button, title};
use crate::window::menu::{epilogue, next_level};
use crate::window::session::{Change, Edits, InitPerGame, OpenFile, Restart, SaveReplay, Seek, Session, ShowSolution};
use crate::window::states::{Mode, Screen};
use crate::window::view::Selection;

pub(super) fn plugin(app: &mut App) {
    app.init_per_game::<Ending>();
    app.add_systems(EguiPrimaryContextPass, reopen_after_a_rewind.in_set(Pass::Prepare));
    let show = show_ending.run_if(is_shown).run_if(|help: Res<Help>| !help.is_open());
    app.add_systems(EguiPrimaryContextPass, show.in_set(Place::Middle));
}

#[derive(Resource, Default)]
pub(super) struct Ending {
    is_read: bool,
    /// It is looked for once.
    setback: Option<Option<TurningPoint>>,
}

impl Ending {
    pub(super) fn reopen(&mut self) {
        self.is_read = false;
    }
}

/// A run condition.
pub(super) fn is_shown(ending: Res<Ending>, session: Res<Session>) -> bool {
    session.is_over() && !ending.is_read
}

fn reopen_after_a_rewind(session: Res<Session>, mut ending: ResMut<Ending>) {
    if !session.is_over() {
        *ending = Ending::default();
    }
}

fn show_ending(
    ui: Res<MapUi>,
    session: Res<Session>,
    edits: Res<Edits>,
    verdict: Res<Verdict>,
    mut ending: ResMut<Ending>,
    mut selection: ResMut<Selection>,
    mut layers: ResMut<Layers>,
    mut commands: Commands,
) {
    let game = session.game();
    let is_won = game.outcome() == Outcome::Won;
    corner(&ui, "ending", Align2::CENTER_CENTER, |ui| {
        card_frame().show(ui, |ui| {
            ui.set_width(charts::WIDTH);
            ui.vertical_centered(|ui| {
                result(ui, game);
                verdict.show(ui);
                if let Some(words) =
                    session.built_in_name().filter(|_| is_won && !verdict.is_in_doubt()).and_then(epilogue)
                {
                    ui.add_space(6.0);
                    ui.label(RichText::new(words).size(15.0).color(theme::ACCENT));
                }
                let find = || TurningPoint::of(session.history()).filter(|_| !is_won);
                if let Some(setback) = ending.setback.get_or_insert_with(find) {
                    ui.label(&setback.words);
                    if ui.button(format!("Rewind to {}", setback.before)).clicked() {
                        commands.trigger(Seek(setback.before));
                        selection.select([setback.unit]);
                        layers.set(TIMELINE, true);
                    }
                }
            });
            ui.add_space(6.0);
            if game.level().puzzle.is_none() {
                charts::show(ui, session.history());
                ui.add_space(8.0);
            }
            let is_beaten = is_won && !verdict.is_in_doubt();
            ui.horizontal_wrapped(|ui| choices(ui, &session, &edits, is_beaten, &mut ending, &mut commands));
        });
    });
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
    let fallen = game.units().filter(|unit| !unit.is_alive());
    let (theirs, yours): (Vec<_>, Vec<_>) =
        fallen.partition(|unit| game.level().are_enemies(unit.unit.team, TeamId::PLAYER));
    ui.label(faint(match game.score() {
        Some(score) => format!("Score: {score:.1} s"),
        None => format!("{}  ·  {} of yours fell  ·  {} of theirs", game.tick(), yours.len(), theirs.len()),
    }));
}

/// Starts again. A level that comes with the game is as it came, unless the player keeps the changes.
fn play_again(ui: &mut Ui, session: &Session, edits: &Edits, is_beaten: bool, is_first: bool, commands: &mut Commands) {
    let is_changed = edits.is_unsaved();
    let is_only_tweaked = session.mode() == Mode::Playing && edits.tweaks().is_some_and(|tweaks| !tweaks.is_empty());
    let starts_afresh = is_only_tweaked && is_beaten && session.built_in_name().is_some();
    let name = if is_changed && !starts_afresh { "Again with your changes" } else { "Play again" };
    if choice(ui, name, is_first) {
        if starts_afresh {
            commands.trigger(Change::Revert);
        }
        commands.trigger(Restart);
    }
    if starts_afresh && ui.button("Again with your changes").clicked() {
        commands.trigger(Restart);
    }
}

/// The first of them is pressed by Enter too.
fn choice(ui: &mut Ui, name: &str, is_first: bool) -> bool {
    match is_first {
        true => keyed_button(ui, name, "Enter", true).clicked() || take(ui, Modifiers::NONE, Key::Enter),
        false => ui.button(name).clicked(),
    }
}

fn choices(
    ui: &mut Ui,
    session: &Session,
    edits: &Edits,
    is_beaten: bool,
    ending: &mut Ending,
    commands: &mut Commands,
) {
    let goes_on = is_beaten && session.mode() == Mode::Playing;
    let next = session.built_in_name().filter(|_| goes_on).and_then(next_level);
    if let Some(next) = next
        && choice(ui, "Next level", true)
    {
        commands.trigger(OpenFile(next.into()));
    }
    play_again(ui, session, edits, is_beaten, next.is_none(), commands);
    if !is_beaten && session.game().level().has_solution() && ui.button("Show me how").clicked() {
        commands.trigger(ShowSolution);
    }
    if ui.button("Look at the map").clicked() {
        ending.is_read = true;
    }
    if ui.button("Save replay").clicked() {
        commands.trigger(SaveReplay);
    }
    if ui.button("Menu").clicked() {
        commands.set_state(Screen::Menu);
    }
}
