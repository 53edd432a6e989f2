//! Cards over the map: where each goes, and the objectives and notices.

use bevy_egui::egui::{self, Align, Align2, Frame, Layout, Margin, RichText, Ui, vec2};
use ironwill_sim::{Outcome, Score};

use super::{ending, files, help, hints, performance};
use crate::window::bindings::Control;
use crate::window::layers::Layer;
use crate::window::{Mode, Screen, theme};

const OBJECTIVES_WIDTH: f32 = 240.0;
const HINT_WIDTH: f32 = 380.0;
/// Game seconds for which an alert shows.
const ALERT_SECONDS: f32 = 5.0;

pub fn frame() -> Frame {
    Frame::new().fill(theme::PANEL).corner_radius(6).inner_margin(Margin::symmetric(10, 7))
}

/// Room for cards, at a corner or the middle of `ui`. Clicks on it do not reach the map.
pub fn corner(ui: &Ui, name: &str, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let area =
        egui::Area::new(name.to_owned().into()).pivot(corner).fixed_pos(corner.pos_in_rect(&ui.max_rect().shrink(8.0)));
    area.fade_in(false).show(ui.ctx(), contents);
}

pub fn show(ui: &Ui, screen: &mut Screen) {
    let over = screen.session.game().outcome() != Outcome::Undecided;
    screen.interface.ending_read &= over;
    if screen.interface.help {
        return corner(ui, "help", Align2::CENTER_CENTER, |ui| _ = frame().show(ui, |ui| help::show(ui, screen)));
    }
    if over && !screen.interface.ending_read {
        return corner(ui, "ending", Align2::CENTER_CENTER, |ui| _ = frame().show(ui, |ui| ending::show(ui, screen)));
    }
    hints::draw_mark(ui, screen);
    let shows_speed = screen.layers.shows(Layer::Speed);
    let right_width = if shows_speed { performance::WIDTH } else { OBJECTIVES_WIDTH };
    corner(ui, "right", Align2::RIGHT_TOP, |ui| {
        ui.set_max_width(right_width);
        frame().show(ui, |ui| objectives(ui, screen));
        if shows_speed {
            frame().show(ui, |ui| performance::show(ui, screen));
        }
    });
    let room = ui.max_rect().width() - right_width - 24.0;
    corner(ui, "left", Align2::LEFT_TOP, |ui| {
        ui.set_max_width(room.min(if screen.session.workbench.error().is_some() { 540.0 } else { HINT_WIDTH }));
        files::show(ui, screen);
        hints::show(ui, screen);
    });
}

pub fn notices(ui: &Ui, screen: &Screen) {
    let (game, keys) = (screen.session.game(), &screen.settings.keys);
    let in_game = screen.menu.is_none() && screen.mode != Mode::Editing && game.outcome() == Outcome::Undecided;
    let alerted = screen.session.news.alerts.last().is_some_and(|alert| game.tick().since(alert.began) < ALERT_SECONDS);
    let of_game = [
        (alerted, format!("Under attack! {} goes there.", keys.label(Control::LastAlert)), theme::BAD),
        (game.is_solving(), "The level's solution is playing.".to_owned(), theme::TEXT),
        (screen.session.paused, format!("Paused. {} goes on.", keys.label(Control::Pause)), theme::FAINT),
    ];
    let lines = screen.interface.notices.iter().map(|(notice, _)| RichText::new(notice).color(theme::ACCENT));
    let lines: Vec<RichText> = lines
        .chain(of_game.into_iter().filter(|line| line.0 && in_game).map(|line| RichText::new(line.1).color(line.2)))
        .collect();
    if lines.is_empty() {
        return;
    }
    let foot = ui.max_rect().center_bottom() - vec2(0.0, 8.0);
    let area =
        egui::Area::new("notices".into()).pivot(Align2::CENTER_BOTTOM).fixed_pos(foot).order(egui::Order::Foreground);
    area.interactable(false).fade_in(false).show(ui.ctx(), |inner| {
        inner.set_max_width(ui.max_rect().width() - 60.0);
        frame().show(inner, |ui| lines.into_iter().for_each(|line| _ = ui.label(line)));
    });
}

fn objectives(ui: &mut Ui, screen: &mut Screen) {
    let game = screen.session.game();
    let level = game.level();
    ui.set_width(ui.available_width());
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if game.outcome() != Outcome::Undecided {
                screen.interface.ending_read &= !ui.small_button("Result").clicked();
            } else if screen.interface.hints.can_reopen() && ui.small_button("Hints").clicked() {
                screen.interface.hints.reopen();
            }
            let name = egui::Label::new(RichText::new(&level.name).color(theme::ACCENT)).truncate();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(name));
        });
    });
    for objective in game.objectives() {
        let (word, colour) = match objective.outcome {
            Outcome::Won => ("Win", if objective.holds { theme::GOOD } else { theme::TEXT }),
            _ => ("Lose", theme::FAINT),
        };
        ui.label(RichText::new(format!("{word}: {}", objective.words)).size(12.0).color(colour));
    }
    if level.score == Some(Score::Time) {
        ui.label(RichText::new(format!("Score: {:.1} s", game.tick().seconds())).size(12.0));
    }
}
