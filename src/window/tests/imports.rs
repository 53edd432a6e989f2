//! Imports go one way.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(name)
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// The names that follow `prefix` in a file, or anywhere in a folder.
fn names_after(prefix: &str, path: &Path) -> BTreeSet<String> {
    if path.is_dir() {
        return entries(path).flat_map(|path| names_after(prefix, &path)).collect();
    }
    let text = std::fs::read_to_string(path).unwrap();
    let name = |rest: &str| rest.chars().take_while(|letter| letter.is_alphanumeric() || *letter == '_').collect();
    text.split(prefix).skip(1).map(name).collect()
}

#[test]
fn nothing_imports_the_command_line() {
    for module in ["window", "agents", "open.rs", "print.rs"] {
        assert!(!names_after("crate::", &source(module)).contains("cli"), "{module} imports cli");
    }
}

#[test]
fn no_modules_of_the_window_import_each_other_in_a_circle() {
    let mut imports = BTreeMap::new();
    for path in entries(&source("window")) {
        let module = path.file_stem().unwrap().to_string_lossy().into_owned();
        let mut imported = names_after("crate::window::", &path);
        imported.remove(&module);
        imports.insert(module, imported);
    }
    // Those that rest on nothing are taken away, one by one. Only a circle, and what rests on it, can be left.
    while let Some((lowest, _)) = imports.iter().find(|(_, names)| names.iter().all(|name| !imports.contains_key(name)))
    {
        imports.remove(&lowest.clone());
    }
    assert!(imports.is_empty(), "there is a circle among {imports:#?}");
}
