//! What the world holds, and the few changes that several stages make to it.
//!
//! All of it can be cloned, stored and hashed, or else is derived again: the [`SpatialIndex`], the ground, the navigation
//! grids and attempts.

mod activity;
mod agent_control;
mod aim;
mod spawning;
mod attempt;
mod beliefs_view;
mod holder_states;
mod blackboard;
mod damage;
mod command;
mod commander;
mod move_intent;
mod danger;
mod unit_summaries;
mod extensions;
mod failures;
mod static_index;
mod goods;
mod gunfire;
mod holder_scope;
mod last_known_state;
mod influence;
mod knowledge;
mod nav_grids;
mod obstacles;
mod group_beliefs;
mod pending_effects;
mod queues;
mod record;
mod contact_list;
mod trigger_state;
mod game_config;
mod signals;
mod spatial_index;
mod squad;
mod suppression_timers;
mod shared_state;
mod table;
mod task;
mod team;
mod threads;
mod sense_timer;
mod unit;

pub(crate) use self::activity::{Activity, Milestone, Walk};
pub use self::agent_control::{Agency, Drive, Thoughts};
pub use self::aim::Aim;
pub(crate) use self::spawning::{
    PendingSpawn, Recruits, spawn_level_units, count_living, check_unit_limit, spawn_unit, spawn_queued_units,
};
pub(crate) use self::attempt::{Attempt, Deed, Strike, Work, fail_step};
pub(crate) use self::beliefs_view::UnitMeasures;
pub use self::beliefs_view::{AddMeasure, BeliefsView};
pub(crate) use self::holder_states::{Account, Bearer, Belongings};
pub(crate) use self::blackboard::{
    AdviceFields, FAR, InterruptsFields, Lead, MemoryFields, NotesFields, OrdersFields, OverridesFields, QueryTally,
    Queue, ReadingsFields, Recollection, Slot, StepEnd, TargetsFields, WoundsFields,
};
pub use self::blackboard::{Blackboard, StandingOrder, Suggestion};
pub use self::damage::Harm;
pub(crate) use self::damage::{Blows, kill, mark_dead, queue_building_death, apply_damage};
pub use self::command::Command;
pub(crate) use self::command::{Inbox, check_id};
pub(crate) use self::commander::{Campaign, Commanders};
pub use self::commander::{Commander, CommanderBoard};
pub(crate) use self::move_intent::Course;
pub(crate) use self::danger::{Dangers, FIELD_OF_FIRE_MARGIN, DANGER_SLACK, closing_range};
pub(crate) use self::unit_summaries::{Doings, note_doings};
pub use self::extensions::{AddState, Extensions};
pub(crate) use self::extensions::{Everything, ExtensionState, Values};
pub use self::failures::Limit;
pub(crate) use self::failures::{Attempted, Failures, report_limit, report_failure_once};
pub(crate) use self::static_index::{Buildings, Deposits, Pickups, StaticIndex};
pub(crate) use self::goods::{amount_held, goods_of, goods_owner, set_held, total_amount};
pub use self::gunfire::{Blast, Cloud, Grenade, Gunfire, Shot};
pub(crate) use self::holder_scope::{AddHolderScopeMeasure, HolderScope};
pub(crate) use self::last_known_state::Impression;
pub use self::influence::Influence;
pub(crate) use self::influence::{InfluenceMap, InfluenceSource};
pub use self::knowledge::{Contact, Knowledge};
pub(crate) use self::knowledge::{Detour, Finding, Findings};
pub(crate) use self::nav_grids::{NavGrids, rebuild_nav_grids, update_nav_grids};
pub(crate) use self::obstacles::{
    GroundChanged, rebuild_static_index, rebuild_ground, update_ground, update_ground_if_changed,
};
pub(crate) use self::group_beliefs::Overview;
pub(crate) use self::pending_effects::{Death, PendingEffects};
pub(crate) use self::record::{EventLog, GameEvent, GameEvents, UnitEvents};
pub use self::record::{Record, UnitEvent};
pub(crate) use self::contact_list::Reports;
pub(crate) use self::trigger_state::Script;
pub(crate) use self::game_config::Setting;
pub use self::signals::Signal;
pub(crate) use self::signals::Signals;
pub(crate) use self::spatial_index::{IndexedUnit, SpatialIndex, reindex_lists, rebuild_spatial_index};
pub use self::squad::{Assignment, Squad, SquadBoard};
pub(crate) use self::squad::{March, Room, Squads};
pub(crate) use self::suppression_timers::SuppressionTimers;
pub(crate) use self::shared_state::SharedState;
pub use self::table::Table;
pub use self::task::{Bid, Task, TaskNews, TaskStage};
pub(crate) use self::task::{Enlisted, Tasks};
pub use self::team::Team;
pub(crate) use self::team::Teams;
pub use self::threads::use_threads;
pub(crate) use self::sense_timer::SenseTimer;
pub use self::unit::{Arms, Body, Dead, Gun, Unit};
pub(crate) use self::unit::{Brain, Roster, UnitParts, living_units};
