//! Overrides from outside a level, and views of the level's rules after all layers are merged.

use ironwill_mind::editing::RonText;
use ironwill_mind::{Key, Mistake};
use ironwill_rules::TeamId;
use ironwill_text::{Diagnostics, Source};

use crate::merged_text::{MergedRules, MergedText};
use crate::{Level, Loader, Override};

impl Level {
    /// The level with each source layered over the rules of its team, or of all teams.
    /// [`Files::overrides`](super::Files) keeps the sources, and so do the game's saves and
    /// replays.
    pub fn overridden(
        &self,
        layers: impl IntoIterator<Item = (Option<TeamId>, Source)>,
    ) -> Result<Self, Diagnostics> {
        let mut files = self.files.clone();
        let name = |team: TeamId| self.team_names[team].to_owned();
        files
            .overrides
            .extend(layers.into_iter().map(|(team, source)| Override {
                team: team.map(name),
                source,
            }));
        self.with_files(&files)
    }

    /// The level with `rules` as the last file that it includes, where they can be edited.
    #[doc(hidden)]
    pub fn including(&self, rules: Source) -> Result<Self, Diagnostics> {
        let mut files = self.files.clone();
        let include = [Key::Field("rules"), Key::Field("include")];
        if let Some(text) = RonText(files.level.text()).with_word(&include, rules.name()) {
            files.level = Source::new(files.level.name(), &text);
        }
        files.others.insert(rules.name().to_owned(), rules);
        self.with_files(&files)
    }

    /// Every number that is written in the rules of `team`, or in the shared rules, with its path.
    pub fn numbers(&self, team: Option<TeamId>) -> Vec<(String, f64)> {
        self.written_rules(team).numbers()
    }

    /// The rules of `team`, or the shared rules, with the origin of each value. Unless `path` is
    /// empty, only what lies under it is listed, such as `kinds.attacker`.
    pub fn merged_rules(&self, team: Option<TeamId>, path: &str) -> Result<MergedRules, Mistake> {
        let rules = self.rules_or_shared(team);
        let mut written = self.written_rules(team);
        for (kind, name) in rules.names.kinds.iter() {
            let (own, path) = (&rules.kind(kind).repertoire, format!("kinds.{name}"));
            let has_goal = |name: &str| {
                rules
                    .mind
                    .goals()
                    .get(name)
                    .is_some_and(|goal| own.goals.contains(goal))
            };
            let has_action = |name: &str| {
                rules
                    .mind
                    .actions()
                    .get(name)
                    .is_some_and(|action| own.actions.contains(action))
            };
            written.resolve_set(&path, "goals", has_goal);
            written.resolve_set(&path, "actions", has_action);
        }
        for (kind, name) in rules.names.commanders.iter() {
            let goals = &rules.commander(kind).repertoire.goals;
            let has_goal = |name: &str| {
                rules
                    .command
                    .goals()
                    .get(name)
                    .is_some_and(|goal| goals.contains(goal))
            };
            written.resolve_set(&format!("commanders.{name}"), "goals", has_goal);
        }
        written.listing(path)
    }

    /// A resource that both levels have, but whose deposits behave differently in `other`. Deposits
    /// are shared by all teams, so such a change cannot apply to one team alone.
    pub fn changed_resource(&self, other: &Self) -> Option<&str> {
        let behaviour = |level: &Self, id| (level.rules.regrowth(id), level.rules.is_flat(id));
        let differs = |&(id, name): &(_, &str)| {
            other
                .rules
                .names
                .resources
                .get(name)
                .is_some_and(|theirs| behaviour(self, id) != behaviour(other, theirs))
        };
        self.rules
            .names
            .resources
            .iter()
            .find(differs)
            .map(|(_, name)| name)
    }

    pub(super) fn written_rules(&self, team: Option<TeamId>) -> MergedText {
        Loader::of_files(&self.files, &self.rules.registry).written(team)
    }
}
