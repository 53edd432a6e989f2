//! The tree, and the ways to move about in it.

use std::ops::Range;

use crate::lexer::{Lexer, Token, TokenKind};
use crate::parser::{Parser, SyntaxError};

/// The values of a text and its syntax errors. The nodes lie in one list, in the order of the text,
/// since a large level has a million of them.
pub struct Tree<'a> {
    pub(crate) text: &'a str,
    pub(crate) nodes: Vec<NodeData>,
    pub(crate) errors: Vec<SyntaxError>,
}

pub(crate) struct NodeData {
    pub kind: NodeKind,
    /// The name of the field that it is the value of. Empty if there is none.
    pub label: Range<u32>,
    pub span: Range<u32>,
    /// The length of the word that it starts with.
    pub word_length: u32,
    pub parent: u32,
    /// The position of the first node that is not inside it.
    pub after: u32,
}

/// What a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// A word with no brackets after it, such as `Hold` or `true`.
    Word,
    /// Text in double quotes.
    String,
    /// A number, or something that starts as one.
    Number,
    /// Values in brackets. Round ones can have a word before them.
    Group(Bracket),
    /// A value that is missing or cannot be read. The tree has an error for it.
    Invalid,
}

/// The brackets of a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    /// A struct or a tuple.
    Round,
    /// A list.
    Square,
    /// A map, in which keys and values alternate.
    Curly,
}

/// Tells a node from the others of its tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId(u32);

/// A value. One that is written `Some(x)` behaves as `x`, except in [`Node::whole`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree<'a>,
    outer: u32,
    inner: u32,
}

impl<'a> Tree<'a> {
    /// The tree of `text`, which must be shorter than 4 GB.
    pub fn parse(text: &'a str) -> Self {
        Parser::parse(text)
    }

    /// The outermost value.
    pub fn root(&self) -> Node<'_> {
        self.node(NodeId(0))
    }

    /// The node whose [id](Node::id) this is.
    pub fn node(&self, NodeId(outer): NodeId) -> Node<'_> {
        let mut inner = outer;
        while self.is_some(inner) {
            inner += 1;
        }
        Node {
            tree: self,
            outer,
            inner,
        }
    }

    /// Every value, in the order of the text.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        let is_own_value = |&index: &u32| index == 0 || !self.is_some(index - 1);
        (0..self.nodes.len() as u32)
            .filter(is_own_value)
            .map(|index| self.node(NodeId(index)))
    }

    /// Its errors, in the order of the text. Those after a [fatal](SyntaxError::is_fatal) one are
    /// left out.
    pub fn errors(&self) -> &[SyntaxError] {
        &self.errors
    }

    /// Whether its shape is sure to be what its author meant.
    pub fn is_intact(&self) -> bool {
        self.errors.iter().all(|error| !error.is_fatal)
    }

    /// The tokens in `part` of the text, with white space and comments.
    pub fn tokens(&self, part: Range<usize>) -> impl Iterator<Item = Token<'a>> + use<'a> {
        Lexer::new(self.text, part)
    }

    /// Whether the text starts with an attribute that turns on this extension of RON.
    pub fn enables(&self, extension: &str) -> bool {
        let mut preamble = self.tokens(0..self.root().span().start);
        preamble.any(|token| token.kind == TokenKind::Attribute && token.text.contains(extension))
    }

    fn data(&self, index: u32) -> &NodeData {
        &self.nodes[index as usize]
    }

    fn word(&self, index: u32) -> &'a str {
        let data = self.data(index);
        &self.text[data.span.start as usize..][..data.word_length as usize]
    }

    /// Whether the node is `Some(…)` round one value.
    fn is_some(&self, index: u32) -> bool {
        let after = self.data(index).after;
        self.word(index) == "Some"
            && after > index + 1
            && self.data(index + 1).after == after
            && self.data(index + 1).label.is_empty()
    }
}

impl<'a> Node<'a> {
    /// What tells it from the other nodes.
    pub fn id(self) -> NodeId {
        NodeId(self.outer)
    }

    /// What it is.
    pub fn kind(self) -> NodeKind {
        self.tree.data(self.inner).kind
    }

