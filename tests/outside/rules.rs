//! `ironwill rules`, and what `run` and `explain` say of limits and routines.

use serde_json::json;

use crate::program::Folder;

const LEVEL: &str = r#"(
    map: Rows(["....#...."]),
    teams: [(name: "blue", rules: (kinds: [(name: "attacker", remove_goals: ["charge"])])), (name: "red")],
    units: [(kind: "attacker", team: "blue", at: (0, 0)), (kind: "attacker", team: "red", at: (8, 0))],
    rules: (include: ["heal.ron", "charge.ron"]),
)"#;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("level.ron", LEVEL).write(
        "heal.ron",
        r#"(kinds: [(name: "attacker", add_goals: ["heal"])])"#,
    );
    folder.write(
        "charge.ron",
        "(\nkinds: [(name: \"attacker\", add_goals: [\"charge\"])])",
    );
    folder
}

#[test]
fn the_merged_rules_are_printed_with_where_each_value_came_from() {
    let folder = folder();
    let last = |flags: &str| {
        let values = folder.json(&format!("rules level.ron kinds.attacker.goals {flags}"));
        values.as_array().unwrap().last().unwrap().clone()
    };
    assert_eq!(
        last(""),
        json!({"path": "kinds.attacker.goals", "value": "\"charge\"", "file": "charge.ron", "line": 2})
    );
    assert_eq!(last("--team blue")["file"], "heal.ron");
    let ran = folder.run("rules level.ron kinds.attacker");
    assert!(
        ran.out
            .lines()
            .any(|line| line.contains("\"heal\"") && line.ends_with("// heal.ron:1")),
        "{}",
        ran.out
    );
    assert!(ran.err.contains("\"blue\" has other rules"), "{}", ran.err);
}

#[test]
fn a_misspelt_path_or_team_gets_a_likely_fix() {
    for (arguments, meant) in [("kinds.atacker", "attacker"), ("--team bleu", "blue")] {
        let ran = folder().run(&format!("rules level.ron {arguments}"));
        assert!(
            ran.code != 0 && ran.err.contains("did you mean") && ran.err.contains(meant),
            "{}",
            ran.err
        );
    }
}

#[test]
fn a_run_tells_of_a_limit_and_of_a_routine_that_fails_and_so_does_explain() {
    let level = r#"(
        map: Rows(["........", "........"]), teams: [(name: "blue")], units: [(kind: "tree", team: "blue", at: (2, 1), name: "oak", count: 10)],
        rules: (kinds: [(name: "tree", routines: [(every: 0.1, does: [SPAWNS]), (does: [Stock("gold", -1)])])]),
    )"#;
    let folder = Folder::new();
    folder.write(
        "level.ron",
        level.replace("SPAWNS", &r#"Spawn("ammo"), "#.repeat(50)),
    );
    let report = folder.json("run level.ron --seconds 3");
    assert!(
        report["limits"][0]["limit"] == "pickups" && report["failures"] != json!([]),
        "{}",
        report["limits"]
    );
    assert!(
        folder
            .run("run level.ron --seconds 3")
            .out
            .contains("limit of 10000 pickups")
    );
    assert!(
        folder
            .run("explain level.ron --unit oak-1 --at 1")
            .out
            .contains("Routine 2 fails, since")
    );
}
