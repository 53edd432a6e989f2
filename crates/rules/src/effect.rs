//! Effects on the world, as written and as compiled. `docs/language.md` describes each.

use documented::DocumentedFields;
use ironwill_map::Cell;
use ironwill_mind::formula::Lookup;
use ironwill_mind::language::{
    CompiledDeed, DeedSymbols, OwnDeed, compile_deeds, compile_not_negative,
};
use ironwill_mind::{
    Checker, Id, Key, MeasureId, Mistake, TargetId, at_most, deed_spec, did_you_mean, in_range,
};

use crate::formula::{Formula, Quantity};
use crate::symbols::SymbolTable;
use crate::{FieldId, KindRef, PickupKindId, ResourceId, SignalId, VarId, name_list};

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

deed_spec! {
    #[derive(DocumentedFields)]
    pub enum EffectSpec {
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
        To(Vec<EffectSpec>),
        On(String, Vec<EffectSpec>),
        At(Cell, Vec<EffectSpec>),
        Each(String, Vec<EffectSpec>),
        SetFor(String, Quantity, Quantity),
        Mark(String, Quantity),
        MarkAround(String, Quantity, f32),
        SpawnCopy,
        Become(String),
        Enter,
        Admit,
        Exit,
        Toss(String, Quantity),
    }
}

/// An effect of the rule language's, or one of the game's own.
pub type Effect = CompiledDeed<WorldEffect>;

type Amount = Formula<MeasureId>;

#[derive(Clone, Debug, PartialEq)]
pub enum WorldEffect {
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
    To(Vec<Effect>),
    On(TargetId, Vec<Effect>),
    At(Cell, Vec<Effect>),
    Each(TargetId, Vec<Effect>),
    /// The variable, its value, and for how many seconds.
    SetFor(VarId, Amount, Amount),
    /// The field, what is added, and within how many cells.
    Mark(FieldId, Amount, f32),
    SpawnCopy,
    Become(KindRef),
    Enter,
    Admit,
    Exit,
    /// The pickup, and its speed.
    Toss(PickupKindId, Amount),
}

impl EffectSpec {
    /// `specs` and all the effects nested in them.
    pub fn flatten<'a>(specs: &'a [Self]) -> Vec<&'a Self> {
        let inner = |spec: &'a Self| match spec {
            Self::To(inner)
            | Self::On(_, inner)
            | Self::At(_, inner)
            | Self::Each(_, inner)
            | Self::If(_, inner)
            | Self::Else(inner)
            | Self::Chance(_, inner) => Self::flatten(inner),
            Self::OneOf(choices) => choices
                .iter()
                .flat_map(|(_, inner)| Self::flatten(inner))
                .collect(),
            _ => Vec::new(),
        };
        specs.iter().chain(specs.iter().flat_map(inner)).collect()
    }
}

impl OwnDeed for WorldEffect {
    type Variable = VarId;

    fn nested(&self) -> &[Effect] {
        match self {
            Self::To(inner) | Self::On(_, inner) | Self::At(_, inner) | Self::Each(_, inner) => {
                inner
            }
            _ => &[],
        }
    }

    fn amounts(&self) -> Vec<&Amount> {
        use WorldEffect::*;
        match self {
            Carry(_, amount)
            | Take(_, amount)
            | Give(_, amount)
            | Stock(_, amount)
            | Plant(_, amount)
            | Harm(amount)
            | Mark(_, amount, _)
            | Toss(_, amount)
            | Heal(amount) => vec![amount],
            SetFor(_, value, seconds) => vec![value, seconds],
            _ => Vec::new(),
        }
    }
}

