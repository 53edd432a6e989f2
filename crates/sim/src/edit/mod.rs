//! Changing a level's text in the level editor.

mod revision;

pub use self::revision::{Piece, Revision};
