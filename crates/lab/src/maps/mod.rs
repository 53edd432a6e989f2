//! Maps that nobody has tuned on. The same recipe and seed give the same level.

mod canvas;
mod drill;
mod fight;
mod scenery;
mod skirmish;

use std::str::FromStr;

use ironwill_mind::{Mistake, did_you_mean};
use ironwill_sim::Source;
use rand::SeedableRng;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use self::drill::Drill;
use self::fight::Fight;
use self::skirmish::Land;

const TEAMS: [&str; 4] = ["blue", "red", "green", "yellow"];
const OPPONENT: &str = "normal";

/// A sort of generated level, such as `rivers:3` or `meeting`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    sort: MapKind,
    teams: Teams,
}

/// Without a kind of its own, it takes them by turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum MapKind {
    Skirmish(Option<Land>),
    Fight(Option<Fight>),
    Drill(Drill),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Teams {
    Two = 2,
    Three,
    Four,
}

const SORTS: [(&str, MapKind); 15] = [
    ("skirmish", MapKind::Skirmish(None)),
    ("open", MapKind::Skirmish(Some(Land::Open))),
    ("rivers", MapKind::Skirmish(Some(Land::Rivers))),
    ("ruins", MapKind::Skirmish(Some(Land::Ruins))),
    ("islands", MapKind::Skirmish(Some(Land::Islands))),
    ("fight", MapKind::Fight(None)),
    ("meeting", MapKind::Fight(Some(Fight::Meeting))),
    ("assault", MapKind::Fight(Some(Fight::Assault))),
    ("rooms", MapKind::Fight(Some(Fight::Rooms))),
    ("siege", MapKind::Drill(Drill::Siege)),
    ("causeway", MapKind::Drill(Drill::Causeway)),
    ("house", MapKind::Drill(Drill::House)),
    ("picket", MapKind::Drill(Drill::Picket)),
    ("raid", MapKind::Drill(Drill::Raid)),
    ("column", MapKind::Drill(Drill::Column)),
];

impl FromStr for Recipe {
    type Err = Mistake;

    fn from_str(text: &str) -> Result<Self, Mistake> {
        let (name, teams) = text.split_once(':').unwrap_or((text, "2"));
        let unknown = || {
            Mistake::new(format!("no sort of map is called {name:?}"), did_you_mean(name, SORTS.map(|(name, _)| name)))
        };
        let (_, sort) = SORTS.into_iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).ok_or_else(unknown)?;
        let teams = match (sort, teams) {
            (_, "2") => Teams::Two,
            (MapKind::Skirmish(_), "3") => Teams::Three,
            (MapKind::Skirmish(_), "4") => Teams::Four,
            _ => {
                return Err(Mistake::new(
                    format!("{name} cannot have {teams:?} teams"),
                    "a skirmish has 2 to 4, and a fight 2",
                ));
            }
        };
        Ok(Self { sort, teams })
    }
}

impl Recipe {
    /// What a recipe follows where a level is named: `random:rivers`.
    pub const PREFIX: &str = "random:";

    /// The level for `seed`. In a skirmish, the first team is left to the player.
    pub fn source(self, seed: u64) -> Source {
        let opponent = matches!(self.sort, MapKind::Skirmish(_)).then_some(OPPONENT);
        self.commanded(seed, &[None, opponent, opponent, opponent])
    }

    /// The same with these commanders, by team.
    pub(crate) fn commanded(self, seed: u64, commanders: &[Option<&str>]) -> Source {
        let mut dice = Pcg32::seed_from_u64(seed);
        let by_turns = |count: usize| (seed % count as u64) as usize;
        // A draft that has come apart is dropped, and the dice go on to the next.
        let draft = loop {
            let draft = match self.sort {
                MapKind::Skirmish(land) => {
                    skirmish::draft(land.unwrap_or(Land::ALL[by_turns(Land::ALL.len())]), self.teams, &mut dice)
                }
                MapKind::Fight(fight) => {
                    fight::draft(fight.unwrap_or(Fight::ALL[by_turns(Fight::ALL.len())]), &mut dice)
                }
                MapKind::Drill(drill) => drill::draft(drill, &mut dice),
            };
            if let Some(draft) = draft {
                break draft;
            }
        };
        let team = |(index, name): (usize, &&str)| {
            let commander = commanders.get(index).copied().flatten().map(|kind| format!(", commander: {kind:?}"));
            format!("(name: {name:?}{}{})", draft.of_each_team, commander.unwrap_or_default())
        };
        let text = [
            format!(
                "(\n    format: 1,\n    name: \"{} {seed}\",\n    about: {:?},\n    seed: {seed},\n",
                draft.title, draft.about
            ),
            list("map: Rows([", draft.rows.iter().map(|row| format!("{row:?}")), "])"),
            list("teams: [", TEAMS[..self.teams as usize].iter().enumerate().map(team), "]"),
            draft.rest,
            ")\n".to_owned(),
        ];
        Source::new(format!("{}_{seed}.ron", draft.title.to_lowercase()), &text.concat())
    }

    /// After how long a game of it is a draw.
    pub(crate) fn seconds(self) -> f64 {
        match self.sort {
            MapKind::Skirmish(_) => 1800.0,
            MapKind::Fight(_) | MapKind::Drill(_) => 180.0,
        }
    }
}

/// The parts of a level's text.
struct LevelText {
    title: &'static str,
    about: &'static str,
    rows: Vec<String>,
    /// The fields that follow each team's name.
    of_each_team: &'static str,
    /// The lines that follow the teams.
    rest: String,
}

/// A field of the level, with a line for each entry.
fn list(opening: &str, entries: impl IntoIterator<Item = String>, closing: &str) -> String {
    let lines: String = entries.into_iter().map(|entry| format!("        {entry},\n")).collect();
    format!("    {opening}\n{lines}    {closing},\n")
}
