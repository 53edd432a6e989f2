//! Completion, hover and names, on the standard game.
#![expect(clippy::unwrap_used, reason = "a test that cannot go on has failed")]

mod completion;
mod names;

use std::sync::LazyLock;

use ironwill_language::{File, FileKind, Language, Scope};
use ironwill_sim::{Game, Source};

static STANDARD: LazyLock<(Language, Vec<File>)> = LazyLock::new(|| {
    let level = Game::builder().open_built_in("flank").unwrap();
    let layers = level
        .files
        .standard
        .iter()
        .map(|source| File::new(source.clone(), FileKind::Rules));
    (
        Language::of_ironwill(&level.rules.registry),
        layers.collect(),
    )
});

fn scope<'a>(files: impl IntoIterator<Item = &'a File>) -> Scope<'a> {
    Scope::new(&STANDARD.0, STANDARD.1.iter().chain(files))
}

/// The file that `marked` is without its `|`, and the place of that.
fn with_cursor(marked: &str) -> (File, usize) {
    let source = Source::new("test.ron", &marked.replace('|', ""));
    let kind = if marked.contains("teams:") {
        FileKind::Level
    } else {
        FileKind::Rules
    };
    (File::new(source, kind), marked.find('|').unwrap())
}
