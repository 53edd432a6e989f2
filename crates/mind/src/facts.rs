//! Facts, the planner's view of the world: conditions on them and effects on them, as written and
//! as compiled.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::ids::MAX_IDS;
use crate::{FactId, Id, Mistake, Names};

/// Something that must hold of a fact.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "sentences", derive(documented::DocumentedFields))]
#[non_exhaustive]
pub enum Condition {
    /// `Is("fed")` holds when the flag is true.
    Is(String),
    /// `Not("fed")` holds when the flag is false.
    Not(String),
    /// `AtLeast("coins", 2)` holds when the counter is that number or more.
    AtLeast(String, i32),
    /// `Below("coins", 2)` holds when the counter is less than that number.
    Below(String, i32),
    /// `Equals("at", "town")` holds when the one-of fact has that name.
    Equals(String, String),
    /// `Differs("at", "town")` holds when the one-of fact has another name, or none.
    Differs(String, String),
}

impl fmt::Display for Condition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The derived form is the RON that a designer wrote.
        write!(formatter, "{self:?}")
    }
}

/// A change to a fact.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "sentences", derive(documented::DocumentedFields))]
#[non_exhaustive]
pub enum Effect {
    /// `Set("fed")` makes a flag true.
    Set(String),
    /// `Clear("fed")` makes a flag false.
    Clear(String),
    /// `Add("coins", -2)` adds a whole number to a counter.
    Add(String, i32),
    /// `Put("at", "town")` gives a one-of fact that name.
    Put(String, String),
}

