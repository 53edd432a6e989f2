//! The means by which live state becomes stored state, and the other way round.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use bevy_math::Vec2;
use ironwill_mind::{ActionId, GoalId, Id, IdSet, MeasureId, TargetId};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::history::names::{LISTS, UNKNOWN, names_in, renumber};
use crate::ids::{
    BuildingKindId, CommanderKindId, Holder, KindId, OrderId, PickupId, PickupKindId, ResourceId, SignalId, SquadId,
    TaskId, TaskKindId, TeamId, Thing, UnitId, UpgradeId, VarId, WeaponId,
};
use crate::level::{Level, Outcome};
use crate::map::{Cell, Footprint};
use crate::rules::{Care, Rulebook};
use crate::state::{Attempted, Command, Detour, Drive, Limit, Table, TaskStage, Thoughts, Values};
use crate::time::Tick;

/// A level's names as a file has them, list by list.
pub(super) type NameLists = BTreeMap<String, Vec<String>>;

pub(super) fn name_lists(rules: &Rulebook) -> NameLists {
    let list = |list: &str| (list.to_owned(), names_in(list, rules).into_iter().map(str::to_owned).collect());
    LISTS.into_iter().map(list).collect()
}

/// For each list, how many names it has now, and the id that each of the file's names has now.
pub(super) struct Renumbering(BTreeMap<&'static str, (usize, Vec<Option<usize>>)>);

impl Renumbering {
    pub fn new(stored: &NameLists, rules: &Rulebook) -> Self {
        let list = |list: &'static str| {
            let now: BTreeMap<&str, usize> = names_in(list, rules).into_iter().zip(0..).collect();
            let ids = stored.get(list).into_iter().flatten().map(|name| now.get(name.as_str()).copied());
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
    /// The lists of goals, actions, measures and targets of the sort of mind that is being read.
    pub mind: &'static [&'static str],
}

impl<'a> ReadContext<'a> {
    pub fn new(ids: &'a Renumbering, level: &'a Level) -> Self {
        Self { ids, level, mind: &LISTS[..4] }
    }

    pub fn of_squads(self) -> Self {
        Self { mind: &LISTS[4..8], ..self }
    }

    pub fn of_commanders(self) -> Self {
        Self { mind: &LISTS[8..12], ..self }
    }

    fn list(self, list: &str) -> Option<&'a (usize, Vec<Option<usize>>)> {
        let of_mind = LISTS[..4].iter().position(|name| *name == list).map(|at| self.mind[at]);
        self.ids.0.get(of_mind.unwrap_or(list))
    }

    fn id(self, list: &str, position: usize) -> Option<usize> {
        *self.list(list)?.1.get(position)?
    }

    /// `values` go by the file's list. A name that has been added since gets the default.
    pub fn rearranged<T: Clone + Default>(self, list: &str, values: Vec<T>) -> Vec<T> {
        let Some((count, ids)) = self.list(list).filter(|_| !values.is_empty()) else { return Vec::new() };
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
pub(super) trait Stores<Live> {
    fn store(live: &Live) -> Self;

    /// `None` if it names something that the level does not have.
    fn restore(self, reading: ReadContext) -> Option<Live>;
}

/// Declares the stored form of a struct. It names every field of the live one, so none can be forgotten.
macro_rules! stored {
    ($(#[$outer:meta])* $name:ident for $live:ident { $($(#[$meta:meta])* $field:ident: $type:ty,)* }) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        $(#[$outer])*
        pub(super) struct $name {
            $($(#[$meta])* pub $field: $type,)*
        }

        impl Stores<$live> for $name {
            fn store($live { $($field),* }: &$live) -> Self {
                Self { $($field: Stores::store($field)),* }
            }

            fn restore(self, reading: ReadContext) -> Option<$live> {
                Some($live { $($field: self.$field.restore(reading)?),* })
            }
        }
    };
}
pub(super) use stored;

/// These hold no id of the rules', and are stored as they are. Their form is public, so it does not change.
macro_rules! as_they_are {
    ($($type:ty),*) => {$(
        impl Stores<$type> for $type {
            fn store(live: &Self) -> Self {
                Clone::clone(live)
            }

            fn restore(self, _: ReadContext) -> Option<Self> {
                Some(self)
            }
        }
    )*};
}

as_they_are!(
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
as_they_are!(UnitId, PickupId, SquadId, TeamId, Care, Drive, Thoughts, Outcome, [Vec<UnitId>; 10], Values);
as_they_are!(Limit, BTreeSet<(Holder, Attempted, String)>);
as_they_are!(TaskId, TaskStage, Arc<[Cell]>, BTreeSet<Cell>, VecDeque<Vec2>, BTreeMap<UnitId, Values>);

/// A name, as its position in one of the file's own lists.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Name(pub u16);

macro_rules! by_name {
    ($($id:ty: $list:literal,)*) => {$(
        impl Stores<$id> for Name {
            fn store(id: &$id) -> Self {
                Self(id.index() as u16)
            }

            fn restore(self, reading: ReadContext) -> Option<$id> {
                reading.id($list, self.0.into()).map(Id::from_index)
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
}

/// A set of names, as a bit for each position.
#[derive(Serialize, Deserialize)]
pub(super) struct NameSet {
    words: Vec<u64>,
}

impl NameSet {
    pub fn renumbered(self, list: &str, reading: ReadContext) -> Option<Self> {
        let mut words = vec![0; self.words.len()];
        let is_set = |position: &usize| self.words[position / 64] >> (position % 64) & 1 == 1;
        for position in (0..64 * self.words.len()).filter(is_set) {
            let id = reading.id(list, position)?;
            words.resize(words.len().max(id / 64 + 1), 0);
            words[id / 64] |= 1 << (id % 64);
        }
        Some(Self { words })
    }
}

impl Stores<IdSet<GoalId>> for NameSet {
    fn store(live: &IdSet<GoalId>) -> Self {
        transcribed(live).unwrap_or(Self { words: Vec::new() })
    }

    fn restore(self, reading: ReadContext) -> Option<IdSet<GoalId>> {
        transcribed(&self.renumbered("goals", reading)?)
    }
}

/// The mind crate keeps its fields to itself, but promises their serialised form. So that is the way in and out.
pub(super) fn transcribed<T: serde::de::DeserializeOwned>(value: &impl Serialize) -> Option<T> {
    serde_json::from_slice(&serde_json::to_vec(value).ok()?).ok()
}

impl Stores<Command> for Command {
    fn store(live: &Self) -> Self {
        live.clone()
    }

    fn restore(mut self, reading: ReadContext) -> Option<Self> {
        renumber(&mut self, |list, position| reading.id(list, position).unwrap_or(UNKNOWN));
        Some(self)
    }
}

impl<L, S: Stores<L>> Stores<Option<L>> for Option<S> {
    fn store(live: &Option<L>) -> Self {
        live.as_ref().map(S::store)
    }

    fn restore(self, reading: ReadContext) -> Option<Option<L>> {
        self.map_or(Some(None), |stored| stored.restore(reading).map(Some))
    }
}

impl<L, M, S: Stores<L>, T: Stores<M>> Stores<(L, M)> for (S, T) {
    fn store((first, second): &(L, M)) -> Self {
        (S::store(first), T::store(second))
    }

    fn restore(self, reading: ReadContext) -> Option<(L, M)> {
        self.0.restore(reading).zip(self.1.restore(reading))
    }
}

impl<L, S: Stores<L>> Stores<Vec<L>> for Vec<S> {
    fn store(live: &Vec<L>) -> Self {
        live.iter().map(S::store).collect()
    }

    fn restore(self, reading: ReadContext) -> Option<Vec<L>> {
        self.into_iter().map(|stored| stored.restore(reading)).collect()
    }
}

impl<K: Ord + Copy, L, S: Stores<L>> Stores<BTreeMap<K, L>> for Vec<(K, S)> {
    fn store(live: &BTreeMap<K, L>) -> Self {
        live.iter().map(|(key, value)| (*key, S::store(value))).collect()
    }

    fn restore(self, reading: ReadContext) -> Option<BTreeMap<K, L>> {
        self.into_iter().map(|(key, stored)| Some((key, stored.restore(reading)?))).collect()
    }
}

impl<L, S: Stores<L>> Stores<SmallVec<[L; 2]>> for Vec<S> {
    fn store(live: &SmallVec<[L; 2]>) -> Self {
        live.iter().map(S::store).collect()
    }

    fn restore(self, reading: ReadContext) -> Option<SmallVec<[L; 2]>> {
        self.into_iter().map(|stored| stored.restore(reading)).collect()
    }
}

impl<I: Id + Send + Sync, L: Send + Sync, S: Stores<L>> Stores<Table<I, L>> for Vec<S> {
    fn store(live: &Table<I, L>) -> Self {
        live.iter().map(|(_, entry)| S::store(entry)).collect()
    }

    fn restore(self, reading: ReadContext) -> Option<Table<I, L>> {
        Stores::<Vec<L>>::restore(self, reading).map(Table::from)
    }
}
