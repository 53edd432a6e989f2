//! Verbs as a file words them. Their type is the game's, which cannot be compared or asked for its
//! fields.

use std::sync::Arc;

use ironwill_mind::{ActionSpec, Mistake, RulesSpec, inherit};
use ironwill_syntax::{Node, Tree};

use crate::Verbs;

/// A value that no field of a verb would take.
const NONSENSE: &str = "Nonsense((), [()])";

/// The text of one action's verb, without its layout and comments. It is empty for rules that were
/// made in code.
#[derive(Clone)]
pub(crate) struct Wording(Arc<str>);

impl Wording {
    /// One for each action of `spec`, which was read from `text`.
    pub fn of_each_action<V: Clone>(spec: &RulesSpec<V>, text: &str) -> Vec<Self> {
        let tree = Tree::parse(text);
        let written = verbs_in(spec, &tree);
        let worded = |(index, action): (usize, &ActionSpec<V>)| {
            action.clone().map_verb(|_| {
                written
                    .get(index)
                    .copied()
                    .flatten()
                    .map(Node::canonical)
                    .unwrap_or_default()
            })
        };
        let actions: Vec<ActionSpec<String>> =
            spec.actions.iter().enumerate().map(worded).collect();
        let actions = inherit(
            "actions",
            &actions,
            |action| (&mut action.name, &mut action.like),
            drop,
        );
        actions
            .into_iter()
            .map(|action| Self(action.verb.unwrap_or_default().into()))
            .collect()
    }

    /// Whether both are known to give the same verb.
    pub fn is_surely(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || !self.0.is_empty() && self.0 == other.0
    }
}

/// The verb of each action. Empty if the text does not show them.
fn verbs_in<'a, V>(spec: &RulesSpec<V>, tree: &'a Tree) -> Vec<Option<Node<'a>>> {
    let actions = tree
        .root()
        .field("actions")
        .filter(|list| list.children().count() == spec.actions.len());
    actions
        .into_iter()
        .flat_map(Node::children)
        .map(|action| action.field("verb"))
        .collect()
}

/// A warning for each field that a verb is given and does not have. Serde passes those over,
/// whatever they hold.
pub(crate) fn unread_fields<V: Verbs>(spec: &RulesSpec<V>, text: &str) -> Vec<Mistake> {
    let mut warnings = Vec::new();
    let tree = Tree::parse(text);
    for (index, verb) in verbs_in(spec, &tree).into_iter().enumerate() {
        let Some(verb) = verb else { continue };
        let mut parts = Vec::from_iter(verb.children());
        while let Some(part) = parts.pop() {
            if !part.label().is_empty() && takes_nonsense::<V>(verb, part) {
                let cause = format!(
                    "the verb has no field {:?}, so that does nothing",
                    part.label()
                );
                warnings.push(
                    Mistake::new(cause, "check its spelling")
                        .field("verb")
                        .entry("actions", index),
                );
            } else {
                parts.extend(part.children());
            }
        }
    }
    warnings
}

fn takes_nonsense<V: Verbs>(verb: Node, part: Node) -> bool {
    let start = part.span().start - verb.span().start;
    let (before, after) = (
        &verb.text()[..start],
        &verb.text()[start + part.text().len()..],
    );
    RulesSpec::<V>::from_ron(&format!(
        r#"(actions: [(name: "", verb: {before}{NONSENSE}{after})])"#
    ))
    .is_ok()
}
