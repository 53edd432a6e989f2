//! The trait and macros that convert live state to stored state, and back.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use bevy_math::Vec2;
use ironwill_level::{Level, Outcome};
use ironwill_map::{Cell, Footprint};
use ironwill_mind::{ActionId, GoalId, Id, IdSet, MeasureId, TargetId};
use ironwill_rules::{
    BuildingId, BuildingKindId, Care, CommanderKindId, Event, FieldId, Holder, KindId, MindKind,
    Modified, OrderId, PickupId, PickupKindId, ResourceId, Rulebook, SignalId, SquadId, TaskId,
    TaskKindId, TeamId, Thing, Tick, UnitId, UpgradeId, VarId, WeaponId,
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::history::names::{LISTS, UNKNOWN, names_in, renumber};
use crate::state::{
    Command, Detour, Drive, FailureSource, Limit, Reservations, SavedValues, Table, TaskStage,
    Thoughts,
};

/// A level's lists of names, as a file stores them.
pub(super) type NameLists = BTreeMap<String, Vec<String>>;

pub(super) fn name_lists(rules: &Rulebook) -> NameLists {
    let list = |list: &str| {
        (
            list.to_owned(),
            names_in(list, rules)
                .into_iter()
                .map(str::to_owned)
                .collect(),
        )
    };
    LISTS.into_iter().map(list).collect()
}

/// For each list: how many names it has in the loaded rules, and the id there of each of the file's
/// names.
pub(super) struct Renumbering(BTreeMap<&'static str, (usize, Vec<Option<usize>>)>);

impl Renumbering {
    pub fn new(stored: &NameLists, rules: &Rulebook) -> Self {
        let list = |list: &'static str| {
            let now: BTreeMap<&str, usize> = names_in(list, rules).into_iter().zip(0..).collect();
            let ids = stored
                .get(list)
                .into_iter()
                .flatten()
                .map(|name| now.get(name.as_str()).copied());
            (list, (now.len(), ids.collect()))
        };
        Self(LISTS.into_iter().map(list).collect())
    }
}

/// What is needed to read one keyframe.
#[derive(Clone, Copy)]
pub(super) struct ReadContext<'a> {
    pub ids: &'a Renumbering,
    pub level: &'a Level,
    /// The lists of goals, actions, measures and targets for the kind of mind that is being read.
    pub mind: &'static [&'static str],
}

impl<'a> ReadContext<'a> {
    pub fn new(ids: &'a Renumbering, level: &'a Level) -> Self {
        Self {
            ids,
            level,
            mind: &LISTS[..4],
        }
    }

    /// The context for the names of one kind of mind.
    pub fn of(self, kind: MindKind) -> Self {
        Self {
            mind: &LISTS[4 * kind as usize..][..4],
            ..self
        }
    }

    fn list(self, list: &str) -> Option<&'a (usize, Vec<Option<usize>>)> {
        let of_mind = LISTS[..4]
            .iter()
            .position(|name| *name == list)
            .map(|at| self.mind[at]);
        self.ids.0.get(of_mind.unwrap_or(list))
    }

    fn id(self, list: &str, position: usize) -> Option<usize> {
        *self.list(list)?.1.get(position)?
    }

    /// Reorders `values` from the file's list to the loaded one. A name that the file lacks gets
    /// the default.
    pub fn reordered<T: Clone + Default>(self, list: &str, values: Vec<T>) -> Vec<T> {
        let Some((count, ids)) = self.list(list).filter(|_| !values.is_empty()) else {
            return Vec::new();
        };
        let mut arranged = vec![T::default(); *count];
        for (id, value) in ids.iter().zip(values) {
            if let Some(id) = *id {
                arranged[id] = value;
            }
        }
        arranged
    }
}

/// The stored form of `Live`.
pub(super) trait StoredForm<Live> {
    fn store(live: &Live) -> Self;

    /// Returns `None` if the stored value names something that the level does not have.
    fn restore(self, context: ReadContext) -> Option<Live>;
}

