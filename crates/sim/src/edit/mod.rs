//! Changing a level while it is played: as text, on disk, and in the running game.

mod revision;
mod take_over;
mod tweak;
mod workbench;

pub use self::revision::{Piece, Revision};
pub(crate) use self::take_over::take_over;
pub use self::tweak::{Owner, Tweak, Whose};
pub use self::workbench::Workbench;
