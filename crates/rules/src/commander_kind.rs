//! The commanders that a level can name.

use ironwill_mind::{Checker, IdSet, Repertoire};

use crate::spec::CommanderSpec;
use crate::{CommandRules, ticks};

/// A commander that a level can put in charge of a team, such as `hard`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CommanderKind {
    /// A few words for the player.
    pub about: String,
    pub think_every: u32,
    pub repertoire: Repertoire,
}

impl CommanderSpec {
    pub fn compile(&self, rules: &CommandRules, checker: &mut Checker) -> CommanderKind {
        let mut goals = IdSet::default();
        self.goal_edits().apply(
            &mut goals,
            rules.goals(),
            |goal| rules.goal(goal).part_of,
            checker,
        );
        CommanderKind {
            repertoire: Repertoire {
                goals,
                ..rules.everything()
            },
            about: self.about.clone().unwrap_or_default(),
            think_every: ticks(checker.bounded(
                "think_every",
                self.think_every.unwrap_or(1.0),
                0.1..=60.0,
            )),
        }
    }
}
