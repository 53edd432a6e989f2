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
        let (span, mistake) = check_given(verbs, verb).err()?;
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
    let is_in_some = node.whole().end != node.span().end;
    if is_in_some && !matches!(shape, Shape::Optional(_) | Shape::Any | Shape::Recursive(_)) {
        return Err((
            node.span(),
            Mistake::new("this value is not optional", "leave out the Some"),
        ));
    }
    check_given(shape, node)
}

fn check_given(shape: &Shape, node: Node) -> Checked {
    let expect = |holds: bool, what: &str| {
        let mistake = || Mistake::new(format!("expected {what}"), "write a value of that form");
        holds.then_some(()).ok_or_else(|| (node.span(), mistake()))
    };
    match shape {
        Shape::Optional(_) if node.is_none() => Ok(()),
        Shape::Optional(inner) => check_given(inner, node),
        Shape::Nothing => expect(node.kind() == NodeKind::Word, "a word without brackets"),
        Shape::Bool => expect(["true", "false"].contains(&node.text()), "true or false"),
        &Shape::Integer { signed, bits } => {
            let count = 1_i128 << bits.min(64);
            let least = if signed { -count / 2 } else { 0 };
            let most = least + count - 1;
            let value = number(node).filter(|_| !node.text().contains('.'));
            let fits = value.is_some_and(|value| (least as f64..=most as f64).contains(&value));
            expect(fits, &format!("a whole number from {least} to {most}"))
        }
        Shape::Number => expect(number(node).is_some(), "a number"),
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

fn number(node: Node) -> Option<f64> {
    match ron::from_str(node.text()) {
        Ok(ron::Value::Number(number)) => Some(number.into_f64()),
        _ => None,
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
