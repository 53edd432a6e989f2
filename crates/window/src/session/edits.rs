//! The level of the game on screen, its unsaved changes, and how they are applied to the game.

use std::sync::Arc;

use bevy::prelude::*;
use ironwill_documents::{BinReason, LevelDocument};
use ironwill_engine::{Command, Game, Snapshot};
use ironwill_level::{Level, Revision, Tweak};
use ironwill_text::{Diagnostic, Diagnostics};

use super::{Builder, Clock, GameBegan, Session, replace_game, time_passes};
use crate::drop_hook::DropHook;
use crate::frame::{Advance, GameTick};
use crate::notices::Notices;
use crate::states::Mode;
use crate::storage::{Folders, report_save};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(compare_with_game)
        .add_observer(change)
        .add_observer(save)
        .add_observer(refresh);
    app.add_observer(apply_edits);
    app.add_systems(
        Update,
        catch_up
            .run_if(time_passes)
            .after(Advance::Reload)
            .before(Advance::Play),
    );
}

/// Changes the level, in memory and in its draft. An edit that would cause a mistake is rejected,
/// and the mistake is shown.
#[derive(Event)]
pub enum LevelEdit {
    Revise(Revision),
    /// One of several revisions that are undone together, such as those of a brush stroke.
    InGesture(&'static str, Revision),
    Tweak(Tweak),
    Undo,
    Redo,
    /// Goes back to the saved level.
    Revert,
    /// Goes back to the last text without a mistake.
    DropMistakes,
}

/// The revision has been made, and the game in the editor has it.
#[derive(Event)]
pub struct Revised(pub Revision);

/// Writes the changes into the level's file, or into a copy of a level that has none.
#[derive(Event)]
pub struct SaveLevel;

/// Reads the level's files again.
#[derive(Event)]
pub struct Refresh;

/// Applies the edited level to the game, if that needs no restart.
#[derive(Event)]
struct ApplyEdits;

#[derive(Resource, Deref)]
pub struct Edits {
    #[deref]
    document: LevelDocument,
    needs_restart_for: Option<&'static str>,
    /// Whether edits are applied to the running game. They are from the first edit on.
    pub(super) applies_to_game: bool,
    /// A field of the editor whose text is not in the level, since it has a mistake.
    invalid_field: Option<&'static str>,
    pub drop_hook: DropHook<Self>,
}

impl Drop for Edits {
    fn drop(&mut self) {
        std::mem::take(&mut self.drop_hook).run(self);
    }
}

impl Edits {
    pub(super) fn new(document: LevelDocument) -> Self {
        Self {
            document,
            needs_restart_for: None,
            applies_to_game: false,
            invalid_field: None,
            drop_hook: default(),
        }
    }

    /// The level as it was saved. One that arrived already changed has only itself.
    pub fn saved_level(&self, builder: &Builder) -> Arc<Level> {
        let files = self.saved().filter(|_| self.is_unsaved());
        let saved = files.and_then(|files| builder.load_files(files).ok());
        saved.map_or_else(|| self.level().clone(), Arc::new)
    }

    /// Replaces the document, and returns the previous one.
    pub(super) fn replace(&mut self, document: LevelDocument) -> LevelDocument {
        self.applies_to_game = false;
        std::mem::replace(&mut self.document, document)
    }

    /// Runs `change` on the document. If that changes the level, the edits are applied to the game.
    pub fn change<T>(
        &mut self,
        commands: &mut Commands,
        change: impl FnOnce(&mut LevelDocument) -> T,
    ) -> T {
        let before = self.level().clone();
        let result = change(&mut self.document);
        if self.differs_from(&before) {
            commands.trigger(ApplyEdits);
        }
        result
    }

    /// Writes the draft. Returns true if another window had changed it, so that there are two
    /// drafts.
    pub fn save_draft(&mut self, folders: &Folders) -> Result<bool, String> {
        self.document.save_draft(folders)
    }

    /// Moves the draft to the bin, once its changes have served their purpose.
    pub fn archive_draft(&mut self, folders: &Folders) -> Result<(), String> {
        self.document
            .move_draft_to_bin(folders, BinReason::Finished)
    }

    /// Adds the changes of a game that is about to be loaded. Returns false if they conflict with
    /// the document's own.
    pub(super) fn take_changes_of(&mut self, snapshot: &Snapshot) -> bool {
        self.applies_to_game |= self.is_unsaved();
        self.document.take_changes_of(snapshot)
    }

    /// Ends a gesture, so that the next change is a separate undo step.
    pub fn end_gesture(&mut self, gesture: &str) {
        self.document.end_gesture(gesture);
    }

