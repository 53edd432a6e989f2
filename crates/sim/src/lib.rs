//! The simulation of Ironwill: deterministic, and without a window or a wall clock.
//!
//! Load a [`Level`] with [`Game::builder`], make a [`Game`] of it, hand it [`Command`]s and step
//! it:
//!
//! ```
//! use std::sync::Arc;
//! use ironwill_sim::{Game, Outcome, Source, Tick};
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
//! [`extend`] has what it takes to add verbs, sensors, measures, orders and state, and
//! [`SimulationPlugin`] plays a game inside a Bevy `App` of your own.

// Nothing here names it, but the level loader calls it.
use ironwill_content as _;

pub mod extend;

pub use ironwill_engine::{
    Aim, Blackboard, Body, Command, Game, GameBuilder, SimulationPlugin, Snapshot, Stage, Unit,
    UnitView, use_threads,
};
pub use ironwill_level::{Level, Outcome};
pub use ironwill_map::{Cell, Footprint, Vec2};
pub use ironwill_rules::{Order, TICKS_PER_SECOND, Tables, TeamId, Thing, Tick, UnitId};
pub use ironwill_text::{Diagnostic, Diagnostics, Source};

/// The small integers that stand for names, and for the things in a game.
pub mod ids {
    pub use ironwill_rules::{
        BuildingId, BuildingKindId, CommanderKindId, DepositId, Holder, KindId, OrderId, PickupId,
        PickupKindId, ResourceId, SignalId, SquadId, TaskId, TaskKindId, UpgradeId, VarId,
        WeaponId,
    };
}

/// Terrain and cover.
pub mod map {
    pub use ironwill_map::{Facing, Map, Purpose, Spot, Terrain};
}

/// What rule files say, once they are compiled.
pub mod rules {
    pub use ironwill_rules::{
        Amounts, BuildingKind, Care, CommanderKind, Kind, MindKind, MindRules, PickupKind,
        Rulebook, Tag, TaskKind, Upgrade, Variable,
    };
}

/// What a game in progress holds, for sensors, verbs and systems to read.
pub mod state {
    pub use ironwill_engine::{
        Arms, BeliefsView, Commander, Contact, Gun, Gunfire, Knowledge, QueryExplanation, Record,
        SensedMind, Squad, StandingOrder, Suggestion, Task, Team, UnitEvent,
    };
    pub use ironwill_level::{Building, Deposit, Pickup};
}

/// Saved games, replays and rewinding.
pub mod history {
    pub use ironwill_engine::{History, Recorder, Replay, Stored};
    pub use ironwill_level::Files;
}

/// A game as the program's JSON describes it.
pub mod report {
    pub use ironwill_engine::{Report, TraceLine};
}
