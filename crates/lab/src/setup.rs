//! Building a trial from levels and two sets of changes.

use std::num::NonZeroU64;
use std::path::Path;
use std::sync::Arc;

use ironwill_engine::{Game, GameBuilder};
use ironwill_level::Level;
use ironwill_rules::TeamId;

use crate::change::playing_teams;
use crate::trial::Side;
use crate::{Error, Figure, MapRecipe, Matchup, RuleChange, Trial};

/// A game of a level that is not over after this many seconds is a draw.
pub(crate) const DEFAULT_SECONDS: f64 = 900.0;

/// A level, or a kind of generated map.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scenario {
    /// The scenario's name on the command line.
    pub name: String,
    /// The level, or one of the generated maps.
    pub level: Arc<Level>,
    /// The recipe that makes a map for each seed, if the scenario is generated.
    pub recipe: Option<MapRecipe>,
}

impl Scenario {
    /// Opens a level file, a built-in level, or a name such as `random:rivers`, for which `seed`
    /// picks the map.
    pub fn open(builder: &GameBuilder, name: &Path, seed: u64) -> Result<Self, Error> {
        let text = name.display().to_string();
        let recipe = text
            .strip_prefix(MapRecipe::PREFIX)
            .map(str::parse::<MapRecipe>)
            .transpose()?;
        let level = recipe.map_or_else(
            || builder.open(name),
            |recipe| builder.parse(recipe.source(seed)),
        )?;
        Ok(Self {
            name: text,
            level: level.into(),
            recipe,
        })
    }

    /// The scenario of a level that is already loaded.
    pub fn of(level: Arc<Level>) -> Self {
        Self {
            name: level.files.level.name().to_owned(),
            level,
            recipe: None,
        }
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

/// The conditions under which both sets of rules are tested.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// The scenarios, which are played in rotation.
    pub scenarios: Vec<Scenario>,
    /// The changes that apply in every game.
    pub shared_changes: Vec<RuleChange>,
    /// If set, each set of rules plays the first side alone, and they are compared by this figure.
    pub figure: Option<Figure>,
    /// The seed of the first pair in each scenario.
    pub first_seed: u64,
    /// How many seeds may be played, counting from the first. `None` means no limit.
    pub seeds: Option<NonZeroU64>,
    /// The time limit of a game. `None` leaves it to the scenario.
    pub seconds: Option<f64>,
    /// Whether a level's `solution` plays for its first team.
    pub solves: bool,
}

/// Which set of rules plays the first side.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FirstSide {
    A,
    B,
}

impl Setup {
    /// A contest from seed 1 on. If some scenario has no opponent, it is a race instead: the figure
    /// is the time to win.
    pub fn new(scenarios: Vec<Scenario>) -> Self {
        let figure = (!scenarios.iter().all(Scenario::has_opponent)).then(|| Figure::new("time"));
        Self {
            scenarios,
            shared_changes: Vec::new(),
            figure,
            first_seed: 1,
            seeds: None,
            seconds: None,
            solves: false,
        }
    }

    /// Builds a trial of the level's rules with the changes `a` against the same rules with the
    /// changes `b`.
    pub fn trial(&self, a: &[RuleChange], b: &[RuleChange]) -> Result<Trial, Error> {
        let matchups = self
            .scenarios
            .iter()
            .map(|scenario| self.matchup(scenario, a, b));
        Ok(Trial {
            matchups: matchups.collect::<Result<_, Error>>()?,
            figure: self.figure.clone(),
            solves: self.solves,
        })
    }

    fn matchup(
        &self,
        scenario: &Scenario,
        a: &[RuleChange],
        b: &[RuleChange],
    ) -> Result<Matchup, Error> {
        // An error is ignored here, since the shared changes may need something that only a side
        // defines.
        let baseline = if self.figure.is_none() {
            self.level(scenario, &[]).ok()
        } else {
            None
        };
        let side = |first_side| self.side(scenario, baseline.as_ref(), a, b, first_side);
        Ok(Matchup {
            name: scenario.name.clone(),
            sides: [side(FirstSide::A)?, side(FirstSide::B)?],
            recipe: scenario.recipe,
            first_seed: self.first_seed,
            seeds: self.seeds,
            seconds: self
                .seconds
                .or(scenario.recipe.map(MapRecipe::seconds))
                .unwrap_or(DEFAULT_SECONDS),
        })
    }

