//! A text field that is part of the level. What is typed goes into the level at once, unless it has
//! a mistake.

use bevy::prelude::{Commands, World};
use bevy_egui::egui::{Id, RichText, TextEdit, Ui};
use ironwill_level::{Level, Revision};
use ironwill_text::Diagnostic;

use crate::look::theme;
use crate::look::widgets::faint;
use crate::session::{Edits, LevelEdit};

pub(super) struct TextField<'a> {
    pub name: &'static str,
    /// The field's current value in the level.
    pub value: &'a str,
    pub style: FieldStyle,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FieldStyle {
    Line,
    Paragraph,
    /// RON, with no label.
    Ron,
}

/// Text that is being typed, or that has a mistake.
#[derive(Clone, Default)]
struct PendingText {
    text: String,
    /// The level's value when the mistake was made.
    base_value: String,
    mistake: Option<String>,
}

/// The name of a field on screen that has a mistake.
#[derive(Clone, Default)]
struct InvalidField(&'static str);

/// The name of a field that has a mistake. The inspector calls this after it has shown its fields.
pub(super) fn take_invalid_field(ui: &Ui) -> Option<&'static str> {
    ui.data_mut(|data| data.remove_temp::<InvalidField>(Id::NULL))
        .map(|invalid| invalid.0)
}

impl TextField<'_> {
    pub fn show(
        self,
        ui: &mut Ui,
        level: &Level,
        commands: &mut Commands,
        revision: impl Fn(String) -> Revision,
    ) {
        let Self { name, value, style } = self;
        let id = Id::new(("field", name));
        let had_focus = ui.memory(|memory| memory.has_focus(id));
        let stored = ui.data_mut(|data| data.remove_temp::<PendingText>(id));
        let stored = stored.filter(|pending| {
            had_focus || pending.mistake.is_some() && pending.base_value == value
        });
        let mut pending = stored.unwrap_or_else(|| PendingText {
            text: value.to_owned(),
            ..PendingText::default()
        });
        let editor = match style {
            FieldStyle::Line => TextEdit::singleline(&mut pending.text),
            FieldStyle::Paragraph => TextEdit::multiline(&mut pending.text).desired_rows(2),
            FieldStyle::Ron => TextEdit::multiline(&mut pending.text)
                .desired_rows(1)
                .hint_text(faint(format!("{name}: as it is written"))),
        };
        if style != FieldStyle::Ron {
            ui.label(faint(name));
        }
        let response = ui.add(editor.id(id).desired_width(f32::INFINITY));
        if response.changed() {
            let revision = revision(pending.text.clone());
            let errors = level
                .revised(&revision)
                .err()
                .filter(|_| pending.text != value)
                .unwrap_or_default();
            pending.mistake = errors.0.first().map(Diagnostic::summary);
            pending.base_value = value.to_owned();
            if pending.mistake.is_none() && pending.text != value {
                commands.trigger(LevelEdit::InGesture(name, revision));
            }
        }
        if response.lost_focus() {
            commands
                .queue(move |world: &mut World| world.resource_mut::<Edits>().end_gesture(name));
        }
        if let Some(mistake) = &pending.mistake {
            ui.data_mut(|data| data.insert_temp(Id::NULL, InvalidField(name)));
            // Text that is half typed is nearly always wrong.
            if !response.has_focus() {
                ui.label(
                    RichText::new(format!("Not taken: {mistake}"))
                        .color(theme::BAD)
                        .size(12.0),
                );
            }
        }
        if response.has_focus() || pending.mistake.is_some() {
            ui.data_mut(|data| data.insert_temp(id, pending));
        }
    }
}
