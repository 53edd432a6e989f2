//! The level as it is being changed during play, and how the game takes the changes over.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;
use ironwill_sim::{Command, Diagnostics, Files, Game, Level, Tweak, Workbench};

use super::{Clock, GameBegan, LevelOpened, Session, time_passes};
use crate::window::frame::{Advance, GameTick};
use crate::window::notices::Notices;
use crate::window::storage::Folders;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(start_afresh).add_observer(compare_with_game);
    app.add_observer(apply_tweak).add_observer(save).add_observer(revert).add_observer(refresh);
    app.add_observer(rewrite).add_observer(take_over);
    app.add_systems(Update, catch_up.run_if(time_passes).after(Advance::Reload).before(Advance::Play));
}

/// Changes a rule, in memory only.
#[derive(Event)]
pub struct ApplyTweak(pub Tweak);

/// Puts the level with other text in its place, in memory only.
#[derive(Event)]
pub struct Rewrite(pub Arc<Level>);

/// Writes the changes into the level's file, or into a copy of a level that has none.
#[derive(Event)]
pub struct SaveLevel;

/// Drops the tweaks that are not saved.
#[derive(Event)]
pub struct RevertLevel;

/// Reads the level's files again.
#[derive(Event)]
pub(super) struct Refresh;

/// Hands the level as it now is to the game, if the game can take it.
#[derive(Event)]
struct TakeOver;

#[derive(Resource)]
pub struct Edits {
    workbench: Workbench,
    /// The level's file. A built-in level has none until it is saved.
    path: Option<PathBuf>,
    needs_restart_for: Option<&'static str>,
    /// Whether the level has been edited since it was opened. A game that is played on then follows the edits.
    edited: bool,
}

impl Edits {
    pub fn level(&self) -> &Arc<Level> {
        self.workbench.level()
    }

    pub(super) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// What is wrong with the files on disk.
    pub fn error(&self) -> Option<&Diagnostics> {
        self.workbench.error()
    }

    /// How many tweaks are not saved.
    pub fn unsaved(&self) -> usize {
        self.workbench.unsaved()
    }

    /// Whether text has been typed that is not saved.
    pub fn is_rewritten(&self) -> bool {
        self.workbench.is_rewritten()
    }

    /// The tweaks that are not saved, and the files without them.
    pub fn changes(&self) -> (&[Tweak], &Files) {
        self.workbench.changes()
    }

    /// What has changed in the level's files that the game cannot take over.
    pub fn needs_restart_for(&self) -> Option<&'static str> {
        self.needs_restart_for
    }

    /// Whether `game` is wound to before an edit.
    pub fn are_ahead_of(&self, game: &Game) -> bool {
        self.edited && self.needs_restart_for.is_none() && game.level().files != self.level().files
    }
}

fn start_afresh(opened: On<LevelOpened>, session: Res<Session>, mut commands: Commands) {
    let workbench = Workbench::new(session.game().level().clone(), opened.path.clone());
    commands.insert_resource(Edits { workbench, path: opened.path.clone(), needs_restart_for: None, edited: false });
}

fn compare_with_game(_: On<GameBegan>, session: Res<Session>, mut edits: ResMut<Edits>) {
    edits.needs_restart_for = session.game().level().needs_restart_for(edits.level());
}

fn apply_tweak(tweak: On<ApplyTweak>, mut edits: ResMut<Edits>, mut notices: ResMut<Notices>, mut commands: Commands) {
    match edits.workbench.tweak(tweak.0.clone()) {
        Ok(()) => commands.trigger(TakeOver),
        Err(errors) => {
            for error in errors.0 {
                notices.tell(error.cause);
            }
        }
    }
}

fn rewrite(rewrite: On<Rewrite>, mut edits: ResMut<Edits>, mut commands: Commands) {
    edits.workbench.rewrite(rewrite.0.clone());
    commands.trigger(TakeOver);
}

fn save(
    _: On<SaveLevel>,
    folders: Res<Folders>,
    mut edits: ResMut<Edits>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    match edits.workbench.save(&folders.levels()) {
        Ok(path) => {
            notices.tell(format!("Saved {}", path.display()));
            edits.path = Some(path);
        }
        Err(errors) => notices.tell(format!("Not saved: {}", errors.0.first().map_or("", |error| &error.cause))),
    }
    commands.trigger(TakeOver);
}

fn revert(_: On<RevertLevel>, mut edits: ResMut<Edits>, mut commands: Commands) {
    if edits.workbench.revert().is_ok() {
        commands.trigger(TakeOver);
    }
}

fn refresh(
    _: On<Refresh>,
    session: Res<Session>,
    mut edits: ResMut<Edits>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    if !edits.workbench.refresh() {
        return;
    }
    commands.trigger(TakeOver);
    if session.game().level().needs_restart_for(edits.level()).is_none() {
        notices.tell("The edited file has taken effect");
    }
}

fn take_over(_: On<TakeOver>, mut session: ResMut<Session>, mut edits: ResMut<Edits>, mut commands: Commands) {
    edits.edited = true;
    edits.needs_restart_for = session.game().level().needs_restart_for(edits.level());
    // A game that is over stays as it ended. The edits are there for the next.
    if edits.are_ahead_of(session.game()) && !session.is_over() {
        session.submit(Command::Edit(Arc::new(edits.level().files.clone())));
        commands.run_schedule(GameTick);
    }
}

fn catch_up(session: Res<Session>, clock: Res<Clock>, edits: Res<Edits>, mut commands: Commands) {
    if clock.is_running(&session) && edits.are_ahead_of(session.game()) {
        commands.trigger(TakeOver);
    }
}
