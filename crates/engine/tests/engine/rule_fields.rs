//! Each field that rules can set takes effect, and text that never can gets a warning.

use std::sync::Arc;

use ironwill_engine::{Command, Game, Stored};
use ironwill_map::Cell;
use ironwill_rules::{Holder, TeamId, Tick};
use ironwill_text::Source;

use crate::story::{Story, diagnostics, field};

const CROWD: &str = r#"units: [(kind: "harvester", team: "blue", at: (1, 0), name: "a"), (kind: "harvester", team: "blue", at: (3, 0), count: 3)],
    rules: (targets: [(name: "pals", find: Count(of: Allies)), (name: "spot", find: Best(of: Cells, costs: [("it.random", 1)]))])"#;

#[test]
fn a_condition_senses_a_target_that_no_rule_does() {
    let win = r#"win: [AtLeast("a", "pals.count", 3), Below("a", "pals.distance", 9)]"#;
    Story::new(&field(8, 2), &format!("{CROWD}, {win}")).wins_by(1.0);
}

#[test]
fn asking_changes_nothing() {
    let [asked, unasked] = [
        r#"lose: [AtLeast("a", "spot.distance + pals.count + cover.known", 99)]"#,
        "",
    ]
    .map(|lose| {
        let mut story = Story::new(&field(8, 2), &format!("{CROWD}, {lose}"));
        Vec::from_iter(
            story
                .play(10.0)
                .game
                .units()
                .map(|view| (view.body.at, view.body.facing)),
        )
    });
    assert_eq!(asked, unasked);
}

const MARKS: &str = r#"(kind: "harvester", team: "red", at: (7, 0), name: "a", ai: false), (kind: "harvester", team: "red", at: (8, 0), name: "b", ai: false)"#;

#[test]
fn a_guns_shell_explodes_after_its_fuse() {
    let fields = format!(
        r#"units: [(kind: "mortar", team: "blue", at: (0, 0), facing: East), {MARKS}],
        rules: (
            weapons: [(name: "shell", range: 12, damage: 20, cooldown: 9, accuracy: (1, 1), blast: 3, fuse: 2)],
            kinds: [(name: "mortar", like: "attacker", weapons: ["shell"], grenades: 0)],
        )"#
    );
    let mut story = Story::new(&field(14, 2), &fields);
    let hurt = |story: &Story| ["a", "b"].map(|name| story.unit(name).body.health < 1.0);
    assert_eq!(hurt(story.play(1.9)), [false; 2]);
    assert_eq!(hurt(story.play(4.0)), [true; 2]);
}

#[test]
fn a_throw_waits_for_its_cooldown() {
    let fields = format!(
        r#"units: [(kind: "mortar", team: "blue", at: (0, 0), facing: East, name: "u"), {MARKS}],
        rules: (
            weapons: [(name: "shell", range: 12, damage: 1, cooldown: 4, blast: 2, fuse: 1)],
            kinds: [(name: "mortar", grenade: "shell", grenades: 99, goals: ["bombard"])],
            targets: [(name: "mark", find: Best(of: Enemies))], facts: [(name: "shelled")],
            goals: [(name: "bombard", kind: Perform, wants: [Is("shelled")])],
            actions: [(name: "lob", verb: Throw, target: "mark", effects: [Set("shelled")])],
        )"#
    );
    assert_eq!(
        Story::new(&field(14, 2), &fields)
            .play(11.0)
            .unit("u")
            .arms
            .grenades,
        96
    );
}

#[test]
fn inside_to_it_is_the_target_that_remembers() {
    let fields = r#"units: [(kind: "p", team: "blue", at: (0, 0), name: "biter", add_goals: ["feed"]), (kind: "p", team: "red", at: (3, 0), name: "victim")],
        rules: (
            vars: [(name: "recalls")], facts: [(name: "fed")],
            kinds: [(name: "p", cone: 360, routines: [(target: "sire", does: [SetTo("recalls", 1)])])],
            targets: [(name: "prey", find: Best(of: Enemies)), (name: "sire", find: Memory)],
            goals: [(name: "feed", kind: Perform, wants: [Is("fed")])],
            actions: [(name: "bite", verb: Wait(seconds: 0.3), target: "prey", does: [To([Remember("sire")])], effects: [Set("fed")])],
        )"#;
    let mut story = Story::new(&field(8, 1), fields);
    assert_eq!(
        [
            story.play(5.0).var("victim", "recalls"),
            story.var("biter", "recalls")
        ],
        [1.0, 0.0]
    );
}

