//! What the menu lists. Each entry is read by itself, so one bad file costs only its own line.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use bevy_egui::egui::TextureHandle;
use ironwill_sim::{Level, Source};

use crate::window::storage::first_line;

pub const DEMO: &str = "harvest_defend";
const SKIRMISHES: [&str; 2] = ["fords", "quarry"];
/// Folders below the user's own that are looked in.
const DEEPEST: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Shelf {
    Campaign,
    Skirmish,
    Showcase,
    Own,
    Stored,
}

pub struct Listing {
    /// What `ironwill play` would be given.
    pub name: PathBuf,
    /// The level, or what is wrong with it. A saved game or a replay is not read until it is opened.
    pub level: Option<Result<Arc<Level>, String>>,
    pub picture: Option<TextureHandle>,
}

fn campaign() -> impl Iterator<Item = &'static str> {
    Level::built_in().filter(|name| name.starts_with("campaign_"))
}

pub fn next_in_campaign(name: &str) -> Option<&'static str> {
    campaign().skip_while(|other| *other != name).nth(1)
}

impl Shelf {
    /// Each with its name, and a line about it.
    pub const ALL: [(Self, &str, &str); 5] = [
        (Self::Campaign, "Campaign", "Six short levels, each with one idea. Start here."),
        (Self::Skirmish, "Skirmish", "Against a commander, which sees no more and has no more than you."),
        (Self::Showcase, "Showcase", "Minds at work. Click a unit to read it."),
        (Self::Own, "My levels", "The levels in"),
        (Self::Stored, "Saves and replays", "Newest first, from"),
    ];

    pub fn list(self, folder: &Path) -> Vec<Listing> {
        let is_shown =
            |name: &&str| *name != DEMO && !SKIRMISHES.contains(name) && campaign().all(|other| other != *name);
        let is_level = |path: &PathBuf| {
            Source::read(path).map_or(true, |source| {
                source.has_any_field(&["map", "teams"]) || !source.has_any_field(&["format", "kinds", "goals"])
            })
        };
        let names: Vec<PathBuf> = match self {
            Self::Campaign => campaign().map(PathBuf::from).collect(),
            Self::Skirmish => SKIRMISHES.map(PathBuf::from).into(),
            Self::Showcase => [DEMO].into_iter().chain(Level::built_in().filter(is_shown)).map(PathBuf::from).collect(),
            Self::Own => {
                newest_first(files(&folder.join("levels"), "ron", DEEPEST)).into_iter().filter(is_level).collect()
            }
            Self::Stored => newest_first(
                [files(&folder.join("saves"), "save", 0), files(&folder.join("replays"), "replay", 0)].concat(),
            ),
        };
        let read = |name: &Path| Level::open(name).map(Arc::new).map_err(first_line);
        names
            .into_iter()
            .map(|name| Listing { level: (self != Self::Stored).then(|| read(&name)), name, picture: None })
            .collect()
    }
}

fn files(folder: &Path, ending: &str, depth: usize) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let within = |path: PathBuf| match depth.checked_sub(1) {
        Some(depth) if path.is_dir() => files(&path, ending, depth),
        _ => Vec::from_iter(
            (path.is_file() && path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))).then_some(path),
        ),
    };
    paths.flat_map(within).collect()
}

pub fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

fn newest_first(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    paths.sort_by_cached_key(|path| (std::cmp::Reverse(modified(path)), path.clone()));
    paths
}
