//! Drafts: a level's unsaved changes are kept in a file of their own, never where a saved level is.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ironwill_sim::{Files, GameBuilder, Revision, Source, Tweak};
use serde::{Deserialize, Serialize};

use super::{LevelDocument, Texts, UndoStep, same_text, with_typed};
use crate::game::file_stem;
use crate::store::{Autosave, files_in, first_free, name_of, read, stem};
use crate::{Fate, Store, first_line};

const FORMAT: u32 = 1;

/// What the file holds, as JSON. The standard rules are left out if they are those of the release that wrote it.
#[derive(Serialize, Deserialize)]
struct Draft {
    format: u32,
    home: Option<String>,
    saved: Option<Files>,
    sound: Files,
    typed: Texts,
    tweaks: Option<Vec<Tweak>>,
}

impl Draft {
    fn parse(bytes: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let damaged = |_| "the draft is damaged".to_owned();
        if serde_json::from_slice::<Header>(bytes).map_err(damaged)?.format > FORMAT {
            return Err("the draft is from a later release; use a newer Ironwill".to_owned());
        }
        serde_json::from_slice(bytes).map_err(damaged)
    }
}

impl LevelDocument {
    /// Goes on with the draft at `path`.
    pub fn open_draft(builder: &GameBuilder, path: &Path) -> Result<Self, String> {
        let bytes = read(path)?;
        let Draft { home, mut saved, mut sound, typed, tweaks, .. } = Draft::parse(&bytes)?;
        saved.iter_mut().chain([&mut sound]).for_each(Files::fill_in_standard);
        let level = Arc::new(builder.load_files(&sound).map_err(first_line)?);
        let draft = Some(Autosave::read_as(path, &bytes));
        let mut document = Self { saved, typed, tweaks, draft, ..Self::new(level, home.map(PathBuf::from)) };
        document.read_typed();
        Ok(document)
    }

    /// The files of the draft at `path`, whether they load or not.
    pub(crate) fn files_of_draft(path: &Path) -> Result<Files, String> {
        let Draft { sound, typed, .. } = Draft::parse(&read(path)?)?;
        Ok(with_typed(sound, &typed))
    }

    /// Takes over a title that its draft has been given in the menu. That can be undone.
    pub fn follow_draft(&mut self) {
        let Some(held) = self.draft.as_ref().filter(|held| !self.is_draft_due && !held.is_intact()) else { return };
        let Ok(bytes) = read(&held.path) else { return };
        let Ok(Draft { mut sound, typed, tweaks, .. }) = Draft::parse(&bytes) else { return };
        sound.fill_in_standard();
        let title = self.level.with_files(&sound).map(|theirs| theirs.name).unwrap_or_default();
        let is_renamed = self.level.revised(&Revision::Name(title)).is_ok_and(|own| same_text(&own.files, &sound));
        if is_renamed && self.load(sound.clone()).is_ok() {
            self.draft = Some(Autosave::read_as(&held.path, &bytes));
            self.begin_change(None);
            self.go_to(UndoStep { files: sound, typed, tweaks, was_reverted: false });
            self.is_draft_due = false;
        }
    }

    /// Where its draft is, if it has one.
    pub fn draft(&self) -> Option<&Path> {
        self.draft.as_ref().map(|draft| draft.path.as_path())
    }

    /// Whether it is all that the draft at `path` holds.
    pub fn has_draft_at(&self, path: &Path) -> bool {
        self.draft.as_ref().is_some_and(|draft| draft.path == path && draft.is_intact())
    }

    /// Whether it has changed since [`LevelDocument::keep_draft`] last succeeded.
    pub fn is_draft_due(&self) -> bool {
        self.is_draft_due
    }

    /// Brings its draft up to date. True if another window had changed that, so that there are now two.
    pub fn keep_draft(&mut self, store: &Store) -> Result<bool, String> {
        if !self.is_draft_due {
            return Ok(false);
        }
        let mut is_second = false;
        if self.is_unsaved() {
            let bytes = self.draft_bytes()?;
            let fresh =
                || first_free(|number| store.drafts().join(format!("{}-{number}.draft", stem(&self.level.name))));
            is_second = Autosave::write(&mut self.draft, &store.lock()?, &bytes, fresh)?;
        } else if let Some(draft) = &self.draft {
            draft.retire(&store.lock()?, Fate::Reverted)?;
            self.draft = None;
        }
        self.is_draft_due = false;
        Ok(is_second)
    }

    fn draft_bytes(&self) -> Result<Vec<u8>, String> {
        let mut saved = self.saved.clone();
        let mut sound = self.level.files.clone();
        saved.iter_mut().chain([&mut sound]).for_each(Files::leave_out_standard);
        // The next run may start in another folder.
        let home = self.home.as_ref().map(|home| std::path::absolute(home).unwrap_or_else(|_| home.clone()));
        let home = home.and_then(|home| Some(home.to_str()?.to_owned()));
        let draft =
            Draft { format: FORMAT, home, saved, sound, typed: self.typed.clone(), tweaks: self.tweaks.clone() };
        serde_json::to_vec(&draft).map_err(|error| error.to_string())
    }

    /// Moves its draft, as it now is, to the bin. There is no new one before the next change.
    pub fn put_draft_away(&mut self, store: &Store, fate: Fate) -> Result<(), String> {
        self.keep_draft(store)?;
        match self.draft.take() {
            Some(draft) => draft.retire(&store.lock()?, fate),
            None => Ok(()),
        }
    }

    /// The newest draft of the same level that is not its own.
    pub fn earlier_draft(&self, store: &Store) -> Option<PathBuf> {
        let place = |name: &str| std::path::absolute(name).unwrap_or_else(|_| name.into());
        let is_of_this = |path: &PathBuf| {
            let draft = read(path).and_then(|bytes| Draft::parse(&bytes));
            let saved = draft.ok().and_then(|draft| draft.saved);
            saved.zip(self.saved.as_ref()).is_some_and(|(theirs, own)| {
                place(theirs.level.name()) == place(own.level.name())
                    && (self.home.is_some() || theirs.level.text() == own.level.text())
            })
        };
        let drafts = files_in(&store.drafts()).into_iter().filter(|path| Some(path.as_path()) != self.draft());
        drafts.filter(is_of_this).min_by_key(|path| ironwill_sim::storage().age(path))
    }

    /// The release of format 2 kept what was typed in a level as a bare list of texts. This turns that into a draft.
    pub fn migrate_typed_text(&self, store: &Store) -> Result<(), String> {
        let path = store.data().join("playground").join(format!("{}.json", file_stem(&self.level)));
        let Ok(kept) = Source::read(&path) else { return Ok(()) };
        let texts: Texts = serde_json::from_str(kept.text()).map_err(|_| format!("{} is damaged", name_of(&path)))?;
        let mut draft = Self::new(self.level.clone(), self.home.clone());
        for (path, text) in texts {
            draft.type_text(&path, text);
        }
        draft.keep_draft(store)?;
        store.lock()?.remove(&path)
    }
}
