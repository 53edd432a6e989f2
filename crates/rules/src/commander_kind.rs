//! The commanders that a level can name.

use ironwill_mind::{Checker, Repertoire};

use crate::section::each;
use crate::set_edit::with_repertoires;
use crate::spec::CommanderSpec;
use crate::{MindRules, ticks};

/// A commander that a level can put in charge of a team, such as `hard`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CommanderKind {
    /// A few words for the player.
    pub about: String,
    pub think_every: u32,
    pub repertoire: Repertoire,
}

pub(super) fn compile_commanders(
    specs: &[CommanderSpec],
    rules: &MindRules,
    checker: &mut Checker,
) -> Vec<CommanderKind> {
    let (specs, mut repertoires) = with_repertoires(
        "commanders",
        specs,
        |spec| (&mut spec.name, &mut spec.like),
        CommanderSpec::goal_edits,
        rules,
        checker,
    );
    each("commanders", &specs, checker, |spec, checker| {
        CommanderKind {
            repertoire: repertoires.next().unwrap_or_default(),
            about: spec.about.clone().unwrap_or_default(),
            think_every: ticks(checker.bounded(
                "think_every",
                spec.think_every.unwrap_or(1.0),
                0.1..=60.0,
            )),
        }
    })
}
