//! Figures: the metrics by which rules are compared when there is no opponent to beat.

use std::collections::BTreeMap;

use ironwill_engine::Game;
use ironwill_level::{Level, Outcome};
use ironwill_mind::{Mistake, did_you_mean};
use ironwill_rules::{Holder, TeamId, VarScope};
use serde::{Deserialize, Serialize};

use crate::Error;

const TIME: &str = "time";
const SURVIVORS: &str = "survivors";
const STOCK: &str = "stock.";

/// The base fitness of a game in which no holder of the variable survives. The time for which one
/// did is added to it. The sum is below any value that a variable can have.
const WIPED_OUT: f64 = -4e9;

/// A metric of the first team, taken at the end of a game, as `--figure` names it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Figure {
    name: String,
    less_is_better: bool,
}

impl Figure {
    /// `name` is `time` to win, `survivors`, `stock.R`, or a variable. A variable is the team's
    /// own, or else the mean over all its holders, with the dead at their last value. More is
    /// better, except for time.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_lowercase(),
            less_is_better: name.eq_ignore_ascii_case(TIME),
        }
    }

    /// The same figure, but with lower values counting as better.
    pub fn lower(self) -> Self {
        Self {
            less_is_better: true,
            ..self
        }
    }

    /// The figure's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn check(&self, level: &Level) -> Result<(), Error> {
        let names = &level.rules.names;
        let stocks = names
            .resources
            .iter()
            .map(|(_, name)| format!("{STOCK}{name}"));
        let vars = names.vars.iter().map(|(_, name)| name.to_owned());
        let known = Vec::from_iter(
            [TIME, SURVIVORS]
                .map(String::from)
                .into_iter()
                .chain(vars)
                .chain(stocks),
        );
        if known.iter().any(|name| name.to_lowercase() == self.name) {
            return Ok(());
        }
        let fix = did_you_mean(&self.name, known.iter().map(String::as_str));
        Err(Mistake::new(
            format!("{} has no figure {:?}", level.files.level.name(), self.name),
            fix,
        )
        .into())
    }
}

/// Tracks a figure through one game.
pub(crate) struct FigureTracker<'a> {
    figure: &'a Figure,
    /// The variable's latest value for each holder that has had it.
    values: BTreeMap<Holder, f64>,
    /// How many of those holders are left.
    left: usize,
    /// The last time at which any holder was left, in seconds.
    last_alive: f64,
}

/// A figure at the end of a game.
pub(crate) struct FigureResult {
    /// `None` for a variable that nobody has had.
    pub value: Option<f64>,
    /// The value to optimise. More is better.
    pub fitness: f64,
    /// How many holders of the variable are left, if it belongs to units, squads or buildings.
    pub left: Option<usize>,
}

impl<'a> FigureTracker<'a> {
    pub fn new(figure: &'a Figure, game: &Game) -> Self {
        let mut tracker = Self {
            figure,
            values: BTreeMap::new(),
            left: 0,
            last_alive: 0.0,
        };
        tracker.update(game);
        tracker
    }

    fn scope(&self, game: &Game) -> Option<VarScope> {
        let rules = &game.level().rules;
        let is_variable = ![TIME, SURVIVORS].contains(&self.figure.name.as_str());
        Some(
            rules
                .variable(
                    rules
                        .names
                        .vars
                        .get(&self.figure.name)
                        .filter(|_| is_variable)?,
                )
                .of,
        )
    }

    /// Call this after every tick, since a variable disappears with its holder.
    pub fn update(&mut self, game: &Game) {
        let team = TeamId::PLAYER;
        let holders: Vec<Holder> = match self.scope(game) {
            None => return,
            Some(VarScope::Unit) => game
                .units()
                .filter(|view| view.is_alive() && view.unit.team == team)
                .map(|view| view.unit.id.into())
                .collect(),
            Some(VarScope::Building) => game
                .buildings()
                .iter()
                .filter(|(_, own)| own.stands() && own.team == team)
                .map(|(id, _)| id.into())
                .collect(),
            Some(VarScope::Squad) => game
                .squads()
                .iter()
                .filter(|squad| squad.team == team)
                .map(|squad| Holder::Squad(squad.id))
                .collect(),
            Some(_) => vec![Holder::Team(team)],
        };
        let name = game
            .level()
            .rules
            .names
            .vars
            .get(&self.figure.name)
            .map(|var| &game.level().rules.names.vars[var]);
        self.left = 0;
        for holder in holders {
            if let Some(var) = game
                .variables(holder)
                .iter()
                .find(|var| Some(var.name) == name)
            {
                self.values.insert(holder, var.value.into());
                self.left += 1;
                self.last_alive = game.tick().seconds();
            }
        }
    }

    /// A game that is not won counts as taking all of `limit`, and a loss is worse the sooner it
    /// comes.
    pub fn finish(self, game: &Game, limit: f64) -> FigureResult {
        let seconds = game.tick().seconds();
        let name = self.figure.name.as_str();
        let stock = name
            .strip_prefix(STOCK)
            .and_then(|name| game.level().rules.names.resources.get(name));
        let value = match (name, game.outcome(), stock) {
            (TIME, Outcome::Won, _) => Some(seconds),
            (TIME, ..) => Some(limit),
            (SURVIVORS, ..) => Some(
                game.units()
                    .filter(|view| view.is_alive() && view.unit.team == TeamId::PLAYER)
                    .count() as f64,
            ),
            (.., Some(resource)) => Some(game.teams()[TeamId::PLAYER].stock(resource).into()),
            _ => (!self.values.is_empty())
                .then(|| self.values.values().sum::<f64>() / self.values.len() as f64),
        };
        let scope = self.scope(game).filter(|&scope| scope != VarScope::Team);
        // A squad dissolves when its members separate, which is not a loss.
        let is_wiped_out = self.left == 0 && scope.is_some_and(|scope| scope != VarScope::Squad);
        let fitness = match value.filter(|_| !is_wiped_out) {
            _ if name == TIME && game.outcome() == Outcome::Lost => seconds - 2.0 * limit - 1.0,
            Some(value) if self.figure.less_is_better => -value,
            Some(value) => value,
            None => WIPED_OUT + self.last_alive,
        };
        FigureResult {
            value,
            fitness,
            left: scope.map(|_| self.left),
        }
    }
}