    /// Whether it is a group in these brackets.
    pub fn is_in(self, bracket: Bracket) -> bool {
        self.kind() == NodeKind::Group(bracket)
    }

    /// Whether it is the bare word `None`.
    pub fn is_none(self) -> bool {
        self.text() == "None"
    }

    /// Its bytes in the text.
    pub fn span(self) -> Range<usize> {
        widened(&self.tree.data(self.inner).span)
    }

    /// Its bytes in the text, with the name of its field and any `Some(…)`.
    pub fn whole(self) -> Range<usize> {
        let data = self.tree.data(self.outer);
        widened(
            &(if data.label.is_empty() {
                data.span.start
            } else {
                data.label.start
            }..data.span.end),
        )
    }

    /// The value as it is written.
    pub fn text(self) -> &'a str {
        &self.tree.text[self.span()]
    }

    /// The bytes of the name of its field.
    pub fn label_span(self) -> Range<usize> {
        widened(&self.tree.data(self.outer).label)
    }

    /// The name of the field that it is the value of. Empty if there is none.
    pub fn label(self) -> &'a str {
        self.tree.text[self.label_span()].trim_start_matches("r#")
    }

    /// The word that it is, or that stands before its brackets. Empty if there is none.
    pub fn word(self) -> &'a str {
        self.tree.word(self.inner).trim_start_matches("r#")
    }

    /// What it says, if it is a string.
    pub fn string(self) -> Option<String> {
        (self.kind() == NodeKind::String).then(|| ron::from_str(self.text()).ok())?
    }

    /// Its text, without the `.0` of a number that is whole.
    pub fn literal(self) -> &'a str {
        let is_whole = |(whole, fraction): &(&str, &str)| {
            whole.ends_with(|last: char| last.is_ascii_digit())
                && fraction.bytes().all(|digit| digit == b'0')
        };
        let parts = self
            .text()
            .split_once('.')
            .filter(|parts| self.kind() == NodeKind::Number && is_whole(parts));
        parts.map_or(self.text(), |(whole, _)| whole)
    }

    /// The values in its brackets.
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let tree = self.tree;
        let after = tree.data(self.inner).after;
        let inside = move |index: u32| Some(index).filter(|&index| index < after);
        std::iter::successors(inside(self.inner + 1), move |&child| {
            inside(tree.data(child).after)
        })
        .map(|index| tree.node(NodeId(index)))
    }

    /// The value of its field `name`.
    pub fn field(self, name: &str) -> Option<Self> {
        self.children().find(|child| child.label() == name)
    }

    /// The group that it is in.
    pub fn parent(self) -> Option<Self> {
        let mut outer = Some(self.tree.data(self.outer).parent).filter(|_| self.outer > 0)?;
        while outer > 0 && self.tree.is_some(outer - 1) {
            outer -= 1;
        }
        Some(self.tree.node(NodeId(outer)))
    }

    /// The value on one line, without comments, `Some(…)`, `.0` or trailing commas. Two ways to
    /// write a value give the same text.
    pub fn canonical(self) -> String {
        let mut text = String::new();
        self.write_canonical(&mut text);
        text
    }

    fn write_canonical(self, text: &mut String) {
        let NodeKind::Group(bracket) = self.kind() else {
            return text.push_str(self.literal());
        };
        let [open, close] = bracket.pair();
        text.extend([self.word(), open]);
        for (index, child) in self.children().enumerate() {
            if index > 0 {
                text.push_str(if bracket == Bracket::Curly && index % 2 == 1 {
                    ": "
                } else {
                    ", "
                });
            }
            if !child.label().is_empty() {
                text.extend([child.label(), ": "]);
            }
            child.write_canonical(text);
        }
        text.push_str(close);
    }
}

impl Bracket {
    pub(crate) fn of(sign: &str) -> Self {
        match sign {
            "(" | ")" => Self::Round,
            "[" | "]" => Self::Square,
            _ => Self::Curly,
        }
    }

    pub(crate) fn pair(self) -> [&'static str; 2] {
        match self {
            Self::Round => ["(", ")"],
            Self::Square => ["[", "]"],
            Self::Curly => ["{", "}"],
        }
    }
}

fn widened(span: &Range<u32>) -> Range<usize> {
    span.start as usize..span.end as usize
}
