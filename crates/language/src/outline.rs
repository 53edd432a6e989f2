//! The lists and the named entries of a file, as a tree.

use std::ops::Range;

use ironwill_syntax::{Bracket, Node};

use crate::File;

/// A field that holds entries, or one of them.
#[derive(Debug)]
pub struct Heading {
    pub title: String,
    /// What its `about` says.
    pub detail: Option<String>,
    pub is_entry: bool,
    /// The bytes of all of it, and of its title.
    pub span: Range<usize>,
    pub title_span: Range<usize>,
    pub children: Vec<Heading>,
}

pub fn outline(file: &File) -> Vec<Heading> {
    let tree = file.tree();
    tree.root()
        .children()
        .filter(|field| !field.label().is_empty())
        .map(of_field)
        .collect()
}

fn of_field(field: Node) -> Heading {
    Heading {
        title: field.label().to_owned(),
        detail: None,
        is_entry: false,
        span: field.whole(),
        title_span: field.label_span(),
        children: below(field),
    }
}

/// The named entries of a list, or else the fields that lead to some.
fn below(node: Node) -> Vec<Heading> {
    if node.is_in(Bracket::Square) {
        return node.children().filter_map(of_entry).collect();
    }
    let fields = node.children().filter(|field| !field.label().is_empty());
    fields
        .map(of_field)
        .filter(|field| !field.children.is_empty())
        .collect()
}

fn of_entry(entry: Node) -> Option<Heading> {
    let name = entry.field("name")?;
    Some(Heading {
        title: name.string().filter(|name| !name.trim().is_empty())?,
        detail: entry.field("about").and_then(Node::string),
        is_entry: true,
        span: entry.whole(),
        title_span: name.span(),
        children: below(entry),
    })
}
