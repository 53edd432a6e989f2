//! A player's folders with one level in them, on a disk that a test can make fail.

use std::any::Any;
use std::cell::Cell;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};
use std::time::Duration;

use ironwill_documents::{LevelDocument, OWN_FILE, Store};
use ironwill_engine::{Game, GameBuilder};
use ironwill_level::Tweak;
use ironwill_rules::MindKind;
use ironwill_text::{Storage, storage, use_storage};
use tempfile::TempDir;

pub const LEVEL: &str = r#"// A yard.
(
    name: "Yard",
    map: Rows(["............", "............"]),
    teams: [(name: "blue")],
    units: [
        (kind: "harvester", team: "blue", at: (2, 0)),
    ],
    rules: (include: ["rules/own.ron"], goals: [(name: "patrol", weight: 1.0 /* keen */)]),
    lose: [TimeUp(90)],
)
"#;
pub const INCLUDED: &str = "rules/own.ron";

pub struct Disk {
    pub folder: TempDir,
    pub store: Store,
    pub builder: GameBuilder,
    pub level: PathBuf,
}

impl Disk {
    pub fn empty() -> Self {
        static ONCE: Once = Once::new();
        ONCE.call_once(|| use_storage(Box::leak(Box::new(Failing(storage())))));
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(folder.path(), folder.path());
        Self {
            level: store.levels().join("yard/yard.ron"),
            folder,
            store,
            builder: Game::builder(),
        }
    }

    pub fn new() -> Self {
        let disk = Self::empty();
        disk.write("levels/yard/yard.ron", LEVEL);
        disk.write(
            "levels/yard/rules/own.ron",
            "(goals: [(name: \"idle\", weight: 0.02)])\n",
        );
        disk
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        storage().write(&path, bytes.as_ref()).unwrap();
        path
    }

    pub fn open(&self, path: &Path) -> LevelDocument {
        LevelDocument::new(
            Arc::new(Game::builder().open(path).unwrap()),
            Some(path.to_owned()),
        )
    }

    pub fn document(&self) -> LevelDocument {
        self.open(&self.level)
    }
}

pub fn weight(goal: &str, weight: f32) -> Tweak {
    Tweak::Weight {
        whose: MindKind::Unit,
        goal: goal.into(),
        weight,
    }
}

pub fn text(document: &LevelDocument) -> String {
    document.source(OWN_FILE).unwrap().text().to_owned()
}

/// Types `new` over `old`, and pauses.
pub fn retype(document: &mut LevelDocument, old: &str, new: &str) {
    assert!(
        text(document).contains(old),
        "{old:?} is not in {}",
        text(document)
    );
    document.type_text(OWN_FILE, text(document).replacen(old, new, 1));
    document.apply_typed();
}

pub fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

thread_local! {
    /// How many more changes this thread can make to the disk.
    pub static CHANGES_LEFT: Cell<u32> = const { Cell::new(u32::MAX) };
}

struct Failing(&'static dyn Storage);

fn spend_a_change() -> io::Result<()> {
    CHANGES_LEFT.set(
        CHANGES_LEFT
            .get()
            .checked_sub(1)
            .ok_or(io::ErrorKind::StorageFull)?,
    );
    Ok(())
}

impl Storage for Failing {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        self.0.open(path)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        spend_a_change().and_then(|()| self.0.write(path, bytes))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        spend_a_change().and_then(|()| self.0.remove(path))
    }

    fn lock(&self, path: &Path) -> io::Result<Box<dyn Any>> {
        self.0.lock(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.0.is_file(path)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.0.is_folder(path)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.0.list(folder)
    }

    fn age(&self, path: &Path) -> Option<Duration> {
        self.0.age(path)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.0.real_path(path)
    }
}
