//! The contents of a stored file, and their conversion to and from a game.

use std::borrow::Cow;
use std::sync::Arc;

use ironwill_level::{Files, Level, LevelChanges};
use ironwill_rules::Tick;
use ironwill_text::{Diagnostic, Diagnostics};
use serde::{Deserialize, Serialize};

use super::convert::{NameLists, ReadContext, Renumbering, StoredForm, name_lists};
use super::world::StoredState;
use super::{format_1, validate};
use crate::game::{GameBuilder, GameState, Snapshot};
use crate::history::Replay;
use crate::history::names::RecordedCommand;
use crate::history::stored::format_2;
use crate::state::Command;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Contents {
    /// Each version of the level that the game went through.
    pub levels: Vec<Files>,
    /// For each version of the level, the lists of names that its keyframes index into.
    #[serde(default)]
    pub names: Vec<NameLists>,
    /// Each keyframe, with the index of its level in `levels`.
    pub keyframes: Vec<(usize, StoredState)>,
    #[serde(default)]
    pub commands: Vec<(Tick, Command)>,
    /// For each command, the name that its id stands for.
    #[serde(default)]
    pub command_names: Vec<Option<String>>,
    /// One hash for every second of a replay, so that the time to simulate a file is proportional
    /// to its size.
    #[serde(default)]
    pub hashes: Vec<(Tick, Option<u64>)>,
    /// The level's unsaved changes, in a game that the window has saved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<Arc<LevelChanges>>,
}

/// Why a file's contents cannot be loaded.
pub(super) enum LoadError {
    Level(Diagnostics),
    /// This part could not come from a game.
    Part(&'static str),
    /// No plugin saves its state under this name.
    MissingPlugin(String),
    /// The plugin that saves its state under this name cannot read it, for this reason.
    ChangedPlugin(String, String),
}

impl LoadError {
    /// Converts the error to diagnostics about the file called `name`.
    pub fn into_diagnostics(self, name: &str) -> Diagnostics {
        const USE_ORIGINAL_PROGRAM: &str = "open it with the program that made it";
        let error = |cause: &str, fix| Diagnostic::of_file(name, cause, fix);
        match self {
            Self::Level(mut errors) => {
                let cause =
                    "the level in it needs a plugin that this program lacks, or a later release";
                errors.0.insert(0, error(cause, USE_ORIGINAL_PROGRAM));
                errors
            }
            Self::ChangedPlugin(saved, why) => {
                let cause = format!(
                    "the state that is saved as {saved:?} no longer fits its plugin: {why}"
                );
                error(
                    &cause,
                    "give each field that was added since #[serde(default)]",
                )
                .into()
            }
            Self::Part(part) => {
                let cause = format!("{part} in the file could not come from a game");
                error(&cause, "use another copy of it, or save it again").into()
            }
            Self::MissingPlugin(saved) => error(
                &format!("no plugin of this program can read the state that is saved as {saved:?}"),
                USE_ORIGINAL_PROGRAM,
            )
            .into(),
        }
    }
}

impl Contents {
    pub fn of_save(snapshot: &Snapshot) -> Self {
        // Outside agents will not be connected when the game is resumed.
        let mut state = Cow::Borrowed(&snapshot.state);
        for (index, parts) in snapshot.state.units.iter().enumerate() {
            if parts.blackboard.agent_control().is_some() {
                state.to_mut().units[index].blackboard.detach_agent();
            }
        }
        for (id, _) in snapshot
            .state
            .teams
            .iter()
            .filter(|(_, team)| team.delegated)
        {
            state.to_mut().teams[id].delegated = false;
        }
        let mut contents = Self {
            changes: snapshot.changes.clone(),
            ..Self::default()
        };
        contents.add_keyframe(&snapshot.level, &state);
        contents
    }

