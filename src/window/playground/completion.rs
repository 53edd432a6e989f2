//! Offering the rest of a word as it is typed: names in quotes, and fields, verbs and curves outside them.

use std::collections::BTreeSet;
use std::ops::Range;

use bevy_egui::egui::{self, Key, Modifiers, Pos2, RichText, Ui};
use ironwill_sim::{Level, Source, Syntax};

use crate::window::look::widgets::{card_frame, faint};

const MOST_OFFERED: usize = 7;

#[derive(Default)]
pub(super) struct Completion {
    /// They are gathered when they are first needed.
    keywords: Option<BTreeSet<String>>,
    names: Option<BTreeSet<String>>,
    offers: Vec<String>,
    chosen: usize,
    /// The bytes of the text that an offer takes the place of.
    word: Range<usize>,
}

impl Completion {
    pub fn forget_names(&mut self) {
        self.names = None;
    }

    pub fn close(&mut self) {
        self.offers.clear();
    }

    /// Closes it if the `cursor`, which counts bytes, has left the word.
    pub fn follow(&mut self, cursor: usize) {
        if cursor != self.word.end {
            self.close();
        }
    }

    /// Looks for what could follow the word that ends at `cursor`.
    pub fn offer(&mut self, text: &str, cursor: usize, level: &Level) {
        self.close();
        // On its own line, a quote that is still open cannot upset another.
        let line = Source::new("", text[..cursor].rsplit('\n').next().unwrap_or_default());
        let (words, joiners) = match line.syntax().pop() {
            Some((_, Syntax::Text)) => (self.names.get_or_insert_with(|| level.names()), "_."),
            Some((_, Syntax::Word)) => (self.keywords.get_or_insert_with(|| level.keywords()), "_"),
            _ => return,
        };
        let start =
            text[..cursor].trim_end_matches(|letter: char| letter.is_alphanumeric() || joiners.contains(letter)).len();
        let typed = &text[start..cursor];
        let mut fitting =
            Vec::from_iter(words.iter().filter(|word| word.to_lowercase().starts_with(&typed.to_lowercase())));
        fitting.retain(|word| !typed.is_empty() && *word != typed);
        fitting.sort_by_key(|word| (!word.starts_with(typed), word.contains('.'), word.len()));
        self.offers = fitting.into_iter().take(MOST_OFFERED).cloned().collect();
        self.chosen = 0;
        self.word = start..cursor;
    }

    /// Takes its keys before the text field does. Returns whether the chosen offer is taken.
    pub fn take_keys(&mut self, ui: &Ui) -> bool {
        if self.offers.is_empty() {
            return false;
        }
        let take = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let steps = take(Key::ArrowDown) + take(Key::ArrowUp) * (self.offers.len() - 1);
        self.chosen = (self.chosen + steps) % self.offers.len();
        take(Key::Tab) > 0
    }

    /// Writes the chosen offer into `text`, and returns the number of characters before its end.
    pub fn accept(&mut self, text: &mut String) -> Option<usize> {
        let offer = std::mem::take(&mut self.offers).into_iter().nth(self.chosen)?;
        text.get(self.word.clone())?;
        text.replace_range(self.word.clone(), &offer);
        Some(text[..self.word.start + offer.len()].chars().count())
    }

    /// Shows the offers under the cursor. Returns whether one has been clicked, which is then the chosen one.
    pub fn show(&mut self, ui: &Ui, corner: Pos2) -> bool {
        if self.offers.is_empty() {
            return false;
        }
        let mut is_clicked = false;
        let area = egui::Area::new("completion".into()).order(egui::Order::Foreground).fixed_pos(corner).fade_in(false);
        area.show(ui.ctx(), |ui| {
            card_frame().stroke(ui.visuals().window_stroke).show(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                for (position, offer) in self.offers.iter().enumerate() {
                    if ui
                        .selectable_label(position == self.chosen, RichText::new(offer).monospace())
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
