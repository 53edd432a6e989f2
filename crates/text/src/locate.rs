//! Follows a mistake's path through RON text to its line and column.

use std::ops::Range;

use ironwill_mind::{Key, Mistake};
use ironwill_syntax::{Node, NodeKind};

use crate::{Diagnostic, Diagnostics, Severity, Source};

const MAX_SHOWN: usize = 200;

/// Finds mistakes in layers of rules. The last layer that holds the whole path gets the blame.
pub struct Locator<'a> {
    /// Each source, with the keys that lead to the top of its layer.
    layers: Vec<(&'a Source, &'a [Key])>,
}

impl<'a> Locator<'a> {
    pub fn new(layers: Vec<(&'a Source, &'a [Key])>) -> Self {
        Self { layers }
    }

    pub fn place(&self, severity: Severity, mut mistakes: Vec<Mistake>) -> Diagnostics {
        if mistakes.is_empty() {
            return Diagnostics::default();
        }
        mistakes.dedup();
        let trees = Vec::from_iter(self.layers.iter().map(|(source, _)| source.tree()));
        let place = |mistake: &Mistake| {
            let candidates = self
                .layers
                .iter()
                .zip(&trees)
                .map(|(&(source, top), tree)| {
                    let top = find_value(tree.root(), top);
                    (
                        source,
                        top.map_or((0, 0..0), |top| follow(top, &mistake.path, source)),
                    )
                });
            let (source, (_, span)) = candidates.max_by_key(|(_, (depth, _))| *depth)?;
            Some(Diagnostic::at(
                severity,
                source,
                span,
                mistake.cause.clone(),
                mistake.fix.clone(),
            ))
        };
        let mut placed: Vec<Diagnostic> =
            mistakes.iter().take(MAX_SHOWN).filter_map(place).collect();
        if let (Some((source, _)), more @ 1..) =
            (self.layers.last(), mistakes.len().saturating_sub(MAX_SHOWN))
        {
            let mut rest = Diagnostic::of_file(
                source.name(),
                format!("at least {more} more are not shown"),
                "mend these first",
            );
            rest.severity = severity;
            placed.push(rest);
        }
        placed.into()
    }
}

/// The value to which all of `path` leads from `top`.
pub fn find_value<'a>(top: Node<'a>, path: &[Key]) -> Option<Node<'a>> {
    path.iter().try_fold(top, |node, key| key.find_in(node))
}

/// How many keys of `path` can be followed from `top`, and the text that they lead to.
fn follow(top: Node, path: &[Key], source: &Source) -> (usize, Range<usize>) {
    let mut value = top;
    for (depth, key) in path.iter().enumerate() {
        if let Key::Span(part) = key {
            let whole = value.span();
            let place = |offset: usize| (whole.start + offset).min(whole.end);
            return (depth + 1, place(part.start)..place(part.end));
        }
        // An index into a string is a character of a map's row.
        if let (Key::Index(index), NodeKind::String) = (key, value.kind()) {
            let inside = value.span().start
                + source.text()[value.span()]
                    .find('"')
                    .map_or(0, |quote| quote + 1);
            let letter = source.text()[inside..].char_indices().nth(*index);
            return (
                depth + 1,
                letter.map_or(value.span(), |(at, letter)| {
                    inside + at..inside + at + letter.len_utf8()
                }),
            );
        }
        let Some(next) = key.find_in(value) else {
            return (depth, value.span());
        };
        value = next;
    }
    (path.len(), value.span())
}
