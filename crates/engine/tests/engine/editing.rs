//! Tweaks written into a level's text, saved, and taken over by a running game.

use ironwill_engine::Command;
use ironwill_level::{Owner, Tweak};
use ironwill_mind::Curve;
use ironwill_rules::MindKind;

use crate::story::{Story, load};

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
