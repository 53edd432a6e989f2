//! Every use of a name is found.

use std::path::{Path, PathBuf};

use ironwill_language::{File, FileKind, Name, Scope};
use ironwill_sim::{Game, Source};

use crate::{STANDARD, scope, with_cursor};

fn is_standard(name: &Name) -> bool {
    let mut definitions = STANDARD.1.iter().flat_map(|file| &file.definitions);
    STANDARD.0.gives(name) || definitions.any(|own| own.name == *name)
}

/// `file` with every name that the standard rules lack changed, in a way of its own for each list.
fn renamed(file: &File, scope: &Scope) -> Source {
    let mut text = file.source.text().to_owned();
    for one in scope
        .occurrences(file)
        .into_iter()
        .rev()
        .filter(|one| !is_standard(&one.name))
    {
        text.insert_str(
            one.span.start,
            &format!(
                "{}_{}_",
                one.name.list.section.unwrap_or("a"),
                one.name.list.field
            ),
        );
    }
    Source::new(file.source.name(), &text)
}

fn levels() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folders = ["levels", "docs/recipes", "tests/faults"]
        .map(|folder| root.join(folder).read_dir().unwrap());
    let paths = folders
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|ending| ending == "ron"))
        .collect()
}

/// A use that is missed, or is taken for one of another list, then names nothing.
#[test]
fn every_level_still_loads_with_all_its_own_names_changed() {
    let builder = Game::builder();
    let mut failures = Vec::new();
    for path in levels() {
        let mut files = builder.open(&path).unwrap().files;
        // The order `Rules` holds rules as text, which is not looked into.
        if files.level.text().contains("Rules(") {
            continue;
        }
        let level = File::new(files.level.clone(), FileKind::Level);
        let others = Vec::from_iter(
            files
                .others
                .values()
                .map(|source| File::new(source.clone(), FileKind::Rules)),
        );
        let scope = scope(others.iter().chain([&level]));
        files.level = renamed(&level, &scope);
        for (source, file) in files.others.values_mut().zip(&others) {
            *source = renamed(file, &scope);
        }
        failures.extend(
            builder
                .load_files(&files)
                .err()
                .map(|errors| errors.to_string()),
        );
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_squads_goal_is_not_the_units_goal_of_the_same_name() {
    let (file, cursor) = with_cursor(
        r#"(goals: [(name: "hide")], squads: (
            goals: [(name: "hi|de", inhibits: ["hide"])],
            actions: [(name: "duck", verb: (roles: [(name: "hide", goal: "hide")]))],
        ))"#,
    );
    let scope = scope([&file]);
    let name = scope.occurrence_at(&file, cursor).unwrap().name;
    let uses = scope
        .occurrences(&file)
        .into_iter()
        .filter(|one| one.name == name);
    assert_eq!(
        Vec::from_iter(uses.map(|one| file.source.line_of(one.span.start))),
        [2, 2]
    );
}
