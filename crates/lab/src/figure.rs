//! What is compared where there is no opponent to beat.

use std::collections::BTreeMap;

use ironwill_mind::{Mistake, did_you_mean};
use ironwill_sim::{Game, Holder, Level, Outcome, TeamId, VarScope};
use serde::{Deserialize, Serialize};

use crate::Error;

const TIME: &str = "time";
const SURVIVORS: &str = "survivors";
const STOCK: &str = "stock.";

/// The merit of a game in which nobody is left to have the variable, less the time for which somebody was. It is
/// below all that a variable can be.
const WIPED_OUT: f64 = -4e9;

/// A number of the first team's at the end of a game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Figure {
    name: String,
    less_is_better: bool,
}

impl Figure {
    /// `time` to win, `survivors`, `stock.R`, or a variable: the team's, or else the mean of all who have had
    /// one, with the dead as they last were. More is better, except of time.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_lowercase(), less_is_better: name.eq_ignore_ascii_case(TIME) }
    }

    /// The same figure, of which less is better.
    pub fn lower(self) -> Self {
        Self { less_is_better: true, ..self }
    }

    /// What it is called.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn check(&self, level: &Level) -> Result<(), Error> {
        let names = &level.rules.names;
        let stocks = names.resources.iter().map(|(_, name)| format!("{STOCK}{name}"));
        let vars = names.vars.iter().map(|(_, name)| name.to_owned());
        let known = Vec::from_iter([TIME, SURVIVORS].map(String::from).into_iter().chain(vars).chain(stocks));
        if known.iter().any(|name| name.to_lowercase() == self.name) {
            return Ok(());
        }
        let fix = did_you_mean(&self.name, known.iter().map(String::as_str));
        Err(Mistake::new(format!("{} has no figure {:?}", level.files.level.name(), self.name), fix).into())
    }
}

/// Follows a figure through one game.
pub(crate) struct Reader<'a> {
    figure: &'a Figure,
    /// The latest value of the variable for each who has had it.
    values: BTreeMap<Holder, f64>,
    /// How many of those are still there, and the last time at which any was.
    left: usize,
    lasted: f64,
}

/// What a game comes to.
pub(crate) struct Sample {
    /// `None` for a variable that nobody has had.
    pub value: Option<f64>,
    /// More is better.
    pub merit: f64,
    /// How many are left who have the variable, if it is one of units, squads or buildings.
    pub left: Option<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(figure: &'a Figure, game: &Game) -> Self {
        let mut reader = Self { figure, values: BTreeMap::new(), left: 0, lasted: 0.0 };
        reader.note(game);
        reader
    }

    fn scope(&self, game: &Game) -> Option<VarScope> {
        let rules = &game.level().rules;
        let is_variable = ![TIME, SURVIVORS].contains(&self.figure.name.as_str());
        Some(rules.variable(rules.names.vars.get(&self.figure.name).filter(|_| is_variable)?).of)
    }

    /// Call it after every tick, since a variable goes with whoever had it.
    pub fn note(&mut self, game: &Game) {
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
            Some(VarScope::Squad) => {
                game.squads().iter().filter(|squad| squad.team == team).map(|squad| Holder::Squad(squad.id)).collect()
            }
            Some(_) => vec![Holder::Team(team)],
        };
        let name = game.level().rules.names.vars.get(&self.figure.name).map(|var| &game.level().rules.names.vars[var]);
        self.left = 0;
        for holder in holders {
            if let Some(var) = game.variables(holder).iter().find(|var| Some(var.name) == name) {
                self.values.insert(holder, var.value.into());
                self.left += 1;
                self.lasted = game.tick().seconds();
            }
        }
    }

    /// A game that is not won takes all of `limit`, and is the worse the sooner it is lost.
    pub fn finish(self, game: &Game, limit: f64) -> Sample {
        let seconds = game.tick().seconds();
        let name = self.figure.name.as_str();
        let stock = name.strip_prefix(STOCK).and_then(|name| game.level().rules.names.resources.get(name));
        let value = match (name, game.outcome(), stock) {
            (TIME, Outcome::Won, _) => Some(seconds),
            (TIME, ..) => Some(limit),
            (SURVIVORS, ..) => {
                Some(game.units().filter(|view| view.is_alive() && view.unit.team == TeamId::PLAYER).count() as f64)
            }
            (.., Some(resource)) => Some(game.teams()[TeamId::PLAYER].stock(resource).into()),
            _ => (!self.values.is_empty()).then(|| self.values.values().sum::<f64>() / self.values.len() as f64),
        };
        let scope = self.scope(game).filter(|&scope| scope != VarScope::Team);
        // Squads break up when their members part, which is no loss.
        let is_wiped_out = self.left == 0 && scope.is_some_and(|scope| scope != VarScope::Squad);
        let merit = match value.filter(|_| !is_wiped_out) {
            _ if name == TIME && game.outcome() == Outcome::Lost => seconds - 2.0 * limit - 1.0,
            Some(value) if self.figure.less_is_better => -value,
            Some(value) => value,
            None => WIPED_OUT + self.lasted,
        };
        Sample { value, merit, left: scope.map(|_| self.left) }
    }
}
