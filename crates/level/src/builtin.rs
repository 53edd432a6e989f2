//! The levels and rules that are built into the program.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use ironwill_rules::RuleFile;
use ironwill_text::Source;

use crate::Level;

#[expect(
    unsafe_code,
    reason = "`ironwill-content` defines it with this signature, and says why it is linked so"
)]
unsafe extern "Rust" {
    safe fn ironwill_built_in_files() -> Vec<(String, &'static str)>;
}

static FILES: LazyLock<BTreeMap<String, &str>> =
    LazyLock::new(|| ironwill_built_in_files().into_iter().collect());

/// The standard rules, merged. Every level starts from them, so they are parsed only once.
pub(crate) static STANDARD: LazyLock<Option<RuleFile>> = LazyLock::new(|| {
    let mut merged = RuleFile::default();
    for layer in standard_rules() {
        merged.overlay(layer.parse().ok()?);
    }
    Some(merged)
});

pub(crate) fn standard_rules() -> Vec<Source> {
    let layer = |name| Source::new(format!("assets/{name}.ron"), Level::asset(name));
    ["rules", "squads", "tasks", "commanders", "expert"]
        .map(layer)
        .into()
}

/// The file at `path` inside the built-in `levels` folder.
pub(crate) fn file(path: &str) -> Option<Source> {
    let (name, text) = FILES.get_key_value(&format!("levels/{path}"))?;
    Some(Source::new(name, text))
}

impl Level {
    /// The text of the built-in file `assets/NAME.ron`, such as `starter`, which is a small level
    /// to start from. Empty if there is none.
    pub fn asset(name: &str) -> &'static str {
        FILES.get(&format!("assets/{name}.ron")).unwrap_or(&"")
    }

    /// The name of the built-in level that it was loaded as, changed since or not.
    pub fn built_in_name(&self) -> Option<&'static str> {
        Self::built_in().find(|name| self.files.level.name() == format!("levels/{name}.ron"))
    }

    /// The names of the built-in levels.
    pub fn built_in() -> impl Iterator<Item = &'static str> {
        let names = FILES
            .keys()
            .filter_map(|path| path.strip_prefix("levels/")?.strip_suffix(".ron"));
        names.filter(|name| !name.contains('/'))
    }
}
