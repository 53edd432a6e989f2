//! Finding the way through RON text. Ironwill's levels use this too; it is no part of this crate's promise.

pub mod outline;
pub mod tokens;

use self::outline::Outline;
use self::tokens::{TokenKind, Tokens};
use crate::Mistake;

/// Text with more brackets open than this is no set of rules.
const DEEPEST: i32 = 128;

impl Mistake {
    /// The line and column, from 1, to which its path leads in `text`, the RON that the rules were read from.
    ///
    /// ```
    /// use ironwill_mind::{Rules, Vocabulary};
    ///
    /// let text = "(goals: [\n  (name: \"eat\", wants: [Is(\"fed\")]),\n])";
    /// let mistakes = Rules::<()>::from_ron(text, Vocabulary::of_measures(["hunger"])).unwrap_err();
    /// assert_eq!(mistakes[0].line_and_column(text), Some((2, 28)));
    /// ```
    pub fn line_and_column(&self, text: &str) -> Option<(usize, usize)> {
        let text = text.trim_start_matches('\u{feff}');
        Tokens::of(text).try_fold(0, |depth, token| {
            let depth = depth + i32::from(token.kind == TokenKind::Open) - i32::from(token.kind == TokenKind::Close);
            (depth <= DEEPEST).then_some(depth)
        })?;
        let top = Outline::of(text)?;
        let way = self.path.iter().scan(&top, |value, key| value.step(key).inspect(|next| *value = next));
        let before = &text[..way.last()?.span().start];
        let (above, line) =
            before.rsplit_once('\n').map_or((0, before), |(above, line)| (above.matches('\n').count() + 1, line));
        Some((above + 1, line.chars().count() + 1))
    }
}
