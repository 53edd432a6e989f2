//! The measures of a query's candidate, which rules write as `it.NAME`.

use ironwill_mind::{Id, Mistake, did_you_mean};

use crate::symbols::SymbolTable;
use crate::{
    BuildingKindId, KindId, Measure, MeasureEntry, MeasureFamily, MindKind, MindRegistry,
    PickupKindId, ResourceId, SignalId, Tables, name_list,
};

/// A registered measure of a candidate, with what it is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Feature {
    pub measure: Measure,
    /// What `it.is.KIND` is about.
    pub kind: AnyKind,
}

impl Feature {
    /// Whether a variable cannot be called `name`.
    pub(crate) fn is_taken(name: &str, registry: &MindRegistry) -> bool {
        let mut entries = registry.features.0.iter();
        entries.any(|entry| !entry.yields && entry.pattern.eq_ignore_ascii_case(name))
    }

    /// The position in the registry of the measure, or the family, that `name` belongs to.
    pub(super) fn reader_of(name: &str, symbols: &SymbolTable) -> Option<usize> {
        let entries = &symbols.registry.features.0;
        let var = symbols.names.vars.get(name);
        let (head, _) = name.split_once('.').unwrap_or_default();
        // Only units had queries when a variable could be given such a name. Towers use theirs.
        let is_variable =
            var.is_some() && matches!(symbols.kind, MindKind::Unit | MindKind::Building);
        let is_single = |entry: &MeasureEntry| {
            entry.family == MeasureFamily::Single
                && entry.pattern.eq_ignore_ascii_case(name)
                && !(entry.yields && is_variable)
        };
        let is_its_family = |entry: &MeasureEntry| match var {
            Some(_) => entry.family == MeasureFamily::Vars,
            None => entry
                .pattern
                .strip_suffix(".{}")
                .is_some_and(|own| own.eq_ignore_ascii_case(head)),
        };
        let single = entries.iter().position(is_single);
        single.or_else(|| entries.iter().position(is_its_family))
    }

    /// `name` is what follows `it.`.
    pub(super) fn find(name: &str, symbols: &SymbolTable) -> Result<Self, Mistake> {
        let names = symbols.names;
        let entries = &symbols.registry.features.0;
        let (_, subject) = name.split_once('.').unwrap_or_default();
        let reader = Self::reader_of(name, symbols).ok_or_else(|| {
            let singles = entries
                .iter()
                .filter(|entry| entry.family == MeasureFamily::Single);
            let all = name_list(&names.vars)
                .into_iter()
                .chain(singles.map(|entry| -> &str { entry.pattern }));
            Mistake::new(
                format!("a candidate has no measure {name:?}"),
                did_you_mean(name, all),
            )
        })?;
        let MeasureEntry {
            pattern, family, ..
        } = entries[reader];
        let mut kind = AnyKind::default();
        let subject = match family {
            MeasureFamily::Vars => names.vars.get(name).map_or(0, Id::index),
            MeasureFamily::Targets => symbols.vocabulary.targets.find(subject)?.index(),
            MeasureFamily::Goals => symbols.unit_goals.find(subject)?.index(),
            MeasureFamily::Resources => names.resources.find(subject)?.index(),
            MeasureFamily::Fields => names.fields.find(subject)?.index(),
            MeasureFamily::AnyKinds => {
                kind = AnyKind::find(subject, names)?;
                0
            }
            _ => 0,
        };
        let measure = Measure {
            reader: reader as u16,
            subject: subject as u16,
            family,
            pattern,
        };
        Ok(Self { measure, kind })
    }

    /// How it is registered.
    pub fn entry(self, registry: &MindRegistry) -> &MeasureEntry {
        &registry.features.0[usize::from(self.measure.reader)]
    }

    /// What it is about, such as the target in `it.from.enemy`.
    pub fn subject<I: Id>(self) -> I {
        I::from_index(self.measure.subject.into())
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
