//! Units inside other things, things that are thrown, and units that change their kind.

use ironwill_rules::Order;

use crate::story::{Story, field};

/// Two blue `units` of a kind that gets into a `cart` as soon as it can.
fn boarding(map: &str, cart: &str, others: &str) -> Story {
    Story::new(
        map,
        &format!(
            r#"units: [(kind: "cart", team: "blue", at: (2, 1), name: "wagon"), (kind: "rider", team: "blue", at: (0, 0), name: "a", health: 50),
                (kind: "rider", team: "blue", at: (0, 2), name: "b", health: 50), {others}],
            rules: (targets: [(name: "seat", find: Best(of: Allies, kinds: ["cart"]))],
                kinds: [(name: "cart", health: 9000, {cart}), (name: "rider", like: "attacker", cone: 360, goals: ["attack"], remove_actions: ["close_in", "rush"],
                    routines: [(target: "seat", when: [Below("time", 1), Below("inside", 1)], does: [Enter])])])"#
        ),
    )
}

fn count_inside(story: &Story) -> usize {
    story
        .game
        .units()
        .filter(|view| view.body.inside.is_some())
        .count()
}

#[test]
fn no_more_get_in_than_there_are_seats_and_they_go_where_it_goes() {
    assert_eq!(
        count_inside(boarding(&field(20, 3), "seats: 1", "").play(2.0)),
        1
    );
    let mut story = boarding(&field(20, 3), "seats: 2", "");
    story
        .play(1.0)
        .order("wagon", Order::Move(15, 1), true)
        .play(8.0);
    assert!(story.distance("a", 15, 1) < 0.1 && story.distance("b", 15, 1) < 0.1);
}

#[test]
fn riders_are_safe_and_fire_only_from_open_seats() {
    let enemy = r#"(kind: "attacker", team: "red", at: (19, 1), name: "foe", route: [(6, 1)], facing: West)"#;
    for (seats, is_hurt) in [("seats: 2", false), ("seats: 2, open_seats: true", true)] {
        let mut story = boarding(&field(20, 3), seats, enemy);
        story.play(12.0);
        assert_eq!(story.unit("foe").body.health < 1.0, is_hurt);
        assert_eq!(
            (story.unit("a").body.health, story.unit("b").body.health),
            (0.5, 0.5)
        );
        assert!(story.unit("wagon").body.health < 1.0);
    }
}

#[test]
fn riders_outlive_their_container_on_land_and_not_on_open_water() {
    for (to, survive) in [(4, true), (14, false)] {
        let mut story = boarding(
            &"......~~~~~~~~~~~~~~\n".repeat(3),
            "seats: 2, swims: true",
            "",
        );
        story
            .play(1.0)
            .order("wagon", Order::Move(to, 1), true)
            .play(7.0);
        story.hurt("wagon", 1.0).play(8.0);
        assert_eq!(
            (
                story.unit("a").is_alive(),
                story.unit("b").is_alive(),
                count_inside(&story)
            ),
            (survive, survive, 0)
        );
    }
}

#[test]
fn a_unit_that_changes_its_kind_keeps_its_name_health_variables_and_order() {
    let mut story = Story::new(
        &field(30, 3),
        r#"units: [(kind: "grub", team: "blue", at: (0, 1), name: "a", health: 50)],
        rules: (vars: [(name: "n")], kinds: [(name: "moth", speed: 8, vars: {"n": 9}, weapons: ["pistol"]),
            (name: "grub", speed: 0.5, vars: {"n": 2}, routines: [(when: [Above("time", 1)], does: [Become("moth")])])])"#,
    );
    story.order("a", Order::Move(28, 1), true).play(7.0);
    let unit = story.unit("a");
    assert_eq!(
        (
            unit.kind.speed,
            unit.body.health,
            unit.arms.guns.len(),
            story.var("a", "n")
        ),
        (8.0, 0.5, 1, 2.0)
    );
    assert!(story.distance("a", 28, 1) < 0.5);
}

#[test]
fn whoever_is_there_catches_what_is_tossed_and_else_it_lies() {
    let after_a_toss = |catcher_at: i32| {
        let mut story = Story::new(
            &field(20, 3),
            &format!(
                r#"units: [(kind: "bowler", team: "blue", at: (0, 1), name: "a"), (kind: "ox", team: "red", at: ({catcher_at}, 1), name: "b")],
                rules: (pickups: [(name: "ball", holds: {{"wood": 1}})],
                    kinds: [(name: "ox"), (name: "bowler", on_start: [Carry("wood", 1), At((10, 1), [Toss("ball", 5)])])])"#
            ),
        );
        let in_the_air = story.play(1.9).carried("a", "wood") + story.carried("b", "wood");
        let caught = story.play(2.2).carried("b", "wood");
        (
            in_the_air,
            caught,
            story
                .game
                .pickups()
                .iter()
                .filter(|(_, own)| !own.taken)
                .count(),
        )
    };
    assert_eq!((after_a_toss(10), after_a_toss(14)), ((0, 1, 0), (0, 0, 1)));
}
