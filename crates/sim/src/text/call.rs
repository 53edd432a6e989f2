//! A word with its arguments, such as `GoTo(within: 2)`, whose form only a plugin knows.

use ironwill_mind::{Key, Mistake};
use ron::value::RawValue;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::parse::read_past_slips;
use super::tokens::{TokenKind, Tokens};

/// It is kept as text until the rules are compiled.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Call(Box<RawValue>);

impl Default for Call {
    fn default() -> Self {
        Self::word_alone("Nothing")
    }
}

impl Call {
    pub fn word_alone(word: &'static str) -> Self {
        Self(RawValue::from_boxed_ron(word.into()).expect("a bare word"))
    }

    pub fn text(&self) -> &str {
        let text = self.0.get_ron();
        let start = Tokens::of(text).next().map_or(0, |first| first.start);
        text[start..].trim_end()
    }

    pub fn word(&self) -> Result<&str, Mistake> {
        let word = Tokens::of(self.text()).take_if(TokenKind::Word).map(|token| token.text);
        word.ok_or_else(|| {
            Mistake::new("expected a word here", "write a bare word that the manual gives, without quotes")
        })
    }

    /// What is in its brackets. A word without brackets has no arguments.
    pub fn arguments<T: DeserializeOwned>(&self) -> Result<T, Vec<Mistake>> {
        let word = self.word().map_err(|mistake| vec![mistake])?;
        let rest = &self.text()[word.len()..];
        let has_brackets = Tokens::of(rest).next().is_some();
        let (value, slips) = read_past_slips(if has_brackets { rest } else { "()" }.to_owned());
        if let Some(value) = value.filter(|_| slips.is_empty()) {
            return Ok(value);
        }
        if !has_brackets {
            return Err(vec![Mistake::new(format!("{word} needs values"), format!("write {word}(…)"))]);
        }
        let mistakes = slips.into_iter().map(|slip| {
            let span = word.len() + slip.span.start..word.len() + slip.span.end;
            Mistake::new(slip.cause, slip.fix).within([Key::Span(span)])
        });
        Err(mistakes.collect())
    }

    /// All of it as one value, if it is one of `T`'s.
    pub fn parse<T: DeserializeOwned>(&self) -> Option<T> {
        let read = |text: &str| super::parse::options().from_str(text).ok();
        // Brackets that hold nothing can be left out or put in.
        read(self.text()).or_else(|| read(&format!("{}()", self.word().ok()?))).or_else(|| read(self.word().ok()?))
    }
}
