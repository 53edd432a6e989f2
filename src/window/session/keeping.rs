//! When the game's autosave and the level's draft are written: now and then, and whenever they are left.

use std::time::Duration;

use bevy::prelude::*;
use ironwill_documents::LevelDocument;
use ironwill_sim::{Level, LevelChanges};
use web_time::Instant;

use super::{Edits, Session};
use crate::window::notices::Notices;
use crate::window::platform::IS_BROWSER;
use crate::window::states::{Mode, Screen};
use crate::window::storage::Folders;

/// The least time between two writings. A tab can be ended without warning, where a window seldom is.
const DRAFT_EVERY: Duration = Duration::from_secs(1);
const GAME_EVERY: Duration = Duration::from_secs(if IS_BROWSER { 4 } else { 15 });
/// After a slow writing, the next waits this many times as long as that took.
const RESTS_FOR: u32 = 100;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SetAside>();
    app.add_observer(keep_game).add_observer(keep_drafts).add_observer(leave_game).add_observer(give_up_game);
    app.add_observer(|_: On<KeepWork>, mut commands: Commands| {
        commands.trigger(KeepDrafts);
        commands.trigger(KeepGame);
    });
    app.add_systems(OnEnter(Screen::Menu), |mut commands: Commands| commands.trigger(KeepWork));
    app.add_systems(Last, (keep_game_when_due, keep_drafts_when_due));
}

/// Writes all that is not written yet.
#[derive(Event)]
pub struct KeepWork;

#[derive(Event)]
struct KeepGame;

#[derive(Event)]
struct KeepDrafts;

/// Keeps the game among the unfinished ones, whatever takes its place.
#[derive(Event)]
pub struct LeaveGame;

/// Keeps the game in the bin.
#[derive(Event)]
pub(super) struct GiveUpGame;

/// Levels that are no longer on screen.
#[derive(Resource, Default)]
pub struct SetAside {
    /// It has its undo history still.
    pub(super) from_the_editor: Option<LevelDocument>,
    /// Those whose drafts could not be written, to be tried again.
    unwritten: Vec<LevelDocument>,
}

impl SetAside {
    pub fn has_one_from_the_editor(&self) -> bool {
        self.from_the_editor.is_some()
    }

    /// Sets the level on screen aside for `next`.
    pub(super) fn for_another(world: &mut World, next: LevelDocument) {
        let was_in_editor = matches!(world.resource::<Session>().mode, Mode::Editing | Mode::Trying);
        let left = world.resource_mut::<Edits>().replace(next);
        if left.draft().is_some() {
            let notice = format!("Your changes to {} are kept as a draft, under My levels", left.level().name);
            world.resource_mut::<Notices>().tell_once_stored(notice);
        }
        let mut aside = world.resource_mut::<Self>();
        let dropped = if was_in_editor { aside.from_the_editor.replace(left) } else { Some(left) };
        aside.unwritten.extend(dropped.filter(LevelDocument::is_draft_due));
    }
}

impl Session {
    /// Writes its autosave. True if another window had played on from that, so that there are now two.
    pub fn keep(&mut self, folders: &Folders, changes_in: impl FnOnce(&Level) -> LevelChanges) -> Result<bool, String> {
        let is_only_watched = self.replay_end == Some(self.history.end());
        match &mut self.document {
            Some(document) if self.mode == Mode::Playing && !is_only_watched => {
                document.keep(folders, &self.history, changes_in)
            }
            _ => Ok(false),
        }
    }
}

fn tell(notices: &mut Notices, what: &str, result: Result<bool, String>) {
    match result {
        Ok(true) => notices.tell(format!("Another window has gone on with this {what} too. Both versions are kept.")),
        Ok(false) => {}
        Err(why) => notices.tell(format!("The {what} is not being kept: {why}")),
    }
}

fn keep_game(
    _: On<KeepGame>,
    mut session: ResMut<Session>,
    edits: Res<Edits>,
    folders: Res<Folders>,
    mut notices: ResMut<Notices>,
) {
    tell(&mut notices, "game", session.bypass_change_detection().keep(&folders, |level| edits.changes_in(level)));
}

fn keep_drafts(
    _: On<KeepDrafts>,
    mut edits: ResMut<Edits>,
    mut aside: ResMut<SetAside>,
    folders: Res<Folders>,
    mut notices: ResMut<Notices>,
) {
    tell(&mut notices, "draft", edits.bypass_change_detection().keep_draft(&folders));
    let SetAside { from_the_editor, unwritten } = &mut *aside;
    for document in from_the_editor.iter_mut().chain(&mut *unwritten) {
        tell(&mut notices, "draft", document.keep_draft(&folders));
    }
    unwritten.retain(LevelDocument::is_draft_due);
}

fn leave_game(_: On<LeaveGame>, mut commands: Commands) {
    commands.trigger(KeepGame);
    commands.queue(|world: &mut World| world.resource_mut::<Session>().document = None);
}

fn give_up_game(_: On<GiveUpGame>, mut commands: Commands) {
    commands.trigger(KeepGame);
    commands.queue(|world: &mut World| {
        // An autosave that cannot be moved stays among the unfinished games.
        world.resource_mut::<Session>().document.take().map(|game| game.give_up(world.resource::<Folders>()));
    });
}

/// Does `keep`, unless it is before the time that is `due`, and then sets the next.
fn when_due(world: &mut World, due: &mut Duration, every: Duration, keep: impl FnOnce(&mut World)) {
    let now = world.resource::<Time<Real>>().elapsed();
    if now >= *due {
        let started = Instant::now();
        keep(world);
        *due = now + every.max(started.elapsed() * RESTS_FOR);
    }
}

fn keep_game_when_due(world: &mut World, mut due: Local<Duration>, mut kept: Local<u32>) {
    let session = world.resource_ref::<Session>();
    let changed = session.last_changed().get();
    if *kept == changed {
        return;
    }
    // A game that has ended must not be offered again, however soon the program does.
    if session.is_over() {
        *due = Duration::ZERO;
    }
    when_due(world, &mut due, GAME_EVERY, |world| {
        *kept = changed;
        world.trigger(KeepGame);
    });
}

fn keep_drafts_when_due(world: &mut World, mut due: Local<Duration>) {
    if world.resource::<Edits>().is_draft_due() {
        when_due(world, &mut due, DRAFT_EVERY, |world| world.trigger(KeepDrafts));
    }
}
