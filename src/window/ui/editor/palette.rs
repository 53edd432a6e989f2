//! What can be painted and placed.

use bevy_egui::egui::{self, RichText, ScrollArea, Ui};
use ironwill_sim::{Piece, TeamId, Terrain};

use super::brush::Brush;
use crate::window::ui::widgets::{bar_frame, faint, heading, title};
use crate::window::{Screen, theme};

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    let (level, editor) = (screen.session.game().level(), &mut screen.interface.editor);
    let names = &level.rules.names;
    let mut team = editor.team.filter(|&team| level.team_names.name(team).is_some()).unwrap_or(TeamId::PLAYER);
    egui::Panel::left("palette").frame(bar_frame()).resizable(false).exact_size(200.0).show(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.selectable_value(&mut editor.brush, Brush::Select, "Select and move");
            section(
                ui,
                "Terrain",
                &mut editor.brush,
                Terrain::ALL.iter().map(|&(terrain, name)| (Brush::Paint(terrain), name)),
            );
            ui.horizontal(|ui| {
                ui.label(faint("Brush"));
                (0..4).for_each(|reach| _ = ui.selectable_value(&mut editor.reach, reach, (2 * reach + 1).to_string()));
            });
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
            if let Brush::Place(Piece::Unit(_, owner) | Piece::Building(_, owner)) = &mut editor.brush {
                *owner = team;
            }
            let brush = &mut editor.brush;
            section(
                ui,
                "Units",
                brush,
                names.kinds.iter().map(|(id, name)| (Brush::Place(Piece::Unit(id, team)), name)),
            );
            section(
                ui,
                "Buildings",
                brush,
                names.buildings.iter().map(|(id, name)| (Brush::Place(Piece::Building(id, team)), name)),
            );
            section(
                ui,
                "Deposits",
                brush,
                names.resources.iter().map(|(id, name)| (Brush::Place(Piece::Deposit(id)), name)),
            );
            section(
                ui,
                "Pickups",
                brush,
                names.pickups.iter().map(|(id, name)| (Brush::Place(Piece::Pickup(id)), name)),
            );
            ui.add_space(10.0);
            ui.label(faint("A right click takes a thing away. The wheel zooms, and a middle drag pans.").small());
        });
    });
    editor.team = Some(team);
}

fn section<'a>(ui: &mut Ui, name: &str, chosen: &mut Brush, brushes: impl Iterator<Item = (Brush, &'a str)>) {
    heading(ui, name);
    ui.horizontal_wrapped(|ui| {
        for (brush, name) in brushes {
            if ui.add(egui::Button::new(title(name)).selected(*chosen == brush)).clicked() {
                *chosen = brush;
            }
        }
    });
}
