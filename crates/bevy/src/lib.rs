#![cfg_attr(all(doc, feature = "inspector"), doc = include_str!("../README.md"))]
#![cfg_attr(
    not(all(doc, feature = "inspector")),
    doc = "Minds for Bevy games. Start from [`MindPlugin`] and [`Brain`]; the feature `inspector` adds the debugger and this crate's guide."
)]

mod acting;
mod asset;
mod beliefs;
mod brain;
mod cache;
mod claims;
mod explaining;
mod history;
#[cfg(feature = "inspector")]
mod inspector;
mod lifecycle;
mod link;
mod plugin;
mod rematching;
#[cfg(feature = "inspector")]
mod rule_editing;
mod scheduling;
mod step;
mod stored;
mod target;
mod test_mind;
mod thinking;
mod verbs;
mod wording;

#[doc(hidden)]
pub use bevy_ecs as __ecs;
pub use bevy_ironwill_derive::{Beliefs, Verbs};
pub use ironwill_mind::{self as mind, Ending};
#[cfg(feature = "inspector")]
pub use {bevy_egui, ironwill_egui as widgets};

pub use self::asset::MindRules;
pub use self::beliefs::{Beliefs, Measures, Report, Words, vocabulary};
pub use self::brain::Brain;
pub use self::claims::Claims;
pub use self::history::PauseOn;
#[cfg(feature = "inspector")]
pub use self::inspector::{Inspected, MindInspectorPlugin};
pub use self::plugin::{MindPlugin, MindSystems};
pub use self::scheduling::Thinking;
pub use self::step::{BrainStep, Step, StepEnded};
pub use self::target::{Candidate, Target, Targets};
pub use self::test_mind::TestMind;
pub use self::verbs::Verbs;
#[doc(hidden)]
pub use self::verbs::{FieldPair as __FieldPair, Incomparable as __Incomparable};

/// What a game uses every day.
pub mod prelude {
    pub use crate::{
        Beliefs, Brain, Claims, Ending, MindPlugin, MindRules, MindSystems, PauseOn, Step,
        StepEnded, Target, TestMind, Thinking, Verbs,
    };
    #[cfg(feature = "inspector")]
    pub use crate::{Inspected, MindInspectorPlugin};
}
