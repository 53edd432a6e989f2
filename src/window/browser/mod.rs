//! Life in a tab: it is hidden, is given files and links, and closes without warning.

mod storage;

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use bevy::prelude::*;
use web_time::Instant;

use crate::window::editor::BackUpDraft;
use crate::window::frame::Advance;
use crate::window::import::Import;
use crate::window::page;
use crate::window::session::{Clock, KeepGame, OpenFile, Session};

/// The least time between two savings of unfinished work, and how many times as long as one took.
const KEEPS_EVERY: Duration = Duration::from_secs(4);
const RESTS_FOR: u32 = 100;
/// Frames after which the first picture is on the canvas.
const FIRST_FRAMES: u32 = 3;

pub(super) fn lend_storage_and_clock() {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    ironwill_sim::use_storage(&storage::PageStorage);
    ironwill_sim::use_clock(|| START.elapsed());
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (pause_if_hidden, take_arrivals).in_set(Advance::Prepare));
    app.add_systems(Last, (keep_work, show_game));
}

/// A hidden tab gets no frames, so this is done in the first one after.
fn pause_if_hidden(session: Res<Session>, mut clock: ResMut<Clock>) {
    if page::was_hidden() && session.mode().is_played() {
        clock.pause();
    }
}

fn take_arrivals(mut commands: Commands) {
    if let Some(fragment) = page::take_fragment() {
        commands.trigger(OpenFile(fragment.into()));
    }
    let files = Vec::from_iter(page::take_arrivals().into_iter().map(PathBuf::from));
    if !files.is_empty() {
        commands.trigger(Import(files));
    }
}

fn keep_work(world: &mut World, mut due: Local<Option<Instant>>, mut kept: Local<u32>) {
    let started = Instant::now();
    let changed = world.resource_ref::<Session>().last_changed().get();
    if due.is_some_and(|due| started < due) || std::mem::replace(&mut *kept, changed) == changed {
        return;
    }
    world.trigger(KeepGame);
    world.trigger(BackUpDraft);
    *due = Some(Instant::now() + KEEPS_EVERY.max(started.elapsed() * RESTS_FOR));
}

fn show_game(mut frames: Local<u32>) {
    *frames = frames.saturating_add(1);
    if *frames == FIRST_FRAMES {
        page::show_game();
    }
}
