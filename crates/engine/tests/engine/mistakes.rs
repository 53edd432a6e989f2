//! Mistakes in files get their place, their cause and a likely fix.

use ironwill_engine::Game;
use ironwill_text::Source;

use crate::story::{field, level_text, load};

const SOUND: &str = r#"(
    map: Rows([
        "....#...",
        "....#...",
    ]),
    teams: [(name: "blue")],
    units: [(kind: "harvester", team: "blue", at: (1, 1), name: "miner", goals: ["harvest"])],
    rules: (goals: [(name: "flee", weight: 3)]),
    win: [Stock("gold", 5)],
)"#;

fn errors(text: &str) -> Vec<String> {
    let errors = Game::builder()
        .parse(Source::new("a.ron", text))
        .err()
        .unwrap_or_default();
    errors
        .0
        .iter()
        .map(|error| format!("{}: {}; {}", error.place, error.cause, error.fix))
        .collect()
}

#[test]
fn each_mistake_is_placed_and_gets_a_fix() {
    for (valid, wrong, expected) in [
        (
            "[\"harvest\"]",
            "[\"harvst\"]",
            r#"a.ron:7:82: unknown goal "harvst"; did you mean "harvest"?"#,
        ),
        (
            "\"harvester\"",
            "\"harvestor\"",
            r#"a.ron:7:20: unknown kind "harvestor"; did you mean "harvester"?"#,
        ),
        (
            "name: \"miner\"",
            "nmae: \"miner\"",
            r#"a.ron:7:59: unknown field "nmae"; did you mean "name"?"#,
        ),
        (
            "(1, 1)",
            "(4, 1)",
            "a.ron:7:51: (4, 1) is inside a wall; move it to open ground, such as (3, 0)",
        ),
        (
            "(1, 1)",
            "(9, 1)",
            "a.ron:7:51: (9, 1) is outside the map; use x from 0 to 7 and y from 0 to 1",
        ),
        (
            "#...\",\n    ]",
            "#..\",\n    ]",
            "a.ron:4:9: this row has 7 cells, but others have 8; make all rows equally long",
        ),
        (
            "#...\",\n    ]",
            "#.x.\",\n    ]",
            "a.ron:4:16: unknown map letter 'x'; use . for ground",
        ),
        ("weight: 3", "weight: -3", "a.ron:8:44: -3 is out of range"),
        (
            "weight: 3",
            "weight: NaN",
            "a.ron:8:44: NaN is not a number",
        ),
        (
            "weight: 3",
            "factors: [(\"helth\", Step(1))]",
            r#"a.ron:8:47: unknown measure "helth"; did you mean "health"?"#,
        ),
        (
            "Stock(",
            "Stok(",
            r#"a.ron:9:11: unknown word "Stok"; did you mean "Stock"?"#,
        ),
        (
            "\"miner\"",
            "“miner”",
            "a.ron:7:65: “ is not a straight double quote",
        ),
        (
            "    map:",
            "    format: 2, map:",
            "a.ron:2:13: format 2 is newer than this program",
        ),
        (
            "    teams: [(name: \"blue\")],\n",
            "",
            "the field \"teams\" is missing",
        ),
        (SOUND, "// nothing yet", "a.ron:1:1: the file holds nothing"),
        (
            "rules: (",
            "rules: (format: 2, ",
            "a.ron:8:21: format 2 is newer than this program",
        ),
        ("(1, 1)", "(1e0, 1)", "expected a whole number"),
        ("5)", "5.5)", "expected a whole number"),
        (
            "(1, 1)",
            "(x: 1, y: 1)",
            "a.ron:7:52: the values here have no names",
        ),
        (
            "Stock(\"gold\", 5)",
            "Stock(of: \"gold\", amount: 5)",
            "the values here have no names",
        ),
        (
            "weight: 3",
            "factors: [(\"health\", Linear(a: 0, b: 1))]",
            "the values here have no names",
        ),
        (
            "weight: 3",
            "kind: Perform()",
            "the word before this takes no values",
        ),
        (
            "weight: 3",
            "weight: 3,5",
            "a.ron:8:44: 3,5 has a decimal comma; write 3.5",
        ),
        (
            "weight: 3",
            "factors: [(\"health\", Linear(0,5, 1))]",
            "if 0,5 has a decimal comma, write 0.5",
        ),
        (
            "weight: 3",
            "factors: [(\"health\", Linear(1))]",
            "a.ron:8:57: expected 2 values here, and not 1",
        ),
        (
            "weight: 3)]",
            "weight: 3]",
            "a.ron:8:45: expected ); close the ( of line 8 with )",
        ),
        (
            "kind: \"harvester\"",
            "kind: None",
            "the field \"kind\" is missing",
        ),
        (
            SOUND,
            "version 1\n0\tarena.map\t49\t49\t1\t11\t1\t12\t1\n",
            "this is a Moving AI scenario",
        ),
    ] {
        let found = errors(&SOUND.replacen(valid, wrong, 1));
        assert!(
            found.len() == 1 && found[0].contains(expected),
            "{wrong}: {found:?}"
        );
    }
}

