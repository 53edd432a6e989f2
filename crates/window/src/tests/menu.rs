//! The menu, the campaign, settings and progress.

use bevy_egui::egui::Key;
use ironwill_level::Outcome;

use super::{Mode, Player};
use crate::input::{Bindings, Control};
use crate::session::{AutosaveAll, SaveReplay, Seek, StepForward};
use crate::settings::Settings;

impl Player {
    pub fn at_menu(folder: tempfile::TempDir) -> Self {
        Self::in_folder(folder, "exhibition".as_ref(), Mode::Backdrop)
    }

    /// Clicks the `button` that is level with `text`.
    pub fn click_beside(&mut self, text: &str, button: &str) {
        let row = self.find(text).bottom();
        let buttons = self
            .texts
            .iter()
            .filter(|(own, _)| own == button)
            .map(|(_, rect)| rect.center());
        self.click_at(buttons.min_by_key(|at| (at.y - row).abs() as u32).unwrap());
    }
}

fn folder() -> tempfile::TempDir {
    tempfile::tempdir().unwrap()
}

#[test]
fn the_demo_is_one_key_away_and_a_game_that_is_left_is_kept() {
    let mut player = Player::at_menu(folder());
    player.key(Key::Enter);
    assert_eq!(player.game().level().name, "Harvest and defend");
    player.wait(0.2);
    assert!(player.is_paused(), "the briefing waits to be read");
    player.key(Key::Enter);
    for _ in 0..3 {
        player.key(Key::Plus);
    }
    player.wait(3.0);
    player.click("Menu");
    let tick = player.game().tick();
    player.click("Skirmish");
    player.click("Hard");
    player.click_beside("The quarry", "Play");
    assert_eq!(
        &player.game().level().rules.names.commanders[player.game().commanders()[0].kind],
        "hard"
    );
    player.click("Menu");
    player.click("Saves and replays");
    player.click_beside("Harvest and defend", "Open");
    assert_eq!(player.session().history().start(), tick);
}

#[test]
fn a_replay_that_is_left_is_not_kept_as_an_unfinished_game() {
    let mut player = Player::open("harvest_defend");
    for _ in 0..900 {
        player.trigger(StepForward);
    }
    player.trigger(SaveReplay);
    let replay = player
        .folder
        .path()
        .join("replays/harvest_and_defend-1.replay");
    let mut player = Player::in_folder(player.folder, &replay, Mode::Playing);
    player.trigger(Seek(ironwill_rules::Tick::at(25.0)));
    player.trigger(AutosaveAll);
    assert!(!player.folder.path().join("saves").exists());
}

#[test]
fn a_campaign_level_briefs_is_won_leads_to_the_next_and_is_remembered() {
    let mut player = Player::at_menu(folder());
    player.click("Campaign");
    player.click_beside("1. The valley", "Play");
    assert!(player.is_paused());
    player.sees("Welcome to the valley.");
    player.key(Key::Enter);
    for resource in ["Iron", "Wood"] {
        player.click_at(player.find(resource).left_center() + bevy_egui::egui::vec2(85.0, 0.0));
    }
    for _ in 0..3 {
        player.key(Key::Plus);
    }
    while player.game().outcome() == Outcome::Undecided && player.game().tick().seconds() < 400.0 {
        player.key(if player.is_paused() {
            Key::Enter
        } else {
            Key::Q
        });
        player.wait(1.0);
    }
    for text in ["Victory", "Stock"] {
        player.sees(text);
    }
    player.key(Key::Enter);
    assert_eq!(player.game().level().name, "The ford");
    player.wait(0.2);
    player.sees("Four raids are coming");

    let mut player = Player::at_menu(player.folder);
    player.click("Campaign");
    assert_eq!(player.all_text().matches("won in").count(), 1);
}

#[test]
fn a_rebound_key_swaps_with_its_holder_and_is_kept() {
    let mut player = Player::at_menu(folder());
    player.click("Settings");
    player.click("Space");
    player.key(Key::Q);
    let mut player = Player::at_menu(player.folder);
    player.key(Key::Enter);
    player.wait(0.2);
    player.key(Key::Enter);
    player.key(Key::Q);
    player.key(Key::Space);
    player.sees("Paused. Press Q to go on.");
    assert_eq!(
        player
            .game()
            .buildings()
            .iter()
            .next()
            .unwrap()
            .1
            .queue
            .len(),
        1
    );
}

