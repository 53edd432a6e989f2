//! Goals ranked by utility, and plans found by A*, for the characters of any game.
//!
//! A game names its measures and targets in a [`Vocabulary`], compiles a [`RulesSpec`] into
//! [`Rules`], and gives each character a [`Mind`]. [`Mind::think`] reads the character's
//! [`Beliefs`], ranks its goals and plans for the best. The game carries out the current step and
//! reports how it went.
//!
//! The planner also works alone, on a [`Problem`]:
//!
//! ```
//! use ironwill_mind::{Planner, Problem, ProblemSpec};
//!
//! let spec: ProblemSpec = ron::from_str(r#"(
//!     goal: [AtLeast("tea", 2)],
//!     actions: [
//!         (name: "boil", cost: 3, effects: [Set("hot")]),
//!         (name: "pour", needs: [Is("hot")], effects: [Add("tea", 1)]),
//!     ],
//! )"#)?;
//! let problem = Problem::new(&spec).expect("the problem is well formed");
//! let plan = problem.solve(&mut Planner::default()).plan.expect("there is a plan");
//! assert_eq!(plan.steps, ["boil", "pour", "pour"]);
//! assert_eq!(plan.cost, 5);
//! # Ok::<(), ron::error::SpannedError>(())
//! ```

mod beliefs;
mod curve;
mod deliberation;
mod explain;
mod facts;
mod ids;
mod lint;
mod mind;
mod mistake;
mod names;
mod planner;
mod problem;
mod ranking;
mod rules;
mod study;
mod why_not;

pub use beliefs::{Beliefs, Point, Vocabulary};
pub use curve::Curve;
pub use explain::{FactorScore, ScoreParts};
pub use facts::{Condition, Effect};
pub use ids::{ActionId, FactId, GoalId, Id, IdSet, MeasureId, TargetId};
pub use mind::{Event, Mind, Repertoire};
pub use mistake::{Key, Mistake};
pub use names::{Names, did_you_mean};
pub use planner::Planner;
pub use problem::{NoPlan, Plan, Problem, ProblemAction, ProblemSpec, Solution};
pub use ranking::{Ranked, Standing};
pub use rules::{Action, ActionSpec, Definition, FactSpec, Goal, GoalKind, GoalSpec, Layered, Rules, RulesSpec, Test};
pub use study::{PricedPlan, SearchNode, Study};
pub use why_not::Answer;
