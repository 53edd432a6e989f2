//! The playground: the level's text and its rules in an editor, beside the game. A sound edit takes effect at once.

mod colours;
mod completion;
mod panel;
mod sheets;

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::Key;
use ironwill_sim::{Level, Source};

use self::completion::Completion;
use self::sheets::Sheets;
use crate::window::editor::{Change, Draft, ToggleText};
use crate::window::frame::{Pass, RootUi};
use crate::window::layers::{AddLayer, Layer, Layers, shows};
use crate::window::notices::Notices;
use crate::window::session::{Builder, Edits, LevelOpened, Rewrite, Session, open_level};
use crate::window::states::{Mode, Screen};
use crate::window::storage::Folders;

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
    let steps =
        (follow_level, panel::show, apply).chain().run_if(shows(PLAYGROUND)).run_if(not(in_state(Screen::Menu)));
    app.add_systems(EguiPrimaryContextPass, steps.after(Pass::Bottom).before(Pass::Right));
}

/// Shows the playground beside the game on screen, or at the first menu beside a level that is made for it.
#[derive(Event)]
pub struct OpenPlayground;

#[derive(Resource)]
struct Playground {
    sheets: Sheets,
    completion: Completion,
    /// When a key was last typed, if the text has not been read since.
    typed: Option<f64>,
    /// Where what is typed is kept.
    backup: PathBuf,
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

fn start_afresh(_: On<LevelOpened>, session: Res<Session>, folders: Res<Folders>, mut commands: Commands) {
    let backup = folders.typing().join(format!("{}.json", session.file_stem()));
    let sheets = Sheets::of(session.game().level().clone(), &backup);
    commands.insert_resource(Playground { sheets, completion: default(), typed: None, backup });
}

/// The debugger, the editor's brushes and outside edits change the text too.
fn follow_level(
    session: Res<Session>,
    edits: Res<Edits>,
    draft: Option<Res<Draft>>,
    mut playground: ResMut<Playground>,
) {
    let draft = draft.as_ref().filter(|_| session.mode() == Mode::Editing);
    let level: &Arc<Level> = draft.map_or(edits.level(), |draft| draft.level());
    if playground.typed.is_none() {
        playground.sheets.follow(level);
    }
}

fn apply(
    ui: Res<RootUi>,
    session: Res<Session>,
    mut playground: ResMut<Playground>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let now = ui.input(|input| input.time);
    if playground.typed.take_if(|typed| now - *typed >= SETTLING).is_none() {
        return;
    }
    if let Err(why) = playground.sheets.back_up(&playground.backup) {
        notices.tell(why);
    }
    let Some(level) = playground.sheets.read() else { return };
    playground.completion.forget_names();
    // What is typed while the draft is being tried belongs to the draft too, or going back would lose it.
    if session.mode() != Mode::Playing {
        commands.trigger(Change::Rewrite(level.clone()));
    }
    if session.mode() != Mode::Editing {
        commands.trigger(Rewrite(level));
    }
}
