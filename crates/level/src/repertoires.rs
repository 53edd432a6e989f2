//! Edits a level's text to add goals and actions to a unit or a kind, or to remove them.

use ironwill_mind::{ActionId, GoalId, Id, IdSet, Key, Names, Repertoire};
use ironwill_rules::{SetEdit, TeamId};
use ironwill_text::{Diagnostics, Source};

use crate::tweak::team_keys;
use crate::{Level, Owner};

impl Level {
    /// The goals that are written for `owner`.
    pub fn goals_of(&self, owner: &Owner) -> Option<&IdSet<GoalId>> {
        Some(&self.repertoire_of(None, owner)?.goals)
    }

    /// The actions that are written for `owner`.
    pub fn actions_of(&self, owner: &Owner) -> Option<&IdSet<ActionId>> {
        Some(&self.repertoire_of(None, owner)?.actions)
    }

    /// A kind's repertoire is taken from the rules of `team`, or else from the shared rules.
    fn repertoire_of(&self, team: Option<TeamId>, owner: &Owner) -> Option<&Repertoire> {
        let rules = self.rules_or_shared(team);
        Some(match owner {
            Owner::Entry(name) => {
                &self
                    .units
                    .iter()
                    .find(|unit| *unit.name == **name)?
                    .repertoire
            }
            Owner::Kind(name) => &rules.kind(rules.names.kinds.get(name)?).repertoire,
            Owner::Commander(name) => {
                &rules
                    .commander(rules.names.commanders.get(name)?)
                    .repertoire
            }
        })
    }

    pub(super) fn with_goal(
        &self,
        team: Option<TeamId>,
        owner: &Owner,
        name: &str,
        on: bool,
    ) -> Result<Self, Diagnostics> {
        let names = match owner {
            Owner::Commander(_) => self.rules.command.goals(),
            _ => self.rules.mind.goals(),
        };
        let Some(goal) = names.get(name) else {
            return self.with_source(None);
        };
        SetEditor {
            team,
            owner,
            names,
            fields: SetEdit::GOALS,
            of: |repertoire| &repertoire.goals,
        }
        .switch(self, goal, on)
    }

    pub(super) fn with_action(
        &self,
        team: Option<TeamId>,
        owner: &Owner,
        name: &str,
        on: bool,
    ) -> Result<Self, Diagnostics> {
        let names = self.rules.mind.actions();
        let Some(action) = names.get(name) else {
            return self.with_source(None);
        };
        SetEditor {
            team,
            owner,
            names,
            fields: SetEdit::ACTIONS,
            of: |repertoire| &repertoire.actions,
        }
        .switch(self, action, on)
    }
}

/// Edits the goals of one owner, or its actions.
struct SetEditor<'a, I> {
    team: Option<TeamId>,
    owner: &'a Owner,
    names: &'a Names<I>,
    /// The fields that replace the set, add to it and remove from it.
    fields: [&'static str; 3],
    of: fn(&Repertoire) -> &IdSet<I>,
}

impl<I: Id + PartialEq> SetEditor<'_, I> {
    fn switch(&self, level: &Level, id: I, on: bool) -> Result<Level, Diagnostics> {
        let mut level = level.clone();
        // Each of the three lists may need an edit.
        for _ in 0..=self.fields.len() {
            match level.repertoire_of(self.team, self.owner).map(self.of) {
                Some(set) if set.contains(id) == on => return Ok(level),
                Some(_) => {
                    level = level.with_source(self.edit_one_list(&level, &self.names[id], on))?
                }
                None => return level.with_source(None),
            }
        }
        Err(level.overridden_error())
    }

    /// Removes `word` from a list that opposes the change, or else adds it to the list that makes
    /// the change.
    fn edit_one_list(&self, level: &Level, word: &str, on: bool) -> Option<Source> {
        let in_rules = |list, name: &String| {
            let inner = vec![
                Key::Field("rules"),
                Key::Field(list),
                Key::Named(name.clone()),
            ];
            [team_keys(self.team), inner].concat()
        };
        let entry = match self.owner {
            Owner::Kind(name) => in_rules("kinds", name),
            Owner::Commander(name) => in_rules("commanders", name),
            Owner::Entry(name) => {
                let (unit_list, index) =
                    level.units.iter().find(|unit| *unit.name == **name)?.entry;
                unit_list.keys(index)
            }
        };
        let source = &level.files.level;
        let list = |name| [&entry[..], &[Key::Field(name)]].concat();
        let [whole, added, removed] = self.fields;
        let (against, toward) = if on {
            (vec![removed], added)
        } else {
            (vec![added, whole], removed)
        };
        let taken_out = against
            .into_iter()
            .find_map(|name| source.without_word(&list(name), word));
        taken_out.or_else(|| source.with_word(&list(toward), word))
    }
}
