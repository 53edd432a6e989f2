//! How a level document relates to its games. A saved game records which of its level's changes
//! were unsaved, and restores them.

use std::path::Path;
use std::sync::Arc;

use ironwill_engine::{Command, Game, GameBuilder, Snapshot};
use ironwill_level::{Files, Level, LevelChanges};
use ironwill_text::storage;
use xxhash_rust::xxh3::Xxh3;

use super::{LevelDocument, same_text};

fn text_hash(files: &Files) -> u64 {
    let mut hash = Xxh3::new();
    let included = files
        .others
        .iter()
        .flat_map(|(path, source)| [path.as_str(), source.text()]);
    for text in included.chain([files.level.text()]) {
        hash.update(text.as_bytes());
        hash.update(&[0xff]);
    }
    hash.digest()
}

impl LevelDocument {
    /// The document for the level of a link, whose game has `changes`. It has no local file,
    /// whatever the link says.
    pub fn of_link(
        builder: &GameBuilder,
        level: Arc<Level>,
        changes: Option<&LevelChanges>,
    ) -> Self {
        let original = level
            .built_in_name()
            .and_then(|name| builder.open_built_in(name).ok());
        Self::changed_from(original, level, changes)
    }

    /// The document for the level of a saved game. It saves to the level's file, if that file is
    /// unchanged.
    pub fn of_save(
        builder: &GameBuilder,
        level: Arc<Level>,
        changes: Option<&LevelChanges>,
    ) -> Self {
        let file = Path::new(level.files.level.name()).to_owned();
        let original = storage()
            .is_file(&file)
            .then(|| level.reopened(&file, &[]).ok())
            .flatten();
        // The changes may have been saved since.
        let fits = |hash| {
            changes.is_some_and(|changes| hash == changes.base || hash == text_hash(&level.files))
        };
        match original.filter(|original| fits(text_hash(&original.files))) {
            Some(original) if text_hash(&original.files) == text_hash(&level.files) => {
                Self::new(level, Some(file))
            }
            Some(original) => Self {
                file_path: Some(file),
                ..Self::changed_from(Some(original), level, changes)
            },
            None => Self::of_link(builder, level, changes),
        }
    }

    fn changed_from(
        original: Option<Level>,
        level: Arc<Level>,
        changes: Option<&LevelChanges>,
    ) -> Self {
        let mut document = Self::new(level.clone(), None);
        let Some(changes) = changes.filter(|changes| changes.base != text_hash(&level.files))
        else {
            return document;
        };
        document.saved = original
            .filter(|original| text_hash(&original.files) == changes.base)
            .map(|original| {
                let mut saved = level.files.clone();
                (saved.level, saved.others) = (original.files.level, original.files.others);
                saved
            });
        document.set_level(
            level,
            changes.tweaks.clone().filter(|_| document.saved.is_some()),
        );
        document
    }

    /// A snapshot of `game`, with a record of how its level differs from the saved one.
    pub fn snapshot_of(&self, game: &Game) -> Snapshot {
        game.snapshot().with_changes(self.changes_in(game.level()))
    }

    /// How `level`, which is a version of this one, differs from the saved one.
    pub fn changes_in(&self, level: &Level) -> LevelChanges {
        let files = &level.files;
        // After a rewind, or before a restart, the game has an earlier version.
        let earlier = self
            .undo
            .iter()
            .rev()
            .chain(&self.redo)
            .map(|step| (&step.files, &step.tweaks));
        let mut versions = [(&self.level.files, &self.tweaks)]
            .into_iter()
            .chain(earlier);
        let tweaks = versions
            .find(|(version, _)| same_text(version, files))
            .and_then(|(_, tweaks)| tweaks.clone());
        LevelChanges {
            base: self.saved.as_ref().map_or(0, text_hash),
            tweaks,
        }
    }

    /// Whether the document's last valid version has other text than `level`.
    pub fn differs_from(&self, level: &Level) -> bool {
        !same_text(&self.level.files, &level.files)
    }

    /// A snapshot of `game` with all the changes applied. If they need a restart, returns the start
    /// of a new game instead, with the reason.
    pub fn snapshot_to_share(
        &mut self,
        game: &Game,
    ) -> Result<(Snapshot, Option<&'static str>), String> {
        self.apply_typed();
        if let Some(mistake) = self.mistakes.first() {
            return Err(format!("the text has a mistake ({})", mistake.cause));
        }
        if !self.differs_from(game.level()) {
            return Ok((self.snapshot_of(game), None));
        }
        if let Some(what) = game.level().needs_restart_for(&self.level) {
            return Ok((
                self.snapshot_of(&Game::new(self.level.clone(), game.seed())),
                Some(what),
            ));
        }
        let mut copy = Game::from_snapshot(&game.snapshot());
        copy.submit(Command::Edit(Arc::new(self.level.files.clone())));
        copy.step();
        Ok((self.snapshot_of(&copy), None))
    }

    /// Adds the level changes of a loaded game to the document's own. Returns false if they are
    /// incompatible.
    pub fn take_changes_of(&mut self, snapshot: &Snapshot) -> bool {
        let level = snapshot.level();
        let mut since_a_revert = self.undo.iter().rev().take_while(|step| !step.was_reverted);
        if !self.differs_from(level)
            || since_a_revert.any(|step| same_text(&step.files, &level.files))
        {
            return true;
        }
        let Some(changes) = snapshot.changes() else {
            return false;
        };
        let has_same_base = self.saved.as_ref().map(text_hash) == Some(changes.base);
        if has_same_base && !self.is_unsaved() {
            let Ok(level) = self.load(level.files.clone()) else {
                return false;
            };
            self.change_to(level, changes.tweaks.clone(), None);
            // The saved game holds these changes, so no draft is needed.
            self.is_draft_due = false;
            return true;
        }
        let Some((theirs, own)) = changes.tweaks.as_ref().zip(self.tweaks.clone()) else {
            return false;
        };
        let is_set_here = |tweak: &&_| own.iter().any(|newer| newer.sets_same_value_as(tweak));
        let all = Vec::from_iter(theirs.iter().filter(|tweak| !is_set_here(tweak)).cloned());
        let tweaked = all
            .iter()
            .try_fold(Level::clone(&self.level), |level, tweak| {
                level.tweaked(tweak)
            });
        let Some(level) = tweaked
            .ok()
            .filter(|_| has_same_base || self.file_path.is_some())
        else {
            return false;
        };
        self.change_to(level, Some([all, own].concat()), None);
        true
    }
}
