//! Squads, commanders and buildings have what units have: targets, queries, memories, explanations
//! and expectations.

use std::collections::BTreeMap;

use ironwill_engine::{Command, Game};
use ironwill_map::Cell;
use ironwill_mind::Id;
use ironwill_rules::{BuildingId, Holder, TeamId, Tick};

use crate::story::{Story, diagnostics, field, level_text, load};

fn failures(map: &str, fields: &str) -> Vec<String> {
    let results = Game::new(load(&level_text(map, fields)), 1).check_expectations();
    results
        .into_iter()
        .filter_map(|result| result.failure)
        .collect()
}

/// A squad sends a pair to each of two places in turn. Its target is the richest deposit.
const ERRANDS: &str = r#"
    units: [(kind: "attacker", team: "blue", at: (2, 3), name: "a", count: 4, squad: "foxes")],
    deposits: [(resource: "gold", at: (6, 0), amount: 5), (resource: "gold", at: (22, 0), amount: 50)],
    rules: (
        posts: [(name: "near", costs: [("it.from_target", 1)]), (name: "back", around: Start, costs: [("it.from_start", 1)])],
        squads: (
            targets: [(name: "hoard", find: Best(of: Deposits, costs: [("it.load", -1)]))],
            goals: [(name: "errand", plan: ["go_out", "come_back"], weight: 3, factors: [("since.errand", Step(99))])],
            actions: [
                (name: "go_out", target: "hoard", verb: (until: When([Above("spread", 7)]), roles: [
                    (name: "runner", goal: "take_cover", post: Best("near"), members: 2, boost: 1.8),
                    (name: "sitter", goal: "take_cover", post: Best("back"), boost: 1.8),
                ])),
                (name: "come_back", target: "hoard", verb: (seconds: 5, roles: [
                    (name: "runner", goal: "take_cover", post: Best("back"), members: 2, boost: 1.8),
                    (name: "sitter", goal: "take_cover", post: Best("near"), boost: 1.8),
                ])),
            ],
        ),
    )"#;

#[test]
fn a_step_ends_on_tests_and_a_role_stays_with_its_member() {
    let mut story = Story::new(&field(24, 7), ERRANDS);
    let mut roles = BTreeMap::new();
    story.watch(12.0, |game| {
        let squad = &game.squads()[0];
        let Some(step) = squad.mind.step() else {
            return;
        };
        for own in &squad.roles {
            let name = &game.level().rules.tactic(step).roles[own.role].name;
            assert_eq!(roles.entry(own.unit).or_insert(name.clone()), name);
        }
    });
    assert_eq!(roles.len(), 4);
    assert_eq!(
        story.names("a", "squad_action")[..2],
        ["go_out", "come_back"]
    );
}

#[test]
fn a_squads_target_and_its_posts_are_explained() {
    let mut story = Story::new(&field(24, 7), ERRANDS);
    let game = &story.play(1.0).game;
    let squad = game.squads()[0].id;
    let hoard = game
        .level()
        .rules
        .squads
        .vocabulary()
        .targets
        .get("hoard")
        .unwrap();
    let query = game.explain_query(Holder::Squad(squad), hoard).unwrap();
    assert_eq!(
        query.why(query.preferred().unwrap()),
        "gold (22, 0) beats gold (6, 0), by a cost of -50.00 to -5.00: it.load is 50.00 against 5.00."
    );
    let posts = game.explain_posts(squad, 0).unwrap();
    assert_eq!(
        posts
            .candidates
            .iter()
            .filter(|cell| cell.is_chosen)
            .count(),
        2
    );
    assert!(posts.candidates[0].is_chosen && posts.candidates[0].cost == 1.0);
}

