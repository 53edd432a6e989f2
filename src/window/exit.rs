//! Closing the window loses nothing: the game in progress, the draft and the recording are written first.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::window::ExitSystems;

use crate::print::complain;
use crate::window::editor::KeepDraft;
use crate::window::notices::Notices;
use crate::window::session::{KeepGame, Session, write_replay};

pub(super) fn plugin(app: &mut App) {
    let last_acts = (keep_work, write_recording.run_if(resource_exists::<Recording>), print_notices).chain();
    app.add_systems(Last, last_acts.run_if(on_message::<AppExit>).after(ExitSystems));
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
