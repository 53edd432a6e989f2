//! What is compared where there is no opponent to beat.

use ironwill_mind::{Mistake, did_you_mean};
use ironwill_sim::{Game, Holder, Level, Outcome, TeamId};
use serde::{Deserialize, Serialize};

use crate::Error;

const TIME: &str = "time";
const SURVIVORS: &str = "survivors";
const STOCK: &str = "stock.";

/// A number of the first team's at the end of a game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Figure {
    name: String,
    less_is_better: bool,
}

impl Figure {
    /// `time` to win, `survivors`, `stock.R`, or a variable: the team's, or else the mean of those who have one. More
    /// is better, except of time.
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

    /// Its value, and a merit of which more is better. A game that is not won takes all of `limit`, and is the worse
    /// the sooner it is lost.
    pub(crate) fn read(&self, game: &Game, limit: f64) -> (f64, f64) {
        let seconds = game.tick().seconds();
        let value = match (self.name.as_str(), game.outcome()) {
            (TIME, Outcome::Won) => seconds,
            (TIME, Outcome::Lost) => return (limit, seconds - 2.0 * limit - 1.0),
            (TIME, Outcome::Undecided) => limit,
            (SURVIVORS, _) => {
                game.units().filter(|view| view.is_alive() && view.unit.team == TeamId::PLAYER).count() as f64
            }
            _ => self.stock(game).unwrap_or_else(|| self.variable(game)),
        };
        (value, if self.less_is_better { -value } else { value })
    }

    fn stock(&self, game: &Game) -> Option<f64> {
        let resource = game.level().rules.names.resources.get(self.name.strip_prefix(STOCK)?)?;
        Some(game.teams()[TeamId::PLAYER].stock(resource).into())
    }

    fn variable(&self, game: &Game) -> f64 {
        let team = TeamId::PLAYER;
        let units =
            game.units().filter(|view| view.is_alive() && view.unit.team == team).map(|view| view.unit.id.into());
        let buildings = game.buildings().iter().filter(|(_, building)| building.stands() && building.team == team);
        let squads = game.squads().iter().filter(|squad| squad.team == team).map(|squad| Holder::Squad(squad.id));
        let holders = units.chain(buildings.map(|(id, _)| id.into())).chain(squads).chain([Holder::Team(team)]);
        let readings = holders.flat_map(|holder| game.variables(holder));
        let values =
            Vec::from_iter(readings.filter(|var| var.name.to_lowercase() == self.name).map(|var| f64::from(var.value)));
        values.iter().sum::<f64>() / values.len().max(1) as f64
    }
}
