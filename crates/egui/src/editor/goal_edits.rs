//! The edits that make, copy, rename and remove goals. One that makes a goal also returns it.

use std::collections::BTreeSet;

use ironwill_mind::editing::{EditStep, EntryId, RuleEdit, quoted};
use ironwill_mind::{Condition, Effect};

use super::MindPage;

/// The weight of a new tactic, and of a goal that comes back with none.
const WEIGHT: f32 = 1.0;

/// Something that a goal can want, and the actions that bring it about.
pub(super) struct Outcome {
    pub condition: Condition,
    pub actions: Vec<String>,
    /// Whether it is there only as what some other action needs.
    pub is_a_means: bool,
}

/// What the mind's actions can bring about, with the ends before the means.
pub(super) fn outcomes<V>(page: &MindPage<V>) -> Vec<Outcome> {
    let written = page.written();
    let items_of = |list, field| {
        BTreeSet::from_iter(
            page.list(list)
                .flat_map(|entry| written.items(entry, field)),
        )
    };
    let (needed, wanted) = (items_of("actions", "needs"), items_of("goals", "wants"));
    let mut outcomes: Vec<Outcome> = Vec::new();
    for action in page.list("actions").filter(|action| page.has(action)) {
        let effects: Vec<Effect> = written.value(action, "effects").unwrap_or_default();
        for condition in effects.into_iter().filter_map(result_of) {
            let text = condition.to_string();
            match outcomes
                .iter_mut()
                .find(|outcome| outcome.condition == condition)
            {
                Some(outcome) => outcome.actions.push(action.name.clone()),
                None => outcomes.push(Outcome {
                    condition,
                    actions: vec![action.name.clone()],
                    is_a_means: needed.contains(&text) && !wanted.contains(&text),
                }),
            }
        }
    }
    // What no goal wants yet is the likeliest to be looked for.
    outcomes.sort_by_key(|outcome| {
        (
            outcome.is_a_means,
            wanted.contains(&outcome.condition.to_string()),
        )
    });
    outcomes
}

fn result_of(effect: Effect) -> Option<Condition> {
    match effect {
        Effect::Set(fact) => Some(Condition::Is(fact)),
        Effect::Add(fact, count @ 1..) => Some(Condition::AtLeast(fact, count)),
        Effect::Put(fact, value) => Some(Condition::Equals(fact, value)),
        _ => None,
    }
}

/// Gives the mind a goal or an action, or takes it away. A mind without an owner has them all.
pub(super) fn give<V>(page: &MindPage<V>, entry: &EntryId, on: bool) -> RuleEdit {
    let step = |owner: &EntryId| EditStep::Give {
        owner: owner.clone(),
        set: entry.list.clone(),
        name: entry.name.clone(),
        on,
    };
    page.owner.map(step).into_iter().collect()
}

pub(super) fn create<V>(page: &MindPage<V>, outcome: &Outcome) -> (EntryId, RuleEdit) {
    let goal = page.entry("goals", &page.unused_name(&outcome.actions[0]));
    let mut edit = goal.set("wants", format!("[{}]", outcome.condition));
    // A fact that is never sensed cannot be seen to hold, so its goal goes on plan after plan.
    if matches!(&outcome.condition, Condition::Is(fact) if page.written().field(&page.entry("facts", fact), "is").is_none())
    {
        edit = edit.then(goal.set("kind", "Perform"));
    }
    (goal.clone(), edit.then(give(page, &goal, true)))
}

