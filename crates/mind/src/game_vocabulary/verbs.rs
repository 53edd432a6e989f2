//! Checks the verbs of a rule file against their shape, where their type is not to hand.

use ironwill_syntax::{Bracket, Field, Node, NodeKind, Shape, Tree};

use crate::{Key, Mistake, did_you_mean};

pub(super) fn mistakes(verbs: &Shape, text: &str) -> Vec<Mistake> {
    let tree = Tree::parse(text);
    let actions = tree
        .root()
        .field("actions")
        .into_iter()
        .flat_map(Node::children);
    let of_action = |(index, action): (usize, Node)| {
        let verb = action.field("verb").filter(|verb| !verb.is_none())?;
        let (span, mistake) = check(verbs, verb).err()?;
        let start = verb.span().start;
        let inside = Key::Span(span.start - start..span.end - start);
        Some(
            mistake
                .within([inside])
                .field("verb")
                .entry("actions", index),
        )
    };
    actions.enumerate().filter_map(of_action).collect()
}

/// A mistake, after the bytes of the file that it is about.
type Checked = Result<(), (std::ops::Range<usize>, Mistake)>;

fn check(shape: &Shape, node: Node) -> Checked {
    let expect = |holds: bool, what: &str| {
        let mistake = || Mistake::new(format!("expected {what}"), "write a value of that form");
        holds.then_some(()).ok_or_else(|| (node.span(), mistake()))
    };
    match shape {
        Shape::Optional(_) if node.is_none() => Ok(()),
        Shape::Optional(inner) => check(inner, node),
        Shape::Nothing => expect(node.kind() == NodeKind::Word, "a word without brackets"),
        Shape::Bool => expect(["true", "false"].contains(&node.text()), "true or false"),
        Shape::Integer => expect(
            ron::from_str::<i64>(node.text()).is_ok() || ron::from_str::<u64>(node.text()).is_ok(),
            "a whole number",
        ),
        Shape::Number => expect(ron::from_str::<f64>(node.text()).is_ok(), "a number"),
        Shape::Text => expect(node.kind() == NodeKind::String, "text in double quotes"),
        Shape::List(item) => {
            expect(node.is_in(Bracket::Square), "a list in square brackets")?;
            node.children().try_for_each(|child| check(item, child))
        }
        Shape::Map(key, value) => {
            expect(node.is_in(Bracket::Curly), "a map in curly brackets")?;
            let mut pairs = [key, value].into_iter().cycle().zip(node.children());
            pairs.try_for_each(|(shape, child)| check(shape, child))
        }
        Shape::Tuple(parts) => {
            let fits = node.is_in(Bracket::Round)
                && node.children().count() == parts.len()
                && node.children().all(|child| child.label().is_empty());
            expect(fits, &format!("{}{shape}", node.word()))?;
            let mut pairs = parts.iter().zip(node.children());
            pairs.try_for_each(|(shape, child)| check(shape, child))
        }
        Shape::Struct(_, fields) => {
            let fits = node.is_in(Bracket::Round)
                && node.children().all(|child| !child.label().is_empty());
            expect(fits, &format!("{}{shape}", node.word()))?;
            check_fields(fields, node)
        }
        Shape::Enum(_, variants) => {
            let word = node.word();
            expect(!word.is_empty(), "a word without quotes")?;
            let unknown = || {
                let fix = did_you_mean(word, variants.iter().map(|(own, _)| own.as_str()));
                let start = node.span().start;
                (
                    start..start + word.len(),
                    Mistake::new(format!("unknown word {word:?}"), fix),
                )
            };
            check(shape.variant(word).ok_or_else(unknown)?, node)
        }
        _ => Ok(()),
    }
}

fn check_fields(fields: &[Field], node: Node) -> Checked {
    for child in node.children() {
        let name = child.label();
        let Some(field) = fields.iter().find(|field| field.name == name) else {
            let fix = did_you_mean(name, fields.iter().map(|field| field.name.as_str()));
            return Err((
                child.label_span(),
                Mistake::new(format!("unknown field {name:?}"), fix),
            ));
        };
        if node
            .field(name)
            .is_some_and(|first| first.id() != child.id())
        {
            let cause = format!("the field {name:?} is given twice");
            return Err((child.label_span(), Mistake::new(cause, "keep one")));
        }
        check(&field.shape, child)?;
    }
    let mut missing = fields.iter().filter(|field| field.required);
    match missing.find(|field| node.field(&field.name).is_none()) {
        Some(Field { name, .. }) => {
            let cause = format!("the field {name:?} is missing");
            Err((node.span(), Mistake::new(cause, format!("add {name}: …"))))
        }
        None => Ok(()),
    }
}
