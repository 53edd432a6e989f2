//! The lab of Ironwill: does a change of rules help, what is each rule worth, and what should its
//! numbers be?
//!
//! The lab finds out by playing games. Each seed is played twice with the sides swapped, so that
//! luck and the map cancel out.
//!
//! ```
//! use ironwill_lab::{RuleChange, Lab, Length, Setup, Scenario, Verdict};
//! use ironwill_sim::Game;
//!
//! let builder = Game::builder();
//! let setup = Setup::new(vec![Scenario::open(&builder, "random:meeting".as_ref(), 1)?]);
//! let frail = [RuleChange::number("kinds.attacker.health", 30.0)];
//! let comparison = Lab::new(&builder, 2).compare(setup.trial(&frail, &[])?, Length::UntilClear(200))?;
//! assert_eq!(comparison.estimate.verdict(), Verdict::B);
//! # Ok::<(), ironwill_lab::Error>(())
//! ```

mod ablate;
mod change;
mod compare;
mod figure;
mod habits;
mod lab;
mod maps;
pub mod open;
mod play;
mod setup;
mod trial;
mod tune;
mod tweaks;
pub mod words;

pub use ablate::{AblationPlan, AblationResult, Cliff, Contribution};
pub use change::RuleChange;
pub use compare::ComparisonResult;
pub use figure::Figure;
pub use habits::Habits;
pub use ironwill_experiment::{Estimate, Length, ParameterRange, Verdict, in_parallel};
pub use lab::{Batch, Delegate, Lab, Watcher};
pub use maps::MapRecipe;
pub use play::{DeathLocation, GameResult, Pair, Stall};
pub use setup::{Scenario, Setup};
pub use trial::{Matchup, Trial};
pub use tune::{Evaluation, Journal, TuningPlan, TuningResult};

/// Why an experiment has no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A level or a rule file has mistakes.
    #[error("{0}")]
    Files(#[from] ironwill_text::Diagnostics),
    /// The request cannot be carried out. The message ends with a likely fix.
    #[error("{0}")]
    Request(String),
    /// The [`Watcher`] asked the lab to stop.
    #[error("stopped")]
    Stopped,
}

impl From<ironwill_text::Diagnostic> for Error {
    fn from(diagnostic: ironwill_text::Diagnostic) -> Self {
        Self::Files(diagnostic.into())
    }
}

impl From<ironwill_mind::Mistake> for Error {
    fn from(mistake: ironwill_mind::Mistake) -> Self {
        Self::Request(mistake.to_string())
    }
}
