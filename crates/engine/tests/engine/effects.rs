//! Effects on the world happen whole or not at all.

use ironwill_mind::Id;
use ironwill_rules::{BuildingId, DepositId, Holder, Order, TeamId};

use crate::story::{Story, diagnostics, field, level_text, load};

/// A level whose units of the kind "doer" repeatedly apply the effects `does` to the nearest `of`.
fn level_with_effects(of: &str, does: &str, fields: &str, rules: &str) -> String {
    let rules = format!(
        r#"rules: ({rules}
            targets: [(name: "it", find: Best(of: {of}))],
            facts: [(name: "done")],
            goals: [(name: "work", kind: Perform, wants: [Is("done")])],
            actions: [(name: "do", verb: Wait(seconds: 1), target: "it", does: [{does}], effects: [Set("done")])],
            vars: [(name: "deeds")],
            kinds: [(name: "doer", cone: 360, carries: 5, goals: ["work"])],
        )"#
    );
    level_text(&field(12, 3), &format!("{fields}, {rules}"))
}

const DOER: &str = r#"(kind: "doer", team: "blue", at: (4, 1), name: "a")"#;

fn at_a_deposit(does: &str, amount: u32, units: &str, seed: u64) -> Story {
    let fields = format!(
        r#"deposits: [(resource: "gold", at: (6, 1), amount: {amount})], units: [{units}]"#
    );
    Story::of(
        load(&level_with_effects("Deposits", does, &fields, "")),
        seed,
    )
}

fn deposit_amount(story: &Story) -> u32 {
    story.game.deposits()[DepositId::from_index(0)].amount
}

#[test]
fn a_list_whose_last_part_fails_does_nothing() {
    let mut story = at_a_deposit(
        r#"Change("deeds", 1), Stock("iron", 1), Harm(1), Take("gold", 2)"#,
        3,
        DOER,
        1,
    );
    story.play(10.0);
    assert_eq!(
        (
            story.var("a", "deeds"),
            story.stock("iron"),
            story.carried("a", "gold"),
            deposit_amount(&story)
        ),
        (1.0, 1, 2, 1)
    );
    assert_eq!(story.unit("a").body.health, 0.99);
    assert!(
        story
            .lines
            .iter()
            .any(|line| line.event == "failed" && line.why == "its target has not enough")
    );
}

