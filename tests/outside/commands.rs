//! `run`, `check`, `plan`, `test` and `play`: their output and exit status.

use serde_json::{Value, json};

use crate::program::Folder;

pub const LEVEL: &str = r#"(
    map: Rows(["............", "............", "............"]),
    teams: [(name: "blue", wants: {"gold": 32})],
    buildings: [(kind: "base", team: "blue", at: (0, 0))],
    deposits: [(resource: "gold", at: (11, 1), amount: 20)],
    units: [(kind: "harvester", team: "blue", at: (3, 1), name: "miner", goals: ["harvest"])],
    win: [Stock("gold", 16)],
    expect: [Won(by: 30)],
)"#;

#[test]
fn run_reports_the_game_as_json_and_traces_it() {
    let folder = Folder::new();
    let report = folder
        .write("a.ron", LEVEL)
        .json("run a.ron --seed 4 --trace t.jsonl");
    assert_eq!(
        (&report["level"], &report["seed"], &report["outcome"]),
        (&json!("a"), &json!(4), &json!("won"))
    );
    assert_eq!(
        report["teams"][0],
        json!({"name": "blue", "stock": {"gold": 16}, "security": 1.0, "need": {"gold": 0.5}, "wants": {"gold": 32}, "caution": 0.5, "commander": null})
    );
    assert_eq!(
        report["deposits"][0],
        json!({"resource": "gold", "at": [11, 1], "amount": 4})
    );
    let miner = &report["units"][0];
    assert_eq!(
        (
            &miner["health"],
            &miner["squad"],
            &miner["ranking"][0]["goal"]
        ),
        (&json!(100), &Value::Null, &json!("harvest"))
    );
    assert!(
        report["timing"]["tick_ms"]["max"].as_f64() >= report["timing"]["ai_ms"]["p50"].as_f64()
    );

    let trace: Vec<Value> = folder
        .read("t.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        trace[0],
        json!({"t": 0.0, "unit": "miner", "event": "goal", "name": "harvest", "at": [3.107, 1.0]})
    );
    assert_eq!(
        trace[1]["steps"],
        json!(["go_to_deposit", "gather", "go_to_base", "unload"])
    );
    assert!(trace.is_sorted_by(|a, b| a["t"].as_f64() <= b["t"].as_f64()));
}

#[test]
fn threads_make_no_difference_to_the_demo_or_to_an_army() {
    let folder = Folder::new();
    let army = |team, x, goal| {
        format!(
            r#"(kind: "attacker", team: "{team}", at: ({x}, 20), count: 200, route: [({goal}, 20)])"#
        )
    };
    let map = vec![
        format!("{0}={0}", ".".repeat(30)),
        ".".repeat(61),
        ".".repeat(61),
    ]
    .into_iter()
    .cycle()
    .take(40)
    .collect::<Vec<_>>();
    folder.write(
        "army.ron",
        format!(
            r#"(map: Rows({map:?}), teams: [(name: "blue"), (name: "red")], units: [{}, {}])"#,
            army("blue", 14, 50),
            army("red", 46, 10)
        ),
    );
    for level in ["harvest_defend", "army.ron --seconds 12"] {
        let [one, two] =
            [1, 2].map(|threads| folder.json(&format!("run {level} --threads {threads}")));
        assert!(
            one["units"]
                .as_array()
                .unwrap()
                .iter()
                .any(|unit| unit["alive"] == false)
        );
        assert_eq!(one["hash"], two["hash"]);
    }
}

#[test]
fn a_mistake_gives_its_place_and_fix_on_stderr_from_every_command() {
    let folder = Folder::new();
    folder.write("a.ron", LEVEL.replace("\"harvest\"", "\"harvst\""));
    for command in ["check", "run", "test"]
        .into_iter()
        .chain(cfg!(feature = "window").then_some("play"))
    {
        let ran = folder.run(&format!("{command} a.ron"));
        assert!(
            ran.code == 1
                && ran.err.starts_with(
                    r#"a.ron:6:82: error: unknown goal "harvst"; did you mean "harvest"?"#
                ),
            "{command}: {}",
            ran.err
        );
    }
}