#[test]
fn broken_settings_are_reported_and_left_alone() {
    for (text, cause) in [
        ("(volume: loud)", "settings.ron:1:"),
        ("(format: 2)", "newer"),
        (r#"(keys: {"pause": "Spice"})"#, "no key"),
    ] {
        let folder = folder();
        std::fs::write(folder.path().join("settings.ron"), text).unwrap();
        let mut player = Player::at_menu(folder);
        player.sees(cause);
        player.click("Settings");
        player.click("Full screen");
        assert_eq!(
            std::fs::read_to_string(player.folder.path().join("settings.ron")).unwrap(),
            text
        );
    }
}

#[test]
fn one_bad_level_costs_only_its_own_line() {
    let folder = folder();
    std::fs::create_dir(folder.path().join("levels")).unwrap();
    for (name, text) in [
        ("bad.ron", "(map: Rows([\"x\"]), teams: [])"),
        ("good.ron", ironwill_level::Level::asset("starter")),
        ("rules.ron", "(kinds: [])"),
    ] {
        std::fs::write(folder.path().join("levels").join(name), text).unwrap();
    }
    let mut player = Player::at_menu(folder);
    player.click("My levels");
    player.sees("unknown map letter");
    assert!(!player.all_text().contains("rules.ron"));
    player.click_beside("My level", "Play");
    assert_eq!(player.session().mode(), Mode::Playing);
}

#[test]
fn the_stored_settings_of_format_1_open_whole() {
    let folder = folder();
    std::fs::write(
        folder.path().join("settings.ron"),
        include_str!("../../../../tests/stored/1/settings.ron"),
    )
    .unwrap();
    let player = Player::at_menu(folder);
    let settings = player.resource::<Settings>();
    assert_eq!(
        (
            settings.volume,
            settings.edge_scrolling,
            settings.interface_size
        ),
        (0.25, false, 0.4)
    );
    assert_eq!(
        (settings.opponent.as_str(), settings.best_time("campaign_1")),
        ("hard", Some(127.5))
    );
    assert_eq!(
        player.resource::<Bindings>().key(Control::Pause),
        Some(Key::Q)
    );
}

#[test]
fn the_stored_settings_of_format_2_open_with_their_progress() {
    let folder = folder();
    std::fs::write(
        folder.path().join("settings.ron"),
        include_str!("../../../../tests/stored/2/settings.ron"),
    )
    .unwrap();
    let player = Player::at_menu(folder);
    let settings = player.resource::<Settings>();
    assert_eq!(
        (
            settings.volume,
            settings.edge_scrolling,
            settings.interface_size
        ),
        (0.35, false, 0.5)
    );
    assert_eq!(
        ["campaign_1", "campaign_2"].map(|level| settings.best_time(level)),
        [Some(127.5), Some(88.2)]
    );
    let medals = |puzzle| {
        settings
            .medals(puzzle)
            .map(|medals| (medals.few_changes, medals.quick))
    };
    assert_eq!(
        ["puzzle_1", "puzzle_2", "puzzle_3"].map(medals),
        [Some((true, true)), None, Some((true, false))]
    );
    assert_eq!(
        (
            settings.opponent.as_str(),
            player.resource::<Bindings>().key(Control::Pause)
        ),
        ("expert", Some(Key::Z))
    );
}

#[test]
fn closing_the_window_keeps_the_game_and_the_draft() {
    let mut player = Player::at_menu(folder());
    player.click("Make a new level");
    player.click("Add a team");
    player.click("Menu");
    player.click("Showcase");
    player.click_beside("Harvest and defend", "Play");
    for _ in 0..900 {
        player.trigger(StepForward);
    }
    player.close_window();
    for kept in [
        "saves/harvest_and_defend-1-unfinished.save",
        "drafts/my_level-1.draft",
    ] {
        assert!(player.folder.path().join(kept).exists(), "{kept}");
    }
}

#[test]
fn the_skirmish_page_has_a_random_map_with_the_chosen_commander_for_every_opponent() {
    let mut player = Player::open("house");
    for button in ["Menu", "Skirmish", "Easy", "Islands", "3 teams", "Another"] {
        player.click(button);
    }
    player.click_beside(
        "Islands, and the bridges between them. Bring down every enemy base.",
        "Play",
    );
    let level = player.game().level();
    let kinds = player
        .game()
        .commanders()
        .iter()
        .map(|commander| &level.rules.names.commanders[commander.kind]);
    assert_eq!(Vec::from_iter(kinds), ["easy", "easy"]);
}
