//! The playground: the level's text and its rules in an editor, beside the game. A sound edit takes effect at once.

mod colours;
mod completion;
mod panel;
mod sheets;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Key, Modifiers};
use ironwill_documents::LevelDocument;
use ironwill_sim::Source;

use self::completion::Completion;
use crate::window::editor::ToggleText;
use crate::window::frame::{AfterFields, Pass, RootUi};
use crate::window::input::take_from_a_field;
use crate::window::layers::{AddLayer, Layer, Layers, shows};
use crate::window::session::{Builder, Edits, LevelOpened, SaveLevel, Session, open_level};
use crate::window::states::{Mode, Screen};
use crate::window::undo;

pub const PLAYGROUND: Layer = Layer {
    name: "Playground",
    key: Key::K,
    about: "The level's text and rules, to change as it plays",
    starts_on: false,
};

const FIRST_LEVEL: &str = include_str!("../../../assets/playground.ron");
/// Seconds without a key after which the text is read.
const SETTLING: f64 = 0.4;

pub(super) fn plugin(app: &mut App) {
    app.add_layer(PLAYGROUND);
    app.add_observer(|_: On<ToggleText>, mut layers: ResMut<Layers>| layers.toggle(PLAYGROUND));
    app.add_observer(open).add_observer(start_afresh);
    let show = panel::show.run_if(shows(PLAYGROUND)).run_if(not(in_state(Screen::Menu)));
    app.add_systems(EguiPrimaryContextPass, (show, read_when_settled).chain().after(Pass::Bottom).before(Pass::Right));
    app.add_systems(EguiPrimaryContextPass, take_keys.in_set(Pass::FirstKeys));
}

/// Shows the playground beside the game on screen, or at the first menu beside a level that is made for it.
#[derive(Event)]
pub struct OpenPlayground;

#[derive(Resource, Default)]
struct Playground {
    /// The position of the sheet on show.
    open: usize,
    completion: Completion,
    /// When a key was last typed, if the text has not been read since.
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
    } else if let Ok(level) = builder.parse(Source::new("playground.ron", FIRST_LEVEL)) {
        open_level(&mut commands, Arc::new(level), 1, Mode::Playing);
    }
}

fn start_afresh(_: On<LevelOpened>, mut commands: Commands) {
    commands.insert_resource(Playground::default());
}

/// With the cursor in the text, these keys are the level's: not the game's, and not the text field's.
fn take_keys(
    ui: Res<RootUi>,
    playground: Res<Playground>,
    mut after_fields: ResMut<AfterFields>,
    mut commands: Commands,
) {
    if ui.memory(|memory| memory.has_focus(panel::id_of_sheet(playground.open))) {
        undo::take_keys(&ui, &mut commands);
        if take_from_a_field(&ui, Modifiers::COMMAND, Key::S) {
            // A slow frame can have the last letters in it too.
            after_fields.queue(SaveLevel);
        }
    }
}

fn read_when_settled(
    ui: Res<RootUi>,
    mut playground: ResMut<Playground>,
    mut edits: ResMut<Edits>,
    mut commands: Commands,
) {
    let now = ui.input(|input| input.time);
    if playground.typed.take_if(|typed| now - *typed >= SETTLING).is_some() {
        edits.change(&mut commands, LevelDocument::read_typed);
        playground.completion.forget_names();
    }
}
