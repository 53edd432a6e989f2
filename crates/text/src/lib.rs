//! Reading the files that people write, pointing at their mistakes, and writing files safely.

// What is public only for the crates above this one needs no comment where its name says it all.
#![allow(missing_docs)]

mod archive;
mod call;
mod deserialize;
mod diagnostic;
mod edit;
mod file;
mod foreign;
mod locate;
mod parse;
pub mod print;
mod source;
mod storage;
mod syntax;

pub use ironwill_mind::editing::quoted;

pub use self::archive::Archive;
pub use self::call::Call;
pub use self::diagnostic::{Diagnostic, Diagnostics, Severity, is_control_code, printable};
pub use self::file::WholeFile;
pub use self::foreign::fix_for_foreign_name;
pub use self::locate::{Locator, find_value};
pub use self::source::Source;
pub use self::storage::{Storage, storage, use_storage};
pub use self::syntax::Syntax;

/// The newest version of the level, rule and problem formats.
const FORMAT: u32 = 1;
