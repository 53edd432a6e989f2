//! Modifiers: how the attributes of a unit or a building depend on its variables and measures.

use std::ops::Deref;

use ironwill_mind::{Checker, MeasureId, Quantity, Test, layered};
use serde::{Deserialize, Serialize};

use crate::symbols::SymbolTable;
use crate::variable::holder_kinds;
use crate::{Formula, KindRef, RuleFile, VarScope};

/// The most that modifiers can multiply an attribute by.
const MAX_FACTOR: f32 = 100.0;

layered! {
    pub struct ModifierSpec {
        /// Whether it is for each `Unit` or each `Building`, and for units unless given.
        of: VarScope,
        /// The kinds that it is for, with those that are like them, and every kind unless given.
        kinds: Vec<String>,
        /// The tests that must pass for it to apply, and none unless given.
        when: Vec<Test>,
        /// What a unit's speed is multiplied by, as a number or a formula. The speed stays at 8
        /// cells a second or less, and a unit with no speed waits. A building has no speed.
        speed: Quantity,
        /// What its range of sight is multiplied by, as a number or a formula. Its sight stays from
        /// 1 to 64 cells.
        sight: Quantity,
        /// What all damage to it is multiplied by, as a number or a formula.
        damage_taken: Quantity,
        /// What the range of all its weapons is multiplied by, as a number or a formula. A range
        /// stays at 64 cells or less, and with a range of 0 it cannot use them.
        range: Quantity,
        /// What the damage of its weapons is multiplied by, as a number or a formula.
        damage: Quantity,
        /// What the time between two uses of its weapons is multiplied by, as a number or a
        /// formula.
        cooldown: Quantity,
        /// What its chance of a hit is multiplied by, as a number or a formula.
        accuracy: Quantity,
        /// What is added to its stealth, which starts at 0 and hides it from all whose detection is
        /// lower. Its shots still give its place away, and a building that has been seen stays
        /// known.
        stealth: Quantity,
        /// What is added to its detection, which starts at 0. It sees only those whose stealth is
        /// no higher than that.
        detection: Quantity,
        /// With `false` it does not move, work, fight or train. It goes on sensing, and its
        /// routines and events go on.
        acts: bool,
        /// With `false` a building lets its own side's units through. Whoever stands in it when it
        /// closes again steps off.
        blocks_allies: bool,
        /// With `false` a building lets the units of all other sides through. They know of that as
        /// they last saw it, and step off if it closes on them.
        blocks_enemies: bool,
    }
}

/// What modifiers have made of a unit or a building.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attributes {
    /// What its kind's speed is multiplied by.
    pub speed: f32,
    /// What its kind's sight is multiplied by.
    pub sight: f32,
    /// What damage to it is multiplied by.
    pub damage_taken: f32,
    /// What the range of its weapons is multiplied by. With 0 it cannot use them.
    pub range: f32,
    /// What the damage of its weapons is multiplied by.
    pub damage: f32,
    /// What the cooldown of its weapons is multiplied by.
    pub cooldown: f32,
    /// What its chance of a hit is multiplied by.
    pub accuracy: f32,
    /// It is hidden from all whose `detection` is lower.
    pub stealth: f32,
    /// It sees units whose `stealth` is no higher.
    pub detection: f32,
    /// Whether it can move, work and fight.
    pub acts: bool,
    /// Whether a building stops its own side's units.
    pub blocks_allies: bool,
    /// Whether a building stops all other units.
    pub blocks_enemies: bool,
}

/// The fields of a modifier that hold a formula. The last [`ADDED`] add up, and the others multiply.
const NUMBERS: [&str; 9] = [
    "speed",
    "sight",
    "damage_taken",
    "range",
    "damage",
    "cooldown",
    "accuracy",
    "stealth",
    "detection",
];
const ADDED: usize = 2;

fn is_added(number: usize) -> bool {
    number >= NUMBERS.len() - ADDED
}

