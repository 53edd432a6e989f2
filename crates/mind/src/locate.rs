//! Follows a mistake's path through RON text.

use ironwill_syntax::{Node, Tree, line_of};

use crate::{Key, Mistake};

impl Key {
    /// The value inside `node` that this key names.
    #[doc(hidden)]
    pub fn find_in<'a>(&self, node: Node<'a>) -> Option<Node<'a>> {
        let says = |node: Node, word: &str| {
            node.string()
                .is_some_and(|own| own.to_lowercase() == word.to_lowercase())
        };
        match self {
            Self::Field(name) => node.field(name),
            Self::Label(name) => node.field(name),
            Self::Index(index) => node.children().nth(*index),
            Self::Named(name) => node
                .children()
                .filter(|entry| entry.field("name").is_some_and(|own| says(own, name)))
                .last(),
            Self::Word(word) if says(node, word) => Some(node),
            Self::Word(_) => node.children().find_map(|child| self.find_in(child)),
            Self::Span(_) => None,
        }
    }
}

impl Mistake {
    /// The line and column, from 1, to which its path leads in `text`, the RON that the rules were
    /// read from.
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
        let tree = Tree::parse(text);
        let nodes = self.path.iter().scan(tree.root(), |node, key| {
            key.find_in(*node).inspect(|next| *node = *next)
        });
        let inside = match self.path.last() {
            Some(Key::Span(part)) => part.start,
            _ => 0,
        };
        let before = text.get(..nodes.last()?.span().start + inside)?;
        let line = before.rsplit(['\n', '\r']).next()?;
        Some((line_of(text, before.len()), line.chars().count() + 1))
    }
}
