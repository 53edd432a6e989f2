//! The stored form of units.

use std::sync::Arc;

use bevy_math::Vec2;
use ironwill_map::{Cell, Footprint};
use ironwill_rules::{Care, Modified, SquadId, TeamId, Thing, Tick, UnitId};
use serde::{Deserialize, Serialize};

use super::blackboard::StoredBlackboard;
use super::convert::{Name, ReadContext, StoredForm, stored};
use super::mind::StoredMind;
use crate::state::{
    Activity, AgentControl, Aim, Arms, Body, Contact, Detour, Drive, Failing, Gun, LastProgress,
    Lead, MoveIntent, Slot, StandingOrder, StepEnd, Suggestion, SuppressionTimers, Thoughts, Unit,
    UnitBundle, WaitEstimate, Walk,
};

stored!(StoredUnitBundle for UnitBundle {
    unit: StoredUnit,
    body: StoredBody,
    arms: StoredArms,
    blackboard: StoredBlackboard,
    mind: Option<StoredMind>,
    activity: StoredActivity,
    #[serde(default)]
    #[serde(rename = "course")] move_intent: StoredMoveIntent,
});

stored!(StoredUnit for Unit {
    id: UnitId,
    name: Arc<str>,
    kind: Name,
    team: TeamId,
    ai: bool,
    route: Arc<[Cell]>,
    squad: Option<SquadId>,
});

stored!(StoredBody for Body {
    at: Vec2,
    #[serde(rename = "before")] previous: Vec2,
    facing: Vec2,
    health: f32,
    load: Option<(Name, u32)>,
    walked: f32,
    suppression: f32,
    #[serde(default)]
    #[serde(rename = "duress")] suppression_timers: StoredSuppressionTimers,
    hidden: bool,
    claim: Option<(Thing, Tick)>,
    anchored: bool,
    heading: Vec2,
    squeezing: u8,
    #[serde(default)]
    inside: Option<Thing>,
    #[serde(default)]
    attributes: Modified,
});

stored!(#[derive(Default)] StoredSuppressionTimers for SuppressionTimers { pinned: u8, #[serde(rename = "crossed")] crossfire: u8, fired_on: u8, from: Vec2, });

stored!(StoredArms for Arms {
    guns: Vec<StoredGun>,
    held: usize,
    grenades: u8,
    #[serde(default)]
    smokes: u8,
    ready: Tick,
    #[serde(default)]
    grenade_ready: Tick,
    #[serde(default)]
    smoke_ready: Tick,
});
stored!(StoredGun for Gun {
    weapon: Name,
    rounds: u16,
    spare: Option<u16>,
    #[serde(default)]
    reload_ticks: u32,
});

stored!(StoredActivity for Activity {
    #[serde(rename = "milestone")] last_progress: Option<StoredLastProgress>,
    worked: u32,
    #[serde(rename = "takes")] duration: u32,
    walk: Option<StoredWalk>,
    rest_facing: Option<Vec2>,
});

stored!(#[derive(Default)] StoredMoveIntent for MoveIntent {
    step: Vec2,
    face: Option<Vec2>,
    claim: Option<Thing>,
    anchored: bool,
    hidden: bool,
    squeeze: bool,
    awaits_path: bool,
    working_since: Option<Tick>,
    until: Tick,
});

stored!(StoredLastProgress for LastProgress { at: Vec2, reached: Tick, last_walked: Tick, care: Care, });

stored!(StoredWalk for Walk {
    goal: Footprint,
    waiting_since: Option<Tick>,
    care: Care,
    corners: Vec<Vec2>,
    checked: Tick,
    planned: Tick,
    outdated: bool,
    heading: Vec2,
    stuck: u16,
});

stored!(StoredContact for Contact {
    thing: Thing,
    place: Footprint,
    seen: Tick,
    visible: bool,
    health: f32,
    velocity: Vec2,
    threat: f32,
    barrier: bool,
    #[serde(rename = "settled")] still_since: Tick,
    until: Tick,
    #[serde(default)]
    detour: Detour,
    #[serde(default)]
    #[serde(rename = "beyond")] off_limits: bool,
});

stored!(StoredAim for Aim {
    thing: Thing,
    place: Footprint,
    seen: Tick,
    visible: bool,
    in_range: bool,
    sheltered: bool,
    health: f32,
    still: f32,
    #[serde(default)]
    #[serde(rename = "menace")] danger_radius: f32,
    wait: f32,
    resource: Option<Name>,
    #[serde(rename = "firm")] committed: bool,
});

stored!(StoredSlot for Slot {
    target: Name,
    aim: Option<StoredAim>,
    next_search: Tick,
    #[serde(default = "never")]
    lost: u16,
});

fn never() -> u16 {
    Slot::NEVER
}

stored!(StoredLead for Lead { at: Vec2, since: Tick, until: Tick, });
stored!(StoredWaitEstimate for WaitEstimate { at: Thing, seconds: f32, seen: Tick, });
stored!(StoredSuggestion for Suggestion { goal: Name, boost: f32, place: Vec2, subject: Option<Thing>, });

stored!(StoredAgentControl for AgentControl {
    agent: String,
    drive: Option<Drive>,
    thoughts: Option<Thoughts>,
    suggestion: Option<StoredSuggestion>,
    blocked: bool,
});

#[derive(Serialize, Deserialize)]
pub(super) struct StoredOrder {
    kind: StoredOrderName,
    thing: Thing,
    place: Footprint,
    forced: bool,
    leash: Vec2,
    #[serde(default)]
    pace: Option<f32>,
}

stored!(StoredFailing for Failing { since: Tick, last: Tick, distance: f32, });

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredOrderName {
    Listed(Name),
    /// Format 1 has the name itself, written as `AttackMove`.
    Format1(String),
}

impl StoredForm<StandingOrder> for StoredOrder {
    fn store(
        &StandingOrder {
            id,
            thing,
            place,
            forced,
            leash,
            pace,
        }: &StandingOrder,
    ) -> Self {
        Self {
            kind: StoredOrderName::Listed(Name::store(&id)),
            thing,
            place,
            forced,
            leash,
            pace,
        }
    }

    fn restore(self, context: ReadContext) -> Option<StandingOrder> {
        let Self {
            kind,
            thing,
            place,
            forced,
            leash,
            pace,
        } = self;
        let names = &context.level.rules.names;
        let id = match kind {
            StoredOrderName::Listed(name) => name.restore(context)?,
            StoredOrderName::Format1(written) => {
                names
                    .orders
                    .iter()
                    .find(|(_, name)| name.replace('_', "").eq_ignore_ascii_case(&written))?
                    .0
            }
        };
        Some(StandingOrder {
            id,
            thing,
            place,
            forced,
            leash,
            pace,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum StoredStepEnd {
    Done,
    Failed(String),
}

impl StoredForm<StepEnd> for StoredStepEnd {
    fn store(live: &StepEnd) -> Self {
        match live {
            StepEnd::Done => Self::Done,
            StepEnd::Failed(why) => Self::Failed(why.to_string()),
        }
    }

    fn restore(self, _: ReadContext) -> Option<StepEnd> {
        Some(match self {
            Self::Done => StepEnd::Done,
            Self::Failed(why) => StepEnd::Failed(why.into()),
        })
    }
}
