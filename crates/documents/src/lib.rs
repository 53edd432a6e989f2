//! What a player makes, and the only code that writes it: levels, games in progress, settings and
//! progress.
//!
//! Each is a document that remembers the version of its file that it last read or wrote. It writes
//! over that file only if the file still has that version, and the comparison and the write are
//! made under one lock. Otherwise settings are merged, and anything else is kept as a copy. What is
//! replaced or deleted goes to the bin.
//!
//! Errors are sentences for the player.

mod arena;
mod backup;
mod bin;
mod bundle;
mod game;
mod import;
mod level;
mod library;
mod minds;
mod settings;
mod store;

pub use self::arena::{ArenaProgress, Best, Rival};
pub use bin::BinReason;
pub use game::{GameDocument, QuickSave};
pub use import::Imported;
pub use level::{FileProblem, LevelDocument, OWN_FILE};
pub use library::{Description, FileEntry, FileKind};
pub use minds::SavedMind;
pub use settings::{Medals, Settings, SettingsDocument};
pub use store::{Saved, Store};

/// The first line of an error, which is all that a notice has room for.
pub fn first_line(error: impl ToString) -> String {
    error
        .to_string()
        .lines()
        .next()
        .unwrap_or_default()
        .to_owned()
}
