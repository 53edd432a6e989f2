//! Bringing together two versions of the rules that were edited apart.

use super::{Difference, EditStep, EntryId, RuleEdit, WrittenRules};

/// The text that has the changes of two versions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Merged {
    /// The rule file.
    pub text: String,
    /// The entries in which both changed the same thing in different ways. `text` has our change.
    pub conflicts: Vec<EntryId>,
}

/// `theirs`, with the changes that made `ours` of `base`. Lists such as factors are merged item by
/// item. `None` if the brackets of `theirs` do not match.
pub fn merge(base: &str, ours: &str, theirs: &str) -> Option<Merged> {
    let mut merged = Merged {
        text: theirs.to_owned(),
        conflicts: Vec::new(),
    };
    if theirs == base {
        ours.clone_into(&mut merged.text);
        return Some(merged);
    }
    let [base, ours, theirs] = [base, ours, theirs].map(WrittenRules::parse);
    for step in ours.edit_from(&base).steps {
        let entry = step.entry();
        let is_in_conflict = match &step {
            EditStep::Remove(_) => {
                theirs.has(entry) && !theirs.fields(entry).eq(base.fields(entry))
            }
            _ if base.has(entry) && !theirs.has(entry) => {
                // One field alone would not be a whole entry.
                merged.apply(&ours.definition(entry))?;
                true
            }
            EditStep::Set(_, field, value) => {
                let own = theirs.field(entry, field);
                if own == value.as_deref() {
                    continue;
                }
                let changes = ours.field_differences(entry, field, &base);
                let are_items = changes
                    .iter()
                    .all(|own| matches!(own, Difference::Item { .. }));
                let has_changed = own != base.field(entry, field);
                if has_changed && are_items && base.has(entry) {
                    merged.apply_items(&changes, &base, &theirs)?;
                    continue;
                }
                has_changed
            }
            _ => false,
        };
        if is_in_conflict {
            merged.conflicts.push(entry.clone());
        }
        merged.apply(&step.into())?;
    }
    merged.conflicts.dedup();
    Some(merged)
}

impl Merged {
    fn apply(&mut self, edit: &RuleEdit) -> Option<()> {
        self.text = edit.apply(&self.text)?;
        Some(())
    }

    fn apply_items(
        &mut self,
        changes: &[Difference],
        base: &WrittenRules,
        theirs: &WrittenRules,
    ) -> Option<()> {
        for change in changes {
            let Difference::Item {
                entry,
                list,
                old,
                new,
            } = change
            else {
                continue;
            };
            let their_changes = theirs.item_differences(entry, list, base);
            if their_changes.contains(change) {
                continue;
            }
            let their_version = their_changes.iter().find_map(|other| match other {
                Difference::Item { old: same, new, .. } if old.is_some() && same == old => {
                    Some(new)
                }
                _ => None,
            });
            self.conflicts.extend(their_version.map(|_| entry.clone()));
            let now = WrittenRules::parse(&self.text);
            let mut items = now.items(entry, list);
            let replaced = their_version.unwrap_or(old).as_ref();
            match items.iter().position(|item| Some(item) == replaced) {
                Some(at) => drop(items.splice(at..=at, new.clone())),
                None => items.extend(new.clone()),
            }
            self.apply(&now.with_items(entry, list, &items))?;
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HUNGER: &str = r#"("hunger", Step(1))"#;
    const FOOD: &str = r#"("food", Step(1))"#;

    fn eat(weight: u32, factors: &[&str]) -> String {
        let factors = factors.join(", ");
        format!(r#"(goals: [(name: "eat", weight: {weight}, factors: [{factors}])])"#)
    }

    fn merged(ours: &str, theirs: &str) -> (String, usize) {
        let merged = merge(&eat(1, &[HUNGER, FOOD]), ours, theirs).unwrap();
        (merged.text, merged.conflicts.len())
    }

    #[test]
    fn changes_to_different_factors_of_a_goal_are_all_kept() {
        let (hungrier, more_food) = (r#"("hunger", Step(2))"#, r#"("food", Step(3))"#);
        let (day, night) = (r#"("day", Step(1))"#, r#"("night", Step(0))"#);
        for (ours, theirs, both) in [
            (
                &[hungrier, FOOD][..],
                &[HUNGER, more_food][..],
                &[hungrier, more_food][..],
            ),
            (
                &[HUNGER, FOOD, day],
                &[HUNGER, FOOD, night],
                &[HUNGER, FOOD, night, day],
            ),
            (&[FOOD], &[HUNGER, more_food], &[more_food]),
            (&[hungrier, FOOD], &[HUNGER], &[hungrier]),
            (
                &[hungrier, FOOD, day],
                &[HUNGER, FOOD, day],
                &[hungrier, FOOD, day],
            ),
        ] {
            assert_eq!(merged(&eat(1, ours), &eat(2, theirs)), (eat(2, both), 0));
        }
    }

    #[test]
    fn two_changes_to_one_thing_are_a_conflict_in_which_ours_stands() {
        let with_hunger = |hunger| eat(1, &[hunger, FOOD]);
        for (ours, theirs) in [
            (eat(2, &[HUNGER, FOOD]), eat(3, &[HUNGER, FOOD])),
            (
                with_hunger(r#"("hunger", Step(2))"#),
                with_hunger(r#"("hunger", Step(3))"#),
            ),
            (eat(1, &[FOOD]), with_hunger(r#"("hunger", Step(3))"#)),
            (eat(2, &[HUNGER, FOOD]), "(goals: [])".to_owned()),
            ("(goals: [])".to_owned(), eat(2, &[HUNGER, FOOD])),
        ] {
            let (text, conflicts) = merged(&ours, &theirs);
            assert_eq!(WrittenRules::parse(&text), WrittenRules::parse(&ours));
            assert_eq!(conflicts, 1, "{ours} and {theirs}");
        }
    }
}