    pub fn set_invalid_field(&mut self, field: Option<&'static str>) {
        self.invalid_field = field;
    }

    /// The part of the level whose change cannot be applied without a restart.
    pub fn needs_restart_for(&self) -> Option<&'static str> {
        self.needs_restart_for
    }

    /// Whether `game` lacks edits that it should have, as after a rewind.
    pub fn are_ahead_of(&self, game: &Game) -> bool {
        self.applies_to_game && self.needs_restart_for.is_none() && self.differs_from(game.level())
    }
}

fn compare_with_game(_: On<GameBegan>, session: Res<Session>, mut edits: ResMut<Edits>) {
    edits.needs_restart_for = session.game().level().needs_restart_for(edits.level());
}

fn change(
    change: On<LevelEdit>,
    folders: Res<Folders>,
    mut edits: ResMut<Edits>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let result = edits.change(&mut commands, |document| {
        apply_to(document, &change, &folders)
    });
    match (result, &*change) {
        (Err(why), _) => notices.notify(why),
        (Ok(()), LevelEdit::Revise(revision)) => commands.trigger(Revised(revision.clone())),
        _ => {}
    }
}

/// The error is the notice for the player.
fn apply_to(
    document: &mut LevelDocument,
    change: &LevelEdit,
    folders: &Folders,
) -> Result<(), String> {
    let not_done = |errors| format!("Not done: {}", error_message(change, &errors));
    let not_kept = |why| format!("Only Undo can bring the changes back: {why}");
    match change {
        LevelEdit::Revise(revision) => document.revise(revision, None).map_err(not_done),
        LevelEdit::InGesture(gesture, revision) => {
            document.revise(revision, Some(gesture)).map_err(not_done)
        }
        LevelEdit::Tweak(tweak) => document.tweak(tweak.clone()).map_err(not_done),
        LevelEdit::Undo => {
            document.undo();
            Ok(())
        }
        LevelEdit::Redo => {
            document.redo();
            Ok(())
        }
        LevelEdit::Revert => document.revert(folders).map_err(not_kept),
        LevelEdit::DropMistakes => document.drop_mistakes(folders).map_err(not_kept),
    }
}

fn error_message(change: &LevelEdit, errors: &Diagnostics) -> String {
    // The error would say that the removed thing's name is unknown, which makes no sense while it
    // is still on the map.
    if matches!(change, LevelEdit::Revise(Revision::Remove(_))) {
        return "an order, a condition or an expectation names it; take that out of the level's text first".to_owned();
    }
    errors
        .0
        .first()
        .map(Diagnostic::summary)
        .unwrap_or_default()
}

fn save(
    _: On<SaveLevel>,
    session: Res<Session>,
    folders: Res<Folders>,
    mut edits: ResMut<Edits>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let result = match edits
        .invalid_field
        .filter(|_| session.mode() == Mode::Editing)
    {
        Some(field) => Err(format!(
            "the field \"{field}\" has a mistake. All the rest is kept as a draft"
        )),
        None => edits.change(&mut commands, |document| document.save(&folders)),
    };
    report_save(&mut notices, "the level", "My levels", result);
}

fn refresh(
    _: On<Refresh>,
    session: Res<Session>,
    mut edits: ResMut<Edits>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let before = edits.level().clone();
    edits.change(&mut commands, |document| {
        document.adopt_draft_title();
        document.refresh();
    });
    let is_applied = session.mode() == Mode::Editing
        || session
            .game()
            .level()
            .needs_restart_for(edits.level())
            .is_none();
    if edits.differs_from(&before) && is_applied {
        notices.notify("The edited file has taken effect");
    }
}

fn apply_edits(
    _: On<ApplyEdits>,
    mut session: ResMut<Session>,
    mut edits: ResMut<Edits>,
    mut commands: Commands,
) {
    if session.mode() == Mode::Editing {
        return replace_game(
            &mut commands,
            Game::new(edits.level().clone(), edits.level().seed),
        );
    }
    edits.applies_to_game = true;
    edits.needs_restart_for = session.game().level().needs_restart_for(edits.level());
    // A game that is over stays as it ended. The edits are there for the next.
    if edits.are_ahead_of(session.game()) && !session.is_over() {
        session.submit(Command::Edit(Arc::new(edits.level().files.clone())));
        commands.run_schedule(GameTick);
    }
}

fn catch_up(session: Res<Session>, clock: Res<Clock>, edits: Res<Edits>, mut commands: Commands) {
    if clock.is_running(&session) && edits.are_ahead_of(session.game()) {
        commands.trigger(ApplyEdits);
    }
}
