//! `--save`, `--record`, `replay` and `explain`.

use serde_json::{Value, json};

use crate::commands::LEVEL;
use crate::program::Folder;

fn untimed(mut report: Value) -> Value {
    report["timing"].take();
    report
}

#[test]
fn a_save_and_a_replay_need_no_other_file_and_give_the_same_report() {
    let folder = Folder::new();
    let whole = untimed(
        folder
            .write("a.ron", LEVEL)
            .json("run a.ron --record a.replay"),
    );
    folder.json("run a.ron --seconds 4 --save a.save");
    std::fs::remove_file(folder.path().join("a.ron")).unwrap();
    assert_eq!(untimed(folder.json("run a.save --record b.replay")), whole);
    assert_eq!(
        [
            untimed(folder.json("replay a.replay")),
            untimed(folder.json("replay b.replay"))
        ],
        [whole.clone(), whole]
    );
}

#[test]
fn the_wrong_sort_of_file_and_a_cut_off_one_get_clear_errors() {
    let folder = Folder::new();
    folder.json("run house --seconds 1 --save a.save --record a.replay");
    folder.write(
        "cut.save",
        &std::fs::read(folder.path().join("a.save")).unwrap()[..500],
    );
    for (command, error) in [
        ("run cut.save", "is cut off"),
        ("replay a.save", "not a replay"),
        ("run a.replay", "this is a replay"),
        ("run house --save no/such/folder", "cannot write"),
    ] {
        let ran = folder.run(command);
        assert!(
            ran.code == 1 && ran.err.contains(error),
            "{command}: {}",
            ran.err
        );
    }
}

#[test]
fn explain_says_why_and_why_not() {
    let folder = Folder::new();
    let answer = folder
        .write("a.ron", LEVEL)
        .json("explain a.ron --unit MINER --at 1");
    assert_eq!(
        (
            &answer["goal"],
            &answer["asked"]["factors"][0]["measure"],
            &answer["search"]["plan"][1]
        ),
        (
            &json!("harvest"),
            &json!("need"),
            &json!({"action": "gather", "cost": 2})
        )
    );
    assert!(
        folder
            .run("explain a.ron --unit miner --at 1 --goal idle")
            .out
            .contains("idle is outscored by harvest")
    );
    let ran = folder.run("explain a.ron --unit minr --at 1");
    assert!(ran.code == 1 && ran.err.contains(r#"did you mean "miner"?"#));
}

#[test]
fn explain_says_why_a_query_picks_that_one_and_not_this() {
    let folder = Folder::new();
    let explain = "explain caravans --unit trader-1 --at 0.1 --target";
    let answer = folder.json(&format!("{explain} salt_seller"));
    let [best, other] = [0, 1].map(|index| &answer["candidates"][index]);
    assert!(
        best["chosen"] == true
            && answer["asked"] == *best
            && best["cost"].as_f64() < other["cost"].as_f64()
    );
    let asked = folder.run(&format!(
        "{explain} salt_seller --candidate {},{}",
        other["at"][0].as_f64().unwrap(),
        other["at"][1].as_f64().unwrap()
    ));
    assert!(
        asked
            .out
            .contains(&format!("loses to {}", best["name"].as_str().unwrap())),
        "{}",
        asked.out
    );
    for (question, hint) in [
        ("salt_seler", "did you mean"),
        ("waypoint", "no query finds"),
        ("salt_seller --candidate 1,1", "no candidate"),
    ] {
        let ran = folder.run(&format!("{explain} {question}"));
        assert!(ran.code == 1 && ran.err.contains(hint), "{}", ran.err);
    }
}
