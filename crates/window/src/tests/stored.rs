//! The saves and replays of released formats open in the window.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{Key, PointerButton, pos2};
use ironwill_engine::{Game, Stored};

use super::Player;
use crate::session::OpenFile;

fn stored_files(ending: &str) -> Vec<PathBuf> {
    let entries = |folder: PathBuf| {
        std::fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    let paths =
        entries(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/stored")).flat_map(entries);
    let mut files: Vec<PathBuf> = paths
        .filter(|path| path.extension().is_some_and(|own| own == ending))
        .collect();
    files.sort();
    assert!(!files.is_empty());
    files
}

impl Player {
    /// Opens `file` as the menu's Open button does, and pauses.
    fn with_stored(file: &Path) -> Self {
        println!("{}", file.display());
        let mut player = Self::at_menu(tempfile::tempdir().unwrap());
        player.trigger(OpenFile(file.to_owned()));
        player.wait(0.2);
        player.sees("Edit mind");
        if !player.is_paused() {
            player.key(Key::Space);
        }
        player.key(Key::F1);
        player.wait(0.2);
        player
    }

    /// Clicks the top row of the mind panel's list, and reads that unit's mind.
    fn reads_a_mind(&mut self) {
        let panel = self.view().area().right();
        let is_name = |text: &str| self.game().unit_named(text).is_some();
        let (name, row) = self
            .texts
            .iter()
            .find(|(text, rect)| {
                rect.left() > panel && rect.top() < self.view().area().bottom() && is_name(text)
            })
            .unwrap()
            .clone();
        self.click_at(row.center());
        assert_eq!(self.selection().units(), [self.unit(&name).unit.id]);
        self.sees("GOAL RANKING");
        self.sees("PLAN");
    }
}

#[test]
fn every_stored_save_opens_shows_a_mind_and_plays_on() {
    for file in stored_files("save") {
        let Some(Ok(Stored::Save(snapshot))) = Game::builder().read_stored(&file) else {
            panic!("{file:?} is no save")
        };
        let mut player = Player::with_stored(&file);
        assert_eq!(player.session().history().start(), snapshot.tick());
        player.reads_a_mind();
        player.play(1.0);
        assert!(player.session().is_over() || player.game().tick() > snapshot.tick());
    }
}

#[test]
fn every_stored_replay_opens_shows_a_mind_and_is_wound_to_its_end() {
    for file in stored_files("replay") {
        let end = ironwill_lab::open::open(&Game::builder(), &file, None)
            .unwrap()
            .history
            .end();
        let mut player = Player::with_stored(&file);
        player.reads_a_mind();
        let map = player.view().area();
        let on_track = pos2(map.center().x, player.find("Forward").bottom() + 20.0);
        player.drag(on_track, pos2(2000.0, on_track.y), PointerButton::Primary);
        assert_eq!(player.game().tick(), end);
    }
}
