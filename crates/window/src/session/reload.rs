//! Hot reload: the level is read again when one of its files has changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use ironwill_documents::FileProblem;
use ironwill_text::{Source, storage};

use super::edits::Refresh;
use super::watch::Watch;
use super::{Edits, time_passes};
use crate::frame::Advance;
use crate::notices::Notices;
use crate::states::Screen;

/// The endings of the files that a level can name.
const ENDINGS: [&str; 2] = [".ron", ".map"];
/// The most files that are looked for in the text of a broken level.
const MAX_MENTIONED: usize = 128;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Reload>();
    // Its draft is not watched, nor is anything in a browser, and it may have been renamed in the
    // menu.
    app.add_systems(OnExit(Screen::Menu), |mut reload: ResMut<Reload>| {
        reload.is_due = true
    });
    let is_on_screen = time_passes.or_else(in_state(Screen::Editor));
    let steps = (
        list_files.run_if(resource_changed::<Edits>),
        reload.run_if(is_on_screen),
    );
    app.add_systems(Update, steps.chain().in_set(Advance::Reload));
}

#[derive(Resource, Default)]
struct Reload {
    files: BTreeSet<PathBuf>,
    watch: Watch,
    /// Whether the files are to be read again, though no change has been seen.
    is_due: bool,
    has_warned: bool,
}

impl Reload {
    /// Says that changes will be missed, the first time only.
    fn warn_once(&mut self, fault: &impl std::fmt::Display, notices: &mut Notices) {
        if !std::mem::replace(&mut self.has_warned, true) {
            notices.notify(format!(
                "The level's files cannot be watched, so open it again after an edit: {fault}"
            ));
        }
    }
}

fn list_files(edits: Res<Edits>, mut reload: ResMut<Reload>) {
    let files = files_of(&edits);
    if files != reload.files {
        reload.files = files;
        // A file can have changed between being read and being watched.
        reload.is_due = true;
    }
}

fn reload(mut reload: ResMut<Reload>, mut notices: ResMut<Notices>, mut commands: Commands) {
    if !(reload.watch.take_change() | std::mem::take(&mut reload.is_due)) {
        return;
    }
    // Anew each time, since the change may have been that a folder came or went.
    let (watch, fault) = Watch::start(&reload.files);
    reload.watch = watch;
    if let Some(fault) = fault {
        reload.warn_once(&fault, &mut notices);
    }
    commands.trigger(Refresh);
}

fn files_of(edits: &Edits) -> BTreeSet<PathBuf> {
    let Some(path) = edits.file_path() else {
        return BTreeSet::new();
    };
    let included = edits
        .level()
        .files
        .others
        .keys()
        .map(|name| path.with_file_name(name));
    let mut files: BTreeSet<PathBuf> = included.chain([path.to_owned()]).collect();
    if matches!(edits.file_problem(), Some(FileProblem::Broken(_))) {
        files.extend(mentioned_files(path));
    }
    files
}

/// A level that does not load has no list of its files, and the one that is missing or wrong may be
/// new. So whatever is quoted like a file's name counts: one too many costs only a needless look.
fn mentioned_files(level: &Path) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::new();
    let mut unread = vec![level.to_owned()];
    while let Some(file) = unread.pop() {
        let Ok(source) = Source::read(&file) else {
            continue;
        };
        for name in source.text().split('"').filter(|text| is_file_name(text)) {
            let path = file.with_file_name(name.replace('\\', "/"));
            if found.len() < MAX_MENTIONED && found.insert(path.clone()) && storage().is_file(&path)
            {
                unread.push(path);
            }
        }
    }
    found
}

fn is_file_name(text: &str) -> bool {
    let text = text.to_lowercase();
    ENDINGS.iter().any(|ending| text.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use notify_debouncer_full::notify;

    use super::*;

    #[test]
    fn a_watch_that_fails_is_reported_once() {
        let mut reload = Reload::default();
        let mut notices = Notices::default();
        for _ in 0..3 {
            reload.warn_once(
                &notify::Error::new(notify::ErrorKind::MaxFilesWatch),
                &mut notices,
            );
        }
        assert_eq!(notices.take_waiting().len(), 1);
    }
}
