//! Cards over the map: objectives, notices, the keys, and the end of the game.

use bevy_egui::egui::{self, Align2, Frame, Key, Margin, Rect, RichText, Ui, vec2};
use ironwill_sim::{Outcome, Score, TeamId};

use super::keys::pressed;
use super::widgets::{clock, faint};
use crate::window::{Screen, theme};

/// Game seconds after which the briefing closes by itself.
const BRIEFING_SECONDS: f64 = 25.0;

const KEYS: [(&str, &str); 17] = [
    ("Click, drag, Shift", "Select a unit, a box of units, more units"),
    ("Double click", "Select a squad, or all of a kind"),
    ("Right click", "Move, attack or harvest; for a base, rally"),
    ("Hold right button", "The command ring"),
    ("Ctrl with an order", "Force it, even into danger"),
    ("A  C  G  F", "Attack-move, take cover, guard, fire at"),
    ("H  R", "Hold, release"),
    ("Q  W  E  Y", "Train a harvester, attacker, patroller; rally"),
    ("B  N", "Place a base or a house for builders"),
    ("Arrows, middle drag", "Pan; the wheel zooms, Home shows all"),
    ("Space  .  +  −", "Pause, one tick, faster, slower"),
    ("Click a goal in the panel", "Why, and why not"),
    (",  `", "One tick back; the console"),
    ("Ctrl+S  Ctrl+L", "Quick save, quick load"),
    ("F1 to F9, F11", "Layers. With nothing selected, they cover all your units"),
    ("Esc", "Cancel, or select nothing"),
    ("?", "This card"),
];

pub fn card<R>(ui: &Ui, name: &str, corner: Align2, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let area: Rect = ui.max_rect().shrink(8.0);
    let frame =
        Frame::new().fill(theme::PANEL.gamma_multiply(0.97)).corner_radius(6).inner_margin(Margin::symmetric(10, 7));
    let card =
        egui::Area::new(name.to_owned().into()).pivot(corner).fixed_pos(corner.pos_in_rect(&area)).fade_in(false);
    card.show(ui.ctx(), |ui| frame.show(ui, contents).inner).inner
}

pub fn show(ui: &Ui, screen: &mut Screen) {
    card(ui, "objectives", Align2::RIGHT_TOP, |ui| objectives(ui, screen));
    files(ui, screen);
    if !screen.interface.notices.is_empty() || screen.session.paused {
        card(ui, "notices", Align2::CENTER_BOTTOM, |ui| {
            ui.set_max_width(screen.view.area.width() - 60.0);
            screen
                .interface
                .notices
                .iter()
                .for_each(|(notice, _)| drop(ui.label(RichText::new(notice).color(theme::ACCENT))));
            if screen.session.paused {
                ui.label(faint("Paused. Space goes on."));
            }
        });
    }
    if screen.interface.help {
        card(ui, "help", Align2::CENTER_CENTER, |ui| help(ui, screen));
    } else if screen.session.game().outcome() == Outcome::Undecided {
        screen.interface.ending_read = false;
    } else if !screen.interface.ending_read {
        card(ui, "ending", Align2::CENTER_CENTER, |ui| ending(ui, screen));
    }
}

fn objectives(ui: &mut Ui, screen: &mut Screen) {
    let game = screen.session.game();
    let level = game.level();
    ui.set_max_width(250.0);
    ui.label(RichText::new(&level.name).color(theme::ACCENT));
    if !screen.interface.briefing_read && game.tick().seconds() < BRIEFING_SECONDS && !level.about.is_empty() {
        ui.label(RichText::new(&level.about).size(12.5));
        ui.horizontal(|ui| {
            screen.interface.briefing_read = ui.small_button("Got it").clicked();
            screen.interface.help |= ui.small_button("Show the keys").clicked();
        });
    }
    for objective in game.objectives() {
        let word = if objective.outcome == Outcome::Won { "Win" } else { "Lose" };
        ui.label(RichText::new(format!("{word}: {}", objective.words)).small());
    }
    if level.score == Some(Score::Time) {
        ui.label(RichText::new(format!("Score: {:.1} s", game.tick().seconds())).small());
    }
    if game.outcome() != Outcome::Undecided && screen.interface.ending_read && ui.small_button("Play again").clicked() {
        screen.restart();
    }
}

