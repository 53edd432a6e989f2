// Only rustdoc reads the README, so an edit to it rebuilds nothing.
#![cfg_attr(all(doc, feature = "ron"), doc = include_str!("../README.md"))]
#![cfg_attr(
    not(all(doc, feature = "ron")),
    doc = "Goals ranked by utility, and plans found by A*, for the characters of any game."
)]

mod beliefs;
mod blackboard;
mod checker;
mod claim_table;
mod claims;
mod curve;
mod deliberation;
mod derived;
mod description;
mod dropping;
#[cfg(feature = "ron")]
pub mod editing;
mod explain;
mod facts;
pub mod formula;
#[cfg(feature = "ron")]
mod game_vocabulary;
mod history;
mod ids;
pub mod language;
mod legend;
mod lint;
#[cfg(feature = "ron")]
mod locate;
mod mind;
mod mistake;
mod names;
mod no_plan;
mod planner;
mod problem;
pub mod query;
mod ranking;
mod rules;
mod search;
#[cfg(feature = "sentences")]
mod sentences;
mod stored;
mod study;
mod tipping;
mod why_not;

pub use beliefs::{Beliefs, Sighting, Vocabulary};
pub use blackboard::Blackboard;
pub use checker::Checker;
pub use claim_table::{ClaimTable, ThingId};
pub use claims::{Claim, ClaimSpec, Claims, WantedClaim};
pub use curve::Curve;
pub use description::Description;
pub use dropping::DropReason;
pub use explain::{FactorScore, ScoreParts};
pub use facts::{Condition, Effect};
pub use formula::Quantity;
#[cfg(feature = "ron")]
pub use game_vocabulary::GameVocabulary;
pub use history::{ChosenThing, Decision, DroppedGoal, History, RecordedBeliefs};
pub use ids::{ActionId, FactId, GoalId, Id, IdSet, MeasureId, TargetId};
pub use language::{Deed, MeasureSpec, MemorySpec, PersonalitySpec, VarSpec};
pub use legend::Legend;
pub use mind::{Ending, Event, Mind, Repertoire};
pub use mistake::{Key, Mistake, Mistakes};
#[doc(hidden)]
pub use mistake::{at_most, in_range};
pub use names::{Names, did_you_mean, nearest_name};
pub use no_plan::NoPlan;
pub use planner::Planner;
pub use problem::{Plan, Problem, ProblemAction, ProblemSpec, Solution};
pub use ranking::{Ranked, Standing};
#[doc(hidden)]
pub use rules::inherit;
pub use rules::{
    Action, ActionSpec, Definition, FactSpec, Find, Goal, GoalKind, GoalSpec, Layered, QuerySpec,
    Rules, RulesSpec, TargetName, TargetSpec, Test,
};
#[cfg(feature = "sentences")]
#[doc(hidden)]
pub use sentences::{TypeSentences, sentences};
pub use study::{PricedPlan, SearchNode, Study};
pub use why_not::Answer;
