//! Follows a mistake's path through RON text to its line and column.

use std::ops::Range;

use ironwill_mind::{Key, Mistake};
use ron2::ast::{Expr, StructBody, StructField};

use super::normalise::Normal;
use super::{Diagnostic, Diagnostics, Severity, Source};

const MOST_SHOWN: usize = 200;

/// Finds mistakes in layers of rules. The last layer that holds the whole path gets the blame.
pub(crate) struct Locator<'a> {
    /// Each source, with the fields that lead to the top of its layer.
    layers: Vec<(&'a Source, &'static [&'static str])>,
}

impl<'a> Locator<'a> {
    pub fn new(layers: Vec<(&'a Source, &'static [&'static str])>) -> Self {
        Self { layers }
    }

    pub fn place(&self, severity: Severity, mut mistakes: Vec<Mistake>) -> Diagnostics {
        if mistakes.is_empty() {
            return Diagnostics::default();
        }
        mistakes.dedup();
        let texts: Vec<String> = self.layers.iter().map(|(source, _)| Normal::scan(source).0.text).collect();
        let trees: Vec<Option<Expr>> = texts.iter().map(|text| ron2::ast::parse_document(text).ok()?.value).collect();
        let place = |mistake: &Mistake| {
            let candidates = self.layers.iter().zip(&trees).map(|(&(source, top), tree)| {
                let top = tree.as_ref().and_then(|tree| top.iter().try_fold(tree, |expr, name| field(expr, name)));
                (source, top.map_or((0, 0..0), |top| follow(top, &mistake.path, source)))
            });
            let (source, (_, span)) = candidates.max_by_key(|(_, (depth, _))| *depth)?;
            Some(Diagnostic::at(severity, source, span, mistake.cause.clone(), mistake.fix.clone()))
        };
        let mut placed: Vec<Diagnostic> = mistakes.iter().take(MOST_SHOWN).filter_map(place).collect();
        if let (Some((source, _)), more @ 1..) = (self.layers.last(), mistakes.len().saturating_sub(MOST_SHOWN)) {
            let mut rest = Diagnostic::of_file(source.name(), format!("{more} more are not shown"), "mend these first");
            rest.severity = severity;
            placed.push(rest);
        }
        placed.into()
    }
}

/// How many keys of `path` can be followed from `top`, and the text that they lead to.
fn follow(top: &Expr, path: &[Key], source: &Source) -> (usize, Range<usize>) {
    let (mut expr, mut depth) = (top, 0);
    for key in path {
        let next = match (key, expr) {
            // An index into a string is a character of a map's row.
            (Key::Index(index), Expr::String(_)) => {
                let inside = span(expr).start + 1;
                let letter = source.text()[inside..].char_indices().nth(*index);
                return (
                    depth + 1,
                    letter.map_or(span(expr), |(at, letter)| inside + at..inside + at + letter.len_utf8()),
                );
            }
            (key, _) => step(expr, key),
        };
        let Some(next) = next else { break };
        (expr, depth) = (next, depth + 1);
    }
    (depth, span(expr))
}

pub(super) fn step<'e, 's>(expr: &'e Expr<'s>, key: &Key) -> Option<&'e Expr<'s>> {
    match key {
        Key::Field(name) => field(expr, name),
        Key::Index(index) => children(expr).nth(*index),
        Key::Named(name) => {
            children(expr).filter(|entry| field(entry, "name").is_some_and(|own| is_word(own, name))).last()
        }
        Key::Word(word) => find_word(expr, word),
    }
}

pub(super) fn span(expr: &Expr) -> Range<usize> {
    expr.span().start_offset..expr.span().end_offset
}

fn is_word(expr: &Expr, word: &str) -> bool {
    matches!(expr, Expr::String(string) if string.value.to_lowercase() == word.to_lowercase())
}

fn find_word<'e, 's>(expr: &'e Expr<'s>, word: &str) -> Option<&'e Expr<'s>> {
    if is_word(expr, word) { Some(expr) } else { children(expr).find_map(|child| find_word(child, word)) }
}

fn fields<'e, 's>(expr: &'e Expr<'s>) -> &'e [StructField<'s>] {
    match expr {
        Expr::AnonStruct(anonymous) => &anonymous.fields,
        Expr::Struct(named) => match &named.body {
            Some(StructBody::Fields(body)) => &body.fields,
            _ => &[],
        },
        _ => &[],
    }
}

fn field<'e, 's>(expr: &'e Expr<'s>, name: &str) -> Option<&'e Expr<'s>> {
    fields(expr).iter().find(|field| field.name.name == name).map(|field| &field.value)
}

pub(super) fn children<'e, 's>(expr: &'e Expr<'s>) -> Box<dyn Iterator<Item = &'e Expr<'s>> + 'e> {
    match expr {
        Expr::Seq(list) => Box::new(list.items.iter().map(|item| &item.expr)),
        Expr::Map(map) => Box::new(map.entries.iter().flat_map(|entry| [&entry.key, &entry.value])),
        Expr::Tuple(tuple) => Box::new(tuple.elements.iter().map(|element| &element.expr)),
        Expr::Struct(named) if let Some(StructBody::Tuple(tuple)) = &named.body => {
            Box::new(tuple.elements.iter().map(|element| &element.expr))
        }
        _ => Box::new(fields(expr).iter().map(|field| &field.value)),
    }
}
