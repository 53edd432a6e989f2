//! What is wrong with a description, where, and how to fix it.

use std::fmt;

/// One step on the way from the top of a description down to a mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Key {
    /// The field of this name.
    Field(&'static str),
    /// The entry at this position in a list.
    Index(usize),
    /// The entry of a list whose `name` is this.
    Named(String),
    /// This string, anywhere further down.
    Word(String),
    /// These bytes of the value's text, counted from its start.
    Span(std::ops::Range<usize>),
    /// As `Field`, for a name that is known only at run time.
    Label(String),
}

impl Key {
    /// The name of the field that it stands for, if it is one.
    pub fn field_name(&self) -> Option<&str> {
        match self {
            Self::Field(name) => Some(name),
            Self::Label(name) => Some(name),
            _ => None,
        }
    }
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
    /// Where the mistake is, outermost key first.
    pub path: Vec<Key>,
}

impl Mistake {
    /// A mistake with no place yet. The methods below add its place from the inside out.
    pub fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            fix: fix.into(),
            path: Vec::new(),
        }
    }

    /// Places the mistake at the string `word`.
    pub fn word(self, word: &str) -> Self {
        self.within([Key::Word(word.to_owned())])
    }

    /// Places the mistake inside `field`.
    pub fn field(self, field: &'static str) -> Self {
        self.within([Key::Field(field)])
    }

    /// Places the mistake inside entry `index` of `list`.
    pub fn entry(self, list: &'static str, index: usize) -> Self {
        self.within([Key::Field(list), Key::Index(index)])
    }

    /// Places the mistake inside the entry of `list` that is called `name`.
    pub fn named(self, list: &'static str, name: &str) -> Self {
        self.within([Key::Field(list), Key::Named(name.to_owned())])
    }

    /// Places the mistake inside `keys`.
    pub fn within(mut self, keys: impl IntoIterator<Item = Key>) -> Self {
        self.path.splice(0..0, keys);
        self
    }
}

/// All that is wrong with a description. It prints one mistake a line, each with its place.
///
/// ```
/// use ironwill_mind::{Curve, GoalSpec, Rules, RulesSpec, Vocabulary};
///
/// let spec = RulesSpec::<()>::default().goal(GoalSpec::new("eat").factor("hungr", Curve::Step(1.0)));
/// let mistakes = Rules::new(&spec, Vocabulary::of_measures(["hunger"])).unwrap_err();
/// assert!(mistakes.to_string().contains(r#"goals["eat"].factors[0]: unknown measure "hungr"; did you mean "hunger"?"#), "{mistakes}");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Mistakes(pub Vec<Mistake>);

impl fmt::Display for Mistakes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.iter().map(with_path).collect::<Vec<_>>().join("\n"))
    }
}

/// `mistake` as one line, after its path if it has one.
fn with_path(mistake: &Mistake) -> String {
    let keys = mistake.path.iter().map(|key| match key {
        Key::Field(name) => format!(".{name}"),
        Key::Label(name) => format!(".{name}"),
        Key::Index(index) => format!("[{index}]"),
        Key::Named(name) => format!("[{name:?}]"),
        Key::Word(_) | Key::Span(_) => String::new(),
    });
    match keys.collect::<String>().trim_start_matches('.') {
        "" => mistake.to_string(),
        place => format!("{place}: {mistake}"),
    }
}

/// The same as `Display`, since this is what `unwrap` and `main` show.
impl fmt::Debug for Mistakes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Mistakes {}

impl std::ops::Deref for Mistakes {
    type Target = [Mistake];

    fn deref(&self) -> &[Mistake] {
        &self.0
    }
}

impl IntoIterator for Mistakes {
    type Item = Mistake;
    type IntoIter = std::vec::IntoIter<Mistake>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// Refuses a value that is outside `range`.
pub fn in_range<T: PartialOrd + fmt::Display>(
    value: T,
    range: std::ops::RangeInclusive<T>,
) -> Result<T, Mistake> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(Mistake::new(
        format!("{value} is out of range"),
        format!("use {} to {}", range.start(), range.end()),
    ))
}

/// Refuses a list that holds more than `most`.
pub fn at_most(most: usize, count: usize, noun: &str) -> Result<(), Mistake> {
    if count > most {
        Err(Mistake::new(
            format!("there are more than {most} {noun}"),
            "use fewer",
        ))
    } else {
        Ok(())
    }
}
