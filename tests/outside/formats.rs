//! One file of each format, as a release wrote it. These must open in every later release, so they
//! are never changed.

use serde_json::json;

use crate::program::Folder;

fn folder(format: u32) -> Folder {
    let folder = Folder::new();
    let stored = format!("{}/tests/stored/{format}", env!("CARGO_MANIFEST_DIR"));
    for entry in std::fs::read_dir(stored).unwrap().map(Result::unwrap) {
        folder.write(
            entry.file_name().to_str().unwrap(),
            std::fs::read(entry.path()).unwrap(),
        );
    }
    folder
}

#[test]
fn the_level_rules_map_and_problem_of_format_1_open() {
    let folder = folder(1);
    for command in [
        "check level.ron rules.ron problem.ron game.save game.replay",
        "test level.ron",
    ] {
        let ran = folder.run(command);
        assert!(
            ran.code == 0 && ran.err.is_empty(),
            "{}{}",
            ran.out,
            ran.err
        );
    }
    assert_eq!(folder.json("plan problem.ron")["cost"], 8);
}

/// Both were made by `run level.ron --solution --seconds 9`.
#[test]
fn the_save_and_replay_of_format_1_open_whole() {
    let folder = folder(1);
    let expected = assert_opens_whole(&folder, "game.save", "game.json");
    assert_eq!(folder.json("run game.save")["outcome"], "won");
    assert_eq!(
        folder.json("explain game.replay --unit miner-1 --at 9")["goal"],
        expected["units"][0]["goal"]
    );
}

#[test]
fn the_siege_of_every_format_is_explained_and_played_on() {
    for folder in [1, 2, 3].map(folder) {
        for file in ["siege.save", "siege.replay"] {
            let explained = folder.json(&format!("explain {file} --unit miner-2 --at 8.3"));
            // This goal came with a live edit, and was forced.
            assert_eq!(explained["goal"], "drink", "{file}");
        }
        assert_eq!(folder.run("run siege.save --seconds 20").code, 0);
    }
}

#[test]
fn the_link_of_format_2_opens_whole_and_plays_on() {
    let folder = folder(2);
    let link = folder.read("game.link");
    assert_opens_whole(&folder, &link, "game.link.json");
    assert_eq!(folder.run(&format!("run {link} --seconds 90")).code, 0);
}

#[test]
fn the_tuning_of_format_2_goes_on_from_its_journal() {
    let folder = folder(2);
    assert_eq!(
        folder.json("rules duel.ron kinds.attacker.health --rules tuned.ron")[0]["value"],
        "152"
    );
    let points = |folder: &Folder| {
        serde_json::from_str::<serde_json::Value>(&folder.read("tuned.ron.journal")).unwrap()["tried"].clone()
    };
    let before = points(&folder);
    let search =
        "--set kinds.attacker.grenades=0 --vary kinds.attacker.health=60..180 --seconds 40";
    let ran = folder.run(&format!(
        "tune duel.ron {search} --games 384 --check-games 2"
    ));
    assert!(
        ran.code == 0 && ran.err.contains("going on from"),
        "{}",
        ran.err
    );
    let (before, after) = (before.as_array().unwrap(), points(&folder));
    assert!(
        after.as_array().unwrap().len() > before.len()
            && after.as_array().unwrap().starts_with(before)
    );
}

/// Returns the report that the release gave, which is in the file `report`.
#[track_caller]
fn assert_opens_whole(folder: &Folder, game: &str, report: &str) -> serde_json::Value {
    let mut opened = folder.json(&format!("run {game} --seconds 0"));
    let mut expected: serde_json::Value = serde_json::from_str(&folder.read(report)).unwrap();
    // A later release may add to the state, and so to its hash.
    for report in [&mut opened, &mut expected] {
        report["timing"] = json!(null);
        report["hash"] = json!(null);
    }
    assert!(contains(&opened, &expected), "{opened}");
    expected
}

/// Whether `whole` has all that `part` has.
fn contains(whole: &serde_json::Value, part: &serde_json::Value) -> bool {
    match (part.as_object(), part.as_array().zip(whole.as_array())) {
        (Some(fields), _) => fields
            .iter()
            .all(|(key, value)| contains(&whole[key], value)),
        (_, Some((part, whole))) => {
            part.len() == whole.len()
                && whole
                    .iter()
                    .zip(part)
                    .all(|(whole, part)| contains(whole, part))
        }
        _ => whole == part,
    }
}
