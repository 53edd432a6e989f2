//! What a brain and its entity both know of the running step.
//!
//! The game ends a step through [`Step`](crate::Step), but copies and stores only the [`Brain`](crate::Brain). They share
//! this state, so that a brain is whole at any moment.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8};

use ironwill_mind::{Ending, Sighting};
use serde::{Deserialize, Serialize};

/// What the game has said of a step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Outcome {
    Done = 1,
    Failed = 2,
}

impl From<Outcome> for Ending {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Done => Self::Done,
            Outcome::Failed => Self::Failed,
        }
    }
}

/// One run of one step on one entity. Its address tells it from any other.
#[derive(Debug)]
pub(crate) struct Run {
    pub action: String,
    /// Its target when it began.
    pub aim: Option<Sighting>,
    outcome: AtomicU8,
    is_told: AtomicBool,
}

impl Run {
    pub fn new(action: String, aim: Option<Sighting>) -> Arc<Self> {
        Arc::new(Self { action, aim, outcome: AtomicU8::new(0), is_told: AtomicBool::new(false) })
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let number = self.outcome.load(Relaxed);
        [Outcome::Done, Outcome::Failed].into_iter().find(|&outcome| outcome as u8 == number)
    }

    pub fn set_outcome(&self, outcome: Outcome) {
        self.outcome.store(outcome as u8, Relaxed);
    }

    /// Whether its [`StepEnded`](crate::StepEnded) has been sent.
    pub fn is_told(&self) -> bool {
        self.is_told.load(Relaxed)
    }

    pub fn note_as_told(&self) {
        self.is_told.store(true, Relaxed);
    }
}

/// A step that the game had ended when its brain was copied, and whose `StepEnded` was still to come.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct UntoldEnd {
    pub action: String,
    pub aim: Option<Sighting>,
    pub outcome: Outcome,
}

/// A brain's side of the link.
#[derive(Default)]
pub(crate) struct StepLink {
    /// False for a brain that is new or a copy. What the game says of `run` after the copying is no news for a copy.
    pub is_installed: bool,
    pub run: Option<Arc<Run>>,
    /// What the next thought is to hear of the mind's step.
    pub outcome: Option<Outcome>,
    pub untold: Option<UntoldEnd>,
}

impl StepLink {
    /// Whether `run` is its step, or neither has one.
    #[inline]
    pub fn is_to(&self, run: Option<&Arc<Run>>) -> bool {
        self.run.as_ref().map(Arc::as_ptr) == run.map(Arc::as_ptr)
    }

    /// What the game has said of the run.
    pub fn said(&self) -> Option<Outcome> {
        self.run.as_ref().filter(|_| self.is_installed)?.outcome()
    }

    /// Parts with the run, and keeps its outcome for the next thought.
    pub fn let_go(&mut self) {
        self.outcome = self.said().or(self.outcome);
        self.run = None;
    }
}

impl Clone for StepLink {
    fn clone(&self) -> Self {
        let said = self.said();
        let untold = self.run.as_ref().zip(said).filter(|(run, _)| !run.is_told());
        let untold = untold.map(|(run, outcome)| UntoldEnd { action: run.action.clone(), aim: run.aim, outcome });
        Self {
            is_installed: false,
            run: self.run.clone(),
            outcome: said.or(self.outcome),
            untold: untold.or_else(|| self.untold.clone()),
        }
    }
}
