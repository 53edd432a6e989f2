//! Lists of effects on the world, such as an action's `does`.

use crate::formula::{Formula, Lookup};
use crate::{Checker, Key, MeasureId, Mistake, Quantity, TargetId, Test, in_range};

/// Declares how a game writes its effects: those of the language, and then its own variants.
#[macro_export]
macro_rules! deed_spec {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($own:tt)* }) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        $(#[$meta])*
        $visibility enum $name {
            /// `Change("hunger", -0.4)` adds to a variable, which stays within its limits.
            Change(String, $crate::Quantity),
            /// `SetTo("fatigue", 0)` sets a variable, which stays within its limits.
            SetTo(String, $crate::Quantity),
            /// `Remember("larder")` fills a memory with the target, or with the place where the
            /// character stands if there is no target.
            Remember(String),
            /// `Forget("larder")` empties a memory.
            Forget(String),
            /// `Spend("coins", 2)` takes from a variable. If that has less, nothing in the list
            /// happens, and the step fails.
            Spend(String, $crate::Quantity),
            /// `If([Above("hunger", 0.5)], […])` has its effects happen only if all the tests pass.
            If(Vec<$crate::Test>, Vec<$name>),
            /// `Chance(0.25, […])` has its effects happen with that chance, from 0 to 1. The
            /// outcome follows from a seed.
            Chance($crate::Quantity, Vec<$name>),
            /// `Else([…])` has its effects happen only if those of the `If` or the `Chance` just
            /// before it did not.
            Else(Vec<$name>),
            /// `OneOf([(3, […]), (1, […])])` has one of its lists happen, chosen by seeded chance
            /// in proportion to its weight, which can be a formula.
            OneOf(Vec<($crate::Quantity, Vec<$name>)>),
            $($own)*
        }

        impl $crate::language::WrittenDeed for $name {
            fn form(&self) -> Option<$crate::language::DeedForm<'_, Self>> {
                use $crate::language::DeedForm;
                #[allow(unreachable_patterns)]
                Some(match self {
                    Self::Change(var, amount) => DeedForm::Change(var, amount),
                    Self::SetTo(var, amount) => DeedForm::SetTo(var, amount),
                    Self::Spend(var, amount) => DeedForm::Spend(var, amount),
                    Self::Remember(memory) => DeedForm::Remember(memory),
                    Self::Forget(memory) => DeedForm::Forget(memory),
                    Self::If(tests, inner) => DeedForm::If(tests, inner),
                    Self::Chance(chance, inner) => DeedForm::Chance(chance, inner),
                    Self::Else(inner) => DeedForm::Else(inner),
                    Self::OneOf(choices) => DeedForm::OneOf(choices),
                    _ => return None,
                })
            }
        }
    };
}

deed_spec! {
    /// Something that a finished step does to its character's blackboard.
    #[non_exhaustive]
    #[cfg_attr(feature = "sentences", derive(documented::DocumentedFields))]
    pub enum Deed {}
}

/// An enum that [`deed_spec!`](crate::deed_spec) has declared.
pub trait WrittenDeed: Sized {
    /// The effect, if it is one of the language's.
    fn form(&self) -> Option<DeedForm<'_, Self>>;
}

