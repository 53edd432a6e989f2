//! Writes the game's autosave and the level's draft at intervals, and whenever the player leaves
//! them.

use std::time::Duration;

use bevy::prelude::*;
use ironwill_documents::LevelDocument;
use ironwill_level::{Level, LevelChanges};
use web_time::Instant;

use super::{Edits, Session};
use crate::notices::Notices;
use crate::platform::IS_BROWSER;
use crate::states::{Mode, Screen};
use crate::storage::Folders;

/// The minimum time between two writes. A tab can be closed without warning, while a window seldom
/// is.
const DRAFT_INTERVAL: Duration = Duration::from_secs(1);
const GAME_INTERVAL: Duration = Duration::from_secs(if IS_BROWSER { 4 } else { 15 });
/// After a slow write, the next one waits this many times as long as that write took.
const SLOW_WRITE_BACKOFF: u32 = 100;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ClosedLevels>();
    app.add_observer(autosave_game)
        .add_observer(autosave_drafts)
        .add_observer(leave_game)
        .add_observer(discard_game);
    app.add_observer(|_: On<AutosaveAll>, mut commands: Commands| {
        commands.trigger(AutosaveDrafts);
        commands.trigger(AutosaveGame);
    });
    app.add_systems(OnEnter(Screen::Menu), |mut commands: Commands| {
        commands.trigger(AutosaveAll)
    });
    app.add_systems(Last, (autosave_game_when_due, autosave_drafts_when_due));
}

/// Writes everything that is unsaved.
#[derive(Event)]
pub struct AutosaveAll;

#[derive(Event)]
struct AutosaveGame;

#[derive(Event)]
struct AutosaveDrafts;

/// Autosaves the game among the unfinished ones, where it stays whatever replaces it on screen.
#[derive(Event)]
pub struct LeaveGame;

/// Moves the game's autosave to the bin.
#[derive(Event)]
pub(super) struct DiscardGame;

/// Levels that are no longer on screen.
#[derive(Resource, Default)]
pub struct ClosedLevels {
    /// The level that was last in the editor, with its undo history.
    pub(super) last_edited: Option<LevelDocument>,
    /// Levels whose drafts could not be written, to be tried again.
    unwritten: Vec<LevelDocument>,
}

impl ClosedLevels {
    pub fn has_last_edited(&self) -> bool {
        self.last_edited.is_some()
    }

    /// Closes the level on screen, and replaces it with `next`.
    pub(super) fn replace_current(world: &mut World, next: LevelDocument) {
        let was_in_editor = matches!(
            world.resource::<Session>().mode,
            Mode::Editing | Mode::Trying
        );
        let left = world.resource_mut::<Edits>().replace(next);
        if left.draft().is_some() {
            let name = &left.level().name;
            let notice = match ironwill_arena::MatchKind::of(left.level()) {
                Some(_) => format!("Your mind against {name} is kept for when you come back"),
                None => format!("Your changes to {name} are kept as a draft, under My levels"),
            };
            world.resource_mut::<Notices>().notify_once_stored(notice);
        }
        let mut closed = world.resource_mut::<Self>();
        let dropped = if was_in_editor {
            closed.last_edited.replace(left)
        } else {
            Some(left)
        };
        closed
            .unwritten
            .extend(dropped.filter(LevelDocument::is_draft_due));
    }
}

impl Session {
    /// Writes the autosave. Returns true if another window had continued from it, so that there are
    /// two.
    pub fn autosave(
        &mut self,
        folders: &Folders,
        changes_in: impl FnOnce(&Level) -> LevelChanges,
    ) -> Result<bool, String> {
        let is_only_watched = self.replay_end == Some(self.history.end());
        match &mut self.document {
            Some(document) if self.mode == Mode::Playing && !is_only_watched => {
                document.update_autosave(folders, &self.history, changes_in)
            }
            _ => Ok(false),
        }
    }
}

fn report_autosave(notices: &mut Notices, what: &str, result: Result<bool, String>) {
    match result {
        Ok(true) => notices.notify(format!(
            "Another window has gone on with this {what} too. Both versions are kept."
        )),
        Ok(false) => {}
        Err(why) => notices.notify(format!("The {what} is not being kept: {why}")),
    }
}

fn autosave_game(
    _: On<AutosaveGame>,
    mut session: ResMut<Session>,
    edits: Res<Edits>,
    folders: Res<Folders>,
    mut notices: ResMut<Notices>,
) {
    report_autosave(
        &mut notices,
        "game",
        session
            .bypass_change_detection()
            .autosave(&folders, |level| edits.changes_in(level)),
    );
}

fn autosave_drafts(
    _: On<AutosaveDrafts>,
    mut edits: ResMut<Edits>,
    mut closed: ResMut<ClosedLevels>,
    folders: Res<Folders>,
    mut notices: ResMut<Notices>,
) {
    report_autosave(
        &mut notices,
        "draft",
        edits.bypass_change_detection().save_draft(&folders),
    );
    let ClosedLevels {
        last_edited,
        unwritten,
    } = &mut *closed;
    for document in last_edited.iter_mut().chain(&mut *unwritten) {
        report_autosave(&mut notices, "draft", document.save_draft(&folders));
    }
    unwritten.retain(LevelDocument::is_draft_due);
}

fn leave_game(_: On<LeaveGame>, mut commands: Commands) {
    commands.trigger(AutosaveGame);
    commands.queue(|world: &mut World| world.resource_mut::<Session>().document = None);
}

fn discard_game(_: On<DiscardGame>, mut commands: Commands) {
    commands.trigger(AutosaveGame);
    commands.queue(|world: &mut World| {
        // An autosave that cannot be moved stays among the unfinished games.
        world
            .resource_mut::<Session>()
            .document
            .take()
            .map(|game| game.abandon(world.resource::<Folders>()));
    });
}

/// Runs `save` if the time `due` has come, and then sets the next time.
fn when_due(
    world: &mut World,
    due: &mut Duration,
    interval: Duration,
    save: impl FnOnce(&mut World),
) {
    let now = world.resource::<Time<Real>>().elapsed();
    if now >= *due {
        let started = Instant::now();
        save(world);
        *due = now + interval.max(started.elapsed() * SLOW_WRITE_BACKOFF);
    }
}

fn autosave_game_when_due(world: &mut World, mut due: Local<Duration>, mut last_saved: Local<u32>) {
    let session = world.resource_ref::<Session>();
    let changed = session.last_changed().get();
    if *last_saved == changed {
        return;
    }
    // A game that has ended must not be offered as unfinished, however soon the program exits.
    if session.is_over() {
        *due = Duration::ZERO;
    }
    when_due(world, &mut due, GAME_INTERVAL, |world| {
        *last_saved = changed;
        world.trigger(AutosaveGame);
    });
}

fn autosave_drafts_when_due(world: &mut World, mut due: Local<Duration>) {
    if world.resource::<Edits>().is_draft_due() {
        when_due(world, &mut due, DRAFT_INTERVAL, |world| {
            world.trigger(AutosaveDrafts)
        });
    }
}
