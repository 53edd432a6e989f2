//! The levels and rules that are built into the program.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use super::Level;
use crate::rules::RuleFile;
use crate::text::Source;

static LEVELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../levels");

/// The standard rules, merged. Every level starts from them, so they are parsed only once.
pub(super) static STANDARD: LazyLock<Option<RuleFile>> = LazyLock::new(|| {
    let mut merged = RuleFile::default();
    for layer in standard_rules() {
        merged.overlay(layer.parse().ok()?);
    }
    Some(merged)
});

pub(super) fn standard_rules() -> Vec<Source> {
    vec![
        Source::new("assets/rules.ron", include_str!("../../../../assets/rules.ron")),
        Source::new("assets/squads.ron", include_str!("../../../../assets/squads.ron")),
        Source::new("assets/tasks.ron", include_str!("../../../../assets/tasks.ron")),
        Source::new("assets/commanders.ron", include_str!("../../../../assets/commanders.ron")),
        Source::new("assets/expert.ron", include_str!("../../../../assets/expert.ron")),
    ]
}

/// The file at `path` inside the built-in `levels` folder.
pub(super) fn file(path: &str) -> Option<Source> {
    Some(Source::new(format!("levels/{path}"), LEVELS.get_file(path)?.contents_utf8()?))
}

impl Level {
    /// The text of a small, commented level to start from.
    pub const STARTER: &str = include_str!("../../../../assets/starter.ron");

    /// The name of the built-in level that it was loaded as, changed since or not.
    pub fn built_in_name(&self) -> Option<&'static str> {
        Self::built_in().find(|name| self.files.level.name() == format!("levels/{name}.ron"))
    }

    /// The names of the built-in levels.
    pub fn built_in() -> impl Iterator<Item = &'static str> {
        LEVELS.files().filter_map(|file| file.path().to_str()?.strip_suffix(".ron"))
    }
}
