//! What a level tells its player: the ways to win and lose, and what its triggers say.

use ironwill_level::{Condition, Controls, HolderSelector, Outcome};
use ironwill_map::Cell;
use ironwill_rules::{TeamId, Tick, UnitId};

use crate::game::Game;
use crate::state::TriggerState;
use crate::tick::{compared_values, count_owned, holds, total};

/// Something that wins or loses the level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Objective {
    /// The outcome that the objective leads to, for the first team.
    pub outcome: Outcome,
    /// The objective in words for the player.
    pub words: String,
    /// Whether the objective's condition holds now.
    pub holds: bool,
}

/// A message that a trigger has shown.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Message<'a> {
    /// The tick at which the trigger fired.
    pub tick: Tick,
    /// The message's text.
    pub text: &'a str,
    /// A cell that the message points out.
    pub mark: Option<Cell>,
    /// Whether the game should pause for the player to read the message.
    pub pause: bool,
    /// The trigger's position in the level's list.
    trigger: usize,
}

impl Game {
    /// The level's `win` and `lose`, each condition by itself, and then each team's own way to win.
    pub fn objectives(&self) -> Vec<Objective> {
        let level = self.level();
        let single = [(Outcome::Won, &level.win), (Outcome::Lost, &level.lose)]
            .into_iter()
            .flat_map(|(outcome, list)| {
                list.iter().map(move |condition| Objective {
                    outcome,
                    words: self.words(condition, TeamId::PLAYER),
                    holds: holds(self.world(), condition, TeamId::PLAYER),
                })
            });
        let own = level
            .team_names
            .iter()
            .zip(&level.teams)
            .filter(|(_, setup)| !setup.win.is_empty());
        let own = own.map(|((team, _), setup)| Objective {
            outcome: if level.are_enemies(team, TeamId::PLAYER) {
                Outcome::Lost
            } else {
                Outcome::Won
            },
            words: setup
                .win
                .iter()
                .map(|condition| self.words(condition, team))
                .collect::<Vec<_>>()
                .join(", and "),
            holds: setup
                .win
                .iter()
                .all(|condition| holds(self.world(), condition, team)),
        });
        single.chain(own).collect()
    }

    /// The totals of the two sides, if the level is won by outscoring another.
    pub fn scores(&self) -> Option<[f32; 2]> {
        let mut conditions = self.level().win.iter();
        conditions.find_map(|condition| self.scores_in(condition, TeamId::PLAYER))
    }

    fn scores_in(&self, condition: &Condition, team: TeamId) -> Option<[f32; 2]> {
        let rounded = |side| (total(self.world(), side, team) * 10.0).floor() / 10.0;
        match condition {
            Condition::Outscores(sides) => Some(sides.each_ref().map(rounded)),
            Condition::Titled(_, inner) => self.scores_in(inner, team),
            _ => None,
        }
    }

