//! Quick saves and replays.

use std::path::Path;

use bevy::prelude::*;
use ironwill_engine::{Game, Stored};
use ironwill_lab::open::{GameOrigin, Opened};
use ironwill_text::storage;

use super::opening::open;
use super::{Builder, Clock, Edits, LevelOpened, Session, replace_game};
use crate::notices::Notices;
use crate::storage::{Folders, report_save};

const PAGE: &str = "Saves and replays";

pub(super) fn plugin(app: &mut App) {
    app.add_observer(find_slot)
        .add_observer(quick_save)
        .add_observer(quick_load)
        .add_observer(save_replay);
}

#[derive(Event)]
pub struct QuickSave;

#[derive(Event)]
pub struct QuickLoad;

#[derive(Event)]
pub struct SaveReplay;

/// The quick save of the level as it was opened. The slot stays the same if the level gets another
/// title or file.
#[derive(Resource)]
struct QuickSaveSlot(ironwill_documents::QuickSave);

fn find_slot(
    _: On<LevelOpened>,
    session: Res<Session>,
    folders: Res<Folders>,
    mut commands: Commands,
) {
    commands.insert_resource(QuickSaveSlot(ironwill_documents::QuickSave::of(
        &folders,
        session.game().level(),
    )));
}

fn quick_save(
    _: On<QuickSave>,
    session: Res<Session>,
    edits: Res<Edits>,
    folders: Res<Folders>,
    mut slot: ResMut<QuickSaveSlot>,
    mut notices: ResMut<Notices>,
) {
    let game = session.game();
    let lacks_changes =
        edits.is_unsaved() && edits.differs_from(game.level()) || !edits.mistakes().is_empty();
    let what = if lacks_changes {
        "the game, but not your latest changes to its level,"
    } else {
        "the game"
    };
    report_save(
        &mut notices,
        what,
        PAGE,
        slot.0.save(&folders, edits.snapshot_of(game)),
    );
}

fn quick_load(
    _: On<QuickLoad>,
    builder: Res<Builder>,
    folders: Res<Folders>,
    mut slot: ResMut<QuickSaveSlot>,
    mut edits: ResMut<Edits>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let snapshot = match slot.0.load(&builder) {
        Ok(snapshot) => snapshot,
        Err(why) => return notices.notify(why),
    };
    let game = Game::from_snapshot(&snapshot);
    if edits.take_changes_of(&snapshot) {
        replace_game(&mut commands, game);
    } else {
        let origin = GameOrigin::Save(slot.0.path().to_owned(), snapshot.changes().cloned());
        open(&mut commands, Opened::of(game, origin), &builder, &folders);
    }
    commands.queue(|world: &mut World| world.resource_mut::<Clock>().pause());
    notices.notify("Loaded the quick save");
}

fn save_replay(
    _: On<SaveReplay>,
    session: Res<Session>,
    folders: Res<Folders>,
    mut notices: ResMut<Notices>,
) {
    report_save(
        &mut notices,
        "the replay",
        PAGE,
        folders.save_replay(&session.history),
    );
}

/// For `play --record`.
pub fn write_replay(session: &Session, path: &Path) -> Result<(), String> {
    let written = Stored::Replay(session.history.replay())
        .to_bytes()
        .and_then(|bytes| storage().write(path, &bytes));
    written.map_err(|error| format!("Cannot write {}: {}", path.display(), error.kind()))
}
