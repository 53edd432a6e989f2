//! Two windows on one store do things in random order, and crash, also in the middle of a write.
//! After each step, all that they have been told is stored must be in a list of the menu's, or in
//! the bin.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ironwill_documents::{
    FileEntry, FileKind, GameDocument, LevelDocument, OWN_FILE, QuickSave, SettingsDocument,
};
use ironwill_engine::{Command, Game, History, Link, Snapshot, Stored};
use ironwill_level::{Files, Outcome};
use ironwill_rules::Tick;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::disk::{CHANGES_LEFT, Disk, INCLUDED, read, text, weight};
use crate::games::{give_a_command, play};
use crate::levels::place;

const SEEDS: u64 = 6;
const STEPS: u32 = 150;

/// Something that a file holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Work {
    Level(Vec<String>),
    Game(Tick, u64),
}

impl Work {
    fn of_level(files: &Files) -> Self {
        Self::Level(
            files
                .others
                .values()
                .chain([&files.level])
                .map(|source| source.text().to_owned())
                .collect(),
        )
    }

    fn of_game(snapshot: &Snapshot) -> Self {
        Self::Game(snapshot.tick(), snapshot.hash())
    }
}

struct Window {
    level: LevelDocument,
    history: History,
    game: GameDocument,
    slot: QuickSave,
    settings: SettingsDocument,
    /// What its own autosaves hold. Only these may give way, each to a newer version.
    draft: Option<Work>,
    autosave: Option<(Tick, Work)>,
}

struct Run {
    disk: Disk,
    random: Pcg64,
    /// What must be there for good.
    promised: BTreeSet<Work>,
    wins: Vec<String>,
    link: Option<String>,
    /// Files are read only once.
    known: BTreeMap<Vec<u8>, Option<Work>>,
    marks: u32,
}

impl Run {
    fn window(&self, level: LevelDocument, game: Game, document: GameDocument) -> Window {
        let slot = QuickSave::of(&self.disk.store, level.level());
        let settings = SettingsDocument::default();
        Window {
            level,
            history: History::new(game),
            game: document,
            slot,
            settings,
            draft: None,
            autosave: None,
        }
    }

    fn start(&self, level: LevelDocument) -> Window {
        let game = Game::new(level.level().clone(), self.marks.into());
        self.window(level, game, GameDocument::default())
    }

    fn snapshot_at(&self, path: &Path) -> Option<Snapshot> {
        match self.disk.builder.read_stored(path)?.unwrap() {
            Stored::Save(snapshot) => Some(*snapshot),
            _ => None,
        }
    }

    fn open(&self, entry: &FileEntry) -> Option<Window> {
        let Disk { builder, store, .. } = &self.disk;
        Some(match entry.kind {
            FileKind::Draft => self.start(LevelDocument::open_draft(builder, &entry.path).unwrap()),
            FileKind::Level => self.start(LevelDocument::new(
                Arc::new(Game::builder().open(&entry.path).ok()?),
                Some(entry.path.clone()),
            )),
            _ => {
                let snapshot = self.snapshot_at(&entry.path)?;
                let level =
                    LevelDocument::of_save(builder, snapshot.level().clone(), snapshot.changes());
                self.window(
                    level,
                    Game::from_snapshot(&snapshot),
                    GameDocument::resumed(store, &entry.path, snapshot.tick()),
                )
            }
        })
    }

    fn listed(&self) -> Vec<FileEntry> {
        [self.disk.store.list_levels(), self.disk.store.list_games()].concat()
    }

    fn work_in(&mut self, entry: &FileEntry) -> Option<Work> {
        let mut key = std::fs::read(&entry.path).unwrap();
        key.extend(std::fs::read(entry.path.with_file_name(INCLUDED)).unwrap_or_default());
        if !self.known.contains_key(&key) {
            let work = match entry.kind {
                FileKind::Draft => Some(Work::of_level(
                    &LevelDocument::open_draft(&self.disk.builder, &entry.path)
                        .unwrap()
                        .files(),
                )),
                FileKind::Level => Game::builder()
                    .open(&entry.path)
                    .ok()
                    .map(|level| Work::of_level(&level.files)),
                _ => self.snapshot_at(&entry.path).as_ref().map(Work::of_game),
            };
            self.known.insert(key.clone(), work);
        }
        self.known[&key].clone()
    }

    fn stored(&mut self) -> BTreeSet<Work> {
        [self.listed(), self.disk.store.list_bin()]
            .concat()
            .iter()
            .filter_map(|entry| self.work_in(entry))
            .collect()
    }

    /// The levels and saves that the player has asked for.
    fn saved_by_hand(&mut self) -> Vec<(PathBuf, Option<Work>)> {
        let entries = self
            .listed()
            .into_iter()
            .filter(|entry| matches!(entry.kind, FileKind::Level | FileKind::Save));
        BTreeSet::from_iter(entries.map(|entry| (entry.path.clone(), self.work_in(&entry))))
            .into_iter()
            .collect()
    }