fn help(ui: &mut Ui, screen: &mut Screen) {
    ui.heading("Keys");
    egui::Grid::new("keys").spacing(vec2(18.0, 4.0)).show(ui, |ui| {
        for (keys, effect) in KEYS {
            ui.label(RichText::new(keys).color(theme::ACCENT));
            ui.label(effect);
            ui.end_row();
        }
    });
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        screen.interface.help = !ui.button("Close").clicked();
        if ui.button("Restart the level").clicked() {
            screen.restart();
        }
    });
}

fn ending(ui: &mut Ui, screen: &mut Screen) {
    let game = screen.session.game();
    let won = game.outcome() == Outcome::Won;
    let fallen =
        |own: bool| game.units().filter(|view| !view.is_alive() && (view.unit.team == TeamId::PLAYER) == own).count();
    let reasons: Vec<String> = game
        .objectives()
        .iter()
        .filter(|objective| objective.holds && objective.outcome == game.outcome())
        .map(|objective| super::widgets::title(&objective.words))
        .collect();
    let result = match game.score() {
        Some(score) => format!("Score: {score:.1} s"),
        None => format!(
            "{}  ·  {} of yours fell  ·  {} of theirs",
            clock(game.tick().seconds()),
            fallen(true),
            fallen(false)
        ),
    };
    ui.set_width(300.0);
    ui.vertical_centered(|ui| {
        ui.add_space(8.0);
        ui.label(RichText::new(if won { "Victory" } else { "Defeat" }).size(38.0).color(if won {
            theme::GOOD
        } else {
            theme::BAD
        }));
        reasons.into_iter().for_each(|reason| drop(ui.label(reason)));
        ui.label(faint(result));
        ui.add_space(10.0);
        screen.interface.ending_read = ui.button("Look at the map").clicked();
        if super::widgets::keyed_button(ui, "Play again", Some(Key::Enter), true).clicked() || pressed(ui, Key::Enter) {
            screen.restart();
        }
        ui.add_space(8.0);
    });
}

/// How the level's files stand, if there is anything to say.
fn files(ui: &Ui, screen: &mut Screen) {
    let (session, divergence) = (&screen.session, screen.divergence);
    let (error, unsaved, restart_for) =
        (session.workbench.error().map(ToString::to_string), session.workbench.unsaved(), session.needs_restart_for);
    if error.is_none() && unsaved == 0 && restart_for.is_none() && divergence.is_none() {
        return;
    }
    card(ui, "files", Align2::LEFT_TOP, |ui| {
        ui.set_max_width(if error.is_some() { 520.0f32.min(screen.view.area.width() - 40.0) } else { 260.0 });
        if let Some(error) = error {
            ui.label(RichText::new("The file has a mistake, so the old rules go on.").color(theme::BAD));
            ui.label(RichText::new(error.lines().take(12).collect::<Vec<_>>().join("\n")).monospace().size(11.0));
        }
        if let Some(divergence) = divergence {
            ui.label(format!("In this release, {divergence}. From there its keyframes keep it on course."));
        }
        if let Some(what) = restart_for {
            ui.label(format!("A change to {what} needs a restart."));
            if ui.button("Restart").clicked() {
                screen.restart();
            }
        }
        if unsaved > 0 {
            ui.horizontal(|ui| {
                ui.label(format!("{unsaved} unsaved"));
                if ui
                    .button("Save")
                    .on_hover_text("Write the changes into the level's file, or into a copy of a built-in level")
                    .clicked()
                {
                    screen.save_level();
                }
                if ui.button("Revert").clicked() && screen.session.workbench.revert().is_ok() {
                    screen.session.take_over_edits();
                }
            });
        }
    });
}
