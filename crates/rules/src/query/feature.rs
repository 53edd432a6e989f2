//! The measures of a query's candidate, which rules write as `it.NAME`. `docs/language.md`
//! describes each.

use ironwill_mind::{GoalId, Mistake, Names, TargetId, did_you_mean};

use crate::symbols::SymbolTable;
use crate::{BuildingKindId, KindId, PickupKindId, ResourceId, SignalId, Tables, VarId, name_list};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    Distance,
    Walk,
    Detour,
    Steps,
    Reachable,
    Ahead,
    From(TargetId),
    FromStore,
    Current,
    Random,
    Visible,
    InSight,
    Age,
    Health,
    Speed,
    Is(AnyKind),
    Unit,
    Built,
    Barrier,
    Ours,
    Theirs,
    Unowned,
    Armed,
    Threat,
    InRange,
    Sheltered,
    Suggested,
    Claims,
    Pursues(GoalId),
    Load,
    Carrying(ResourceId),
    Var(VarId),
    Wait,
    Queue,
    Wanted,
    Need,
    Workable,
    Free,
    Safe,
    Unseen,
    Exposure,
    Margin,
    Hidden,
    WayOn,
    Territory,
}

const BY_NAME: [(&str, Feature); 40] = [
    ("distance", Feature::Distance),
    ("walk", Feature::Walk),
    ("detour", Feature::Detour),
    ("steps", Feature::Steps),
    ("reachable", Feature::Reachable),
    ("ahead", Feature::Ahead),
    ("from_store", Feature::FromStore),
    ("current", Feature::Current),
    ("random", Feature::Random),
    ("visible", Feature::Visible),
    ("in_sight", Feature::InSight),
    ("age", Feature::Age),
    ("health", Feature::Health),
    ("speed", Feature::Speed),
    ("unit", Feature::Unit),
    ("built", Feature::Built),
    ("barrier", Feature::Barrier),
    ("ours", Feature::Ours),
    ("theirs", Feature::Theirs),
    ("unowned", Feature::Unowned),
    ("armed", Feature::Armed),
    ("threat", Feature::Threat),
    ("in_range", Feature::InRange),
    ("sheltered", Feature::Sheltered),
    ("suggested", Feature::Suggested),
    ("claims", Feature::Claims),
    ("load", Feature::Load),
    ("wait", Feature::Wait),
    ("queue", Feature::Queue),
    ("wanted", Feature::Wanted),
    ("need", Feature::Need),
    ("workable", Feature::Workable),
    ("free", Feature::Free),
    ("safe", Feature::Safe),
    ("unseen", Feature::Unseen),
    ("exposure", Feature::Exposure),
    ("margin", Feature::Margin),
    ("hidden", Feature::Hidden),
    ("way_on", Feature::WayOn),
    ("territory", Feature::Territory),
];

impl Feature {
    pub fn is_taken(name: &str) -> bool {
        Self::by_name(name).is_some()
    }

    fn by_name(name: &str) -> Option<Self> {
        BY_NAME
            .iter()
            .find(|(own, _)| own.eq_ignore_ascii_case(name))
            .map(|(_, feature)| *feature)
    }

    /// `name` is what follows `it.`.
    pub(super) fn find(
        name: &str,
        symbols: &SymbolTable,
        goals: &Names<GoalId>,
    ) -> Result<Self, Mistake> {
        let names = symbols.names;
        if let Some(known) = Self::by_name(name).or(names.vars.get(name).map(Self::Var)) {
            return Ok(known);
        }
        let (family, subject) = name.split_once('.').unwrap_or_default();
        match family.to_lowercase().as_str() {
            "is" => AnyKind::find(subject, names).map(Self::Is),
            "from" => symbols.vocabulary.targets.find(subject).map(Self::From),
            "pursues" => goals.find(subject).map(Self::Pursues),
            "carrying" => names.resources.find(subject).map(Self::Carrying),
            _ => {
                let all = name_list(&names.vars)
                    .into_iter()
                    .chain(BY_NAME.iter().map(|(name, _)| *name));
                Err(Mistake::new(
                    format!("a candidate has no measure {name:?}"),
                    did_you_mean(name, all),
                ))
            }
        }
    }

    /// Whether the feature runs from 0 to 1.
    pub fn is_fraction(self) -> bool {
        use Feature::*;
        matches!(
            self,
            Health
                | Random
                | Need
                | Current
                | Suggested
                | Reachable
                | Visible
                | InSight
                | InRange
                | Sheltered
        ) || matches!(
            self,
            Is(_) | Unit | Built | Barrier | Ours | Theirs | Unowned | Armed | Pursues(_)
        ) || matches!(self, Wanted | Workable | Free | Safe | Unseen | Hidden)
    }

    /// Whether the feature needs a search or many ray casts, and so is read only for candidates
    /// that could still win.
    pub(super) fn is_slow(self) -> bool {
        matches!(
            self,
            Self::Walk | Self::Detour | Self::Workable | Self::Free | Self::Safe | Self::Exposure
        )
    }
}

/// Every kind of thing that has a given name.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AnyKind {
    pub unit: Option<KindId>,
    pub building: Option<BuildingKindId>,
    pub resource: Option<ResourceId>,
    pub pickup: Option<PickupKindId>,
    pub signal: Option<SignalId>,
}

impl AnyKind {
    pub(super) fn find(name: &str, names: &Tables) -> Result<Self, Mistake> {
        let found = Self {
            unit: names.kinds.get(name),
            building: names.buildings.get(name),
            resource: names.resources.get(name),
            pickup: names.pickups.get(name),
            signal: names.signals.get(name),
        };
        Some(found)
            .filter(|found| *found != Self::default())
            .ok_or_else(|| {
                let Tables {
                    kinds,
                    buildings,
                    resources,
                    pickups,
                    signals,
                    ..
                } = names;
                let all = [
                    name_list(kinds),
                    name_list(buildings),
                    name_list(resources),
                    name_list(pickups),
                    name_list(signals),
                ];
                Mistake::new(
                    format!("unknown kind {name:?}"),
                    did_you_mean(name, all.concat()),
                )
                .word(name)
            })
    }
}
