//! Generated maps, on which no rules have been tuned. The same recipe and seed give the same level.

mod fight;
mod grid;
mod scenery;
mod skirmish;
mod tactical;

use std::str::FromStr;

use ironwill_mind::{Mistake, did_you_mean};
use ironwill_text::Source;
use rand::SeedableRng;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use self::fight::FightKind;
use self::skirmish::Biome;
use self::tactical::TacticalProblem;

const TEAMS: [&str; 4] = ["blue", "red", "green", "yellow"];
const OPPONENT: &str = "normal";

/// A kind of generated level, such as `rivers:3` or `meeting`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapRecipe {
    #[serde(rename = "sort")]
    map_kind: MapKind,
    teams: TeamCount,
}

/// With `None`, the seed picks the variety, so that successive seeds cycle through them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum MapKind {
    Skirmish(Option<Biome>),
    Fight(Option<FightKind>),
    #[serde(rename = "Drill")]
    Tactical(TacticalProblem),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum TeamCount {
    Two = 2,
    Three,
    Four,
}

const MAP_KINDS: [(&str, MapKind); 15] = [
    ("skirmish", MapKind::Skirmish(None)),
    ("open", MapKind::Skirmish(Some(Biome::Open))),
    ("rivers", MapKind::Skirmish(Some(Biome::Rivers))),
    ("ruins", MapKind::Skirmish(Some(Biome::Ruins))),
    ("islands", MapKind::Skirmish(Some(Biome::Islands))),
    ("fight", MapKind::Fight(None)),
    ("meeting", MapKind::Fight(Some(FightKind::Meeting))),
    ("assault", MapKind::Fight(Some(FightKind::Assault))),
    ("rooms", MapKind::Fight(Some(FightKind::Rooms))),
    ("siege", MapKind::Tactical(TacticalProblem::Siege)),
    ("causeway", MapKind::Tactical(TacticalProblem::Causeway)),
    ("house", MapKind::Tactical(TacticalProblem::House)),
    ("picket", MapKind::Tactical(TacticalProblem::Picket)),
    ("raid", MapKind::Tactical(TacticalProblem::Raid)),
    ("column", MapKind::Tactical(TacticalProblem::Column)),
];

impl FromStr for MapRecipe {
    type Err = Mistake;

    fn from_str(text: &str) -> Result<Self, Mistake> {
        let (name, teams) = text.split_once(':').unwrap_or((text, "2"));
        let unknown = || {
            Mistake::new(
                format!("no sort of map is called {name:?}"),
                did_you_mean(name, MAP_KINDS.map(|(name, _)| name)),
            )
        };
        let (_, map_kind) = MAP_KINDS
            .into_iter()
            .find(|(own, _)| own.eq_ignore_ascii_case(name))
            .ok_or_else(unknown)?;
        let teams = match (map_kind, teams) {
            (_, "2") => TeamCount::Two,
            (MapKind::Skirmish(_), "3") => TeamCount::Three,
            (MapKind::Skirmish(_), "4") => TeamCount::Four,
            _ => {
                return Err(Mistake::new(
                    format!("{name} cannot have {teams:?} teams"),
                    "a skirmish has 2 to 4, and a fight 2",
                ));
            }
        };
        Ok(Self { map_kind, teams })
    }
}

impl MapRecipe {
    /// The prefix that marks a recipe where a level is named, as in `random:rivers`.
    pub const PREFIX: &str = "random:";

    /// The level for `seed`. In a skirmish, the first team is left to the player.
    pub fn source(self, seed: u64) -> Source {
        let opponent = matches!(self.map_kind, MapKind::Skirmish(_)).then_some(OPPONENT);
        self.source_with_commanders(seed, &[None, opponent, opponent, opponent])
    }

    /// The level for `seed`, with these commanders, indexed by team.
    pub(crate) fn source_with_commanders(self, seed: u64, commanders: &[Option<&str>]) -> Source {
        let mut rng = Pcg32::seed_from_u64(seed);
        let cycled = |count: usize| (seed % count as u64) as usize;
        // A map that fails to generate is dropped, and the next attempt goes on with the same rng.
        let parts = loop {
            let parts = match self.map_kind {
                MapKind::Skirmish(biome) => skirmish::generate(
                    biome.unwrap_or(Biome::ALL[cycled(Biome::ALL.len())]),
                    self.teams,
                    &mut rng,
                ),
                MapKind::Fight(fight) => fight::generate(
                    fight.unwrap_or(FightKind::ALL[cycled(FightKind::ALL.len())]),
                    &mut rng,
                ),
                MapKind::Tactical(problem) => tactical::generate(problem, &mut rng),
            };
            if let Some(parts) = parts {
                break parts;
            }
        };
        let team = |(index, name): (usize, &&str)| {
            let commander = commanders
                .get(index)
                .copied()
                .flatten()
                .map(|kind| format!(", commander: {kind:?}"));
            format!(
                "(name: {name:?}{}{})",
                parts.team_fields,
                commander.unwrap_or_default()
            )
        };
        let text = [
            format!(
                "(\n    format: 1,\n    name: \"{} {seed}\",\n    about: {:?},\n    seed: {seed},\n",
                parts.title, parts.about
            ),
            list(
                "map: Rows([",
                parts.rows.iter().map(|row| format!("{row:?}")),
                "])",
            ),
            list(
                "teams: [",
                TEAMS[..self.teams as usize].iter().enumerate().map(team),
                "]",
            ),
            parts.rest,
            ")\n".to_owned(),
        ];
        Source::new(
            format!("{}_{seed}.ron", parts.title.to_lowercase()),
            &text.concat(),
        )
    }

    /// The time limit, after which a game is a draw.
    pub(crate) fn seconds(self) -> f64 {
        match self.map_kind {
            MapKind::Skirmish(_) => 1800.0,
            MapKind::Fight(_) | MapKind::Tactical(_) => 180.0,
        }
    }
}

/// The parts of a level's text.
struct LevelText {
    title: &'static str,
    about: &'static str,
    rows: Vec<String>,
    /// The fields that follow each team's name.
    team_fields: &'static str,
    /// The lines that follow the teams.
    rest: String,
}

/// A field of the level, with a line for each entry.
fn list(opening: &str, entries: impl IntoIterator<Item = String>, closing: &str) -> String {
    let lines: String = entries
        .into_iter()
        .map(|entry| format!("        {entry},\n"))
        .collect();
    format!("    {opening}\n{lines}    {closing},\n")
}
