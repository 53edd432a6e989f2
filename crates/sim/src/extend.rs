//! What a plugin needs to give rule files new words, and the game new state. The standard ones come
//! the same way.
//!
//! ```
//! use ironwill_sim::extend::*;
//! use ironwill_sim::{Game, Source};
//!
//! fn plugin(app: &mut bevy_app::App) {
//!     app.add_gauge("walked", |senses, _| senses.body.walked);
//! }
//!
//! let level = Game::builder().add_plugins(plugin).parse(Source::new("tired", r#"(
//!     map: Rows(["........"]),
//!     teams: [(name: "blue")],
//!     rules: (goals: [(name: "patrol", factors: [("walked", Linear(50, 0))])]),
//! )"#))?;
//! let game = Game::new(level.into(), 1);
//! # Ok::<(), ironwill_sim::Diagnostics>(())
//! ```
//!
//! `examples/sapper` has a sensor, a verb, an order and components. A plugin must keep the game
//! deterministic: no wall clock, no order that comes from `Entity`, a query or a hash map, and no
//! state that it has not registered.

pub use ironwill_engine::{
    Actor, AddGroupVerb, AddMeasure, AddOrder, AddQueryPart, AddSensor, AddState, AddToStage,
    AddVerb, Candidate, Dead, Extensions, Group, GroupSearch, GroupStep, Harm, Member,
    OrderRequest, OrderRule, Progress, QueryRun, Search, Senses,
};
pub use ironwill_mind::Description;
pub use ironwill_rules::{
    Animation, Arguments, CallTraits, Engages, Equipment, Minds, Subject, TargetTypes,
};
