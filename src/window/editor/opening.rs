//! The ways into the editor, and what becomes of a draft that is dropped.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use ironwill_sim::Level;

use super::{Draft, Editor};
use crate::window::notices::Notices;
use crate::window::session::{LevelOpened, Session, open_level};
use crate::window::states::Mode;
use crate::window::storage::Folders;
use crate::window::view::View;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(edit_level).add_observer(resume).add_observer(keep_draft).add_observer(draft_first_level);
    #[cfg(target_arch = "wasm32")]
    app.add_observer(back_up);
}

/// Opens a level in the editor, in place of any draft.
#[derive(Event)]
pub struct EditLevel {
    pub level: Arc<Level>,
    /// The file to save it over.
    pub path: Option<PathBuf>,
}

/// Goes back to the draft.
#[derive(Event)]
pub struct ResumeEditing;

/// Saves a copy of a draft that is about to be dropped with changes.
#[derive(Event)]
pub struct KeepDraft;

/// Saves a copy of a draft that has changes, without a word, since a tab closes without warning.
#[cfg(target_arch = "wasm32")]
#[derive(Event)]
pub struct BackUpDraft;

#[cfg(target_arch = "wasm32")]
fn back_up(_: On<BackUpDraft>, draft: Option<ResMut<Draft>>, folders: Res<Folders>) {
    draft.filter(|draft| draft.is_unsaved()).map(|mut draft| draft.back_up(&folders.levels()));
}

fn edit_level(edit: On<EditLevel>, mut commands: Commands) {
    commands.trigger(KeepDraft);
    commands.insert_resource(Draft::new(edit.level.clone(), edit.path.clone()));
    commands.insert_resource(Editor::default());
    commands.trigger(ResumeEditing);
}

fn resume(_: On<ResumeEditing>, draft: Res<Draft>, mut commands: Commands) {
    open_level(&mut commands, draft.level().clone(), draft.level().seed, Mode::Editing);
    commands.queue(|world: &mut World| world.resource_mut::<View>().show_all());
}

fn keep_draft(_: On<KeepDraft>, draft: Option<ResMut<Draft>>, folders: Res<Folders>, mut notices: ResMut<Notices>) {
    let Some(mut draft) = draft.filter(|draft| draft.is_unsaved()) else { return };
    match draft.back_up(&folders.levels()) {
        Ok(path) => notices.tell(format!("The level that was in the editor is kept as {}", path.display())),
        Err(why) => notices.tell(why),
    }
}

/// `play --edit` starts in the editor, before there is a draft.
fn draft_first_level(
    opened: On<LevelOpened>,
    session: Res<Session>,
    draft: Option<Res<Draft>>,
    mut commands: Commands,
) {
    if session.mode() == Mode::Editing && draft.is_none() {
        commands.insert_resource(Draft::new(session.game().level().clone(), opened.path.clone()));
    }
}
