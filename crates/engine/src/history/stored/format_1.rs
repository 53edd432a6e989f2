//! The migration from format 1 to format 2. Format 1 lists no names, so the lists of the release
//! that wrote it are spelt out here.

use std::collections::BTreeSet;
use std::sync::Arc;

use ironwill_level::{Files, Level};
use ironwill_mind::Id;
use ironwill_rules::Rulebook;

use super::contents::Contents;
use super::convert::{NameLists, name_lists};
use crate::history::names::names_in;
use crate::state::Command;

const GAUGES: &str = "health felt_health load load_needed security caution need ammo spare_clips other_ammo sidearm \
    reserve grenades in_cover suppression since_hit enemies allies cornered route ordered forced must_stay time";
const ORDERS: &str = "move attack_move attack fire_at harvest take_cover hold flank build";
const OF_TARGETS: &str = "{}.known {}.distance {}.felt_distance {}.age {}.visible {}.in_range {}.health {}.sheltered \
    {}.still {}.wait {}.need";
const SQUAD_TARGETS: &str = "enemy flank cover next_cover rear door room ward call waypoint";
const COMMANDER_TARGETS: &str = "home lot front intruder enemy_base unexplored expansion";

/// `levels` are those of `contents`, loaded.
pub(super) fn migrate(contents: &mut Contents, levels: &[Arc<Level>]) {
    contents.names = levels.iter().map(|level| names(&level.rules)).collect();
    for (_, state) in &mut contents.keyframes {
        for board in state.units.iter_mut().map(|parts| &mut parts.blackboard) {
            let is_on = |gauge: &str| {
                words(GAUGES)
                    .into_iter()
                    .zip(&board.gauges)
                    .any(|(name, &value)| name == gauge && value > 0.0)
            };
            [board.must_stay, board.cornered, board.load_needed] =
                ["must_stay", "cornered", "load_needed"].map(is_on);
        }
    }
    contents.command_names = names_of_measures(contents, levels);
    // Format 1 hashed a state that no longer exists. The keyframes' hashes are used instead.
    for (_, hash) in &mut contents.hashes {
        *hash = None;
    }
}

fn words(text: &str) -> Vec<&str> {
    text.split(' ').collect()
}

/// Expands each pattern for each subject. Of two names that are equal, ignoring case, the first is
/// kept.
fn expand_patterns<const COUNT: usize>(families: [(&str, Vec<&str>); COUNT]) -> Vec<String> {
    let mut names = Vec::new();
    for (patterns, subjects) in families {
        for subject in subjects {
            names.extend(
                patterns
                    .split(' ')
                    .map(|pattern| pattern.replacen("{}", subject, 1)),
            );
        }
    }
    let mut taken = BTreeSet::new();
    names.retain(|name| taken.insert(name.to_lowercase()));
    names
}

fn unit_measures(rules: &Rulebook) -> Vec<String> {
    expand_patterns([
        ("{}", words(GAUGES)),
        ("order.{}", words(ORDERS)),
        (OF_TARGETS, names_in("targets", rules)),
        ("carrying.{} need.{} stock.{}", names_in("resources", rules)),
        ("has.{}", names_in("goals", rules)),
    ])
}

/// The file carries its rules, so everything that the rules name keeps its id.
fn names(rules: &Rulebook) -> NameLists {
    let mut lists = name_lists(rules);
    for (list, names) in [
        ("gauges", expand_patterns([("{}", words(GAUGES))])),
        ("measures", unit_measures(rules)),
        (
            "squads.targets",
            expand_patterns([("{}", words(SQUAD_TARGETS))]),
        ),
        (
            "command.targets",
            expand_patterns([("{}", words(COMMANDER_TARGETS))]),
        ),
    ] {
        lists.insert(list.to_owned(), names);
    }
    lists
}

/// For each command, the name of the measure that it refers to, in the level as the edits before
/// its tick had left it.
fn names_of_measures(contents: &Contents, levels: &[Arc<Level>]) -> Vec<Option<String>> {
    let Some(mut level) = levels.first().cloned() else {
        return Vec::new();
    };
    let mut edits = Vec::new();
    let mut measures = unit_measures(&level.rules);
    let mut names = Vec::new();
    for (_, command) in &contents.commands {
        names.push(match command {
            Command::Edit(files) => {
                edits.push(files);
                None
            }
            Command::Believe { measure, .. } => {
                let applied = |files: &&Arc<Files>| {
                    level
                        .with_files(files)
                        .ok()
                        .filter(|new| level.needs_restart_for(new).is_none())
                };
                if let Some(edited) = std::mem::take(&mut edits).iter().rev().find_map(applied) {
                    measures = unit_measures(&edited.rules);
                    level = Arc::new(edited);
                }
                measures.get(measure.index()).cloned()
            }
            _ => None,
        });
    }
    names
}