/// A goal whose plan is one new action, in which all members have one role.
pub(super) fn create_tactic<V>(page: &MindPage<V>, role: &str) -> (EntryId, RuleEdit) {
    let name = page.unused_name("my_tactic");
    let [goal, action, fact] = ["goals", "actions", "facts"].map(|list| page.entry(list, &name));
    let edit = RuleEdit::from(EditStep::Add(fact))
        .then(action.set("target", quoted("enemy")))
        .then(action.set("effects", format!("[Set({name:?})]")))
        .then(action.set("verb", format!("(roles: [{role}], seconds: 30)")))
        .then(goal.set("kind", "Perform"))
        .then(goal.set("wants", format!("[Is({name:?})]")))
        .then(goal.set("weight", WEIGHT.to_string()))
        .then(goal.set("factors", r#"[("enemy.known", Step(1))]"#));
    (goal, edit)
}

/// Gives the mind a goal that the rules have already.
pub(super) fn adopt<V>(page: &MindPage<V>, goal: &EntryId) -> RuleEdit {
    if page.owner.is_some() {
        return give(page, goal, true);
    }
    let saved = page.edited.saved.value::<f32>(goal, "weight");
    goal.set(
        "weight",
        saved
            .filter(|&weight| weight > 0.0)
            .unwrap_or(WEIGHT)
            .to_string(),
    )
}

pub(super) fn copy<V>(page: &MindPage<V>, goal: &EntryId) -> (EntryId, RuleEdit) {
    let copy = page.entry("goals", &page.unused_name(&goal.name));
    let mut edit = page.written().copy(goal, &copy.name);
    // The copy stays when the original, or what that serves, is taken away.
    edit.steps
        .retain(|step| !matches!(step, EditStep::Set(_, field, _) if field == "part_of"));
    (copy.clone(), edit.then(give(page, &copy, true)))
}

/// `None` if `typed` makes no name, or one that is taken.
pub(super) fn rename<V>(
    page: &MindPage<V>,
    goal: &EntryId,
    typed: &str,
) -> Option<(EntryId, RuleEdit)> {
    let words = typed
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let name = Vec::from_iter(words).join("_").to_lowercase();
    let is_free = name.starts_with(char::is_alphabetic) && page.rules.goals().get(&name).is_none();
    is_free.then(|| {
        (
            page.entry("goals", &name),
            EditStep::Rename(goal.clone(), name).into(),
        )
    })
}

pub(super) fn remove<V>(page: &MindPage<V>, goal: &EntryId) -> RuleEdit {
    let has_other_owner = page.owner.is_some_and(|owner| {
        let mut others = page
            .written()
            .list(None, &owner.list)
            .filter(|other| *other != owner);
        others.any(|other| {
            page.written().owner_has(other, "goals", &goal.name)
                && page.written().lineage(other).all(|like| like != *owner)
        })
    });
    match (page.is_fixed(goal) || has_other_owner, page.owner) {
        (false, _) => delete(page, goal),
        (true, Some(_)) => give(page, goal, false),
        (true, None) => goal.set("weight", "0"),
    }
}

/// Takes `goal` out of the rules, with the action and the fact that a new tactic came with.
pub(super) fn delete<V>(page: &MindPage<V>, goal: &EntryId) -> RuleEdit {
    let parts = parts_of(page, goal).into_iter();
    [goal.clone()]
        .into_iter()
        .chain(parts)
        .map(EditStep::Remove)
        .collect()
}

/// The new fact that `goal` alone wants, and the new action of the same name.
pub(super) fn parts_of<V>(page: &MindPage<V>, goal: &EntryId) -> Vec<EntryId> {
    let written = page.written();
    let Some([Condition::Is(name)]) = written
        .value::<Vec<Condition>>(goal, "wants")
        .and_then(|wants| <[_; 1]>::try_from(wants).ok())
    else {
        return Vec::new();
    };
    let section = goal.section.as_deref();
    let parts = ["actions", "facts"].map(|list| EntryId::new(section, list, &name));
    let is_shared = written.list(section, "goals").any(|other| {
        other != goal && written.field(other, "wants") == written.field(goal, "wants")
    });
    let are_own = !is_shared
        && parts
            .iter()
            .all(|part| written.has(part) && !page.edited.saved.has(part));
    if are_own { parts.into() } else { Vec::new() }
}
