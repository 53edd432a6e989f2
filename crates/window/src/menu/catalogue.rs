//! The built-in levels, as the menu lists them.

use std::path::PathBuf;
use std::sync::Arc;

use bevy_egui::egui::TextureHandle;
use ironwill_documents::first_line;
use ironwill_engine::GameBuilder;
use ironwill_level::Level;

use crate::settings::Settings;

pub(super) const DEMO: &str = "harvest_defend";
/// A puzzle of one minute, which shows what the game is about.
pub(super) const OPENING: &str = "first_assault";
const CAMPAIGN: &str = "campaign_";
const PUZZLES: &str = "puzzle_";
const SKIRMISHES: [&str; 2] = ["fords", "quarry"];
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LevelCategory {
    Campaign,
    Puzzles,
    Skirmish,
    Showcase,
}

pub(super) struct Listing {
    /// What `ironwill play` would be given.
    pub name: PathBuf,
    /// The level, or what is wrong with it.
    pub level: Result<Arc<Level>, String>,
    pub picture: Option<TextureHandle>,
}

/// The built-in levels whose names are `prefix` and a number, in order.
fn series(prefix: &str) -> Vec<&'static str> {
    let mut names = Vec::from_iter(Level::built_in().filter(|name| name.starts_with(prefix)));
    names.sort_by_key(|name| (name.len(), *name));
    names
}

/// The demo follows the opening, the campaign the demo, and the puzzles the campaign.
pub fn next_level(name: &str) -> Option<&'static str> {
    [vec![OPENING, DEMO], series(CAMPAIGN), series(PUZZLES)]
        .concat()
        .into_iter()
        .skip_while(|other| *other != name)
        .nth(1)
}

/// What the player is told on winning `name`, if all the others of its series are won too.
pub fn epilogue(name: &str, settings: &Settings) -> Option<&'static str> {
    let endings = [
        (
            CAMPAIGN,
            "The valley is at peace. You have finished the campaign. Twelve more minds are waiting to be mended.",
        ),
        (
            PUZZLES,
            "You have solved every puzzle. Make one of your own: any level can be one.",
        ),
    ];
    let is_won = |level: &&str| {
        *level == name || settings.best_time(level).is_some() || settings.medals(level).is_some()
    };
    endings
        .into_iter()
        .find(|(prefix, _)| name.starts_with(prefix) && series(prefix).iter().all(is_won))
        .map(|(_, words)| words)
}

impl LevelCategory {
    /// Each category with its name and its description.
    pub(super) const ALL: [(Self, &str, &str); 4] = [
        (
            Self::Campaign,
            "Campaign",
            "Six short levels. You make a factor, a goal, a query and a tactic.",
        ),
        (
            Self::Puzzles,
            "Puzzles",
            "You give no orders. Find what is wrong with a mind, and mend it.",
        ),
        (
            Self::Skirmish,
            "Skirmish",
            "Against a commander, which sees no more and has no more than you.",
        ),
        (
            Self::Showcase,
            "Showcase",
            "Minds at work. Select a unit to read it.",
        ),
    ];

    pub(super) fn list(self, builder: &GameBuilder) -> Vec<Listing> {
        let is_shown = |name: &&str| {
            ![DEMO, OPENING].contains(name)
                && !SKIRMISHES.contains(name)
                && !name.starts_with(CAMPAIGN)
                && !name.starts_with(PUZZLES)
                && !name.starts_with("arena_")
        };
        let names: Vec<PathBuf> = match self {
            Self::Campaign => series(CAMPAIGN).into_iter().map(PathBuf::from).collect(),
            Self::Puzzles => series(PUZZLES).into_iter().map(PathBuf::from).collect(),
            Self::Skirmish => SKIRMISHES.map(PathBuf::from).into(),
            Self::Showcase => [DEMO, OPENING]
                .into_iter()
                .chain(Level::built_in().filter(is_shown))
                .map(PathBuf::from)
                .collect(),
        };
        let read = |name: &PathBuf| {
            builder
                .open_built_in(&name.to_string_lossy())
                .map(Arc::new)
                .map_err(first_line)
        };
        names
            .into_iter()
            .map(|name| Listing {
                level: read(&name),
                name,
                picture: None,
            })
            .collect()
    }
}
