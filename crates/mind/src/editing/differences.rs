//! How one version of the rules differs from another, in pieces that can each be undone.

use std::collections::BTreeSet;

use ironwill_syntax::Tree;

use super::{EditStep, EntryId, RuleEdit, WrittenRules, with_argument};

/// The lists that are compared item by item.
const ITEM_LISTS: [&str; 5] = ["factors", "tests", "costs", "wants", "roles"];
const SETS: [&str; 2] = ["goals", "actions"];

/// One way in which rules differ from an earlier version.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Difference {
    /// The entry is new.
    Added(EntryId),
    /// The entry is gone.
    Removed(EntryId),
    /// This field of the entry has another value.
    Field(EntryId, String),
    /// One item of a list is new, gone or changed.
    #[expect(missing_docs, reason = "the names say it all")]
    Item {
        entry: EntryId,
        list: String,
        old: Option<String>,
        new: Option<String>,
    },
    /// An owner has gained or lost one of its `goals` or `actions`.
    #[expect(missing_docs, reason = "they are those of `EditStep::Give`")]
    Given {
        owner: EntryId,
        set: String,
        name: String,
        on: bool,
    },
}

impl WrittenRules {
    /// How these rules differ from `base`. A new goal stands for its owners, and for a new fact
    /// that it wants and the action of that name. An owner's gain or loss stands for those of the
    /// goal's parts, and of the owners that are like it.
    pub fn differences_from(&self, base: &Self) -> Vec<Difference> {
        let all = self.all_differences_from(base);
        let is_listed = |difference: &&Difference| match (*difference).clone() {
            Difference::Given {
                owner,
                set,
                name,
                on,
            } => {
                let is_old = !all.iter().any(|other| match other {
                    Difference::Added(entry) | Difference::Removed(entry) => {
                        entry.list == set && entry.name == name
                    }
                    _ => false,
                });
                let given = |owner, name| Difference::Given {
                    owner,
                    set: set.clone(),
                    name,
                    on,
                };
                let whole = self.value(&EntryId::new(None, &set, &name), "part_of");
                let of_whole = whole.map(|whole| given(owner.clone(), whole));
                let of_parent = self.parent(&owner).map(|parent| given(parent, name));
                is_old
                    && !of_parent
                        .iter()
                        .chain(&of_whole)
                        .any(|cause| all.contains(cause))
            }
            Difference::Added(part) if ["facts", "actions"].contains(&&*part.list) => {
                let mut goals = self.list(part.section.as_deref(), "goals");
                let wants = [format!("Is({})", super::quoted(&part.name))];
                !goals.any(|goal| !base.has(goal) && self.items(goal, "wants") == wants)
            }
            _ => true,
        };
        all.iter().filter(is_listed).cloned().collect()
    }

    fn names(&self, list: &str) -> BTreeSet<&str> {
        let entries = self.order.iter().filter(|entry| entry.list == list);
        entries.map(|entry| entry.name.as_str()).collect()
    }

    fn all_differences_from(&self, base: &Self) -> Vec<Difference> {
        let gone = base.order.iter().filter(|entry| !self.has(entry));
        let mut all = Vec::from_iter(gone.cloned().map(Difference::Removed));
        for entry in &self.order {
            match base.entries.get(entry) {
                None => all.push(Difference::Added(entry.clone())),
                Some(old) if *old != self.entries[entry] => {
                    all.extend(self.gifts(entry, base));
                    let fields = BTreeSet::from_iter(old.keys().chain(self.entries[entry].keys()));
                    let is_set = |field: &str| SETS.iter().any(|set| field.ends_with(set));
                    for field in fields.into_iter().filter(|field| !is_set(field)) {
                        all.extend(self.field_differences(entry, field, base));
                    }
                }
                Some(_) => {}
            }
        }
        all
    }

    fn gifts(&self, owner: &EntryId, base: &Self) -> Vec<Difference> {
        let mut gifts = Vec::new();
        for set in SETS {
            for name in self.names(set) {
                let on = self.owner_has(owner, set, name);
                if on != base.owner_has(owner, set, name) {
                    let (owner, set, name) = (owner.clone(), set.to_owned(), name.to_owned());
                    gifts.push(Difference::Given {
                        owner,
                        set,
                        name,
                        on,
                    });
                }
            }
        }
        gifts
    }

