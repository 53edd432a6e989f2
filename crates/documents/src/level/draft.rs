//! Drafts: a level's unsaved changes are kept in a file of their own, never where a saved level is.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ironwill_engine::GameBuilder;
use ironwill_level::{Files, Revision, Tweak};
use ironwill_text::Source;
use serde::{Deserialize, Serialize};

use super::{LevelDocument, Texts, UndoStep, same_text, with_typed};
use crate::game::file_stem;
use crate::store::{Autosave, files_in, first_unused_path, name_of, read, slug};
use crate::{BinReason, Store, first_line};

const FORMAT: u32 = 1;

/// The contents of a draft's JSON file. The standard rules are left out if they are those of the
/// release that wrote it.
#[derive(Serialize, Deserialize)]
struct DraftFile {
    format: u32,
    #[serde(rename = "home")]
    file_path: Option<String>,
    saved: Option<Files>,
    #[serde(rename = "sound")]
    valid: Files,
    typed: Texts,
    tweaks: Option<Vec<Tweak>>,
}

impl DraftFile {
    fn parse(bytes: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let damaged = |_| "the draft is damaged".to_owned();
        if serde_json::from_slice::<Header>(bytes)
            .map_err(damaged)?
            .format
            > FORMAT
        {
            return Err("the draft is from a later release; use a newer Ironwill".to_owned());
        }
        serde_json::from_slice(bytes).map_err(damaged)
    }
}

impl LevelDocument {
    /// Opens the draft at `path`, to go on editing it.
    pub fn open_draft(builder: &GameBuilder, path: &Path) -> Result<Self, String> {
        let bytes = read(path)?;
        let DraftFile {
            file_path,
            mut saved,
            mut valid,
            typed,
            tweaks,
            ..
        } = DraftFile::parse(&bytes)?;
        saved
            .iter_mut()
            .chain([&mut valid])
            .for_each(Files::fill_in_standard);
        let level = Arc::new(builder.load_files(&valid).map_err(first_line)?);
        let draft = Some(Autosave::from_existing(path, &bytes));
        let mut document = Self {
            saved,
            typed,
            tweaks,
            draft,
            ..Self::new(level, file_path.map(PathBuf::from))
        };
        document.apply_typed();
        Ok(document)
    }

    /// The files of the draft at `path`, whether they load or not.
    pub(crate) fn files_of_draft(path: &Path) -> Result<Files, String> {
        let DraftFile { valid, typed, .. } = DraftFile::parse(&read(path)?)?;
        Ok(with_typed(valid, &typed))
    }

    /// Adopts the new title if the draft was renamed in the menu. The change can be undone.
    pub fn adopt_draft_title(&mut self) {
        let Some(held) = self
            .draft
            .as_ref()
            .filter(|held| !self.is_draft_due && !held.is_intact())
        else {
            return;
        };
        let Ok(bytes) = read(&held.path) else { return };
        let Ok(DraftFile {
            mut valid,
            typed,
            tweaks,
            ..
        }) = DraftFile::parse(&bytes)
        else {
            return;
        };
        valid.fill_in_standard();
        let title = self
            .level
            .with_files(&valid)
            .map(|theirs| theirs.name)
            .unwrap_or_default();
        let is_renamed = self
            .level
            .revised(&Revision::Name(title))
            .is_ok_and(|own| same_text(&own.files, &valid));
        if is_renamed && self.load(valid.clone()).is_ok() {
            self.draft = Some(Autosave::from_existing(&held.path, &bytes));
            self.begin_change(None);
            self.restore_step(UndoStep {
                files: valid,
                typed,
                tweaks,
                was_reverted: false,
            });
            self.is_draft_due = false;
        }
    }

    /// The path of the document's draft, if it has one.
    pub fn draft(&self) -> Option<&Path> {
        self.draft.as_ref().map(|draft| draft.path.as_path())
    }

    /// Whether the draft at `path` is this document's, and nothing else has changed that file.
    pub fn has_draft_at(&self, path: &Path) -> bool {
        self.draft
            .as_ref()
            .is_some_and(|draft| draft.path == path && draft.is_intact())
    }

