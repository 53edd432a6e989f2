//! Guesses where a bracket is missing, in a text whose brackets do not match.

use std::ops::Range;

use crate::tree::{NodeData, Tree};

/// The first value that does not look as if it belongs in its group: the position of that group's bracket, and the
/// start of the value. Either it has a field's name where the group's first value has none, or the other way round,
/// or it starts a line that is indented no further than the group's.
pub(crate) fn first_misplaced(tree: &Tree) -> Option<(usize, Range<usize>)> {
    let text = tree.text;
    let lines = Vec::from_iter(text.split_inclusive('\n').scan(0, |end, line| {
        let start = std::mem::replace(end, *end + line.len());
        Some((start, line.len() - line.trim_start().len()))
    }));
    let line_at = |at: usize| lines[lines.partition_point(|&(start, _)| start <= at) - 1];
    let start_of = |node: &NodeData| if node.label.is_empty() { node.span.start } else { node.label.start } as usize;

    tree.nodes.iter().skip(1).find_map(|node| {
        let group = &tree.nodes[node.parent as usize];
        let first = &tree.nodes[node.parent as usize + 1];
        let start = start_of(node);
        let (line_start, indent) = line_at(start);
        let is_outdented = line_start + indent == start
            && (1..=line_at(group.span.start as usize).1).contains(&indent);
        if !is_outdented && node.label.is_empty() == first.label.is_empty() {
            return None;
        }
        let after_word = (group.span.start + group.word_length) as usize;
        let bracket = tree
            .tokens(after_word..text.len())
            .find(|token| token.kind == crate::TokenKind::Open)?;
        Some((bracket.start, tree.tokens(start..text.len()).next()?.span()))
    })
}
