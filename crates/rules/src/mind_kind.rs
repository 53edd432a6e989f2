//! The kinds of mind. They differ only in what is registered for them.

use std::ops::{BitOr, Index, IndexMut};

use ironwill_mind::Key;

use crate::{Holder, Thing, VarScope};

/// Who thinks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum MindKind {
    #[serde(rename = "Units")]
    Unit,
    #[serde(rename = "Squads")]
    Squad,
    #[serde(rename = "Commanders")]
    Commander,
    #[serde(rename = "Buildings")]
    Building,
}

impl MindKind {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Unit, Self::Squad, Self::Commander, Self::Building];

    /// The kind of mind that thinks for `holder`.
    pub fn of(holder: Holder) -> Self {
        match holder {
            Holder::Thing(Thing::Building(_)) => Self::Building,
            Holder::Thing(_) => Self::Unit,
            Holder::Squad(_) => Self::Squad,
            Holder::Team(_) => Self::Commander,
        }
    }

    /// The section of a rule file that holds its rules. Those of units are at the top.
    pub fn section(self) -> Option<&'static str> {
        [None, Some("squads"), Some("command"), Some("structures")][self as usize]
    }

    /// What one is called, such as "squad".
    pub fn noun(self) -> &'static str {
        ["unit", "squad", "commander", "building"][self as usize]
    }

    pub fn key(self) -> Option<Key> {
        self.section().map(Key::Field)
    }

    /// The scopes of the variables that it can read.
    pub(crate) fn scopes(self) -> &'static [VarScope] {
        use VarScope::*;
        match self {
            Self::Unit => &[Unit, Squad, Team],
            Self::Squad => &[Squad, Team],
            Self::Commander => &[Team],
            Self::Building => &[Building, Team],
        }
    }
}

/// A set of kinds of mind, for which something is registered. Join sets with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Minds(u8);

#[expect(missing_docs, reason = "the names say it all")]
impl Minds {
    pub const UNITS: Self = Self(1);
    pub const SQUADS: Self = Self(2);
    pub const COMMANDERS: Self = Self(4);
    pub const BUILDINGS: Self = Self(8);
    /// Squads, commanders and buildings.
    pub const GROUPS: Self = Self(14);
    pub const ALL: Self = Self(15);

    /// The kinds in the set.
    pub fn kinds(self) -> impl Iterator<Item = MindKind> {
        MindKind::ALL
            .into_iter()
            .filter(move |&kind| self.0 >> kind as u8 & 1 == 1)
    }
}

impl BitOr for Minds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// One value for each kind of mind.
#[derive(Clone, Debug, Default)]
pub struct PerMind<T>(pub [T; 4]);

impl<T> Index<MindKind> for PerMind<T> {
    type Output = T;

    #[inline]
    fn index(&self, kind: MindKind) -> &T {
        &self.0[kind as usize]
    }
}

impl<T> IndexMut<MindKind> for PerMind<T> {
    fn index_mut(&mut self, kind: MindKind) -> &mut T {
        &mut self.0[kind as usize]
    }
}
