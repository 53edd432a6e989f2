//! Replacing, adding to and removing from a set of goals or actions.

use ironwill_mind::{Checker, GoalId, Id, IdSet, Layered, Names, Repertoire, inherit};

use crate::MindRules;
use crate::section::table;

/// The replacement, the additions and the removals for a set, as one layer of rules or one unit
/// writes them.
pub(crate) type SetLists = [Option<Vec<String>>; 3];

/// The changes to a set of goals or actions.
pub struct SetEdit<'a> {
    /// The names of the three fields.
    pub fields: [&'static str; 3],
    /// The lists of the earlier layers, in order.
    pub earlier: &'a Option<Vec<SetLists>>,
    /// The lists of the last layer.
    pub lists: [&'a Option<Vec<String>>; 3],
}

impl SetEdit<'_> {
    pub const GOALS: [&'static str; 3] = ["goals", "add_goals", "remove_goals"];
    pub const ACTIONS: [&'static str; 3] = ["actions", "add_actions", "remove_actions"];

    /// Moves `lists` into `earlier`, so that the next layer's lists do not overwrite them.
    pub fn stash(earlier: &mut Option<Vec<SetLists>>, lists: [&mut Option<Vec<String>>; 3]) {
        if lists.iter().any(|list| list.is_some()) {
            earlier
                .get_or_insert_default()
                .push(lists.map(Option::take));
        }
    }

    fn layers(&self) -> Vec<[&Option<Vec<String>>; 3]> {
        self.earlier
            .iter()
            .flatten()
            .map(SetLists::each_ref)
            .chain([self.lists])
            .collect()
    }

    /// Every name in any of the lists, with the field that it is in.
    pub fn names(&self) -> Vec<(&'static str, &str)> {
        let lists = self
            .layers()
            .into_iter()
            .flat_map(|lists| self.fields.into_iter().zip(lists));
        lists
            .flat_map(|(field, list)| {
                list.iter()
                    .flatten()
                    .map(move |name| (field, name.as_str()))
            })
            .collect()
    }

    /// Applies each layer in turn. Removing an entry also removes those that it is the `parent` of,
    /// unless that layer names them, and adding it again restores them.
    pub fn apply<I: Id + PartialEq>(
        &self,
        set: &mut IdSet<I>,
        names: &Names<I>,
        parent: impl Fn(I) -> Option<I>,
        checker: &mut Checker,
    ) {
        let layers = self.layers();
        let mut removed_with_parent: Vec<I> = Vec::new();
        for (index, lists) in layers.iter().enumerate() {
            let [only, added, removed] = [0, 1, 2].map(|list| -> Vec<I> {
                // Stored levels may have an unknown name in a list that a later layer gives too, so
                // that is only a warning.
                let is_superseded = layers[index + 1..]
                    .iter()
                    .any(|later| later[list].is_some());
                let find = |name: &String| {
                    if is_superseded {
                        names.get(name)
                    } else {
                        checker.keep(self.fields[list], names.find(name))
                    }
                };
                lists[list].iter().flatten().filter_map(find).collect()
            });
            let is_part_of =
                |parents: &[I], id: I| parent(id).is_some_and(|parent| parents.contains(&parent));
            if lists[0].is_some() {
                removed_with_parent.clear();
                *set = only.into_iter().collect();
            } else {
                set.extend(removed_with_parent.extract_if(.., |id| is_part_of(&added, *id)));
                removed_with_parent.extend(set.iter().filter(|&id| is_part_of(&removed, id)));
                *set = set.iter().filter(|&id| !is_part_of(&removed, id)).collect();
            }
            removed_with_parent.retain(|id| !removed.contains(id));
            set.extend(added);
            for id in removed {
                set.set(id, false);
            }
        }
    }
}

/// Each of `specs` laid over the one that it is `like`, with its goals and every action.
pub(super) fn with_repertoires<S: Layered + Clone>(
    list: &'static str,
    specs: &[S],
    name_and_like: fn(&mut S) -> (&mut String, &mut Option<String>),
    goal_edits: fn(&S) -> SetEdit<'_>,
    rules: &MindRules,
    checker: &mut Checker,
) -> (Vec<S>, impl Iterator<Item = Repertoire> + use<S>) {
    let names: Names<GoalId> = table(list, specs);
    let mut all: Vec<Repertoire> = Vec::new();
    for spec in specs {
        let like = name_and_like(&mut spec.clone()).1.take();
        let edits = goal_edits(spec);
        let parent = like
            .as_ref()
            .and_then(|like| all.get(names.get(like)?.index()));
        let mut goals = parent
            .map(|parent| parent.goals.clone())
            .unwrap_or_default();
        checker.named(list, spec.name(), |checker| {
            edits.apply(
                &mut goals,
                rules.goals(),
                |goal| rules.goal(goal).part_of,
                checker,
            )
        });
        all.push(Repertoire {
            goals,
            ..rules.everything()
        });
    }
    let whole = inherit(list, specs, name_and_like, |mistake| {
        checker.report(mistake)
    });
    (whole, all.into_iter())
}
