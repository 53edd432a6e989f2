//! The bar along the top: stock, room, the next wave, the clock and its controls.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::containers::menu::{MenuButton, MenuConfig};
use bevy_egui::egui::{self, Align, Layout, PopupCloseBehavior, RichText, Ui};
use ironwill_engine::Game;
use ironwill_level::Wave;
use ironwill_rules::{Holder, TeamId, Tick, UnitId};

use super::summary::PlayerSummary;
use crate::cards::Help;
use crate::debugger::{MIND, TIMELINE};
use crate::frame::{Pass, RootUi};
use crate::input::{Bindings, Control};
use crate::layers::Layers;
use crate::look::layout::is_compact;
use crate::look::theme;
use crate::look::widgets::{
    bar_frame, dot, faint, number, shortcut_button, shortcut_toggle, title,
};
use crate::mind_editor::MIND_EDITOR;
use crate::session::{BackToTheEditor, Clock, Session};
use crate::states::{Mode, Screen};
use crate::view::{Selection, View};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        show_bar.run_if(in_state(Screen::Play)).in_set(Pass::Top),
    );
}

fn show_bar(
    mut ui: ResMut<RootUi>,
    session: Res<Session>,
    bindings: Res<Bindings>,
    summary: Res<PlayerSummary>,
    mut clock: ResMut<Clock>,
    mut layers: ResMut<Layers>,
    mut help: ResMut<Help>,
    mut selection: ResMut<Selection>,
    mut view: ResMut<View>,
    mut commands: Commands,
) {
    let game = session.game();
    egui::Panel::top("hud")
        .frame(bar_frame())
        .show(&mut ui, |ui| {
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    exit_button(ui, session.mode(), &mut commands);
                    let mut panels = vec![("Edit mind", MIND_EDITOR)];
                    if !is_compact(ui) {
                        let keys = ui.selectable_label(help.is_open(), "Keys");
                        if keys.on_hover_text(bindings.label(Control::Help)).clicked() {
                            help.toggle();
                        }
                        layer_menu(ui, &bindings, &mut layers);
                        panels.splice(0..0, [("Timeline", TIMELINE), ("Debugger", MIND)]);
                    }
                    for (name, layer) in panels {
                        let key = bindings.label(Control::Layer(layer));
                        if shortcut_toggle(ui, name, key, layers.shows(layer)).clicked() {
                            layers.toggle(layer);
                        }
                    }
                    ui.separator();
                    clock_controls(ui, &bindings, &mut clock);
                    ui.label(RichText::new(game.tick().to_string()).size(15.0));
                    if is_compact(ui) {
                        return;
                    }
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.shrink_clip_rect(
                            ui.available_rect_before_wrap()
                                .expand2(egui::vec2(2.0, 6.0)),
                        );
                        stock(ui, game, &summary);
                        variables(ui, game);
                        idle_workers(
                            ui,
                            game,
                            &summary.idle,
                            &bindings,
                            &mut selection,
                            &mut view,
                        );
                        next_wave(ui, game);
                    });
                });
            });
            if is_compact(ui) && has_figures(game, &summary) {
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().interact_size.y = 0.0;
                    stock(ui, game, &summary);
                    variables(ui, game);
                    next_wave(ui, game);
                });
            }
        });
}

/// Whether there is any stock, wave or variable to show.
fn has_figures(game: &Game, summary: &PlayerSummary) -> bool {
    let variables = game.variables(Holder::Team(TeamId::PLAYER));
    !summary.resources_in_play(game).is_empty()
        || !game.level().waves.is_empty()
        || variables.iter().any(|var| var.variable.show)
}

fn exit_button(ui: &mut Ui, mode: Mode, commands: &mut Commands) {
    if mode == Mode::Trying {
        if ui.button("Back to the editor").clicked() {
            commands.trigger(BackToTheEditor);
        }
    } else if ui.button("Menu").clicked() {
        commands.set_state(Screen::Menu);
    }
}

fn layer_menu(ui: &mut Ui, bindings: &Bindings, layers: &mut Layers) {
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new("Layers").config(stays_open).ui(ui, |ui| {
        for layer in layers.all() {
            let mut on = layers.shows(layer);
            let key = faint(bindings.label(Control::Layer(layer))).small();
            if ui
                .checkbox(&mut on, (layer.name, key))
                .on_hover_text(layer.about)
                .changed()
            {
                layers.set(layer, on);
            }
        }
    });
}

