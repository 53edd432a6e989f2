//! The panel with the draft's warnings, and the fields of the selected thing or else of the level.

mod conditions;
mod level;
mod thing;

use std::fmt::Debug;
use std::hash::Hash;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, ScrollArea, TextEdit, Ui};
use ironwill_sim::Revision;

use super::changes::Change;
use super::{Draft, Editor, is_editing, warnings};
use crate::window::frame::{Pass, RootUi};
use crate::window::look::widgets::{bar_frame, faint, number_field};
use crate::window::session::Session;
use crate::window::view::View;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show_inspector.run_if(is_editing).in_set(Pass::Right));
}

fn show_inspector(
    mut ui: ResMut<RootUi>,
    session: Res<Session>,
    draft: Res<Draft>,
    mut editor: ResMut<Editor>,
    mut view: ResMut<View>,
    mut commands: Commands,
) {
    egui::Panel::right("inspector").frame(bar_frame()).resizable(false).exact_size(290.0).show(&mut ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            warnings::list(ui, &draft, &mut view);
            match editor.selected {
                Some(thing) => thing::show(ui, session.game(), thing, &mut editor, &mut commands),
                None => level::show(ui, session.game(), &mut commands),
            }
        });
    });
}

fn revise(commands: &mut Commands, revision: Revision) {
    commands.trigger(Change::Revise(revision));
}

/// Text to type. It returns the new text once, when the field is left.
fn text_field(ui: &mut Ui, name: &str, value: &str, lines: usize) -> Option<String> {
    let id = egui::Id::new(("field", name));
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| value.to_owned());
    ui.label(faint(name));
    let field =
        if lines > 1 { TextEdit::multiline(&mut typed).desired_rows(lines) } else { TextEdit::singleline(&mut typed) };
    let response = ui.add(field.id(id).desired_width(f32::INFINITY));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    (response.lost_focus() && typed != value).then_some(typed)
}

fn count_field(ui: &mut Ui, name: impl Hash + Debug, value: u32, least: u32) -> Option<u32> {
    let speed = 0.05 + value as f32 / 200.0;
    let number = number_field(ui, name, value as f32, speed, least as f32..=1e6)?;
    Some(number.round() as u32)
}
