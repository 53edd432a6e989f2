//! Ways in which a game, a level or progress could be lost.

use bevy_egui::egui::{Event, Key, Modifiers, vec2};
use ironwill_level::{Outcome, Tweak};
use ironwill_rules::{MindKind, Tick};

use super::editor::editor;
use super::playground::{LAZY_IDLE, LEVEL};
use super::{Mode, Player};
use crate::input::{Bindings, Control};
use crate::session::{LevelEdit, OpenFile, QuickLoad, QuickSave, Seek, ShowSolution, StepForward};
use crate::settings::Settings;
use crate::storage::Folders;

pub fn weight(whose: MindKind, goal: &str, weight: f32) -> LevelEdit {
    LevelEdit::Tweak(Tweak::Weight {
        whose,
        goal: goal.into(),
        weight,
    })
}

impl Player {
    pub fn play_to(&mut self, seconds: f64) {
        while self.game().tick() < Tick::at(seconds) && !self.session().is_over() {
            self.trigger(StepForward);
        }
        self.wait(0.2);
    }

    /// Closes the window, and opens another at the first menu.
    pub fn next_day(mut self) -> Self {
        self.close_window();
        Self::at_menu(self.folder)
    }

    fn unfinished_games(&self) -> usize {
        self.resource::<Folders>()
            .list_games()
            .iter()
            .filter(|game| game.kind == ironwill_documents::FileKind::Unfinished)
            .count()
    }

    fn saved_text(&self) -> String {
        std::fs::read_to_string(self.edits().file_path().unwrap()).unwrap()
    }

    /// Puts the cursor at the end of the field below `label`.
    fn click_field(&mut self, label: &str) {
        self.click_at(self.find(label).left_bottom() + vec2(200.0, 14.0));
        self.chord(Modifiers::CTRL, Key::End);
    }

    fn does_not_see(&self, text: &str) {
        assert!(
            !self.all_text().contains(text),
            "{text:?} is in {}",
            self.all_text()
        );
    }
}

#[test]
fn a_link_to_an_earlier_moment_replaces_no_game() {
    let mut player = Player::open("harvest_defend");
    player.play_to(21.0);
    player.click("Menu");
    player.click("Copy link");
    player.click("Resume");
    player.play_to(30.0);
    player.frame([Event::Paste(player.clipboard())]);
    player.play_to(22.0);
    let mut player = player.next_day();
    player.click("Saves and replays");
    player.sees("|0:30  ·  ");
    player.sees("|0:22  ·  ");
}

#[test]
fn a_key_from_one_window_and_a_setting_from_another_are_both_kept() {
    let mut first = Player::at_menu(tempfile::tempdir().unwrap());
    let mut second = Player::beside(&first);
    first.click("Settings");
    second.click("Settings");
    first.click("Space");
    first.key(Key::U);
    first.wait(0.1);
    second.click("Full screen");
    first.wait(1.1);
    for player in [&first, &second, &Player::beside(&first)] {
        assert_eq!(
            (
                player.resource::<Bindings>().key(Control::Pause),
                player.resource::<Settings>().full_screen
            ),
            (Some(Key::U), true)
        );
    }
}

#[test]
fn a_draft_is_never_written_over_a_level_that_was_saved_since() {
    let mut first = Player::at_menu(tempfile::tempdir().unwrap());
    first.click("Make a blank level");
    first.click("Add a team");
    first.wait(1.0);
    let mut second = Player::beside(&first);
    second.click("My levels");
    second.click_beside("draft", "Play");
    second.key(Key::K);
    second.put_cursor_before_the_end();
    second.key(Key::ArrowLeft);
    second.write(LAZY_IDLE);
    second.click("Save");

    first.click("Add a team");
    for player in [&mut first, &mut second] {
        player.wait(5.0);
        player.close_window();
    }
    assert!(second.saved_text().contains(LAZY_IDLE));
    let mut third = Player::beside(&first);
    third.click("My levels");
    third.click_beside("draft", "Edit");
    assert_eq!(third.game().level().team_names.len(), 4);
}

