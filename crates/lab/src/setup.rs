//! From levels and two sets of changes to a trial.

use std::num::NonZeroU64;
use std::path::Path;
use std::sync::Arc;

use ironwill_sim::{Game, GameBuilder, Level, TeamId};

use crate::change::playing_teams;
use crate::trial::Side;
use crate::{Change, Error, Figure, Matchup, Recipe, Trial};

/// A game of a level that is not over by then is a draw.
pub(crate) const USUAL_SECONDS: f64 = 900.0;

/// A level, or a sort of generated map.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scenario {
    /// What it is called on the command line.
    pub name: String,
    /// The level, or one of the maps.
    pub level: Arc<Level>,
    /// What makes a map for each seed, if it is generated.
    pub recipe: Option<Recipe>,
}

impl Scenario {
    /// A level file, a built-in level, or a name such as `random:rivers`, for which `seed` picks the map.
    pub fn open(builder: &GameBuilder, name: &Path, seed: u64) -> Result<Self, Error> {
        let text = name.display().to_string();
        let recipe = text.strip_prefix(Recipe::PREFIX).map(str::parse::<Recipe>).transpose()?;
        let level = recipe.map_or_else(|| builder.open(name), |recipe| builder.parse(recipe.source(seed)))?;
        Ok(Self { name: text, level: level.into(), recipe })
    }

    /// A level that is loaded already.
    pub fn of(level: Arc<Level>) -> Self {
        Self { name: level.files.level.name().to_owned(), level, recipe: None }
    }

    /// Whether some enemy of the first team has something on the map from the start.
    pub fn has_opponent(&self) -> bool {
        let game = Game::new(self.level.clone(), 0);
        let buildings = game.buildings().iter().map(|(_, building)| building.team);
        game.units()
            .map(|view| view.unit.team)
            .chain(buildings)
            .any(|team| self.level.are_enemies(team, TeamId::PLAYER))
    }
}

/// What both sets of rules are tried under.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// Where they play, by turns.
    pub scenarios: Vec<Scenario>,
    /// What holds in every game.
    pub common: Vec<Change>,
    /// With one, each set of rules plays the first side alone, and this is compared.
    pub figure: Option<Figure>,
    /// The seed of the first pair at each venue.
    pub first_seed: u64,
    /// How many seeds from that one on may be played, if not any number.
    pub seeds: Option<NonZeroU64>,
    /// When a game is broken off, unless that is left to the venue.
    pub seconds: Option<f64>,
    /// Whether a level's `solution` plays for its first team.
    pub solves: bool,
}

impl Setup {
    /// A match from seed 1 on. If some venue has no opponent, it is a race: the figure is the time to win.
    pub fn new(scenarios: Vec<Scenario>) -> Self {
        let figure = (!scenarios.iter().all(Scenario::has_opponent)).then(|| Figure::new("time"));
        Self { scenarios, common: Vec::new(), figure, first_seed: 1, seeds: None, seconds: None, solves: false }
    }

    /// The level's rules with the changes `a`, against them with the changes `b`.
    pub fn trial(&self, a: &[Change], b: &[Change]) -> Result<Trial, Error> {
        let table = |scenario: &Scenario| {
            let plain =
                self.figure.is_none().then(|| Change::apply(&self.changes(scenario, &[], &[]), &scenario.level));
            // What holds for all may need what a side defines.
            let plain = plain.and_then(Result::ok);
            let seat = |first, second, a_is_first| {
                let changes = self.changes(scenario, first, if self.figure.is_some() { &[] } else { second });
                let level = Change::apply(&changes, &scenario.level)?;
                self.figure.iter().try_for_each(|figure| figure.check(&level))?;
                if let Some(resource) = plain.as_ref().and_then(|plain| level.changed_resource(plain)) {
                    return Err(Error::Request(format!(
                        "one side changes the resource {resource:?}, but its deposits are both sides', so neither gains by it; compare them by a --figure, or change it for both"
                    )));
                }
                Ok::<_, Error>(Side::new(level, a_is_first, changes.iter().flat_map(Change::flag).collect()))
            };
            Ok(Matchup {
                name: scenario.name.clone(),
                seatings: [seat(a, b, true)?, seat(b, a, false)?],
                recipe: scenario.recipe,
                first_seed: self.first_seed,
                seeds: self.seeds,
                seconds: self.seconds.or(scenario.recipe.map(Recipe::seconds)).unwrap_or(USUAL_SECONDS),
            })
        };
        let tables = self.scenarios.iter().map(table).collect::<Result<_, Error>>()?;
        Ok(Trial { tables, figure: self.figure.clone(), solves: self.solves })
    }

    /// Whether `a` and `b` come to the same, as they do where what holds for all covers their differences.
    pub fn has_same_rules(&self, a: &[Change], b: &[Change]) -> bool {
        let as_played = |scenario: &Scenario, changes: &[Change]| {
            let level = Change::apply(&self.changes(scenario, changes, &[]), &scenario.level).ok()?;
            let commander =
                level.commander_of(TeamId::PLAYER).map(|kind| level.rules.names.commanders[kind].to_owned());
            let values = level.merged_rules(Some(TeamId::PLAYER), "").ok()?.values().into_iter();
            Some((commander, Vec::from_iter(values.map(|value| (value.path, value.value)))))
        };
        self.scenarios
            .iter()
            .all(|scenario| as_played(scenario, a).is_some_and(|own| Some(own) == as_played(scenario, b)))
    }

    /// Each venue's level with `changes` for its first side.
    pub fn levels(&self, changes: &[Change]) -> Result<Vec<Level>, Error> {
        self.scenarios
            .iter()
            .map(|scenario| Change::apply(&self.changes(scenario, changes, &[]), &scenario.level))
            .collect()
    }

    fn changes(&self, scenario: &Scenario, first: &[Change], second: &[Change]) -> Vec<Change> {
        let level = &scenario.level;
        let teams = playing_teams(level);
        // In a skirmish, the player's place is taken by a commander like the opponent's.
        let opponent =
            teams.iter().find_map(|&team| level.commander_of(team).filter(|_| level.are_enemies(team, TeamId::PLAYER)));
        let stand_in = opponent.filter(|_| level.commander_of(TeamId::PLAYER).is_none() && !self.solves);
        let stand_in = stand_in.map(|kind| {
            Change::commander(&level.rules.names.commanders[kind]).for_team(&level.team_names[TeamId::PLAYER])
        });
        let of_team = |team: TeamId| {
            let own = if level.are_allies(team, TeamId::PLAYER) { first } else { second };
            own.iter().map(move |change| change.clone().for_team(&level.team_names[team]))
        };
        stand_in.into_iter().chain(self.common.iter().cloned()).chain(teams.into_iter().flat_map(of_team)).collect()
    }
}
