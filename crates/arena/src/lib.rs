//! The arena of Ironwill: two squads of the same units, with different minds and no orders.
//!
//! ```
//! use ironwill_arena::{Arena, MatchKind};
//! use ironwill_lab::Lab;
//! use ironwill_text::Source;
//!
//! let builder = ironwill_sim::Game::builder();
//! let arena = Arena::new(&builder)?;
//! let rules = r#"(goals: [(name: "attack", weight: 1.2)])"#;
//! let keen = arena.entry("keen", &Source::new("keen.ron", rules))?;
//! let trial = arena.trial(&[MatchKind::Fight], &keen, &arena.ladder().bosses[0].entry, 1)?;
//! let verdict = ironwill_arena::Verdict::of(&Lab::new(&builder, 2), trial)?;
//! assert!(verdict.is_won());
//! # Ok::<(), ironwill_lab::Error>(())
//! ```

mod challenge;
mod entry;
mod ladder;
mod matches;
mod rating;
mod tournament;
mod verdict;

pub use self::challenge::Challenge;
pub use self::entry::Entry;
pub use self::ladder::{Boss, Ladder, Tool, Unlocked};
pub use self::matches::{Arena, MatchKind};
pub use self::tournament::{Pairing, Played, Standing, Standings, Tournament};
pub use self::verdict::{Loss, Verdict};
