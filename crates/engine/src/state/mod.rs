//! What the world holds, and the few changes that several stages make to it.
//!
//! All of it can be cloned, stored and hashed, or else is derived again: the [`SpatialIndex`], the
//! ground, the navigation grids and attempts.

mod activity;
mod agent_control;
mod aim;
mod attempt;
mod beliefs_view;
mod blackboard;
mod command;
mod commander;
mod contact_list;
mod damage;
mod danger;
mod danger_zones;
mod events;
mod extensions;
mod failures;
mod fields;
mod game_config;
mod goods;
mod group;
mod gunfire;
mod holder_states;
mod influence;
mod knowledge;
mod last_known_state;
mod measure_readers;
mod minds;
mod move_intent;
mod nav_grids;
mod obstacles;
mod pending_effects;
mod prefetch;
mod queues;
mod record;
mod reservations;
mod roster;
mod sense_timer;
mod shared_state;
mod signals;
mod spatial_index;
mod spawning;
mod squad;
mod static_index;
mod suppression_timers;
mod table;
mod task;
mod team;
mod threads;
mod trigger_state;
mod trips;
mod true_grounds;
mod unit;
mod unit_summaries;

pub(crate) use self::activity::{Activity, LastProgress, Walk};
pub use self::agent_control::{AgentControl, Drive, Thoughts};
pub use self::aim::Aim;
pub(crate) use self::attempt::{Attempt, Interaction, Strike, Work, fail_step};
pub use self::beliefs_view::BeliefsView;
pub(crate) use self::beliefs_view::{Substitute, Thinker};
pub use self::blackboard::{Blackboard, StandingOrder, Suggestion};
pub(crate) use self::blackboard::{
    FAR, Failing, GuidanceFields, InterruptsFields, Lead, MemoryFields, OrdersFields,
    OverridesFields, QueryStats, ReadingsFields, RememberedTarget, RuleMemoryFields, Slot, StepEnd,
    TargetsFields, WaitEstimate, WoundsFields,
};
pub use self::command::Command;
pub(crate) use self::command::{Inbox, check_id};
pub use self::commander::Commander;
pub(crate) use self::commander::{CommanderMemory, Commanders, SiteProgress};
pub(crate) use self::contact_list::ContactList;
pub use self::damage::Harm;
pub(crate) use self::damage::{Hit, Hits, apply_damage, kill, mark_dead, queue_building_death};
pub(crate) use self::danger::{
    DANGER_SLACK, Dangers, FIELD_OF_FIRE_MARGIN, closing_range, reach_of,
};
pub(crate) use self::danger_zones::DangerZone;
pub(crate) use self::events::{Events, PendingEvent};
pub use self::extensions::{AddState, Extensions};
pub(crate) use self::extensions::{ExtensionQuery, ExtensionState, SavedValues};
pub use self::failures::Limit;
pub(crate) use self::failures::{FailureSource, Failures, report_failure_once, report_limit};
pub(crate) use self::fields::{FieldLayer, Fields};
pub(crate) use self::game_config::GameConfig;
pub(crate) use self::goods::{amount_held, goods_of, goods_owner, set_held, total_amount};
pub use self::group::{Group, Member};
pub use self::gunfire::{Blast, Cloud, Grenade, Gunfire, Projectile, Shot};
pub(crate) use self::holder_states::{HolderContext, HolderState, HolderStates};
pub use self::influence::Influence;
pub(crate) use self::influence::{InfluenceMap, InfluenceSource};
pub use self::knowledge::{Contact, Knowledge};
pub(crate) use self::knowledge::{Detour, Observation, Observations};
pub(crate) use self::last_known_state::LastKnownState;
pub use self::measure_readers::AddMeasure;
pub(crate) use self::measure_readers::{MeasureReaders, put_reader};
pub(crate) use self::minds::{BuildingMind, BuildingMinds, mind_of, with_mind_of};
pub(crate) use self::move_intent::MoveIntent;
pub(crate) use self::nav_grids::{NavGrids, rebuild_nav_grids, update_nav_grids};
pub(crate) use self::obstacles::{
    GroundChanged, rebuild_ground, rebuild_static_index, update_ground, update_ground_if_changed,
};
pub(crate) use self::pending_effects::{Death, PendingEffects};
pub(crate) use self::prefetch::{Prefetch, prefetch};
pub(crate) use self::record::{EventLog, GameEvent, GameEvents, NO_WAY, UnitEvents};
pub use self::record::{Record, UnitEvent};
pub(crate) use self::reservations::{Claimed, Reservations};
pub(crate) use self::roster::{Living, UnitEntities, living_units};
pub(crate) use self::sense_timer::SenseTimer;
pub(crate) use self::shared_state::{SharedResources, SharedState};
pub use self::signals::Signal;
pub(crate) use self::signals::Signals;
pub(crate) use self::spatial_index::{
    IndexedUnit, SpatialIndex, rebuild_spatial_index, reindex_lists,
};
pub(crate) use self::spawning::{
    PendingSpawn, SpawnQueue, check_unit_limit, count_living, spawn_level_units,
    spawn_queued_units, spawn_unit,
};
pub use self::squad::{Assignment, Squad};
pub(crate) use self::squad::{March, Room, SquadMemory, Squads};
pub(crate) use self::static_index::{BuildingCounts, Buildings, Deposits, Pickups, StaticIndex};
pub(crate) use self::suppression_timers::SuppressionTimers;
pub use self::table::Table;
pub use self::task::{Bid, Task, TaskEvent, TaskStage};
pub(crate) use self::task::{CrewMember, Tasks};
pub use self::team::Team;
pub(crate) use self::team::Teams;
pub use self::threads::use_threads;
pub(crate) use self::trigger_state::TriggerState;
pub(crate) use self::trips::{Trip, Trips, is_scarce, needs_trips, regrows, update_trips};
pub(crate) use self::true_grounds::TrueGrounds;
pub use self::unit::{Arms, Body, Dead, Gun, Unit};
pub(crate) use self::unit::{Brain, UnitBundle};
pub(crate) use self::unit_summaries::{UnitSummaries, update_unit_summaries};