/// The target that the effects inside `effect` apply to, if it names one.
pub fn target_of(effect: &Effect) -> Option<TargetId> {
    match effect {
        Effect::Own(WorldEffect::On(target, _)) => Some(*target),
        _ => None,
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
        let specs = &specs[..specs.len().min(MAX_EFFECTS)];
        compile_deeds(
            Key::Field(field),
            specs,
            &EffectSymbols(self, has_target),
            checker,
        )
    }

    fn spawn(&self, kind: &str) -> Result<WorldEffect, Mistake> {
        let names = self.names;
        let found = names
            .find_kind(kind)
            .ok()
            .map(WorldEffect::Spawn)
            .or(names.pickups.get(kind).map(WorldEffect::SpawnPickup));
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
}

struct EffectSymbols<'a>(&'a SymbolTable<'a>, HasTarget);

impl DeedSymbols for EffectSymbols<'_> {
    type Written = EffectSpec;
    type Own = WorldEffect;

    fn measures(&self) -> &dyn Lookup<MeasureId> {
        self.0
    }

    fn variable(&self, name: &str) -> Result<VarId, Mistake> {
        self.0.names.vars.find(name)
    }

    fn memory(&self, name: &str) -> Result<TargetId, Mistake> {
        let target = self.0.target(name)?;
        let other = || {
            Mistake::new(
                format!("the target {name:?} is no memory"),
                "give it find: Memory",
            )
            .word(name)
        };
        self.0.sensors[target.index()]
            .traits
            .is_memory
            .then_some(target)
            .ok_or_else(other)
    }

    fn own(&self, spec: &EffectSpec, checker: &mut Checker) -> Result<WorldEffect, Mistake> {
        use EffectSpec::*;
        let Self(symbols, has_target) = *self;
        let names = symbols.names;
        if has_target == HasTarget::No
            && matches!(
                spec,
                To(_) | Take(..) | Give(..) | Capture | Join | Enter | Admit | Toss(..)
            )
        {
            return Err(Mistake::new(
                "this effect needs a target",
                "add target: \"…\", or put it inside On(\"…\", […])",
            ));
        }
        let mut inner = |position, specs| {
            compile_deeds(
                Key::Index(position),
                specs,
                &Self(symbols, HasTarget::Yes),
                checker,
            )
        };
        let resource = |name| names.resources.find(name);
        let change = |amount| symbols.quantity(whole(amount)?);
        let pieces = |amount| compile_not_negative(whole(amount)?, self);
        Ok(match spec {
            Carry(name, amount) => WorldEffect::Carry(resource(name)?, change(amount)?),
            Stock(name, amount) => WorldEffect::Stock(resource(name)?, change(amount)?),
            Take(name, amount) => WorldEffect::Take(resource(name)?, pieces(amount)?),
            Give(name, amount) => WorldEffect::Give(resource(name)?, pieces(amount)?),
            Plant(name, amount) => WorldEffect::Plant(resource(name)?, pieces(amount)?),
            Harm(points) => WorldEffect::Harm(compile_not_negative(points, self)?),
            Heal(points) => WorldEffect::Heal(compile_not_negative(points, self)?),
            Spawn(kind) => symbols.spawn(kind)?,
            Drop(kind) => WorldEffect::Drop(names.pickups.find(kind)?),
            Remove => WorldEffect::Remove,
            Capture => WorldEffect::Capture,
            Join => WorldEffect::Join,
            Release => WorldEffect::Release,
            Signal(signal) => WorldEffect::Signal(names.signals.find(signal)?),
            To(specs) => WorldEffect::To(inner(0, specs)),
            On(target, specs) => WorldEffect::On(symbols.target(target)?, inner(1, specs)),
            At(cell, specs) => WorldEffect::At(*cell, inner(1, specs)),
            // The work would grow with a power of the number of results.
            Each(_, specs)
                if EffectSpec::flatten(specs)
                    .iter()
                    .any(|inner| matches!(inner, Each(..))) =>
            {
                return Err(Mistake::new(
                    "there is another Each inside this one",
                    "put it after this one, or in an event of the results",
                ));
            }
            Each(target, specs) => {
                WorldEffect::Each(symbols.query_target(target)?, inner(1, specs))
            }
            SetFor(var, value, seconds) => WorldEffect::SetFor(
                self.variable(var)?,
                symbols.quantity(value)?,
                compile_not_negative(seconds, self)?,
            ),
            Mark(field, amount) => {
                WorldEffect::Mark(names.fields.find(field)?, symbols.quantity(amount)?, 0.0)
            }
            MarkAround(field, amount, radius) => {
                in_range(*radius, 0.0..=32.0)?;
                WorldEffect::Mark(
                    names.fields.find(field)?,
                    symbols.quantity(amount)?,
                    *radius,
                )
            }
            SpawnCopy => WorldEffect::SpawnCopy,
            Become(kind) => WorldEffect::Become(names.find_kind(kind)?),
            Enter => WorldEffect::Enter,
            Admit => WorldEffect::Admit,
            Exit => WorldEffect::Exit,
            Toss(kind, speed) => {
                in_range(speed.number().unwrap_or(1.0), 1.0..=1000.0)?;
                WorldEffect::Toss(names.pickups.find(kind)?, symbols.quantity(speed)?)
            }
            _ => {
                return Err(Mistake::new(
                    "this is no effect on the world",
                    "leave it out",
                ));
            }
        })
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
