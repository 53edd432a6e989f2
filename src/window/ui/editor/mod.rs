//! The level editor. What it shows is a game of the draft at its start, so it looks just as it will be played.

mod brush;
mod inspector;
mod palette;

use std::path::PathBuf;
use std::sync::Arc;

use bevy_egui::egui::{self, Align, Key, Layout, Modifiers, RichText, Ui};
use ironwill_sim::{Cell, Diagnostics, Game, Level, Revision, TeamId, Thing};

use self::brush::Brush;
pub use self::brush::map;
use super::Menu;
use super::keys::{self, take};
use super::widgets::{bar_frame, faint, keyed_button};
use crate::window::draft::Draft;
use crate::window::selection::Selection;
use crate::window::{Mode, Screen, theme};

#[derive(Default)]
pub struct Editor {
    brush: Brush,
    /// Cells round the pointer that terrain is painted on.
    reach: i32,
    /// Whose the things are that are placed. The player's unless chosen.
    team: Option<TeamId>,
    selected: Option<Thing>,
    /// Where the pointer last was in the stroke that is going on, and whether that has changed anything yet.
    stroke: Option<(Cell, bool)>,
}

pub fn open(screen: &mut Screen, level: Arc<Level>, path: Option<PathBuf>) {
    screen.keep_unsaved_draft();
    (screen.draft, screen.interface.editor) = (Some(Draft::new(level, path)), Editor::default());
    resume(screen);
}

pub fn resume(screen: &mut Screen) {
    if let Some(level) = screen.draft.as_ref().map(|draft| draft.level().clone()) {
        screen.open_level(level.clone(), level.seed, Mode::Editing);
        screen.view.show_all();
    }
}

fn revise(screen: &mut Screen, revision: &Revision) -> bool {
    change(screen, |level| {
        level.revised(revision).map_err(|mut errors| {
            // The mistake would be that its name is unknown, which makes no sense while it is still on the map.
            for error in errors.0.iter_mut().filter(|_| matches!(revision, Revision::Remove(_))) {
                error.cause = "an order, a condition or an expectation names it".to_owned();
                error.fix = "take that out of the level's file first".to_owned();
            }
            errors
        })
    })
}

/// A change that would leave the level with a mistake is not made, and the mistake is shown.
fn change(screen: &mut Screen, make: impl FnOnce(&Level) -> Result<Level, Diagnostics>) -> bool {
    let Some(draft) = &mut screen.draft else { return false };
    let (changed, before) = (make(draft.level()), draft.level().clone());
    let stroke = &mut screen.interface.editor.stroke;
    match changed {
        Ok(level) => draft.change(level, stroke.is_some_and(|(_, begun)| begun)),
        Err(errors) => screen
            .session
            .notices
            .extend(errors.0.first().map(|error| format!("Not done: {}; {}", error.cause, error.fix))),
    }
    let made = !Arc::ptr_eq(&before, draft.level());
    stroke.iter_mut().for_each(|(_, begun)| *begun |= made);
    show_draft(screen);
    made
}

fn show_draft(screen: &mut Screen) {
    if let Some(level) =
        screen.draft.as_ref().map(Draft::level).filter(|level| !Arc::ptr_eq(level, screen.session.game().level()))
    {
        screen.session.replace_game(Game::new(level.clone(), level.seed));
        screen.session.paused = true;
    }
}

pub fn panels(ui: &mut Ui, screen: &mut Screen) {
    if take(ui, Modifiers::NONE, Key::Escape) {
        let editor = &mut screen.interface.editor;
        let was_idle = std::mem::take(&mut editor.brush) == Brush::Select && editor.selected.take().is_none();
        screen.menu = was_idle.then(Menu::default);
    }
    keys::move_view(ui, screen);
    egui::Panel::top("editor").frame(bar_frame()).show(ui, |ui| ui.horizontal(|ui| toolbar(ui, screen)));
    if screen.mode != Mode::Editing {
        return;
    }
    palette::show(ui, screen);
    inspector::show(ui, screen);
    screen.selection = match screen.interface.editor.selected {
        Some(Thing::Building(id)) => Selection { units: Vec::new(), building: Some(id) },
        thing => Selection::of(thing.and_then(Thing::unit)),
    };
}

fn toolbar(ui: &mut Ui, screen: &mut Screen) {
    let Some(draft) = &mut screen.draft else { return };
    let [can_undo, can_redo] = draft.can_undo_and_redo();
    let redo = take(ui, Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || take(ui, Modifiers::COMMAND, Key::Y);
    let undo = take(ui, Modifiers::COMMAND, Key::Z);
    for (name, key, able, pressed) in [("Undo", "Ctrl+Z", can_undo, undo), ("Redo", "Ctrl+Y", can_redo, redo)] {
        if ui.add_enabled_ui(able, |ui| keyed_button(ui, name, key, false)).inner.clicked() || pressed {
            draft.step(name == "Undo");
            // The things after one that has come or gone have other ids now.
            screen.interface.editor.selected = None;
        }
    }
    if keyed_button(ui, "Save", "Ctrl+S", false).clicked() || take(ui, Modifiers::COMMAND, Key::S) {
        let saved = draft.save(&screen.folder.join("levels")).map(|path| format!("Saved {}", path.display()));
        screen.session.notices.push(saved.unwrap_or_else(|error| error));
    }
    let (level, tries) = (
        draft.level().clone(),
        keyed_button(ui, "Try it", "Enter", true).clicked() || take(ui, Modifiers::NONE, Key::Enter),
    );
    ui.separator();
    ui.label(RichText::new(&level.name).color(theme::ACCENT));
    ui.label(faint(if draft.is_unsaved() { "not saved" } else { "" }));
    if ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.button("Menu").clicked()).inner {
        screen.menu = Some(Menu::default());
    }
    show_draft(screen);
    if tries {
        screen.open_level(level.clone(), level.seed, Mode::Trying);
    }
}
