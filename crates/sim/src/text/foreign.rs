//! Files of other programs that people hand to this one, and what to do with each.

use super::{Diagnostic, Source};

const DRAW_IT: &str = "write its tiles as map: Rows([…]) in a level, which ironwill new starts";

impl Source {
    /// What the file is, if it begins as no RON does and as a known format does.
    pub(super) fn foreign_format(&self) -> Option<Diagnostic> {
        let mut lines = self.text().lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(';'));
        let first = lines.next()?.to_lowercase();
        let is_pddl = first.strip_prefix('(').is_some_and(|rest| rest.trim_start().starts_with("define"));
        let (what, fix) = if first.starts_with("type octile") {
            ("a Moving AI map", "name it in a level as map: File(\"NAME.map\"); ironwill new starts a level")
        } else if first.starts_with('<') && self.text().contains("<map") {
            ("a Tiled map", DRAW_IT)
        } else if first.starts_with('{') && (self.text().contains("LDtk") || self.name().ends_with(".ldtk")) {
            ("an LDtk project", DRAW_IT)
        } else if first.starts_with('{') && self.text().contains("\"tiledversion\"") {
            ("a Tiled map", DRAW_IT)
        } else if is_pddl {
            ("PDDL", "write the problem in RON, with start, goal and actions, as docs/minds.md shows")
        } else if first.starts_with(['<', '{']) {
            (
                if first.starts_with('<') { "XML" } else { "JSON" },
                "write it as (field: value, …), or start with ironwill new",
            )
        } else {
            return None;
        };
        Some(Diagnostic::of_file(self.name(), format!("this is {what}, and not one of Ironwill's RON files"), fix))
    }
}
