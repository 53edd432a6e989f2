//! The level editor.

use bevy_egui::egui::{Key, Modifiers, PointerButton};
use ironwill_engine::Game;
use ironwill_level::Level;
use ironwill_map::{Cell, Terrain};

use super::{Mode, Player};

pub fn editor() -> Player {
    let mut player = Player::at_menu(tempfile::tempdir().unwrap());
    player.click("Make a new level");
    player
}

#[test]
fn a_level_is_painted_peopled_tried_and_saved() {
    let mut player = editor();
    player.click("Water");
    player.drag(
        player.cell(24.0, 0.0),
        player.cell(24.0, 8.0),
        PointerButton::Primary,
    );
    player.click("Marksman");
    player.click_at(player.cell(12.0, 14.0));
    player.click("heal");
    player.click("Draw");
    for (x, y) in [(12.0, 14.0), (12.0, 18.0)] {
        player.click_at(player.cell(x, y));
    }
    player.right_click(player.cell(1.0, 1.0));
    player.drag(
        player.cell(3.0, 4.0),
        player.cell(2.0, 2.0),
        PointerButton::Primary,
    );
    player.right_click(player.cell(4.0, 18.0));
    player.key(Key::Enter);
    player.wait(1.0);
    assert_eq!(
        (player.session().mode(), player.unit("marksman-1").goal()),
        (Mode::Trying, Some("patrol"))
    );
    player.click("Back to the editor");
    player.chord(Modifiers::COMMAND, Key::S);

    let path = player.edits().file_path().unwrap().to_owned();
    let level = Game::builder().open(&path).unwrap();
    let text = std::fs::read_to_string(&path).unwrap();
    assert!((0..=8).all(|y| level.map.terrain(Cell::new(24, y)) == Terrain::Water));
    let lines = [
        r#"        (kind: "marksman", team: "blue", at: (12, 14), add_goals: ["heal"], route: [(12, 14), (12, 18)]),"#,
        "    deposits: [\n        (resource: \"gold\", at: (2, 2), amount: 400),\n    ],",
        "    // `route` is a patrol loop.",
    ];
    assert!(lines.iter().all(|line| text.contains(line)), "{text}");
}

#[test]
fn a_draft_that_is_tried_opens_on_a_mind() {
    let mut player = editor();
    player.key(Key::Enter);
    player.wait(0.2);
    player.sees("Harvest: the team needs resources.");
}

#[test]
fn a_stroke_is_undone_and_redone_whole() {
    let mut player = editor();
    player.click("Low cover");
    player.drag(
        player.cell(10.0, 2.0),
        player.cell(10.0, 8.0),
        PointerButton::Primary,
    );
    let first = player.level_text();
    player.click_at(player.cell(1.0, 1.0));
    player.click("Undo");
    assert_eq!(player.level_text(), first);
    player.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(player.level_text(), Level::asset("starter"));
    player.chord(Modifiers::COMMAND, Key::Y);
    assert_eq!(player.level_text(), first);
}

#[test]
fn a_mistake_is_refused_and_a_warning_is_marked_on_the_map() {
    let mut player = editor();
    player.click("Attacker");
    player.click_at(player.cell(17.0, 4.0));
    player.sees("Not done: (17, 4) is inside a wall");
    player.click("Water");
    player.click("3");
    player.click_at(player.cell(3.0, 4.0));
    player.sees("the deposit at (3, 4) cannot be reached");
    assert!(player.find("!").center().distance(player.cell(3.0, 4.0)) < 30.0);
}

#[test]
fn a_unit_that_the_file_refers_to_is_not_taken_away() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.ron");
    let level = r#"(map: Rows(["....."]), teams: [(name: "blue")], expect: [Survives(who: "ada")],
        units: [(kind: "builder", team: "blue", at: (2, 0), name: "ada")])"#;
    std::fs::write(&path, level).unwrap();
    let mut player = Player::in_folder(folder, &path, Mode::Editing);
    player.right_click(player.cell(2.0, 0.0));
    player.sees("Not done: an order, a condition or an expectation names it");
}

#[test]
fn neither_a_dropped_draft_nor_an_outside_edit_is_lost() {
    let mut player = editor();
    player.click("Add a team");
    player.click("Save");
    let path = player.edits().file_path().unwrap().to_owned();
    std::fs::write(&path, "// mine").unwrap();
    player.click("Add a team");
    player.click("Save");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "// mine");
    player.click("Add a team");
    player.click("Menu");
    player.click("Make a new level");
    player.click("Menu");
    player.click("My levels");
    player.click_beside("draft", "Edit");
    assert_eq!(player.game().level().team_names.len(), 5);
}

#[test]
fn a_right_click_takes_one_of_a_group_away() {
    let mut player = editor();
    player.right_click(player.cell(8.0, 10.0));
    assert!(
        player
            .level_text()
            .contains(r#"(kind: "harvester", team: "blue", at: (8, 10), count: 2)"#)
    );
}

#[test]
fn a_blank_level_gets_a_condition_from_the_menu_and_a_mistyped_one_is_kept() {
    let mut player = Player::at_menu(tempfile::tempdir().unwrap());
    player.click("Make a blank level");
    player.click("Add one");
    player.click("Five minutes pass");
    player.sees("• The clock reaches 5:00");
    player.click("win: as it is written");
    player.type_text(r#"[Stock("gould", 5)]"#);
    player.click("TEAMS");
    for text in [r#"[Stock("gould", 5)]"#, r#"did you mean "gold"?"#] {
        player.sees(text);
    }
}
