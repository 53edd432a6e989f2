//! Tweaks written into a level's text, saved, and taken over by a running game.

use std::sync::Arc;

use ironwill_engine::Command;
use ironwill_level::{Level, Owner, Tweak};
use ironwill_mind::Curve;
use ironwill_rules::{MindKind, TeamId};

use crate::story::{Story, field, level_text, load};

const LEVEL: &str = r#"// A yard.
Level(
    map: Rows(["............"]),
    teams: [(name: "blue")], // just us
    units: [(kind: "patroller", team: "blue", at: (0, 0), route: [(11, 0), (0, 0)], add_goals: ["heal", /* for now */ "explore"], name: Some("sentry"))],
    rules: (
        goals: [
            (name: "Patrol", weight: 1.0 /* keen */, factors: [
                ("route", Step(1)), // it needs one
            ]) // no comma
        ],
    ),
)"#;

fn weight(goal: &str, weight: f32) -> Tweak {
    Tweak::Weight {
        whose: MindKind::Unit,
        goal: goal.into(),
        weight,
    }
}

fn goal(goal: &str, on: bool) -> Tweak {
    Tweak::Goal {
        owner: Owner::Entry("sentry".into()),
        goal: goal.into(),
        on,
    }
}

#[test]
fn a_tweak_changes_its_own_value_and_no_other_character() {
    let curve = |goal: &str| Tweak::Curve {
        whose: MindKind::Unit,
        goal: goal.into(),
        factor: 0,
        curve: Curve::Linear(0.0, 2.5),
    };
    for (tweak, from, to) in [
        (weight("patrol", 0.5), "1.0 /*", "0.5 /*"),
        (curve("patrol"), "Step(1)", "Linear(0.0, 2.5)"),
        (
            weight("idle", 0.1),
            "]) // no comma\n",
            "]), // no comma\n            (name: \"idle\", weight: 0.1),\n",
        ),
        (
            curve("harvest"),
            "]) // no comma\n",
            "]), // no comma\n            (name: \"harvest\", factors: [(\"need\", Linear(0.0, 2.5))]),\n",
        ),
        (goal("heal", false), "\"heal\", ", ""),
        (
            goal("charge", true),
            "\"explore\"]",
            "\"explore\", \"charge\"]",
        ),
        (
            goal("attack", false),
            "\"sentry\"))",
            "\"sentry\"), remove_goals: [\"attack\"])",
        ),
        (
            Tweak::Weight {
                whose: MindKind::Squad,
                goal: "flank".into(),
                weight: 2.0,
            },
            "        ],\n",
            "        ],\n        squads: (goals: [(name: \"flank\", weight: 2)]),\n",
        ),
    ] {
        for newline in ["\n", "\r\n"] {
            let tweaked = load(&LEVEL.replace('\n', newline)).tweaked(&tweak).unwrap();
            assert_eq!(
                tweaked.files.level.text(),
                LEVEL.replace(from, to).replace('\n', newline),
                "{tweak:?}"
            );
        }
    }
}

#[test]
fn a_running_game_takes_over_new_goals_and_keeps_its_world() {
    let mut story = Story::of(load(LEVEL), 1);
    let at = story.play(1.0).unit("sentry").body.at;
    let more = r#"facts: [(name: "napped")], actions: [(name: "nap", verb: Wait(), effects: [Set("napped")])], goals: [(name: "doze", weight: 5, wants: [Is("napped")]),"#;
    story.game.submit(Command::Edit(
        load(
            &LEVEL
                .replace("        goals: [", more)
                .replace("\"heal\"", "\"doze\""),
        )
        .files
        .clone()
        .into(),
    ));
    story.play(2.0);
    assert_eq!(
        (story.unit("sentry").goal(), story.unit("sentry").body.at),
        (Some("doze"), at)
    );
    story.game.submit(Command::Edit(
        load(&LEVEL.replace("....\"", "...#.\""))
            .files
            .clone()
            .into(),
    ));
    story.game.step();
    assert_eq!(story.rejections(), ["A change to the map needs a restart"]);
}

#[test]
fn rules_are_compiled_again_just_when_an_edit_touches_them() {
    const TEXT: &str = r#"(map: Rows(["......"]), rules: (tuning: (detour: 3)),
        teams: [(name: "blue", rules: (tuning: (detour: 4))), (name: "red")],
        units: [(kind: "patroller", team: "blue", at: (0, 0))])"#;
    let level = load(TEXT);
    let edited = |text: String| level.with_files(&load(&text).files).unwrap();
    let keeps_rules = |text| std::sync::Arc::ptr_eq(&edited(text).rules, &level.rules);
    assert!(keeps_rules(TEXT.replace("(0, 0)", "(3, 0)")));
    assert!(!keeps_rules(TEXT.replace("detour: 3", "detour: 5")));
    assert!(!keeps_rules(TEXT.replace("detour: 4", "detour: 5")));
    let red_first = TEXT
        .replace(r#", (name: "red")"#, "")
        .replace("teams: [", r#"teams: [(name: "red"), "#);
    assert!(!keeps_rules(red_first));
}

#[test]
fn an_edit_keeps_statuses_fields_and_riders_and_lets_out_those_who_lose_their_seat() {
    let level = |first: &str, seats: u32, speed: f32| {
        let fields = format!(
            r#"units: [(kind: "ox", team: "blue", at: (1, 1), name: "rider"), (kind: "cart", team: "blue", at: (2, 1))],
            rules: (
                vars: [{first} (name: "slowed")], fields: [(name: "smell"), {first}],
                modifiers: [(name: "slow", when: [Above("slowed", 0)], speed: {speed})],
                targets: [(name: "cart", find: Best(of: Units, kinds: ["cart"]))],
                kinds: [
                    (name: "cart", seats: {seats}),
                    (name: "ox", routines: [(when: [Below("time", 1.5)], does: [SetFor("slowed", 1, 5), Mark("smell", 1), Each("cart", [Enter])])]),
                ],
            )"#
        );
        load(&level_text(&field(9, 3), &fields))
    };
    let state = |story: &Story| {
        let smell = story.game.level().rules.names.fields.get("smell").unwrap();
        let body = story.unit("rider").body;
        (
            body.attributes.speed,
            body.inside.is_some(),
            story.game.field(smell, TeamId::PLAYER).is_empty(),
        )
    };
    let edit = |level: Arc<Level>| Command::Edit(level.files.clone().into());
    let mut story = Story::of(level("", 1, 0.5), 1);
    assert_eq!(state(story.play(2.0)), (0.5, true, false));
    story
        .game
        .submit(edit(level(r#"(name: "other"),"#, 1, 0.25)));
    assert_eq!(story.play(3.0).rejections(), [""; 0]);
    assert_eq!(state(&story), (0.25, true, false));
    story
        .game
        .submit(edit(level(r#"(name: "other"),"#, 0, 0.25)));
    assert_eq!(state(story.play(8.0)), (1.0, false, false));
}
