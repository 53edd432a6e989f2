//! The panel with the level's warnings, and the fields of the selected thing or else of the level.

mod conditions;
mod field;
mod level;
mod thing;

use std::fmt::Debug;
use std::hash::Hash;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, ScrollArea, Ui};
use ironwill_level::Revision;

use super::{Editor, is_editing, warnings};
use crate::frame::{Pass, RootUi};
use crate::look::widgets::{bar_frame, number_field};
use crate::session::{Edits, LevelEdit, Session};
use crate::view::View;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        show_inspector.run_if(is_editing).in_set(Pass::Right),
    );
}

fn show_inspector(
    mut ui: ResMut<RootUi>,
    session: Res<Session>,
    mut edits: ResMut<Edits>,
    mut editor: ResMut<Editor>,
    mut view: ResMut<View>,
    mut commands: Commands,
) {
    egui::Panel::right("inspector")
        .frame(bar_frame())
        .resizable(false)
        .exact_size(290.0)
        .show(&mut ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                warnings::list(ui, &edits, &mut view);
                match editor.selected {
                    Some(thing) => {
                        thing::show(ui, session.game(), thing, &mut editor, &mut commands)
                    }
                    None => level::show(ui, session.game(), &mut commands),
                }
            });
        });
    edits
        .bypass_change_detection()
        .set_invalid_field(field::take_invalid_field(&ui));
}

fn revise(commands: &mut Commands, revision: Revision) {
    commands.trigger(LevelEdit::Revise(revision));
}

fn count_field(ui: &mut Ui, name: impl Hash + Debug, value: u32, min: u32) -> Option<u32> {
    let speed = 0.05 + value as f32 / 200.0;
    let number = number_field(ui, name, value as f32, speed, min as f32..=1e6)?;
    Some(number.round() as u32)
}
