//! One file of each format, as a release wrote it. These must open in every later release, so they are never changed.

use serde_json::json;

use crate::program::Folder;

fn folder(format: u32) -> Folder {
    let folder = Folder::new();
    let stored = format!("{}/tests/stored/{format}", env!("CARGO_MANIFEST_DIR"));
    for entry in std::fs::read_dir(stored).unwrap().map(Result::unwrap) {
        folder.write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    folder
}

#[test]
fn the_level_rules_map_and_problem_of_format_1_open() {
    let folder = folder(1);
    for command in ["check level.ron rules.ron problem.ron game.save game.replay", "test level.ron"] {
        let ran = folder.run(command);
        assert!(ran.code == 0 && ran.err.is_empty(), "{}{}", ran.out, ran.err);
    }
    assert_eq!(folder.json("plan problem.ron")["cost"], 8);
}

/// Both were made by `run level.ron --solution --seconds 9`.
#[test]
fn the_save_and_replay_of_format_1_open_whole() {
    let folder = folder(1);
    let mut saved = folder.json("run game.save --seconds 0");
    let mut expected: serde_json::Value = serde_json::from_str(&folder.read("game.json")).unwrap();
    // A later release may add to the state, and so to its hash.
    for report in [&mut saved, &mut expected] {
        report["timing"] = json!(null);
        report["hash"] = json!(null);
    }
    assert!(contains(&saved, &expected), "{saved}");
    assert_eq!(folder.json("run game.save")["outcome"], "won");
    assert_eq!(folder.json("explain game.replay --unit miner-1 --at 9")["goal"], expected["units"][0]["goal"]);
}

#[test]
fn the_siege_of_every_format_is_explained_and_played_on() {
    for folder in [1, 2].map(folder) {
        for file in ["siege.save", "siege.replay"] {
            let explained = folder.json(&format!("explain {file} --unit miner-2 --at 8.3"));
            // This goal came with a live edit, and was forced.
            assert_eq!(explained["goal"], "drink", "{file}");
        }
        assert_eq!(folder.run("run siege.save --seconds 20").code, 0);
    }
}

/// Whether `whole` has all that `part` has.
fn contains(whole: &serde_json::Value, part: &serde_json::Value) -> bool {
    match (part.as_object(), part.as_array().zip(whole.as_array())) {
        (Some(fields), _) => fields.iter().all(|(key, value)| contains(&whole[key], value)),
        (_, Some((part, whole))) => {
            part.len() == whole.len() && whole.iter().zip(part).all(|(whole, part)| contains(whole, part))
        }
        _ => whole == part,
    }
}
