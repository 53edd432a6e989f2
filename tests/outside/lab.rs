//! `compare`, `ablate`, `tune`, and the flags that change a level's rules.

use serde_json::{Value, json};

use crate::manual::page;
use crate::program::{Folder, Ran};

const DUEL: &str = r#"(
    map: Rows(["........"]), teams: [(name: "blue"), (name: "red")], win: [Eliminate("red")], lose: [Eliminate("blue")],
    units: [(kind: "patroller", team: "blue", at: (1, 0), facing: East), (kind: "patroller", team: "red", at: (6, 0), facing: West)],
    expect: [Won(by: 30)],
)"#;

fn with_duel() -> Folder {
    let folder = Folder::new();
    folder
        .write("duel.ron", DUEL)
        .write("frail.ron", r#"(include: ["more/health.ron"])"#);
    folder.write(
        "more/health.ron",
        r#"(kinds: [(name: "patroller", health: 20)])"#,
    );
    folder
}

/// With fewer games than the manual has.
#[test]
fn the_manuals_five_commands_lead_to_a_tuned_rule_file() {
    let text = page("docs/lab.md");
    let block = |language: &str| {
        text.split_once(&format!("```{language}\n"))
            .unwrap()
            .1
            .split("```")
            .next()
            .unwrap()
    };
    let folder = Folder::new();
    folder.write("eager.ron", block("ron"));
    let commands = Vec::from_iter(
        block("sh")
            .lines()
            .map(|line| line.strip_prefix("ironwill ").unwrap()),
    );
    assert_eq!(commands.len(), 5);
    for command in commands {
        let command = command.split(" --games").next().unwrap();
        let fewer = match command.split(' ').next() {
            Some("numbers") => "",
            Some("tune") => " --games 2 --check-games 2 --seconds 1",
            _ => " --games 2 --seconds 15",
        };
        let ran = folder.run(&format!("{command}{fewer}"));
        assert!(
            ran.code == 0 && !ran.out.is_empty(),
            "{command}: {}",
            ran.err
        );
    }
    assert!(
        folder
            .read("tuned.ron")
            .contains(r#"include: ["eager.ron"]"#)
            && folder.read("tuned.html").contains("<svg")
    );
    assert_eq!(folder.run("check tuned.ron").err, "");
}

#[test]
fn a_file_or_a_number_changes_a_run_and_a_test_for_one_team() {
    let folder = with_duel();
    for (change, outcome) in [
        ("--rules red:frail.ron", "won"),
        ("--rules blue:frail.ron", "lost"),
        ("--set blue:kinds.patroller.health=900", "won"),
    ] {
        assert_eq!(
            folder.json(&format!("run duel.ron {change}"))["outcome"],
            outcome,
            "{change}"
        );
        assert_eq!(
            folder
                .run(&format!("test duel.ron --seeds 4 {change}"))
                .code,
            i32::from(outcome == "lost")
        );
    }
}

#[test]
fn a_comparison_gives_its_verdict_and_a_command_that_replays_the_worst_loss() {
    let folder = with_duel();
    let answer = folder.json("compare duel.ron --a frail.ron");
    assert_eq!(
        (&answer["verdict"], &answer["score"], &answer["games"]),
        (&json!("b"), &json!(0.0), &json!(32))
    );
    let command = answer["telling"][0]["command"]
        .as_str()
        .unwrap()
        .strip_prefix("ironwill play")
        .unwrap()
        .replace('\'', "");
    let again = folder.json(&format!("run{command}"));
    assert_eq!(
        again["outcome"],
        if command.contains("blue:") {
            "lost"
        } else {
            "won"
        }
    );
    assert!(
        answer["telling"][0]["what"]
            .as_str()
            .unwrap()
            .contains(&format!("{:.0} s", again["seconds"].as_f64().unwrap()))
    );
    let on = |threads| {
        folder.json(&format!(
            "compare duel.ron random:rooms --set b:goals.attack.weight=1.1 --games 12 --threads {threads}"
        ))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn a_wrong_request_gets_a_fix() {
    let folder = with_duel();
    for (command, code, fix) in [
        ("compare duel.ron --games 7", 2, "even number"),
        ("compare duel.ron --games 8 --seeds 1..2", 2, "more seeds"),
        ("compare duel.ron --a duel.ron", 1, "not a rule file"),
        ("compare duel.ron --figure survivers", 1, "did you mean"),
        ("compare random:river", 1, "did you mean"),
        (
            "compare duel.ron --a frail.ron --report more/health.ron",
            2,
            "ends in .html",
        ),
        ("compare duel.ron frail.ron", 1, "after --a"),
        ("compare duel.ron house", 1, "no opponent"),
        ("numbers duel.ron goals.atack", 1, "did you mean"),
        (
            "run duel.ron --set bleu:goals.attack.weight=1",
            1,
            "did you mean",
        ),
        ("ablate duel.ron --only goals.atack", 1, "did you mean"),
        (
            "tune duel.ron --vary goals.attack.weight=2..1",
            2,
            "lower end first",
        ),
        (
            "tune duel.ron --vary goals.attack.weight=-2..1",
            1,
            "out of range",
        ),
        (
            "tune duel.ron --vary goals.attack.weight=0..1 --out frail.ron",
            1,
            "such a file already",
        ),
    ] {
        let ran = folder.run(command);
        assert!(
            ran.code == code && ran.err.contains(fix),
            "{command}: {} {}",
            ran.code,
            ran.err
        );
    }
}

#[test]
fn names_from_files_stay_text_in_the_report() {
    let folder = with_duel();
    let name = "<script>alert(1)</script>";
    let rules = format!(
        r#"(goals: [(name: "{name}", like: "attack", weight: 1.5)], kinds: [(name: "patroller", add_goals: ["{name}"])])"#
    );
    assert_eq!(
        folder
            .write("odd.ron", rules)
            .run(
                "ablate duel.ron --rules odd.ron --only goals --no-cliffs --games 2 --report a.html"
            )
            .code,
        0
    );
    let report = folder.read("a.html");
    assert!(
        report.contains("&lt;script&gt;")
            && !report.contains("<script")
            && !report.contains("http")
    );
}

#[test]
#[cfg(unix)]
fn tuning_goes_on_after_ctrl_c_to_the_same_result() {
    let folder = with_duel();
    let tune = "tune duel.ron --vary kinds.patroller.health=40..120 --games 800 --check-games 20 --json --out";
    let child = folder
        .command(&format!("{tune} stopped.ron"))
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    while !folder.path().join("stopped.ron.journal").exists() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    Ran::of(std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]));
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
    let [resumed, whole] =
        ["stopped.ron", "whole.ron"].map(|file| folder.run(&format!("{tune} {file}")));
    let result =
        |ran: &Ran| -> [Value; 2] { ["numbers", "after"].map(|field| ran.json()[field].clone()) };
    assert!(resumed.err.contains("going on from") && result(&resumed) == result(&whole));
    assert!(
        folder
            .run(&format!("{tune} whole.ron --target 0.3"))
            .err
            .contains("another search")
    );
    folder.write("whole.ron", folder.read("whole.ron") + "// Mine.");
    assert!(
        folder
            .run(&format!("{tune} whole.ron"))
            .err
            .contains("not as tuning left it")
    );
}

#[test]
fn a_generated_map_is_written_as_an_ordinary_level() {
    let folder = Folder::new();
    assert_eq!(folder.run("new mine --map islands:3 --seed 7").code, 0);
    assert_eq!(folder.run("check mine.ron").err, "");
    assert_eq!(
        folder.json("run mine.ron --seconds 5")["units"],
        folder.json("run random:islands:3 --seed 7 --seconds 5")["units"]
    );
}