    pub(super) fn field_differences(
        &self,
        entry: &EntryId,
        field: &str,
        base: &Self,
    ) -> Vec<Difference> {
        let [old, new] = [base, self].map(|rules| rules.field(entry, field));
        if old == new {
            return Vec::new();
        }
        let lists = ITEM_LISTS
            .iter()
            .filter(|&&list| entry.holder_of(list).unwrap_or(list) == field);
        // All of the field that is not in those lists.
        let rest = |text: Option<&str>| {
            let without = |call: String, list: &&str| {
                with_argument(
                    &with_argument(&call, list, None),
                    &format!("add_{list}"),
                    None,
                )
            };
            lists
                .clone()
                .fold(text.unwrap_or_default().to_owned(), without)
        };
        let by_items = ITEM_LISTS.contains(&field) || rest(old) == rest(new);
        if by_items {
            lists
                .flat_map(|list| self.item_differences(entry, list, base))
                .collect()
        } else {
            vec![Difference::Field(entry.clone(), field.to_owned())]
        }
    }

    pub(super) fn item_differences(
        &self,
        entry: &EntryId,
        list: &str,
        base: &Self,
    ) -> Vec<Difference> {
        let (mut gone, mut came) = (base.items(entry, list), self.items(entry, list));
        came.retain(|item| {
            gone.iter()
                .position(|old| old == item)
                .map(|at| gone.remove(at))
                .is_none()
        });
        // Items with the same first part, such as a measure, are two versions of one.
        let subject = |item: &str| Some(Tree::parse(item).root().children().next()?.canonical());
        let mut pairs = Vec::new();
        for new in came {
            let old = gone.iter().position(|old| subject(old) == subject(&new));
            pairs.push((old.map(|at| gone.remove(at)), Some(new)));
        }
        pairs.extend(gone.into_iter().map(|old| (Some(old), None)));
        let item = |(old, new)| Difference::Item {
            entry: entry.clone(),
            list: list.to_owned(),
            old,
            new,
        };
        pairs.into_iter().map(item).collect()
    }

    /// The edit that takes back one of the [differences from](Self::differences_from) `base`, and
    /// leaves the others.
    pub fn undo(&self, difference: &Difference, base: &Self) -> RuleEdit {
        let restore = |entry: &EntryId, field: &str| {
            let old = base.field(entry, field).map(str::to_owned);
            RuleEdit::from(EditStep::Set(entry.clone(), field.to_owned(), old))
        };
        match difference.clone() {
            Difference::Added(entry) => EditStep::Remove(entry).into(),
            Difference::Removed(entry) => base.definition(&entry),
            Difference::Field(entry, field) => restore(&entry, &field),
            Difference::Given {
                owner,
                set,
                name,
                on,
            } => EditStep::Give {
                owner,
                set,
                name,
                on: !on,
            }
            .into(),
            Difference::Item {
                entry,
                list,
                old,
                new,
            } => {
                let (before, mut items) = (base.items(&entry, &list), self.items(&entry, &list));
                let place = |items: &[String], item: &Option<String>| {
                    items.iter().position(|own| Some(own) == item.as_ref())
                };
                let at = place(&items, &new).inspect(|&at| drop(items.remove(at)));
                let at = at
                    .or(place(&before, &old))
                    .unwrap_or_default()
                    .min(items.len());
                items.splice(at..at, old);
                let holder = entry.holder_of(&list).unwrap_or(&list);
                if items == before && self.field_differences(&entry, holder, base).len() == 1 {
                    restore(&entry, holder)
                } else {
                    self.with_items(&entry, &list, &items)
                }
            }
        }
    }

    /// The edit that makes these rules of `base`.
    pub fn edit_from(&self, base: &Self) -> RuleEdit {
        let set = |entry: EntryId, field: &str| {
            let value = self.field(&entry, field).map(str::to_owned);
            vec![EditStep::Set(entry, field.to_owned(), value)]
        };
        let mut steps = Vec::new();
        for difference in self.all_differences_from(base) {
            let more = match difference {
                Difference::Added(entry) => self.definition(&entry).steps,
                Difference::Removed(entry) => vec![EditStep::Remove(entry)],
                Difference::Field(entry, field) => set(entry, &field),
                Difference::Item { entry, list, .. } => {
                    let field = entry.holder_of(&list).unwrap_or(&list);
                    set(entry, field)
                }
                Difference::Given {
                    owner,
                    set,
                    name,
                    on,
                } => {
                    // Those that are like the owner would follow it.
                    let heirs = self
                        .order
                        .iter()
                        .filter(|heir| self.lineage(heir).any(|like| like == owner));
                    let others = heirs.filter(|heir| self.owner_has(heir, &set, &name) != on);
                    let give = |owner: &EntryId, on| EditStep::Give {
                        owner: owner.clone(),
                        set: set.clone(),
                        name: name.clone(),
                        on,
                    };
                    [give(&owner, on)]
                        .into_iter()
                        .chain(others.map(|heir| give(heir, !on)))
                        .collect()
                }
            };
            let new = Vec::from_iter(more.into_iter().filter(|step| !steps.contains(step)));
            steps.extend(new);
        }
        steps.sort_by_key(|step| matches!(step, EditStep::Give { .. }));
        RuleEdit { steps }
    }
}
