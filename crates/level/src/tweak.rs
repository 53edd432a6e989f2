//! Tweaks: changes made in the debugger, written into the level's text.

use ironwill_mind::editing::RuleEdit;
use ironwill_mind::{Curve, Id, Key, Rules};
use ironwill_rules::{MindKind, TeamId};
use ironwill_text::{Diagnostic, Diagnostics, Source, quoted};
use serde::{Deserialize, Serialize};

use crate::{Files, Level, Override};

/// The owner of the goals or actions that a tweak changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Owner {
    /// The level entry that creates the unit of this name, and so every unit in its `count`.
    Entry(String),
    /// A kind.
    Kind(String),
    /// A kind of commander.
    Commander(String),
}

/// A change to a level. It refers to things by name, so it can be reapplied to a file that has
/// since been edited.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Tweak {
    /// Sets the weight of a goal.
    Weight {
        whose: MindKind,
        goal: String,
        weight: f32,
    },
    /// Sets the curve of one of a goal's factors, given by its index.
    Curve {
        whose: MindKind,
        goal: String,
        factor: usize,
        curve: Curve,
    },
    /// Adds or removes a goal.
    Goal {
        owner: Owner,
        goal: String,
        on: bool,
    },
    /// Applies a change of weight, curve or cost to one team's own rules.
    ForTeam { team: String, tweak: Box<Tweak> },
    /// Adds or removes an action.
    Action {
        owner: Owner,
        action: String,
        on: bool,
    },
    /// Sets the weight of a cost, given by its index, in the query that finds `target`.
    Cost {
        target: String,
        cost: usize,
        weight: f32,
    },
    /// Any edit of the rules, such as the mind editor makes.
    Rules(RuleEdit),
}

/// How the level of a saved game differs from that level as it was last saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LevelChanges {
    /// A hash of the saved level's text.
    pub base: u64,
    /// `None` if the level was also changed in ways that are not tweaks.
    pub tweaks: Option<Vec<Tweak>>,
}

impl Tweak {
    /// Whether it is an edit of the rules' text, of which several may make up one change.
    pub fn is_rule_edit(&self) -> bool {
        match self {
            Self::ForTeam { tweak, .. } => tweak.is_rule_edit(),
            tweak => matches!(tweak, Self::Rules(_)),
        }
    }

    /// Whether a name means something else after it than before.
    pub fn renames(&self) -> bool {
        match self {
            Self::ForTeam { tweak, .. } => tweak.renames(),
            Self::Rules(edit) => edit.renames(),
            _ => false,
        }
    }

    /// Whether both tweaks set the same value, so that the later one fully replaces the earlier.
    pub fn sets_same_value_as(&self, other: &Self) -> bool {
        match (self, other) {
            (
                Self::Weight { whose, goal, .. },
                Self::Weight {
                    whose: theirs,
                    goal: other,
                    ..
                },
            ) => (whose, goal) == (theirs, other),
            (
                Self::Curve {
                    whose,
                    goal,
                    factor,
                    ..
                },
                Self::Curve {
                    whose: theirs,
                    goal: other,
                    factor: at,
                    ..
                },
            ) => (whose, goal, factor) == (theirs, other, at),
            (
                Self::Goal {
                    owner, goal: name, ..
                },
                Self::Goal {
                    owner: theirs,
                    goal: other,
                    ..
                },
            )
            | (
                Self::Action {
                    owner,
                    action: name,
                    ..
                },
                Self::Action {
                    owner: theirs,
                    action: other,
                    ..
                },
            ) => (owner, name) == (theirs, other),
            (
                Self::Cost { target, cost, .. },
                Self::Cost {
                    target: other,
                    cost: at,
                    ..
                },
            ) => (target, cost) == (other, at),
            (
                Self::ForTeam { team, tweak },
                Self::ForTeam {
                    team: theirs,
                    tweak: other,
                },
            ) => team == theirs && tweak.sets_same_value_as(other),
            (Self::Rules(edit), Self::Rules(other)) => edit.sets_same_field_as(other),
            _ => false,
        }
    }
}

impl Level {
    /// The level with `tweak` written into its own file. Comments and layout are kept.
    pub fn tweaked(&self, tweak: &Tweak) -> Result<Self, Diagnostics> {
        let level = self.tweaked_for(None, tweak)?;
        // A team's own rules would override the tweak, so those may need it too.
        let mut teams = self
            .team_names
            .iter()
            .map(|(team, _)| team)
            .filter(|&team| self.has_own_rules(team));
        teams.try_fold(level, |level, team| {
            if level.reflects(Some(team), tweak) {
                Ok(level)
            } else if let Some(error) = level.would_replace_own_list(team, tweak) {
                Err(error)
            } else {
                level.tweaked_for(Some(team), tweak)
            }
        })
    }

