//! What the word under the cursor means.

use std::ops::Range;

use ironwill_syntax::Shape;

use crate::completion::{signature, sketch};
use crate::place::{Place, word_span};
use crate::scope::written;
use crate::{File, List, Name, Scope};

#[derive(Debug)]
pub struct Hover {
    /// The bytes that it is about.
    pub span: Range<usize>,
    /// How it is written, or what it is.
    pub title: String,
    /// What it means. It can be empty.
    pub sentence: String,
    /// The entry or the field whose merged value belongs with it.
    pub rule: Option<RulePath>,
}

/// A part of the merged rules.
#[derive(Debug, PartialEq, Eq)]
pub struct RulePath {
    /// Such as `kinds.attacker.speed`.
    pub path: String,
    /// The team whose own rules the cursor is in.
    pub team: Option<String>,
}

impl Scope<'_> {
    pub fn hover(&self, file: &File, offset: usize) -> Option<Hover> {
        let tree = file.tree();
        let place = Place::at(&tree, file.kind, offset);
        let node = place.node();
        if node.label_span().contains(&offset) {
            return self.of_field(&place);
        }
        self.of_measure(&place, offset)
            .or_else(|| self.of_name(&place, file, offset))
            .or_else(|| {
                self.of_word(&place)
                    .filter(|word| word.span.contains(&offset))
            })
            .or_else(|| {
                // A number or a text stands for its field.
                let is_plain = node.children().next().is_none() && node.span().contains(&offset);
                Some(Hover {
                    span: node.span(),
                    ..self.of_field(&place).filter(|_| is_plain)?
                })
            })
    }

    fn of_field(&self, place: &Place) -> Option<Hover> {
        let (node, group) = (place.node(), self.language.shapes(place).group?);
        let field = node.label();
        // The fields of a word such as `Maintain` are described with that word.
        let of_word = || Some(self.of_word(&place.outer()?)?.sentence);
        let sentence = self
            .language
            .sentence(group, field)
            .map(str::to_owned)
            .or_else(of_word);
        Some(Hover {
            span: node.label_span(),
            title: format!("{field}: {}", sketch(group.field(field)?)),
            sentence: sentence.unwrap_or_default(),
            rule: path_of_field(place).map(|path| RulePath {
                path,
                team: place.team(),
            }),
        })
    }

    fn of_word(&self, place: &Place) -> Option<Hover> {
        let (node, shape) = (place.node(), self.language.shapes(place).value?);
        let values: &Shape = shape.variant(node.word())?;
        Some(Hover {
            span: word_span(node),
            title: signature(node.word(), values),
            sentence: self
                .language
                .sentence(shape, node.word())
                .unwrap_or_default()
                .to_owned(),
            rule: None,
        })
    }

    fn of_measure(&self, place: &Place, offset: usize) -> Option<Hover> {
        let (text, inside) = written(place.node());
        let uses = self.measures_in(text, &place.role()?);
        let found = uses.into_iter().find(|found| {
            offset
                .checked_sub(inside.start)
                .is_some_and(|at| found.span.contains(&at))
        })?;
        let own = self.occurrences_in(place);
        // A variable, a derived measure and a fact are names, and have their entries.
        if found.pattern.text == "{}" || own.iter().any(|own| own.name.list.field == "facts") {
            return None;
        }
        let subject = found
            .subject
            .as_ref()
            .map_or("", |(_, span)| &text[span.clone()]);
        let is_on_subject =
            |(_, span): &&(Name, Range<usize>)| span.contains(&(offset - inside.start));
        Some(Hover {
            title: format!("measure {:?}", &text[found.span.clone()]),
            sentence: found.pattern.sentence.replace("{}", subject),
            rule: found
                .subject
                .as_ref()
                .filter(is_on_subject)
                .and_then(|(name, _)| entry_path(name, place)),
            span: inside.start + found.span.start..inside.start + found.span.end,
        })
    }

    fn of_name(&self, place: &Place, file: &File, offset: usize) -> Option<Hover> {
        let found = self.occurrence_at(file, offset)?;
        let given = self.language.given.get(&found.name);
        Some(Hover {
            title: format!(
                "{} {:?}",
                found.name.list.noun(),
                &file.source.text()[found.span.clone()]
            ),
            sentence: given
                .map(|(_, sentence)| sentence.clone())
                .unwrap_or_default(),
            rule: entry_path(&found.name, place),
            span: found.span,
        })
    }
}

fn entry_path(name: &Name, place: &Place) -> Option<RulePath> {
    let List { field, section } = name.list;
    let path = Vec::from_iter(section.into_iter().chain([field, &name.key])).join(".");
    Some(RulePath {
        path,
        team: place.team(),
    })
}

/// The path of the field at `place`, if it is one of an entry's own or of `tuning`.
fn path_of_field(place: &Place) -> Option<String> {
    let (entry, field) = (place.entry()?, place.node().label());
    if entry.list == "tuning" {
        return entry.node.map(|_| format!("tuning.{field}"));
    }
    let name = entry
        .node
        .filter(|_| entry.depth == 1)?
        .field("name")?
        .string()?;
    let field = Some(field).filter(|&field| field != "name");
    let field = field.map(|field| {
        field
            .trim_start_matches("add_")
            .trim_start_matches("remove_")
    });
    let parts = entry
        .mind
        .section()
        .into_iter()
        .chain([entry.list, &name])
        .chain(field);
    Some(Vec::from_iter(parts).join("."))
}