#[test]
fn a_teams_rules_for_a_resource_apply_to_the_map() {
    let left = |regrows: f32| {
        let fields = format!(
            r#"teams: [(name: "blue", rules: (resources: [(name: "gold", regrows: {regrows})]))],
            deposits: [(resource: "gold", at: (1, 0), amount: 1, most: 50)], rules: (resources: [(name: "gold", regrows: 1)])"#
        );
        Story::new("...", &fields)
            .play(5.5)
            .game
            .deposits()
            .iter()
            .next()
            .unwrap()
            .1
            .amount
    };
    assert_eq!([left(0.0), left(2.0)], [1, 12]);
}

#[test]
fn a_routine_that_fails_says_why_once_and_when_asked() {
    let fields = r#"units: [(kind: "g", team: "blue", at: (0, 0), name: "u")], rules: (kinds: [(name: "g", routines: [(does: [Stock("gold", -1)])])])"#;
    let mut story = Story::new("..", fields);
    assert_eq!(story.play(3.0).names("u", "failed"), ["routine"]);
    let why = &story
        .lines
        .iter()
        .find(|line| line.event == "failed")
        .unwrap()
        .why;
    let routines = story.game.routines(story.unit("u").unit.id.into());
    assert_eq!(
        routines[0].sentence(),
        format!("Routine 1 fails, since {why}.")
    );
}

#[test]
fn a_route_for_units_that_walk_none_is_rejected() {
    let mut story = Story::new(
        &field(8, 2),
        r#"units: [(kind: "harvester", team: "blue", at: (0, 0)), (kind: "attacker", team: "blue", at: (0, 1))]"#,
    );
    let all = Vec::from_iter(story.game.units().map(|view| view.unit.id));
    for (units, rejections) in [(&all[..], 0), (&all[..1], 1)] {
        story.game.submit(Command::Route {
            units: units.to_vec(),
            route: vec![Cell::new(7, 0)],
        });
        story.game.step();
        assert_eq!(story.rejections().len(), rejections);
    }
}

#[test]
fn text_that_can_never_take_effect_is_warned_of_with_its_cause_and_its_fixed_form_is_not() {
    let template = r#"units: [(kind: "g", team: "blue", at: (2, 1))], deposits: [(resource: "gold", at: (4, 1), amount: 50)],
        rules: (
            vars: [(name: "v", max: 1, rate: 1, show: true), (name: "h", kinds: ["attacker"], rate: 1, show: true)],
            targets: [(name: "d", find: Best(of: Deposits, kinds: ["gold"]))],
            kinds: [(name: "g", carries: 2, routines: [(target: "d", $)])],
        )"#;
    let smoker = r#"units: [(kind: "g", team: "blue", at: (2, 1))],
        rules: (
            facts: [(name: "hid")], goals: [(name: "hide", kind: Perform, wants: [Is("hid")])],
            actions: [(name: "puff", verb: Smoke, target: "unexplored", effects: [Set("hid")])],
            kinds: [(name: "g", goals: ["hide"], $)],
        )"#;
    let kinds = r#"units: [(kind: "attacker", team: "blue", at: (2, 1))], rules: (kinds: [(name: $, health: 50)])"#;
    for (template, slip, fixed, cause) in [
        (
            template,
            "does: [Capture]",
            "does: [To([Remove])]",
            "Capture needs a unit or a building",
        ),
        (
            template,
            r#"does: [Take("iron", 1)]"#,
            r#"does: [Take("gold", 1)]"#,
            r#"something that can hold "iron""#,
        ),
        (
            template,
            r#"does: [Carry("gold", 3)]"#,
            r#"does: [Carry("gold", 2)]"#,
            "more than the 2 that it carries",
        ),
        (
            template,
            r#"does: [Change("h", 1)]"#,
            r#"does: [Change("v", 1)]"#,
            r#"has the variable "h""#,
        ),
        (
            template,
            r#"when: [Above("v", 5)], does: [Heal(1)]"#,
            r#"when: [Above("v", 0.5)], does: [Heal(1)]"#,
            "never",
        ),
        (
            smoker,
            "smokes: 0",
            r#"smoke: "smoke_canister", smokes: 1"#,
            "smoke",
        ),
        (
            kinds,
            r#""atacker""#,
            r#""attacker""#,
            r#"did you mean to change "attacker"?"#,
        ),
    ] {
        let [said, after] = [slip, fixed].map(|text| diagnostics(&template.replace('$', text)));
        assert!(
            said.starts_with("warning") && said.contains(cause) && after.is_empty(),
            "{slip}: {said} | {after}"
        );
    }
}

fn why_not(game: &Game, who: &str, goal: &str) -> String {
    game.mind(game.unit_named(who).unwrap().unit.id.into())
        .unwrap()
        .why_not(game.level().rules.mind.goals().get(goal).unwrap())
        .sentence
}