    pub fn of_replay(replay: &Replay) -> Self {
        let mut contents = Self {
            hashes: replay.hashes.clone(),
            ..Self::default()
        };
        for keyframe in &replay.keyframes {
            contents.add_keyframe(&keyframe.level, &keyframe.state);
        }
        for recorded in &replay.commands {
            contents
                .commands
                .push((recorded.tick, recorded.command.clone()));
            contents.command_names.push(recorded.name.clone());
        }
        contents
    }

    fn add_keyframe(&mut self, level: &Level, state: &GameState) {
        if self.levels.last() != Some(&level.files) {
            self.levels.push(level.files.clone());
            self.names.push(name_lists(&level.rules));
        }
        self.keyframes
            .push((self.levels.len() - 1, StoredState::store(state)));
    }

    /// Loads and validates the contents. A save becomes a replay of one keyframe.
    pub fn into_replay(mut self, format: u32, builder: &GameBuilder) -> Result<Replay, LoadError> {
        let levels = self
            .levels
            .iter()
            .map(|files| builder.load_files(files).map(Arc::new));
        let levels: Vec<Arc<Level>> = levels.collect::<Result<_, _>>().map_err(LoadError::Level)?;
        if levels
            .windows(2)
            .any(|pair| pair[0].needs_restart_for(&pair[1]).is_some())
        {
            return Err(LoadError::Part("the list of levels"));
        }
        if format == 1 {
            format_1::migrate(&mut self, &levels);
        }
        if format <= 2 {
            format_2::migrate(&mut self);
        }
        let ids: Vec<_> = self
            .names
            .iter()
            .zip(&levels)
            .map(|(names, level)| Renumbering::new(names, &level.rules))
            .collect();
        let mut keyframes = Vec::new();
        for (index, stored) in self.keyframes {
            let (level, ids) = levels
                .get(index)
                .zip(ids.get(index))
                .ok_or(LoadError::Part("the list of levels"))?;
            let state: GameState = stored
                .restore(ReadContext::new(ids, level))
                .ok_or(LoadError::Part("a name"))?;
            for (name, text) in state.extensions.values() {
                let saved = level
                    .rules
                    .registry
                    .saved
                    .get(name)
                    .ok_or_else(|| LoadError::MissingPlugin(name.clone()))?;
                (saved.check)(text).map_err(|why| LoadError::ChangedPlugin(name.clone(), why))?;
            }
            if let Some(part) = validate::invalid_part(&state, level) {
                return Err(LoadError::Part(part));
            }
            keyframes.push(Snapshot {
                level: level.clone(),
                state,
                changes: self.changes.take(),
            });
        }
        let names = self
            .command_names
            .into_iter()
            .chain(std::iter::repeat(None));
        let commands = self
            .commands
            .into_iter()
            .zip(names)
            .map(|((tick, command), name)| RecordedCommand {
                tick,
                command,
                name,
            });
        let mut replay = Replay {
            keyframes,
            commands: commands.collect(),
            hashes: self.hashes,
        };
        if !has_valid_timeline(&replay) {
            return Err(LoadError::Part("the timeline"));
        }
        for (tick, hash) in replay.hashes.iter_mut().filter(|(_, hash)| hash.is_none()) {
            let keyframe = replay
                .keyframes
                .binary_search_by_key(tick, Snapshot::tick)
                .ok();
            *hash = keyframe.map(|at| replay.keyframes[at].gameplay_hash());
        }
        Ok(replay)
    }
}

fn has_valid_timeline(
    Replay {
        keyframes,
        commands,
        hashes,
    }: &Replay,
) -> bool {
    let Some((first, last)) = keyframes.first().zip(keyframes.last()) else {
        return false;
    };
    keyframes.is_sorted_by(|a, b| a.tick() < b.tick())
        && commands.is_sorted_by_key(|recorded| recorded.tick)
        && hashes.is_sorted_by_key(|(tick, _)| *tick)
        && last.tick().since(first.tick()) <= hashes.len() as f32 + 1.0
        && hashes.last().is_none_or(|(tick, _)| *tick == last.tick())
}
