//! The simulation's state, and the stages of a tick. It is deterministic, and has no window and no
//! wall clock.
//!
//! Other programs use it through `ironwill-sim`, which adds the built-in levels and rules.

// Each module builds on those above it.
mod state;

mod tick;

mod game;

mod history;
mod inspect;

pub use self::game::{Game, GameBuilder, SimulationPlugin, Snapshot};
pub use self::history::{Divergence, History, Link, Recorder, Replay, Stored, TeamStats};
pub use self::inspect::{
    ExpectationResult, Message, Objective, PuzzleResult, Report, RoutineView, SensedView,
    TraceLine, UnitView, VariableValue,
};
pub use self::state::{
    AddMeasure, AddState, AgentControl, Aim, Arms, Assignment, BeliefsView, Bid, Blackboard, Blast,
    Body, Cloud, Command, Commander, CommanderBoard, Contact, Dead, Drive, Extensions, Grenade,
    Gun, Gunfire, Harm, Influence, Knowledge, Limit, Record, Shot, Signal, Squad, SquadBoard,
    StandingOrder, Suggestion, Table, Task, TaskEvent, TaskStage, Team, Thoughts, Unit, UnitEvent,
    use_threads,
};
#[cfg(target_arch = "wasm32")]
pub use self::tick::use_clock;
pub use self::tick::{
    Actor, AddOrder, AddSensor, AddToStage, AddVerb, ExplainedCandidate, ExplainedTerm,
    OrderRequest, OrderRule, Progress, QueryExplanation, Search, Senses, Stage, Step,
};