#[test]
fn expectations_are_about_a_squad_where_units_lack_the_goal_or_who_says_so() {
    let check = |expect: &str| failures(&field(24, 7), &format!("{ERRANDS}, expect: [{expect}]"));
    let held = r#"TakesUp(who: "foxes", goal: "errand", by: 1), Does(who: "squad foxes", action: "come_back", by: 9),
        Plans(who: "squad blue", steps: 2, by: 1), At(who: "foxes", time: 1, goal: "errand"), Switches(who: "squad foxes", at_most: 0, until: 3)"#;
    assert_eq!(check(held), [""; 0]);
    let failed = check(r#"Never(who: "foxes", goal: "errand", until: 5)"#);
    assert!(
        failed[0].contains("foxes did\nfoxes, a squad\n  ranking: errand"),
        "{failed:?}"
    );
    let mistake = diagnostics(&format!(
        r#"{}, expect: [TakesUp(who: "squad foxes", goal: "erand", by: 1)]"#,
        ERRANDS.replace("22, 0", "9, 0").replace("2, 3", "2, 2")
    ));
    assert!(mistake.contains(r#"did you mean "errand""#), "{mistake}");
}

#[test]
fn a_commander_has_a_target_and_a_memory_of_its_own_and_can_be_like_another() {
    let fields = r#"teams: [(name: "blue", commander: "heir")],
        buildings: [(kind: "base", team: "blue", at: (0, 0))],
        deposits: [(resource: "gold", at: (8, 1), amount: 5), (resource: "gold", at: (20, 1), amount: 50)],
        rules: (
            vars: [(name: "marked", of: Team, show: true)],
            command: (
                targets: [(name: "hoard", find: Best(of: Deposits, costs: [("it.load", -1)]))],
                memories: [(name: "mark")],
                goals: [(name: "survey", plan: ["note", "report"])],
                actions: [
                    (name: "note", verb: Nothing, target: "hoard", does: [Remember("mark")]),
                    (name: "report", verb: Nothing, does: [SetTo("marked", "mark.distance")]),
                ],
            ),
            commanders: [(name: "surveyor", think_every: 0.2, goals: ["survey"]), (name: "heir", like: "surveyor")],
        ),
        expect: [
            TakesUp(who: "blue", goal: "survey", by: 1), Does(who: "commander blue", action: "report", by: 2),
            Holds(condition: AtLeast("blue", "marked", 18), by: 3), Always(condition: Below("blue", "marked", 21), until: 3),
        ]"#;
    assert_eq!(failures(&field(22, 4), fields), [""; 0]);
}

#[test]
fn a_building_ranks_goals_and_acts_on_a_target_of_its_own() {
    let fields = r#"buildings: [(kind: "shrine", team: "blue", at: (0, 0), name: "altar")],
        units: [
            (kind: "builder", team: "blue", at: (3, 0), name: "near", health: 50, ai: false),
            (kind: "builder", team: "blue", at: (15, 0), name: "far", health: 20, ai: false),
        ],
        rules: (
            structures: (
                targets: [(name: "patient", find: Best(of: Allies, within: 6, tests: [Below("it.health", 1)]))],
                goals: [(name: "bless", plan: ["heal"], factors: [("patient.known", Step(1))])],
                actions: [(name: "heal", verb: Wait(1), target: "patient", does: [To([Heal(500)])])],
            ),
            buildings: [(name: "chapel", size: 1, health: 99, goals: ["bless"]), (name: "shrine", like: "chapel")],
        ),
        expect: [
            TakesUp(who: "altar", goal: "bless", by: 1), Does(who: "shrine", action: "heal", by: 1),
            Holds(condition: AtLeast("near", "health", 1), by: 3), Always(condition: Below("far", "health", 0.5), until: 5),
        ]"#;
    assert_eq!(failures(&field(16, 2), fields), [""; 0]);
}

fn tower(query: &str) -> String {
    format!(
        r#"buildings: [(kind: "tower", team: "red", at: (8, 0))],
        units: [(kind: "ghost", team: "blue", at: (5, 1), name: "ghost"), (kind: "ox", team: "blue", at: (3, 1), name: "ox")],
        rules: (kinds: [(name: "ghost", health: 900), (name: "ox", health: 900)], queries: [(name: "Enemy", {query})])"#
    )
}

#[test]
fn a_tower_heeds_the_enemy_query_and_says_why() {
    let hurt = |story: &Story| ["ghost", "ox"].map(|name| story.unit(name).body.health < 1.0);
    assert_eq!(
        hurt(Story::new(&field(12, 3), &tower("")).play(3.0)),
        [true, false]
    );
    let mut story = Story::new(
        &field(12, 3),
        &tower(r#"add_tests: [Below("it.is.ghost", 1)]"#),
    );
    assert_eq!(hurt(story.play(3.0)), [false, true]);
    let enemy = story
        .game
        .level()
        .rules
        .structures
        .vocabulary()
        .targets
        .get("enemy")
        .unwrap();
    let query = story
        .game
        .explain_query(BuildingId::from_index(0).into(), enemy)
        .unwrap();
    assert_eq!(
        query.why(&query.candidates[1]),
        r#"ghost is ruled out: it fails Below("it.is.ghost", 1.0)."#
    );
}

#[test]
fn a_tower_goes_without_what_only_a_unit_can_measure_and_check_says_so() {
    let fields = tower(r#"add_costs: [("it.ahead", -1)]"#);
    assert!(diagnostics(&fields).contains("a building cannot read it.ahead"));
    assert!(
        Story::new(&field(12, 3), &fields)
            .play(3.0)
            .unit("ghost")
            .body
            .health
            < 1.0
    );
}

#[test]
fn bids_are_explained() {
    let units = r#"units: [(kind: "attacker", team: "blue", at: (2, 1), name: "far"), (kind: "attacker", team: "blue", at: (30, 1), name: "near")]"#;
    let mut story = Story::new(&field(40, 3), units);
    let kind = story.game.level().rules.names.tasks.get("guard").unwrap();
    story.game.submit(Command::PostTask {
        team: TeamId::PLAYER,
        kind,
        at: Cell::new(38, 1),
    });
    let game = &story.play(0.1).game;
    let bids = game
        .explain_bids(TeamId::PLAYER, game.teams()[TeamId::PLAYER].tasks()[0].id)
        .unwrap();
    let why = bids.why(&bids.candidates[0]);
    assert!(
        why.starts_with("near beats far") && why.contains("distance is"),
        "{why}"
    );
}

#[test]
fn a_group_whose_claim_is_refused_does_not_carry_out_the_step() {
    let rules = |section: &str, amount: &str| {
        format!(
            r#"{section}: (
                targets: [(name: "vein", find: Best(of: Deposits))],
                goals: [(name: "staff", plan: ["hire", "hold"])],
                actions: [
                    (name: "hire", verb: Train("harvester"), claims: [(target: "vein", {amount})]),
                    (name: "hold", verb: Wait(60), claims: [(target: "vein", {amount})]),
                ],
            )"#
        )
    };
    let of_bases = r#"buildings: [(name: "base", goals: ["staff"])]"#;
    let of_commander = r#"commanders: [(name: "boss", goals: ["staff"])]"#;
    for (commander, rules, hired) in [
        ("", [&rules("structures", ""), of_bases], 1),
        ("", [&rules("structures", "amount: 1"), of_bases], 0),
        (
            r#"commander: "boss""#,
            [&rules("command", "amount: 1"), of_commander],
            0,
        ),
    ] {
        let text = format!(
            r#"teams: [(name: "blue", stock: {{"gold": 900}}, {commander})],
            buildings: [(kind: "base", team: "blue", at: (0, 0)), (kind: "base", team: "blue", at: (9, 0))],
            deposits: [(resource: "gold", at: (5, 3), amount: 99)], rules: ({})"#,
            rules.join(", ")
        );
        let text = level_text(&field(12, 4), &text);
        let mut game = Game::new(load(&text), 1);
        game.run_until(Tick::at(20.0));
        assert_eq!(game.units().count(), hired, "{text}");
    }
}

#[test]
fn an_expectation_about_a_mind_that_never_thinks_fails() {
    for (who, goal, noun) in [
        ("commander blue", "wait", "commander"),
        ("squad owls", "flank", "squad"),
    ] {
        let fields = format!(
            r#"units: [(kind: "attacker", team: "blue", at: (0, 0), squad: "owls")],
            expect: [Never(who: "{who}", goal: "{goal}", until: 2)]"#
        );
        let failure = failures(&field(4, 1), &fields).concat();
        assert!(
            failure.contains(&format!("no such {noun} had been thinking")),
            "{failure}"
        );
    }
}

#[test]
fn a_buildings_rate_reads_its_targets_and_a_teams_is_warned_of() {
    let fields = |of| {
        format!(
            r#"buildings: [(kind: "base", team: "blue", at: (0, 0), name: "keep")],
        units: [(kind: "builder", team: "blue", at: (3, 0), ai: false)],
        rules: (
            structures: (targets: [(name: "crowd", find: Count(of: Allies))]),
            vars: [(name: "cheer", of: {of}, rate: "crowd.count", show: true)],
        ),
        expect: [Holds(condition: AtLeast("keep", "cheer", 2), by: 3)]"#
        )
    };
    assert_eq!(failures(&field(6, 2), &fields("Building")), [""; 0]);
    assert!(diagnostics(&fields("Team")).contains("a team finds no targets"));
}

#[test]
fn a_variable_does_not_change_what_the_standard_rules_mean() {
    let cost_of_danger = |name: &str| {
        let text = format!(
            r#"fog: false, teams: [(name: "blue", commander: "expert"), (name: "red")],
            buildings: [(kind: "base", team: "blue", at: (0, 0)), (kind: "base", team: "red", at: (28, 0))],
            units: [(kind: "attacker", team: "red", at: (26, 1), count: 3, ai: false), (kind: "builder", team: "blue", at: (23, 0), facing: East, ai: false)],
            rules: (vars: [(name: "{name}", of: Team, show: true)])"#
        );
        let text = level_text(&field(30, 3), &text);
        let mut game = Game::new(load(&text), 1);
        game.run_until(Tick::at(3.0));
        let target = game
            .level()
            .rules
            .command
            .vocabulary()
            .targets
            .get("weak_spot");
        let query = game.explain_query(Holder::Team(TeamId::PLAYER), target.unwrap());
        query.unwrap().candidates[0].costs[1].gives
    };
    let costs = ["mood", "danger", "not"].map(cost_of_danger);
    assert!(costs[0] > 0.0 && costs == [costs[0]; 3], "{costs:?}");
}