#[test]
fn a_goal_that_is_out_of_the_running_is_sensed_when_it_is_asked_about() {
    let fields = r#"buildings: [(kind: "base", team: "blue", at: (0, 0))], units: [(kind: "g", team: "blue", at: (3, 0), name: "u")],
        rules: (
            facts: [(name: "home")], goals: [(name: "go_home", kind: Perform, wants: [Is("home")], factors: [("time", Step(99))])],
            actions: [(name: "walk_home", verb: GoTo(), target: "base", effects: [Set("home")])],
            kinds: [(name: "g", goals: ["go_home"])],
        )"#;
    let mut story = Story::new(&field(6, 2), fields);
    let hash = story.play(1.0).game.hash();
    let sentence = why_not(&story.game, "u", "go_home");
    assert!(
        sentence.contains("time") && !sentence.contains("Known(base)"),
        "{sentence}"
    );
    assert_eq!(story.game.hash(), hash);
}

#[test]
fn a_tip_that_holds_only_within_a_range_gives_the_range() {
    let text = crate::story::level_text(
        "...",
        r#"units: [(kind: "g", team: "blue", at: (0, 0), name: "u", caution: 0.1)],
        rules: (
            facts: [(name: "a"), (name: "b")], kinds: [(name: "g", goals: ["usual", "choosy"])],
            actions: [(name: "do_a", verb: Wait(), effects: [Set("a")]), (name: "do_b", verb: Wait(), effects: [Set("b")])],
            goals: [
                (name: "usual", kind: Perform, wants: [Is("a")], weight: 0.52, commitment: 0),
                (name: "choosy", kind: Perform, wants: [Is("b")], factors: [("caution", Points([(0, 0.1), (0.3, 0.1), (0.4, 0.9), (0.5, 0.1)]))]),
            ],
        )"#,
    );
    let mut game = Game::new(
        Arc::new(Game::builder().parse(Source::new("a.ron", &text)).unwrap()),
        1,
    );
    game.run_until(Tick::at(1.0));
    let sentence = why_not(&game, "u", "choosy");
    assert!(
        sentence.contains("caution rose from 0.1 to between 0.36 and 0.44"),
        "{sentence}"
    );
}

#[test]
fn a_squads_goal_is_not_said_to_wait_for_a_suggestion() {
    let mut story = Story::new(
        &field(6, 2),
        r#"units: [(kind: "attacker", team: "blue", at: (1, 0), count: 2, squad: "s")]"#,
    );
    let game = &story.play(1.0).game;
    let (squad, rules) = (&game.squads()[0], &game.level().rules.squads);
    let beliefs = game.mind(Holder::Squad(squad.id)).unwrap();
    let answer = squad.mind.why_not(
        rules,
        rules.goals().get("escort").unwrap(),
        &beliefs,
        game.tick().seconds(),
    );
    assert!(
        answer.sentence.contains("weight is 0") && !answer.sentence.contains("suggestion"),
        "{}",
        answer.sentence
    );
}

#[test]
fn a_routine_keeps_its_rate_between_ticks() {
    for (every, times) in [(0.25, 240), (0.15, 400), (0.2, 300)] {
        let fields = format!(
            r#"units: [(kind: "k", team: "blue", at: (0, 0))], rules: (kinds: [(name: "k", routines: [(every: {every}, does: [Stock("gold", 1)])])])"#
        );
        let mut story = Story::new("...", &fields);
        let game = &story.play(60.0).game;
        let gold = game.teams()[TeamId::PLAYER]
            .stock(game.level().rules.names.resources.get("gold").unwrap());
        assert!(gold.abs_diff(times) <= 1, "{every}: {gold}");
    }
}

#[test]
fn an_expectation_does_not_hold_without_being_looked_at() {
    for fields in [
        r#"expect: [Always(condition: Stock("gold", 9), after: 30), Survives(who: "u", until: 10)]"#,
        r#"win: [Survive(2)], expect: [Always(condition: Stock("gold", 9), after: 10, until: 30)]"#,
    ] {
        let mut story = Story::new(
            "...",
            &format!(
                r#"units: [(kind: "builder", team: "blue", at: (0, 0), name: "u")], {fields}"#
            ),
        );
        assert!(
            story.game.check_expectations()[0].failure.is_some(),
            "{fields}"
        );
    }
}

#[test]
fn any_unit_can_be_asked_between_any_two_ticks_of_a_fight() {
    let path = format!(
        "{}/../../tests/stored/1/siege.save",
        env!("CARGO_MANIFEST_DIR")
    );
    let Some(Ok(Stored::Save(siege))) = Game::builder().read_stored(path.as_ref()) else {
        panic!("{path}")
    };
    for mut game in [
        Game::from_snapshot(&siege),
        Game::new(Arc::new(Game::builder().open_built_in("flank").unwrap()), 1),
    ] {
        let mut twin = Game::from_snapshot(&game.snapshot());
        for _ in 0..600 {
            game.step();
            twin.step();
            game.units()
                .for_each(|view| drop(game.mind(view.unit.id.into())));
        }
        assert_eq!(game.hash(), twin.hash());
    }
}
