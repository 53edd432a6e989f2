//! Rules from outside a level, and the names of the numbers that they can change.

use super::{Level, Loader, Override};
use crate::ids::TeamId;
use crate::text::{Diagnostic, Diagnostics, Source, Written};

impl Level {
    /// The level with each file laid over the rules of its team, or of all. [`Files::overrides`](super::Files) keeps
    /// them, and so do the game's saves and replays.
    pub fn overridden(&self, layers: impl IntoIterator<Item = (Option<TeamId>, Source)>) -> Result<Self, Diagnostics> {
        let mut files = self.files.clone();
        let name = |team: TeamId| self.team_names[team].to_owned();
        files.overrides.extend(layers.into_iter().map(|(team, source)| Override { team: team.map(name), source }));
        self.with_files(&files)
    }

    /// Every number that is written in the rules of `team`, or in those of all, with its path.
    pub fn numbers(&self, team: Option<TeamId>) -> Vec<(String, f64)> {
        self.written_rules(team).numbers()
    }

    /// A rule file, called `name`, that changes these numbers in the rules of `team`, or in those of all. A path can
    /// also name a field that is left at its default. Whether a number fits is found when the file is used.
    pub fn rules_setting(
        &self,
        team: Option<TeamId>,
        numbers: &[(String, f64)],
        name: &str,
    ) -> Result<Source, Diagnostic> {
        let text = self.written_rules(team).file_setting(numbers);
        Ok(Source::new(name, &text.map_err(|mistake| Diagnostic::of_file(name, mistake.cause, mistake.fix))?))
    }

    pub(super) fn written_rules(&self, team: Option<TeamId>) -> Written {
        Loader::of_files(&self.files, &self.rules.lexicon).written(team.filter(|&team| self.has_own_rules(team)))
    }
}
