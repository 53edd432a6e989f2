//! Effects that answer events, effects on areas, and choices among effects.

use ironwill_engine::Limit;
use ironwill_rules::Order;

use crate::story::{Story, diagnostics, field, load};

/// A blue rifleman `a` and a red unit `b` that does nothing, with more fields for each and for the rifle.
fn shooting(a: &str, b: &str, rifle: &str) -> Story {
    Story::new(
        &field(30, 3),
        &format!(
            r#"units: [(kind: "attacker", team: "blue", at: (1, 1), name: "a", facing: East, goals: ["attack"]),
                (kind: "harvester", team: "red", at: (7, 1), name: "b", ai: false)],
            rules: (vars: [(name: "n"), (name: "m")], weapons: [(name: "rifle", {rifle})],
                targets: [(name: "healthy", find: Best(of: Other, tests: [Above("it.is.harvester", 0)], value: "it.m + 5"))],
                kinds: [(name: "attacker", {a}), (name: "harvester", {b})])"#
        ),
    )
}

#[test]
fn a_hit_has_effects_and_a_miss_has_none() {
    let mut story = shooting(
        "",
        "health: 9000",
        r#"accuracy: (0.5, 0.5), on_hit: [Change("n", 1), To([Change("m", 1)])]"#,
    );
    story.play(5.5);
    let hits = (9000.0 * (1.0 - story.unit("b").body.health) / 12.0).round();
    assert!((1.0..9.0).contains(&hits));
    assert_eq!((story.var("a", "n"), story.var("b", "m")), (hits, hits));
}

#[test]
fn a_killing_blow_is_answered_by_both_and_leaves_out_only_what_is_about_the_dead() {
    let mut story = shooting(
        r#"on_hit: [To([Heal(50)]), Change("n", 1)], on_kill: [Change("m", 1), To([Spawn("builder")])]"#,
        r#"health: 5, on_hurt: [To([Harm(12)])]"#,
        "accuracy: (1, 1)",
    );
    story.play(3.0);
    assert_eq!(
        (
            story.var("a", "n"),
            story.var("a", "m"),
            story.unit("a").body.health
        ),
        (1.0, 1.0, 0.9)
    );
    assert!(story.distance("builder-1", 7, 1) < 1.5);
}

#[test]
fn a_query_of_the_other_party_reads_its_measures() {
    let mut story = shooting(
        r#"on_hit: [Each("healthy", [Harm("healthy.value")])]"#,
        r#"health: 100, vars: {"m": 3}"#,
        "accuracy: (1, 1), damage: 0, cooldown: 60",
    );
    assert_eq!(story.play(3.0).unit("b").body.health, 0.92);
}

#[test]
fn a_slow_shot_hurts_when_it_arrives() {
    let hurt_at = |rifle: &str| {
        let mut story = shooting("", "", &format!("accuracy: (1, 1), cooldown: 60, {rifle}"));
        story.play(5.0).when("b", "hit", "a").unwrap()
    };
    for blast in ["", "blast: 1"] {
        let delay = hurt_at(&format!("shot_speed: 3, {blast}")) - hurt_at(blast);
        assert!((delay - 2.0).abs() < 0.1, "{delay}");
    }
}

#[test]
fn a_unit_backs_off_to_the_least_range_of_its_weapon() {
    let mut story = Story::new(
        &field(30, 3),
        r#"units: [(kind: "marksman", team: "blue", at: (13, 1), name: "a", facing: East, goals: ["attack"], remove_actions: ["melee"]),
            (kind: "harvester", team: "red", at: (15, 1), name: "b", ai: false)],
        rules: (weapons: [(name: "long_rifle", min_range: 5)])"#,
    );
    story.watch(20.0, |game| {
        assert!(game.gunfire().shots.iter().all(|shot| shot.from.x <= 10.01))
    });
    assert!(!story.unit("b").is_alive());
}

#[test]
fn a_zone_tells_of_entering_and_leaving_and_an_enemy_is_seen_once() {
    let mut story = Story::new(
        &field(30, 3),
        r#"buildings: [(kind: "plate", team: "blue", at: (12, 0))], units: [(kind: "harvester", team: "red", at: (1, 2), name: "b", ai: false)],
        rules: (vars: [(name: "in"), (name: "out"), (name: "seen")], structures: (targets: [(name: "near", find: Count(of: Units, within: 3))]),
            buildings: [(name: "plate", size: 1, health: 9, sight: 6, on_see: [To([Change("seen", 1)])],
                zones: [(target: "near", on_enter: [To([Change("in", 1)])], on_leave: [To([Change("out", 1)])])])])"#,
    );
    story.order("b", Order::Move(28, 2), true);
    let counts = [1.0, 2.3, 3.5, 9.0]
        .map(|time| ["seen", "in", "out"].map(|var| story.play(time).var("b", var)));
    assert_eq!(
        counts,
        [[0.0; 3], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [1.0; 3]]
    );
}