    /// Whether the document has changed since [`LevelDocument::save_draft`] last succeeded.
    pub fn is_draft_due(&self) -> bool {
        self.is_draft_due
    }

    /// Brings the draft up to date. Returns true if another window had changed the draft, so that
    /// there are now two.
    pub fn save_draft(&mut self, store: &Store) -> Result<bool, String> {
        if !self.is_draft_due {
            return Ok(false);
        }
        let mut has_forked = false;
        if self.is_unsaved() {
            let bytes = self.draft_bytes()?;
            let new_path = || {
                first_unused_path(|number| {
                    store
                        .drafts()
                        .join(format!("{}-{number}.draft", slug(&self.level.name)))
                })
            };
            has_forked = Autosave::write(&mut self.draft, &store.lock()?, &bytes, new_path)?;
        } else if let Some(draft) = &self.draft {
            draft.move_to_bin_if_intact(&store.lock()?, BinReason::Reverted)?;
            self.draft = None;
        }
        self.is_draft_due = false;
        Ok(has_forked)
    }

    fn draft_bytes(&self) -> Result<Vec<u8>, String> {
        let mut saved = self.saved.clone();
        let mut valid = self.level.files.clone();
        saved
            .iter_mut()
            .chain([&mut valid])
            .for_each(Files::leave_out_standard);
        // The next run may start in another folder.
        let file_path = self
            .file_path
            .as_ref()
            .map(|file_path| std::path::absolute(file_path).unwrap_or_else(|_| file_path.clone()));
        let file_path = file_path.and_then(|file_path| Some(file_path.to_str()?.to_owned()));
        let draft = DraftFile {
            format: FORMAT,
            file_path,
            saved,
            valid,
            typed: self.typed.clone(),
            tweaks: self.tweaks.clone(),
        };
        serde_json::to_vec(&draft).map_err(|error| error.to_string())
    }

    /// Updates the draft and moves it to the bin. No new draft is written before the next change.
    pub fn move_draft_to_bin(
        &mut self,
        store: &Store,
        bin_reason: BinReason,
    ) -> Result<(), String> {
        self.save_draft(store)?;
        match self.draft.take() {
            Some(draft) => draft.move_to_bin_if_intact(&store.lock()?, bin_reason),
            None => Ok(()),
        }
    }

    /// The newest draft of the same level, other than this document's own.
    pub fn earlier_draft(&self, store: &Store) -> Option<PathBuf> {
        let drafts = files_in(&store.drafts())
            .into_iter()
            .filter(|path| Some(path.as_path()) != self.draft());
        drafts
            .filter(|path| self.is_of_same_level(path))
            .min_by_key(|path| ironwill_text::storage().age(path))
    }

    fn is_of_same_level(&self, draft_path: &Path) -> bool {
        let absolute = |name: &str| std::path::absolute(name).unwrap_or_else(|_| name.into());
        let draft = read(draft_path).and_then(|bytes| DraftFile::parse(&bytes));
        let saved = draft.ok().and_then(|draft| draft.saved);
        saved.zip(self.saved.as_ref()).is_some_and(|(theirs, own)| {
            absolute(theirs.level.name()) == absolute(own.level.name())
                && (self.file_path.is_some() || theirs.level.text() == own.level.text())
        })
    }

    /// Converts a level's typed text into a draft, from the bare list of texts in which the release
    /// of format 2 stored it.
    pub fn migrate_typed_text(&self, store: &Store) -> Result<(), String> {
        let path = store
            .data()
            .join("playground")
            .join(format!("{}.json", file_stem(&self.level)));
        let Ok(kept) = Source::read(&path) else {
            return Ok(());
        };
        let texts: Texts = serde_json::from_str(kept.text())
            .map_err(|_| format!("{} is damaged", name_of(&path)))?;
        let mut draft = Self::new(self.level.clone(), self.file_path.clone());
        for (path, text) in texts {
            draft.type_text(&path, text);
        }
        draft.save_draft(store)?;
        store.lock()?.remove(&path)
    }
}