    fn tweaked_for(&self, team: Option<TeamId>, tweak: &Tweak) -> Result<Self, Diagnostics> {
        let level = self.with_written(team, tweak)?;
        if level.reflects(team, tweak) {
            return Ok(level);
        }
        let Tweak::Weight {
            whose,
            goal,
            weight,
        } = tweak
        else {
            return Err(self.overridden_error());
        };
        let path = format!(
            "{}goals.{goal}.weight",
            whose
                .section()
                .map_or(String::new(), |section| format!("{section}."))
        );
        let mut files = level
            .files_with_number_set(team, tweak, &path, *weight)
            .ok_or_else(|| self.overridden_error())?;
        files.overrides = level.files.overrides.clone();
        let level = level.with_files(&files)?;
        if level.reflects(team, tweak) {
            return Ok(level);
        }
        // Command-line flags override the whole level, so this newer change has to be layered over
        // them.
        let name = format!("the live edit of {path}");
        let team = team.map(|team| self.team_names[team].to_owned());
        files
            .overrides
            .retain(|over| over.source.name() != name || over.team != team);
        let source = Source::setting(
            name,
            &[(path, weight.to_string().parse().unwrap_or_default())],
        );
        files.overrides.push(Override { team, source });
        level.with_files(&files)
    }

    /// The level's files without overrides, with the number changed in the `set` that gives it: in
    /// the level or in a tuned file.
    fn files_with_number_set(
        &self,
        team: Option<TeamId>,
        tweak: &Tweak,
        path: &str,
        number: f32,
    ) -> Option<Files> {
        let bare = Files {
            overrides: Vec::new(),
            ..self.files.clone()
        };
        let with_number = |source: &Source, top: Vec<Key>| {
            source.with_pair(
                &[top, vec![Key::Field("set")]].concat(),
                path,
                &number.to_string(),
            )
        };
        let own = with_number(
            &bare.level,
            [team_keys(team), vec![Key::Field("rules")]].concat(),
        );
        let in_level = own.map(|level| Files {
            level,
            ..bare.clone()
        });
        let tuned = bare
            .others
            .iter()
            .filter(|(_, source)| source.has_any_field(&["last"]));
        let in_tuned = tuned.filter_map(|(name, source)| {
            let mut files = bare.clone();
            files
                .others
                .insert(name.clone(), with_number(source, Vec::new())?);
            Some(files)
        });
        let spares_others = |level: &Self| {
            team.is_none() || self.reflects(None, tweak) || !level.reflects(None, tweak)
        };
        let works = |files: &Files| {
            self.with_files(files)
                .is_ok_and(|level| level.reflects(team, tweak) && spares_others(&level))
        };
        [bare.clone()]
            .into_iter()
            .chain(in_level)
            .chain(in_tuned)
            .find(works)
    }

    /// Whether `tweak` is in effect in the rules of `team`, or in the shared rules.
    fn reflects(&self, team: Option<TeamId>, tweak: &Tweak) -> bool {
        let rules = self.rules_or_shared(team);
        let goal_of = |whose: MindKind, name: &str| {
            Some(rules.of(whose).goal(rules.of(whose).goals().get(name)?))
        };
        match tweak {
            Tweak::Weight {
                whose,
                goal,
                weight,
            } => goal_of(*whose, goal).is_none_or(|goal| goal.weight == *weight),
            Tweak::Curve {
                whose,
                goal,
                factor,
                curve,
            } => goal_of(*whose, goal)
                .and_then(|goal| goal.factors().get(*factor))
                .is_none_or(|(_, own)| own == curve),
            Tweak::Cost {
                target,
                cost,
                weight,
            } => {
                let query = rules
                    .mind
                    .vocabulary()
                    .targets
                    .get(target)
                    .and_then(|id| rules.mind.queries[id.index()].as_ref());
                query
                    .and_then(|query| query.costs().get(*cost))
                    .is_none_or(|cost| cost.parameter == *weight)
            }
            Tweak::Goal {
                owner: Owner::Kind(kind),
                goal,
                on,
            } => {
                let both = rules
                    .names
                    .kinds
                    .get(kind)
                    .zip(rules.mind.goals().get(goal));
                both.is_none_or(|(kind, goal)| {
                    rules.kind(kind).repertoire.goals.contains(goal) == *on
                })
            }
            Tweak::Action {
                owner: Owner::Kind(kind),
                action,
                on,
            } => {
                let both = rules
                    .names
                    .kinds
                    .get(kind)
                    .zip(rules.mind.actions().get(action));
                both.is_none_or(|(kind, action)| {
                    rules.kind(kind).repertoire.actions.contains(action) == *on
                })
            }
            Tweak::Rules(edit) => self.rule_entries(team).reflect(edit),
            _ => true,
        }
    }

    pub(super) fn overridden_error(&self) -> Diagnostics {
        let cause =
            "a flag, a `set`, or a file that comes last gives this too, and lies over the level";
        Diagnostic::of_file(
            self.files.level.name(),
            cause,
            "change it there; ironwill rules shows where",
        )
        .into()
    }