#[test]
fn a_field_that_is_being_typed_in_is_saved_and_tried() {
    let mut player = editor();
    player.click_field("Name");
    player.type_text(" two");
    player.click("Save");
    assert!(player.saved_text().contains(r#"name: "My level two""#));

    let width = player.game().level().map.width();
    player.click_at(player.find("Map size").right_center() + vec2(25.0, 0.0));
    player.chord(Modifiers::COMMAND, Key::A);
    player.type_text(&(width + 2).to_string());
    player.chord(Modifiers::COMMAND, Key::S);
    assert_eq!(
        (
            player.game().level().map.width(),
            player.edits().is_unsaved()
        ),
        (width + 2, false)
    );

    player.click_field("Briefing");
    player.type_text(" Hurry.");
    player.click("Try it");
    assert!(
        player.session().mode() == Mode::Trying && player.game().level().about.ends_with(" Hurry.")
    );
}

#[test]
fn a_field_with_a_mistake_is_not_said_to_be_saved() {
    let mut player = Player::at_menu(tempfile::tempdir().unwrap());
    player.click("Make a blank level");
    player.click("win: as it is written");
    player.type_text(r#"[Stock("gould", 5)]"#);
    player.click("Save");
    player.sees(r#"Not saved: the field "win" has a mistake"#);
}

#[test]
fn a_weight_that_is_tuned_in_a_trial_is_in_the_editor_and_can_be_undone_there() {
    let mut player = editor();
    let before = player.level_text();
    player.click("Try it");
    player.trigger(weight(MindKind::Unit, "idle", 0.125));
    player.wait(0.2);
    player.click("Back to the editor");
    assert_eq!(
        (player.session().mode(), player.weight_of_idle()),
        (Mode::Editing, 0.125)
    );
    player.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(player.level_text(), before);
}

#[test]
fn units_that_are_placed_while_the_text_has_a_mistake_stay_when_it_is_mended() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("level.ron");
    std::fs::write(&file, LEVEL).unwrap();
    let mut player = Player::in_folder(folder, &file, Mode::Editing);
    player.click("Text");
    player.put_cursor_before_the_end();
    player.write("§");
    player.click("Marksman");
    player.key(Key::Home);
    for x in [0.0, 4.0] {
        player.click_at(player.cell(x, 0.0));
    }
    player.click("Save");
    player.sees("Not saved: the text has a mistake");
    assert_eq!(player.saved_text(), LEVEL);

    player.put_cursor_before_the_end();
    player.key(Key::Backspace);
    player.chord(Modifiers::COMMAND, Key::S);
    player.wait(0.2);
    player.sees("Saved the level");
    assert_eq!(
        (
            player.game().units().count(),
            player.saved_text().matches("marksman").count()
        ),
        (3, 2)
    );
}

#[test]
fn a_revert_is_undone_and_the_keys_for_that_work_in_the_text() {
    let mut player = Player::in_playground(LEVEL);
    let usual = player.weight_of_idle();
    player.write(LAZY_IDLE);
    player.click("Revert");
    assert_eq!(player.weight_of_idle(), usual);
    player.click("Undo");
    assert_eq!(player.weight_of_idle(), 0.5);

    player.trigger(weight(MindKind::Unit, "idle", 0.25));
    player.put_cursor_before_the_end();
    player.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(player.weight_of_idle(), 0.5);
    player.chord(Modifiers::COMMAND, Key::S);
    assert!(player.saved_text().contains(LAZY_IDLE));
}

#[test]
fn a_link_has_the_edits_that_wait_for_a_restart_and_is_not_made_of_a_mistake() {
    let mut sender = Player::in_playground(LEVEL);
    sender.write(r#"deposits: [(resource: "gold", at: (0, 0), amount: 5)],"#);
    sender.click("Copy link");
    sender.sees("It leads to the start");
    let link = sender.clipboard();
    let mut receiver = Player::at_menu(tempfile::tempdir().unwrap());
    receiver.frame([Event::Paste(link.clone())]);
    assert_eq!(
        (
            receiver.game().deposits().iter().count(),
            receiver.level_text()
        ),
        (1, sender.level_text())
    );

    sender.wait(6.0);
    sender.put_cursor_before_the_end();
    sender.write("§");
    sender.click("Copy link");
    sender.sees("There is no link yet");
    sender.does_not_see("copied");
}

#[test]
fn a_solution_wins_whatever_the_player_has_changed_and_replaces_no_game() {
    for reverts in [false, true] {
        let mut player = Player::open("puzzle_11");
        player.trigger(weight(MindKind::Squad, "flank", 1.0));
        player.trigger(weight(MindKind::Squad, "bound", 0.8));
        assert_eq!(player.edits().tweaks().unwrap().len(), 2);
        if reverts {
            player.trigger(LevelEdit::Revert);
        }
        player.trigger(ShowSolution);
        (0..3).for_each(|_| player.key(Key::Plus));
        player.wait_until(|player| player.session().is_over());
        assert_eq!(
            (player.game().outcome(), player.edits().is_unsaved()),
            (Outcome::Won, !reverts)
        );
    }
    let mut player = Player::open("harvest_defend");
    player.play_to(25.0);
    player.trigger(ShowSolution);
    player.play_to(30.0);
    let mut player = player.next_day();
    player.click("Go on with your last game");
    assert_eq!(
        (player.game().tick(), player.unfinished_games()),
        (Tick::at(25.0), 1)
    );
}

#[test]
fn a_game_that_is_loaded_or_gone_on_with_knows_its_changes() {
    for is_quick_load in [true, false] {
        let mut player = Player::open("puzzle_1");
        player.trigger(weight(MindKind::Unit, "idle", 0.011));
        player.play_to(21.0);
        player.trigger(QuickSave);
        let mut player = player.next_day();
        if is_quick_load {
            player.trigger(OpenFile("puzzle_1".into()));
            player.trigger(QuickLoad);
        } else {
            player.click("Go on with your last game");
        }
        player.wait(0.5);
        assert!(
            player.is_paused(),
            "a game that is taken up again waits for the player"
        );
        player.sees("|1 change|");
        player.trigger(weight(MindKind::Unit, "explore", 0.25));
        assert_eq!(player.weight_of_idle(), 0.011);
        player.run_to_the_verdict();
        player.sees("☆ 2 changes");
    }
}

#[test]
fn a_puzzle_that_is_changed_in_the_editor_keeps_its_changes_and_earns_nothing() {
    let mut player = Player::in_folder(
        tempfile::tempdir().unwrap(),
        "puzzle_1".as_ref(),
        Mode::Editing,
    );
    player.trigger(LevelEdit::Revise(ironwill_level::Revision::Win(
        "[Survive(1)]".into(),
    )));
    player.click("Try it");
    player.waits_to_see("Solved");
    player.trigger(LevelEdit::Undo);
    player.wait(0.2);
    player.trigger(LevelEdit::Redo);
    player.wait(0.2);
    player.key(Key::Enter);
    assert!(
        player.edits().is_unsaved() && player.resource::<Settings>().medals("puzzle_1").is_none()
    );
}

#[test]
fn closing_while_looking_back_keeps_the_later_play() {
    let mut player = Player::open("harvest_defend");
    player.play_to(30.0);
    let hash = player.game().hash();
    player.trigger(Seek(Tick::at(22.0)));
    let mut player = player.next_day();
    player.click("Go on with your last game");
    assert_eq!(player.game().hash(), hash);
}

#[test]
fn a_game_that_has_ended_is_not_offered_and_replaces_no_quick_save() {
    for ending in ["win: [Survive(30)],", "lose: [TimeUp(30)],"] {
        let mut player = Player::open(&LEVEL.replace("\n)", &format!("{ending})")));
        player.play_to(25.0);
        player.trigger(QuickSave);
        player.click("Menu");
        assert_eq!(player.unfinished_games(), 1);
        player.click("Resume");
        player.play_to(40.0);
        player.trigger(QuickSave);
        Player::beside(&player).does_not_see("Go on");
        player.trigger(QuickLoad);
        assert_eq!(player.game().tick(), Tick::at(25.0));
    }
}
