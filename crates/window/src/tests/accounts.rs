//! What the game says of a defeat or a fight.

use bevy_egui::egui::Key;

use super::Player;

fn at_top_speed(level: &str) -> Player {
    let mut player = Player::open(level);
    for key in [Key::Plus, Key::Plus, Key::Plus, Key::Space] {
        player.key(key);
    }
    player
}

/// Three attackers at `first`, `second` and `third` walk up to three who hold their ground.
fn assault([first, second, third]: [u32; 3]) -> String {
    let row = format!("{:?}", ".".repeat(70));
    let ours = |x| {
        format!(r#"(kind: "attacker", team: "blue", at: ({x}, 1), facing: East, route: [(68, 1)])"#)
    };
    format!(
        r#"(map: Rows([{row}, {row}, {row}]), fog: false, teams: [(name: "blue", squads: false), (name: "red", squads: false)],
        rules: (tuning: (danger_seconds: 0), kinds: [(name: "attacker", grenades: 0, goals: ["attack", "patrol"])]),
        units: [{}, {}, {}, (kind: "attacker", team: "red", at: (66, 1), count: 3, facing: West)], orders: [(to: "red", order: Hold, force: true)])"#,
        ours(first),
        ours(second),
        ours(third)
    )
}

#[test]
fn a_defeat_names_its_cause() {
    for (level, cause) in [
        (
            "puzzle_7",
            "of their hits on the harmless, mostly the scarecrow",
        ),
        (
            "campaign_4",
            "of their hits on the shield bearer, which stayed standing",
        ),
        ("first_assault", "fought in the open against cover"),
        ("puzzle_2", "went in badly hurt"),
        ("campaign_2", "of their time on the goal sit by the fire"),
    ] {
        let mut player = at_top_speed(level);
        player.waits_to_see("Defeat");
        player.sees(cause);
    }
}

#[test]
fn after_a_large_fight_one_click_tells_it_and_another_rewinds() {
    let mut player = at_top_speed(&assault([54, 38, 22]));
    player.waits_to_see("What decided that fight?");
    player.click("What decided that fight?");
    player.sees("Your units arrived one by one");
    let rewind = player
        .texts
        .iter()
        .find(|(text, _)| text.starts_with("Rewind to"));
    player.click_at(rewind.unwrap().1.center());
    assert!(player.is_paused() && player.game().units().all(|unit| unit.is_alive()));
}
