//! Reading and changing rules as text, for editors. Comments and layout are kept.
//!
//! ```
//! use ironwill_mind::editing::{EntryId, WrittenRules};
//!
//! let text = r#"(goals: [(name: "eat", /* often */ weight: 1)])"#;
//! let edit = EntryId::new(None, "goals", "eat").set("weight", "2");
//! let edited = edit.apply(text).unwrap();
//! assert_eq!(edited, r#"(goals: [(name: "eat", /* often */ weight: 2)])"#);
//!
//! let (before, after) = (WrittenRules::parse(text), WrittenRules::parse(&edited));
//! let undo = after.undo(&after.differences_from(&before)[0], &before);
//! assert_eq!(undo.apply(&edited).unwrap(), text);
//! ```

mod applying;
mod differences;
mod edit;
mod merging;
mod numbers;
mod splice;
mod written;

pub use self::differences::Difference;
pub use self::edit::{EditStep, RuleEdit};
pub use self::merging::{Merged, merge};
#[doc(hidden)]
pub use self::numbers::{find_numbers, number_repeats};
pub use self::numbers::{numbers, with_number};
#[doc(hidden)]
pub use self::splice::{RonText, quoted};
pub use self::written::{EntryId, WrittenRules, argument, read, with_argument};
