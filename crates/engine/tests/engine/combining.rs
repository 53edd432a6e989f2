//! Where modifiers, events, seats and changes of kind meet.

use ironwill_mind::Id;
use ironwill_rules::{FieldId, TeamId};

use crate::story::{Story, diagnostics, field};

/// The blue unit `a`, whose kind has these `fields` and a gun that never misses, and the red
/// harvester `b`, four cells away.
fn duel(fields: &str, rules: &str) -> Story {
    Story::new(
        &field(20, 3),
        &format!(
            r#"units: [(kind: "x", team: "blue", at: (1, 1), name: "a", facing: East), (kind: "harvester", team: "red", at: (5, 1), name: "b", ai: false)],
            rules: (
                vars: [(name: "sum")], weapons: [(name: "gun", range: 6, damage: 25, cooldown: 0.5, accuracy: (1, 1), clip: 99)],
                kinds: [(name: "harvester", health: 60), (name: "x", threat: 1, weapons: ["gun"], goals: ["attack"], {fields}), (name: "y", like: "x", on_kill: [])],
                {rules}
            )"#
        ),
    )
}

#[test]
fn an_event_knows_the_damage_that_was_done() {
    let mut story = duel(r#"on_hit: [Change("sum", "event.damage")]"#, "");
    assert_eq!(story.play(5.0).var("a", "sum").round(), 60.0);
}

#[test]
fn the_other_party_is_read_as_the_hit_has_left_it_by_tests_and_amounts() {
    let mut story = duel(
        r#"on_hit: [If([Known("victim")], [Change("sum", "60 * victim.value")])]"#,
        r#"targets: [(name: "victim", find: Best(of: Other, kinds: ["harvester"], value: "it.health"))]"#,
    );
    assert_eq!(story.play(5.0).var("a", "sum").round(), 35.0 + 10.0);
}

#[test]
fn the_slain_can_rise_as_their_own_kind() {
    let mut story = duel("on_kill: [To([SpawnCopy])]", "");
    let risen = story.play(5.0).unit("harvester-1");
    assert_eq!((risen.unit.team, risen.is_alive()), (TeamId::PLAYER, true));
}

#[test]
fn an_event_is_answered_by_the_kind_that_it_happened_to() {
    let mut story = duel(
        r#"on_hit: [If([Below("event.damage", 20)], [Become("y")])], on_kill: [Change("sum", 1)]"#,
        "",
    );
    assert_eq!(story.play(5.0).var("a", "sum"), 1.0);
}

#[test]
fn each_entry_into_a_zone_has_its_leaving_through_a_change_of_kind_and_a_death() {
    let mut story = Story::new(
        &field(9, 3),
        r#"units: [(kind: "x", team: "blue", at: (1, 1)), (kind: "ox", team: "blue", at: (2, 1), name: "b")],
        rules: (
            vars: [(name: "blessed", min: -9)], targets: [(name: "near", find: Count(of: Units, within: 3))],
            kinds: [
                (name: "ox"),
                (name: "x", zones: [(target: "near", on_enter: [To([Change("blessed", 1)])], on_leave: [To([Change("blessed", -1)])])], routines: [(every: 2, does: [Become("y")])]),
                (name: "y", like: "x", routines: [(when: [Above("time", 5)], does: [Remove])]),
            ],
        )"#,
    );
    assert_eq!(story.play(4.5).var("b", "blessed"), 1.0);
    assert_eq!(story.play(9.0).var("b", "blessed"), 0.0);
}

#[test]
fn a_hidden_trap_is_not_shot_without_detection_and_springs_once() {
    let outcome = |detection: u32, x: u32| {
        let mut story = Story::new(
            &field(20, 5),
            &format!(
                r#"buildings: [(kind: "trap", team: "red", at: (6, 2))],
                units: [(kind: "attacker", team: "blue", at: ({x}, 1), name: "a", facing: East, goals: ["attack"]), (kind: "attacker", team: "blue", at: ({x}, 3), facing: East, goals: ["attack"])],
                rules: (
                    kinds: [(name: "attacker", health: 100)],
                    buildings: [(name: "trap", size: 1, health: 20, sight: 0, zones: [(target: "near", on_enter: [Each("near", [Harm(30)]), Remove])])],
                    structures: (targets: [(name: "near", find: Count(of: Units, within: 2))]),
                    modifiers: [(name: "buried", of: Building, stealth: 1), (name: "keen", detection: {detection})],
                )"#
            ),
        );
        let stands = story
            .play(6.0)
            .game
            .buildings()
            .iter()
            .any(|(_, trap)| trap.stands());
        (stands, (100.0 * story.unit("a").body.health).round())
    };
    assert_eq!(
        [outcome(0, 1), outcome(0, 5)],
        [(true, 100.0), (false, 70.0)]
    );
    assert!(!outcome(1, 1).0);
}

#[test]
fn a_building_that_cannot_act_senses_what_wakes_it() {
    let mut story = Story::new(
        &field(20, 5),
        r#"buildings: [(kind: "tower", team: "blue", at: (2, 2))],
        units: [(kind: "harvester", team: "blue", at: (1, 0), ai: false), (kind: "harvester", team: "red", at: (7, 2), name: "b", ai: false)],
        rules: (
            structures: (targets: [(name: "crew", find: Count(of: Allies, within: 4))]),
            modifiers: [(name: "unmanned", of: Building, when: [Below("crew.count", 1)], acts: false)],
        )"#,
    );
    assert!(story.play(5.0).unit("b").body.health < 1.0);
}

#[test]
fn a_unit_that_cannot_move_fires_past_an_enemy_that_is_too_near() {
    let mut story = Story::new(
        &field(20, 3),
        r#"units: [(kind: "x", team: "blue", at: (2, 1), facing: East), (kind: "harvester", team: "red", at: (3, 1), ai: false), (kind: "harvester", team: "red", at: (10, 1), name: "far", ai: false)],
        rules: (
            weapons: [(name: "gun", range: 13, min_range: 3, damage: 10, cooldown: 1, accuracy: (1, 1))], modifiers: [(name: "fixed", speed: 0)],
            kinds: [(name: "x", sight: 14, threat: 1, weapons: ["gun"], goals: ["attack"])],
        )"#,
    );
    assert!(story.play(5.0).unit("far").body.health < 1.0);
}

/// A blue cart at (2, 2) that takes in `rider` in the second second, and a red unit that does
/// `this` in the third.
fn cart(this: &str) -> Story {
    Story::new(
        &field(9, 5),
        &format!(
            r#"units: [(kind: "cart", team: "blue", at: (2, 2)), (kind: "ox", team: "blue", at: (1, 2), name: "rider"), (kind: "witch", team: "red", at: (6, 2), facing: West)],
            rules: (
                targets: [(name: "ox", find: Count(of: Units, kinds: ["ox"])), (name: "cart", find: Count(of: Units, kinds: ["cart"])), (name: "known", find: Count(of: Enemies))],
                kinds: [
                    (name: "ox"), (name: "witch", routines: [(every: 0.2, when: [Above("time", 2), Below("time", 3)], does: [{this}])]),
                    (name: "cart", seats: 1, routines: [(every: 0.2, when: [Above("time", 1), Below("time", 2)], does: [Each("ox", [Admit])])]),
                ],
            )"#
        ),
    )
}

#[test]
fn a_rider_is_out_of_reach_of_those_who_remember_it() {
    let mut story = cart(r#"Each("known", [Harm(1)])"#);
    let rider = story.play(4.0).unit("rider").body;
    assert_eq!((rider.inside.is_some(), rider.health), (true, 1.0));
}

#[test]
fn riders_leave_a_holder_that_is_captured() {
    let mut story = cart(r#"Each("cart", [Capture])"#);
    assert!(story.play(1.9).unit("rider").body.inside.is_some());
    assert_eq!(story.play(4.0).unit("rider").body.inside, None);
}

#[test]
fn a_patch_of_a_field_is_marked_at_once() {
    let mut story = duel(
        r#"on_start: [At((9, 1), [MarkAround("sun", 1, 1.5)])]"#,
        r#"fields: [(name: "sun")]"#,
    );
    assert_eq!(
        story
            .play(1.0)
            .game
            .field(FieldId::from_index(0), TeamId::PLAYER)
            .len(),
        9
    );
}

#[test]
fn effects_on_the_dead_are_warned_of() {
    for list in [
        "on_kill: [To([Heal(5)])]",
        r#"on_death: [Become("harvester")]"#,
    ] {
        let text = diagnostics(&format!(
            r#"units: [(kind: "attacker", team: "blue", at: (0, 0))], rules: (kinds: [(name: "attacker", {list})])"#
        ));
        assert!(text.contains("dead"), "{text}");
    }
}

#[test]
fn a_unit_does_not_stand_aiming_at_a_shooter_that_it_cannot_see() {
    let mut story = Story::new(
        &field(20, 3),
        r#"units: [(kind: "attacker", team: "blue", at: (1, 1), name: "a", facing: East, goals: ["attack"]), (kind: "x", team: "red", at: (6, 1), facing: West)],
        rules: (
            weapons: [(name: "gun", range: 7, damage: 1, cooldown: 0.5, accuracy: (1, 1), clip: 99)], modifiers: [(name: "unseen", kinds: ["x"], stealth: 1)],
            kinds: [(name: "x", threat: 1, weapons: ["gun"], goals: ["attack"])],
        )"#,
    );
    assert!(story.play(4.0).distance("a", 1, 1) > 1.0);
}

#[test]
fn a_teams_trigger_that_names_a_target_is_warned_of() {
    let text = diagnostics(r#"triggers: [(does: [Each("enemy", [Harm(1)])])]"#);
    assert!(text.contains("a team has no targets"), "{text}");
}
