//! Closing the window loses nothing: the game in progress, the draft and the recording are written
//! first.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::window::ExitSystems;
use ironwill_level::{Level, LevelChanges};
use ironwill_text::print::print_error;

use crate::drop_hook::DropHook;
use crate::notices::Notices;
use crate::session::{AutosaveAll, Edits, Session, write_replay};
use crate::storage::Folders;

pub(super) fn plugin(app: &mut App) {
    let on_exit = (
        autosave_all,
        write_recording.run_if(resource_exists::<Recording>),
        print_notices,
    )
        .chain();
    app.add_systems(
        Last,
        on_exit.run_if(on_message::<AppExit>).after(ExitSystems),
    );
}

/// On macOS, Cmd+Q ends the event loop with no `AppExit` and no further frame, and Bevy only drops
/// its resources. So between frames, when nothing else drops them, the game and the draft have
/// hooks that save them on drop.
pub(super) fn save_on_sudden_exit(app: &mut App) {
    app.add_systems(First, clear_drop_hooks);
    app.add_systems(
        Last,
        set_drop_hooks
            .run_if(not(on_message::<AppExit>))
            .after(ExitSystems),
    );
}

/// The file of `play --record`.
#[derive(Resource)]
pub(super) struct Recording(PathBuf);

impl Recording {
    pub(super) fn to(path: PathBuf) -> Self {
        Self(path)
    }
}

fn autosave_all(mut notices: ResMut<Notices>, mut commands: Commands) {
    // Only the notices that closing causes are worth printing.
    notices.take_waiting();
    commands.trigger(AutosaveAll);
}

fn write_recording(recording: Res<Recording>, session: Res<Session>, mut notices: ResMut<Notices>) {
    if let Err(why) = write_replay(&session, &recording.0) {
        notices.notify(why);
    }
}

fn print_notices(mut notices: ResMut<Notices>) {
    for notice in notices.take_waiting() {
        print_error(ironwill_text::printable(&notice));
    }
}

fn set_drop_hooks(
    mut session: ResMut<Session>,
    mut edits: ResMut<Edits>,
    folders: Res<Folders>,
    recording: Option<Res<Recording>>,
) {
    let recording = recording.map(|recording| recording.0.clone());
    let [for_game, for_draft] = [folders.clone(), folders.clone()];
    let level = session.game().level().clone();
    let changes = edits.changes_in(&level);
    // After a rewind, the game's end can have another version of the level.
    let changes_in = move |latest: &Level| LevelChanges {
        tweaks: changes.tweaks.filter(|_| latest.files == level.files),
        ..changes
    };
    session.bypass_change_detection().drop_hook = DropHook::new(move |session: &mut Session| {
        let recorded = recording.and_then(|path| write_replay(session, &path).err());
        session
            .autosave(&for_game, changes_in)
            .err()
            .into_iter()
            .chain(recorded)
            .for_each(print_error);
    });
    edits.bypass_change_detection().drop_hook = DropHook::new(move |edits: &mut Edits| {
        edits
            .save_draft(&for_draft)
            .err()
            .into_iter()
            .for_each(print_error)
    });
}

fn clear_drop_hooks(mut session: ResMut<Session>, mut edits: ResMut<Edits>) {
    session.bypass_change_detection().drop_hook = default();
    edits.bypass_change_detection().drop_hook = default();
}
