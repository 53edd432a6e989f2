//! What a brain and its entity both know of the running step.
//!
//! The game ends a step through [`Step`](crate::Step), but copies and stores only the
//! [`Brain`](crate::Brain). The two share this state, so that a copy of a brain is complete at any
//! moment.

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

/// One run of one step on one entity. Runs are compared by address.
#[derive(Debug)]
pub(crate) struct StepRun {
    pub action: String,
    /// The step's target when it began.
    pub aim: Option<Sighting>,
    outcome: AtomicU8,
    is_reported: AtomicBool,
}

impl StepRun {
    pub fn new(action: String, aim: Option<Sighting>) -> Arc<Self> {
        Arc::new(Self {
            action,
            aim,
            outcome: AtomicU8::new(0),
            is_reported: AtomicBool::new(false),
        })
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let number = self.outcome.load(Relaxed);
        [Outcome::Done, Outcome::Failed]
            .into_iter()
            .find(|&outcome| outcome as u8 == number)
    }

    pub fn set_outcome(&self, outcome: Outcome) {
        self.outcome.store(outcome as u8, Relaxed);
    }

    /// Whether its [`StepEnded`](crate::StepEnded) has been sent.
    pub fn is_reported(&self) -> bool {
        self.is_reported.load(Relaxed)
    }

    pub fn mark_as_reported(&self) {
        self.is_reported.store(true, Relaxed);
    }
}

/// A step that the game had ended when its brain was copied, and whose `StepEnded` was still to
/// come.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename = "UntoldEnd")]
pub(crate) struct UnreportedEnd {
    pub action: String,
    pub aim: Option<Sighting>,
    pub outcome: Outcome,
}

/// A brain's side of the link.
#[derive(Default)]
pub(crate) struct StepLink {
    /// False for a brain that is new or a copy. A copy ignores any outcome that the game gives
    /// `run` after the copying.
    pub is_installed: bool,
    pub run: Option<Arc<StepRun>>,
    /// The outcome of the mind's step, for the next thought to apply.
    pub outcome: Option<Outcome>,
    pub unreported: Option<UnreportedEnd>,
}

impl StepLink {
    /// Whether `run` is the linked run, or both are `None`.
    #[inline]
    pub fn is_linked_to(&self, run: Option<&Arc<StepRun>>) -> bool {
        self.run.as_ref().map(Arc::as_ptr) == run.map(Arc::as_ptr)
    }

    /// The outcome that the game has given the linked run.
    pub fn run_outcome(&self) -> Option<Outcome> {
        self.run.as_ref().filter(|_| self.is_installed)?.outcome()
    }

    /// Unlinks the run, and keeps its outcome for the next thought.
    pub fn unlink(&mut self) {
        self.outcome = self.run_outcome().or(self.outcome);
        self.run = None;
    }
}

impl Clone for StepLink {
    fn clone(&self) -> Self {
        let run_outcome = self.run_outcome();
        let unreported = self
            .run
            .as_ref()
            .zip(run_outcome)
            .filter(|(run, _)| !run.is_reported());
        let unreported = unreported.map(|(run, outcome)| UnreportedEnd {
            action: run.action.clone(),
            aim: run.aim,
            outcome,
        });
        Self {
            is_installed: false,
            run: self.run.clone(),
            outcome: run_outcome.or(self.outcome),
            unreported: unreported.or_else(|| self.unreported.clone()),
        }
    }
}
