//! `ironwill reference`.

use std::path::Path;

use ironwill_engine::GameBuilder;
use ironwill_language::{Language, reference};
use ironwill_level::Level;
use ironwill_text::{Source, storage};

use super::Failure;

pub(super) fn main(builder: &GameBuilder, folder: &Path) -> Result<(), Failure> {
    let level = builder.parse(Source::new("", Level::asset("starter")))?;
    let pages = reference(&Language::of_ironwill(&level.rules.registry));
    // Every page starts with the same note, which tells it from one that somebody has written.
    for (name, text) in &pages {
        let path = folder.join(name);
        if Source::read(&path).is_ok_and(|old| old.text().lines().next() != text.lines().next()) {
            let cause = format!(
                "{} is not a page of the reference, and would be overwritten",
                path.display()
            );
            return Err(Failure::Usage(format!("{cause}; name another folder")));
        }
    }
    pages.iter().try_for_each(|(name, text)| {
        let path = folder.join(name);
        storage()
            .write(&path, text.as_bytes())
            .map_err(Failure::writing(&path))
    })
}
