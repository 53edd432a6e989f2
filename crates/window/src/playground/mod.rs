//! The playground: the level's text and its rules in an editor, beside the game. A valid edit takes
//! effect at once.

mod completion;
mod highlighting;
mod panel;
mod tabs;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Key, Modifiers};
use ironwill_documents::LevelDocument;
use ironwill_level::Level;
use ironwill_text::Source;

use self::completion::Completion;
use crate::editor::ToggleText;
use crate::frame::{DeferredEvents, Pass, RootUi};
use crate::input::take_even_if_typing;
use crate::layers::{AddLayer, Layer, Layers, shows};
use crate::session::{Builder, Edits, LevelOpened, SaveLevel, Session, open_level};
use crate::states::{Mode, Screen};
use crate::undo;

pub const PLAYGROUND: Layer = Layer {
    name: "Playground",
    key: Key::K,
    about: "The level's text and rules, to change as it plays",
    starts_on: false,
};

/// Seconds without a keystroke after which the text is parsed.
const DEBOUNCE_SECONDS: f64 = 0.4;

pub(super) fn plugin(app: &mut App) {
    app.add_layer(PLAYGROUND);
    app.add_observer(|_: On<ToggleText>, mut layers: ResMut<Layers>| layers.toggle(PLAYGROUND));
    app.add_observer(open).add_observer(reset);
    let show = panel::show
        .run_if(shows(PLAYGROUND))
        .run_if(not(in_state(Screen::Menu)));
    app.add_systems(
        EguiPrimaryContextPass,
        (show, parse_when_idle)
            .chain()
            .after(Pass::Bottom)
            .before(Pass::Right),
    );
    app.add_systems(EguiPrimaryContextPass, take_keys.in_set(Pass::FirstKeys));
}

/// Shows the playground beside the current game or, from the first menu, beside a level that is
/// made for it.
#[derive(Event)]
pub struct OpenPlayground;

#[derive(Resource, Default)]
struct Playground {
    /// The index of the open tab.
    open: usize,
    completion: Completion,
    /// The time of the last keystroke, if the text has not been parsed since.
    typed: Option<f64>,
}

fn open(
    _: On<OpenPlayground>,
    session: Res<Session>,
    builder: Res<Builder>,
    mut layers: ResMut<Layers>,
    mut commands: Commands,
) {
    layers.set(PLAYGROUND, true);
    if session.mode() != Mode::Backdrop && session.game().level().puzzle.is_none() {
        commands.set_state(session.mode().screen());
    } else if let Ok(level) =
        builder.parse(Source::new("playground.ron", Level::asset("playground")))
    {
        open_level(&mut commands, Arc::new(level), 1, Mode::Playing);
    }
}

fn reset(_: On<LevelOpened>, mut commands: Commands) {
    commands.insert_resource(Playground::default());
}

/// While the text has focus, undo, redo and save apply to the level, and not to the game or the
/// text field.
fn take_keys(
    ui: Res<RootUi>,
    playground: Res<Playground>,
    mut deferred_events: ResMut<DeferredEvents>,
    mut commands: Commands,
) {
    if ui.memory(|memory| memory.has_focus(panel::text_edit_id(playground.open))) {
        undo::take_keys(&ui, &mut commands);
        if take_even_if_typing(&ui, Modifiers::COMMAND, Key::S) {
            // Saving is deferred, since a slow frame can also contain the last keystrokes.
            deferred_events.queue(SaveLevel);
        }
    }
}

fn parse_when_idle(
    ui: Res<RootUi>,
    mut playground: ResMut<Playground>,
    mut edits: ResMut<Edits>,
    mut commands: Commands,
) {
    let now = ui.input(|input| input.time);
    if playground
        .typed
        .take_if(|typed| now - *typed >= DEBOUNCE_SECONDS)
        .is_some()
    {
        edits.change(&mut commands, LevelDocument::apply_typed);
        playground.completion.clear_cached_names();
    }
}
