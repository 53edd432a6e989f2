//! What is wrong with a description, where, and how to mend it.

/// One step on the way from the top of a description down to a mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    /// The field of this name.
    Field(&'static str),
    /// The entry at this position in a list.
    Index(usize),
    /// The entry of a list whose `name` is this.
    Named(String),
    /// This string, anywhere further down.
    Word(String),
}

/// A fault in a description. A reader of files can follow `path` to a line and column.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}; {fix}")]
#[non_exhaustive]
pub struct Mistake {
    /// What is wrong.
    pub cause: String,
    /// The likely fix.
    pub fix: String,
    /// Where it is, outermost key first.
    pub path: Vec<Key>,
}

impl Mistake {
    /// A mistake with no place yet. The methods below add its place from the inside out.
    pub fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { cause: cause.into(), fix: fix.into(), path: Vec::new() }
    }

    /// Places it at the string `word`.
    pub fn word(self, word: &str) -> Self {
        self.within([Key::Word(word.to_owned())])
    }

    /// Places it inside `field`.
    pub fn field(self, field: &'static str) -> Self {
        self.within([Key::Field(field)])
    }

    /// Places it inside entry `index` of `list`.
    pub fn entry(self, list: &'static str, index: usize) -> Self {
        self.within([Key::Field(list), Key::Index(index)])
    }

    /// Places it inside the entry of `list` that is called `name`.
    pub fn named(self, list: &'static str, name: &str) -> Self {
        self.within([Key::Field(list), Key::Named(name.to_owned())])
    }

    /// Places it inside `keys`.
    pub fn within(mut self, keys: impl IntoIterator<Item = Key>) -> Self {
        self.path.splice(0..0, keys);
        self
    }
}
