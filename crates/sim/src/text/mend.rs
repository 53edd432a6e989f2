//! A copy of a file in which each mistake is mended or cut out, so that the next can be found.

use std::ops::Range;

use ironwill_mind::nearest_name;

use super::outline::Outline;
use super::tokens::{TokenKind, Tokens};

/// Whose fault an error is.
#[derive(PartialEq)]
pub(super) enum Blame {
    Author,
    /// It follows from a wrong guess, or from something having been cut out.
    EarlierMend,
}

pub(super) struct Mended {
    text: String,
    /// Where each change of length ended in the text as it then was, and by how much it grew. Earliest first.
    shifts: Vec<(usize, isize)>,
    /// Places in the source: the words that were guessed at, and the brackets from which a value was cut.
    guesses: Vec<usize>,
    gaps: Vec<usize>,
    is_whole: bool,
}

impl Mended {
    /// `text` has been made normal.
    pub fn of(text: String) -> Self {
        Self { text, shifts: Vec::new(), guesses: Vec::new(), gaps: Vec::new(), is_whole: true }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it still says all that its author meant.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    pub fn in_source(&self, at: usize) -> usize {
        self.shifts
            .iter()
            .rev()
            .fold(at, |at, &(end, grown)| if at >= end { at.saturating_add_signed(-grown) } else { at })
    }

    /// Gets rid of `error`, which is at `span`. `None` if there is no telling how.
    pub fn mend(&mut self, error: &ron::Error, span: Range<usize>) -> Option<Blame> {
        use ron::Error::*;
        let text = self.text.clone();
        let tree = Outline::of(&text)?;
        // A missing field is noticed at the closing bracket, and the span may start anywhere before that.
        let at =
            if let MissingStructField { .. } = error { span.end.saturating_sub(1).max(span.start) } else { span.start };
        let is_guess = |way: &[&Outline]| {
            way.last().is_some_and(|last| self.guesses.contains(&self.in_source(last.whole().start)))
        };
        // A word that takes values is found wrong only at what follows it.
        let before = tree.way_to(text[..at].trim_end().len().saturating_sub(1));
        let ends_here = before.last().is_some_and(|last| last.span().end <= at);
        let mut way = if ends_here && is_guess(&before) && !matches!(error, ExpectedComma | MissingStructField { .. }) {
            before
        } else {
            tree.way_to(at)
        };
        let mut follows = is_guess(&way);
        let guess = match error {
            NoSuchStructField { expected, found, .. } | NoSuchEnumVariant { expected, found, .. } => {
                nearest_name(found, expected.iter().copied())
                    .filter(|_| text[at..].starts_with(found))
                    .map(|word| (found.len(), word))
            }
            ExpectedComma if way.last()?.whole().start == at => Some((0, ",")),
            _ => None,
        };
        if let Some((length, word)) = guess {
            self.guesses.extend((length > 0).then(|| self.in_source(at)));
            self.text.replace_range(at..at + length, word);
            self.shifts.push((at + word.len(), word.len() as isize - length as isize));
            return Some(Blame::Author);
        }

        if let MissingStructField { .. } = error {
            way.pop_if(|last| !last.is_struct());
            follows = self.gaps.contains(&self.in_source(way.last()?.span().start));
        }
        // A tuple cannot do without one of its values, so it goes as a whole.
        while let [.., outer, inner] = way[..]
            && !outer.can_spare(inner)
        {
            way.pop();
        }
        let [.., outer, inner] = way[..] else { return follows.then_some(Blame::EarlierMend) };
        let Range { start, end } = inner.whole();
        let comma = Tokens::within(&text, end..text.len()).take_if(TokenKind::Comma);
        let end = comma.map_or(end, |comma| comma.span().end);
        self.text.replace_range(start..end, &" ".repeat(end - start));
        self.gaps.push(self.in_source(outer.span().start));
        // A field that the format does not have could not have changed the rest.
        self.is_whole &= matches!(error, NoSuchStructField { .. });
        Some(if follows { Blame::EarlierMend } else { Blame::Author })
    }
}
