//! An entry as the fragment of a web address: `#challenge=FORMAT.CONTENTS`.
//!
//! The contents are three lines, compressed: the kind of match, the name, and the rules. A link
//! carries no result, so whoever opens it plays the games again.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ironwill_text::{Diagnostic, Diagnostics, Source, is_control_code};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use crate::entry::MAX_BYTES;
use crate::{Arena, Entry, MatchKind};

const START: &str = "#challenge=";
const FORMAT: u32 = 1;
const MAX_LINK_LENGTH: usize = 2000;
const NAME: &str = "the challenge";

/// An entry, and the match that it was made for.
#[derive(Clone, Debug)]
pub struct Challenge {
    /// The match.
    pub kind: MatchKind,
    /// The challenger.
    pub entry: Entry,
}

impl Challenge {
    /// The most letters of a challenger's name that a link keeps.
    pub const MAX_NAME_LENGTH: usize = 24;

    /// Whether `text` is meant as a link to a challenge.
    pub fn is_link(text: &str) -> bool {
        text.contains(START)
    }

    /// The link, after the page's `address`, which may be empty. `None` if it would have more than
    /// 2,000 characters.
    pub fn link(&self, address: &str) -> Option<String> {
        let text = [
            self.kind.name(),
            &plain_name(&self.entry.name),
            &self.entry.compact(),
        ]
        .join("\n");
        let packed = URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(text.as_bytes(), 10));
        Some(format!("{address}{START}{FORMAT}.{packed}"))
            .filter(|link| link.len() <= MAX_LINK_LENGTH)
    }
}

fn plain_name(name: &str) -> String {
    let letters = name
        .chars()
        .filter(|&letter| !letter.is_control() && !is_control_code(letter));
    let name = String::from_iter(letters.take(Challenge::MAX_NAME_LENGTH));
    Some(name.trim())
        .filter(|name| !name.is_empty())
        .unwrap_or("A stranger")
        .to_owned()
}

/// Mail programs break long lines, and words or a full stop may follow a link. So it ends with the
/// first piece after which its checksum is right.
fn unpack(text: &str) -> Option<String> {
    let is_foreign = |letter: char| {
        !letter.is_ascii_alphanumeric() && !letter.is_whitespace() && !"-_".contains(letter)
    };
    let mut packed = String::new();
    let pieces = text.split(is_foreign).next()?.split_whitespace();
    pieces.take(MAX_LINK_LENGTH).find_map(|piece| {
        packed.push_str(piece);
        let bytes = URL_SAFE_NO_PAD.decode(&packed).ok()?;
        String::from_utf8(decompress_to_vec_zlib_with_limit(&bytes, MAX_BYTES).ok()?).ok()
    })
}

impl Arena {
    /// Reads a whole address or its fragment, and checks its entry as any other.
    pub fn challenge(&self, link: &str) -> Result<Challenge, Diagnostics> {
        let damaged =
            || Diagnostic::of_file(NAME, "it is cut off or damaged", "copy all of it again");
        let (_, fragment) = link.split_once(START).ok_or_else(damaged)?;
        let (format, rest) = fragment.split_once('.').ok_or_else(damaged)?;
        let format: u32 = format.trim().parse().map_err(|_| damaged())?;
        if format > FORMAT {
            let cause =
                format!("format {format} is newer than this program, which reads format {FORMAT}");
            return Err(Diagnostic::of_file(NAME, cause, "use a newer Ironwill").into());
        }
        let text = unpack(rest).ok_or_else(damaged)?;
        let [kind, name, rules] = Vec::from_iter(text.splitn(3, '\n'))[..] else {
            return Err(damaged().into());
        };
        Ok(Challenge {
            kind: MatchKind::named(kind).ok_or_else(damaged)?,
            entry: self.entry(&plain_name(name), &Source::new(NAME, rules))?,
        })
    }
}
