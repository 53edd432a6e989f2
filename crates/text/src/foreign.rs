//! Files of other programs that people hand to this one, and what to do with each.

use crate::{Diagnostic, Source};

const DRAW_IT: &str = "write its tiles as map: Rows([…]) in a level, which ironwill new starts";

/// What a file is, and what to do with it when it is given as a level.
type Foreign = (&'static str, &'static str);

const WRITE_IT: &str = "write it as (field: value, …), or start with ironwill new";
const SCENARIO: Foreign = (
    "a Moving AI scenario, a list of journeys",
    "name its .map file in a level as map: File(\"NAME.map\")",
);
const TILED: Foreign = ("a Tiled map", DRAW_IT);
const LDTK: Foreign = ("an LDtk project", DRAW_IT);

/// The fix for a file that a level names as its map or as rules, if its ending shows that no
/// renaming would help.
pub fn fix_for_foreign_name(name: &str, wanted_ending: &str) -> Option<String> {
    let what = match name.rsplit_once('.')?.1.to_lowercase().as_str() {
        "scen" => return Some(format!("it is {}, so {}", SCENARIO.0, SCENARIO.1)),
        "tmx" | "tmj" | "ldtk" => "Tiled and LDtk files are",
        "json" => "JSON is",
        "xml" => "XML is",
        "png" | "bmp" | "jpg" => "pictures are",
        _ => return None,
    };
    let instead = if wanted_ending == ".map" {
        "write its tiles as Rows([…])"
    } else {
        "write the rules in RON"
    };
    Some(format!("{what} not read, so {instead}"))
}

impl Source {
    /// An error that says what the file is, if it begins as no RON does and as a known format does.
    pub(crate) fn foreign_format(&self) -> Option<Diagnostic> {
        let text = self.text();
        let mut lines = text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with(';'));
        let first = lines.next()?.to_lowercase();
        let (what, fix) = match first.as_bytes() {
            _ if first.starts_with("type octile") => (
                "a Moving AI map",
                "name it in a level as map: File(\"NAME.map\"); ironwill new starts a level",
            ),
            _ if first.starts_with("version ") && text.contains(".map") => SCENARIO,
            [b'<', ..] if text.contains("<map") => TILED,
            [b'<', ..] => ("XML", WRITE_IT),
            [b'{', ..] if text.contains("LDtk") || self.name().ends_with(".ldtk") => LDTK,
            [b'{', ..] if text.contains("\"tiledversion\"") => TILED,
            [b'{', ..] => ("JSON", WRITE_IT),
            [b'(', ..] if first[1..].trim_start().starts_with("define") => (
                "PDDL",
                "write the problem in RON, with start, goal and actions, as docs/minds.md shows",
            ),
            _ => return None,
        };
        Some(Diagnostic::of_file(
            self.name(),
            format!("this is {what}, and not one of Ironwill's RON files"),
            fix,
        ))
    }
}