#[test]
fn a_mistake_in_an_included_file_is_placed_there_and_warnings_do_not_fail() {
    let folder = Folder::new();
    folder.write(
        "levels/a.ron",
        LEVEL.replace("    win:", r#"rules: (include: ["rules/more.ron"]), win:"#),
    );
    let check = |rules: &str| {
        folder
            .write("levels/rules/more.ron", rules)
            .run("check levels/a.ron levels/rules/more.ron")
    };
    let broken = check("(kinds: [\n(name: \"harvester\", speed: 99)])");
    let doubtful = check(r#"(facts: [(name: "lucky")])"#);
    assert!(
        broken.code == 1 && broken.err.contains("more.ron:2:28: error: speed is 99"),
        "{}",
        broken.err
    );
    assert!(
        doubtful.code == 0 && doubtful.err.matches("more.ron:1:10: warning").count() == 2,
        "{}",
        doubtful.err
    );
}

#[test]
fn a_level_reads_a_moving_ai_map_beside_it() {
    let folder = Folder::new();
    folder.write(
        "in/a.map",
        "type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.TW\r\nGS@",
    );
    let level = |at| {
        format!(
            r#"(map: File("a.map"), teams: [(name: "blue")], units: [(kind: "builder", team: "blue", at: {at})])"#
        )
    };
    assert_eq!(
        folder
            .write("in/a.ron", level("(1, 1)"))
            .run("run in/a.ron")
            .code,
        0
    );
    assert!(
        folder
            .write("in/a.ron", level("(2, 0)"))
            .run("run in/a.ron")
            .err
            .contains("(2, 0) is in water")
    );
}

#[test]
fn plan_prints_a_cheapest_plan_or_why_there_is_none() {
    let folder = Folder::new();
    let problem = r#"(start: [Add("coins", 2)], goal: [AtLeast("wood", 2)], actions: [
        (name: "buy", cost: 2, needs: [AtLeast("coins", 2)], effects: [Set("axe"), Add("coins", -2)]), (name: "chop", needs: [Is("axe")], effects: [Add("wood", 1)])])"#;
    let answer = folder.write("p.ron", problem).json("plan p.ron --repeat 3");
    assert_eq!(
        (&answer["found"], &answer["cost"], &answer["steps"]),
        (&json!(true), &json!(4), &json!(["buy", "chop", "chop"]))
    );
    let ran = folder
        .write("p.ron", problem.replacen("2)]", "1)]", 1))
        .run("plan p.ron --json");
    assert!(
        ran.code == 1
            && ran.json()["found"] == false
            && ran.json()["why"]
                .as_str()
                .unwrap()
                .contains(r#"AtLeast("coins", 2)"#)
    );
}

#[test]
fn test_checks_expectations_over_several_seeds() {
    let folder = Folder::new();
    assert_eq!(
        folder
            .write("a.ron", LEVEL)
            .run("test a.ron house --seeds 2")
            .code,
        0
    );
    let ran = folder
        .write("a.ron", LEVEL.replace("by: 30", "by: 3"))
        .run("test a.ron --seeds 3..5");
    assert!(
        ran.code == 1
            && ran
                .out
                .contains("FAILED  the level is won by 3 s (3 of 3 seeds)")
            && ran.out.contains("ranking: harvest"),
        "{}",
        ran.out
    );
}

#[test]
fn many_seeds_give_a_win_rate_or_a_line_each() {
    let folder = Folder::new();
    let summary = folder
        .write("a.ron", LEVEL)
        .run("run a.ron --seeds 1..10")
        .out;
    assert!(
        summary.contains("win rate 100.0% (95% interval 72.2% to 100.0%)"),
        "{summary}"
    );
    let games: Vec<Value> = folder
        .run("run a.ron --seeds 3..5 --json")
        .out
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        (games.len(), &games[1]["hash"]),
        (3, &folder.json("run a.ron --seed 4")["hash"])
    );
}

#[test]
fn a_wrong_command_line_exits_with_2_and_a_wrong_name_with_1() {
    let folder = Folder::new();
    for arguments in [
        "run",
        "run house --seconds -1",
        "run house --seconds NaN",
        "run house --threads 0",
        "fly",
        "test house --seeds 5..2",
    ] {
        assert_eq!(folder.run(arguments).code, 2, "{arguments}");
    }
    let ran = folder.run("run hose");
    assert!(ran.code == 1 && ran.err.contains(r#"did you mean "house"?"#));
}

#[test]
fn names_cannot_steer_the_terminal() {
    let ran = Folder::new()
        .write("a.ron", LEVEL.replace("miner", "\\u{1b}[2J"))
        .run("run a.ron");
    assert!(ran.out.contains("[2J") && !ran.out.contains('\u{1b}'));
}

#[test]
#[cfg(target_os = "linux")]
fn play_without_a_display_points_to_run() {
    let ran = Folder::new().run("play house");
    assert!(
        ran.code == 1 && ran.err.contains("ironwill run house"),
        "{}",
        ran.err
    );
}
