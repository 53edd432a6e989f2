//! Problems and maps that are not ours to ship. `IRONWILL_SHARED` names the folder that holds them.

use std::path::PathBuf;

use crate::program::{Folder, Ran};

pub fn files(folder: &str, ending: &str) -> Vec<PathBuf> {
    let folder =
        PathBuf::from(std::env::var_os("IRONWILL_SHARED").expect("IRONWILL_SHARED is set"))
            .join(folder);
    let files: Vec<PathBuf> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|own| own == ending))
        .collect();
    assert!(!files.is_empty(), "nothing in {}", folder.display());
    files
}

#[test]
#[ignore = "needs outside data"]
fn every_problem_is_solved_at_the_cost_in_its_header() {
    for path in [files("plans", "ron"), files("data/plans", "ron")].concat() {
        let text = std::fs::read_to_string(&path).unwrap();
        let known = text
            .split("Cheapest plan: ")
            .nth(1)
            .unwrap()
            .split(|letter: char| !letter.is_alphanumeric())
            .next()
            .unwrap()
            .parse::<u64>()
            .ok();
        let ran = Ran::of(Folder::new().command("plan --json").arg(&path));
        assert_eq!(
            (ran.json()["cost"].as_u64(), ran.code),
            (known, known.is_none().into()),
            "{}",
            path.display()
        );
    }
}

#[test]
#[ignore = "needs outside data"]
fn every_moving_ai_map_loads() {
    for path in files("data/maps", "map") {
        let ran = Folder::new()
            .write(
                "a.ron",
                format!(r#"(map: File({path:?}), teams: [(name: "blue")])"#),
            )
            .run("check a.ron");
        assert_eq!(ran.code, 0, "{}", ran.err);
    }
}
