//! Why, rewinding, live edits, the console and quick saves.

use bevy_egui::egui::{Key, Modifiers, PointerButton, pos2, vec2};
use ironwill_engine::{Game, Stored};

use super::Player;
use crate::look::theme;
use crate::session::{OpenFile, Restart};

const LEVEL: &str = r#"(
    map: Rows(["....................", "...................."]), // the yard
    teams: [(name: "blue")],
    buildings: [(kind: "base", team: "blue", at: (0, 0))],
    deposits: [(resource: "gold", at: (9, 0), amount: 900)],
    units: [(kind: "harvester", team: "blue", at: (4, 1), name: "miner", route: [(19, 1)], add_goals: ["patrol"])],
)"#;

impl Player {
    fn file(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("level.ron")).unwrap()
    }

    fn edit_file(&mut self, from: &str, to: &str) {
        std::fs::write(
            self.folder.path().join("level.ron"),
            self.file().replace(from, to),
        )
        .unwrap();
    }

    fn drag_weight(&mut self, points: f32) {
        let number = self.find("weight").right_center() + vec2(22.0, 0.0);
        self.drag(number, number + vec2(points, 0.0), PointerButton::Primary);
    }

    fn enter(&mut self, line: &str) {
        self.type_text(line);
        self.key(Key::Enter);
        self.wait(0.4);
    }
}

