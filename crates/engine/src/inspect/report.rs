//! The state of a game as JSON, as `ironwill run --json` prints it.

use std::collections::BTreeMap;

use bevy_math::Vec2;
use ironwill_level::{Building, LevelScore, Outcome};
use ironwill_map::Cell;
use ironwill_mind::{Mind, Rules};
use ironwill_rules::{BuildingId, Holder, ResourceId, TeamId};
use serde::Serialize;

use super::UnitView;
use crate::game::Game;
use crate::state::{Failures, HolderStates, Limit, Squad, Team};

/// A game's state in names and numbers, ready to be serialised. The report is the same on every
/// run.
#[derive(Debug, Serialize)]
pub struct Report<'a> {
    level: &'a str,
    seed: u64,
    outcome: Outcome,
    ticks: u32,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    hash: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    limits: Vec<LimitReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    failures: Vec<FailureReport<'a>>,
    teams: Vec<TeamReport<'a>>,
    deposits: Vec<DepositReport<'a>>,
    buildings: Vec<BuildingReport<'a>>,
    squads: Vec<SquadReport<'a>>,
    units: Vec<UnitReport<'a>>,
}

#[derive(Debug, Serialize)]
struct LimitReport {
    limit: Limit,
    most: usize,
    since: f64,
    what: String,
}

#[derive(Debug, Serialize)]
struct FailureReport<'a> {
    who: String,
    what: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<usize>,
    why: &'a str,
}

#[derive(Debug, Serialize)]
struct TeamReport<'a> {
    name: &'a str,
    stock: BTreeMap<&'a str, u32>,
    security: f64,
    need: BTreeMap<&'a str, f64>,
    wants: BTreeMap<&'a str, u32>,
    caution: f64,
    commander: Option<CommanderReport<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    upgrades: Vec<&'a str>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    vars: BTreeMap<&'a str, f64>,
}

#[derive(Debug, Serialize)]
struct CommanderReport<'a> {
    kind: &'a str,
    goal: Option<&'a str>,
    plan: Vec<&'a str>,
}

#[derive(Debug, Serialize)]
struct DepositReport<'a> {
    resource: &'a str,
    at: Cell,
    amount: u32,
}

#[derive(Debug, Serialize)]
struct BuildingReport<'a> {
    kind: &'a str,
    team: &'a str,
    at: Cell,
    built: bool,
    health: u32,
    needs: BTreeMap<&'a str, u32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    holds: BTreeMap<&'a str, u32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    vars: BTreeMap<&'a str, f64>,
}

#[derive(Debug, Serialize)]
struct SquadReport<'a> {
    name: &'a str,
    team: &'a str,
    members: Vec<&'a str>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    vars: BTreeMap<&'a str, f64>,
    goal: Option<&'a str>,
    plan: Vec<&'a str>,
}

#[derive(Debug, Serialize)]
struct UnitReport<'a> {
    name: &'a str,
    kind: &'a str,
    team: &'a str,
    squad: Option<&'a str>,
    alive: bool,
    health: u32,
    at: [f64; 2],
    walked: f64,
    carrying: BTreeMap<&'a str, u32>,
    goal: Option<&'a str>,
    plan: Vec<&'a str>,
    ranking: Vec<RankReport<'a>>,
    order: Option<&'a str>,
    refusal: Option<String>,
    agent: Option<&'a str>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    vars: BTreeMap<&'a str, f64>,
}

#[derive(Debug, Serialize)]
struct RankReport<'a> {
    goal: &'a str,
    score: f64,
}

pub(crate) fn rounded(value: impl Into<f64>) -> f64 {
    (value.into() * 1000.0).round() / 1000.0 + 0.0
}

pub(crate) fn position(at: Vec2) -> [f64; 2] {
    [rounded(at.x), rounded(at.y)]
}

/// Any remaining health shows as at least 1, and any damage as at most 99.
fn percent(health: f32) -> u32 {
    if health > 0.0 && health < 1.0 {
        ((health * 100.0).round() as u32).clamp(1, 99)
    } else {
        health as u32 * 100
    }
}

fn goal_and_plan<'a, V>(mind: &Mind, rules: &'a Rules<V>) -> (Option<&'a str>, Vec<&'a str>) {
    let steps_left = mind.plan()[mind.steps_done()..]
        .iter()
        .map(|&step| &rules.actions()[step]);
    (
        mind.goal().map(|goal| &rules.goals()[goal]),
        steps_left.collect(),
    )
}

impl Game {
    /// The level's score, once it is won: seconds, for [`LevelScore::Time`].
    pub fn score(&self) -> Option<f64> {
        self.level()
            .score
            .filter(|_| self.outcome() == Outcome::Won)
            .map(|LevelScore::Time| rounded(self.tick().seconds()))
    }

