//! The bar along the top: stock, room, security, the next wave, the clock and its controls.

use bevy_egui::egui::{self, Align, Layout, RichText, Ui};
use ironwill_sim::{Game, ResourceId, TeamId, Tick, UnitView, Wave};

use super::Menu;
use super::widgets::{bar_frame, dot, faint, keyed_button, meter};
use crate::window::bindings::Control;
use crate::window::layers::Layer;
use crate::window::player::is_own;
use crate::window::selection::Selection;
use crate::window::session::SPEEDS;
use crate::window::{Mode, Screen, theme};

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    egui::Panel::top("hud").frame(bar_frame()).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                controls(ui, screen);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.shrink_clip_rect(ui.available_rect_before_wrap().expand2(egui::vec2(2.0, 6.0)));
                    stock(ui, screen.session.game());
                    idle_workers(ui, screen);
                    safety(ui, screen.session.game());
                });
            });
        });
    });
}

/// The resources that the player has, wants or could fetch.
pub fn resources(game: &Game) -> Vec<(ResourceId, &str)> {
    let team = &game.teams()[TeamId::PLAYER];
    let in_play = |id| {
        team.want(id).is_some()
            || team.stock(id) > 0
            || game.deposits().iter().any(|(_, deposit)| deposit.resource == id)
    };
    game.level().rules.names.resources.iter().filter(|(id, _)| in_play(*id)).collect()
}

fn stock(ui: &mut Ui, game: &Game) {
    for (resource, name) in resources(game) {
        dot(ui, theme::resource(game.level(), resource));
        ui.label(RichText::new(format!("{} {name}", game.teams()[TeamId::PLAYER].stock(resource))).size(15.0));
        ui.add_space(6.0);
    }
    if let (taken, limit @ 1..) = game.room(TeamId::PLAYER) {
        ui.separator();
        ui.label(RichText::new(format!("{taken}/{limit} units")).size(15.0).color(if taken >= limit {
            theme::BAD
        } else {
            theme::TEXT
        }))
        .on_hover_text("Units that you have or are training, and the room in your bases and houses.");
    }
}

fn idle_workers(ui: &mut Ui, screen: &mut Screen) {
    let keys = &screen.settings.keys;
    let is_idle = |view: &UnitView| is_own(view) && view.kind.threat == 0.0 && view.goal() == Some("idle");
    let idle: Vec<UnitView> = screen.session.game().units().filter(is_idle).collect();
    let Some(first) = idle.first() else { return };
    let button = keyed_button(ui, &format!("{} idle", idle.len()), keys.label(Control::IdleHarvester), false);
    if button.on_hover_text("Go to the next harvester or builder with nothing to do").clicked()
        || keys.pressed(ui, Control::IdleHarvester)
    {
        let next = idle.iter().find(|view| Some(&view.unit.id) > screen.selection.units.first()).unwrap_or(first);
        screen.selection = Selection::of([next.unit.id]);
        screen.view.look_at(next.body.at);
    }
}

fn safety(ui: &mut Ui, game: &Game) {
    let (level, security) = (game.level(), game.teams()[TeamId::PLAYER].security);
    ui.separator();
    ui.label(faint("Security"));
    meter(ui, 56.0, security, theme::health(security))
        .on_hover_text("It falls as enemies come near and damage is taken, and fighting then ranks higher.");
    let size = |wave: &Wave| level.arrivals(wave).filter(|(team, _)| level.are_enemies(*team, TeamId::PLAYER)).count();
    let waves: Vec<&Wave> = level.waves.iter().filter(|wave| size(wave) > 0).collect();
    if waves.is_empty() {
        return;
    }
    ui.separator();
    match waves.iter().position(|wave| wave.at >= game.tick()) {
        Some(next) => {
            let wait = waves[next].at.since(game.tick()).ceil();
            let text = format!("Wave {} of {} in {}", next + 1, waves.len(), Tick::at(wait.into()));
            ui.label(RichText::new(text).color(if wait <= 10.0 { theme::BAD } else { theme::TEXT }));
            ui.label(faint(format!("{} strong", size(waves[next]))))
        }
        None => ui.label("The last wave has come"),
    };
}

/// Laid out from the right.
fn controls(ui: &mut Ui, screen: &mut Screen) {
    if screen.mode == Mode::Trying && ui.button("Back to the editor").clicked() {
        super::editor::resume(screen);
    } else if screen.mode != Mode::Trying && ui.button("Menu").on_hover_text("Esc").clicked() {
        screen.menu = Some(Menu::default());
    }
    let (session, keys) = (&mut screen.session, &screen.settings.keys);
    ui.toggle_value(&mut screen.interface.help, "Keys").on_hover_text(keys.label(Control::Help));
    let stays_open =
        egui::containers::menu::MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    egui::containers::menu::MenuButton::new("Layers").config(stays_open).ui(ui, |ui| {
        for (layer, _, name, about) in Layer::ALL {
            ui.checkbox(screen.layers.switch(layer), (name, faint(keys.label(Control::Layer(layer))).small()))
                .on_hover_text(about);
        }
    });
    ui.separator();
    if ui.button("+").on_hover_text(keys.fill_in("Faster ({faster})")).clicked() {
        session.change_speed(1);
    }
    ui.label(format!("{}×", SPEEDS[session.speed]));
    if ui.button("−").on_hover_text(keys.fill_in("Slower ({slower})")).clicked() {
        session.change_speed(-1);
    }
    if ui.button("Step").on_hover_text(keys.fill_in("Pause, and play one tick ({step})")).clicked() {
        session.single_step();
    }
    ui.toggle_value(&mut session.paused, "Pause").on_hover_text(keys.label(Control::Pause));
    ui.label(RichText::new(session.game().tick().to_string()).size(15.0));
}
