//! The life cycle of a browser tab, which can be hidden, receives files and links, stores files
//! asynchronously, and closes without warning.

mod storage;

use std::path::PathBuf;
use std::sync::LazyLock;

use bevy::prelude::*;
use web_time::Instant;

use crate::frame::Advance;
use crate::import::Import;
use crate::menu::FilesChanged;
use crate::notices::Notices;
use crate::page;
use crate::session::{AutosaveAll, Clock, OpenFile, Refresh, Session};
use crate::storage::Folders;

/// Frames after which the first picture is on the canvas.
const FIRST_FRAMES: u32 = 3;
const MAY_BE_CLEARED: &str = "This browser may clear the page's files. To be safe, choose Download everything under My levels.";

pub(super) fn install_storage_and_clock() {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    ironwill_text::use_storage(&storage::PageStorage);
    ironwill_engine::use_clock(|| START.elapsed());
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (open_incoming, poll_storage).in_set(Advance::Prepare),
    );
    app.add_systems(Last, (autosave_if_hidden, show_game));
}

/// A hidden tab gets no frames, so the page plays one more as it is hidden or closed.
fn autosave_if_hidden(session: Res<Session>, mut clock: ResMut<Clock>, mut commands: Commands) {
    if page::was_hidden() {
        if session.mode().is_played() {
            clock.pause();
        }
        commands.trigger(AutosaveAll);
    }
}

fn open_incoming(mut commands: Commands) {
    if let Some(fragment) = page::take_fragment() {
        commands.trigger(OpenFile(fragment.into()));
        // The link has been removed from the address, so a reload needs the autosave.
        commands.trigger(AutosaveAll);
    }
    let files = Vec::from_iter(page::take_incoming_files().into_iter().map(PathBuf::from));
    if !files.is_empty() {
        commands.trigger(Import(files));
    }
}

fn poll_storage(
    folders: Res<Folders>,
    mut notices: ResMut<Notices>,
    mut has_warned: Local<bool>,
    mut commands: Commands,
) {
    if page::changed_in_other_tab() {
        folders
            .resolve_conflicts()
            .into_iter()
            .for_each(|notice| notices.notify(notice));
        commands.trigger(FilesChanged);
        commands.trigger(Refresh);
    }
    if page::wants_export_all() {
        commands.trigger(AutosaveAll);
        commands.queue(|world: &mut World| {
            world
                .resource::<Folders>()
                .clone()
                .export_all(&mut world.resource_mut::<Notices>());
        });
    }
    let Some(is_stored) = page::take_write_result() else {
        return;
    };
    if notices.report_storage_result(is_stored)
        && !page::is_persistent()
        && !std::mem::replace(&mut *has_warned, true)
    {
        notices.notify(MAY_BE_CLEARED);
    }
}

fn show_game(mut frames: Local<u32>) {
    *frames = frames.saturating_add(1);
    if *frames == FIRST_FRAMES {
        page::show_game();
    }
}
