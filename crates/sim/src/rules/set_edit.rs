//! Replacing, adding to and taking from a set of goals or actions.

use ironwill_mind::{Id, IdSet, Names};

use crate::text::Checker;

/// What replaces a set, what is added to it and what is removed, as one layer of rules or one unit writes them.
pub(crate) type SetLists = [Option<Vec<String>>; 3];

/// The changes to a set of goals or actions.
pub(crate) struct SetEdit<'a> {
    /// The names of the three fields.
    pub fields: [&'static str; 3],
    /// What the layers before the last have written, in order.
    pub earlier: &'a Option<Vec<SetLists>>,
    /// What the last has.
    pub lists: [&'a Option<Vec<String>>; 3],
}

impl SetEdit<'_> {
    pub const GOALS: [&'static str; 3] = ["goals", "add_goals", "remove_goals"];
    pub const ACTIONS: [&'static str; 3] = ["actions", "add_actions", "remove_actions"];

    /// Moves `lists` to the `earlier` ones, so that the next layer's do not take their place.
    pub fn put_by(earlier: &mut Option<Vec<SetLists>>, lists: [&mut Option<Vec<String>>; 3]) {
        if lists.iter().any(|list| list.is_some()) {
            earlier.get_or_insert_default().push(lists.map(Option::take));
        }
    }

    fn layers(&self) -> Vec<[&Option<Vec<String>>; 3]> {
        self.earlier.iter().flatten().map(SetLists::each_ref).chain([self.lists]).collect()
    }

    /// Every name in any of its lists, with the field that it stands in.
    pub fn names(&self) -> Vec<(&'static str, &str)> {
        let lists = self.layers().into_iter().flat_map(|lists| self.fields.into_iter().zip(lists));
        lists.flat_map(|(field, list)| list.iter().flatten().map(move |name| (field, name.as_str()))).collect()
    }

    /// Applies each layer in turn. Removing an entry also removes those whose `whole` it is, unless that layer names them,
    /// and adding it again brings those back.
    pub fn apply<I: Id + PartialEq>(
        &self,
        set: &mut IdSet<I>,
        names: &Names<I>,
        whole: impl Fn(I) -> Option<I>,
        checker: &mut Checker,
    ) {
        let layers = self.layers();
        let mut gone_with_their_whole: Vec<I> = Vec::new();
        for (index, lists) in layers.iter().enumerate() {
            let [only, added, removed] = [0, 1, 2].map(|list| -> Vec<I> {
                // Stored levels may have an unknown name under a later list of its sort, so that gets only a warning.
                let is_covered = layers[index + 1..].iter().any(|later| later[list].is_some());
                let find = |name: &String| {
                    if is_covered { names.get(name) } else { checker.keep(self.fields[list], names.find(name)) }
                };
                lists[list].iter().flatten().filter_map(find).collect()
            });
            let is_part_of = |wholes: &[I], id: I| whole(id).is_some_and(|whole| wholes.contains(&whole));
            if lists[0].is_some() {
                gone_with_their_whole.clear();
                *set = only.into_iter().collect();
            } else {
                set.extend(gone_with_their_whole.extract_if(.., |id| is_part_of(&added, *id)));
                gone_with_their_whole.extend(set.iter().filter(|&id| is_part_of(&removed, id)));
                *set = set.iter().filter(|&id| !is_part_of(&removed, id)).collect();
            }
            gone_with_their_whole.retain(|id| !removed.contains(id));
            set.extend(added);
            for id in removed {
                set.set(id, false);
            }
        }
    }
}
