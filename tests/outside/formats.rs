//! One file of each format, as a release wrote it. These must open in every later release, so they are never changed.

use serde_json::json;

use crate::program::Folder;

fn folder() -> Folder {
    let folder = Folder::new();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/1")).unwrap().map(Result::unwrap)
    {
        folder.write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    folder
}

#[test]
fn the_level_rules_map_and_problem_of_format_1_open() {
    let folder = folder();
    for command in ["check level.ron rules.ron problem.ron game.save game.replay", "test level.ron"] {
        let ran = folder.run(command);
        assert!(ran.code == 0 && ran.err.is_empty(), "{}{}", ran.out, ran.err);
    }
    assert_eq!(folder.json("plan problem.ron")["cost"], 8);
}

/// Both were made by `run level.ron --solution --seconds 9`.
#[test]
fn the_save_and_replay_of_format_1_open_whole() {
    let folder = folder();
    let mut saved = folder.json("run game.save --seconds 0");
    let mut expected: serde_json::Value = serde_json::from_str(&folder.read("game.json")).unwrap();
    // A later release may add to the state, and so to its hash.
    [&mut saved, &mut expected]
        .into_iter()
        .for_each(|report| (report["timing"], report["hash"]) = (json!(null), json!(null)));
    assert!(contains(&saved, &expected), "{saved}");
    assert_eq!(folder.json("run game.save")["outcome"], "won");
    assert_eq!(folder.json("explain game.replay --unit miner-1 --at 9")["goal"], expected["units"][0]["goal"]);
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
