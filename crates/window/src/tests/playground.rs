//! The playground: typing, mistakes, completion, and what becomes of the text.

use bevy_egui::egui::{Key, Modifiers, vec2};
use ironwill_level::Tweak;
use ironwill_rules::MindKind;

use super::{Mode, Player};
use crate::session::LevelEdit;

/// It ends in a line of its own, before which fields can be typed.
pub const LEVEL: &str = "(map: Rows([\".....\"]), teams: [(name: \"blue\")], units: [(kind: \"harvester\", team: \"blue\", at: (2, 0))],\n)";
pub const LAZY_IDLE: &str = r#"rules: (goals: [(name: "idle", weight: 0.5)]),"#;

impl Player {
    pub fn in_playground(level: &str) -> Self {
        let mut player = Self::open(level);
        player.key(Key::K);
        player.put_cursor_before_the_end();
        player
    }

    fn text(&self) -> &(String, bevy_egui::egui::Rect) {
        self.texts
            .iter()
            .find(|(text, _)| text.contains("Rows(["))
            .unwrap()
    }

    pub fn put_cursor_before_the_end(&mut self) {
        self.wait(0.2);
        self.click_at(self.text().1.left_top() + vec2(20.0, 5.0));
        self.chord(Modifiers::CTRL, Key::End);
        self.key(Key::ArrowLeft);
    }

    pub fn write(&mut self, text: &str) {
        self.type_text(text);
        self.wait(0.6);
    }

    pub fn weight_of_idle(&self) -> f32 {
        let rules = &self.game().level().rules.mind;
        rules.goal(rules.goals().get("idle").unwrap()).weight
    }
}

#[test]
fn a_sound_edit_takes_effect_and_is_written_only_when_it_is_saved() {
    let mut player = Player::in_playground(LEVEL);
    let file = player.folder.path().join("level.ron");
    player.write(LAZY_IDLE);
    assert_eq!(
        (
            player.weight_of_idle(),
            std::fs::read_to_string(&file).unwrap()
        ),
        (0.5, LEVEL.to_owned())
    );
    player.trigger(LevelEdit::Tweak(Tweak::Weight {
        whose: MindKind::Unit,
        goal: "idle".into(),
        weight: 0.25,
    }));
    player.wait(0.2);
    assert!(player.text().0.contains("weight: 0.25"));
    player.click("Save");
    assert!(
        std::fs::read_to_string(&file)
            .unwrap()
            .contains("weight: 0.25")
    );
}

#[test]
fn saving_loses_neither_the_typing_nor_an_outside_edit() {
    let mut player = Player::in_playground(LEVEL);
    let file = player.folder.path().join("level.ron");
    player.write(LAZY_IDLE);
    let outside = format!("// From outside\n{LEVEL}");
    std::fs::write(&file, &outside).unwrap();
    player.waits_to_see("changed from outside");
    player.click("Save");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), outside);
    assert!(
        std::fs::read_to_string(player.folder.path().join("levels/level-1/level.ron"))
            .unwrap()
            .contains(LAZY_IDLE)
    );
}

#[test]
fn a_mistake_is_named_the_game_goes_on_and_the_text_is_there_next_time() {
    let mut player = Player::in_playground(LEVEL);
    player.write(r#"win: [Stock("golf", 1)],"#);
    player.sees(r#"did you mean "gold"?"#);
    assert!(player.game().objectives().is_empty());

    player.close_window();
    let file = player.folder.path().join("level.ron");
    let mut player = Player::in_folder(player.folder, &file, Mode::Playing);
    player.key(Key::K);
    player.wait(0.2);
    player.click("Bring back what you changed last time");
    assert!(player.text().0.contains("golf"));
    player.click("Back to the last text that worked");
    assert_eq!(player.text().0, LEVEL);
}

#[test]
fn tab_completes_fields_words_and_names() {
    let mut player = Player::in_playground(LEVEL);
    for start in ["los", " [Elim", r#"("blu"#] {
        player.write(start);
        player.sees("Tab takes it");
        player.key(Key::Tab);
    }
    player.write(r#"")],"#);
    assert!(
        player.text().0.contains(r#"lose: [Eliminate("blue")],"#),
        "{}",
        player.text().0
    );
    assert_eq!(player.game().objectives().len(), 1);
}

#[test]
fn in_the_editor_it_changes_the_draft() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("level.ron");
    std::fs::write(&file, LEVEL).unwrap();
    let mut player = Player::in_folder(folder, &file, Mode::Editing);
    player.click("Text");
    player.put_cursor_before_the_end();
    player.write(r#"waves: [(after: 5, units: [(kind: "builder", team: "blue", at: (0, 0))])],"#);
    assert_eq!(player.edits().level().waves.len(), 1);
    player.click("Undo");
    assert_eq!(player.text().0, LEVEL);
}

#[test]
fn the_menu_opens_it_on_a_level_in_which_harvesters_nap() {
    let mut player = Player::at_menu(tempfile::tempdir().unwrap());
    player.click("Playground");
    player.sees("No mistakes.");
    assert!(player.game().level().warnings().is_empty());
    player.wait_until(|player| player.unit("harvester-1").goal() == Some("nap"));
}

#[test]
fn a_puzzle_keeps_its_text_to_itself() {
    let mut player = Player::open("puzzle_1");
    player.key(Key::K);
    player.wait(0.2);
    assert!(
        player.all_text().contains("would give it away") && !player.all_text().contains("Rows([")
    );
}
