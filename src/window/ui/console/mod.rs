//! The console: a line to type commands on, with history (Up, Down) and completion (Tab).

mod language;

use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{self, Color32, Event, Key, Modifiers, RichText, ScrollArea, TextEdit, Ui};

use super::widgets::{bar_frame, faint};
use crate::window::bindings::{Bindings, Control};
use crate::window::{Screen, theme};

const MOST_LINES: usize = 300;
const MOST_OFFERED: usize = 12;

#[derive(Default)]
pub struct Console {
    open: bool,
    line: String,
    printed: Vec<(String, Color32)>,
    history: Vec<String>,
    /// How many lines back in the history the line comes from.
    recalled: usize,
}

/// Call this before any other use of the keys, since it takes its own out of the input.
pub fn toggle(ui: &mut Ui, console: &mut Console, keys: &Bindings) {
    ui.input_mut(|input| {
        if keys.keys(Control::Console).any(|key| input.consume_key(Modifiers::NONE, key))
            || console.open && input.consume_key(Modifiers::NONE, Key::Escape)
        {
            console.open ^= true;
            input.events.retain(|event| !matches!(event, Event::Text(_)));
        }
    });
}

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    let mut console = std::mem::take(&mut screen.interface.console);
    if console.open {
        egui::Panel::top("console").frame(bar_frame()).show(ui, |ui| console.contents(ui, screen));
    }
    screen.interface.console = console;
}

impl Console {
    fn contents(&mut self, ui: &mut Ui, screen: &mut Screen) {
        let [enter, tab, up, down] = [Key::Enter, Key::Tab, Key::ArrowUp, Key::ArrowDown]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        ScrollArea::vertical()
            .max_height(260.0)
            .min_scrolled_height(260.0)
            .auto_shrink([false, true])
            .stick_to_bottom(true)
            .show(ui, |ui| {
                self.printed
                    .iter()
                    .for_each(|(text, colour)| drop(ui.label(RichText::new(text).monospace().color(*colour))));
            });
        let edit = TextEdit::singleline(&mut self.line)
            .code_editor()
            .desired_width(f32::INFINITY)
            .hint_text("Type help. Tab completes, and Esc closes.");
        let mut output = edit.id("console line".into()).show(ui);
        if !ui.ctx().text_edit_focused() {
            output.response.request_focus();
        }
        let (start, offered) = self.offers(screen);
        if !self.line.is_empty() {
            ui.add(egui::Label::new(faint(offered[..offered.len().min(MOST_OFFERED)].join("  ")).small()).truncate());
        }
        if tab {
            self.complete(start, &offered);
        }
        if up || down {
            self.recalled = self.recalled.saturating_add_signed(if up { 1 } else { -1 }).min(self.history.len());
            self.line = self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default();
        }
        if enter && !self.line.trim().is_empty() {
            self.submit(screen);
        }
        if tab || up || down {
            output.state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.line.chars().count()))));
            output.state.store(ui.ctx(), output.response.id);
        }
    }

    /// Where the word being typed starts, and what it could become.
    fn offers(&self, screen: &Screen) -> (usize, Vec<String>) {
        let in_quotes = self.line.matches('"').count() % 2 == 1;
        let start = if in_quotes { self.line.rfind('"') } else { self.line.rfind(' ').map(|at| at + 1) }.unwrap_or(0);
        (
            start,
            language::completions(
                screen,
                &language::words(&self.line[..start]),
                self.line[start..].trim_start_matches('"'),
            ),
        )
    }

    /// Types as much as all of `offered` have in common.
    fn complete(&mut self, start: usize, offered: &[String]) {
        let Some(first) = offered.first() else { return };
        let shared = |end: &usize| offered.iter().all(|other| other.starts_with(&first[..*end]));
        let common = &first
            [..first.char_indices().map(|(at, letter)| at + letter.len_utf8()).take_while(shared).last().unwrap_or(0)];
        let quote = if common.contains(' ') { "\"" } else { "" };
        let ending = if offered.len() == 1 { format!("{quote} ") } else { String::new() };
        if common.len() + 1 >= self.line.len() - start {
            self.line.replace_range(start.., &format!("{quote}{common}{ending}"));
        }
    }

    fn submit(&mut self, screen: &mut Screen) {
        let line = std::mem::take(&mut self.line);
        self.printed.push((format!("> {line}"), theme::FAINT));
        match language::run(screen, &line) {
            _ if line.trim() == "clear" => self.printed.clear(),
            Ok(text) => self.printed.extend(text.lines().map(|text| (text.to_owned(), theme::TEXT))),
            Err(why) => self.printed.push((why, theme::BAD)),
        }
        self.printed.drain(..self.printed.len().saturating_sub(MOST_LINES));
        self.history.retain(|earlier| *earlier != line);
        self.history.push(line);
        self.recalled = 0;
    }
}