    /// Whatever its autosaves hold is all that is left of it.
    fn replace(&mut self, window: &mut Window, next: Window) {
        let old = std::mem::replace(window, next);
        self.promised.extend(
            old.draft
                .into_iter()
                .chain(old.autosave.map(|(_, work)| work)),
        );
    }

    fn keep(&mut self, window: &mut Window) -> Result<(), String> {
        let by_hand = self.saved_by_hand();
        if window.level.is_draft_due() {
            let work = window
                .level
                .is_unsaved()
                .then(|| Work::of_level(&window.level.files()));
            window.level.save_draft(&self.disk.store)?;
            self.promised
                .extend(window.draft.take().filter(|_| work.is_none()));
            window.draft = work;
        }
        let latest = window.history.latest();
        let is_due =
            window.history.end() > window.history.start() && latest.tick().seconds() > 20.0;
        let earlier = window.autosave.take();
        let kept = window
            .game
            .update_autosave(&self.disk.store, &window.history, |level| {
                window.level.changes_in(level)
            });
        let is_replaced = is_due && latest.outcome() == Outcome::Undecided;
        self.promised.extend(
            earlier
                .filter(|(tick, _)| !is_replaced || *tick > latest.tick())
                .map(|(_, work)| work),
        );
        kept?;
        window.autosave = is_replaced.then(|| (latest.tick(), Work::of_game(&latest)));
        assert_eq!(
            by_hand,
            self.saved_by_hand(),
            "an autosave has touched what the player saved"
        );
        Ok(())
    }

    fn edit(&mut self, window: &mut Window) -> Result<(), String> {
        let level = &mut window.level;
        let mark = format!("// {}\n", self.marks);
        match self.random.random_range(0..9) {
            0 => level.type_text(OWN_FILE, mark + &text(level)),
            1 => level.type_text(INCLUDED, mark + level.source(INCLUDED).unwrap().text()),
            2 => level.type_text(OWN_FILE, text(level).replacen("teams", "teams§", 1)),
            3 | 4 => level.type_text(OWN_FILE, text(level).replace('§', "")),
            5 => drop(place(level, self.random.random_range(0..12))),
            6 => level
                .tweak(weight("patrol", self.marks as f32 / 1000.0))
                .unwrap(),
            7 => level.undo(),
            _ => level.redo(),
        }
        level.apply_typed();
        if level.differs_from(window.history.game().level())
            && window
                .history
                .game()
                .level()
                .needs_restart_for(level.level())
                .is_none()
        {
            window
                .history
                .submit(Command::Edit(Arc::new(level.level().files.clone())));
            window.history.step();
        }
        Ok(())
    }

    fn save_level(&mut self, window: &mut Window) -> Result<(), String> {
        if !window.level.mistakes().is_empty() {
            self.keep(window)?;
            assert!(window.level.save(&self.disk.store).is_err());
            return Ok(());
        }
        let saved = window.level.save(&self.disk.store)?;
        let on_screen = Work::of_level(&window.level.files());
        assert_eq!(
            Work::of_level(&Game::builder().open(&saved.path).unwrap().files),
            on_screen
        );
        self.promised.insert(on_screen);
        window.draft = None;
        Ok(())
    }

    /// As a text editor does. What it writes over is its own affair.
    fn edit_from_outside(&mut self, entry: &FileEntry) {
        let Some(old) = self
            .work_in(entry)
            .filter(|_| entry.kind == FileKind::Level)
        else {
            return;
        };
        std::fs::write(
            &entry.path,
            format!("// Outside {}\n{}", self.marks, read(&entry.path)),
        )
        .unwrap();
        let new = self.work_in(entry);
        self.promised.remove(&old);
        self.promised.extend(new);
    }

    fn load(&mut self, window: &mut Window) -> Result<(), String> {
        let Ok(snapshot) = window.slot.load(&self.disk.builder) else {
            return Ok(());
        };
        self.keep(window)?;
        if window.level.take_changes_of(&snapshot) {
            self.promised
                .extend(window.autosave.take().map(|(_, work)| work));
            window.history = History::new(Game::from_snapshot(&snapshot));
            std::mem::take(&mut window.game).abandon(&self.disk.store)?;
        }
        Ok(())
    }

    fn open_link(&mut self, window: &mut Window) -> Result<(), String> {
        let Some(link) = self
            .link
            .as_ref()
            .and_then(|link| self.disk.builder.read_link(link))
        else {
            return Ok(());
        };
        let snapshot = link.unwrap().snapshot;
        self.keep(window)?;
        let level = LevelDocument::of_link(
            &self.disk.builder,
            snapshot.level().clone(),
            snapshot.changes(),
        );
        self.replace(
            window,
            self.window(
                level,
                Game::from_snapshot(&snapshot),
                GameDocument::of_link(),
            ),
        );
        Ok(())
    }

