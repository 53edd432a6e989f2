//! `ironwill tournament`, and entries on the command line.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::manual::page;
use crate::program::Folder;

const HARMLESS: &str =
    r#"(kinds: [(name: "attacker", goals: []), (name: "harvester", goals: [])])"#;

fn class() -> Folder {
    let folder = Folder::new();
    folder
        .write("class/ada.ron", "()")
        .write("class/bo.RON", "// The same.\r\n(format: 1)");
    folder
        .write("class/<i>cy.ron", HARMLESS)
        .write("class/notes.txt", "Not an entry.");
    folder
        .write(
            "class/cheat.ron",
            r#"(weapons: [(name: "rifle", damage: 99)])"#,
        )
        .write("class/typo.ron", "(goals: [");
    folder
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|row| row["name"].as_str().unwrap())
        .collect()
}

#[test]
fn a_folder_is_ranked_without_its_bad_entries_and_any_game_can_be_played_again() {
    let folder = class();
    let result = folder.json("tournament class class/ada.ron --games 12 --report page.html");
    assert_eq!(names(&result["ranking"]), ["ada", "bo", "<i>cy"]);
    assert_eq!(names(&result["refused"]), ["cheat", "typo"]);
    assert!(
        result["refused"][0]["why"]
            .as_str()
            .unwrap()
            .contains("cheat.ron:1:2")
    );
    assert_eq!(result["ranking"][0]["level_with"], json!(["bo"]));
    assert!(
        result["ranking"][2]["interval"][1].as_f64() < result["ranking"][0]["interval"][0].as_f64()
    );
    assert!(!folder.path().join("tournament.journal").exists());
    assert_eq!(
        folder.json("tournament class --games 12 --threads 1"),
        result
    );

    let page = folder.read("page.html");
    assert!(page.contains("&lt;i&gt;cy") && !page.contains("<i>"));
    let games = page.split("<summary>ada 6, bo 6").nth(1).unwrap();
    for row in games.split("<tr><td>").skip(1).take(4) {
        let command = row
            .split("ironwill play ")
            .nth(1)
            .unwrap()
            .split('<')
            .next()
            .unwrap();
        let blue = if command.contains("--entries class/ada") {
            "ada"
        } else {
            "bo"
        };
        let outcome = if row.starts_with(blue) { "won" } else { "lost" };
        assert_eq!(
            folder.json(&format!("run {command}"))["outcome"],
            outcome,
            "{row}"
        );
    }
}

#[test]
fn a_delegated_tournament_that_is_cut_short_goes_on_from_its_journal() {
    let folder = Folder::new();
    // 153 pairings, of which a cluster is handed 128 at first.
    for number in 0..6 {
        let rules = format!(r#"(goals: [(name: "attack", weight: 1.{number})])"#);
        folder.write(&format!("class/{number}.ron"), rules);
    }
    let tournament = "tournament class --bosses --games 2";
    let piped = |arguments: &str| {
        folder
            .command(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let mut program = piped(&format!("{tournament} --json --delegate"));
    let (mut lines, mut answers) = (
        BufReader::new(program.stdout.take().unwrap()).lines(),
        program.stdin.take().unwrap(),
    );
    let batches = Vec::from_iter(
        lines
            .by_ref()
            .map(Result::unwrap)
            .take_while(|line| !line.contains("waiting_for")),
    );
    let mut worker = piped("batch");
    worker
        .stdin
        .take()
        .unwrap()
        .write_all(batches[0].as_bytes())
        .unwrap();
    // The same answer to every batch shows later that those games are not played again.
    let answer = worker.wait_with_output().unwrap().stdout;
    batches
        .iter()
        .for_each(|_| answers.write_all(&answer).unwrap());
    drop(answers);
    lines.for_each(drop);
    assert!(!program.wait().unwrap().success());

    let result = folder.json(tournament);
    let scores = Vec::from_iter(
        result["pairings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|pairing| &pairing["scores"]),
    );
    assert_eq!(
        (batches.len(), scores.len(), names(&result["ranking"]).len()),
        (128, 153, 18)
    );
    assert!(
        scores[..128].iter().all(|own| *own == scores[0])
            && scores[128..].iter().any(|own| *own != scores[0])
    );
    assert!(!folder.path().join("tournament.journal").exists());
}

#[test]
fn too_few_entries_and_another_file_in_the_journals_place_are_errors() {
    let folder = class();
    assert!(
        folder
            .run("tournament class/ada.ron class/cheat.ron")
            .err
            .contains("two entries or more")
    );
    let ran = folder.run("tournament class --journal class/notes.txt");
    assert!(ran.code == 1 && ran.err.contains("not the journal"));
    assert_eq!(folder.read("class/notes.txt"), "Not an entry.");
}

#[test]
fn nothing_in_a_folder_is_passed_over_in_silence_and_a_link_may_have_words_round_it() {
    let folder = class();
    let link = page("tests/stored/3/challenge.link");
    folder.write("class/dee/entry.ron", "()").write(
        "class/eve.ron.txt",
        format!("My entry (class 7b):\n{link}Eve\n"),
    );
    let ran = folder.run("tournament class --games 2");
    assert!(ran.out.contains(". eve "), "{}", ran.out);
    assert!(
        ran.err.contains("notes.txt is left out") && ran.err.contains("dee is left out"),
        "{}",
        ran.err
    );
}

#[test]
fn a_match_that_is_run_names_both_sides() {
    let ran = class().run("run arena_fight --entries class/ada.ron class/<i>cy.ron");
    assert!(ran.out.starts_with("ada against <i>cy: won"), "{}", ran.out);
}

#[test]
fn the_manuals_entry_is_allowed() {
    let (folder, text) = (Folder::new(), page("docs/contest.md"));
    let example = text
        .split("```ron\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    assert_eq!(
        folder
            .write("ada.ron", example)
            .run("check --entry ada.ron")
            .out,
        "ada.ron: ok\n"
    );
}
