//! The stored form of a team's tasks.

use std::sync::Arc;

use ironwill_map::Cell;
use ironwill_rules::{TaskId, Tick, UnitId};

use super::convert::{Name, ReadContext, StoredForm, stored};
use crate::state::{Bid, CrewMember, Task, TaskStage, Tasks};

stored!(#[derive(Default)] StoredTasks for Tasks { open: Vec<StoredTask>, posted: u32, });

stored!(StoredTask for Task {
    id: TaskId,
    kind: Name,
    at: Cell,
    posted: Tick,
    stage: TaskStage,
    needs: f32,
    has: f32,
    bids: Vec<StoredBid>,
    crew: Vec<StoredCrewMember>,
    reached: Option<Tick>,
    #[serde(rename = "excused")] bid_cooldowns: Vec<(UnitId, Tick)>,
});

stored!(StoredBid for Bid { party: Arc<str>, leader: UnitId, made: Tick, terms: Vec<f32>, won: bool, });
stored!(StoredCrewMember for CrewMember { unit: UnitId, sent_to: Cell, route_before: Arc<[Cell]>, });