    /// Sets up one game of a pair. `baseline` is the level with neither side's changes.
    fn side(
        &self,
        scenario: &Scenario,
        baseline: Option<&Level>,
        a: &[RuleChange],
        b: &[RuleChange],
        first_side: FirstSide,
    ) -> Result<Side, Error> {
        let a_is_first = first_side == FirstSide::A;
        let (first, second) = if a_is_first { (a, b) } else { (b, a) };
        let changes = self.changes(
            scenario,
            first,
            if self.figure.is_some() { &[] } else { second },
        );
        let level = RuleChange::apply(&changes, &scenario.level)?;
        self.figure
            .iter()
            .try_for_each(|figure| figure.check(&level))?;
        if let Some(resource) = baseline.and_then(|baseline| level.changed_resource(baseline)) {
            return Err(Error::Request(format!(
                "one side changes the resource {resource:?}, but its deposits are both sides', so neither gains by it; compare them by a --figure, or change it for both"
            )));
        }
        Ok(Side::new(
            level,
            a_is_first,
            changes.iter().flat_map(RuleChange::flag).collect(),
        ))
    }

    /// Whether `a` and `b` give the same rules, as they do when the shared changes hide their
    /// differences.
    pub fn has_same_rules(&self, a: &[RuleChange], b: &[RuleChange]) -> bool {
        let as_played = |scenario: &Scenario, changes: &[RuleChange]| {
            let level = self.level(scenario, changes).ok()?;
            let commander = level
                .commander_of(TeamId::PLAYER)
                .map(|kind| level.rules.names.commanders[kind].to_owned());
            Some((
                commander,
                level
                    .merged_rules(Some(TeamId::PLAYER), "")
                    .ok()?
                    .without_origins(),
            ))
        };
        self.scenarios.iter().all(|scenario| {
            as_played(scenario, a).is_some_and(|own| Some(own) == as_played(scenario, b))
        })
    }

    /// Each scenario's level, with `changes` applied to its first side.
    pub fn levels(&self, changes: &[RuleChange]) -> Result<Vec<Level>, Error> {
        self.scenarios
            .iter()
            .map(|scenario| self.level(scenario, changes))
            .collect()
    }

    fn level(&self, scenario: &Scenario, changes: &[RuleChange]) -> Result<Level, Error> {
        RuleChange::apply(&self.changes(scenario, changes, &[]), &scenario.level)
    }

    fn changes(
        &self,
        scenario: &Scenario,
        first: &[RuleChange],
        second: &[RuleChange],
    ) -> Vec<RuleChange> {
        let level = &scenario.level;
        let teams = playing_teams(level);
        // In a skirmish, the player's place is taken by a commander like the opponent's.
        let opponent = teams.iter().find_map(|&team| {
            level
                .commander_of(team)
                .filter(|_| level.are_enemies(team, TeamId::PLAYER))
        });
        let stand_in =
            opponent.filter(|_| level.commander_of(TeamId::PLAYER).is_none() && !self.solves);
        let stand_in = stand_in.map(|kind| {
            RuleChange::commander(&level.rules.names.commanders[kind])
                .for_team(&level.team_names[TeamId::PLAYER])
        });
        let of_team = |team: TeamId| {
            let own = if level.are_allies(team, TeamId::PLAYER) {
                first
            } else {
                second
            };
            own.iter()
                .map(move |change| change.clone().for_team(&level.team_names[team]))
        };
        stand_in
            .into_iter()
            .chain(self.shared_changes.iter().cloned())
            .chain(teams.into_iter().flat_map(of_team))
            .collect()
    }
}
