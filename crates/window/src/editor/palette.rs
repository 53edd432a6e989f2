//! What can be painted and placed.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, RichText, ScrollArea, Ui};
use ironwill_level::{Level, Piece};
use ironwill_map::Terrain;
use ironwill_mind::{Id, Names};
use ironwill_rules::TeamId;

use super::{Brush, Editor, is_editing};
use crate::frame::{Pass, RootUi};
use crate::look::theme;
use crate::look::widgets::{bar_frame, faint, heading, title};
use crate::session::Edits;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        show_palette.run_if(is_editing).in_set(Pass::Left),
    );
}

fn show_palette(mut ui: ResMut<RootUi>, edits: Res<Edits>, mut editor: ResMut<Editor>) {
    let names = &edits.level().rules.names;
    egui::Panel::left("palette").frame(bar_frame()).resizable(false).exact_size(200.0).show(&mut ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.selectable_value(&mut editor.brush, Brush::Select, "Select and move");
            terrain(ui, &mut editor);
            let team = choose_team(ui, edits.level(), &mut editor);
            let brush = &mut editor.brush;
            section(ui, "Units", brush, pieces(&names.kinds, |id| Piece::Unit(id, team)));
            section(ui, "Buildings", brush, pieces(&names.buildings, |id| Piece::Building(id, team)));
            section(ui, "Deposits", brush, pieces(&names.resources, Piece::Deposit));
            section(ui, "Pickups", brush, pieces(&names.pickups, Piece::Pickup));
            ui.add_space(10.0);
            ui.label(faint("A right click takes a thing away. The wheel zooms, and a middle drag pans.").small());
        });
    });
}

fn terrain(ui: &mut Ui, editor: &mut Editor) {
    let brushes = Terrain::ALL
        .iter()
        .map(|&(terrain, name)| (Brush::Paint(terrain), name));
    section(ui, "Terrain", &mut editor.brush, brushes);
    ui.horizontal(|ui| {
        ui.label(faint("Brush"));
        for radius in 0..4 {
            ui.selectable_value(&mut editor.radius, radius, (2 * radius + 1).to_string());
        }
    });
}

fn choose_team(ui: &mut Ui, level: &Level, editor: &mut Editor) -> TeamId {
    let mut team = editor
        .team
        .filter(|&team| level.team_names.name(team).is_some())
        .unwrap_or(TeamId::PLAYER);
    heading(ui, "Place for");
    ui.horizontal_wrapped(|ui| {
        for (id, name) in level.team_names.iter() {
            ui.selectable_value(
                &mut team,
                id,
                RichText::new(name).color(theme::lighter(theme::team(level, id), 0.3)),
            );
        }
    });
    editor.team = Some(team);
    if let Brush::Place(Piece::Unit(_, owner) | Piece::Building(_, owner)) = &mut editor.brush {
        *owner = team;
    }
    team
}

fn pieces<I: Id>(
    names: &Names<I>,
    piece: impl Fn(I) -> Piece,
) -> impl Iterator<Item = (Brush, &str)> {
    names
        .iter()
        .map(move |(id, name)| (Brush::Place(piece(id)), name))
}

fn section<'a>(
    ui: &mut Ui,
    name: &str,
    chosen: &mut Brush,
    brushes: impl Iterator<Item = (Brush, &'a str)>,
) {
    heading(ui, name);
    ui.horizontal_wrapped(|ui| {
        for (brush, name) in brushes {
            if ui
                .add(egui::Button::new(title(name)).selected(*chosen == brush))
                .clicked()
            {
                *chosen = brush;
            }
        }
    });
}