/// A change to the valid level, and a part of the error that it causes.
type Mistake = (&'static str, &'static str, &'static str);

#[track_caller]
fn assert_all_reported(mistakes: &[Mistake]) {
    let found = errors(
        &mistakes
            .iter()
            .fold(SOUND.to_owned(), |text, (valid, wrong, _)| {
                text.replacen(valid, wrong, 1)
            }),
    );
    let is_reported = |mistake: &Mistake| found.iter().any(|error| error.contains(mistake.2));
    assert!(
        found.len() == mistakes.len() && mistakes.iter().all(is_reported),
        "{mistakes:?}: {found:#?}"
    );
}

#[test]
fn any_two_mistakes_are_reported_in_one_go() {
    let mistakes = [
        ("\"harvest\"", "\"hrvest\"", "unknown goal"),
        ("team: \"blue\"", "team: \"bleu\"", "unknown team"),
        ("kind:", "knd:", "a.ron:7:14: unknown field \"knd\""),
        ("teams:", "tems:", "a.ron:6:5: unknown field \"tems\""),
        ("Stock(", "Stok(", "a.ron:9:11: unknown word"),
        ("\"miner\",", "\"miner\"", "expected comma"),
        (
            "weight: 3",
            "factors: [(\"helth\", Step(1))]",
            "unknown measure",
        ),
        ("(1, 1)", "(1, -1)", "outside the map"),
        (
            "    map:",
            "    colour: 3, map:",
            "unknown field \"colour\"",
        ),
        (
            "Rows([\n        \"....#...\",\n        \"....#...\",\n    ])",
            "File(\"b.map\"\n\n\n)",
            "no file",
        ),
    ];
    for (index, &first) in mistakes.iter().enumerate() {
        mistakes[..index]
            .iter()
            .for_each(|&second| assert_all_reported(&[first, second]));
    }
    assert_all_reported(&mistakes);
}

#[test]
fn values_of_the_wrong_sort_are_all_reported_and_cause_no_further_errors() {
    assert_all_reported(&[
        (
            "(name: \"blue\")",
            "(name: blue)",
            "a.ron:6:20: expected string",
        ),
        ("(1, 1)", "(1, \"1\")", "a.ron:7:55: expected integer"),
        ("weight: 3", "weight: 3, weight: 4", "given twice"),
        ("5)", "5), Never", "unknown word \"Never\""),
    ]);
}

#[test]
fn the_value_of_a_misspelt_field_is_checked_too() {
    let found = errors(&SOUND.replace("weight: 3", "wieght: -3"));
    assert!(
        found.len() == 2
            && found[1].starts_with("a.ron:8:")
            && found[1].contains("-3 is out of range"),
        "{found:?}"
    );
}

#[test]
fn a_missing_include_hides_only_the_names_that_it_may_define() {
    let text = SOUND
        .replace("rules: (", "rules: (include: [\"gone.ron\"], ")
        .replace("\"harvester\"", "\"medic\"");
    let found = errors(&text.replace("(1, 1)", "(4, 1)"));
    assert!(
        found.len() == 2 && found[0].contains("no file") && found[1].contains("inside a wall"),
        "{found:?}"
    );
}

#[test]
fn each_mistake_inside_a_condition_is_placed() {
    let found = errors(&SOUND.replace(
        "Stock(\"gold\", 5)",
        "Any([Built(\"hut\"), Of(\"red\", Not(Survive(-1)))])",
    ));
    assert_eq!(
        Vec::from_iter(found.iter().map(|error| &error[..10])),
        ["a.ron:9:22", "a.ron:9:44", "a.ron:9:33"]
    );
}

#[test]
fn a_level_is_the_same_however_it_is_typed() {
    let hash = |text: &str| {
        let mut game = Game::new(load(text), 1);
        game.step();
        game.hash()
    };
    for variant in [
        format!("\u{feff}Level{SOUND}"),
        SOUND.replace('\n', "\r\n").replace("    ", "\t"),
        SOUND
            .replace("\"miner\"", "Some(\"miner\")")
            .replace("5)", "5.0,)")
            .replace("3)", "3.0) /* note */"),
        SOUND
            .replace("    map:", "    about: None, deposits: None, map:")
            .replace("weight: 3", "weight: 3, about: None"),
        SOUND
            .replace("units: [(", "units: [Unit(")
            .replace(", name:", ",\u{a0}name:")
            .replace('\n', " // note\r"),
        SOUND
            .replace("\"harvest\"", "\"HARVEST\"")
            .replace("team: \"blue\"", "team: \"Blue\""),
    ] {
        assert_eq!(hash(&variant), hash(SOUND), "{variant}");
    }
}

#[test]
fn no_cut_or_gap_in_a_level_causes_a_panic() {
    let rejected = (0..SOUND.len())
        .filter(|&at| !errors(&SOUND[..at]).is_empty())
        .count();
    let harmless = (0..SOUND.len())
        .filter(|&at| errors(&format!("{}{}", &SOUND[..at], &SOUND[at + 1..])).is_empty())
        .count();
    assert!(rejected == SOUND.len() && harmless < SOUND.len() / 2);
}

fn warnings(map: &str, fields: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.ron");
    std::fs::write(&path, level_text(map, fields)).unwrap();
    Game::builder()
        .check(&path)
        .unwrap()
        .1
        .0
        .into_iter()
        .map(|warning| warning.cause)
        .collect()
}

#[test]
fn minds_that_cannot_work_are_warned_of() {
    let unit = |more: &str| {
        format!(r#"units: [(kind: "harvester", team: "blue", at: (0, 0), name: "miner", {more})],"#)
    };
    for (fields, expected) in [
        (
            unit(r#"remove_actions: ["unload"]"#),
            r#""miner" can never reach the goal "harvest": none of its actions supplies Is("delivered")"#,
        ),
        (unit(r#"add_goals: ["patrol"]"#), "the unit is given patrol, but has no route"),
        (unit(r#"squad: "Red""#), r#"a team is called "Red" too, so orders and conditions cannot name that team"#),
        (
            unit("") + r#"buildings: [(kind: "wall", team: "blue", at: (0, 0))]"#,
            "(0, 0) is taken by a building or a deposit, so the unit starts beside it",
        ),
        (unit("route: [(1, 0)]"), "route does nothing for miner: none of its goals walks a route, as patrol does"),
        (
            unit(r#"route: [(1, 0), (5, 0)], add_goals: ["patrol"]"#),
            "the waypoint (5, 0) cannot be reached from (0, 0)",
        ),
        (
            unit("") + r#"deposits: [(resource: "gold", at: (5, 0), amount: 1)]"#,
            "the deposit at (5, 0) cannot be reached by any unit",
        ),
        (
            r#"rules: (kinds: [(name: "harvester", remove_actions: ["unload"])])"#.to_owned(),
            r#"the kind "harvester" can never reach the goal "harvest": none of its actions supplies Is("delivered")"#,
        ),
        (
            r#"rules: (goals: [(name: "explore", factors: [("base.visible", Step(1))])])"#.to_owned(),
            r#"the measure "base.visible" is always 0, since that target's sensor does not tell it"#,
        ),
        (
            r#"rules: (facts: [(name: "lucky")], actions: [(name: "stand", needs: [Not("lucky")])])"#.to_owned(),
            r#"nothing sets the fact "lucky""#,
        ),
        (
            r#"rules: (goals: [(name: "explore", inhibits: ["heal"])])"#.to_owned(),
            r#"inhibition goes in a cycle: "heal" inhibits "explore" inhibits "heal""#,
        ),
    ] {
        assert_eq!(warnings("..~~..", &fields), [expected]);
    }
}

#[test]
fn a_failed_expectation_shows_the_ranking_and_plan_at_that_moment() {
    let fields = r#"units: [(kind: "patroller", team: "blue", at: (0, 0), name: "sentry", route: [(0, 0), (9, 0)])], expect: [
        TakesUp(who: "sentry", goal: "patrol", by: 1), TakesUp(who: "sentry", goal: "attack", by: 1), Never(who: "patroller", goal: "patrol"), Survives(who: "blue"),
        Switches(who: "sentry", at_most: 0), At(who: "sentry", time: 1, near: (9, 0)), Dies(who: "sentry", by: 2), Won(by: 2)]"#;
    let results = Game::new(load(&level_text(&field(10, 1), fields)), 1).check_expectations();
    assert_eq!(
        results
            .iter()
            .map(|result| result.failure.is_none())
            .collect::<Vec<_>>(),
        [true, false, false, true, true, false, false, false]
    );
    let failure = results[1].failure.as_ref().unwrap();
    assert!(
        failure.starts_with("at 1.0 s")
            && failure.contains("ranking: patrol 0.29")
            && failure.contains("plan for patrol: go_to_waypoint"),
        "{failure}"
    );
}

#[test]
fn a_map_in_a_format_that_is_not_read_is_not_told_to_rename_itself() {
    let rows = "Rows([\n        \"....#...\",\n        \"....#...\",\n    ])";
    for (name, fix) in [
        ("a.json", "JSON is not read"),
        ("a.XML", "XML is not read"),
        ("a.map.scen", "name its .map file"),
    ] {
        let found = errors(&SOUND.replace(rows, &format!("File({name:?})")));
        assert!(
            found.len() == 1 && found[0].contains(fix) && !found[0].contains("rename"),
            "{found:?}"
        );
    }
}