    /// What the level's triggers have said so far, earliest first.
    pub fn messages(&self) -> Vec<Message<'_>> {
        let fired = self
            .level()
            .triggers
            .iter()
            .zip(&self.world().resource::<TriggerState>().fired);
        let mut messages: Vec<Message> = fired
            .enumerate()
            .filter_map(|(index, (trigger, fired))| {
                Some(Message {
                    tick: (*fired)?,
                    text: trigger.say.as_ref()?,
                    mark: trigger.mark,
                    pause: trigger.pause,
                    trigger: index,
                })
            })
            .collect();
        messages.sort_by_key(|message| message.tick);
        messages
    }

    /// The living units that `message` speaks of, which are its trigger's `who`.
    pub fn subjects_of(&self, message: &Message) -> Vec<UnitId> {
        let trigger = self.level().triggers.get(message.trigger);
        let Some(HolderSelector::Units(who)) = trigger.map(|trigger| &trigger.who) else {
            return Vec::new();
        };
        let living = self
            .units()
            .filter(|view| view.is_alive() && view.unit.is_among(who));
        living.map(|view| view.unit.id).collect()
    }

    /// Whether the window shows `controls` by now.
    pub fn has_introduced(&self, controls: Controls) -> bool {
        let fired = &self.world().resource::<TriggerState>().fired;
        let mut triggers = self.level().triggers.iter().zip(fired);
        !self.level().hides.contains(&controls)
            || triggers.any(|(trigger, fired)| fired.is_some() && trigger.shows.contains(&controls))
    }

    /// Whether the level's solution is playing.
    pub fn is_solving(&self) -> bool {
        self.world().resource::<TriggerState>().solving
    }

    fn words(&self, condition: &Condition, team: TeamId) -> String {
        let level = self.level();
        let names = &level.rules.names;
        let goals = level.rules.mind.goals();
        let name = &level.team_names[team];
        let is_player = team == TeamId::PLAYER;
        let verb = |verb: &str, does: &str| {
            if is_player {
                verb.to_owned()
            } else {
                format!("{name} {does}")
            }
        };
        let have = verb("have", "has");
        let whose = if is_player {
            "your".to_owned()
        } else {
            format!("{name}'s")
        };
        match condition {
            Condition::Stock(id, amount) => {
                format!(
                    "{have} {amount} {}{}",
                    &names.resources[*id],
                    self.progress(condition, team)
                )
            }
            Condition::Have(sort, least) => {
                format!(
                    "{have} {least} × {}{}",
                    names.name_of(*sort),
                    self.progress(condition, team)
                )
            }
            Condition::Wants(id, amount) => format!(
                "{} {amount} {}",
                verb("want", "wants"),
                &names.resources[*id]
            ),
            Condition::CautionAbove(caution) => format!("{whose} caution is above {caution}"),
            Condition::Lasted(time) => format!("the clock reaches {time}"),
            Condition::Built(kind) => {
                format!("{} a {}", verb("build", "builds"), &names.buildings[*kind])
            }
            Condition::Eliminate(other) => {
                format!("nothing is left of {}", &level.team_names[*other])
            }
            Condition::Lost(sort) => format!("{whose} last {} falls", names.name_of(*sort)),
            Condition::Sees(other) => {
                format!("{} {}", verb("find", "finds"), &level.team_names[*other])
            }
            Condition::Near(who, cell, _) => format!("{} gets to {cell}", who.name),
            Condition::Dead(who) => format!("{} is dead", who.name),
            Condition::Pursues(who, goal) => format!("{} takes up {}", who.name, &goals[*goal]),
            Condition::HasGoal(who, goal) => format!("{} has the goal {}", who.name, &goals[*goal]),
            Condition::Compare(comparison) => {
                let [whom, measure] = &comparison.texts;
                let relation = if comparison.at_least {
                    "reaches"
                } else {
                    "falls below"
                };
                format!(
                    "{whom}'s {measure} {relation} {}{}",
                    comparison.bound,
                    self.progress(condition, team)
                )
            }
            Condition::Outscores(sides) => {
                let [[who, measure], [other, _]] = [&sides[0].texts, &sides[1].texts];
                format!(
                    "{who} has more {measure} than {other}{}",
                    self.progress(condition, team)
                )
            }
            Condition::After(..) => "the time has come".to_owned(),
            Condition::Of(other, inner) => self.words(inner, *other),
            Condition::Not(inner) => format!("not: {}", self.words(inner, team)),
            Condition::Any(choices) => choices
                .iter()
                .map(|choice| self.words(choice, team))
                .collect::<Vec<_>>()
                .join(", or "),
            Condition::Titled(title, inner) => format!("{title}{}", self.progress(inner, team)),
        }
    }

    fn progress(&self, condition: &Condition, team: TeamId) -> String {
        match *condition {
            Condition::Stock(id, _) => format!(" ({} now)", self.teams()[team].stock(id)),
            Condition::Compare(ref comparison) => {
                let nearest = compared_values(self.world(), comparison, team)
                    .into_iter()
                    .reduce(if comparison.at_least {
                        f32::max
                    } else {
                        f32::min
                    });
                nearest
                    .map(|value| format!(" ({} now)", (value * 10.0).floor() / 10.0))
                    .unwrap_or_default()
            }
            Condition::Outscores(_) => self
                .scores_in(condition, team)
                .map(|[own, other]| format!(" ({own} to {other})"))
                .unwrap_or_default(),
            Condition::Have(sort, _) => format!(" ({} now)", count_owned(self.world(), sort, team)),
            _ => String::new(),
        }
    }
}
