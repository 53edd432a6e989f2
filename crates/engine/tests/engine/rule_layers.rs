//! Layers of rules add up: lists that add and remove apply in order, and the later wins.

use std::sync::Arc;

use ironwill_engine::Game;
use ironwill_level::{Level, Owner, Tweak};
use ironwill_rules::{MindKind, TeamId, Tick};
use ironwill_text::Source;

use crate::story::{field, level_text, load};

const PAIR: &str = r#"units: [(kind: "attacker", team: "blue", at: (0, 0), name: "mine"), (kind: "attacker", team: "red", at: (8, 0), name: "theirs")]"#;

fn layered(layers: &[&str]) -> Level {
    let files = layers
        .iter()
        .enumerate()
        .map(|(at, text)| (None, Source::new(format!("{at}.ron"), text)));
    load(&level_text(&field(9, 1), PAIR))
        .overridden(files)
        .unwrap_or_else(|errors| panic!("{errors}"))
}

fn has_goal(level: Level, who: &str, goal: &str) -> bool {
    let game = Game::new(Arc::new(level), 1);
    game.unit_named(who)
        .unwrap()
        .board
        .goals()
        .contains(game.level().rules.mind.goals().get(goal).unwrap())
}

fn listed(level: &Level, path: &str) -> Vec<String> {
    level
        .merged_rules(None, path)
        .unwrap()
        .values()
        .into_iter()
        .map(|value| value.value.replace('"', ""))
        .collect()
}

