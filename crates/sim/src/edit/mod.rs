//! Changing a level's text: in the level editor, and in step with its files.

mod revision;
mod workbench;

pub use self::revision::{Piece, Revision};
pub use self::workbench::Workbench;
