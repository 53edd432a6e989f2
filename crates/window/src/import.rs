//! Files that are dropped on the window, or picked in a browser.

use std::path::PathBuf;

use bevy::prelude::*;
use ironwill_text::{Archive, storage};

use crate::menu::FilesChanged;
use crate::notices::Notices;
use crate::platform::IS_BROWSER;
use crate::session::{Builder, OpenFile};
use crate::storage::Folders;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(import);
}

/// On a desktop a dropped file is opened in place, but a zip or a folder is imported. In a browser
/// the page handles drops.
pub(super) fn drag_and_drop_plugin(app: &mut App) {
    app.add_systems(Update, open_dropped.run_if(|| !IS_BROWSER));
}

fn open_dropped(mut drops: MessageReader<FileDragAndDrop>, mut commands: Commands) {
    for drop in drops.read() {
        let FileDragAndDrop::DroppedFile { path_buf: path, .. } = drop else {
            continue;
        };
        if Archive::is_zip(path) || storage().is_folder(path) {
            commands.trigger(Import(vec![path.clone()]));
        } else {
            commands.trigger(OpenFile(path.clone()));
        }
    }
}

/// Copies files that came together into the player's folders, and opens the last game among them.
#[derive(Event)]
pub struct Import(pub Vec<PathBuf>);

fn import(
    files: On<Import>,
    builder: Res<Builder>,
    folders: Res<Folders>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let mut imported = folders.import(&builder, &files.0);
    imported
        .notices
        .into_iter()
        .for_each(|notice| notices.notify(notice));
    commands.trigger(FilesChanged);
    if let Some(path) = imported.games.pop() {
        commands.trigger(OpenFile(path));
    }
}
