//! The menu's pages of the player's own files.

use bevy_egui::egui::{Key, Modifiers};
use ironwill_engine::Game;

use super::{Mode, Player};
use crate::import::Import;
use crate::session::{OpenFile, QuickSave, SaveLevel};

impl Player {
    fn choose_more(&mut self, row: &str, choice: &str) {
        self.click_beside(row, "More");
        self.click(choice);
    }

    fn rename(&mut self, old: &str, new: &str) {
        self.choose_more(old, "Rename");
        self.chord(Modifiers::COMMAND, Key::A);
        self.type_text(new);
        self.key(Key::Enter);
        self.wait(0.2);
    }
}

#[test]
fn a_save_shows_its_time_and_opponent_and_is_renamed_deleted_and_brought_back() {
    let mut player = Player::at_menu(tempfile::tempdir().unwrap());
    player.click("Skirmish");
    player.click("Hard");
    player.click_beside("The quarry", "Play");
    player.play_to(3.0);
    player.trigger(QuickSave);
    player.click("Menu");
    player.click("Saves and replays");
    player.sees(&format!(
        "|The quarry|0:03  ·  against Hard  ·  {}",
        chrono::Local::now().format("%-d %b %Y")
    ));
    player.rename("The quarry", "Before the push: 1/2");
    player.sees("|Before the push: 1/2|The quarry  ·  0:03");
    player.choose_more("Before the push: 1/2", "Delete");
    player.sees("There are none yet.");
    player.click("Replaced and deleted");
    player.sees("|Before the push: 1/2|saved game|deleted|");
    player.click("Bring back");
    player.click("Saves and replays");
    player.click_beside("Before the push: 1/2", "Open");
    assert_eq!(player.game().tick().0, 90);
}

#[test]
fn a_level_is_renamed_and_goes_out_as_one_file_that_opens_as_it_is() {
    let mut player = Player::open("harvest_defend");
    player.trigger(SaveLevel);
    player.click("Menu");
    player.click("My levels");
    player.rename("Harvest and defend", "Mine");
    player.choose_more("Mine", "Export");
    let zip = player.folder.path().join("exports/mine.zip");
    let (level, warnings) = Game::builder().check(&zip).unwrap();
    assert!(level.name == "Mine" && !level.files.others.is_empty() && warnings.0.is_empty());

    let mut other = Player::at_menu(tempfile::tempdir().unwrap());
    other.trigger(OpenFile(zip.clone()));
    assert_eq!(
        (other.session().mode(), other.edits().file_path()),
        (Mode::Playing, None)
    );
    other.trigger(Import(vec![zip]));
    assert!(
        other
            .edits()
            .file_path()
            .unwrap()
            .starts_with(other.folder.path())
    );
}

#[test]
fn a_draft_that_is_open_takes_its_new_name() {
    let mut player = super::editor::editor();
    for button in ["Add a team", "Menu", "My levels"] {
        player.click(button);
    }
    player.rename("My level", "Ford");
    for button in ["Resume", "Add a team", "Menu", "My levels"] {
        player.click(button);
    }
    assert_eq!(
        (
            player.game().level().name.as_str(),
            player.all_text().matches("|draft|").count()
        ),
        ("Ford", 1)
    );
}

#[test]
fn the_bin_is_emptied_only_at_the_second_asking() {
    let mut player = Player::open("house");
    (0..2).for_each(|_| player.trigger(QuickSave));
    for button in [
        "Menu",
        "My levels",
        "Replaced and deleted",
        "Empty",
        "Keep them",
        "Empty",
    ] {
        player.click(button);
    }
    player.sees("|replaced|");
    player.click("Delete 1 file for good");
    player.sees("There are none yet.");
}

#[test]
fn a_file_that_is_no_level_is_called_that() {
    let mut player = Player::at_menu(tempfile::tempdir().unwrap());
    let photo = player.folder.path().join("photo.png");
    std::fs::write(&photo, b"\x89PNG\xff").unwrap();
    player.trigger(OpenFile(photo));
    player.wait(0.2);
    player.sees("|photo.png is no level, saved game or replay.");
}