/// One of the language's effects, in a list of `W`.
#[expect(missing_docs, reason = "`Deed` describes them")]
pub enum DeedForm<'a, W> {
    Change(&'a str, &'a Quantity),
    SetTo(&'a str, &'a Quantity),
    Spend(&'a str, &'a Quantity),
    Remember(&'a str),
    Forget(&'a str),
    If(&'a [Test], &'a [W]),
    Chance(&'a Quantity, &'a [W]),
    Else(&'a [W]),
    OneOf(&'a [(Quantity, Vec<W>)]),
}

/// A game's own compiled effects.
pub trait OwnDeed: Sized {
    /// The game's id for a variable.
    type Variable: Copy + std::fmt::Debug + PartialEq;

    /// The effects inside this one.
    fn nested(&self) -> &[CompiledDeed<Self>] {
        &[]
    }

    /// The formulas that it reads.
    fn amounts(&self) -> Vec<&Formula<MeasureId>> {
        Vec::new()
    }
}

/// A compiled effect: one of the language's, or one of the game's own.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "`Deed` describes them")]
pub enum CompiledDeed<G: OwnDeed> {
    Change(G::Variable, Formula<MeasureId>),
    SetTo(G::Variable, Formula<MeasureId>),
    Spend(G::Variable, Formula<MeasureId>),
    Remember(TargetId),
    Forget(TargetId),
    If(Vec<Formula<MeasureId>>, Vec<Self>),
    Chance(Formula<MeasureId>, Vec<Self>),
    Else(Vec<Self>),
    OneOf(Vec<(Formula<MeasureId>, Vec<Self>)>),
    Own(G),
}

impl<G: OwnDeed> CompiledDeed<G> {
    /// `deeds` and all that are nested in them.
    pub fn flatten<'a>(deeds: &'a [Self]) -> Vec<&'a Self> {
        let nested = |deed: &'a Self| match deed {
            Self::If(_, inner) | Self::Chance(_, inner) | Self::Else(inner) => Self::flatten(inner),
            Self::OneOf(choices) => choices
                .iter()
                .flat_map(|(_, inner)| Self::flatten(inner))
                .collect(),
            Self::Own(own) => Self::flatten(own.nested()),
            _ => Vec::new(),
        };
        deeds.iter().chain(deeds.iter().flat_map(nested)).collect()
    }

    /// The list that this effect chooses, which may be empty, or `None` if it is not a choice.
    /// `was_taken` tells an `Else` how the choice before it went, and `roll` gives a number from 0
    /// up to 1.
    pub fn chosen(
        &self,
        was_taken: &mut bool,
        value: impl Fn(&Formula<MeasureId>) -> f32,
        roll: impl FnOnce() -> f32,
    ) -> Option<&[Self]> {
        let chosen = match self {
            Self::If(tests, inner) => tests.iter().all(|test| value(test) > 0.0).then_some(inner),
            Self::Chance(chance, inner) => (roll() < value(chance)).then_some(inner),
            Self::Else(inner) => (!*was_taken).then_some(inner),
            Self::OneOf(choices) => {
                let weighted = choices.iter().map(|(weight, inner)| (value(weight), inner));
                let possible = Vec::from_iter(weighted.filter(|(weight, _)| *weight > 0.0));
                let mut left = roll() * possible.iter().map(|choice| choice.0).sum::<f32>();
                let found = possible.iter().find(|(weight, _)| {
                    left -= weight;
                    left < 0.0
                });
                // Rounding can leave a little over.
                found.or(possible.last()).map(|choice| choice.1)
            }
            _ => return None,
        };
        *was_taken = chosen.is_some();
        Some(chosen.map_or(&[], |inner| inner))
    }

    /// The measures that this effect reads, without those of nested ones.
    pub fn measures(&self) -> Vec<MeasureId> {
        match self {
            Self::Change(_, amount)
            | Self::SetTo(_, amount)
            | Self::Spend(_, amount)
            | Self::Chance(amount, _) => amount.measures(),
            Self::If(tests, _) => tests.iter().flat_map(Formula::measures).collect(),
            Self::OneOf(choices) => choices
                .iter()
                .flat_map(|(weight, _)| weight.measures())
                .collect(),
            Self::Own(own) => own
                .amounts()
                .into_iter()
                .flat_map(Formula::measures)
                .collect(),
            Self::Remember(_) | Self::Forget(_) | Self::Else(_) => Vec::new(),
        }
    }
}

/// What the names in a list of effects stand for.
pub trait DeedSymbols {
    /// The effects as the game writes them.
    type Written: WrittenDeed;
    /// The game's own effects, compiled.
    type Own: OwnDeed;

    /// The measures that amounts and tests can name.
    fn measures(&self) -> &dyn Lookup<MeasureId>;

    /// The variable called `name`.
    fn variable(&self, name: &str) -> Result<<Self::Own as OwnDeed>::Variable, Mistake>;

    /// The memory called `name`.
    fn memory(&self, name: &str) -> Result<TargetId, Mistake>;

