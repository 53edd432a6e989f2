//! Watches a level's files for changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use notify_debouncer_full::notify::{self, Event, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{DebounceEventResult, Debouncer, RecommendedCache, new_debouncer};

/// A save can take several steps, and the file is not whole until the last.
const DEBOUNCE: Duration = Duration::from_millis(150);

/// It watches folders and not the files themselves, since editors save by putting a new file in the
/// old one's place.
#[derive(Default)]
pub(super) struct Watch {
    /// Dropping it ends the watch.
    _watcher: Option<Debouncer<RecommendedWatcher, RecommendedCache>>,
    changed: Arc<AtomicBool>,
}

impl Watch {
    /// Watches as many of `files` as it can, whether they exist or not. The error says why that is
    /// not all of them.
    pub(super) fn start(files: &BTreeSet<PathBuf>) -> (Self, Option<notify::Error>) {
        if files.is_empty() {
            return (Self::default(), None);
        }
        let places: Vec<PathBuf> = files.iter().flat_map(|file| places_of(file)).collect();
        let folders: BTreeSet<PathBuf> = places
            .iter()
            .filter_map(|place| nearest_folder(place))
            .collect();
        let changed = Arc::new(AtomicBool::new(false));
        let flag = changed.clone();
        let on_events = move |events: DebounceEventResult| {
            // After an error, a change may have been missed.
            if events.map_or(true, |events| {
                events.iter().any(|event| concerns(event, &places))
            }) {
                flag.store(true, Ordering::Relaxed);
            }
        };
        let mut watcher = match new_debouncer(DEBOUNCE, None, on_events) {
            Ok(watcher) => watcher,
            Err(error) => return (Self::default(), Some(error)),
        };
        let mut fault = None;
        for folder in folders {
            if let Err(error) = watcher.watch(&folder, RecursiveMode::NonRecursive) {
                fault = Some(error);
            }
        }
        (
            Self {
                _watcher: Some(watcher),
                changed,
            },
            fault,
        )
    }

    /// Whether a file has changed since this was last asked.
    pub(super) fn take_change(&self) -> bool {
        self.changed.swap(false, Ordering::Relaxed)
    }
}

/// Reading does not count, or each reload would cause the next.
fn concerns(event: &Event, places: &[PathBuf]) -> bool {
    let leads_to_a_file = |path: &PathBuf| places.iter().any(|place| place.starts_with(path));
    event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(leads_to_a_file)
}

/// The paths by which events can name `file`: its own, and if it is a link, that of what it leads
/// to.
fn places_of(file: &Path) -> impl Iterator<Item = PathBuf> {
    [with_real_folder(file), file.canonicalize().ok()]
        .into_iter()
        .flatten()
}

/// `file`, with links followed in as much of its folder as exists.
fn with_real_folder(file: &Path) -> Option<PathBuf> {
    let file = std::path::absolute(file).ok()?;
    let folder = nearest_folder(&file)?;
    let rest = file.strip_prefix(&folder).ok()?;
    Some(folder.canonicalize().ok()?.join(rest))
}

/// The folder of `file`, or if that is missing, the one in which it would appear.
fn nearest_folder(file: &Path) -> Option<PathBuf> {
    file.ancestors()
        .skip(1)
        .find(|folder| folder.is_dir())
        .map(Path::to_owned)
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;

    #[test]
    fn only_a_change_to_a_watched_file_is_heard() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("level.ron");
        std::fs::write(&file, "old").unwrap();
        let (watch, fault) = Watch::start(&BTreeSet::from([file.clone()]));
        assert!(fault.is_none());

        std::fs::read(&file).unwrap();
        std::fs::write(folder.path().join("status.json"), "{}").unwrap();
        std::thread::sleep(Duration::from_millis(300));
        assert!(!watch.take_change());

        std::fs::write(&file, "new").unwrap();
        let started = Instant::now();
        while !watch.take_change() {
            assert!(
                started.elapsed() < Duration::from_secs(20),
                "the change was not heard"
            );
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}
