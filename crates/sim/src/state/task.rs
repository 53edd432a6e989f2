//! Tasks: what a team wants done at a place, who has bid for each, and who has taken it on.

use std::sync::Arc;

use ironwill_mind::Id;
use serde::{Deserialize, Serialize};

use crate::ids::{TaskId, TaskKindId, UnitId};
use crate::map::Cell;
use crate::time::Tick;

/// Something that a team wants done at a place, by whoever is best placed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Task {
    /// Its id.
    pub id: TaskId,
    /// Its kind.
    pub kind: TaskKindId,
    /// Where.
    pub at: Cell,
    /// When it was posted, or last moved.
    pub posted: Tick,
    /// How far it has got.
    pub stage: TaskStage,
    /// The strength that it takes on crew up to.
    pub needs: f32,
    /// The strength of its crew.
    pub has: f32,
    /// The bids that won, and the best of the others at the last auction. Best first.
    pub bids: Vec<Bid>,
    pub(crate) crew: Vec<Enlisted>,
    /// When its crew first got there.
    pub(crate) reached: Option<Tick>,
    /// Those who have handed it back, and when they may bid again.
    pub(crate) excused: Vec<(UnitId, Tick)>,
}

/// How far a task has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TaskStage {
    /// Its crew, if it has one, is on the way.
    Approaching,
    /// It is one arm of a pincer. Its crew has been bound for this place since this tick, to wait for the other.
    Gathering(Cell, Tick),
    /// Its crew has gone in.
    Committed,
}

/// What a squad, or a lone fighter, offered for a task.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bid {
    /// The name of the squad or the fighter.
    pub party: Arc<str>,
    /// Its first member.
    pub leader: UnitId,
    /// When.
    pub made: Tick,
    /// What each of [`TaskKind::bid_terms`](crate::TaskKind::bid_terms) came to.
    pub terms: Vec<f32>,
    /// Whether it got the job.
    pub won: bool,
}

impl Bid {
    /// The sum of its terms. With 0 or less, it declines.
    pub fn score(&self) -> f32 {
        self.terms.iter().sum()
    }
}

/// What a party has done about a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TaskNews {
    /// It has won the bidding.
    Taken,
    /// It is going badly, and the party pulls out.
    HandedBack,
    /// It has posted a task for others to come to it.
    CalledForHelp,
    /// Both arms of a pincer set off.
    WentIn,
    /// The task is at an end.
    Done,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Enlisted {
    pub unit: UnitId,
    /// The place that it has been given to guard. With any other route, somebody has taken it off the task.
    pub sent_to: Cell,
    /// What it goes back to afterwards. It is never empty.
    pub route_before: Arc<[Cell]>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tasks {
    /// Oldest first.
    pub open: Vec<Task>,
    pub posted: u32,
}

impl Task {
    /// The most that a team can have open.
    pub const MOST: usize = 16;

    /// Those who have taken it on.
    pub fn crew(&self) -> impl ExactSizeIterator<Item = UnitId> {
        self.crew.iter().map(|member| member.unit)
    }

    /// Where its crew is heading now.
    pub fn bound_for(&self) -> Cell {
        if let TaskStage::Gathering(place, _) = self.stage { place } else { self.at }
    }
}

impl Tasks {
    /// `false` if there are too many.
    pub fn post(&mut self, kind: TaskKindId, at: Cell, now: Tick) -> bool {
        if self.open.len() >= Task::MOST {
            return false;
        }
        self.open.push(Task {
            id: TaskId::from_index(self.posted as usize),
            kind,
            at,
            posted: now,
            stage: TaskStage::Approaching,
            needs: 0.0,
            has: 0.0,
            bids: Vec::new(),
            crew: Vec::new(),
            reached: None,
            excused: Vec::new(),
        });
        self.posted += 1;
        true
    }
}
