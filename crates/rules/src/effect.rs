//! Effects on the world, as written and as compiled. `docs/language.md` describes each.

use ironwill_map::Cell;
use ironwill_mind::{
    Checker, Id, Key, MeasureId, Mistake, TargetId, Test, at_most, did_you_mean, in_range,
};
use serde::{Deserialize, Serialize};

use crate::formula::{Formula, Quantity};
use crate::symbols::SymbolTable;
use crate::{KindRef, PickupKindId, ResourceId, SignalId, VarId, name_list};

/// The maximum number of effects in one list, including nested ones.
const MAX_EFFECTS: usize = 64;

/// Whether a list of effects has a second participant: a target, a killer or a pickup.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HasTarget {
    Yes,
    No,
}

impl HasTarget {
    pub fn of(target: &Option<String>) -> Self {
        if target.is_some() {
            Self::Yes
        } else {
            Self::No
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum EffectSpec {
    Change(String, Quantity),
    SetTo(String, Quantity),
    Spend(String, Quantity),
    Carry(String, Quantity),
    Take(String, Quantity),
    Give(String, Quantity),
    Stock(String, Quantity),
    Harm(Quantity),
    Heal(Quantity),
    Spawn(String),
    Plant(String, Quantity),
    Drop(String),
    Remove,
    Capture,
    Join,
    Release,
    Signal(String),
    Remember(String),
    Forget(String),
    To(Vec<EffectSpec>),
    On(String, Vec<EffectSpec>),
    At(Cell, Vec<EffectSpec>),
    If(Vec<Test>, Vec<EffectSpec>),
    Chance(Quantity, Vec<EffectSpec>),
}

type Amount = Formula<MeasureId>;

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Change(VarId, Amount),
    SetTo(VarId, Amount),
    Spend(VarId, Amount),
    Carry(ResourceId, Amount),
    Take(ResourceId, Amount),
    Give(ResourceId, Amount),
    Stock(ResourceId, Amount),
    Harm(Amount),
    Heal(Amount),
    Spawn(KindRef),
    SpawnPickup(PickupKindId),
    Plant(ResourceId, Amount),
    Drop(PickupKindId),
    Remove,
    Capture,
    Join,
    Release,
    Signal(SignalId),
    Remember(TargetId),
    Forget(TargetId),
    To(Vec<Self>),
    On(TargetId, Vec<Self>),
    At(Cell, Vec<Self>),
    If(Vec<Amount>, Vec<Self>),
    Chance(Amount, Vec<Self>),
}

impl EffectSpec {
    /// `specs` and all the effects nested in them.
    pub fn flatten<'a>(specs: &'a [Self]) -> Vec<&'a Self> {
        let inner = |spec: &'a Self| match spec {
            Self::To(inner)
            | Self::On(_, inner)
            | Self::At(_, inner)
            | Self::If(_, inner)
            | Self::Chance(_, inner) => Self::flatten(inner),
            _ => Vec::new(),
        };
        specs.iter().chain(specs.iter().flat_map(inner)).collect()
    }
}

impl Effect {
    /// `effects` and all the effects nested in them.
    pub fn flatten<'a>(effects: &'a [Self]) -> Vec<&'a Self> {
        let inner = |effect: &'a Self| match effect {
            Self::To(inner)
            | Self::On(_, inner)
            | Self::At(_, inner)
            | Self::If(_, inner)
            | Self::Chance(_, inner) => Self::flatten(inner),
            _ => Vec::new(),
        };
        effects
            .iter()
            .chain(effects.iter().flat_map(inner))
            .collect()
    }

    /// The target that this effect's nested effects apply to, if it names one.
    pub fn target(&self) -> Option<TargetId> {
        if let Self::On(target, _) = self {
            Some(*target)
        } else {
            None
        }
    }

    /// The measures that this effect reads, not counting nested effects.
    pub fn measures(&self) -> Vec<MeasureId> {
        use Effect::*;
        match self {
            Change(_, amount) | SetTo(_, amount) | Spend(_, amount) => amount.measures(),
            Carry(_, amount)
            | Take(_, amount)
            | Give(_, amount)
            | Stock(_, amount)
            | Plant(_, amount) => amount.measures(),
            Harm(amount) | Heal(amount) | Chance(amount, _) => amount.measures(),
            If(tests, _) => tests.iter().flat_map(Formula::measures).collect(),
            _ => Vec::new(),
        }
    }
}

