//! What editors and the manual know of the files that people write: what can stand at a place, what
//! a name refers to, and what each word means. It all works on text that has mistakes.

// What is public only for the crates above this one needs no comment where its name says it all.
#![allow(missing_docs)]

mod check;
mod completion;
mod file_kind;
mod hover;
mod language;
mod measures;
mod mending;
mod names;
mod outline;
mod place;
mod reference;
mod roles;
mod scope;

pub use self::check::{Checked, check, find_vocabulary, read_problem, read_vocabulary};
pub use self::completion::{Completion, CompletionKind, Completions};
pub use self::file_kind::FileKind;
pub use self::hover::{Hover, RulePath};
pub use self::language::Language;
pub use self::names::{List, Name, Occurrence};
pub use self::outline::{Heading, outline};
pub use self::reference::reference;
pub use self::scope::{File, Include, Scope};
