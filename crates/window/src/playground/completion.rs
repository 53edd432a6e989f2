//! Autocompletion: names inside quotes, and fields, verbs and curves outside them.

use std::collections::BTreeSet;
use std::ops::Range;

use bevy_egui::egui::{self, Key, Modifiers, Pos2, RichText, Ui};
use ironwill_level::Level;
use ironwill_text::{Source, Syntax};

use crate::look::widgets::{card_frame, faint};

const MAX_COMPLETIONS: usize = 7;

#[derive(Default)]
pub(super) struct Completion {
    /// The keywords and the names are collected when they are first needed.
    keywords: Option<BTreeSet<String>>,
    names: Option<BTreeSet<String>>,
    completions: Vec<String>,
    chosen: usize,
    /// The bytes of the text that a completion replaces.
    word: Range<usize>,
}

impl Completion {
    pub fn clear_cached_names(&mut self) {
        self.names = None;
    }

    pub fn close(&mut self) {
        self.completions.clear();
    }

    /// Closes the list if `cursor`, a byte offset, has left the word.
    pub fn close_if_cursor_left(&mut self, cursor: usize) {
        if cursor != self.word.end {
            self.close();
        }
    }

    /// Finds the completions of the word that ends at `cursor`.
    pub fn suggest(&mut self, text: &str, cursor: usize, level: &Level) {
        self.close();
        // Only the cursor's line is parsed, so that an unclosed quote cannot affect another line.
        let line = Source::new("", text[..cursor].rsplit('\n').next().unwrap_or_default());
        let (words, joiners) = match line.syntax().pop() {
            Some((_, Syntax::Text)) => (self.names.get_or_insert_with(|| level.names()), "_."),
            Some((_, Syntax::Word)) => (self.keywords.get_or_insert_with(|| level.keywords()), "_"),
            _ => return,
        };
        let start = text[..cursor]
            .trim_end_matches(|letter: char| letter.is_alphanumeric() || joiners.contains(letter))
            .len();
        let typed = &text[start..cursor];
        let mut matching = Vec::from_iter(
            words
                .iter()
                .filter(|word| word.to_lowercase().starts_with(&typed.to_lowercase())),
        );
        matching.retain(|word| !typed.is_empty() && *word != typed);
        matching.sort_by_key(|word| (!word.starts_with(typed), word.contains('.'), word.len()));
        self.completions = matching
            .into_iter()
            .take(MAX_COMPLETIONS)
            .cloned()
            .collect();
        self.chosen = 0;
        self.word = start..cursor;
    }

    /// Consumes the list's keys before the text field sees them. Returns whether Tab has accepted
    /// the chosen completion.
    pub fn take_keys(&mut self, ui: &Ui) -> bool {
        if self.completions.is_empty() {
            return false;
        }
        let take = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let steps = take(Key::ArrowDown) + take(Key::ArrowUp) * (self.completions.len() - 1);
        self.chosen = (self.chosen + steps) % self.completions.len();
        take(Key::Tab) > 0
    }

    /// Writes the chosen completion into `text`, and returns the number of characters before its
    /// end.
    pub fn accept(&mut self, text: &mut String) -> Option<usize> {
        let completion = std::mem::take(&mut self.completions)
            .into_iter()
            .nth(self.chosen)?;
        text.get(self.word.clone())?;
        text.replace_range(self.word.clone(), &completion);
        Some(text[..self.word.start + completion.len()].chars().count())
    }

    /// Shows the completions under the cursor. Returns whether one was clicked, which is then the
    /// chosen one.
    pub fn show(&mut self, ui: &Ui, corner: Pos2) -> bool {
        if self.completions.is_empty() {
            return false;
        }
        let mut is_clicked = false;
        let area = egui::Area::new("completion".into())
            .order(egui::Order::Foreground)
            .fixed_pos(corner)
            .fade_in(false);
        area.show(ui.ctx(), |ui| {
            card_frame()
                .stroke(ui.visuals().window_stroke)
                .show(ui, |ui| {
                    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                    for (position, completion) in self.completions.iter().enumerate() {
                        if ui
                            .selectable_label(
                                position == self.chosen,
                                RichText::new(completion).monospace(),
                            )
                            .is_pointer_button_down_on()
                        {
                            self.chosen = position;
                            is_clicked = true;
                        }
                    }
                    ui.label(faint("Tab takes it").small());
                });
        });
        is_clicked
    }
}
