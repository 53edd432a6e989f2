//! Replacing, adding to and taking from a set of goals or actions.

use ironwill_mind::{Id, IdSet, Names};

use crate::text::Faults;

/// A change to a set of goals or actions, as a kind or a unit writes it.
pub(crate) struct SetEdit<'a> {
    /// The names of the three fields.
    pub fields: [&'static str; 3],
    /// What replaces the set, what is added and what is removed.
    pub lists: [&'a Option<Vec<String>>; 3],
}

impl SetEdit<'_> {
    pub const GOALS: [&'static str; 3] = ["goals", "add_goals", "remove_goals"];
    pub const ACTIONS: [&'static str; 3] = ["actions", "add_actions", "remove_actions"];

    /// Applies the edit. Removing an entry also removes those whose `whole` it is, unless they are named.
    pub fn apply<I: Id + PartialEq>(
        &self,
        set: &mut IdSet<I>,
        names: &Names<I>,
        whole: impl Fn(I) -> Option<I>,
        faults: &mut Faults,
    ) {
        let [only, added, removed] = [0, 1, 2].map(|list| -> Vec<I> {
            self.lists[list]
                .iter()
                .flatten()
                .filter_map(|name| faults.keep(self.fields[list], names.find(name)))
                .collect()
        });
        *set = match self.lists[0] {
            Some(_) => only.into_iter().collect(),
            None => set.iter().filter(|&id| whole(id).is_none_or(|whole| !removed.contains(&whole))).collect(),
        };
        set.extend(added);
        for id in removed {
            set.set(id, false);
        }
    }
}
