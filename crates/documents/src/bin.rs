//! The bin keeps replaced and deleted files, each in a numbered folder, until the player empties
//! it.

use std::path::Path;

use ironwill_text::storage;

use crate::Store;
use crate::library::{NAMED, is_named};
use crate::store::{Writer, files_in, name_of, read};

/// Why a file is in the bin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinReason {
    /// A newer version took its place.
    Replaced,
    /// The player deleted the file.
    Deleted,
    /// The file is a draft whose changes were reverted.
    Reverted,
    /// The file is the autosave of a game that has ended, or the draft of a puzzle that is solved.
    Finished,
}

impl BinReason {
    /// The word for this reason, which also starts the name of the file's folder.
    pub fn word(self) -> &'static str {
        match self {
            Self::Replaced => "replaced",
            Self::Deleted => "deleted",
            Self::Reverted => "reverted",
            Self::Finished => "finished",
        }
    }

    pub(crate) fn of(file: &Path) -> Self {
        let folder = file
            .ancestors()
            .nth(1 + usize::from(is_named(file)))
            .map(name_of)
            .unwrap_or_default();
        let mut others = [Self::Replaced, Self::Reverted, Self::Finished].into_iter();
        others
            .find(|bin_reason| folder.starts_with(bin_reason.word()))
            .unwrap_or(Self::Deleted)
    }
}

/// The file's path within its folder in the bin. A game that the player has named stays marked as
/// named.
pub(crate) fn name_in_bin(path: &Path) -> String {
    if is_named(path) {
        format!("{NAMED}/{}", name_of(path))
    } else {
        name_of(path)
    }
}

impl Writer<'_> {
    pub fn put_in_bin(
        &self,
        name: &str,
        bytes: &[u8],
        bin_reason: BinReason,
    ) -> Result<(), String> {
        let bin = self.store.bin();
        let number = |folder: &Path| name_of(folder).rsplit('-').next()?.parse::<u32>().ok();
        let last = storage()
            .list(&bin)
            .iter()
            .filter_map(|folder| number(folder))
            .max()
            .unwrap_or(0);
        self.write(
            &bin.join(format!("{}-{}", bin_reason.word(), u64::from(last) + 1))
                .join(name),
            bytes,
        )
    }

    pub fn copy_to_bin(&self, path: &Path, bin_reason: BinReason) -> Result<(), String> {
        self.put_in_bin(&name_in_bin(path), &read(path)?, bin_reason)
    }

    pub fn move_to_bin(&self, path: &Path, bin_reason: BinReason) -> Result<(), String> {
        self.copy_to_bin(path, bin_reason)?;
        self.remove(path)
    }
}

impl Store {
    /// Permanently deletes the `listed` files from the bin. Files that were added since the listing
    /// stay.
    pub fn empty_bin<'a>(&self, listed: impl IntoIterator<Item = &'a Path>) -> Result<(), String> {
        let writer = self.lock()?;
        let all = files_in(&self.bin());
        listed
            .into_iter()
            .filter(|path| all.iter().any(|own| own == path))
            .try_for_each(|path| writer.remove(path))
    }
}