impl Attributes {
    /// Those of something that no modifier applies to.
    pub const PLAIN: Self = Self {
        speed: 1.0,
        sight: 1.0,
        damage_taken: 1.0,
        range: 1.0,
        damage: 1.0,
        cooldown: 1.0,
        accuracy: 1.0,
        stealth: 0.0,
        detection: 0.0,
        acts: true,
        blocks_allies: true,
        blocks_enemies: true,
    };

    /// In the order of [`NUMBERS`].
    fn numbers(&mut self) -> [&mut f32; NUMBERS.len()] {
        [
            &mut self.speed,
            &mut self.sight,
            &mut self.damage_taken,
            &mut self.range,
            &mut self.damage,
            &mut self.cooldown,
            &mut self.accuracy,
            &mut self.stealth,
            &mut self.detection,
        ]
    }

    /// With each number held within its limits.
    #[must_use]
    pub fn clamped(mut self) -> Self {
        for (index, number) in self.numbers().into_iter().enumerate() {
            *number = number.clamp(0.0, if is_added(index) { 1e9 } else { MAX_FACTOR });
        }
        self
    }

    /// What one modifier does now, such as `speed ×0.5`. It has no `changes` while its tests fail.
    pub fn describe(changes: Option<Self>) -> String {
        match changes.map(Self::in_words) {
            None => "does not apply now".to_owned(),
            Some(words) if words.is_empty() => "changes nothing now".to_owned(),
            Some(words) => words.join(", "),
        }
    }

    fn in_words(mut self) -> Vec<String> {
        let numbers = self.numbers().into_iter().enumerate();
        let numbers = numbers.filter_map(|(index, &mut value)| {
            let (name, shown) = (
                NUMBERS[index].replace('_', " "),
                (value * 100.0).round() / 100.0,
            );
            match is_added(index) {
                true => (value != 0.0).then(|| format!("{name} {shown}")),
                false => (value != 1.0).then(|| format!("{name} ×{shown}")),
            }
        });
        let mut words = Vec::from_iter(numbers);
        let flags = [
            (self.acts, "cannot act"),
            (self.blocks_allies, "lets allies through"),
            (self.blocks_enemies, "lets enemies through"),
        ];
        words.extend(
            flags
                .iter()
                .filter(|flag| !flag.0)
                .map(|flag| flag.1.to_owned()),
        );
        words
    }
}

/// [`Attributes`] that take no room while they are plain, as they are in most games.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Modified(Option<Box<Attributes>>);

impl Modified {
    /// Whether no modifier changes anything.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.0.is_none()
    }

    /// `base`, multiplied by the attribute that `factor` picks, and at most `most`.
    #[inline]
    pub fn scale(&self, base: f32, factor: fn(&Attributes) -> f32, most: f32) -> f32 {
        match &self.0 {
            None => base,
            Some(attributes) => (base * factor(attributes)).min(most),
        }
    }

    /// How far a weapon of range `base` reaches.
    #[inline]
    pub fn range_of(&self, base: f32) -> f32 {
        self.scale(base, |own| own.range, 64.0)
    }

    /// Whether something with these attributes can see something with those of `other`.
    #[inline]
    pub fn detects(&self, other: &Attributes) -> bool {
        other.stealth <= self.detection
    }

    /// How far something sees whose kind has the sight `base`.
    #[inline]
    pub fn sight_of(&self, base: f32) -> f32 {
        match self.0 {
            None => base,
            Some(_) => self.scale(base, |own| own.sight, 64.0).max(base.min(1.0)),
        }
    }
}

impl From<Attributes> for Modified {
    fn from(attributes: Attributes) -> Self {
        Self((attributes != Attributes::PLAIN).then(|| Box::new(attributes)))
    }
}

impl Deref for Modified {
    type Target = Attributes;

    #[inline]
    fn deref(&self) -> &Attributes {
        self.0.as_deref().unwrap_or(&Attributes::PLAIN)
    }
}

