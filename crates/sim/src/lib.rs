//! The simulation of Ironwill: deterministic, and without a window or a wall clock.
//!
//! Load a [`Level`], make a [`Game`] of it, hand it [`Command`]s and step it:
//!
//! ```
//! use std::sync::Arc;
//! use ironwill_sim::{Game, Level, Outcome, Source, Tick};
//!
//! let level = Game::builder().parse(Source::new("example", r#"(
//!     map: Rows(["........", "........"]),
//!     teams: [(name: "blue")],
//!     buildings: [(kind: "base", team: "blue", at: (0, 0))],
//!     deposits: [(resource: "gold", at: (7, 0), amount: 10)],
//!     units: [(kind: "harvester", team: "blue", at: (3, 1))],
//!     win: [Stock("gold", 10)],
//! )"#))?;
//! let mut game = Game::new(Arc::new(level), 1);
//! game.run_until(Tick::at(60.0));
//! assert_eq!(game.outcome(), Outcome::Won);
//! # Ok::<(), ironwill_sim::Diagnostics>(())
//! ```
//!
//! [`extend`] has what it takes to add verbs, sensors, measures, orders and state, and [`SimulationPlugin`] plays a
//! game inside a Bevy `App` of your own.

// The layers, lowest first. Each imports only from those before it, and a test holds them to that.
mod time;

mod text;

mod map;

mod ids;

mod rules;

mod level;

mod state;

mod tick;

mod game;

mod edit;
mod history;
mod inspect;

pub mod extend;

pub use bevy_math::Vec2;
pub use edit::{Piece, Revision};
pub use game::{Game, GameBuilder, SimulationPlugin, Snapshot};
pub use history::{Divergence, History, Link, Recorder, Replay, Stored, TeamStats};
pub use ids::{
    BuildingId, BuildingKindId, CommanderKindId, DepositId, Holder, KindId, OrderId, PickupId, PickupKindId,
    ResourceId, SignalId, SquadId, TaskId, TaskKindId, TeamId, Thing, UnitId, UpgradeId, VarId, WeaponId,
};
pub use inspect::{
    ExpectationResult, Message, Objective, PuzzleResult, Report, RoutineView, SensedView, TraceLine, UnitView,
    VariableValue,
};
pub use ironwill_mind::{ActionId, GoalId, MeasureId, Mind, TargetId};
pub use level::{
    Building, Deposit, Files, Landscape, Level, LevelChanges, LevelScore, MindKind, Outcome, Override, Owner, Pickup,
    Puzzle, Tweak, Warning, Wave,
};
pub use map::{Cell, Facing, Footprint, Map, Purpose, Spot, Terrain};
pub use rules::{
    Amounts, Animation, BuildingKind, Care, CommandRules, CommanderKind, Kind, Order, PickupKind, Role, Rulebook,
    Shape, SignalKind, SquadRules, Tables, Tactic, Tag, TaskKind, UnitRules, Upgrade, VarScope, Variable,
};
pub use state::{
    AgentControl, Aim, Arms, Assignment, BeliefsView, Bid, Blackboard, Blast, Body, Cloud, Command, Commander,
    CommanderBoard, Contact, Drive, Grenade, Gun, Gunfire, Influence, Knowledge, Limit, Record, Shot, Signal, Squad,
    SquadBoard, StandingOrder, Suggestion, Table, Task, TaskEvent, TaskStage, Team, Thoughts, Unit, UnitEvent,
    use_threads,
};
pub use text::{
    Archive, Diagnostic, Diagnostics, MergedRules, RuleValue, Severity, Source, Storage, Syntax, WholeFile, printable,
    steers_terminal, storage, use_storage,
};
#[cfg(target_arch = "wasm32")]
pub use tick::use_clock;
pub use tick::{ExplainedCandidate, ExplainedTerm, QueryExplanation, Stage};
pub use time::{TICKS_PER_SECOND, Tick};
