//! Changing a level while it is played: as text, on disk, and in the running game.

mod take_over;
mod tweak;
mod workbench;

pub(crate) use self::take_over::take_over;
pub use self::tweak::{Owner, Tweak};
pub use self::workbench::Workbench;