    /// Reports the game's current state, for programs to read.
    pub fn report(&self) -> Report<'_> {
        let level = self.level();
        let names = &level.rules.names;
        let deposits = self.deposits().iter().map(|(_, deposit)| DepositReport {
            resource: &names.resources[deposit.resource],
            at: deposit.at,
            amount: deposit.amount,
        });
        Report {
            level: &level.name,
            seed: self.seed(),
            outcome: self.outcome(),
            ticks: self.tick().0,
            seconds: rounded(self.tick().seconds()),
            score: self.score(),
            hash: format!("{:016x}", self.hash()),
            limits: self.report_limits(),
            failures: self.report_failures(),
            teams: self
                .teams()
                .iter()
                .map(|(id, team)| self.report_team(id, team))
                .collect(),
            deposits: deposits.collect(),
            buildings: self
                .buildings()
                .iter()
                .map(|(id, building)| self.report_building(id, building))
                .collect(),
            squads: self
                .squads()
                .iter()
                .map(|squad| self.report_squad(squad))
                .collect(),
            units: self.units().map(|view| self.report_unit(view)).collect(),
        }
    }

    fn report_team(&self, id: TeamId, team: &Team) -> TeamReport<'_> {
        let level = self.level();
        let names = &level.rules.names;
        // A resource that a team could have is listed even while it has none.
        let in_play = |id: ResourceId| level.deposits.iter().any(|deposit| deposit.resource == id);
        let listed = names.resources.iter().filter(|&(id, _)| {
            in_play(id) || team.want(id).is_some() || team.stock.iter().any(|held| held.0 == id)
        });
        TeamReport {
            name: &level.team_names[id],
            stock: listed.map(|(id, name)| (name, team.stock(id))).collect(),
            security: rounded(team.security),
            wants: team
                .wants
                .iter()
                .map(|&(id, amount)| (&names.resources[id], amount))
                .collect(),
            caution: rounded(team.caution),
            vars: self.report_vars(Holder::Team(id)),
            upgrades: names
                .upgrades
                .iter()
                .filter(|&(id, _)| team.has_upgrade(id))
                .map(|(_, name)| name)
                .collect(),
            commander: self
                .commanders()
                .iter()
                .find(|commander| commander.team == id)
                .map(|commander| {
                    let (goal, plan) = goal_and_plan(&commander.mind, &level.rules.command);
                    CommanderReport {
                        kind: &names.commanders[commander.kind],
                        goal,
                        plan,
                    }
                }),
            need: team
                .wants
                .iter()
                .map(|&(id, _)| (&names.resources[id], rounded(team.need(id))))
                .collect(),
        }
    }

    fn report_building(&self, id: BuildingId, building: &Building) -> BuildingReport<'_> {
        let level = self.level();
        let names = &level.rules.names;
        let goods = self.world().resource::<HolderStates>().goods(id.into());
        BuildingReport {
            vars: self.report_vars(id.into()),
            holds: goods
                .iter()
                .map(|&(id, amount)| (&names.resources[id], amount))
                .collect(),
            kind: &names.buildings[building.kind],
            team: &level.team_names[building.team],
            at: building.at,
            built: building.is_built(),
            health: percent(building.health),
            needs: building
                .needs
                .iter()
                .map(|&(id, amount)| (&names.resources[id], amount))
                .collect(),
        }
    }

    fn report_squad<'a>(&'a self, squad: &'a Squad) -> SquadReport<'a> {
        let level = self.level();
        let living = squad
            .members
            .iter()
            .filter_map(|&id| self.unit(id).filter(UnitView::is_alive));
        let (goal, plan) = goal_and_plan(&squad.mind, &level.rules.squads);
        SquadReport {
            name: &squad.name,
            vars: self.report_vars(Holder::Squad(squad.id)),
            team: &level.team_names[squad.team],
            members: living.map(|view| &*view.unit.name).collect(),
            goal,
            plan,
        }
    }

    fn report_limits(&self) -> Vec<LimitReport> {
        let report = |&(limit, since): &(Limit, ironwill_rules::Tick)| LimitReport {
            limit,
            most: limit.max_count(),
            since: rounded(since.seconds()),
            what: limit.to_string(),
        };
        self.limits_reached().iter().map(report).collect()
    }

    fn report_failures(&self) -> Vec<FailureReport<'_>> {
        let name = |holder: Holder| match holder {
            Holder::Thing(thing) => self.describe(thing),
            Holder::Squad(id) => self
                .squad(id)
                .map_or("a squad", |squad| &squad.name)
                .to_owned(),
            Holder::Team(id) => self.level().team_names[id].to_owned(),
        };
        let told = self.world().resource::<Failures>().reported.iter();
        told.map(|(holder, what, why)| FailureReport {
            who: name(*holder),
            what: what.name().0,
            number: what.name().1,
            why,
        })
        .collect()
    }

    fn report_vars(&self, of: Holder) -> BTreeMap<&str, f64> {
        self.variables(of)
            .into_iter()
            .map(|variable| (variable.name, rounded(variable.value)))
            .collect()
    }

    fn report_unit<'a>(&'a self, view: UnitView<'a>) -> UnitReport<'a> {
        let level = self.level();
        let names = &level.rules.names;
        UnitReport {
            name: &view.unit.name,
            kind: &names.kinds[view.unit.kind],
            team: &level.team_names[view.unit.team],
            squad: view.squad().map(|squad| &*squad.name),
            alive: view.is_alive(),
            health: percent(view.body.health),
            at: position(view.body.at),
            walked: rounded(view.body.walked),
            carrying: view
                .carried()
                .into_iter()
                .map(|(id, amount)| (&names.resources[id], amount))
                .collect(),
            goal: view.goal(),
            plan: view.steps_left().collect(),
            ranking: view
                .ranking()
                .into_iter()
                .map(|(goal, score)| RankReport {
                    goal,
                    score: rounded(score),
                })
                .collect(),
            agent: view
                .board
                .agent_control()
                .map(|agent_control| agent_control.agent.as_str()),
            order: view.order(),
            vars: self.report_vars(view.unit.id.into()),
            refusal: view.refusal(),
        }
    }
}
