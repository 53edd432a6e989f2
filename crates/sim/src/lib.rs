//! The simulation of Ironwill: deterministic, and without a window or a wall clock.
//!
//! Load a [`Level`], make a [`Game`] of it, hand it [`Command`]s and step it:
//!
//! ```
//! use std::sync::Arc;
//! use ironwill_sim::{Game, Level, Outcome, Source, Tick};
//!
//! let level = Level::parse(Source::new("example", r#"(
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

mod act;
mod command;
mod commander;
mod decide;
mod edit;
mod expect;
mod faults;
mod file;
mod game;
mod history;
mod ids;
mod judge;
mod leadership;
mod level;
mod map;
mod report;
mod resolve;
mod rules;
mod schedule;
mod sense;
mod share;
mod snapshot;
mod squad;
mod state;
mod text;
mod time;
mod trace;
mod view;

pub use bevy_math::Vec2;
pub use command::{Command, Order};
pub use commander::{Commander, CommanderBoard};
pub use edit::{Owner, Piece, Revision, Tweak, Whose, Workbench};
pub use expect::Verdict;
pub use file::WholeFile;
pub use game::Game;
pub use history::{Divergence, History, Recorder, Replay, Stored, Tally};
pub use ids::{
    BuildingId, BuildingKindId, CommanderKindId, DepositId, KindId, PickupId, PickupKindId, ResourceId, SquadId,
    TeamId, Thing, UnitId, WeaponId,
};
pub use ironwill_mind::{ActionId, GoalId, MeasureId, Mind, TargetId};
pub use judge::{Happening, Message, Objective, Outcome, Record};
pub use level::{Files, Level, Score, Warning, Wave, check_rules};
pub use map::{Cell, Facing, Footprint, Map, Purpose, Spot, Terrain};
pub use report::Report;
pub use rules::{
    Amounts, BuildingKind, Care, CommandRules, CommanderKind, Directive, Kind, OrderKind, PickupKind, Role, Rulebook,
    Shape, SquadRules, Tables, Tactic, UnitRules, Verb,
};
pub use schedule::{Stage, use_threads};
pub use snapshot::Snapshot;
pub use squad::{Assignment, Squad, SquadBoard};
pub use state::{
    Agency, Aim, Arms, Blackboard, Blast, Body, Building, Contact, Deposit, Drive, Grenade, Gun, Gunfire, Knowledge,
    Mindset, Pickup, Shot, StandingOrder, Suggestion, Table, Team, Thoughts, Unit,
};
pub use text::{Diagnostic, Diagnostics, Severity, Source, printable, steers_terminal};
pub use time::{TICKS_PER_SECOND, Tick};
pub use trace::TraceLine;
pub use view::UnitView;
