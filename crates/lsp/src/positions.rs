//! Between bytes of a file and the client's lines and columns.

use std::ops::Range;

use line_index::{LineCol, LineIndex, TextSize, WideEncoding, WideLineCol};
use lsp_types::{ClientCapabilities, Position, PositionEncodingKind};

/// What the client counts columns in. `None` is bytes.
#[derive(Clone, Copy)]
pub(crate) struct Encoding(Option<WideEncoding>);

impl Encoding {
    const KNOWN: [(PositionEncodingKind, Self); 3] = [
        (PositionEncodingKind::UTF16, Self(Some(WideEncoding::Utf16))),
        (PositionEncodingKind::UTF8, Self(None)),
        (PositionEncodingKind::UTF32, Self(Some(WideEncoding::Utf32))),
    ];

    /// The first that the client offers. Every client knows UTF-16.
    pub fn agreed_with(client: &ClientCapabilities) -> (PositionEncodingKind, Self) {
        let general = client.general.iter();
        let mut offered = general.flat_map(|general| general.position_encodings.iter().flatten());
        let [usual, ..] = Self::KNOWN;
        offered
            .find_map(|kind| Self::KNOWN.into_iter().find(|(known, _)| known == kind))
            .unwrap_or(usual)
    }
}

/// Bytes are counted as a `Source` does, from after any byte order mark.
pub(crate) struct Positions {
    text: String,
    index: LineIndex,
    encoding: Encoding,
    mark_length: usize,
}

impl Positions {
    pub fn new(text: &str, encoding: Encoding) -> Self {
        // The protocol also ends a line at a carriage return that stands alone.
        let text =
            Vec::from_iter(text.split("\r\n").map(|part| part.replace('\r', "\n"))).join("\r\n");
        Self {
            index: LineIndex::new(&text),
            encoding,
            mark_length: text.len() - text.trim_start_matches('\u{feff}').len(),
            text,
        }
    }

    pub fn range(&self, span: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(span.start), self.position(span.end))
    }

    fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset + self.mark_length);
        let plain = self.index.line_col(TextSize::new(offset as u32));
        let wide = self
            .encoding
            .0
            .and_then(|encoding| self.index.to_wide(encoding, plain));
        Position::new(plain.line, wide.map_or(plain.col, |wide| wide.col))
    }

    /// A column past the end of its line means that end, and likewise a line past the last.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let whole = self
            .index
            .line(line)
            .map_or(self.text.len()..self.text.len(), Range::from);
        let length = self.text[whole.clone()]
            .trim_end_matches(['\r', '\n'])
            .len();
        let col = character.min(length as u32);
        let plain = self
            .encoding
            .0
            .and_then(|encoding| self.index.to_utf8(encoding, WideLineCol { line, col }));
        let column = plain.map_or(col, |LineCol { col, .. }| col) as usize;
        self.text
            .floor_char_boundary(whole.start + column.min(length))
            .saturating_sub(self.mark_length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_counted_in_each_encoding_after_any_line_ending() {
        for ending in ["\n", "\r\n", "\r"] {
            let text = format!("({ending}\"é😀\" x{ending})");
            let offset = text.find('x').unwrap();
            for ((_, encoding), column) in Encoding::KNOWN.into_iter().zip([6, 9, 5]) {
                let positions = Positions::new(&text, encoding);
                assert_eq!(positions.position(offset), Position::new(1, column));
                assert_eq!(positions.offset(Position::new(1, column)), offset);
                assert_eq!(positions.offset(Position::new(1, u32::MAX)), offset + 1);
                assert_eq!(positions.offset(Position::new(9, 0)), text.len());
            }
        }
    }

    #[test]
    fn a_byte_order_mark_counts_only_for_the_client() {
        let positions = Positions::new("\u{feff}(x)", Encoding::KNOWN[0].1);
        assert_eq!(positions.position(1), Position::new(0, 2));
        assert_eq!(positions.offset(Position::new(0, 2)), 1);
    }
}