#[test]
fn a_designer_finds_the_cause_changes_the_rule_and_watches_the_same_moment_again() {
    let mut player = Player::open(LEVEL);
    player.play(6.0);
    player.click("patrol");
    for text in [
        "patrol is outscored by harvest, 0.25 to 0.44.",
        "route is 1",
        "Best plan: go_to_waypoint (1), then stand_guard (1), at a cost of 2",
    ] {
        player.sees(text);
    }
    player.drag_weight(80.0);
    assert_eq!(player.unit("miner").goal(), Some("patrol"));

    player.key(Key::F9);
    player.wait(0.2);
    player.click_at(player.find("0:00").center() + vec2(30.0, 0.0));
    assert!(player.game().tick().seconds() < 1.0 && player.unit("miner").goal() == Some("harvest"));
    player.play(6.0);
    assert!(player.unit("miner").body.at.x > 17.0);

    player.click("Save");
    let saved = player.file();
    assert!(
        saved.starts_with(LEVEL.trim_end_matches(')'))
            && saved.contains(r#"    rules: (goals: [(name: "patrol", weight: "#),
        "{saved}"
    );
}

#[test]
fn a_curves_handle_is_dragged() {
    let mut player = Player::open(LEVEL);
    player.click("harvest");
    let handle = player
        .circles
        .iter()
        .find(|circle| circle.stroke.color == theme::ACCENT && circle.radius == 4.5)
        .unwrap()
        .center;
    player.drag(handle, handle + vec2(0.0, 60.0), PointerButton::Primary);
    assert_eq!(player.unit("miner").goal(), Some("patrol"));
    player.click("Revert");
    assert_eq!(player.unit("miner").goal(), Some("harvest"));
}

#[test]
fn goals_are_ticked_and_a_belief_is_overridden() {
    let mut player = Player::open(LEVEL);
    player.click("route");
    let value = player.find("route").left_center() + vec2(160.0, 0.0);
    player.drag(value, value - vec2(60.0, 0.0), PointerButton::Primary);
    assert_eq!(player.unit("miner").mind.ranking()[1].score, 0.01);

    player.click("Change its goals");
    player.click("explore");
    player.click("Every harvester");
    player.click("harvest");
    assert_eq!(player.unit("miner").goal(), Some("explore"));
    player.click("Save");
    assert!(
        player.file().contains(r#"["patrol", "explore"]"#)
            && player
                .file()
                .contains(r#"(name: "harvester", remove_goals: ["harvest"])"#)
    );
}

#[test]
fn a_saved_file_takes_effect_a_broken_one_is_shown_and_a_new_map_offers_a_restart() {
    let mut player = Player::open(LEVEL);
    player.edit_file("add_goals", "goals");
    player.waits_to_see("The edited file has taken effect");
    assert_eq!(player.unit("miner").goal(), Some("patrol"));
    player.edit_file("\"patrol\"", "\"petrol\"");
    player.waits_to_see("The file has a mistake");
    player.play(1.0);
    player.sees(r#"did you mean "patrol"?"#);
    assert_eq!(player.unit("miner").goal(), Some("patrol"));

    player.edit_file("\"petrol\"", "\"harvest\"");
    player.edit_file("....\"", "....#\"");
    player.waits_to_see("A change to the map needs a restart.");
    player.click("Restart");
    assert_eq!(
        (
            player.game().level().map.width(),
            player.unit("miner").goal()
        ),
        (21, Some("harvest"))
    );
}

#[test]
fn the_timeline_rewinds_exactly_and_a_breakpoint_pauses() {
    let mut player = Player::open("flank");
    player.key(Key::F9);
    player.play(2.0);
    let tick = player.game().tick();
    let hash = player.game().hash();
    for key in [Key::Period, Key::Period, Key::Comma, Key::Comma] {
        player.key(key);
    }
    assert_eq!(player.game().hash(), hash);
    let start = player.find("0:00").center();
    player.drag(start, pos2(2000.0, start.y), PointerButton::Primary);
    assert_eq!(player.game().tick().0, tick.0 + 2);

    player.click("goal");
    player.key(Key::Space);
    while !player.is_paused() {
        player.wait(0.1);
    }
    player.sees("Breakpoint: alpha-1 took up");
}

#[test]
fn the_console_completes_remembers_and_its_commands_are_recorded() {
    let mut player = Player::open(LEVEL);
    player.key(Key::Backtick);
    for part in ["hu", "m"] {
        player.type_text(part);
        player.key(Key::Tab);
    }
    player.enter("25");
    player.key(Key::ArrowUp);
    player.key(Key::Enter);
    assert_eq!(player.unit("miner").body.health, 0.5);

    for line in [
        "spawn attacker blue 12 1",
        "order attacker-1 move 15 0",
        "force miner patrol",
        "set weight idle 0.02",
        "toggle sight",
        "show miner harvst",
        "hurt miner NaN",
        "show miner harvest",
    ] {
        player.enter(line);
    }
    for text in [
        r#"did you mean "harvest"?"#,
        "is not a number",
        "harvest is outscored by patrol",
    ] {
        player.sees(text);
    }
    assert!(player.shows_layer("Sight") && player.unit("attacker-1").goal() == Some("obey"));
    player.key(Key::Space);
    assert!(
        player.is_paused(),
        "a key that the console takes does not reach the game"
    );

    player.key(Key::Escape);
    player.key(Key::F9);
    player.play(2.0);
    player.click("Save replay");
    let Some(Ok(Stored::Replay(replay))) =
        Game::builder().read_stored(&player.folder.path().join("replays/level-1.replay"))
    else {
        panic!("no replay")
    };
    let (again, divergence) = replay.play(|_| {});
    assert_eq!((again.hash(), divergence), (player.game().hash(), None));
}

#[test]
fn the_beliefs_layer_hides_an_enemy_until_the_unit_sees_it() {
    let mut player = Player::open(
        r#"(map: Rows([".........................."]), fog: false, teams: [(name: "blue"), (name: "red")],
        units: [(kind: "attacker", team: "blue", at: (0, 0), route: [(20, 0)]), (kind: "harvester", team: "red", at: (16, 0), name: "stranger", ai: false)])"#,
    );
    let stranger = ironwill_rules::Thing::Unit(player.unit("stranger").unit.id);
    assert!(player.is_drawn(stranger));
    player.key(Key::F8);
    assert!(!player.is_drawn(stranger));
    player.play(3.0);
    assert!(player.is_drawn(stranger));
}

#[test]
fn a_quick_save_is_loaded() {
    let mut player = Player::open("exhibition");
    player.play(3.0);
    let hash = player.game().hash();
    player.chord(Modifiers::COMMAND, Key::S);
    player.play(2.0);
    player.chord(Modifiers::COMMAND, Key::L);
    assert_eq!(player.game().hash(), hash);
}

#[test]
fn two_levels_of_one_title_do_not_share_a_quick_save() {
    let titled = LEVEL.replacen("map:", r#"name: "Yard", map:"#, 1);
    let mut player = Player::open(&titled);
    player.chord(Modifiers::COMMAND, Key::S);
    let other = player.folder.path().join("other.ron");
    std::fs::write(&other, titled).unwrap();
    player.trigger(OpenFile(other));
    player.chord(Modifiers::COMMAND, Key::L);
    player.sees("There is no quick save of this level");
}

#[test]
fn fuzz_console() {
    const LINES: [&str; 12] = [
        "show miner harvest",
        "set weight idle 0.5",
        "set want gold 40",
        "set belief miner health 0.2",
        "set goal \"miner\" explore on",
        "force miner patrol",
        "spawn attacker blue 3 1",
        "hurt miner 25",
        "order miner move 4 1",
        "order miner attack attacker-1",
        "toggle sight",
        "seek 1",
    ];
    let mut player = Player::open(LEVEL);
    super::mutate::fuzz("console", 25, |mutator| {
        player.trigger(Restart);
        player.wait(0.1);
        player.key(Key::Backtick);
        for _ in 0..4 {
            let line = *mutator.one_of(&LINES);
            let other = *mutator.one_of(&LINES);
            let mixed = mutator.text(&format!("{line}\n{other}"));
            player.type_text(mixed.lines().next().unwrap_or_default());
            player.key(*mutator.one_of(&[Key::Tab, Key::End, Key::End, Key::ArrowUp]));
            player.key(Key::Enter);
        }
        player.key(Key::Escape);
        player.game().units().count() == 1
    });
}

#[test]
fn a_query_is_laid_open_and_answers_for_the_candidate_under_the_pointer() {
    let mut player = Player::open(&LEVEL.replace(
        "amount: 900)",
        r#"amount: 900), (resource: "gold", at: (15, 0), amount: 900)"#,
    ));
    player.play(0.5);
    player.click("deposit?");
    player.wait(0.5);
    player.sees("gold (9, 0) beats gold (15, 0)");
    player.frame([bevy_egui::egui::Event::PointerMoved(player.cell(15.0, 0.0))]);
    player.wait(0.2);
    player.sees("gold (15, 0) loses to gold (9, 0)");
}

#[test]
fn an_edit_for_one_team_is_saved_in_that_teams_rules() {
    let mut player =
        Player::open(&LEVEL.replace(r#"(name: "blue")"#, r#"(name: "blue"), (name: "red")"#));
    player.click("patrol");
    player.sees("Edits are for blue only");
    player.drag_weight(80.0);
    player.click("Save");
    let saved = player.file();
    assert!(
        saved.contains(r#"(name: "blue", rules: (goals: [(name: "patrol", weight: "#),
        "{saved}"
    );
}

#[test]
fn the_lab_says_whether_an_unsaved_change_is_better_until_it_is_changed_again() {
    let mut player = Player::open(&LEVEL.replace(
        "    units:",
        r#"    win: [Stock("gold", 8)], lose: [TimeUp(20)], units:"#,
    ));
    player.click("patrol");
    player.drag_weight(80.0);
    player.click("Is it better?");
    player.waits_to_see("It is worse.");
    player.drag_weight(30.0);
    player.wait(0.2);
    player.sees("Is it better?");
}

#[test]
fn the_tab_of_tasks_opens_while_a_unit_is_selected() {
    let mut player = Player::open("fords");
    player.key(Key::Escape);
    player.click("Scout");
    player.click_at(player.cell(20.0, 15.0));
    player.play(0.5);
    player.click("patroller-1");
    player.click("Tasks");
    player.sees("It asks for");
}
