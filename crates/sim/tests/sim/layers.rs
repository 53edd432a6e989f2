//! Imports go one way: down the list of layers, and never in a circle among the folders of one layer.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Lowest first. Those that share a line do not import each other.
const LAYERS: [&[&str]; 11] = [
    &["time"],
    &["text"],
    &["map"],
    &["ids"],
    &["rules"],
    &["level"],
    &["state"],
    &["tick"],
    &["game"],
    &["edit", "history", "inspect"],
    &["extend"],
];

/// Each file's module path, with the paths that it names outside itself.
fn imports(folder: &Path, module: &[String], found: &mut Vec<(Vec<String>, Vec<String>)>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let own = if stem == "mod" { module.to_vec() } else { [module, &[stem]].concat() };
        if path.is_dir() {
            imports(&path, &own, found);
        } else if own != ["lib"] {
            found.extend(
                paths_in(&std::fs::read_to_string(path).unwrap(), &own).into_iter().map(|to| (own.clone(), to)),
            );
        }
    }
}

fn paths_in(source: &str, module: &[String]) -> Vec<Vec<String>> {
    let code = source.split("#[cfg(test)]").next().unwrap().lines().filter(|line| !line.trim_start().starts_with("//"));
    let words = code.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter)));
    let resolve = |word: &str| {
        let mut parts = word.split("::").peekable();
        let mut path = if parts.next_if_eq(&"crate").is_some() { Vec::new() } else { module.to_vec() };
        while parts.next_if_eq(&"super").is_some() {
            path.pop();
        }
        path.extend(parts.map(str::to_owned));
        path
    };
    words.filter(|word| word.starts_with("crate::") || word.starts_with("super::")).map(resolve).collect()
}

fn wrong_ways(imports: &[(Vec<String>, Vec<String>)]) -> Vec<String> {
    let height = |path: &[String]| LAYERS.iter().position(|layer| layer.contains(&path[0].as_str()));
    let mut wrong = Vec::new();
    let mut among_stages: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (from, to) in imports {
        // A name that is taken from the crate's root has no height, since it could come from any layer.
        if from[0] != to[0] && height(to).zip(height(from)).is_none_or(|(to, from)| to >= from) {
            wrong.push(format!("{} imports {}", from.join("::"), to.join("::")));
        }
        if let ([layer, stage, ..], [other_layer, other, ..]) = (&from[..], &to[..])
            && [layer, other_layer] == ["tick"; 2]
            && stage != other
        {
            among_stages.entry(stage).or_default().insert(other);
        }
    }
    let stages: Vec<&str> = among_stages.keys().copied().collect();
    let imported_by = |stage: &&str| among_stages.get(stage).cloned().unwrap_or_default();
    if let Err(stage) = pathfinding::prelude::topological_sort(&stages, imported_by) {
        wrong.push(format!("tick::{stage} is in a circle"));
    }
    wrong
}

#[test]
fn no_import_goes_the_wrong_way() {
    let mut found = Vec::new();
    imports(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut found);
    assert!(found.len() > 300);
    assert_eq!(wrong_ways(&found), [""; 0]);
}

#[test]
fn a_wrong_import_is_noticed() {
    let wrong = |files: &[(&str, &str)]| {
        let of_file = |(module, source): &(&str, &str)| {
            let module: Vec<String> = module.split('/').map(str::to_owned).collect();
            Vec::from_iter(paths_in(source, &module).into_iter().map(|to| (module.clone(), to)))
        };
        wrong_ways(&Vec::from_iter(files.iter().flat_map(of_file))).len()
    };
    assert_eq!(wrong(&[("level/load", "use crate::rules::Kind;")]), 0);
    assert_eq!(wrong(&[("rules/kinds", "use crate::level::Level;")]), 1);
    assert_eq!(wrong(&[("rules/kinds", "fn f(_: super::super::state::Unit) {}")]), 1);
    assert_eq!(wrong(&[("tick/act", "use crate::{Game, Level};")]), 1);
    assert_eq!(wrong(&[("edit/revision", "use crate::history::History;")]), 1);
    assert_eq!(
        wrong(&[("tick/act/walk", "use crate::tick::sense::Senses;"), ("tick/sense", "use super::act::Actor;")]),
        1
    );
}
