//! Looking at a game from outside: views of units, reports, traces, objectives and expectations.

mod expect;
mod mind;
mod names;
mod objectives;
mod puzzle;
mod report;
mod routines;
mod trace;
mod variables;
mod view;

pub use self::expect::ExpectationResult;
pub use self::mind::SensedMind;
pub use self::objectives::{Message, Objective};
pub use self::puzzle::PuzzleResult;
pub use self::report::Report;
pub use self::routines::RoutineView;
pub use self::trace::TraceLine;
pub use self::variables::VariableValue;
pub use self::view::UnitView;
