//! Reading the files that people write, and pointing at their mistakes.

mod diagnostic;
mod locate;
mod mend;
mod normalise;
mod outline;
mod parse;
mod source;
mod splice;
mod tokens;

pub use self::diagnostic::{Diagnostic, Diagnostics, Severity, printable, steers_terminal};
pub(crate) use self::locate::Locator;
pub use self::source::Source;
pub(crate) use self::splice::quoted;

/// The newest version of the level, rule and problem formats.
pub(crate) const FORMAT: u32 = 1;