impl SymbolTable<'_> {
    /// Compiles the list of effects in `field`.
    pub fn effects(
        &self,
        field: &'static str,
        specs: &[EffectSpec],
        has_target: HasTarget,
        checker: &mut Checker,
    ) -> Vec<Effect> {
        checker.keep(
            field,
            at_most(
                MAX_EFFECTS,
                EffectSpec::flatten(specs).len(),
                "effects in this list",
            ),
        );
        checker.within([Key::Field(field)], |checker| {
            self.list(specs, has_target, checker)
        })
    }

    fn list(
        &self,
        specs: &[EffectSpec],
        has_target: HasTarget,
        checker: &mut Checker,
    ) -> Vec<Effect> {
        let compile = |(index, spec)| {
            checker.within([Key::Index(index)], |checker| {
                self.effect(spec, has_target, checker)
                    .map_err(|mistake| checker.report(mistake))
                    .ok()
            })
        };
        specs
            .iter()
            .take(MAX_EFFECTS)
            .enumerate()
            .filter_map(compile)
            .collect()
    }

    fn effect(
        &self,
        spec: &EffectSpec,
        has_target: HasTarget,
        checker: &mut Checker,
    ) -> Result<Effect, Mistake> {
        use EffectSpec::*;
        let names = self.names;
        if has_target == HasTarget::No
            && matches!(spec, To(_) | Take(..) | Give(..) | Capture | Join)
        {
            return Err(Mistake::new(
                "this effect needs a target",
                "add target: \"…\", or put it inside On(\"…\", […])",
            ));
        }
        let mut inner = |position: usize, specs, has_target| {
            checker.within([Key::Index(position)], |checker| {
                self.list(specs, has_target, checker)
            })
        };
        Ok(match spec {
            Change(var, amount) => Effect::Change(names.vars.find(var)?, self.quantity(amount)?),
            SetTo(var, amount) => Effect::SetTo(names.vars.find(var)?, self.quantity(amount)?),
            Spend(var, amount) => Effect::Spend(names.vars.find(var)?, self.not_negative(amount)?),
            Carry(resource, amount) => Effect::Carry(
                names.resources.find(resource)?,
                self.quantity(whole(amount)?)?,
            ),
            Stock(resource, amount) => Effect::Stock(
                names.resources.find(resource)?,
                self.quantity(whole(amount)?)?,
            ),
            Take(resource, amount) => Effect::Take(
                names.resources.find(resource)?,
                self.not_negative(whole(amount)?)?,
            ),
            Give(resource, amount) => Effect::Give(
                names.resources.find(resource)?,
                self.not_negative(whole(amount)?)?,
            ),
            Plant(resource, amount) => Effect::Plant(
                names.resources.find(resource)?,
                self.not_negative(whole(amount)?)?,
            ),
            Harm(points) => Effect::Harm(self.not_negative(points)?),
            Heal(points) => Effect::Heal(self.not_negative(points)?),
            Spawn(kind) => self.spawn(kind)?,
            Drop(kind) => Effect::Drop(names.pickups.find(kind)?),
            Remove => Effect::Remove,
            Capture => Effect::Capture,
            Join => Effect::Join,
            Release => Effect::Release,
            Signal(signal) => Effect::Signal(names.signals.find(signal)?),
            Remember(target) => Effect::Remember(self.memory(target)?),
            Forget(target) => Effect::Forget(self.memory(target)?),
            To(specs) => Effect::To(inner(0, specs, HasTarget::Yes)),
            On(target, specs) => Effect::On(self.target(target)?, inner(1, specs, HasTarget::Yes)),
            At(cell, specs) => Effect::At(*cell, inner(1, specs, HasTarget::Yes)),
            If(tests, specs) => {
                let effects = inner(1, specs, has_target);
                Effect::If(
                    tests
                        .iter()
                        .map(|test| self.test(test))
                        .collect::<Result<_, _>>()?,
                    effects,
                )
            }
            Chance(chance, specs) => {
                chance
                    .number()
                    .map(|chance| in_range(chance, 0.0..=1.0))
                    .transpose()?;
                Effect::Chance(self.quantity(chance)?, inner(1, specs, has_target))
            }
        })
    }

    fn not_negative(&self, amount: &Quantity) -> Result<Amount, Mistake> {
        amount.number().map(super::not_negative).transpose()?;
        self.quantity(amount)
    }

    fn spawn(&self, kind: &str) -> Result<Effect, Mistake> {
        let names = self.names;
        let found = names
            .find_kind(kind)
            .ok()
            .map(Effect::Spawn)
            .or(names.pickups.get(kind).map(Effect::SpawnPickup));
        if let Some(effect) = found {
            return Ok(effect);
        }
        let fix = match names.resources.get(kind) {
            Some(_) => format!("write Plant({kind:?}, amount) for a deposit"),
            None => did_you_mean(
                kind,
                [
                    name_list(&names.kinds),
                    name_list(&names.buildings),
                    name_list(&names.pickups),
                ]
                .concat(),
            ),
        };
        Err(Mistake::new(
            format!("no kind of unit, building or pickup is called {kind:?}"),
            fix,
        )
        .word(kind))
    }

    fn memory(&self, name: &str) -> Result<TargetId, Mistake> {
        if self.sensors.is_empty() {
            return Err(Mistake::new(
                "only units remember things",
                "keep a number in a variable",
            ));
        }
        let target = self.vocabulary.targets.find(name)?;
        let other = || {
            Mistake::new(
                format!("the target {name:?} is no memory"),
                "give it find: Memory",
            )
            .word(name)
        };
        self.sensors[target.index()]
            .is_memory
            .then_some(target)
            .ok_or_else(other)
    }
}

fn whole(amount: &Quantity) -> Result<&Quantity, Mistake> {
    match amount.number().filter(|number| number.fract() != 0.0) {
        Some(number) => Err(Mistake::new(
            format!("{number} is not a whole number"),
            "count resources in whole pieces",
        )),
        None => Ok(amount),
    }
}
