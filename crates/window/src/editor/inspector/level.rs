//! The fields of the level and its teams.

use bevy::prelude::Commands;
use bevy_egui::egui::{self, RichText, Ui};
use ironwill_engine::Game;
use ironwill_level::{Level, Revision};
use ironwill_rules::TeamId;

use super::field::{FieldStyle, TextField};
use super::{conditions, count_field, revise};
use crate::look::theme;
use crate::look::widgets::{faint, heading};

pub(super) fn show(ui: &mut Ui, game: &Game, commands: &mut Commands) {
    let level = game.level();
    TextField {
        name: "Name",
        value: &level.name,
        style: FieldStyle::Line,
    }
    .show(ui, level, commands, Revision::Name);
    TextField {
        name: "Briefing",
        value: &level.about,
        style: FieldStyle::Paragraph,
    }
    .show(ui, level, commands, Revision::About);
    conditions::show(ui, game, commands);
    ui.horizontal(|ui| map_size(ui, level, commands));
    heading(ui, "Teams");
    for (team, name) in level
        .team_names
        .iter()
        .filter(|&(team, _)| Some(team) != level.nobody())
    {
        let name = RichText::new(name).color(theme::lighter(theme::team(level, team), 0.3));
        egui::CollapsingHeader::new(name)
            .default_open(team == TeamId::PLAYER)
            .show(ui, |ui| {
                allegiance(ui, level, team, commands);
                amounts(ui, game, team, commands);
            });
    }
    if let Some(name) = theme::team_names().find(|name| level.team_names.get(name).is_none())
        && ui.button("Add a team").clicked()
    {
        revise(commands, Revision::AddTeam(name.to_owned()));
    }
}

fn map_size(ui: &mut Ui, level: &Level, commands: &mut Commands) {
    let map = &level.map;
    ui.label(faint("Map size"));
    if let Some(width) = count_field(ui, "width", map.width() as u32, 1) {
        revise(commands, Revision::Resize(width as i32, map.height()));
    }
    if let Some(height) = count_field(ui, "height", map.height() as u32, 1) {
        revise(commands, Revision::Resize(map.width(), height as i32));
    }
}

/// Who commands the team, and whose side it is on.
fn allegiance(ui: &mut Ui, level: &Level, team: TeamId, commands: &mut Commands) {
    ui.horizontal_wrapped(|ui| {
        ui.label(faint("Commander"));
        let commanders = level
            .rules
            .names
            .commanders
            .iter()
            .map(|(kind, name)| (Some(kind), name));
        for (kind, name) in [(None, "none")].into_iter().chain(commanders) {
            if ui
                .selectable_label(level.commander_of(team) == kind, name)
                .clicked()
            {
                revise(commands, Revision::Commander(team, kind));
            }
        }
    });
    let mut allied = !level.are_enemies(team, TeamId::PLAYER);
    if team != TeamId::PLAYER && ui.checkbox(&mut allied, "The player's ally").changed() {
        revise(commands, Revision::Allied(team, allied));
    }
}

fn amounts(ui: &mut Ui, game: &Game, team: TeamId, commands: &mut Commands) {
    let state = &game.teams()[team];
    egui::Grid::new(("amounts", team)).show(ui, |ui| {
        for column in ["", "stock", "wants"] {
            ui.label(faint(column));
        }
        ui.end_row();
        for (id, name) in game.level().rules.names.resources.iter() {
            ui.label(name);
            if let Some(amount) = count_field(ui, (team, id, "stock"), state.stock(id), 0) {
                revise(commands, Revision::Stock(team, id, amount));
            }
            if let Some(amount) =
                count_field(ui, (team, id, "wants"), state.want(id).unwrap_or(0), 0)
            {
                revise(commands, Revision::Want(team, id, amount));
            }
            ui.end_row();
        }
    });
}
