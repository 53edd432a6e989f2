//! Large games: work is spread over ticks and shared, and nobody reacts late for it.

use ironwill_rules::{Order, Tick};

use crate::story::{Story, field};

#[test]
fn every_unit_of_a_crowd_obeys_within_two_ticks() {
    let mut story = Story::new(
        &field(60, 40),
        r#"units: [(kind: "attacker", team: "blue", at: (15, 20), name: "a", count: 400)]"#,
    );
    story
        .play(1.0)
        .order("a", Order::Move(50, 20), false)
        .play(1.0 + 2.0 / 30.0);
    assert_eq!(story.game.tick(), Tick(32));
    assert!(story.game.units().all(|view| view.goal() == Some("obey")));
}

#[test]
fn every_unit_of_a_crowd_reacts_to_what_it_sees_within_a_third_of_a_second() {
    // Each watcher has a walled lane to itself, so none is told by another.
    let lanes = 400;
    let map = format!("{}\n{}\n", ".".repeat(8), "#".repeat(8)).repeat(lanes);
    let line = |fields: &str| {
        (0..lanes)
            .map(|lane| fields.replace('Y', &(2 * lane).to_string()))
            .collect::<String>()
    };
    let watchers = line(r#"(kind: "watcher", team: "blue", at: (0, Y)),"#);
    let strangers = line(r#"(kind: "attacker", team: "red", at: (6, Y), ai: false),"#);
    let rules =
        r#"rules: (kinds: [(name: "watcher", like: "attacker", cone: 360, radio: 0, hearing: 0)])"#;
    let mut story = Story::new(
        &map,
        &format!("units: [{watchers}], waves: [(after: 1, units: [{strangers}])], {rules}"),
    );
    story.play(1.3);
    assert_eq!(
        story
            .goals("watcher")
            .iter()
            .filter(|goal| **goal == "attack")
            .count(),
        lanes
    );
}

#[test]
fn a_thousand_units_sent_to_one_place_share_their_searches() {
    let wall = |y: usize| {
        format!(
            "{}{}{}\n",
            ".".repeat(60),
            if y < 55 { '#' } else { '.' },
            ".".repeat(59)
        )
    };
    let units =
        r#"units: [(kind: "harvester", team: "blue", at: (20, 20), name: "a", count: 1000)]"#;
    let mut story = Story::new(&(0..60).map(wall).collect::<String>(), units);
    // Ten ticks allow 120 searches.
    story
        .play(1.0)
        .order("a", Order::Move(100, 20), true)
        .play(1.0 + 10.0 / 30.0);
    assert!(
        story.game.units().all(|view| view.path().count() > 1),
        "everybody knows the way round the wall"
    );
}
