//! The console: a line to type commands on, with history (Up, Down) and completion (Tab).

mod forms;
mod parser;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{self, Color32, Key, Modifiers, RichText, ScrollArea, TextEdit, Ui};
use ironwill_engine::Game;

use self::parser::ConsoleAction;
use crate::frame::{Pass, RootUi};
use crate::input::{Bindings, Control, is_typing};
use crate::layers::Layers;
use crate::look::theme;
use crate::look::widgets::{bar_frame, faint};
use crate::session::{LevelEdit, SaveLevel, Seek, Session, Submit};
use crate::states::Screen;
use crate::view::Selection;

const MAX_LINES: usize = 300;
const MAX_COMPLETIONS: usize = 12;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Console>();
    app.add_observer(execute);
    let steps = (
        toggle.in_set(Pass::FirstKeys),
        show_console.in_set(Pass::InnerTop),
    );
    app.add_systems(EguiPrimaryContextPass, steps.run_if(in_state(Screen::Play)));
}

#[derive(Resource, Default)]
struct Console {
    open: bool,
    line: String,
    printed: Vec<(String, Color32)>,
    history: Vec<String>,
    /// How many lines back in the history the line comes from.
    recalled: usize,
}

/// A line has been entered.
#[derive(Event)]
struct LineEntered(String);

fn toggle(ui: Res<RootUi>, bindings: Res<Bindings>, mut console: ResMut<Console>) {
    ui.input_mut(|input| {
        let mut consume = |key| input.consume_key(Modifiers::NONE, key);
        if bindings.keys(Control::Console).any(&mut consume) || console.open && consume(Key::Escape)
        {
            console.open = !console.open;
            // The key's own letter would be typed into the line.
            input
                .events
                .retain(|event| !matches!(event, egui::Event::Text(_)));
        }
    });
}

fn show_console(
    mut ui: ResMut<RootUi>,
    session: Res<Session>,
    layers: Res<Layers>,
    mut console: ResMut<Console>,
    mut commands: Commands,
) {
    if !console.open {
        return;
    }
    egui::Panel::top("console")
        .frame(bar_frame())
        .show(&mut ui, |ui| {
            if let Some(line) = console.contents(ui, session.game(), &layers) {
                commands.trigger(LineEntered(line));
            }
        });
}

fn execute(
    entered: On<LineEntered>,
    session: Res<Session>,
    mut console: ResMut<Console>,
    mut layers: ResMut<Layers>,
    mut selection: ResMut<Selection>,
    mut commands: Commands,
) {
    let line = &entered.0;
    console.add_to_history(line);
    console.print(&format!("> {line}"), theme::FAINT);
    match parser::parse(session.game(), &layers, line) {
        Ok(ConsoleAction::Print(text)) => console.print(&text, theme::TEXT),
        Ok(ConsoleAction::Show { unit, summary }) => {
            selection.select([unit]);
            console.print(&summary, theme::TEXT);
        }
        Ok(ConsoleAction::Submit(command)) => commands.trigger(Submit(command)),
        Ok(ConsoleAction::Tweak(tweak)) => commands.trigger(LevelEdit::Tweak(tweak)),
        Ok(ConsoleAction::Toggle(layer)) => layers.toggle(layer),
        Ok(ConsoleAction::Seek(tick)) => commands.trigger(Seek(tick)),
        Ok(ConsoleAction::Save) => commands.trigger(SaveLevel),
        Ok(ConsoleAction::Clear) => console.printed.clear(),
        Err(reason) => console.print(&reason, theme::BAD),
    }
}

impl Console {
    /// Returns the line when it is entered.
    fn contents(&mut self, ui: &mut Ui, game: &Game, layers: &Layers) -> Option<String> {
        let [enter, tab, up, down] = [Key::Enter, Key::Tab, Key::ArrowUp, Key::ArrowDown]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        self.show_printed(ui);
        let edit = TextEdit::singleline(&mut self.line)
            .code_editor()
            .desired_width(f32::INFINITY)
            .hint_text("Type help. Tab completes, and Esc closes.");
        let mut output = edit.id("console line".into()).show(ui);
        if !is_typing(ui) {
            output.response.request_focus();
        }
        let start = self.start_of_word();
        let (before, partial) = self.line.split_at(start);
        let completions = forms::completions(
            game,
            layers,
            &forms::words(before),
            partial.trim_start_matches('"'),
        );
        if !self.line.is_empty() {
            let listed = completions[..completions.len().min(MAX_COMPLETIONS)].join("  ");
            ui.add(egui::Label::new(faint(listed).small()).truncate());
        }
        if tab {
            self.complete(start, &completions);
        }
        if up || down {
            self.recall(if up { 1 } else { -1 });
        }
        if tab || up || down {
            let end = CCursor::new(self.line.chars().count());
            output
                .state
                .cursor
                .set_char_range(Some(CCursorRange::one(end)));
            output.state.store(ui.ctx(), output.response.id);
        }
        let is_entered = enter && !self.line.trim().is_empty();
        is_entered.then(|| std::mem::take(&mut self.line))
    }

    fn show_printed(&self, ui: &mut Ui) {
        let area = ScrollArea::vertical()
            .max_height(260.0)
            .min_scrolled_height(260.0)
            .auto_shrink([false, true]);
        area.stick_to_bottom(true).show(ui, |ui| {
            for (text, colour) in &self.printed {
                ui.label(RichText::new(text).monospace().color(*colour));
            }
        });
    }

    /// Where the word being typed starts.
    fn start_of_word(&self) -> usize {
        let in_quotes = self.line.matches('"').count() % 2 == 1;
        let start = if in_quotes {
            self.line.rfind('"')
        } else {
            self.line.rfind(' ').map(|at| at + 1)
        };
        start.unwrap_or(0)
    }

    /// Inserts the longest common prefix of `completions`.
    fn complete(&mut self, start: usize, completions: &[String]) {
        let Some(first) = completions.first() else {
            return;
        };
        let is_shared = |end: &usize| {
            completions
                .iter()
                .all(|other| other.starts_with(&first[..*end]))
        };
        let ends = first
            .char_indices()
            .map(|(at, letter)| at + letter.len_utf8());
        let common = &first[..ends.take_while(is_shared).last().unwrap_or(0)];
        let quote = if common.contains(' ') { "\"" } else { "" };
        let ending = if completions.len() == 1 {
            format!("{quote} ")
        } else {
            String::new()
        };
        if common.len() + 1 >= self.line.len() - start {
            self.line
                .replace_range(start.., &format!("{quote}{common}{ending}"));
        }
    }

    fn recall(&mut self, lines_back: isize) {
        self.recalled = self
            .recalled
            .saturating_add_signed(lines_back)
            .min(self.history.len());
        self.line = self
            .history
            .get(self.history.len() - self.recalled)
            .cloned()
            .unwrap_or_default();
    }

    fn add_to_history(&mut self, line: &str) {
        self.history.retain(|earlier| earlier != line);
        self.history.push(line.to_owned());
        self.recalled = 0;
    }

    fn print(&mut self, text: &str, colour: Color32) {
        self.printed
            .extend(text.lines().map(|line| (line.to_owned(), colour)));
        self.printed
            .drain(..self.printed.len().saturating_sub(MAX_LINES));
    }
}
