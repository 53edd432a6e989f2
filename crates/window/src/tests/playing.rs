//! Selecting, ordering, building, and the end of a game.

use bevy_egui::egui::{Event, Key, Modifiers, PointerButton, vec2};
use ironwill_level::Outcome;

use super::Player;
use crate::session::Restart;

#[test]
fn the_demo_opens_on_a_harvesters_mind() {
    let player = Player::open("harvest_defend");
    for text in [
        "|miner-1|harvester|",
        "GOAL RANKING",
        "go_to_deposit",
        "BLACKBOARD",
        "Wave 1 of 5",
    ] {
        player.sees(text);
    }
}

#[test]
fn a_box_selects_shift_adds_and_the_ring_gives_an_order() {
    let mut player = Player::open("harvest_defend");
    player.drag(
        player.cell(14.0, 12.0),
        player.cell(20.0, 19.0),
        PointerButton::Primary,
    );
    assert_eq!(player.selection().units().len(), 3);
    player.modifiers = Modifiers::SHIFT;
    player.click_at(player.view().to_screen(player.unit("north_watch").body.at));
    assert_eq!(player.selection().units().len(), 4);

    player.modifiers = Modifiers::COMMAND;
    player.button(player.cell(18.0, 14.0), PointerButton::Secondary, true);
    player.wait(0.4);
    player.button(
        player.find("Take cover").center(),
        PointerButton::Secondary,
        false,
    );
    assert!(
        player
            .selection()
            .living(player.game())
            .all(|view| view.order() == Some("take_cover")
                && view.board.order().is_some_and(|order| order.forced))
    );
}

#[test]
fn a_right_click_harvests_a_deposit_and_attacks_an_enemy_and_a_refusal_is_shown() {
    let mut player = Player::open(
        r#"(map: Rows(["....................", "...................."]), fog: false, teams: [(name: "blue"), (name: "red")], deposits: [(resource: "gold", at: (1, 0), amount: 9)],
        units: [(kind: "harvester", team: "blue", at: (6, 1), name: "miner"), (kind: "attacker", team: "red", at: (18, 0), ai: false)])"#,
    );
    for (x, kind) in [(1.0, "harvest"), (18.0, "attack")] {
        player.drag(
            player.cell(x, 0.0),
            player.cell(x, 0.0),
            PointerButton::Secondary,
        );
        assert_eq!(player.unit("miner").order(), Some(kind));
    }
    player.play(1.6);
    player.sees("Refuses: flee comes first: an armed enemy is near");
}

#[test]
fn a_site_is_placed_and_a_won_level_shows_its_score_and_restarts() {
    let mut player = Player::open("house");
    player.key(Key::B);
    player.click_at(player.cell(4.5, 4.5));
    assert_eq!(player.game().buildings().iter().len(), 2);
    player.trigger(Restart);
    for _ in 0..3 {
        player.key(Key::Plus);
    }
    player.wait(8.0);
    assert_eq!(player.game().outcome(), Outcome::Won);
    player.sees("Victory|Build a house|Score: ");
    player.click("Play again");
    assert!(
        player.game().outcome() == Outcome::Undecided
            && player.game().buildings().iter().len() == 1
    );
}

#[test]
fn a_click_on_a_card_or_panel_does_not_reach_the_map() {
    let mut player = Player::open("harvest_defend");
    for text in ["Lose: your last base falls", "GOAL RANKING"] {
        let at = player.find(text).center() + vec2(0.0, 1.0);
        player.click_at(at);
        player.drag(at, at, PointerButton::Secondary);
        assert!(
            player.selection().units().len() == 1 && player.unit("miner-1").board.order().is_none()
        );
    }
}

#[test]
fn the_panel_shows_a_squads_mind_and_its_part_in_a_members_score() {
    let mut player = Player::open("flank");
    while player
        .game()
        .units()
        .all(|view| view.goal() != Some("flank"))
    {
        player.play(0.3);
    }
    player.sees("squad +1.6");
    player.sees("2 to go ");
    player.click("Squad: assault");
    for text in ["SQUAD'S RANKING", "|pinner|suppress|", "go_round"] {
        player.sees(text);
    }
}

#[test]
fn a_defeat_says_where_it_went_wrong_and_rewinds_there() {
    let mut player = Player::open(
        r#"(map: Rows([".............................."]), fog: false, teams: [(name: "blue"), (name: "red")], lose: [Dead("ada")],
        units: [(kind: "attacker", team: "blue", at: (0, 0), name: "ada", health: 5, facing: East), (kind: "attacker", team: "red", at: (29, 0), route: [(1, 0)])])"#,
    );
    player.play(14.0);
    player.sees("Your units went in badly hurt");
    let (rewind, _) = player
        .texts
        .iter()
        .find(|(text, _)| text.starts_with("Rewind to"))
        .unwrap()
        .clone();
    player.click(&rewind);
    assert!(player.unit("ada").is_alive() && player.shows_layer("Timeline") && player.is_paused());
}

#[test]
fn an_upgrade_is_bought_from_its_menu_and_announced() {
    let mut player = Player::open(
        r#"(map: Rows(["......"]), teams: [(name: "blue", stock: {"gold": 50})],
        rules: (upgrades: [(name: "map_reading", cost: {"gold": 40}, seconds: 1), (name: "too_dear", cost: {"gold": 90})]))"#,
    );
    player.click("Upgrades (1)");
    player.sees("Buy for 90 gold");
    player.click("Buy for 40 gold");
    player.play(1.5);
    player.sees("Learnt: Map reading");
    player.sees("|10 gold|");
}

#[test]
fn the_camera_follows_the_action_until_the_player_moves_it() {
    let row = ".".repeat(200);
    let mut player = Player::open(&format!(
        r#"(map: Rows({:?}), follow: true, teams: [(name: "blue")], units: [(kind: "patroller", team: "blue", at: (5, 1), name: "ada", route: [(199, 1)])])"#,
        [&row; 3]
    ));
    let is_shown = |player: &Player| player.view().shows(player.unit("ada").body.at, 0.0);
    player.play(20.0);
    assert!(player.unit("ada").body.at.x > 80.0 && is_shown(&player));
    player.key(Key::ArrowLeft);
    player.play(10.0);
    assert!(!is_shown(&player));
    player.key(Key::L);
    player.play(5.0);
    assert!(is_shown(&player));
}

#[test]
fn doing_what_a_hint_asks_lets_the_game_go_on_and_every_press_counts() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.ron");
    let level = r#"(map: Rows(["......", "......", "......"]), teams: [(name: "blue", stock: {"gold": 120, "iron": 90})],
        buildings: [(kind: "base", team: "blue", at: (0, 0))], triggers: [(say: "Train three.", pause: true)])"#;
    std::fs::write(&path, level).unwrap();
    let mut player = Player::in_folder(folder, &path, super::Mode::Playing);
    assert!(player.is_paused());
    let stroke = |pressed| Event::Key {
        key: Key::W,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    player.frame([true, false, true, false, true, false].map(stroke));
    player.wait(0.2);
    assert!(
        !player.is_paused()
            && player
                .game()
                .buildings()
                .iter()
                .next()
                .unwrap()
                .1
                .queue
                .len()
                == 3
    );
    player.sees("0 gold");
}
