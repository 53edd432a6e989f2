//! Closing the window loses nothing: the game in progress, the draft and the recording are written first.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::window::ExitSystems;

use crate::print::complain;
use crate::window::editor::{Draft, KeepDraft};
use crate::window::last_act::LastAct;
use crate::window::notices::Notices;
use crate::window::session::{KeepGame, Session, keep_unfinished, write_replay};
use crate::window::storage::Folders;

pub(super) fn plugin(app: &mut App) {
    let last_acts = (keep_work, write_recording.run_if(resource_exists::<Recording>), print_notices).chain();
    app.add_systems(Last, last_acts.run_if(on_message::<AppExit>).after(ExitSystems));
}

/// On macOS, Cmd+Q ends the event loop with no `AppExit` and no further frame, and Bevy only drops its resources. So
/// between two frames, when nothing else drops them, the game and the draft are set to save themselves as they go.
pub(super) fn guard_against_a_sudden_end(app: &mut App) {
    app.add_systems(First, forget_last_acts);
    app.add_systems(Last, set_last_acts.run_if(not(on_message::<AppExit>)).after(ExitSystems));
}

/// The file of `play --record`.
#[derive(Resource)]
pub(super) struct Recording(PathBuf);

impl Recording {
    pub(super) fn to(path: PathBuf) -> Self {
        Self(path)
    }
}

fn keep_work(mut notices: ResMut<Notices>, mut commands: Commands) {
    // Only what comes of closing is worth printing.
    notices.take_waiting();
    commands.trigger(KeepGame);
    commands.trigger(KeepDraft);
}

fn write_recording(recording: Res<Recording>, session: Res<Session>, mut notices: ResMut<Notices>) {
    if let Err(why) = write_replay(&session, &recording.0) {
        notices.tell(why);
    }
}

fn print_notices(mut notices: ResMut<Notices>) {
    for notice in notices.take_waiting() {
        complain(ironwill_sim::printable(&notice));
    }
}

fn set_last_acts(
    mut session: ResMut<Session>,
    draft: Option<ResMut<Draft>>,
    folders: Res<Folders>,
    recording: Option<Res<Recording>>,
) {
    let levels = folders.levels();
    let folders = folders.clone();
    let recording = recording.map(|recording| recording.0.clone());
    session.bypass_change_detection().last_act = LastAct::of(move |session| {
        let recorded = recording.map_or(Ok(()), |path| write_replay(session, &path));
        [keep_unfinished(session, &folders), recorded].into_iter().filter_map(Result::err).for_each(complain);
    });
    if let Some(mut draft) = draft.filter(|draft| draft.is_unsaved()) {
        draft.bypass_change_detection().last_act =
            LastAct::of(move |draft: &Draft| draft.save_copy(&levels).err().into_iter().for_each(complain));
    }
}

fn forget_last_acts(mut session: ResMut<Session>, draft: Option<ResMut<Draft>>) {
    session.bypass_change_detection().last_act = default();
    if let Some(mut draft) = draft {
        draft.bypass_change_detection().last_act = default();
    }
}