#[test]
fn all_leave_the_zone_of_one_who_dies() {
    let mut story = Story::new(
        &field(9, 3),
        r#"units: [(kind: "chief", team: "blue", at: (1, 1), name: "a"), (kind: "harvester", team: "blue", at: (3, 1), name: "b")],
        rules: (vars: [(name: "led")], targets: [(name: "near", find: Count(of: Allies, within: 4))],
            kinds: [(name: "chief", zones: [(target: "near", on_enter: [To([Change("led", 1)])], on_leave: [To([Change("led", -1)])])])])"#,
    );
    assert_eq!(story.play(1.0).var("b", "led"), 1.0);
    assert_eq!(story.hurt("a", 1.0).play(2.0).var("b", "led"), 0.0);
}

#[test]
fn a_death_reaches_all_in_its_area_by_their_distance_whether_they_were_sensed_or_not() {
    let mut story = Story::new(
        &field(20, 3),
        r#"units: [(kind: "keg", team: "blue", at: (8, 1), name: "a", facing: East), (kind: "ox", team: "red", at: (6, 1), name: "behind"),
            (kind: "ox", team: "blue", at: (9, 1), name: "friend"), (kind: "ox", team: "red", at: (15, 1), name: "far")],
        rules: (targets: [(name: "near", find: Count(of: Units, within: 3))],
            kinds: [(name: "ox"), (name: "keg", cone: 10, sight: 1, on_death: [Each("near", [Harm("40 - 10 * near.distance")])])])"#,
    );
    story.play(0.5).hurt("a", 1.0).play(1.0);
    assert_eq!(
        ["behind", "friend", "far"].map(|name| story.unit(name).body.health),
        [0.8, 0.7, 1.0]
    );
}

fn echoes(does: &str) -> Story {
    Story::new(
        &field(9, 3),
        &format!(
            r#"units: [(kind: "bell", team: "blue", at: (1, 1), name: "a")],
            rules: (vars: [(name: "n")], kinds: [(name: "bell", on_start: [Harm(0)], on_hurt: [{does}])])"#
        ),
    )
}

#[test]
fn an_event_that_sets_itself_off_happens_once_in_a_tick() {
    let mut story = echoes(r#"Change("n", 1), Harm(0)"#);
    assert_eq!(story.play(2.0).var("a", "n"), 60.0);
    assert!(story.game.limits_reached().is_empty());
}

#[test]
fn events_that_multiply_reach_a_limit_that_is_reported() {
    let mut story = echoes(&"Harm(0), ".repeat(50));
    assert_eq!(story.play(0.14).game.limits_reached()[0].0, Limit::Events);
}

#[test]
fn a_captured_unit_answers_its_captor() {
    let mut story = Story::new(
        &field(9, 3),
        r#"units: [(kind: "priest", team: "blue", at: (1, 1), name: "a"), (kind: "ox", team: "red", at: (3, 1), name: "b")],
        rules: (vars: [(name: "n")], kinds: [(name: "priest", cone: 360, on_see: [Capture]), (name: "ox", on_captured: [To([Change("n", 1)])])])"#,
    );
    assert_eq!(story.play(1.0).var("a", "n"), 1.0);
}

#[test]
fn one_list_is_chosen_by_weight_and_else_takes_the_rest() {
    let mut story = Story::new(
        &field(9, 3),
        r#"units: [(kind: "die", team: "blue", at: (1, 1), name: "a")],
        rules: (vars: [(name: "x"), (name: "y"), (name: "never"), (name: "yes"), (name: "no")], kinds: [(name: "die", routines: [(every: 0.1, does: [
            OneOf([(3, [Change("x", 1)]), ("never", [Change("never", 1)]), (1, [Change("y", 1)])]),
            Chance(0.5, [If([Above("never", 0)], []), Change("yes", 1)]), Else([Change("no", 1)]),
        ])])])"#,
    );
    story.play(100.0);
    let [x, y, never, yes, no] = ["x", "y", "never", "yes", "no"].map(|var| story.var("a", var));
    assert_eq!((x + y, never), (yes + no, 0.0));
    assert!(
        (x - 750.0).abs() < 50.0 && (yes - 500.0).abs() < 50.0,
        "{x} {yes}"
    );
}

#[test]
fn effects_that_cannot_mean_anything_are_refused() {
    for (does, words) in [
        ("Else([])", "no If or Chance"),
        ("OneOf([])", "nothing to choose"),
        ("OneOf([(-1, [])])", "negative"),
        (r#"Each("enemy", [])"#, "no list of results"),
        (r#"Each("near", [Each("near", [])])"#, "another Each"),
        (r#"On("near", [Enter])"#, "with seats"),
        (r#"Mark("smell", 1)"#, "unknown field"),
    ] {
        let found = diagnostics(&format!(
            r#"rules: (targets: [(name: "near", find: Count(of: Units))], kinds: [(name: "harvester", on_start: [{does}])])"#
        ));
        assert!(found.contains(words), "{does}: {found}");
    }
}

#[test]
fn a_team_of_its_own_can_have_a_kind_with_an_area() {
    let text = r#"(map: Rows(["....."]),
        teams: [(name: "red"), (name: "blue", rules: (
            targets: [(name: "near", find: Count(of: Units, within: 3))],
            kinds: [(name: "thorn", routines: [(does: [Each("near", [Harm(500)])])])],
        ))],
        units: [(kind: "thorn", team: "blue", at: (0, 0)), (kind: "harvester", team: "red", at: (2, 0), name: "b", ai: false)])"#;
    assert!(!Story::of(load(text), 0).play(2.0).unit("b").is_alive());
}
