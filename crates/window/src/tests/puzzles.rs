//! Puzzles, from the first hint to the medals.

use bevy_egui::egui::{Key, Modifiers, vec2};

use super::Player;

impl Player {
    /// Types over the number to the right of `label`.
    fn type_number(&mut self, label: &str, number: &str) {
        self.click_at(self.find(label).right_center() + vec2(22.0, 0.0));
        self.chord(Modifiers::COMMAND, Key::A);
        for letter in number.chars() {
            self.type_text(&letter.to_string());
        }
        self.key(Key::Enter);
        self.wait(0.2);
    }

    pub fn run_to_the_verdict(&mut self) {
        self.click("Run from the start");
        for _ in 0..3 {
            self.key(Key::Plus);
        }
        self.waits_to_see("Solved: from the start, they win 3 of 3 games.");
    }
}

#[test]
fn a_puzzle_gives_hints_one_by_one_is_solved_and_is_played_again_as_it_came() {
    let mut player = Player::open("puzzle_1");
    player.click("A hint (3 left)");
    assert!(
        player.all_text().contains("1. A unit does")
            && !player.all_text().contains("2. Open a card")
    );
    player.click("explore");
    player.type_number("weight", "0.25");
    player.sees("|1 change|");
    player.run_to_the_verdict();
    player.sees("★ A medal for 1 change");
    player.click("Again without your changes");
    assert_eq!(
        (
            player.edits().is_unsaved(),
            player.unit("harvester-1").goal()
        ),
        (false, Some("explore"))
    );

    let mut player = Player::at_menu(player.folder);
    player.click("Puzzles");
    player.sees("|1. Wanderlust|solved|★ few changes|★ quick|");
}

#[test]
fn a_missing_action_is_ticked() {
    let mut player = Player::open("puzzle_4");
    player.click("Change its actions");
    player.click("unload");
    player.run_to_the_verdict();
}

#[test]
fn a_cost_of_a_query_is_typed() {
    let mut player = Player::open("puzzle_6");
    player.click("deposit?");
    player.type_number("it.distance ×", "1");
    player.run_to_the_verdict();
}

#[test]
fn a_backwards_curve_is_turned_round_by_typing_one_end_over_the_other() {
    let backwards = include_str!("../../../../levels/puzzle_3.ron").replace(
        r#"("health", Linear(0.9, 0.8))"#,
        r#"("thirst", Linear(1, 0))"#,
    );
    let mut player = Player::open(&backwards);
    player.click("drink");
    player.type_number("and × 1 at", "0");
    assert!(!player.edits().is_unsaved());
    player.type_number("gives × 0 at", "0");
    player.run_to_the_verdict();
}
