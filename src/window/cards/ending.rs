//! The end of a game: why, how stock and army went, and what next.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, Key, Modifiers, RichText, Ui};
use egui_plot::{AxisHints, Line, Plot};
use ironwill_sim::{Game, History, Outcome, Tally, TeamId, Tick};

use super::{Help, Place};
use crate::window::frame::{MapUi, Pass};
use crate::window::input::take;
use crate::window::look::theme;
use crate::window::look::widgets::{card_frame, corner, dot, faint, keyed_button, title};
use crate::window::menu::next_in_campaign;
use crate::window::session::{InitPerGame, OpenFile, Restart, SaveReplay, Session, ShowSolution};
use crate::window::states::{Mode, Screen};

const PLOT: egui::Vec2 = egui::vec2(265.0, 130.0);
const MOST_NAMED: usize = 6;

pub(super) fn plugin(app: &mut App) {
    app.init_per_game::<Ending>();
    app.add_systems(EguiPrimaryContextPass, reopen_after_a_rewind.in_set(Pass::Prepare));
    let show = show_ending.run_if(is_shown).run_if(|help: Res<Help>| !help.is_open());
    app.add_systems(EguiPrimaryContextPass, show.in_set(Place::Middle));
}

#[derive(Resource, Default)]
pub(super) struct Ending {
    is_read: bool,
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
        ending.reopen();
    }
}

fn show_ending(ui: Res<MapUi>, session: Res<Session>, mut ending: ResMut<Ending>, mut commands: Commands) {
    let level = session.game().level();
    corner(&ui, "ending", Align2::CENTER_CENTER, |ui| {
        card_frame().show(ui, |ui| {
            ui.set_width(2.0 * PLOT.x + 8.0);
            ui.vertical_centered(|ui| result(ui, session.game()));
            ui.add_space(6.0);
            ui.horizontal(|ui| {
                plot(ui, session.history(), "Stock", |tally| tally.stock as f64);
                plot(ui, session.history(), "Army", |tally| tally.army as f64);
            });
            ui.horizontal_wrapped(|ui| {
                for (team, name) in level.team_names.iter().take(MOST_NAMED) {
                    dot(ui, theme::team(level, team));
                    ui.label(faint(name));
                }
            });
            ui.add_space(8.0);
            ui.horizontal(|ui| choices(ui, &session, &mut ending, &mut commands));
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

fn plot(ui: &mut Ui, history: &History, name: &str, value: fn(Tally) -> f64) {
    let level = history.game().level();
    let times = AxisHints::new_x().formatter(|mark, _| Tick::at(mark.value).to_string()).label_spacing(28.0..=29.0);
    let amounts = AxisHints::new_y().label_spacing(11.0..=12.0);
    let plot = Plot::new(name)
        .width(PLOT.x)
        .height(PLOT.y)
        .include_y(0.0)
        .include_y(4.0)
        .sense(egui::Sense::hover())
        .show_x(false)
        .show_y(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .x_grid_spacer(egui_plot::uniform_grid_spacer(|_| [30.0, 120.0, 600.0]))
        .custom_x_axes(vec![times])
        .custom_y_axes(vec![amounts]);
    ui.vertical(|ui| {
        ui.label(faint(name));
        plot.show(ui, |plot| {
            for (team, name) in level.team_names.iter() {
                let points: Vec<[f64; 2]> =
                    history.tallies(team).map(|tally| [tally.tick.seconds(), value(tally)]).collect();
                plot.line(Line::new(name, points).color(theme::team(level, team)).width(2.0));
            }
        });
    });
}

fn choices(ui: &mut Ui, session: &Session, ending: &mut Ending, commands: &mut Commands) {
    let won = session.game().outcome() == Outcome::Won;
    let goes_on = won && session.mode() == Mode::Playing;
    let next = if goes_on { session.built_in_name().and_then(next_in_campaign) } else { None };
    let enter = take(ui, Modifiers::NONE, Key::Enter);
    if let Some(next) = next {
        if keyed_button(ui, "Next level", "Enter", true).clicked() || enter {
            commands.trigger(OpenFile(next.into()));
        }
        if ui.button("Play again").clicked() {
            commands.trigger(Restart);
        }
    } else if keyed_button(ui, "Play again", "Enter", true).clicked() || enter {
        commands.trigger(Restart);
    }
    if !won && session.game().level().has_solution() && ui.button("Show me how").clicked() {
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
