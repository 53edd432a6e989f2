//! The mind editor's edits, written into a level's text.

use ironwill_mind::Key;
use ironwill_mind::editing::{EditStep, RuleEdit, WrittenRules};
use ironwill_rules::TeamId;
use ironwill_syntax::Node;
use ironwill_text::{Diagnostic, Diagnostics};

use crate::tweak::team_keys;
use crate::{Level, Owner, Tweak};

impl Level {
    /// The rules of `team`, or the shared rules, after all their layers.
    pub fn rule_entries(&self, team: Option<TeamId>) -> WrittenRules {
        WrittenRules::parse(&self.merged_text(team))
    }

    fn merged_text(&self, team: Option<TeamId>) -> String {
        let merged = self.merged_rules(team, "");
        merged.map(|merged| merged.text()).unwrap_or_default()
    }

    /// The tweak that makes this level of `base`, if only the rules of the player's team, or those
    /// of all teams, differ.
    pub fn as_tweak_of(&self, base: &Self) -> Option<Tweak> {
        let player = Some(TeamId::PLAYER);
        let edit = Tweak::Rules(
            self.rule_entries(player)
                .edit_from(&base.rule_entries(player)),
        );
        let for_team = Tweak::ForTeam {
            team: base.team_names[TeamId::PLAYER].to_owned(),
            tweak: edit.clone().into(),
        };
        let values = |level: &Self| {
            let teams = level
                .team_names
                .iter()
                .map(|(team, _)| level.merged_rules(Some(team), ""));
            let mut values = Vec::from_iter(teams.flatten().map(|rules| rules.without_origins()));
            values.iter_mut().for_each(|values| values.sort());
            (values, apart_from_rules(level.files.level.tree().root()))
        };
        let wanted = values(self);
        let works = |tweak: &Tweak| {
            base.tweaked(tweak)
                .is_ok_and(|level| values(&level) == wanted)
        };
        [for_team, edit].into_iter().find(works)
    }

    pub(super) fn with_rule_edit(
        &self,
        team: Option<TeamId>,
        edit: &RuleEdit,
    ) -> Result<Self, Diagnostics> {
        let top = [team_keys(team), vec![Key::Field("rules")]].concat();
        let is_shared = |step: &&EditStep| {
            let path = [&top[..], &step.entry().keys()].concat();
            matches!(step, EditStep::Remove(_) | EditStep::Rename(..))
                && self.files.level.value(&path).is_none()
        };
        if let Some(step) = edit.steps.iter().find(is_shared).filter(|_| team.is_some()) {
            let cause = format!("{} is not this team's own", step.entry().name);
            return Err(Diagnostic::of_file(
                self.files.level.name(),
                cause,
                "make the change for all teams",
            )
            .into());
        }
        if let Some(level) = self.by_leaving_out(team, edit, &top) {
            return Ok(level);
        }
        let is_gift = |step: &EditStep| matches!(step, EditStep::Give { .. });
        let mut batches = edit
            .steps
            .chunk_by(|one, next| !is_gift(one) && !is_gift(next));
        batches.try_fold(self.clone(), |level, steps| match steps {
            [
                EditStep::Give {
                    owner: entry,
                    set,
                    name,
                    on,
                },
            ] if let Some(owner) = owner_of(&entry.list, &entry.name) => {
                let level = match &**set {
                    "goals" => level.with_goal(team, &owner, name, *on)?,
                    _ => level.with_action(team, &owner, name, *on)?,
                };
                level.with_source(
                    level
                        .files
                        .level
                        .edited(|text| Some(text.pruned(&top, entry))),
                )
            }
            _ => level.with_steps(steps, &top),
        })
    }

    /// An edit for all teams writes whole lists, and a team's own items would be lost under them.
    pub(super) fn would_replace_own_list(
        &self,
        team: TeamId,
        tweak: &Tweak,
    ) -> Option<Diagnostics> {
        let Tweak::Rules(edit) = tweak else {
            return None;
        };
        let (rules, name) = (self.rule_entries(Some(team)), &self.team_names[team]);
        let is_list = |step: &&EditStep| matches!(step, EditStep::Set(_, _, Some(value)) if value.contains('['));
        let step = edit
            .steps
            .iter()
            .filter(is_list)
            .find(|&step| !rules.reflect(&step.clone().into()))?;
        let cause = format!("{name} has rules of its own for {}", step.entry().name);
        Some(
            Diagnostic::of_file(
                self.files.level.name(),
                cause,
                "make the change for one team at a time",
            )
            .into(),
        )
    }

    fn with_steps(&self, steps: &[EditStep], top: &[Key]) -> Result<Self, Diagnostics> {
        self.with_source(self.files.level.edited(|text| {
            let mut steps = steps.iter();
            steps.try_fold(text.0.to_owned(), |text, step| {
                step.apply_within(&text, top)
            })
        }))
    }

    /// A value that goes back to what the earlier layers give is taken out of the level's text.
    fn by_leaving_out(&self, team: Option<TeamId>, edit: &RuleEdit, top: &[Key]) -> Option<Self> {
        let [EditStep::Set(entry, field, Some(_))] = &edit.steps[..] else {
            return None;
        };
        let path = [top, &entry.keys(), &[Key::Label(field.clone())]].concat();
        self.files
            .level
            .value(&path)
            .filter(|_| !field.starts_with("add_"))?;
        let level = self
            .with_steps(&[EditStep::Set(entry.clone(), field.clone(), None)], top)
            .ok()?;
        level.rule_entries(team).reflect(edit).then_some(level)
    }
}

fn owner_of(list: &str, name: &str) -> Option<Owner> {
    match list {
        "kinds" => Some(Owner::Kind(name.to_owned())),
        "commanders" => Some(Owner::Commander(name.to_owned())),
        _ => None,
    }
}

/// The values of a level's text that are under no `rules`.
fn apart_from_rules(node: Node) -> Vec<String> {
    let inner = node.children().filter(|child| child.label() != "rules");
    let is_leaf = node.children().next().is_none();
    let own = format!(
        "{}: {}",
        node.label(),
        if is_leaf { node.literal() } else { node.word() }
    );
    [own]
        .into_iter()
        .chain(inner.flat_map(apart_from_rules))
        .collect()
}
