//! A text field that is part of the level. What is typed goes into the level at once, unless it has a mistake.

use bevy::prelude::{Commands, World};
use bevy_egui::egui::{Id, RichText, TextEdit, Ui};
use ironwill_sim::{Level, Revision};

use crate::window::look::theme;
use crate::window::look::widgets::faint;
use crate::window::session::{Change, Edits};

pub(super) struct Field<'a> {
    pub name: &'static str,
    /// What the level says.
    pub value: &'a str,
    pub look: Look,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Look {
    Line,
    Paragraph,
    /// RON, with no label.
    Written,
}

/// Text that is being typed, or that has a mistake.
#[derive(Clone, Default)]
struct Typed {
    text: String,
    /// What the level said when the mistake was made.
    over: String,
    mistake: Option<String>,
}

/// The name of a field on screen that has a mistake.
#[derive(Clone, Default)]
struct Mistaken(&'static str);

/// For the inspector to ask, once its fields have been shown.
pub(super) fn take_mistaken(ui: &Ui) -> Option<&'static str> {
    ui.data_mut(|data| data.remove_temp::<Mistaken>(Id::NULL)).map(|mistaken| mistaken.0)
}

impl Field<'_> {
    pub fn show(self, ui: &mut Ui, level: &Level, commands: &mut Commands, revision: impl Fn(String) -> Revision) {
        let Self { name, value, look } = self;
        let id = Id::new(("field", name));
        let had_focus = ui.memory(|memory| memory.has_focus(id));
        let kept = ui.data_mut(|data| data.remove_temp::<Typed>(id));
        let kept = kept.filter(|typed| had_focus || typed.mistake.is_some() && typed.over == value);
        let mut typed = kept.unwrap_or_else(|| Typed { text: value.to_owned(), ..Typed::default() });
        let editor = match look {
            Look::Line => TextEdit::singleline(&mut typed.text),
            Look::Paragraph => TextEdit::multiline(&mut typed.text).desired_rows(2),
            Look::Written => TextEdit::multiline(&mut typed.text)
                .desired_rows(1)
                .hint_text(faint(format!("{name}: as it is written"))),
        };
        if look != Look::Written {
            ui.label(faint(name));
        }
        let response = ui.add(editor.id(id).desired_width(f32::INFINITY));
        if response.changed() {
            let revision = revision(typed.text.clone());
            let errors = level.revised(&revision).err().filter(|_| typed.text != value).unwrap_or_default();
            typed.mistake = errors.0.first().map(|error| format!("{}; {}", error.cause, error.fix));
            typed.over = value.to_owned();
            if typed.mistake.is_none() && typed.text != value {
                commands.trigger(Change::InGesture(name, revision));
            }
        }
        if response.lost_focus() {
            commands.queue(move |world: &mut World| world.resource_mut::<Edits>().end_gesture(name));
        }
        if let Some(mistake) = &typed.mistake {
            ui.data_mut(|data| data.insert_temp(Id::NULL, Mistaken(name)));
            // Text that is half typed is nearly always wrong.
            if !response.has_focus() {
                ui.label(RichText::new(format!("Not taken: {mistake}")).color(theme::BAD).size(12.0));
            }
        }
        if response.has_focus() || typed.mistake.is_some() {
            ui.data_mut(|data| data.insert_temp(id, typed));
        }
    }
}