    /// Compiles an effect that is not the language's. Mistakes in nested lists go to `checker`.
    fn own(&self, written: &Self::Written, checker: &mut Checker) -> Result<Self::Own, Mistake>;
}

/// Compiles the list of effects that is found at `key`.
pub fn compile_deeds<S: DeedSymbols>(
    key: Key,
    list: &[S::Written],
    symbols: &S,
    checker: &mut Checker,
) -> Vec<CompiledDeed<S::Own>> {
    let compile = |(index, written): (usize, &S::Written)| {
        let keys = checker
            .has_room()
            .then(|| [key.clone(), Key::Index(index)])?;
        checker.within(keys, |checker| {
            let compiled = check_else(written, list[..index].last())
                .and_then(|()| compile_deed(written, symbols, checker));
            checker.ok(compiled)
        })
    };
    list.iter().enumerate().filter_map(compile).collect()
}

fn check_else<W: WrittenDeed>(written: &W, before: Option<&W>) -> Result<(), Mistake> {
    match (written.form(), before.and_then(W::form)) {
        (Some(DeedForm::Else(_)), Some(DeedForm::If(..) | DeedForm::Chance(..))) => Ok(()),
        (Some(DeedForm::Else(_)), _) => Err(Mistake::new(
            "this Else has no If or Chance before it",
            "put it straight after one, in the same list",
        )),
        _ => Ok(()),
    }
}

fn compile_deed<S: DeedSymbols>(
    written: &S::Written,
    symbols: &S,
    checker: &mut Checker,
) -> Result<CompiledDeed<S::Own>, Mistake> {
    let Some(form) = written.form() else {
        return symbols.own(written, checker).map(CompiledDeed::Own);
    };
    let find = symbols.measures();
    let mut nested = |inner| compile_deeds(Key::Index(1), inner, symbols, checker);
    Ok(match form {
        DeedForm::Change(var, amount) => {
            CompiledDeed::Change(symbols.variable(var)?, amount.compile(find)?)
        }
        DeedForm::SetTo(var, amount) => {
            CompiledDeed::SetTo(symbols.variable(var)?, amount.compile(find)?)
        }
        DeedForm::Spend(var, amount) => CompiledDeed::Spend(
            symbols.variable(var)?,
            compile_not_negative(amount, symbols)?,
        ),
        DeedForm::Remember(memory) => CompiledDeed::Remember(symbols.memory(memory)?),
        DeedForm::Forget(memory) => CompiledDeed::Forget(symbols.memory(memory)?),
        DeedForm::If(tests, inner) => {
            let inner = nested(inner);
            let tests = tests.iter().map(|test| Formula::of_test(test, find));
            CompiledDeed::If(tests.collect::<Result<_, _>>()?, inner)
        }
        DeedForm::Chance(chance, inner) => {
            in_range(chance.number().unwrap_or(0.0), 0.0..=1.0)?;
            CompiledDeed::Chance(chance.compile(find)?, nested(inner))
        }
        DeedForm::Else(inner) => {
            CompiledDeed::Else(compile_deeds(Key::Index(0), inner, symbols, checker))
        }
        DeedForm::OneOf([]) => {
            return Err(Mistake::new(
                "there is nothing to choose from",
                "add pairs of a weight and a list, as in (2, […])",
            ));
        }
        DeedForm::OneOf(choices) => {
            let compile = |(index, (weight, inner)): (usize, &(Quantity, Vec<_>))| {
                checker.within([Key::Index(0), Key::Index(index)], |checker| {
                    let inner = compile_deeds(Key::Index(1), inner, symbols, checker);
                    Some((checker.ok(compile_not_negative(weight, symbols))?, inner))
                })
            };
            CompiledDeed::OneOf(choices.iter().enumerate().filter_map(compile).collect())
        }
    })
}

/// Compiles an amount, and refuses a negative number.
pub fn compile_not_negative(
    amount: &Quantity,
    symbols: &impl DeedSymbols,
) -> Result<Formula<MeasureId>, Mistake> {
    match amount.number() {
        Some(number) if number < 0.0 => Err(Mistake::new(
            format!("{number} is negative"),
            "use 0 or more",
        )),
        _ => amount.compile(symbols.measures()),
    }
}
