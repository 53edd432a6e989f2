//! Links, files that come in, and a sudden end.

use bevy_egui::egui::{Event, Key};
use ironwill_level::Revision;
use ironwill_rules::Tick;

use super::{Mode, Player};
use crate::import::Import;
use crate::session::{LevelEdit, Seek};

fn at_menu() -> Player {
    Player::at_menu(tempfile::tempdir().unwrap())
}

#[test]
fn a_link_that_is_pasted_shows_the_same_moment_and_unit() {
    let mut sender = Player::open("harvest_defend");
    sender.play(2.0);
    sender.click("south_watch");
    sender.click("Menu");
    sender.click("Copy link");

    let mut receiver = at_menu();
    receiver.frame([Event::Paste(sender.clipboard())]);
    receiver.wait(0.5);
    assert_eq!(receiver.game().hash(), sender.game().hash());
    assert_eq!(
        receiver.selection().units(),
        [sender.unit("south_watch").unit.id]
    );
}

#[test]
fn a_level_comes_in_with_the_rule_files_that_it_names() {
    let mut player = at_menu();
    let files = [
        (
            "my level.ron",
            r#"(name: "Mine", map: Rows(["..."]), teams: [(name: "blue")], rules: (include: ["rules/a.ron"]))"#,
        ),
        ("a.ron", r#"(include: ["b.ron"])"#),
        ("b.ron", r#"(kinds: [(name: "cook")])"#),
    ];
    let paths = files.map(|(name, text)| {
        let path = player.folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        path
    });
    player.trigger(Import(paths.to_vec()));
    assert!(
        player
            .game()
            .level()
            .rules
            .names
            .kinds
            .get("cook")
            .is_some()
    );
    assert!(
        player
            .folder
            .path()
            .join("levels/mine-1/rules/b.ron")
            .is_file()
    );

    player.trigger(Import(paths[1..].to_vec()));
    player.wait(0.2);
    player.sees("together with its level");
}

#[test]
fn a_game_outlasts_a_sudden_end_and_the_menu_offers_it() {
    let mut player = Player::open("harvest_defend");
    for _ in 0..3 {
        player.key(Key::Plus);
    }
    player.play(3.0);
    let hash = player.game().hash();
    let mut player = Player::at_menu(player.quit_suddenly());
    player.click("Go on with your last game");
    player.trigger(Seek(Tick(0)));
    assert_eq!(player.game().hash(), hash);
}

#[test]
fn a_draft_outlasts_a_sudden_end() {
    let mut player = Player::in_folder(
        tempfile::tempdir().unwrap(),
        "house".as_ref(),
        Mode::Editing,
    );
    for name in ["Shed", "Hut"] {
        player.wait(0.1);
        player.trigger(LevelEdit::Revise(Revision::Name(name.into())));
    }
    let text = player.level_text();
    let mut player = Player::at_menu(player.quit_suddenly());
    player.click("My levels");
    player.click_beside("Hut", "Edit");
    assert_eq!(player.level_text(), text);
}