    fn step(&mut self, window: &mut Window) -> Result<(), String> {
        let (store, builder) = (self.disk.store.clone(), self.disk.builder.clone());
        let entry = self.listed().choose(&mut self.random).cloned();
        match (self.random.random_range(0..30), entry) {
            (0..=6, _) => self.edit(window)?,
            (7..=9, _) => self.save_level(window)?,
            (10..=13, _) => self.keep(window)?,
            (14..=16, _) => play(&mut window.history, self.random.random_range(1.0..30.0)),
            (17, _) => window
                .history
                .seek(Tick(self.random.random_range(0..=window.history.end().0))),
            (18, _) => give_a_command(&mut window.history, self.random.random_range(0..10)),
            (19 | 20, _) => {
                let snapshot = window.level.snapshot_of(window.history.game());
                let work = Work::of_game(&snapshot);
                window.slot.save(&store, snapshot)?;
                self.promised.insert(work);
            }
            (21, _) => self.load(window)?,
            (22, _) if self.random.random_bool(0.5) => self.open_link(window)?,
            (22, _) => {
                let moment = window.level.snapshot_to_share(window.history.game()).ok();
                self.link = moment.and_then(|(snapshot, _)| Link::new(snapshot, None).fragment());
            }
            (23, _) => {
                self.keep(window)?;
                window.level.revert(&store)?;
                self.promised
                    .extend(window.draft.take_if(|_| !window.level.is_unsaved()));
            }
            (24, _) => {
                window
                    .settings
                    .settings
                    .record_win(&self.marks.to_string(), 1.0);
                window.settings.sync(&store, |_| Ok(()))?;
                self.wins.push(self.marks.to_string());
            }
            (25 | 26, Some(entry)) => {
                self.keep(window)?;
                let next = entry.path.exists().then(|| self.open(&entry)).flatten();
                next.into_iter().for_each(|next| self.replace(window, next));
            }
            (27, Some(entry)) => self.edit_from_outside(&entry),
            (28, Some(entry)) if self.random.random_bool(0.5) => store.delete(&builder, &entry)?,
            (28, Some(entry)) if entry.describe(&builder).is_ok() => {
                store.rename(&builder, &entry, &self.marks.to_string())?
            }
            _ => match store.list_bin().choose(&mut self.random) {
                Some(entry) => drop(store.restore_from_bin(&builder, entry)?),
                None => window.level.refresh(),
            },
        }
        Ok(())
    }
}

fn run(seed: u64) -> usize {
    let disk = Disk::new();
    let original = disk.document().level().clone();
    let promised = [Work::of_level(&original.files)].into();
    let random = Pcg64::seed_from_u64(seed);
    let mut run = Run {
        disk,
        random,
        promised,
        wins: Vec::new(),
        link: None,
        known: BTreeMap::new(),
        marks: 0,
    };
    let mut windows = [(); 2].map(|()| run.start(run.disk.document()));
    for step in 0..STEPS {
        run.marks = step;
        let window = &mut windows[run.random.random_range(0..2)];
        let crashes = run.random.random_bool(0.05);
        CHANGES_LEFT.set(if crashes {
            run.random.random_range(0..3)
        } else {
            u32::MAX
        });
        let on_screen = Work::of_level(&window.level.files());
        let result = run.step(window);
        CHANGES_LEFT.set(u32::MAX);
        if crashes {
            // It may have been ended just after a newer version took the draft's place.
            window
                .draft
                .take_if(|_| result.is_err() && run.stored().contains(&on_screen));
            let next = run
                .disk
                .store
                .last_game()
                .and_then(|path| run.listed().into_iter().find(|entry| entry.path == path));
            let next = next.and_then(|entry| run.open(&entry));
            run.replace(
                window,
                next.unwrap_or_else(|| run.start(LevelDocument::new(original.clone(), None))),
            );
        } else {
            result.unwrap_or_else(|why| panic!("seed {seed}, step {step}: {why}"));
        }
        let stored = run.stored();
        let held = windows.iter().flat_map(|window| {
            window
                .draft
                .iter()
                .chain(window.autosave.iter().map(|(_, work)| work))
        });
        let lost = Vec::from_iter(
            run.promised
                .iter()
                .chain(held)
                .filter(|work| !stored.contains(work)),
        );
        assert!(lost.is_empty(), "seed {seed}, step {step}: {lost:#?}");
        let mut reader = SettingsDocument::default();
        reader.sync(&run.disk.store, |_| Ok(())).unwrap();
        assert!(
            run.wins
                .iter()
                .all(|level| reader.settings.best_time(level).is_some()),
            "seed {seed}, step {step}"
        );
    }
    run.promised.len()
}

#[test]
fn nothing_that_was_stored_is_ever_lost() {
    let seeds =
        std::env::var("IRONWILL_DOCUMENT_SEEDS").map_or(SEEDS, |seeds| seeds.parse().unwrap());
    let promised: usize = (0..seeds).map(run).sum();
    assert!(
        promised as u64 > 10 * seeds,
        "only {promised} things were stored"
    );
}
