//! Verbs as a file words them. Their type is the game's, which cannot be compared or asked for its fields.

use std::sync::Arc;

use ironwill_mind::text::outline::Outline;
use ironwill_mind::text::tokens::{TokenKind, Tokens};
use ironwill_mind::{ActionSpec, Mistake, RulesSpec, inherit};

use crate::Verbs;

/// A value that no field of a verb would take.
const NONSENSE: &str = "Nonsense((), [()])";

/// The text of one action's verb, without its layout and comments. It is empty for rules that were made in code.
#[derive(Clone)]
pub(crate) struct Wording(Arc<str>);

impl Wording {
    /// One for each action of `spec`, which was read from `text`.
    pub fn of_each_action<V: Clone>(spec: &RulesSpec<V>, text: &str) -> Vec<Self> {
        let written = verbs_in(spec, text);
        let worded = |(index, action): (usize, &ActionSpec<V>)| {
            action.clone().map_verb(|_| written.get(index).and_then(Option::as_ref).map(words).unwrap_or_default())
        };
        let actions: Vec<ActionSpec<String>> = spec.actions.iter().enumerate().map(worded).collect();
        let actions = inherit("actions", &actions, |action| (&mut action.name, &mut action.like), drop);
        actions.into_iter().map(|action| Self(action.verb.unwrap_or_default().into())).collect()
    }

    /// Whether both are known to give the same verb.
    pub fn is_surely(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || !self.0.is_empty() && self.0 == other.0
    }
}

fn words(verb: &Outline) -> String {
    let tokens = Tokens::of(verb.text).filter(|token| token.kind != TokenKind::Comma);
    tokens.map(|token| token.text).collect::<Vec<_>>().join(" ")
}

/// By action, or empty if `text` does not show them.
fn verbs_in<'a, V>(spec: &RulesSpec<V>, text: &'a str) -> Vec<Option<Outline<'a>>> {
    let field = |value: Outline<'a>, name| value.children.into_iter().find(|child| child.field == name);
    let actions = Outline::of(text.trim_start_matches('\u{feff}')).and_then(|rules| field(rules, "actions"));
    let actions = actions.map(|list| list.children).filter(|actions| actions.len() == spec.actions.len());
    actions.into_iter().flatten().map(|action| field(action, "verb")).collect()
}

/// A warning for each field that a verb is given and does not have. Serde passes those over, whatever they hold.
pub(crate) fn unread_fields<V: Verbs>(spec: &RulesSpec<V>, text: &str) -> Vec<Mistake> {
    let mut warnings = Vec::new();
    for (index, verb) in verbs_in(spec, text).iter().enumerate() {
        let Some(verb) = verb else { continue };
        let mut parts: Vec<&Outline> = verb.children.iter().collect();
        while let Some(part) = parts.pop() {
            if !part.field.is_empty() && takes_nonsense::<V>(verb, part) {
                let cause = format!("the verb has no field {:?}, so that does nothing", part.field);
                warnings.push(Mistake::new(cause, "check its spelling").field("verb").entry("actions", index));
            } else {
                parts.extend(&part.children);
            }
        }
    }
    warnings
}

fn takes_nonsense<V: Verbs>(verb: &Outline, part: &Outline) -> bool {
    let start = part.span().start - verb.span().start;
    let (before, after) = (&verb.text[..start], &verb.text[start + part.text.len()..]);
    RulesSpec::<V>::from_ron(&format!(r#"(actions: [(name: "", verb: {before}{NONSENSE}{after})])"#)).is_ok()
}
