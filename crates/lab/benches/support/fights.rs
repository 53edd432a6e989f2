//! Small fights on generated maps, in which one squad's rules are tested.

use std::sync::Arc;

use ironwill_engine::Game;
use ironwill_lab::{Error, MapRecipe, RuleChange, in_parallel};
use ironwill_level::Outcome;
use ironwill_rules::Tick;
use ironwill_text::Source;

/// A fight that lasts longer than this is not a win.
const SECONDS: f64 = 120.0;

#[derive(Clone, Copy)]
pub struct Fight {
    pub recipe: &'static str,
    /// The teams that are tested, by turns.
    pub sides: &'static [&'static str],
    /// What is replaced in the level's text, and by what.
    pub edits: &'static [(&'static str, &'static str)],
    /// Rules for both teams.
    pub rules: &'static str,
}

/// Whether a team has a squad planner, and with which rule changes.
#[derive(Clone)]
pub enum SquadAi {
    NoPlanner,
    Planner(Vec<RuleChange>),
}

/// The means over all games.
#[derive(Clone, Copy)]
pub struct FightStats {
    /// The percentage of games won.
    pub won: f64,
    /// The tested team's dead.
    pub losses: f64,
}

pub struct FightRunner {
    pub first_seed: u64,
    pub games: usize,
    /// Changes to the standard rules of both teams.
    pub shared_changes: Vec<RuleChange>,
}

pub fn rules(text: &str) -> RuleChange {
    RuleChange::rules(Source::new("fight rules", text))
}

impl FightRunner {
    pub fn play(
        &self,
        fight: Fight,
        tested: &SquadAi,
        opponent: &SquadAi,
    ) -> Result<FightStats, Error> {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        let games = in_parallel(self.games, threads, |number| {
            let (mut game, side) = self.game(fight, number, tested, opponent)?;
            game.run_until(Tick::at(SECONDS));
            let team = game.level().team_names.find(side)?;
            let dead = game
                .units()
                .filter(|view| view.unit.team == team && !view.is_alive())
                .count();
            Ok::<_, Error>((game.outcome_for(team) == Outcome::Won, dead))
        });
        let games = games.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mean = |total: usize| total as f64 / games.len() as f64;
        Ok(FightStats {
            won: 100.0 * mean(games.iter().filter(|(has_won, _)| *has_won).count()),
            losses: mean(games.iter().map(|(_, dead)| dead).sum()),
        })
    }

    /// The game of this number, and the team that is tested in it.
    pub fn game(
        &self,
        fight: Fight,
        number: usize,
        tested: &SquadAi,
        opponent: &SquadAi,
    ) -> Result<(Game, &'static str), Error> {
        let seed = self.first_seed + (number / fight.sides.len()) as u64;
        let side = fight.sides[number % fight.sides.len()];
        let mut text = fight
            .recipe
            .parse::<MapRecipe>()?
            .source(seed)
            .text()
            .to_owned();
        for (from, to) in fight.edits {
            assert!(text.contains(from), "{} has no {from:?}", fight.recipe);
            text = text.replace(from, to);
        }
        let mut changes = self.shared_changes.clone();
        changes.push(rules(fight.rules));
        for team in ["blue", "red"] {
            let entry = format!("(name: {team:?}");
            match if team == side { tested } else { opponent } {
                SquadAi::NoPlanner => {
                    text = text.replace(&entry, &format!("{entry}, squads: false"))
                }
                SquadAi::Planner(own) => {
                    changes.extend(own.iter().map(|change| change.clone().for_team(team)))
                }
            }
        }
        let level = RuleChange::apply(
            &changes,
            &Game::builder().parse(Source::new(fight.recipe, &text))?,
        )?;
        Ok((Game::new(Arc::new(level), seed), side))
    }
}
