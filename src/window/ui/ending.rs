//! The end of a game: why, how stock and army went, and what next.

use bevy_egui::egui::{self, Key, Modifiers, RichText, Ui};
use egui_plot::{AxisHints, Line, Plot};
use ironwill_sim::{Outcome, Tally, TeamId, Tick};

use super::Menu;
use super::keys::take;
use super::widgets::{dot, faint, keyed_button, title};
use crate::window::{Mode, Screen, theme};

const PLOT: egui::Vec2 = egui::vec2(265.0, 130.0);
const MOST_NAMED: usize = 6;

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    let game = screen.session.game();
    let (won, level) = (game.outcome() == Outcome::Won, game.level());
    let fallen = |enemies: bool| {
        game.units()
            .filter(|view| !view.is_alive() && level.are_enemies(view.unit.team, TeamId::PLAYER) == enemies)
            .count()
    };
    let result = match game.score() {
        Some(score) => format!("Score: {score:.1} s"),
        None => format!("{}  ·  {} of yours fell  ·  {} of theirs", game.tick(), fallen(false), fallen(true)),
    };
    ui.set_width(2.0 * PLOT.x + 8.0);
    ui.vertical_centered(|ui| {
        ui.label(RichText::new(if won { "Victory" } else { "Defeat" }).size(38.0).color(if won {
            theme::GOOD
        } else {
            theme::BAD
        }));
        for reason in
            game.objectives().iter().filter(|objective| objective.holds && objective.outcome == game.outcome())
        {
            ui.label(title(&reason.words));
        }
        ui.label(faint(result));
    });
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        plot(ui, screen, "Stock", |tally| tally.stock as f64);
        plot(ui, screen, "Army", |tally| tally.army as f64);
    });
    ui.horizontal_wrapped(|ui| {
        for (team, name) in level.team_names.iter().take(MOST_NAMED) {
            dot(ui, theme::team(level, team));
            ui.label(faint(name));
        }
    });
    ui.add_space(8.0);
    ui.horizontal(|ui| choices(ui, screen, won));
}

fn plot(ui: &mut Ui, screen: &Screen, name: &str, value: fn(Tally) -> f64) {
    let (history, level) = (&screen.session.history, screen.session.game().level());
    let plot = Plot::new(name)
        .width(PLOT.x)
        .height(PLOT.y)
        .include_y(0.0)
        .include_y(4.0)
        .sense(egui::Sense::hover())
        .show_x(false)
        .show_y(false);
    let plot = plot
        .allow_zoom(false)
        .allow_scroll(false)
        .x_grid_spacer(egui_plot::uniform_grid_spacer(|_| [30.0, 120.0, 600.0]));
    ui.vertical(|ui| {
        ui.label(faint(name));
        let clock = AxisHints::new_x().formatter(|mark, _| Tick::at(mark.value).to_string()).label_spacing(28.0..=29.0);
        plot.custom_x_axes(vec![clock]).custom_y_axes(vec![AxisHints::new_y().label_spacing(11.0..=12.0)]).show(
            ui,
            |plot| {
                for (team, name) in level.team_names.iter() {
                    let points: Vec<[f64; 2]> =
                        history.tallies(team).map(|tally| [tally.tick.seconds(), value(tally)]).collect();
                    plot.line(Line::new(name, points).color(theme::team(level, team)).width(2.0));
                }
            },
        );
    });
}

fn choices(ui: &mut Ui, screen: &mut Screen, won: bool) {
    let next =
        screen.built_in_name().and_then(super::menu::next_in_campaign).filter(|_| won && screen.mode == Mode::Playing);
    let (first, enter) =
        (if next.is_some() { "Next level" } else { "Play again" }, take(ui, Modifiers::NONE, Key::Enter));
    if keyed_button(ui, first, "Enter", true).clicked() || enter {
        return match next {
            Some(name) => screen.open_file(name.as_ref()),
            None => screen.restart(),
        };
    }
    if next.is_some() && ui.button("Play again").clicked() {
        screen.restart();
    }
    if !won && screen.session.game().level().has_solution() && ui.button("Show me how").clicked() {
        screen.show_solution();
    }
    screen.interface.ending_read |= ui.button("Look at the map").clicked();
    if ui.button("Save replay").clicked() {
        screen.save_replay();
    }
    if ui.button("Menu").clicked() {
        screen.menu = Some(Menu::default());
    }
}