#[test]
fn of_two_who_take_the_last_piece_in_one_tick_one_gets_it() {
    let both = format!(r#"{DOER}, (kind: "doer", team: "blue", at: (8, 1), name: "b")"#);
    let mut wins = 0;
    for seed in 0..16 {
        let mut story = at_a_deposit(r#"Take("gold", 1), Change("deeds", 1)"#, 1, &both, seed);
        story.play(5.0);
        let [a, b] = ["a", "b"].map(|who| (story.carried(who, "gold"), story.var(who, "deeds")));
        assert!(
            [[a, b], [b, a]].contains(&[(1, 1.0), (0, 0.0)]),
            "seed {seed}: {a:?}, {b:?}"
        );
        wins += a.0;
    }
    assert!((1..16).contains(&wins), "the seed says who");
}

#[test]
fn an_interruption_at_any_tick_loses_and_duplicates_nothing() {
    for tick in 0..75 {
        for is_killed in [false, true] {
            let mut story = at_a_deposit(
                r#"Take("gold", 2), Carry("gold", -2), Stock("iron", 1)"#,
                8,
                DOER,
                1,
            );
            story.play(f64::from(tick) / 30.0);
            if is_killed {
                story.hurt("a", 1.0)
            } else {
                story.order("a", Order::Hold, true)
            }
            .play(4.0);
            assert_eq!(
                (
                    deposit_amount(&story) + 2 * story.stock("iron"),
                    story.carried("a", "gold")
                ),
                (8, 0),
                "tick {tick}"
            );
        }
    }
}

#[test]
fn a_unit_carries_several_things_up_to_its_limit() {
    let mut story = at_a_deposit(r#"Take("gold", 1), Carry("wood", 1)"#, 9, DOER, 1);
    story.play(10.0);
    assert_eq!(
        (
            story.carried("a", "gold"),
            story.carried("a", "wood"),
            deposit_amount(&story)
        ),
        (2, 2, 7)
    );
}

#[test]
fn a_neutral_building_is_not_attacked_and_can_be_captured() {
    let fields = format!(
        r#"buildings: [(kind: "house", team: "nobody", at: (7, 0), holds: {{"gold": 3}})],
        units: [{DOER}, (kind: "attacker", team: "blue", at: (3, 1))]"#
    );
    let mut story = Story::of(
        load(&level_with_effects(
            "Buildings",
            r#"Capture, Take("gold", 1)"#,
            &fields,
            "",
        )),
        1,
    );
    let id = BuildingId::from_index(0);
    assert_ne!(story.game.buildings()[id].team, TeamId::PLAYER);
    story.play(10.0);
    let house = &story.game.buildings()[id];
    assert_eq!(
        (house.team, house.health, story.carried("a", "gold")),
        (TeamId::PLAYER, 1.0, 1)
    );
}

#[test]
fn a_captured_unit_works_for_its_new_team() {
    let fields = format!(
        r#"buildings: [(kind: "base", team: "blue", at: (0, 0))], deposits: [(resource: "gold", at: (11, 2), amount: 50)],
        units: [{DOER}, (kind: "harvester", team: "red", at: (7, 1), name: "convert")]"#
    );
    let mut story = Story::of(
        load(&level_with_effects("Enemies", "Capture", &fields, "")),
        1,
    );
    assert_eq!(story.play(30.0).unit("convert").unit.team, TeamId::PLAYER);
    assert!(story.stock("gold") > 0);
}

#[test]
fn a_death_drops_what_was_carried_and_pays_the_killer_and_a_pickup_hands_it_on() {
    let mut story = Story::new(
        &field(12, 3),
        r#"units: [(kind: "attacker", team: "blue", at: (1, 1), name: "hunter", facing: East, add_goals: ["loot"]), (kind: "mule", team: "red", at: (6, 1), name: "mule")],
        rules: (
            vars: [(name: "kills"), (name: "finds", of: Team)],
            pickups: [(name: "purse", holds: {"gold": 2}, does: [Change("finds", 1)])],
            targets: [(name: "purse", find: Best(of: Pickups))],
            goals: [(name: "loot", kind: Perform, wants: [Is("looted")], factors: [("purse.known", Step(1))])],
            facts: [(name: "looted")],
            actions: [(name: "pick_up", verb: Take, target: "purse", effects: [Set("looted")])],
            kinds: [(name: "mule", health: 10, on_start: [Carry("gold", 5)], on_death: [Drop("purse"), To([Change("kills", 1)])])],
        )"#,
    );
    story.play(20.0);
    assert_eq!(
        [
            story.carried("hunter", "gold"),
            story.carried("mule", "gold")
        ],
        [4, 1]
    );
    assert_eq!(
        [
            story.var("hunter", "kills"),
            story.variable(Holder::Team(TeamId::PLAYER), "finds")
        ],
        [1.0, 2.0]
    );
}

#[test]
fn an_emptied_deposit_grows_back_to_its_maximum() {
    let mut story = Story::new(
        &field(4, 1),
        r#"deposits: [(resource: "wood", at: (3, 0), amount: 2, most: 5)], rules: (resources: [(name: "wood", regrows: 1)]),
        triggers: [(does: [At((3, 0), [Plant("wood", 1)])])]"#,
    );
    assert_eq!(
        [1.0, 9.0].map(|seconds| deposit_amount(story.play(seconds))),
        [4, 5]
    );
    let fields =
        format!(r#"deposits: [(resource: "wood", at: (6, 1), amount: 1)], units: [{DOER}]"#);
    let rules = r#"resources: [(name: "wood", regrows: 0.2)],"#;
    assert_eq!(
        Story::of(
            load(&level_with_effects(
                "Deposits",
                r#"Take("wood", 1)"#,
                &fields,
                rules
            )),
            1
        )
        .play(60.0)
        .carried("a", "wood"),
        5
    );
}

#[test]
fn a_signal_reaches_only_its_audience_within_its_range() {
    let mut story = Story::new(
        &field(20, 3),
        r#"units: [
            (kind: "ear", team: "blue", at: (0, 0), name: "crier"), (kind: "ear", team: "blue", at: (5, 0), name: "near"),
            (kind: "ear", team: "blue", at: (15, 0), name: "far"), (kind: "ear", team: "red", at: (3, 2), name: "enemy"),
        ],
        triggers: [(when: [Survive(1)], who: "crier", does: [Signal("cry")])],
        rules: (
            signals: [(name: "cry", range: 8, seconds: 2)], vars: [(name: "heard", rate: "cry.known")],
            targets: [(name: "cry", find: Best(of: Signals))], kinds: [(name: "ear")],
        )"#,
    );
    story.play(6.0);
    assert_eq!(
        ["near", "far", "enemy"].map(|who| story.var(who, "heard").round()),
        [2.0, 0.0, 0.0]
    );
}

#[test]
fn squads_and_commanders_have_effects_too() {
    let mind = |var: &str, verb: &str| {
        format!(
            r#"(facts: [(name: "cheered")], goals: [(name: "cheer", weight: 9, kind: Perform, wants: [Is("cheered")], factors: [("{var}", Linear(2, 1))])],
            actions: [(name: "cheer", verb: {verb}, does: [Change("{var}", 1)], effects: [Set("cheered")])])"#
        )
    };
    let fields = format!(
        r#"teams: [(name: "blue", commander: "easy")], buildings: [(kind: "base", team: "blue", at: (0, 0))],
        units: [(kind: "attacker", team: "blue", at: (5, 1), count: 2, squad: "s")],
        rules: (vars: [(name: "spirit", of: Squad), (name: "glory", of: Team)], squads: {}, command: {}, commanders: [(name: "easy", goals: ["cheer"])])"#,
        mind("spirit", "(seconds: 1)"),
        mind("glory", "Wait(1)"),
    );
    let mut story = Story::new(&field(12, 3), &fields);
    let squad = Holder::Squad(story.play(30.0).game.squads()[0].id);
    assert_eq!(
        [
            story.variable(squad, "spirit"),
            story.variable(Holder::Team(TeamId::PLAYER), "glory")
        ],
        [2.0; 2]
    );
}

#[test]
fn a_routine_is_timed_from_its_units_start() {
    let mut story = Story::new(
        &field(9, 9),
        r#"units: [(kind: "rabbit", team: "blue", at: (4, 4))], rules: (kinds: [(name: "rabbit", routines: [(every: 10, does: [Spawn("rabbit")])])])"#,
    );
    assert_eq!(
        [9.9, 10.5, 19.9, 20.5, 30.5].map(|seconds| story.play(seconds).game.units().count()),
        [1, 2, 2, 4, 8]
    );
}

#[test]
fn nothing_is_done_through_a_wall() {
    let fields = r#"deposits: [(resource: "gold", at: (2, 0), amount: 9)], units: [(kind: "doer", team: "blue", at: (0, 0), name: "a")]"#;
    let text = level_with_effects(
        "Deposits",
        r#"Take("gold", 1)"#,
        fields,
        "tuning: (reach: 3),",
    );
    let mut story = Story::of(
        load(&text.replacen(
            &format!(r#""{0}", "{0}""#, ".".repeat(12)),
            r#"".#..........", ".#..........""#,
            1,
        )),
        1,
    );
    assert!(story.play(5.0).carried("a", "gold") > 0 && story.unit("a").body.at.y > 1.0);
}

#[test]
fn a_variable_that_only_the_target_has_is_the_targets_and_can_make_it_change_sides() {
    let mut story = Story::new(
        &field(9, 1),
        r#"units: [(kind: "preacher", team: "red", at: (0, 0)), (kind: "hearer", team: "blue", at: (3, 0), name: "u")],
        rules: (
            vars: [(name: "faith", kinds: ["hearer"])], targets: [(name: "other", find: Best(of: Enemies))],
            kinds: [
                (name: "preacher", cone: 360, routines: [(every: 1, target: "other", does: [Change("faith", 1)])]),
                (name: "hearer", cone: 360, routines: [(when: [Above("faith", 2.5)], target: "other", does: [Join])]),
            ],
        )"#,
    );
    assert_eq!(
        [2.5, 9.0].map(|seconds| story.play(seconds).unit("u").unit.team.index()),
        [0, 1]
    );
    assert_eq!(story.var("u", "faith"), 3.0);
}

#[test]
fn a_start_that_cannot_happen_is_in_the_trace() {
    let fields = r#"units: [(kind: "mule", team: "blue", at: (0, 0), name: "u")], rules: (kinds: [(name: "mule", carries: 1, on_start: [Carry("gold", 2)])])"#;
    assert_eq!(
        Story::new("..", fields).play(1.0).names("u", "effects"),
        ["none of on_start, since that is more than can be carried"]
    );
}

#[test]
fn endless_spawning_is_limited_per_tick() {
    let mut story = Story::new(
        &field(30, 30),
        r#"units: [(kind: "germ", team: "blue", at: (9, 9))], rules: (kinds: [(name: "germ", on_start: [Spawn("germ"), Spawn("germ")])])"#,
    );
    let mut counts = vec![1];
    story.watch(0.4, |game| counts.push(game.units().count()));
    assert_eq!(
        counts.windows(2).map(|pair| pair[1] - pair[0]).max(),
        Some(128)
    );
}

#[test]
fn an_invalid_effect_is_reported_with_a_fix() {
    for (effect, expected) in [
        (r#"Take("gold", 1)"#, "needs a target"),
        (r#"Carry("gold", 0.5)"#, "not a whole number"),
        (r#"Spawn("gold")"#, "write Plant"),
        (r#"Remember("enemy")"#, "give it find: Memory"),
        (r#"Chance(50, [Remove])"#, "out of range"),
        (&"Remove, ".repeat(65), "64"),
    ] {
        let said = diagnostics(&format!(
            r#"rules: (kinds: [(name: "harvester", on_start: [{effect}])])"#
        ));
        assert!(said.contains(expected), "{effect}: {said}");
    }
}
