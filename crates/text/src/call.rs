//! A word with its arguments, such as `GoTo(within: 2)`, whose form only a plugin knows.

use ironwill_mind::{Key, Mistake};
use ironwill_syntax::{NodeKind, Tree};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::parse::read;

/// It is kept as text until the rules are compiled. Its serde name has the deserializer hand that
/// text over.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename = "$ironwill::Raw")]
pub struct Call(String);

impl Default for Call {
    fn default() -> Self {
        Self::bare_word("Nothing")
    }
}

impl Call {
    pub fn bare_word(word: &str) -> Self {
        Self(word.to_owned())
    }

    /// Its text without layout or comments.
    pub fn canonical(&self) -> String {
        Tree::parse(&self.0).root().canonical()
    }

    pub fn word(&self) -> Result<&str, Mistake> {
        match Tree::parse(&self.0).root().word().len() {
            0 => Err(Mistake::new(
                "expected a word here",
                "write a bare word that the manual gives, without quotes",
            )),
            length => Ok(&self.0[..length]),
        }
    }

    /// What is in its brackets. A word without brackets has no arguments.
    pub fn arguments<T: DeserializeOwned>(&self) -> Result<T, Vec<Mistake>> {
        let word = self.word().map_err(|mistake| vec![mistake])?;
        let tree = Tree::parse(&self.0);
        let mut errors = Vec::new();
        if tree.root().kind() == NodeKind::Word {
            let needs_values = || {
                vec![Mistake::new(
                    format!("{word} needs values"),
                    format!("write {word}(…)"),
                )]
            };
            return read(&Tree::parse("()"), &mut errors).ok_or_else(needs_values);
        }
        // The syntax errors inside it have been reported with those of its file.
        read(&tree, &mut errors)
            .filter(|_| errors.is_empty())
            .ok_or_else(|| {
                errors
                    .into_iter()
                    .map(|error| {
                        Mistake::new(error.cause, error.fix).within([Key::Span(error.span)])
                    })
                    .collect()
            })
    }
}
