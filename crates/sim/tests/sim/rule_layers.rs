//! Layers of rules add up: lists that add and remove apply in order, and the later wins.

use std::sync::Arc;

use ironwill_sim::{Game, Level, Source, TeamId, Tick};

use crate::story::{field, level_text, load};

const PAIR: &str = r#"units: [(kind: "attacker", team: "blue", at: (0, 0), name: "mine"), (kind: "attacker", team: "red", at: (8, 0), name: "theirs")]"#;

fn layered(layers: &[&str]) -> Level {
    let files = layers.iter().enumerate().map(|(at, text)| (None, Source::new(format!("{at}.ron"), text)));
    load(&level_text(&field(9, 1), PAIR)).overridden(files).unwrap_or_else(|errors| panic!("{errors}"))
}

fn has_goal(level: Level, who: &str, goal: &str) -> bool {
    let game = Game::new(Arc::new(level), 1);
    game.unit_named(who).unwrap().board.goals().contains(game.level().rules.mind.goals().get(goal).unwrap())
}

fn listed(level: &Level, path: &str) -> Vec<String> {
    level.merged_rules(None, path).unwrap().values().into_iter().map(|value| value.value.replace('"', "")).collect()
}

#[test]
fn a_teams_goals_are_added_to_the_levels() {
    let teams =
        r#"teams: [(name: "blue", rules: (kinds: [(name: "attacker", add_goals: ["charge"])])), (name: "red")]"#;
    let text = level_text(
        &field(9, 1),
        &format!(r#"{teams}, {PAIR}, rules: (kinds: [(name: "attacker", add_goals: ["heal"])])"#),
    );
    let has = |who, goal| has_goal(Level::parse(Source::new("a.ron", &text)).unwrap(), who, goal);
    assert!(has("mine", "heal") && has("mine", "charge") && has("theirs", "heal") && !has("theirs", "charge"));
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
        let expected = chosen.iter().rev().find_map(|(_, has)| *has).unwrap_or(false);
        let level = layered(&files.each_ref().map(String::as_str));
        assert_eq!(listed(&level, "kinds.attacker.goals").contains(&"heal".to_owned()), expected, "{files:?}");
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
        let files = [first, second].map(|item| format!("({})", entry.replace('$', &format!("{list}: [{item}]"))));
        let items = listed(&layered(&[&files[0], &files[1]]), path);
        assert!(items.ends_with(&[first, second].map(|item| item.replace('"', ""))), "{list}: {items:?}");
    }
}

#[test]
fn each_value_comes_with_its_file_and_line() {
    let level = layered(&[
        "(kinds: [(name: \"attacker\",\n health: 7,\n speed: 2)])",
        "\n(set: {\"kinds.attacker.speed\": 3})",
    ]);
    let origin = |path| {
        let value = level.merged_rules(Some(TeamId::PLAYER), path).unwrap().values().remove(0);
        (value.value, value.file, value.line)
    };
    assert_eq!(origin("kinds.attacker.health"), ("7".to_owned(), "0.ron".to_owned(), 2));
    assert_eq!(origin("kinds.attacker.speed"), ("3".to_owned(), "1.ron".to_owned(), 2));
    assert_eq!(origin("kinds.attacker.sight").1, "assets/rules.ron");
}

#[test]
fn merged_rules_are_a_rule_file_that_gives_the_same_game() {
    for name in ["wildlife", "colony", "flank"] {
        let level = Level::open_built_in(name).unwrap();
        let teams = level.team_names.iter().map(|(team, _)| Some(team)).filter(|&team| team != level.nobody());
        let merged = |team| (team, Source::new("all.ron", &level.merged_rules(team, "").unwrap().to_string()));
        let again = level.overridden([None].into_iter().chain(teams).map(merged));
        let [before, after] = [level, again.unwrap_or_else(|errors| panic!("{errors}"))].map(|level| {
            let mut game = Game::new(Arc::new(level), 1);
            game.run_until(Tick::at(20.0));
            Vec::from_iter(game.units().map(|view| (view.body.at, view.body.health)))
        });
        assert_eq!(before, after, "{name}");
    }
}
