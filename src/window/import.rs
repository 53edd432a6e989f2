//! Files that are dropped on the window, or picked in a browser.

use std::io::Read;
use std::path::{Component, Path, PathBuf};

use bevy::prelude::*;
use ironwill_sim::{Source, Stored, Syntax, storage};

use crate::window::notices::{Notices, first_line};
use crate::window::platform::IS_BROWSER;
use crate::window::session::{Builder, OpenFile};
use crate::window::storage::{Folders, first_free, stem, write};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(import);
}

/// On a desktop they are opened where they lie. A page takes them itself.
pub(super) fn take_dropped_files(app: &mut App) {
    let open = |mut drops: MessageReader<FileDragAndDrop>, mut commands: Commands| {
        for drop in drops.read() {
            if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
                commands.trigger(OpenFile(path_buf.clone()));
            }
        }
    };
    app.add_systems(Update, open.run_if(|| !IS_BROWSER));
}

/// Copies files that came together into the player's folders, and opens the last game among them.
#[derive(Event)]
pub struct Import(pub Vec<PathBuf>);

fn import(
    files: On<Import>,
    builder: Res<Builder>,
    folders: Res<Folders>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let mut copies = Vec::new();
    let mut texts = Vec::new();
    for file in &files.0 {
        match builder.read_stored(file) {
            Some(Ok(Stored::Save(_))) => copies.push(copy_stored(file, &folders.saves(), "save")),
            Some(Ok(_)) => copies.push(copy_stored(file, &folders.replays(), "replay")),
            Some(Err(errors)) => notices.tell(first_line(errors)),
            None => texts.extend(Source::read(file).map_err(|error| notices.tell(first_line(error)))),
        }
    }
    let (levels, others): (Vec<_>, Vec<_>) = texts.into_iter().partition(|text| text.has_any_field(&["map", "teams"]));
    if levels.is_empty() && !others.is_empty() {
        notices.tell("That is no level, save or replay. Bring a rule file or a map in together with its level.");
    }
    copies.extend(levels.iter().map(|level| copy_level(level, &others, &folders.levels())));
    let kept = copies.into_iter().filter_map(|copy| copy.map_err(|why| notices.tell(why)).ok());
    if let Some(path) = Vec::from_iter(kept).pop() {
        commands.trigger(OpenFile(path));
    }
}

fn stem_of(file: &Path) -> String {
    stem(&file.file_stem().unwrap_or_default().to_string_lossy())
}

fn copy_stored(file: &Path, folder: &Path, ending: &str) -> Result<PathBuf, String> {
    let copy = first_free(|number| folder.join(format!("{}-{number}.{ending}", stem_of(file))));
    let mut bytes = Vec::new();
    let read = storage().open(file).and_then(|mut file| file.read_to_end(&mut bytes));
    write(&copy, read.map(|_| bytes)).map(|()| copy)
}

/// It gets a folder of its own. Files come without theirs, so each of `others` goes where the level names it.
fn copy_level(level: &Source, others: &[Source], levels: &Path) -> Result<PathBuf, String> {
    let name = stem_of(Path::new(level.name()));
    let copy = first_free(|number| levels.join(format!("{name}-{number}"))).join(format!("{name}.ron"));
    let mut unplaced = Vec::from_iter(others);
    let mut unwritten = vec![(copy.clone(), level)];
    while let Some((path, source)) = unwritten.pop() {
        write(&path, Ok(source.text()))?;
        for named in paths_in(source) {
            let file = path.with_file_name(&named);
            let same_name = unplaced.iter().position(|other| Path::new(other.name()).file_name() == named.file_name());
            unwritten.extend(same_name.map(|position| (file, unplaced.remove(position))));
        }
    }
    Ok(copy)
}

/// Whatever is quoted in a file and could be a path that stays inside its folder.
fn paths_in(source: &Source) -> Vec<PathBuf> {
    let quoted = source.syntax().into_iter().filter(|(_, syntax)| *syntax == Syntax::Text);
    let paths = quoted.map(|(range, _)| PathBuf::from(source.text()[range].trim_matches('"').replace('\\', "/")));
    paths
        .filter(|path| path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)))
        .collect()
}