/// Declares the stored form of a struct. It names every field of the live one, so none can be
/// forgotten.
macro_rules! stored {
    ($(#[$outer:meta])* $name:ident for $live:ident { $($(#[$meta:meta])* $field:ident: $type:ty,)* }) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        $(#[$outer])*
        pub(super) struct $name {
            $($(#[$meta])* pub $field: $type,)*
        }

        impl StoredForm<$live> for $name {
            fn store($live { $($field),* }: &$live) -> Self {
                Self { $($field: StoredForm::store($field)),* }
            }

            fn restore(self, context: ReadContext) -> Option<$live> {
                Some($live { $($field: self.$field.restore(context)?),* })
            }
        }
    };
}
pub(super) use stored;

/// For types that hold no rule ids, and are stored unchanged. Their form is public, so it is
/// stable.
macro_rules! stored_unchanged {
    ($($type:ty),*) => {$(
        impl StoredForm<$type> for $type {
            fn store(live: &Self) -> Self {
                Clone::clone(live)
            }

            fn restore(self, _: ReadContext) -> Option<Self> {
                Some(self)
            }
        }
    )*};
}

stored_unchanged!(
    bool,
    u8,
    u16,
    u32,
    u64,
    usize,
    f32,
    f64,
    Holder,
    String,
    Arc<str>,
    Vec2,
    Cell,
    Footprint,
    Tick,
    Thing,
    Detour
);
stored_unchanged!(
    UnitId,
    PickupId,
    SquadId,
    TeamId,
    BuildingId,
    Care,
    Drive,
    Thoughts,
    Outcome,
    [Vec<UnitId>; 10],
    SavedValues
);
stored_unchanged!(
    Limit,
    Event,
    Modified,
    Reservations,
    BTreeSet<(Holder, FailureSource, String)>
);
stored_unchanged!(TaskId, TaskStage, Arc<[Cell]>, BTreeSet<Cell>, VecDeque<Vec2>, BTreeMap<UnitId, SavedValues>);

/// A name, stored as its index in one of the file's own lists.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Name(pub u16);

macro_rules! by_name {
    ($($id:ty: $list:literal,)*) => {$(
        impl StoredForm<$id> for Name {
            fn store(id: &$id) -> Self {
                Self(id.index() as u16)
            }

            fn restore(self, context: ReadContext) -> Option<$id> {
                context.id($list, self.0.into()).map(Id::from_index)
            }
        }
    )*};
}

by_name! {
    GoalId: "goals",
    ActionId: "actions",
    MeasureId: "measures",
    TargetId: "targets",
    KindId: "kinds",
    BuildingKindId: "buildings",
    PickupKindId: "pickups",
    WeaponId: "weapons",
    ResourceId: "resources",
    CommanderKindId: "commanders",
    OrderId: "orders",
    VarId: "vars",
    SignalId: "signals",
    TaskKindId: "tasks",
    UpgradeId: "upgrades",
    FieldId: "fields",
}

/// A set of names, stored as one bit for each index.
#[derive(Serialize, Deserialize)]
pub(super) struct NameSet {
    words: Vec<u64>,
}

impl NameSet {
    pub fn renumbered(self, list: &str, context: ReadContext) -> Option<Self> {
        let mut words = vec![0; self.words.len()];
        let is_set = |position: &usize| self.words[position / 64] >> (position % 64) & 1 == 1;
        for position in (0..64 * self.words.len()).filter(is_set) {
            let id = context.id(list, position)?;
            words.resize(words.len().max(id / 64 + 1), 0);
            words[id / 64] |= 1 << (id % 64);
        }
        Some(Self { words })
    }
}

impl StoredForm<IdSet<GoalId>> for NameSet {
    fn store(live: &IdSet<GoalId>) -> Self {
        convert_via_json(live).unwrap_or(Self { words: Vec::new() })
    }

    fn restore(self, context: ReadContext) -> Option<IdSet<GoalId>> {
        convert_via_json(&self.renumbered("goals", context)?)
    }
}

/// Converts between two types through JSON. The mind crate's fields are private, but their
/// serialised form is stable.
pub(super) fn convert_via_json<T: serde::de::DeserializeOwned>(
    value: &impl Serialize,
) -> Option<T> {
    serde_json::from_slice(&serde_json::to_vec(value).ok()?).ok()
}

impl StoredForm<Command> for Command {
    fn store(live: &Self) -> Self {
        live.clone()
    }

    fn restore(mut self, context: ReadContext) -> Option<Self> {
        renumber(&mut self, |list, position| {
            context.id(list, position).unwrap_or(UNKNOWN)
        });
        Some(self)
    }
}

impl<L, S: StoredForm<L>> StoredForm<Option<L>> for Option<S> {
    fn store(live: &Option<L>) -> Self {
        live.as_ref().map(S::store)
    }

    fn restore(self, context: ReadContext) -> Option<Option<L>> {
        self.map_or(Some(None), |stored| stored.restore(context).map(Some))
    }
}

impl<L, M, S: StoredForm<L>, T: StoredForm<M>> StoredForm<(L, M)> for (S, T) {
    fn store((first, second): &(L, M)) -> Self {
        (S::store(first), T::store(second))
    }

    fn restore(self, context: ReadContext) -> Option<(L, M)> {
        self.0.restore(context).zip(self.1.restore(context))
    }
}

impl<L, S: StoredForm<L>> StoredForm<Vec<L>> for Vec<S> {
    fn store(live: &Vec<L>) -> Self {
        live.iter().map(S::store).collect()
    }

    fn restore(self, context: ReadContext) -> Option<Vec<L>> {
        self.into_iter()
            .map(|stored| stored.restore(context))
            .collect()
    }
}

impl<K: Ord + Copy, L, S: StoredForm<L>> StoredForm<BTreeMap<K, L>> for Vec<(K, S)> {
    fn store(live: &BTreeMap<K, L>) -> Self {
        live.iter()
            .map(|(key, value)| (*key, S::store(value)))
            .collect()
    }

    fn restore(self, context: ReadContext) -> Option<BTreeMap<K, L>> {
        self.into_iter()
            .map(|(key, stored)| Some((key, stored.restore(context)?)))
            .collect()
    }
}

impl<L, S: StoredForm<L>> StoredForm<SmallVec<[L; 2]>> for Vec<S> {
    fn store(live: &SmallVec<[L; 2]>) -> Self {
        live.iter().map(S::store).collect()
    }

    fn restore(self, context: ReadContext) -> Option<SmallVec<[L; 2]>> {
        self.into_iter()
            .map(|stored| stored.restore(context))
            .collect()
    }
}

impl<I: Id + Send + Sync, L: Send + Sync, S: StoredForm<L>> StoredForm<Table<I, L>> for Vec<S> {
    fn store(live: &Table<I, L>) -> Self {
        live.iter().map(|(_, entry)| S::store(entry)).collect()
    }

    fn restore(self, context: ReadContext) -> Option<Table<I, L>> {
        StoredForm::<Vec<L>>::restore(self, context).map(Table::from)
    }
}
