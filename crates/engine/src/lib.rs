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
    ExpectationResult, Message, Objective, PuzzleResult, Report, RoutineView, SensedMind,
    TraceLine, UnitView, VariableValue,
};
pub use self::state::{
    AddMeasure, AddState, AgentControl, Aim, Arms, Assignment, BeliefsView, Bid, Blackboard, Blast,
    Body, Cloud, Command, Commander, Contact, Dead, Drive, Extensions, Grenade, Group, Gun,
    Gunfire, Harm, Influence, Knowledge, Limit, Member, Projectile, Record, Shot, Signal, Squad,
    StandingOrder, Suggestion, Table, Task, TaskEvent, TaskStage, Team, Thoughts, Unit, UnitEvent,
    use_threads,
};
#[cfg(target_arch = "wasm32")]
pub use self::tick::use_clock;
pub use self::tick::{
    Actor, AddGroupVerb, AddOrder, AddQueryPart, AddSensor, AddToStage, AddVerb, Candidate,
    ExplainedCandidate, ExplainedTerm, GroupSearch, GroupStep, OrderRequest, OrderRule, Progress,
    QueryExplanation, QueryRun, Search, Senses, Stage,
};
