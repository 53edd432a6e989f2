//! The numbers in a rule file, each by its path, such as `goals.attack.weight`.

use std::ops::Range;

use ironwill_syntax::{Bracket, Node, Tree};

use super::EntryId;
use crate::{Mistake, did_you_mean};

/// The path and the value of every number that is written in `text`.
///
/// ```
/// use ironwill_mind::editing::{numbers, with_number};
///
/// let text = r#"(goals: [(name: "eat", factors: [("hunger", Linear(0, 1))])])"#;
/// assert_eq!(numbers(text)[1], ("goals.eat.factors.hunger.2".to_owned(), 1.0));
/// assert!(with_number(text, "goals.eat.weight", 0.5)?.contains("weight: 0.5"));
/// # Ok::<(), ironwill_mind::Mistake>(())
/// ```
pub fn numbers(text: &str) -> Vec<(String, f64)> {
    let read = |(path, span): (String, Range<usize>)| Some((path, text[span].parse().ok()?));
    spans(text).into_iter().filter_map(read).collect()
}

/// `text` with `value` at `path`. That can also be a field that an entry leaves at its default.
pub fn with_number(text: &str, path: &str, value: f64) -> Result<String, Mistake> {
    let spans = spans(text);
    let wanted = path.to_lowercase();
    if let Some((_, span)) = spans.iter().find(|(own, _)| own.to_lowercase() == wanted) {
        return Ok(format!(
            "{}{value}{}",
            &text[..span.start],
            &text[span.end..]
        ));
    }
    with_new_field(text, path, value).ok_or_else(|| {
        let fix = did_you_mean(path, spans.iter().map(|(own, _)| own.as_str()));
        Mistake::new(format!("no number in the rules is called {path:?}"), fix)
    })
}

fn with_new_field(text: &str, path: &str, value: f64) -> Option<String> {
    let (list, rest) = path.split_once('.')?;
    let (name, field) = rest.rsplit_once('.')?;
    let entry = EntryId::new(None, list, name);
    let tree = Tree::parse(text);
    let written = entry
        .keys()
        .iter()
        .try_fold(tree.root(), |node, key| key.find_in(node))?;
    if written.field(field).is_some() {
        return None;
    }
    entry.set(field, value.to_string()).apply(text)
}

fn spans(text: &str) -> Vec<(String, Range<usize>)> {
    let mut found = Vec::new();
    for list in Tree::parse(text).root().children() {
        find_numbers(list, list.label().to_owned(), &mut found);
    }
    number_repeats(found.iter_mut().map(|(path, _)| path));
    found
}

/// Ends paths that are the same with `.1`, `.2` and so on.
#[doc(hidden)]
pub fn number_repeats<'a>(paths: impl Iterator<Item = &'a mut String>) {
    let paths = Vec::from_iter(paths);
    let plain = Vec::from_iter(paths.iter().map(|path| path.to_string()));
    for (at, path) in paths.into_iter().enumerate() {
        let namesakes = |among: &[String]| among.iter().filter(|own| **own == plain[at]).count();
        if namesakes(&plain) > 1 {
            *path += &format!(".{}", namesakes(&plain[..=at]));
        }
    }
}

/// The path of a number has the names on the way to it: of fields, of keys, and the text that a
/// tuple starts with.
#[doc(hidden)]
pub fn find_numbers(value: Node, path: String, found: &mut Vec<(String, Range<usize>)>) {
    if value.text().parse::<f64>().is_ok_and(f64::is_finite) {
        return found.push((path, value.span()));
    }
    let children = Vec::from_iter(value.children());
    let first = children
        .first()
        .copied()
        .filter(|first| first.label().is_empty() && value.is_in(Bracket::Round));
    let title = value.field("name").or(first).and_then(Node::string);
    for (index, &child) in children.iter().enumerate() {
        let key = (value.is_in(Bracket::Curly) && index % 2 == 1)
            .then(|| children[index - 1].string())
            .flatten();
        let names = [title.as_deref(), key.as_deref(), Some(child.label())]
            .into_iter()
            .flatten()
            .filter(|name| !name.is_empty());
        find_numbers(
            child,
            names.fold(path.clone(), |path, name| format!("{path}.{name}")),
            found,
        );
    }
}
