#![cfg_attr(doc, doc = include_str!("../README.md"))]
#![cfg_attr(
    not(doc),
    doc = "Compares and tunes the rules of any game by playing it."
)]

mod cma_es;
mod compare;
mod estimate;
mod parallel;
mod search;
mod tune;

pub use compare::{Comparison, Experiment};
pub use estimate::{Estimate, Length, Verdict};
#[doc(hidden)]
pub use parallel::{in_parallel, in_parallel_with};
pub use search::{ParameterRange, Search};
pub use tune::Tuned;
