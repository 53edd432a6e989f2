//! The bar along the top: stock, security, the next wave, the clock and its controls.

use bevy_egui::egui::{self, Align, Layout, RichText, Ui};
use ironwill_sim::{Command, TeamId, Wave};

use super::widgets::{bar_frame, clock, dot, faint, meter};
use crate::window::session::SPEEDS;
use crate::window::{Screen, theme};

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    egui::Panel::top("hud").frame(bar_frame()).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                controls(ui, screen);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.shrink_clip_rect(ui.available_rect_before_wrap().expand2(egui::vec2(2.0, 6.0)));
                    ui.label(RichText::new("IRONWILL").color(theme::ACCENT).extra_letter_spacing(2.0));
                    ui.separator();
                    stock(ui, screen);
                    safety(ui, screen);
                });
            });
        });
    });
}

fn stock(ui: &mut Ui, screen: &mut Screen) {
    let game = screen.session.game();
    let (level, team) = (game.level().clone(), &game.teams()[TeamId::PLAYER]);
    let in_play = |id| {
        team.want(id).is_some()
            || team.stock(id) > 0
            || game.deposits().iter().any(|(_, deposit)| deposit.resource == id)
    };
    let mut command = None;
    for (resource, name) in level.rules.names.resources.iter().filter(|(id, _)| in_play(*id)) {
        dot(ui, theme::resource(&level, resource));
        ui.label(RichText::new(format!("{} {name}", team.stock(resource))).size(15.0));
        if let Some(mut amount) = team.want(resource) {
            let hint =
                format!("How much {name} the team wants. Drag to change it: harvesters fetch what is furthest short.");
            if ui
                .add(egui::DragValue::new(&mut amount).prefix("want ").range(0..=1_000_000))
                .on_hover_text(hint)
                .changed()
            {
                command = Some(Command::Want { team: TeamId::PLAYER, resource, amount });
            }
        }
        ui.add_space(6.0);
    }
    command.into_iter().for_each(|command| screen.session.submit_now(command));
}

fn safety(ui: &mut Ui, screen: &Screen) {
    let game = screen.session.game();
    let (level, security) = (game.level(), game.teams()[TeamId::PLAYER].security);
    ui.separator();
    ui.label(faint("Security"));
    meter(ui, 56.0, security, theme::health(security))
        .on_hover_text("It falls as enemies come near and damage is taken, and fighting then ranks higher.");
    let size = |wave: &Wave| level.arrivals(wave).filter(|(team, _)| *team != TeamId::PLAYER).count();
    let waves: Vec<&Wave> = level.waves.iter().filter(|wave| size(wave) > 0).collect();
    if waves.is_empty() {
        return;
    }
    ui.separator();
    match waves.iter().position(|wave| wave.at >= game.tick()) {
        Some(next) => {
            let wait = waves[next].at.since(game.tick()).ceil();
            let text = format!("Wave {} of {} in {}", next + 1, waves.len(), clock(wait.into()));
            ui.label(RichText::new(text).color(if wait <= 10.0 { theme::BAD } else { theme::TEXT }));
            ui.label(faint(format!("{} strong", size(waves[next]))))
        }
        None => ui.label("The last wave has come"),
    };
}

/// Laid out from the right.
fn controls(ui: &mut Ui, screen: &mut Screen) {
    let session = &mut screen.session;
    ui.toggle_value(&mut screen.interface.help, "Help").on_hover_text("The keys (?)");
    ui.separator();
    if ui.button("+").on_hover_text("Faster (+)").clicked() {
        session.change_speed(1);
    }
    ui.label(format!("{}×", SPEEDS[session.speed]));
    if ui.button("−").on_hover_text("Slower (−)").clicked() {
        session.change_speed(-1);
    }
    if ui.button("Step").on_hover_text("Pause, and play one tick (.)").clicked() {
        session.single_step();
    }
    ui.toggle_value(&mut session.paused, "Pause").on_hover_text("Space");
    ui.label(RichText::new(clock(session.game().tick().seconds())).size(15.0));
}
