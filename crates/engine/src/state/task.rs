//! Tasks: what a team wants done at a place, who has bid for each, and who has taken it on.

use std::sync::Arc;

use ironwill_map::Cell;
use ironwill_mind::Id;
use ironwill_rules::{TaskId, TaskKindId, Tick, UnitId};
use serde::{Deserialize, Serialize};

/// Something that a team wants done at a place, by whoever is best placed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Task {
    /// The task's id.
    pub id: TaskId,
    /// The task's kind.
    pub kind: TaskKindId,
    /// Where the task is to be done.
    pub at: Cell,
    /// When the task was posted, or last moved.
    pub posted: Tick,
    /// How far the task has got.
    pub stage: TaskStage,
    /// The strength up to which the task takes on crew.
    pub needs: f32,
    /// The strength of the crew.
    pub has: f32,
    /// The bids that won, and the best of the others at the last auction. Best first.
    pub bids: Vec<Bid>,
    pub(crate) crew: Vec<CrewMember>,
    /// When the crew first got there.
    pub(crate) reached: Option<Tick>,
    /// The units that have handed the task back, and when they may bid again.
    pub(crate) bid_cooldowns: Vec<(UnitId, Tick)>,
}

/// How far a task has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TaskStage {
    /// The crew, if there is one, is on the way.
    Approaching,
    /// The task is one arm of a pincer. Its crew has been heading for this place since this tick,
    /// to wait for the other.
    Gathering(Cell, Tick),
    /// The crew has gone in.
    Committed,
}

/// What a squad, or a lone fighter, offered for a task.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bid {
    /// The name of the squad or the fighter.
    pub party: Arc<str>,
    /// The party's first member.
    pub leader: UnitId,
    /// When the bid was made.
    pub made: Tick,
    /// What each of [`TaskKind::bid_terms`](ironwill_rules::TaskKind::bid_terms) came to.
    pub terms: Vec<f32>,
    /// Whether the bid won.
    pub won: bool,
}

impl Bid {
    /// The sum of the terms. With 0 or less, the party declines.
    pub fn score(&self) -> f32 {
        self.terms.iter().sum()
    }
}

/// What a party has done about a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TaskEvent {
    /// The party has won the bidding.
    Taken,
    /// The task is going badly, and the party pulls out.
    HandedBack,
    /// The party has posted a task for others to come to its aid.
    CalledForHelp,
    /// Both arms of a pincer set off.
    WentIn,
    /// The task is at an end.
    Done,
    /// The task is at an end without having been done, for this reason.
    GivenUp(&'static str),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CrewMember {
    pub unit: UnitId,
    /// The place that the unit has been given to guard. If it has any other route, somebody has
    /// taken it off the task.
    pub sent_to: Cell,
    /// The route that the unit returns to afterwards, which is never empty.
    pub route_before: Arc<[Cell]>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tasks {
    /// Oldest first.
    pub open: Vec<Task>,
    pub posted: u32,
}

impl Task {
    /// The most tasks that a team can have open.
    pub const MAX_OPEN: usize = 16;

    /// The units that have taken the task on.
    pub fn crew(&self) -> impl ExactSizeIterator<Item = UnitId> {
        self.crew.iter().map(|member| member.unit)
    }

    /// Where the crew is heading now.
    pub fn destination(&self) -> Cell {
        if let TaskStage::Gathering(place, _) = self.stage {
            place
        } else {
            self.at
        }
    }
}

impl Tasks {
    /// Posts a task. Returns `false` if too many are open.
    pub fn post(&mut self, kind: TaskKindId, at: Cell, now: Tick) -> bool {
        if self.open.len() >= Task::MAX_OPEN {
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
            bid_cooldowns: Vec::new(),
        });
        self.posted += 1;
        true
    }
}
