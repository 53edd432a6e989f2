//! A moment of a game as the fragment of a web address: `#game=FORMAT.CONTENTS&unit=ID`.
//!
//! A link holds the same as a saved game, except for the standard rules, which would double its
//! length. The manual's examples use `#level=TEXT`, which a few lines of script can make.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ironwill_level::Files;
use ironwill_mind::Id;
use ironwill_rules::UnitId;
use ironwill_text::{Diagnostic, Diagnostics, Source};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use percent_encoding::percent_decode_str;

use super::FORMAT;
use super::contents::Contents;
use crate::game::{Game, GameBuilder, Snapshot};

const START: &str = "#game=";
const TEXT_START: &str = "#level=";
/// The limit on a link's unpacked size. A link is untrusted, and opens with one click.
const MAX_BYTES: usize = 4 << 20;
const NAME: &str = "the link";
const EXAMPLE: &str = "example.ron";
const DEMO: &str = "harvest_defend";

/// A moment of a game, to be shared as text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Link {
    /// The level, its seed and the moment.
    pub snapshot: Snapshot,
    /// The unit to look at.
    pub unit: Option<UnitId>,
    /// Whether it held just the text of a level or of rules, which is then what it is there to show.
    pub is_text: bool,
}

impl Link {
    /// A link to this moment and this unit.
    pub fn new(snapshot: Snapshot, unit: Option<UnitId>) -> Self {
        Self {
            snapshot,
            unit,
            is_text: false,
        }
    }

    /// Whether `text` has a link in it, sound or not.
    pub fn is_in(text: &str) -> bool {
        text.contains(START) || text.contains(TEXT_START)
    }

    /// The fragment to append to the page's address, starting with `#`. `None` if the game is too
    /// large for a link.
    pub fn fragment(&self) -> Option<String> {
        let mut contents = Contents::of_save(&self.snapshot);
        contents
            .levels
            .iter_mut()
            .for_each(Files::leave_out_standard);
        let json = serde_json::to_vec(&contents)
            .ok()
            .filter(|json| json.len() <= MAX_BYTES)?;
        let packed = URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&json, 9));
        let unit = self
            .unit
            .map(|unit| format!("&unit={}", unit.index()))
            .unwrap_or_default();
        Some(format!("{START}{FORMAT}.{packed}{unit}"))
    }
}

impl GameBuilder {
    /// Reads a whole address, or its fragment. Returns `None` if `text` is not a link to a game.
    pub fn read_link(&self, text: &str) -> Option<Result<Link, Diagnostics>> {
        if let Some((_, encoded)) = text.split_once(TEXT_START) {
            return Some(self.read_text_link(encoded));
        }
        // Mail programs break long lines.
        let fragment: String = text.split_once(START)?.1.split_whitespace().collect();
        let mut fields = fragment.split('&');
        let snapshot = self.unpack(fields.next().unwrap_or_default());
        let unit = fields.find_map(|field| field.strip_prefix("unit=")?.parse::<usize>().ok());
        Some(snapshot.map(|snapshot| {
            let mut ids = snapshot.state.units.iter().map(|parts| parts.unit.id);
            let unit = ids.find(|id| Some(id.index()) == unit);
            Link::new(snapshot, unit)
        }))
    }

    /// Rules are laid over the demo, since they have no map of their own.
    fn read_text_link(&self, encoded: &str) -> Result<Link, Diagnostics> {
        if encoded.len() > MAX_BYTES {
            let cause = format!("it holds more than {} MB", MAX_BYTES >> 20);
            return Err(Diagnostic::of_file(NAME, cause, "ask for the file instead").into());
        }
        let source = Source::from_bytes(EXAMPLE, &Vec::from_iter(percent_decode_str(encoded)))?;
        let level = match source.is_rules() {
            true => self.open_built_in(DEMO)?.including(source)?,
            false => self.parse(source)?,
        };
        let seed = level.seed;
        let snapshot = Game::new(level.into(), seed).snapshot();
        Ok(Link {
            is_text: true,
            ..Link::new(snapshot, None)
        })
    }

    fn unpack(&self, text: &str) -> Result<Snapshot, Diagnostics> {
        let damaged =
            || Diagnostic::of_file(NAME, "it is cut off or damaged", "copy all of it again");
        let (format, packed) = text.split_once('.').ok_or_else(damaged)?;
        let format: u32 = format
            .parse()
            .ok()
            .filter(|&format| format >= 2)
            .ok_or_else(damaged)?;
        if format > FORMAT {
            let cause =
                format!("format {format} is newer than this program, which reads format {FORMAT}");
            return Err(Diagnostic::of_file(NAME, cause, "use a newer Ironwill").into());
        }
        let packed = URL_SAFE_NO_PAD.decode(packed).map_err(|_| damaged())?;
        let json = decompress_to_vec_zlib_with_limit(&packed, MAX_BYTES).map_err(|error| {
            match error.status {
                TINFLStatus::HasMoreOutput => {
                    let cause = format!("it unpacks to more than {} MB", MAX_BYTES >> 20);
                    Diagnostic::of_file(NAME, cause, "ask for a saved game instead")
                }
                _ => damaged(),
            }
        })?;
        let mut contents: Contents = serde_json::from_slice(&json).map_err(|_| damaged())?;
        // Each level takes a while to load, so a short link that lists many could hang the program.
        if contents.levels.len() != 1 || contents.keyframes.len() != 1 {
            return Err(damaged().into());
        }
        contents.levels[0].fill_in_standard();
        Ok(contents
            .into_replay(format, self)
            .map_err(|error| error.into_diagnostics(NAME))?
            .keyframes
            .remove(0))
    }
}
