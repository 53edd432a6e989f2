//! Autocompletion: names inside quotes, and fields, verbs and curves outside them.

use std::ops::Range;

use bevy_egui::egui::{self, Key, Modifiers, Pos2, RichText, Ui};
use ironwill_language::{File, FileKind, Language, Scope};
use ironwill_level::Level;

use crate::look::widgets::{card_frame, faint};

const MAX_COMPLETIONS: usize = 7;
const SENTENCE_WIDTH: f32 = 260.0;

#[derive(Default)]
pub(super) struct Completion {
    /// The language, and the level's files as they last loaded. Each is made when first needed.
    language: Option<Language>,
    files: Option<Vec<File>>,
    completions: Vec<ironwill_language::Completion>,
    chosen: usize,
    /// The bytes of the text that a completion replaces.
    word: Range<usize>,
}

impl Completion {
    pub fn clear_cached_names(&mut self) {
        self.files = None;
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

    /// Finds the completions of the word that ends at `cursor` in `file`, which is one of `level`'s.
    pub fn suggest(&mut self, file: &File, cursor: usize, level: &Level) {
        let language = self
            .language
            .get_or_insert_with(|| Language::of_ironwill(&level.rules.registry));
        let files = self.files.get_or_insert_with(|| files_of(level));
        let found = Scope::new(language, files.iter().chain([file])).complete(file, cursor);
        let typed = &file.source.text()[found.span.clone()];
        let lower = typed.to_lowercase();
        self.completions = found.items;
        self.completions.retain(|one| {
            !typed.is_empty() && one.text != typed && one.label.to_lowercase().starts_with(&lower)
        });
        self.completions.sort_by_key(|one| {
            (
                !one.label.starts_with(typed),
                one.label.contains('.'),
                one.label.len(),
            )
        });
        self.completions.truncate(MAX_COMPLETIONS);
        self.chosen = 0;
        self.word = found.span;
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
        let completion = completion.text.trim_end();
        text.get(self.word.clone())?;
        text.replace_range(self.word.clone(), completion);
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
                                RichText::new(&completion.label).monospace(),
                            )
                            .is_pointer_button_down_on()
                        {
                            self.chosen = position;
                            is_clicked = true;
                        }
                    }
                    let sentence = &self.completions[self.chosen].sentence;
                    if !sentence.is_empty() {
                        ui.set_max_width(SENTENCE_WIDTH);
                        ui.add(
                            egui::Label::new(RichText::new(sentence.replace('`', "")).small())
                                .wrap(),
                        );
                    }
                    ui.label(faint("Tab takes it").small());
                });
        });
        is_clicked
    }
}

fn files_of(level: &Level) -> Vec<File> {
    let included = level
        .files
        .others
        .iter()
        .filter(|(path, _)| path.to_lowercase().ends_with(".ron"));
    let rules = level
        .files
        .standard
        .iter()
        .chain(included.map(|(_, source)| source));
    let rules = rules.map(|source| File::new(source.clone(), FileKind::Rules));
    rules
        .chain([File::new(level.files.level.clone(), FileKind::Level)])
        .collect()
}