crate::id_type! {
    /// A name that a one-of fact can hold. The fact's value is the index plus one; 0 is no name.
    pub(crate) ValueId(u32)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FactType {
    Flag,
    Counter,
    OneOf,
}

impl FactType {
    /// For messages: a noun for the type, and the conditions and effects that go with it.
    fn description(self) -> (&'static str, &'static str) {
        match self {
            Self::Flag => ("a flag", "Is, Not, Set and Clear"),
            Self::Counter => ("a counter", "AtLeast, Below and Add"),
            Self::OneOf => ("a one-of fact", "Equals, Differs and Put"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Relation {
    Equals,
    Differs,
    AtLeast,
    Below,
}

/// A compiled [`Condition`]. A flag is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Need {
    pub fact: FactId,
    pub relation: Relation,
    pub value: i32,
}

impl Need {
    #[inline]
    pub fn holds(&self, value: i32) -> bool {
        match self.relation {
            Relation::Equals => value == self.value,
            Relation::Differs => value != self.value,
            Relation::AtLeast => value >= self.value,
            Relation::Below => value < self.value,
        }
    }

    /// Whether `change` can bring this need nearer to holding.
    pub fn is_helped_by(&self, change: &FactChange) -> bool {
        change.fact == self.fact
            && match self.relation {
                Relation::Equals | Relation::Differs => self.holds(change.value),
                Relation::AtLeast => change.value > 0,
                Relation::Below => change.value < 0,
            }
    }
}

/// The net effect of an action on one fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FactChange {
    pub fact: FactId,
    /// Whether `value` is added to a counter, rather than put in place.
    pub adds: bool,
    pub value: i32,
}

impl FactChange {
    /// The condition that this change makes true, starting from a counter at 0.
    pub fn as_need(&self) -> Need {
        Need {
            fact: self.fact,
            relation: if self.adds {
                Relation::AtLeast
            } else {
                Relation::Equals
            },
            value: self.value,
        }
    }
}

#[derive(Clone, Debug)]
struct FactInfo {
    fact_type: Option<FactType>,
    values: Names<ValueId>,
}

/// Every fact that a set of rules mentions, with the type that its first use gave it.
#[derive(Clone, Debug)]
pub(crate) struct Facts {
    pub names: Names<FactId>,
    infos: Vec<FactInfo>,
    /// Whether an undeclared name is a mistake, rather than a new fact.
    closed: bool,
}

impl Facts {
    pub fn open() -> Self {
        Self {
            names: Names::new("fact"),
            infos: Vec::new(),
            closed: false,
        }
    }

    pub fn declared(names: Names<FactId>) -> Self {
        Self {
            infos: vec![
                FactInfo {
                    fact_type: None,
                    values: Names::new("value")
                };
                names.len()
            ],
            names,
            closed: true,
        }
    }

    pub fn fact_type(&self, fact: FactId) -> FactType {
        self.infos[fact.index()].fact_type.unwrap_or(FactType::Flag)
    }

    /// The highest value of a flag or a one-of fact.
    pub fn max_value(&self, fact: FactId) -> u32 {
        (self.infos[fact.index()].values.len() as u32).max(1)
    }

    pub fn use_as(&mut self, name: &str, fact_type: FactType) -> Result<FactId, Mistake> {
        if !self.closed && self.names.get(name).is_none() {
            if self.names.len() == MAX_IDS {
                return Err(Mistake::new(
                    format!("there are more than {MAX_IDS} facts"),
                    "use fewer",
                )
                .word(name));
            }
            self.names.intern(name);
            self.infos.push(FactInfo {
                fact_type: None,
                values: Names::new("value"),
            });
        }
        let fact = self.names.find(name)?;
        let first = *self.infos[fact.index()].fact_type.get_or_insert(fact_type);
        if first != fact_type {
            let (noun, verbs) = first.description();
            let cause = format!(
                "{name:?} is {noun}, but is used here as {}",
                fact_type.description().0
            );
            return Err(
                Mistake::new(cause, format!("use it with {verbs}, or use another name")).word(name),
            );
        }
        Ok(fact)
    }

    pub fn one_of(&mut self, name: &str, value: &str) -> Result<(FactId, i32), Mistake> {
        let fact = self.use_as(name, FactType::OneOf)?;
        Ok((
            fact,
            self.infos[fact.index()].values.intern(value).index() as i32 + 1,
        ))
    }

    pub fn need(&mut self, condition: &Condition) -> Result<Need, Mistake> {
        let (relation, (fact, value)) = match condition {
            Condition::Is(name) => (Relation::Equals, (self.use_as(name, FactType::Flag)?, 1)),
            Condition::Not(name) => (Relation::Equals, (self.use_as(name, FactType::Flag)?, 0)),
            Condition::AtLeast(name, count) => (
                Relation::AtLeast,
                (self.use_as(name, FactType::Counter)?, *count),
            ),
            Condition::Below(name, count) => (
                Relation::Below,
                (self.use_as(name, FactType::Counter)?, *count),
            ),
            Condition::Equals(name, value) => (Relation::Equals, self.one_of(name, value)?),
            Condition::Differs(name, value) => (Relation::Differs, self.one_of(name, value)?),
        };
        Ok(Need {
            fact,
            relation,
            value,
        })
    }

    /// Compiles `conditions`, and hands each mistake to `report`.
    pub fn needs(
        &mut self,
        conditions: &[Condition],
        mut report: impl FnMut(Mistake),
    ) -> Vec<Need> {
        conditions
            .iter()
            .filter_map(|condition| self.need(condition).map_err(&mut report).ok())
            .collect()
    }

    /// Folds `effects`, in order, into one change for each fact.
    pub fn changes(
        &mut self,
        effects: &[Effect],
        mut report: impl FnMut(Mistake),
    ) -> Vec<FactChange> {
        let mut changes: Vec<FactChange> = Vec::new();
        for effect in effects {
            let compiled = match effect {
                Effect::Set(name) => self.use_as(name, FactType::Flag).map(|fact| (fact, 1)),
                Effect::Clear(name) => self.use_as(name, FactType::Flag).map(|fact| (fact, 0)),
                Effect::Add(name, amount) => self
                    .use_as(name, FactType::Counter)
                    .map(|fact| (fact, *amount)),
                Effect::Put(name, value) => self.one_of(name, value),
            };
            match compiled {
                Ok((fact, value)) => changes.push(FactChange {
                    fact,
                    adds: matches!(effect, Effect::Add(..)),
                    value,
                }),
                Err(mistake) => report(mistake),
            }
        }
        changes.sort_by_key(|change| change.fact);
        changes.dedup_by(|later, kept| {
            if later.fact == kept.fact {
                kept.value = if kept.adds {
                    kept.value.saturating_add(later.value)
                } else {
                    later.value
                };
            }
            later.fact == kept.fact
        });
        changes
    }

    /// The name that a one-of fact holds when it has `value`.
    pub fn value_name(&self, fact: FactId, value: i32) -> Option<&str> {
        (value > 0)
            .then(|| &self.infos[fact.index()].values[ValueId::from_index(value as usize - 1)])
    }

    /// `need` as a designer would write it.
    pub fn condition(&self, need: &Need) -> Condition {
        let name = self.names[need.fact].to_owned();
        let value = || {
            self.value_name(need.fact, need.value)
                .unwrap_or_default()
                .to_owned()
        };
        match (need.relation, self.fact_type(need.fact)) {
            (Relation::AtLeast, _) => Condition::AtLeast(name, need.value),
            (Relation::Below, _) => Condition::Below(name, need.value),
            (Relation::Differs, _) => Condition::Differs(name, value()),
            (Relation::Equals, FactType::OneOf) => Condition::Equals(name, value()),
            (Relation::Equals, _) if need.value == 0 => Condition::Not(name),
            (Relation::Equals, _) => Condition::Is(name),
        }
    }
}
