//! The layout for a small touch screen.

use bevy_egui::egui::{Event, PointerButton, Pos2, TouchDeviceId, TouchId, TouchPhase, pos2, vec2};

use super::{Mode, Player};

fn on_a_phone(level: &str) -> Player {
    let mut player = Player::in_folder(tempfile::tempdir().unwrap(), level.as_ref(), Mode::Playing);
    player.size = vec2(390.0, 720.0);
    player.wait(0.5);
    player
}

#[test]
fn text_keeps_its_size_stays_on_screen_and_names_no_key() {
    for level in ["puzzle_1", "stealth", "flank"] {
        let player = on_a_phone(level);
        assert_eq!(player.view().window().size(), player.size);
        for (text, rect) in player.texts.iter().filter(|(_, rect)| rect.is_positive()) {
            assert!(
                (0.0..=390.0).contains(&rect.left()) && rect.right() <= 390.0,
                "{text}"
            );
            assert!(
                ["Enter", "Space", "F1", "Ctrl", "click"]
                    .iter()
                    .all(|key| !text.contains(key)),
                "{text}"
            );
        }
    }
}

#[test]
fn a_drag_pans_a_pinch_zooms_and_a_tap_reads_a_mind() {
    let mut player = on_a_phone("puzzle_7");
    player.click("Edit mind");
    let zoom = player.view().zoom();
    let touch = |finger, phase, pos: Pos2| Event::Touch {
        device_id: TouchDeviceId(0),
        id: TouchId(finger),
        phase,
        pos,
        force: None,
    };
    for (phase, apart) in [
        (TouchPhase::Start, 30.0),
        (TouchPhase::Move, 30.0),
        (TouchPhase::Move, 60.0),
        (TouchPhase::End, 60.0),
    ] {
        let [left, right] = [-apart, apart].map(|x| pos2(195.0 + x, 330.0));
        player.frame([
            Event::PointerMoved(left),
            touch(0, phase, left),
            touch(1, phase, right),
        ]);
    }
    assert!(
        (player.view().zoom() / zoom - 2.0).abs() < 0.01,
        "{}",
        player.view().zoom() / zoom
    );
    let centre = player.view().centre();
    player.drag(
        pos2(300.0, 330.0),
        pos2(200.0, 330.0),
        PointerButton::Primary,
    );
    assert!(player.view().centre().x > centre.x + 2.0);

    let enemies = player
        .game()
        .units()
        .filter(|unit| unit.unit.team != ironwill_rules::TeamId::PLAYER);
    let seen = enemies
        .map(|unit| player.view().to_screen(unit.body.at))
        .find(|at| player.view().area().contains(*at));
    player.click_at(seen.unwrap() + vec2(0.0, 12.0));
    assert_eq!(player.selection().units().len(), 1);
    assert!(player.selection().commanded(player.game()).is_empty());
    player.sees("Plan: ");
}
