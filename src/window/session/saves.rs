//! Quick saves, games that are left unfinished, and replays.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use ironwill_sim::{Game, Stored, storage};

use super::{Builder, Clock, Session, replace_game};
use crate::window::notices::Notices;
use crate::window::states::Mode;
use crate::window::storage::{Folders, first_free, saved_notice, stem, write};

const WORTH_KEEPING_SECONDS: f64 = 20.0;
const UNFINISHED: &str = "-unfinished.save";

pub(super) fn plugin(app: &mut App) {
    app.add_observer(keep_game).add_observer(quick_save).add_observer(quick_load).add_observer(save_replay);
}

/// Saves a game that is being left unfinished, beside its quick save.
#[derive(Event)]
pub struct KeepGame;

#[derive(Event)]
pub struct QuickSave;

#[derive(Event)]
pub struct QuickLoad;

#[derive(Event)]
pub struct SaveReplay;

fn keep_game(_: On<KeepGame>, session: Res<Session>, folders: Res<Folders>, mut notices: ResMut<Notices>) {
    if let Err(why) = keep_unfinished(&session, &folders) {
        notices.tell(why);
    }
}

pub fn keep_unfinished(session: &Session, folders: &Folders) -> Result<(), String> {
    // Watching a replay, or looking at a link, must not cost the player a game of the same level that was left earlier.
    let is_only_watched = session.replay_end.unwrap_or(session.history.start()) == session.history.end();
    let is_under_way = !session.is_over() && session.game().tick().seconds() > WORTH_KEEPING_SECONDS;
    if session.mode != Mode::Playing || is_only_watched || !is_under_way {
        return Ok(());
    }
    write_save(session, &folders.saves().join(format!("{}{UNFINISHED}", session.file_stem())))
}

/// The game that was last left unfinished.
pub fn last_unfinished(folders: &Folders) -> Option<PathBuf> {
    let saves = storage().list(&folders.saves()).into_iter();
    saves.filter(|path| path.to_string_lossy().ends_with(UNFINISHED)).min_by_key(|path| storage().age(path))
}

fn quick_save(_: On<QuickSave>, session: Res<Session>, folders: Res<Folders>, mut notices: ResMut<Notices>) {
    let path = quick_save_path(&session, &folders);
    notices.tell(saved_notice(write_save(&session, &path).map(|()| path)));
}

fn quick_load(
    _: On<QuickLoad>,
    builder: Res<Builder>,
    session: Res<Session>,
    folders: Res<Folders>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    match builder.read_stored(&quick_save_path(&session, &folders)) {
        Some(Ok(Stored::Save(snapshot))) => {
            replace_game(&mut commands, Game::from_snapshot(&snapshot));
            commands.queue(|world: &mut World| world.resource_mut::<Clock>().pause());
            notices.tell("Loaded the quick save");
        }
        Some(Err(errors)) => notices.tell(errors.to_string()),
        _ => notices.tell("There is no quick save of this level"),
    }
}

fn save_replay(_: On<SaveReplay>, session: Res<Session>, folders: Res<Folders>, mut notices: ResMut<Notices>) {
    let title = stem(&session.game().level().name);
    let path = first_free(|number| folders.replays().join(format!("{title}-{number}.replay")));
    notices.tell(saved_notice(write_replay(&session, &path).map(|()| path)));
}

pub fn write_replay(session: &Session, path: &Path) -> Result<(), String> {
    write(path, Stored::Replay(session.history.replay()).to_bytes())
}

fn write_save(session: &Session, path: &Path) -> Result<(), String> {
    write(path, Stored::Save(session.game().snapshot().into()).to_bytes())
}

/// One for each level, so that saving one never loses another.
fn quick_save_path(session: &Session, folders: &Folders) -> PathBuf {
    folders.saves().join(format!("{}.save", session.file_stem()))
}

impl Session {
    /// A name for the files that belong to its level.
    pub fn file_stem(&self) -> String {
        let level = self.game().level();
        if self.built_in_name().is_some() {
            return stem(&level.name);
        }
        // Two files can have one title, as a copy and its original do, so the name has a hash of the path too.
        let file = level.files.level.name();
        let path = std::path::absolute(file).unwrap_or_else(|_| file.into());
        let hash = xxhash_rust::xxh3::xxh3_64(path.as_os_str().as_encoded_bytes()) as u32;
        format!("{}-{hash:08x}", stem(&level.name))
    }
}
