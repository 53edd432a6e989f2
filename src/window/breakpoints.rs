//! What pauses the game by itself.

use std::collections::BTreeSet;

use ironwill_sim::{Game, Happening, Record, UnitId};

#[derive(Default)]
pub struct Breakpoints {
    pub on_goal: bool,
    /// The goal's name. `None` is any goal.
    pub goal: Option<String>,
    pub on_failure: bool,
    pub on_death: bool,
    /// The selected units. With none, every unit is watched.
    pub units: BTreeSet<UnitId>,
}

impl Breakpoints {
    /// What has just happened that the game should pause for.
    pub fn check(&self, game: &Game) -> Option<String> {
        let mut watched =
            game.records().iter().filter(|record| self.units.is_empty() || self.units.contains(&record.unit));
        watched.find_map(|record| self.describe(game, record))
    }

    fn describe(&self, game: &Game, record: &Record) -> Option<String> {
        let line = || game.trace_line(record);
        let what = match &record.what {
            Happening::Goal(_) if self.on_goal && self.goal.as_ref().is_none_or(|goal| goal == line().name) => {
                format!("took up {}", line().name)
            }
            Happening::StepFailed(_, why) | Happening::NoPlan(_, why) if self.on_failure => {
                format!("failed at {}: {why}", line().name)
            }
            Happening::Died(_) if self.on_death => format!("was killed by {}", line().name),
            _ => return None,
        };
        Some(format!("Breakpoint: {} {what}", line().unit))
    }
}