    fn with_written(&self, team: Option<TeamId>, tweak: &Tweak) -> Result<Self, Diagnostics> {
        let rules = self.rules_or_shared(team);
        let source = &self.files.level;
        let path = |whose: MindKind, goal: &str, field| goal_field_keys(team, whose, goal, field);
        self.with_source(match tweak {
            Tweak::Weight {
                whose,
                goal,
                weight,
            } => source.with_value(&path(*whose, goal, "weight"), &weight.to_string()),
            Tweak::Curve {
                whose,
                goal,
                factor,
                curve,
            } => {
                let list = path(*whose, goal, "factors");
                let in_place = source.with_value(
                    &[&list[..], &[Key::Index(*factor), Key::Index(1)]].concat(),
                    &format!("{curve:?}"),
                );
                let all = factors_with(rules.of(*whose), goal, *factor, curve);
                // The whole list already includes the factors that this layer had added.
                let added = path(*whose, goal, "add_factors");
                in_place.or_else(|| source.with_value(&list, &all?)?.without(&added))
            }
            Tweak::ForTeam { team, tweak } => match self
                .team_names
                .get(team)
                .filter(|&team| Some(team) != self.nobody)
            {
                Some(team) => return self.tweaked_for(Some(team), tweak),
                None => None,
            },
            Tweak::Rules(edit) => return self.with_rule_edit(team, edit),
            Tweak::Goal { owner, goal, on } => return self.with_goal(team, owner, goal, *on),
            Tweak::Action { owner, action, on } => {
                return self.with_action(team, owner, action, *on);
            }
            Tweak::Cost {
                target,
                cost,
                weight,
            } => self.with_cost(team, target, *cost, *weight),
        })
    }

    /// Writes the full list of costs on the target itself, so that a query which other targets
    /// share is unchanged.
    fn with_cost(
        &self,
        team: Option<TeamId>,
        target: &str,
        changed: usize,
        weight: f32,
    ) -> Option<Source> {
        let rules = self.rules_or_shared(team);
        let query =
            rules.mind.queries[rules.mind.vocabulary().targets.get(target)?.index()].as_ref()?;
        query.costs().get(changed)?;
        let costs = query.costs().iter().enumerate().map(|(index, cost)| {
            format!(
                "({}, {})",
                quoted(&cost.text),
                if index == changed {
                    weight
                } else {
                    cost.parameter
                }
            )
        });
        let find = self
            .written_rules(team)
            .find_with_costs(target, &Vec::from_iter(costs).join(", "))?;
        let inner = [
            Key::Field("rules"),
            Key::Field("targets"),
            Key::Named(target.to_owned()),
            Key::Field("find"),
        ];
        self.files
            .level
            .with_value(&[team_keys(team), inner.into()].concat(), &find)
    }

    /// The names of all units that come from the same level entry as the one called `name`. Empty
    /// for a trained unit.
    pub fn entry_of(&self, name: &str) -> Vec<&str> {
        let entry = self
            .units
            .iter()
            .find(|unit| *unit.name == *name)
            .map(|unit| unit.entry);
        self.units
            .iter()
            .filter(|unit| Some(unit.entry) == entry)
            .map(|unit| &*unit.name)
            .collect()
    }

    pub(crate) fn with_source(&self, source: Option<Source>) -> Result<Self, Diagnostics> {
        let level = source.ok_or_else(|| {
            Diagnostic::of_file(
                self.files.level.name(),
                "what was to be changed is not in the level",
                "make the change in the file",
            )
        })?;
        self.with_files(&Files {
            level,
            ..self.files.clone()
        })
    }
}

/// The path of keys to the struct that has the `rules` field: the team's entry, or the level
/// itself.
pub(super) fn team_keys(team: Option<TeamId>) -> Vec<Key> {
    team.map_or(Vec::new(), |team| {
        vec![Key::Field("teams"), Key::Index(team.index())]
    })
}

/// The path of keys to one `field` of a goal in the level's text.
fn goal_field_keys(
    team: Option<TeamId>,
    whose: MindKind,
    goal: &str,
    field: &'static str,
) -> Vec<Key> {
    let section = whose.section();
    let lists = ["rules"]
        .into_iter()
        .chain(section)
        .chain(["goals"])
        .map(Key::Field);
    team_keys(team)
        .into_iter()
        .chain(lists)
        .chain([Key::Named(goal.to_owned()), Key::Field(field)])
        .collect()
}

/// The text of a goal's whole list of factors, with the curve at index `changed` replaced.
fn factors_with<V>(rules: &Rules<V>, goal: &str, changed: usize, new: &Curve) -> Option<String> {
    let factors = rules
        .goal(rules.goals().get(goal)?)
        .factors()
        .iter()
        .enumerate();
    let written = factors.map(|(index, (measure, curve))| {
        let curve = if index == changed { new } else { curve };
        format!(
            "({}, {curve:?})",
            quoted(&rules.vocabulary().measures[*measure])
        )
    });
    Some(format!("[{}]", written.collect::<Vec<_>>().join(", ")))
}
