//! Effects on the world, as written and as compiled.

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
        /// `Carry("ore", -2)` adds a resource to what the subject carries or holds. A negative
        /// amount fails if there is not so much.
        Carry(String, Quantity),
        /// `Take("ore", 1)` moves a resource from the target to the doer, and fails if there is not
        /// so much. The goods of a store are its team's stock.
        Take(String, Quantity),
        /// `Give("ore", 1)` moves a resource from the doer to the target, and fails if there is not
        /// so much. The goods of a store are its team's stock.
        Give(String, Quantity),
        /// `Stock("gold", 5)` adds a resource to the stock of the subject's team. A negative amount
        /// fails if there is not so much.
        Stock(String, Quantity),
        /// `Harm(20)` takes hit points from the subject, which must be a unit or a building.
        Harm(Quantity),
        /// `Heal(20)` gives hit points back to the subject, which must be a unit or a building.
        Heal(Quantity),
        /// `Spawn("harvester")` makes a unit, a building or a pickup of that kind on or beside the
        /// subject, for the doer's team. It fails if there is no room for a building.
        Spawn(String),
        /// `Plant("wood", 10)` makes a deposit of that amount where the subject is, or adds to one
        /// that is there.
        Plant(String, Quantity),
        /// `Drop("flag")` lays down one pickup of that kind for each time that the subject carries
        /// what the pickup `holds`. If the kind holds nothing, it lays down one.
        Drop(String),
        /// Takes the subject off the map. It counts as dead, but its `on_death` does not happen. A
        /// deposit is emptied.
        Remove,
        /// Gives the target to the doer's team, and fails if it is on that side already. A unit
        /// that changes teams starts afresh.
        Capture,
        /// Gives the doer to the target's team. A unit that changes teams starts afresh.
        Join,
        /// Makes the subject nobody's. A unit that changes teams starts afresh.
        Release,
        /// `Signal("alarm")` sends that signal from the doer, about the place where the subject is.
        Signal(String),
        /// `To([Heal(20)])` makes the target the subject of the effects inside it.
        To(Vec<EffectSpec>),
        /// `On("home", […])` makes another of the doer's targets the subject of the effects inside
        /// it. An action that has it needs that target to be known.
        On(String, Vec<EffectSpec>),
        /// `At((4, 7), […])` makes a cell the subject of the effects inside it.
        At(Cell, Vec<EffectSpec>),
        /// `Each("near", [Harm(10)])` has its effects happen for every result of that target's
        /// query, as `On` does for one. Inside it, measures such as `near.distance` and
        /// `near.value` are those of that result. A memory has one result or none, and one `Each`
        /// cannot be inside another.
        Each(String, Vec<EffectSpec>),
        /// `SetFor("slowed", 1, 3)` sets a variable to 1 for 3 seconds, and then puts it back to
        /// its first value. If it was already set for longer, the longer time holds.
        SetFor(String, Quantity, Quantity),
        /// `Mark("scent", 0.5)` adds to a field on the cell where the subject is.
        Mark(String, Quantity),
        /// `MarkAround("fire", 1, 2)` adds 1 to a field on every cell within 2 cells of the
        /// subject. The radius is from 0 to 32.
        MarkAround(String, Quantity, f32),
        /// Makes a unit of the subject's kind beside it, for the doer's team. So
        /// `on_kill: [To([SpawnCopy])]` raises the slain on the killer's team.
        SpawnCopy,
        /// `Become("attacker")` changes the subject's kind. It keeps its name, its share of health,
        /// its variables, its goods and its orders, and gets the new kind's goals but not its
        /// `on_start`. From then on it counts as that kind, also for `Lost`. It fails if a building
        /// would change its size, a unit on water would stop swimming, or its riders would lack
        /// seats.
        Become(String),
        /// Puts the doer inside the target, which can be of another side. It fails if no seat is
        /// free, or if the doer holds others.
        Enter,
        /// Puts the target inside the doer, which can be of another side. It fails if no seat is
        /// free, or if the target holds others.
        Admit,
        /// Lets the subject out of what holds it, within two cells, on the side toward the target.
        /// An action that has it does not walk to its target first.
        Exit,
        /// `Toss("ball", 12)` throws a pickup of that kind at the target, at from 1 to 1000 cells a
        /// second, and takes what the pickup `holds` from the doer. The nearest unit of any side
        /// within a cell catches it, or else it lies there.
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
