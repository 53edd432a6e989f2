//! Modifiers make attributes depend on variables, and a variable can be set for a time.

use ironwill_rules::Order;

use crate::story::{Story, diagnostics, field};

/// A blue rifleman, and a red target that is five cells away and does nothing.
fn range(rules: &str) -> Story {
    Story::new(
        &field(30, 3),
        &format!(
            r#"units: [(kind: "attacker", team: "blue", at: (1, 1), name: "a", facing: East, goals: ["attack"], remove_actions: ["close_in", "rush"]),
                (kind: "harvester", team: "red", at: (6, 1), name: "b", ai: false)],
            rules: (kinds: [(name: "harvester", health: 1000)], weapons: [(name: "rifle", accuracy: (1, 1), clip: 99)], {rules})"#
        ),
    )
}

fn damage_in_six_seconds(modifier: &str) -> f32 {
    let mut story = range(&format!(r#"modifiers: [(name: "m", {modifier})]"#));
    (1000.0 * (1.0 - story.play(5.9).unit("b").body.health)).round()
}

#[test]
fn each_number_of_a_weapon_follows_its_modifier() {
    let cases = [
        ("damage: 1", 120.0),
        ("damage: 2", 240.0),
        (r#"kinds: ["harvester"], damage_taken: 0.5"#, 60.0),
        (r#"kinds: ["attacker"], damage_taken: 0.5"#, 120.0),
        ("cooldown: 2", 60.0),
        ("accuracy: 0", 0.0),
        ("range: 0.5", 0.0),
        ("sight: 0.3", 0.0),
        ("acts: false", 0.0),
        ("stealth: 1", 0.0),
        ("stealth: 1, detection: 1", 120.0),
        (r#"when: [Above("time", 100)], damage: 0"#, 120.0),
    ];
    let found = cases.map(|(modifier, _)| (modifier, damage_in_six_seconds(modifier)));
    assert_eq!(found, cases);
}

#[test]
fn a_status_slows_a_unit_until_its_time_is_up() {
    let mut story = Story::new(
        &field(30, 3),
        r#"units: [(kind: "runner", team: "blue", at: (0, 1), name: "a")],
        rules: (vars: [(name: "slowed")], modifiers: [(name: "slow", speed: "1 - slowed")],
            kinds: [(name: "runner", speed: 4, on_start: [SetFor("slowed", 0.75, 4), SetFor("slowed", 0.75, 1)])])"#,
    );
    story.order("a", Order::Move(29, 1), true);
    let slow = story.play(3.9).unit("a").body.at.x;
    assert!((slow - 3.9).abs() < 0.3, "{slow}");
    let quick = story.play(5.9).unit("a").body.at.x - slow;
    assert!((quick - 7.7).abs() < 0.3, "{quick}");
    assert_eq!(story.var("a", "slowed"), 0.0);
}

#[test]
fn a_unit_that_is_held_to_the_spot_keeps_its_order() {
    let mut story = Story::new(
        &field(12, 3),
        r#"units: [(kind: "harvester", team: "blue", at: (0, 1), name: "a")],
        rules: (modifiers: [(name: "rooted", when: [Below("time", 20)], speed: 0)])"#,
    );
    story.order("a", Order::Move(9, 1), true);
    assert!(story.play(19.0).distance("a", 0, 1) < 0.01);
    assert!(story.play(26.0).distance("a", 9, 1) < 0.5);
}

/// A wall with one gap, in which stands a door of blue's.
fn behind_a_door(team: &str, modifier: &str) -> Story {
    let mut story = Story::new(
        "......#......\n.............\n......#......",
        &format!(
            r#"buildings: [(kind: "door", team: "blue", at: (6, 1))], units: [(kind: "harvester", team: {team:?}, at: (1, 1), name: "a", facing: East)],
            rules: (buildings: [(name: "door", size: 1, health: 500, barrier: true)], modifiers: [(name: "open", of: Building, {modifier})])"#
        ),
    );
    story.order("a", Order::Move(11, 1), true);
    story
}

#[test]
fn a_building_stops_only_those_whom_it_blocks() {
    let passes =
        |team, modifier| behind_a_door(team, modifier).play(8.0).distance("a", 11, 1) < 0.5;
    assert!(passes("blue", "blocks_allies: false") && !passes("red", "blocks_allies: false"));
    assert!(passes("red", "blocks_enemies: false") && !passes("blue", "blocks_enemies: false"));
}

#[test]
fn a_way_that_closes_stops_a_unit_that_has_set_out() {
    let mut story = behind_a_door(
        "blue",
        r#"when: [Below("time", 0.5)], blocks_allies: false"#,
    );
    assert!(story.play(8.0).unit("a").body.at.x < 5.5);
}

#[test]
fn a_field_for_the_other_sort_of_holder_is_refused() {
    let refusal =
        |modifier| diagnostics(&format!(r#"rules: (modifiers: [(name: "m", {modifier})])"#));
    assert!(refusal("blocks_allies: false").contains("add of: Building"));
    assert!(refusal("of: Building, speed: 2").contains("only a unit has a speed"));
    assert!(refusal("of: Team").contains("no attributes"));
    assert!(refusal("speed: -1").contains("out of range"));
}
