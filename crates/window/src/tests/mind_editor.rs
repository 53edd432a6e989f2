//! Making minds in the editor, with no rule typed.

use bevy_egui::egui::{Event, Key, Modifiers, PointerButton, vec2};

use super::{Mode, Player};

impl Player {
    /// Opens a level with the editor, paused.
    pub fn editing(level: &str) -> Self {
        let mut player = Self::open(level);
        player.key(Key::D);
        player.wait(0.2);
        player
    }

    /// Finds a row of the picker by searching for it, and takes it.
    pub fn pick(&mut self, search: &str, row: &str) {
        self.type_text(search);
        self.wait(0.2);
        self.click(row);
    }

    /// Clicks the topmost `text` to the right of the map.
    fn click_in_editor(&mut self, text: &str) {
        let all = self
            .texts
            .iter()
            .filter(|(own, rect)| own == text && rect.left() > self.view().area().right());
        self.click_at(
            all.map(|(_, rect)| rect.center())
                .min_by(|a, b| a.y.total_cmp(&b.y))
                .unwrap(),
        );
    }

    fn make_a_medic(&mut self) {
        self.click("+ Add a goal");
        self.pick("wounded", "A wounded friend is patched up");
    }
}

#[test]
fn a_medics_goal_is_built_from_nothing_renamed_and_wins() {
    let mut player = Player::editing("campaign_3");
    player.make_a_medic();
    player.sees("Its plan now: go to wounded friend, then patch up friend.");
    player.click("+ Add a factor");
    player.pick("friend health", "The wounded friend's health");
    player.click("Only if the wounded friend's health is under 50%");
    player.sees("Now 28%, which gives × 1.00");
    player.click("Rename");
    player.type_text("First aid");
    player.key(Key::Enter);
    player.wait(0.2);
    assert_eq!(player.unit("doc").goal(), Some("first_aid"));
    player.run_to_the_verdict();
    player.sees("1 change");
}

#[test]
fn a_tap_within_one_frame_moves_a_slider() {
    let mut player = Player::editing("campaign_3");
    player.make_a_medic();
    player.wait(0.5);
    let pos = player.find("Weight").right_center() + vec2(150.0, 0.0);
    player.frame([Event::PointerMoved(pos)]);
    let before = player.level_text();
    player.frame([true, false].map(|pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    }));
    player.wait(0.2);
    assert_ne!(player.level_text(), before);
}

#[test]
fn a_cost_is_added_to_a_query_and_a_role_to_a_new_tactic() {
    let mut player = Player::editing("campaign_4");
    for button in ["Queries", "Which enemy", "+ Add a cost"] {
        player.click(button);
    }
    player.pick("sapper", "It is a sapper");
    player.click("Better if it is a sapper");
    player.run_to_the_verdict();

    let mut player = Player::editing("campaign_5");
    for button in [
        "Squad",
        "+ Add a goal",
        "A new tactic",
        "attack",
        "suppress",
        "+ Add a role",
    ] {
        player.click(button);
    }
    player.sees("|Half|attack|");
    player.click("Changes (1)");
    player.click_in_editor("Undo");
    assert!(!player.edits().is_unsaved(), "{}", player.level_text());
}

#[test]
fn each_change_has_its_own_undo_and_the_other_team_is_left_alone() {
    let mut player = Player::editing("fords");
    player.make_a_medic();
    player.click_in_editor("Patch up friend");
    player.click_in_editor("Flee");
    player.click("Remove");
    player.click("Changes (2)");
    player.sees("It loses the goal flee.");
    player.click_in_editor("Undo");
    player.sees("Changes (1)");
    let flees = |name| {
        player
            .unit(name)
            .ranking()
            .iter()
            .any(|goal| goal.0 == "flee")
    };
    assert!(!flees("harvester-1") && flees("harvester-4"));
    assert!(!player.level_text().contains("patch_up_friend"));
}

#[test]
fn a_mind_is_kept_under_a_name_and_taken_into_a_skirmish() {
    let mut player = Player::editing("campaign_3");
    player.make_a_medic();
    for button in ["My minds", "Its name"] {
        player.click(button);
    }
    player.type_text("Field medic");
    player.wait(0.1);
    player.click("Keep");
    assert!(player.folder.path().join("minds/field_medic.ron").is_file());

    let mut player = Player::in_folder(player.folder, "fords".as_ref(), Mode::Playing);
    player.read_briefing_and_pause();
    player.key(Key::D);
    player.wait(0.2);
    player.click("My minds");
    player.click("Use");
    player.sees("Patch up friend");
    player.sees("Is it better?");
}

#[test]
fn a_list_of_goals_shuts_when_another_mind_is_chosen() {
    let mut player = Player::editing("campaign_3");
    player.click("+ Add a goal");
    player.click("Soldier");
    assert!(!player.all_text().contains("A wounded friend is patched up"));
}

#[test]
fn a_warning_is_on_the_card_that_it_is_about() {
    let mut player = Player::editing("fords");
    player.click_in_editor("Harvest");
    player.click("unload");
    player.sees(
        "can never reach the goal \"harvest\": none of its actions supplies “a load is delivered”",
    );
}

#[test]
fn half_of_the_window_is_left_for_the_map_and_no_card_has_rule_syntax() {
    let mut player = Player::editing("fords");
    player.size = vec2(1280.0, 720.0);
    player.wait(0.3);
    assert!(
        player.share_of_map_in_view() >= 0.5,
        "{}",
        player.share_of_map_in_view()
    );
    player.size.y = 4000.0;
    player.wait(0.3);
    for (mind, tab) in [
        ("Harvester", "Queries"),
        ("Attacker", "Goals"),
        ("Attacker", "Queries"),
        ("Squad", "Goals"),
        ("Squad", "Queries"),
    ] {
        player.click_in_editor(mind);
        player.click_in_editor(tab);
        let syntax = ["it.", "Is(", "_", "enemy.", "Linear"];
        let sentences = player.all_text().replace("it.|", "").replace("enemy.|", "");
        assert!(
            syntax.iter().all(|sign| !sentences.contains(sign)),
            "{sentences}"
        );
    }
}
