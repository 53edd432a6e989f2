//! The standard rules and the built-in levels, as they are compiled into a program.
//!
//! The level loader calls the function below by its symbol, and does not depend on this crate. The
//! linker joins the two, so a change to a level or a rule rebuilds no simulation code.
//! `ironwill-sim` links it for its users.

use include_dir::{Dir, include_dir};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../assets");
static LEVELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../levels");

/// Each file's path in the repository, with its text. `crates/level/src/builtin.rs` declares the
/// same signature.
#[expect(unsafe_code, reason = "no other library has a symbol of this name")]
#[unsafe(no_mangle)]
fn ironwill_built_in_files() -> Vec<(String, &'static str)> {
    let mut files = Vec::new();
    let mut folders = vec![("assets", &ASSETS), ("levels", &LEVELS)];
    while let Some((top, folder)) = folders.pop() {
        folders.extend(folder.dirs().map(|inner| (top, inner)));
        let texts = folder
            .files()
            .filter_map(|file| Some((file.path(), file.contents_utf8()?)));
        files.extend(texts.map(|(path, text)| (format!("{top}/{}", path.display()), text)));
    }
    files
}
