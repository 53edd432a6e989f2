//! The ways into the editor.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use ironwill_documents::LevelDocument;
use ironwill_sim::Level;

use super::Editor;
use crate::window::session::{Change, LevelOpened, Session, open_document};
use crate::window::states::Mode;
use crate::window::view::View;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(edit_level).add_observer(enter).add_observer(forget_selection);
}

/// Opens a level in the editor.
#[derive(Event)]
pub struct EditLevel {
    pub level: Arc<Level>,
    /// The file to save it over.
    pub path: Option<PathBuf>,
}

fn edit_level(edit: On<EditLevel>, mut commands: Commands) {
    open_document(&mut commands, LevelDocument::new(edit.level.clone(), edit.path.clone()), Mode::Editing);
}

/// What is in hand may be of another level, or of a text that has been changed since.
fn enter(_: On<LevelOpened>, session: Res<Session>, mut editor: ResMut<Editor>, mut commands: Commands) {
    if session.mode() == Mode::Editing {
        *editor = Editor { reach: editor.reach, ..default() };
        commands.queue(|world: &mut World| world.resource_mut::<View>().show_all());
    }
}

/// The things after one that has come or gone have other ids now.
fn forget_selection(change: On<Change>, mut editor: ResMut<Editor>) {
    if matches!(*change, Change::Undo | Change::Redo | Change::Revert) {
        editor.selected = None;
    }
}