/// The controls are laid out from right to left.
fn clock_controls(ui: &mut Ui, bindings: &Bindings, clock: &mut Clock) {
    if ui
        .button("+")
        .on_hover_text(bindings.fill_in("Faster ({faster})"))
        .clicked()
    {
        clock.change_speed(1);
    }
    ui.label(format!("{}×", clock.speed()));
    if ui
        .button("−")
        .on_hover_text(bindings.fill_in("Slower ({slower})"))
        .clicked()
    {
        clock.change_speed(-1);
    }
    if ui
        .selectable_label(clock.is_paused(), "Pause")
        .on_hover_text(bindings.label(Control::Pause))
        .clicked()
    {
        clock.toggle_pause();
    }
}

fn stock(ui: &mut Ui, game: &Game, summary: &PlayerSummary) {
    for (resource, name) in summary.resources_in_play(game) {
        dot(ui, theme::resource(game.level(), resource));
        ui.label(
            RichText::new(format!(
                "{} {name}",
                game.teams()[TeamId::PLAYER].stock(resource)
            ))
            .size(15.0),
        );
        ui.add_space(6.0);
    }
    if let (taken, limit @ 1..) = summary.room {
        let colour = if taken >= limit {
            theme::BAD
        } else {
            theme::TEXT
        };
        ui.separator();
        ui.label(
            RichText::new(format!("{taken}/{limit} units"))
                .size(15.0)
                .color(colour),
        )
        .on_hover_text(
            "Units that you have or are training, and the room in your bases and houses.",
        );
    }
}

/// The team variables that the rules mark as shown, each in its team's colour.
fn variables(ui: &mut Ui, game: &Game) {
    let level = game.level();
    let teams = level
        .team_names
        .iter()
        .filter(|&(team, _)| Some(team) != level.nobody());
    let of_teams =
        Vec::from_iter(teams.map(|(team, name)| (team, name, game.variables(Holder::Team(team)))));
    for (_, name) in level.rules.names.vars.iter() {
        let shown = of_teams.iter().filter_map(|(team, team_name, vars)| {
            Some((
                *team,
                *team_name,
                vars.iter()
                    .find(|var| var.name == name && var.variable.show)?,
            ))
        });
        for (position, (team, team_name, var)) in shown.enumerate() {
            if position == 0 {
                ui.separator();
                ui.label(faint(title(name)));
            }
            let colour = theme::lighter(theme::team(level, team), 0.3);
            let value = if var.value.abs() < 10.0 {
                number(var.value)
            } else {
                var.value.floor().to_string()
            };
            ui.label(RichText::new(value).size(15.0).color(colour))
                .on_hover_text(format!("{team_name}. {}", var.variable.about));
        }
    }
}

fn idle_workers(
    ui: &mut Ui,
    game: &Game,
    idle: &[UnitId],
    bindings: &Bindings,
    selection: &mut Selection,
    view: &mut View,
) {
    let Some(first) = idle.first() else { return };
    let button = shortcut_button(
        ui,
        &format!("{} idle", idle.len()),
        bindings.label(Control::IdleHarvester),
    )
    .on_hover_text("Go to the next harvester or builder with nothing to do");
    if button.clicked() || bindings.pressed(ui, Control::IdleHarvester) {
        let next = *idle
            .iter()
            .find(|&id| Some(id) > selection.units().first())
            .unwrap_or(first);
        selection.select([next]);
        if let Some(unit) = game.unit(next) {
            view.look_at(unit.body.at);
        }
    }
}

fn next_wave(ui: &mut Ui, game: &Game) {
    let level = game.level();
    let size = |wave: &Wave| {
        level
            .arrivals(wave)
            .filter(|(team, _)| level.are_enemies(*team, TeamId::PLAYER))
            .count()
    };
    let waves: Vec<&Wave> = level.waves.iter().filter(|wave| size(wave) > 0).collect();
    if waves.is_empty() {
        return;
    }
    ui.separator();
    let Some(next) = waves.iter().position(|wave| wave.at >= game.tick()) else {
        ui.label("The last wave has come");
        return;
    };
    let wait = waves[next].at.since(game.tick()).ceil();
    let text = format!(
        "Wave {} of {} in {}",
        next + 1,
        waves.len(),
        Tick::at(wait.into())
    );
    ui.label(RichText::new(text).color(if wait <= 10.0 {
        theme::BAD
    } else {
        theme::TEXT
    }));
    ui.label(faint(format!("{} strong", size(waves[next]))));
}
