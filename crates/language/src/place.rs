//! Where a value stands in a file: in which fields, in which entry, and in whose rules.

use std::ops::Range;

use ironwill_rules::MindKind;
use ironwill_syntax::{Bracket, Node, NodeKind, Tree};

use crate::FileKind;

/// A value, after all the groups that it is in.
#[derive(Clone)]
pub(crate) struct Place<'a> {
    pub kind: FileKind,
    /// The outermost first, each with its position in its group.
    pub steps: Vec<(Node<'a>, usize)>,
}

impl<'a> Place<'a> {
    /// The innermost value whose text, or whose field's name, holds or ends at the byte `offset`.
    pub fn at(tree: &'a Tree, kind: FileKind, offset: usize) -> Self {
        let inner = |&(node, _): &(Node<'a>, usize)| {
            let children = node.children().zip(0..);
            let mut holding = children
                .filter(|(child, _)| (child.whole().start..=child.whole().end).contains(&offset));
            holding.next()
        };
        let steps = std::iter::successors(Some((tree.root(), 0)), inner).collect();
        Self { kind, steps }
    }

    /// Calls `visit` with the place of every value in `tree`.
    pub fn for_each(tree: &'a Tree, kind: FileKind, visit: &mut impl FnMut(&Self)) {
        Self {
            kind,
            steps: vec![(tree.root(), 0)],
        }
        .descend(visit);
    }

    fn descend(&mut self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        for step in self.node().children().zip(0..) {
            self.steps.push(step);
            self.descend(visit);
            self.steps.pop();
        }
    }

    pub fn node(&self) -> Node<'a> {
        self.steps[self.steps.len() - 1].0
    }

    /// Its position in its group.
    pub fn index(&self) -> usize {
        self.steps[self.steps.len() - 1].1
    }

    pub fn group(&self) -> Option<Node<'a>> {
        Some(self.steps[self.steps.len().checked_sub(2)?].0)
    }

    pub fn is_in(&self, bracket: Bracket) -> bool {
        self.group().is_some_and(|group| group.is_in(bracket))
    }

    /// The place of its group.
    pub fn outer(&self) -> Option<Self> {
        let steps = self.steps[..self.steps.len() - 1].to_vec();
        (!steps.is_empty()).then_some(Self {
            kind: self.kind,
            steps,
        })
    }

    /// The names of the fields that it is in, the outermost first.
    pub fn fields(&self) -> impl DoubleEndedIterator<Item = &'a str> {
        let labels = self.steps.iter().map(|(node, _)| node.label());
        labels.filter(|label| !label.is_empty())
    }

    /// The name of the innermost field that it is in.
    pub fn field(&self) -> &'a str {
        self.fields().next_back().unwrap_or_default()
    }

    /// The steps below the top of the rules that it is in. `None` in the rest of a level.
    fn in_rules(&self) -> Option<&[(Node<'a>, usize)]> {
        let top = match self.kind {
            FileKind::Level => self
                .steps
                .iter()
                .position(|(node, _)| node.label() == "rules")?,
            _ => 0,
        };
        Some(&self.steps[top + 1..])
    }

    /// The entry of the rules that it is in, or else the list.
    pub fn entry(&self) -> Option<Entry<'a>> {
        let steps = self.in_rules()?;
        let first = steps.first()?.0.label();
        let mind = MindKind::ALL
            .into_iter()
            .find(|mind| mind.section() == Some(first));
        let steps = &steps[usize::from(mind.is_some())..];
        let node = |depth: usize| steps.get(depth).map(|&(node, _)| node);
        Some(Entry {
            mind: mind.unwrap_or(MindKind::Unit),
            list: node(0)?.label(),
            node: node(1),
            depth: steps.len().saturating_sub(2),
        })
    }

    /// The name of the team in whose own rules it is.
    pub fn team(&self) -> Option<String> {
        let is_in_team = self.kind == FileKind::Level && self.steps.get(1)?.0.label() == "teams";
        self.steps
            .get(2)
            .filter(|_| is_in_team)?
            .0
            .field("name")?
            .string()
    }
}

/// An entry of a list in some rules.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    /// The mind whose section the list is in.
    pub mind: MindKind,
    pub list: &'a str,
    pub node: Option<Node<'a>>,
    /// How far below the entry the place is: 1 for one of its own fields.
    pub depth: usize,
}

/// The bytes between the quotes of a string.
pub(crate) fn inside_quotes(node: Node) -> Option<Range<usize>> {
    let text = Some(node.text()).filter(|_| node.kind() == NodeKind::String)?;
    let open = text.find('"')? + 1;
    let close = text[open..].rfind('"').map_or(text.len(), |at| open + at);
    Some(node.span().start + open..node.span().start + close)
}

/// The bytes of the word that a value is, or that stands before its brackets.
pub(crate) fn word_span(node: Node) -> Range<usize> {
    let start = node.span().start + node.text().find(node.word()).unwrap_or(0);
    start..start + node.word().len()
}