/// A compiled entry of `modifiers`.
#[derive(Clone, Debug)]
pub struct Modifier {
    pub name: String,
    pub of: VarScope,
    kinds: Option<Vec<KindRef>>,
    pub when: Vec<Formula<MeasureId>>,
    /// Each with its position in [`NUMBERS`].
    numbers: Vec<(usize, Formula<MeasureId>)>,
    acts: bool,
    blocks_allies: bool,
    blocks_enemies: bool,
}

impl Modifier {
    pub fn is_for(&self, kind_ref: KindRef) -> bool {
        (self.of == VarScope::Unit) == matches!(kind_ref, KindRef::Unit(_))
            && (self.kinds.as_ref()).is_none_or(|kinds| kinds.contains(&kind_ref))
    }

    /// Changes `attributes` and returns true, if its tests pass.
    pub fn apply(&self, attributes: &mut Attributes, read: &impl Fn(MeasureId) -> f32) -> bool {
        if !self.when.iter().all(|test| test.value(read) > 0.0) {
            return false;
        }
        let numbers = attributes.numbers();
        for &(index, ref formula) in &self.numbers {
            match is_added(index) {
                true => *numbers[index] += formula.value(read),
                // The limit keeps a product of many from overflowing.
                false => {
                    *numbers[index] = (*numbers[index] * formula.value(read).max(0.0)).min(1e9)
                }
            }
        }
        attributes.acts &= self.acts;
        attributes.blocks_allies &= self.blocks_allies;
        attributes.blocks_enemies &= self.blocks_enemies;
        true
    }

    pub fn measures(&self) -> impl Iterator<Item = MeasureId> {
        let numbers = self.numbers.iter().map(|(_, formula)| formula);
        self.when.iter().chain(numbers).flat_map(Formula::measures)
    }
}

impl ModifierSpec {
    pub(crate) fn scope(&self) -> VarScope {
        self.of.unwrap_or_default()
    }

    pub(crate) fn compile(
        &self,
        symbols: &SymbolTable,
        file: &RuleFile,
        checker: &mut Checker,
    ) -> Modifier {
        let of = self.scope();
        self.check_scope(checker);
        let written = [
            &self.speed,
            &self.sight,
            &self.damage_taken,
            &self.range,
            &self.damage,
            &self.cooldown,
            &self.accuracy,
            &self.stealth,
            &self.detection,
        ];
        let number = |(index, quantity): (usize, &Option<Quantity>)| {
            let (field, quantity) = (NUMBERS[index], quantity.as_ref()?);
            if let Some(number) = quantity.number().filter(|_| !is_added(index)) {
                checker.bounded(field, number, 0.0..=MAX_FACTOR);
            }
            Some((index, checker.keep(field, symbols.quantity(quantity))?))
        };
        Modifier {
            numbers: written.into_iter().enumerate().filter_map(number).collect(),
            when: (self.when.iter().flatten())
                .filter_map(|test| checker.keep("when", symbols.test(test)))
                .collect(),
            kinds: (self.kinds.as_ref())
                .map(|listed| holder_kinds("kinds", listed, of, symbols.names, file, checker)),
            name: self.name.clone(),
            acts: self.acts.unwrap_or(true),
            blocks_allies: self.blocks_allies.unwrap_or(true),
            blocks_enemies: self.blocks_enemies.unwrap_or(true),
            of,
        }
    }

    fn check_scope(&self, checker: &mut Checker) {
        let (fields, cause, fix) = match self.scope() {
            VarScope::Unit => (
                vec![
                    ("blocks_allies", self.blocks_allies.is_some()),
                    ("blocks_enemies", self.blocks_enemies.is_some()),
                ],
                "only a building has this",
                "add of: Building, or leave it out",
            ),
            VarScope::Building => (
                vec![("speed", self.speed.is_some())],
                "only a unit has a speed",
                "leave it out",
            ),
            _ => {
                return checker.add(
                    "of",
                    "squads and teams have no attributes",
                    "write Unit or Building",
                );
            }
        };
        for (field, _) in fields.into_iter().filter(|(_, is_given)| *is_given) {
            checker.add(field, cause, fix);
        }
    }
}
