//! Opening a level in the editor.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use ironwill_documents::LevelDocument;
use ironwill_level::Level;

use super::Editor;
use crate::session::{LevelEdit, LevelOpened, Session, open_document};
use crate::states::Mode;
use crate::view::View;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(edit_level)
        .add_observer(reset_editor)
        .add_observer(clear_selection);
}

/// Opens a level in the editor.
#[derive(Event)]
pub struct EditLevel {
    pub level: Arc<Level>,
    /// The file to save it over.
    pub path: Option<PathBuf>,
}

fn edit_level(edit: On<EditLevel>, mut commands: Commands) {
    open_document(
        &mut commands,
        LevelDocument::new(edit.level.clone(), edit.path.clone()),
        Mode::Editing,
    );
}

/// Resets the brush and the selection, which may refer to another level or to text that has since
/// changed.
fn reset_editor(
    _: On<LevelOpened>,
    session: Res<Session>,
    mut editor: ResMut<Editor>,
    mut commands: Commands,
) {
    if session.mode() == Mode::Editing {
        *editor = Editor {
            radius: editor.radius,
            ..default()
        };
        commands.queue(|world: &mut World| world.resource_mut::<View>().show_all());
    }
}

/// Undo, redo and revert can add or remove a thing, which changes the ids of those after it.
fn clear_selection(change: On<LevelEdit>, mut editor: ResMut<Editor>) {
    if matches!(
        *change,
        LevelEdit::Undo | LevelEdit::Redo | LevelEdit::Revert
    ) {
        editor.selected = None;
    }
}