#[test]
fn a_teams_goals_are_added_to_the_levels() {
    let teams = r#"teams: [(name: "blue", rules: (kinds: [(name: "attacker", add_goals: ["charge"])])), (name: "red")]"#;
    let text = level_text(
        &field(9, 1),
        &format!(r#"{teams}, {PAIR}, rules: (kinds: [(name: "attacker", add_goals: ["heal"])])"#),
    );
    let has = |who, goal| {
        has_goal(
            Game::builder().parse(Source::new("a.ron", &text)).unwrap(),
            who,
            goal,
        )
    };
    assert!(
        has("mine", "heal")
            && has("mine", "charge")
            && has("theirs", "heal")
            && !has("theirs", "charge")
    );
}

#[test]
fn the_last_layer_that_speaks_of_a_goal_decides_in_every_order() {
    let edits = [
        (r#"add_goals: ["heal"]"#, Some(true)),
        (r#"remove_goals: ["heal"]"#, Some(false)),
        (r#"add_goals: ["charge"], remove_goals: ["patrol"]"#, None),
        (r#"goals: ["attack"]"#, Some(false)),
    ];
    for number in 0..64 {
        let chosen = [number % 4, number / 4 % 4, number / 16].map(|at| edits[at]);
        let files = chosen.map(|(edit, _)| format!(r#"(kinds: [(name: "attacker", {edit})])"#));
        let expected = chosen
            .iter()
            .rev()
            .find_map(|(_, has)| *has)
            .unwrap_or(false);
        let level = layered(&files.each_ref().map(String::as_str));
        assert_eq!(
            listed(&level, "kinds.attacker.goals").contains(&"heal".to_owned()),
            expected,
            "{files:?}"
        );
        assert_eq!(has_goal(level, "mine", "heal"), expected, "{files:?}");
    }
}

#[test]
fn every_other_list_that_is_added_to_keeps_what_earlier_layers_added() {
    for (entry, list, path, [first, second]) in [
        (
            r#"kinds: [(name: "attacker", $)]"#,
            "remove_actions",
            "kinds.attacker.remove_actions",
            [r#""rush""#, r#""reload""#],
        ),
        (
            r#"kinds: [(name: "attacker", $)]"#,
            "add_routines",
            "kinds.attacker.routines",
            ["(does: [Heal(1)])", "(does: [Heal(2)])"],
        ),
        (
            r#"goals: [(name: "idle", $)]"#,
            "add_factors",
            "goals.idle.factors",
            [r#"("time", Step(1))"#, r#"("health", Step(0))"#],
        ),
        (
            r#"queries: [(name: "Cover", $)]"#,
            "add_costs",
            "queries.Cover.costs",
            [r#"("it.ahead", 1)"#, r#"("it.random", 1)"#],
        ),
        (
            r#"queries: [(name: "Cover", $)]"#,
            "add_tests",
            "queries.Cover.tests",
            [r#"Above("time", 1)"#, r#"Above("health", 0)"#],
        ),
    ] {
        let files = [first, second]
            .map(|item| format!("({})", entry.replace('$', &format!("{list}: [{item}]"))));
        let items = listed(&layered(&[&files[0], &files[1]]), path);
        assert!(
            items.ends_with(&[first, second].map(|item| item.replace('"', ""))),
            "{list}: {items:?}"
        );
    }
}

#[test]
fn each_value_comes_with_its_file_and_line() {
    let level = layered(&[
        "(kinds: [(name: \"attacker\",\n health: 7,\n speed: 2)])",
        "\n(set: {\"kinds.attacker.speed\": 3})",
    ]);
    let origin = |path| {
        let value = level
            .merged_rules(Some(TeamId::PLAYER), path)
            .unwrap()
            .values()
            .remove(0);
        (value.value, value.file, value.line)
    };
    assert_eq!(
        origin("kinds.attacker.health"),
        ("7".to_owned(), "0.ron".to_owned(), 2)
    );
    assert_eq!(
        origin("kinds.attacker.speed"),
        ("3".to_owned(), "1.ron".to_owned(), 2)
    );
    assert_eq!(origin("kinds.attacker.sight").1, "assets/rules.ron");
}

#[test]
fn merged_rules_are_a_rule_file_that_gives_the_same_game() {
    for name in ["wildlife", "colony", "flank"] {
        let level = Game::builder().open_built_in(name).unwrap();
        let teams = level
            .team_names
            .iter()
            .map(|(team, _)| Some(team))
            .filter(|&team| team != level.nobody());
        let merged = |team| {
            (
                team,
                Source::new(
                    "all.ron",
                    &level.merged_rules(team, "").unwrap().to_string(),
                ),
            )
        };
        let again = level.overridden([None].into_iter().chain(teams).map(merged));
        let [before, after] =
            [level, again.unwrap_or_else(|errors| panic!("{errors}"))].map(|level| {
                let mut game = Game::new(Arc::new(level), 1);
                game.run_until(Tick::at(20.0));
                Vec::from_iter(game.units().map(|view| (view.body.at, view.body.health)))
            });
        assert_eq!(before, after, "{name}");
    }
}

/// A level of two attackers that can include `files`.
fn in_folder(level: &str, blue: &str, files: &[(&str, &str)]) -> (Level, String) {
    let folder = tempfile::tempdir().unwrap();
    let fields = format!(
        r#"{PAIR}, teams: [(name: "blue", rules: ({blue})), (name: "red")], rules: ({level})"#
    );
    for (name, text) in files
        .iter()
        .chain(&[("level.ron", level_text(&field(9, 1), &fields).as_str())])
    {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let (level, warnings) = Game::builder()
        .check(&folder.path().join("level.ron"))
        .unwrap_or_else(|errors| panic!("{errors}"));
    (level, warnings.to_string())
}

fn blue_values(level: &Level, path: &str) -> Vec<String> {
    level
        .merged_rules(Some(TeamId::PLAYER), path)
        .unwrap()
        .values()
        .into_iter()
        .map(|value| value.value)
        .collect()
}

#[test]
fn a_set_lies_in_its_own_layer_and_a_value_that_another_team_keeps_is_not_warned_of() {
    let set = r#"set: {"kinds.attacker.health": 100}"#;
    let tuned = [(
        "tuned.ron",
        r#"(last: true, set: {"kinds.attacker.health": 140})"#,
    )];
    for (level, blue, health, is_warned_of) in [
        (
            set.to_owned(),
            r#"kinds: [(name: "attacker", health: 7)]"#,
            "7",
            false,
        ),
        (set.to_owned(), r#"include: ["tuned.ron"]"#, "140", false),
        (format!(r#"{set}, include: ["tuned.ron"]"#), "", "140", true),
    ] {
        let (level, warnings) = in_folder(&level, blue, &tuned);
        assert_eq!(blue_values(&level, "kinds.attacker.health"), [health]);
        assert_eq!(
            warnings.contains("has no effect"),
            is_warned_of,
            "{warnings}"
        );
    }
}

#[test]
fn a_mistake_in_a_set_is_shown_where_it_is_written() {
    let level = load(&level_text(&field(9, 1), PAIR));
    let set = "(set: {\n\"kinds.attacker.health\": 9,\n\"kinds.attacker.speed\": 100,\n\"tuning.reach\": 1})";
    let errors = level
        .overridden([(None, Source::new("bad.ron", set))])
        .unwrap_err();
    assert!(
        errors.0.len() == 1 && errors.0[0].place.starts_with("bad.ron:3:"),
        "{errors}"
    );
}

#[test]
fn a_file_that_two_layers_include_adds_once() {
    let file = r#"(kinds: [(name: "attacker", health: 900, add_routines: [(every: 1, does: [Stock("gold", 1)])])])"#;
    let include = r#"include: ["a.ron"]"#;
    let (level, _) = in_folder(
        &format!(r#"{include}, kinds: [(name: "attacker", health: 50)]"#),
        include,
        &[("a.ron", file)],
    );
    assert_eq!(
        (
            blue_values(&level, "kinds.attacker.routines").len(),
            blue_values(&level, "kinds.attacker.health")
        ),
        (1, vec!["900".into()])
    );
    let mut game = Game::new(Arc::new(level), 1);
    game.run_until(Tick::at(1.5));
    assert_eq!(
        game.teams()[TeamId::PLAYER].stock(game.level().rules.names.resources.get("gold").unwrap()),
        1
    );
}

#[test]
fn a_goal_that_is_given_back_brings_its_parts() {
    let edit = |list| format!(r#"(kinds: [(name: "attacker", {list})])"#);
    let back = layered(&[
        &edit(r#"remove_goals: ["attack", "flank"]"#),
        &edit(r#"add_goals: ["attack"]"#),
    ]);
    assert_eq!(
        ["take_cover", "flank"].map(|goal| has_goal(back.clone(), "mine", goal)),
        [true, false]
    );
}

#[test]
fn a_tweak_for_all_reaches_a_teams_own_rules_and_a_tuned_file() {
    let own = r#"include: ["tuned.ron"], goals: [(name: "attack", weight: 0.9)], kinds: [(name: "attacker", add_goals: ["heal"])]"#;
    let (level, _) = in_folder(
        "",
        own,
        &[(
            "tuned.ron",
            r#"(last: true, set: {"goals.patrol.weight": 0.4})"#,
        )],
    );
    let weight = |goal: &str| Tweak::Weight {
        whose: MindKind::Unit,
        goal: goal.into(),
        weight: 0.125,
    };
    let no_heal = Tweak::Goal {
        owner: Owner::Kind("attacker".into()),
        goal: "heal".into(),
        on: false,
    };
    let level = [weight("attack"), weight("patrol"), no_heal]
        .iter()
        .fold(level, |level, tweak| level.tweaked(tweak).unwrap());
    assert_eq!(
        ["attack", "patrol"].map(|goal| blue_values(&level, &format!("goals.{goal}.weight"))),
        [["0.125"]; 2]
    );
    assert!(level.files.overrides.is_empty() && !has_goal(level, "mine", "heal"));
}

#[test]
fn the_actions_that_are_taken_from_all_are_listed_under_actions() {
    assert_eq!(
        listed(
            &layered(&[r#"(kinds: [(name: "attacker", remove_actions: ["rush"])])"#]),
            "kinds.attacker.actions"
        ),
        ["rush"]
    );
}
