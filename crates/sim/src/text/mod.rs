//! Reading the files that people write, pointing at their mistakes, and writing files safely.

mod archive;
mod call;
mod deserialize;
mod diagnostic;
mod edit;
mod faults;
mod file;
mod foreign;
mod locate;
mod parse;
mod source;
mod storage;
mod syntax;
mod written;

pub use self::archive::Archive;
pub(crate) use self::call::Call;
pub use self::diagnostic::{Diagnostic, Diagnostics, Severity, printable, steers_terminal};
pub(crate) use self::edit::quoted;
pub(crate) use self::faults::{Checker, MAX_MISTAKES, at_most, fit_name, in_range};
pub use self::file::WholeFile;
pub(crate) use self::foreign::fix_for_foreign_name;
pub(crate) use self::locate::Locator;
pub use self::source::Source;
pub use self::storage::{Storage, storage, use_storage};
pub use self::syntax::Syntax;
pub(crate) use self::written::{Difference, Origin, Written};
pub use self::written::{MergedRules, RuleValue};

/// The newest version of the level, rule and problem formats.
const FORMAT: u32 = 1;
