//! Rules as they are written. Every field but a name is optional, so that a later layer can change
//! one value.

use serde::{Deserialize, Serialize};

use crate::{
    ClaimSpec, Condition, Curve, Deed, Effect, MeasureSpec, MemorySpec, PersonalitySpec, QuerySpec,
    TargetSpec, VarSpec,
};

/// An entry that a later layer of rules can change, field by field.
pub trait Layered: Sized {
    /// The name by which a later layer finds the entry.
    fn name(&self) -> &str;

    /// Takes over each field that `later` gives.
    fn overlay(&mut self, later: Self);

    /// Lays `later` over `entries`: a known name changes its entry, and a new name adds one.
    fn layer(entries: &mut Vec<Self>, later: Vec<Self>) {
        let mut positions: std::collections::BTreeMap<String, usize> = entries
            .iter()
            .enumerate()
            .map(|(at, entry)| (entry.name().to_lowercase(), at))
            .collect();
        for entry in later {
            let at = *positions
                .entry(entry.name().to_lowercase())
                .or_insert(entries.len());
            match entries.get_mut(at) {
                Some(earlier) => earlier.overlay(entry),
                None => entries.push(entry),
            }
        }
    }
}

/// Declares a struct with a `name` and optional fields, and implements [`Layered`] for it.
/// The calling crate must depend on `serde`.
#[doc(hidden)]
#[macro_export]
macro_rules! layered {
    (@doc doc = $line:literal) => { $line };
    (@doc $($other:tt)*) => { "" };
    ($(#[$meta:meta])* $visibility:vis struct $name:ident $(<$($generic:ident $(= $default:ty)?),+>)? { $($(#[$($field_meta:tt)*])* $field:ident: $type:ty,)* } $(adding $added:ident to $list:ident)* $(preparing with $prepare:ident)?) => {
        #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
        $(#[$meta])*
        #[serde(deny_unknown_fields)]
        #[non_exhaustive]
        $visibility struct $name $(<$($generic $(= $default)?),+>)? {
            /// The entry's name. Letter case does not matter.
            pub name: String,
            $($(#[$($field_meta)*])* #[serde(skip_serializing_if = "Option::is_none")] pub $field: Option<$type>,)*
        }

        impl $(<$($generic),+>)? $name $(<$($generic),+>)? {
            /// The name of each field, with the doc comment that describes it.
            #[allow(dead_code, reason = "a private struct may have no use for it")]
            pub const FIELDS: &'static [(&'static str, &'static str)] = &[
                ("name", "The entry's name, in which letter case does not matter."),
                $((
                    stringify!($field),
                    concat!($($crate::layered!(@doc $($field_meta)*)),*).trim_ascii(),
                ),)*
            ];
        }

        impl $(<$($generic),+>)? Default for $name $(<$($generic),+>)? {
            fn default() -> Self {
                Self { name: String::new(), $($field: None,)* }
            }
        }

        impl $(<$($generic),+>)? $crate::Layered for $name $(<$($generic),+>)? {
            fn name(&self) -> &str {
                &self.name
            }
            fn overlay(&mut self, #[allow(unused_mut)] mut later: Self) {
                $(self.$prepare();)?
                $(
                    // What earlier layers added stays, unless this one replaces the whole list.
                    if let Some(mut added) = self.$added.take().filter(|_| later.$list.is_none()) {
                        added.extend(later.$added.take().into_iter().flatten());
                        later.$added = Some(added);
                    }
                )*
                $(self.$field = later.$field.or(self.$field.take());)*
            }
        }
    };
}

/// A question about a character's beliefs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "sentences", derive(documented::DocumentedFields))]
#[non_exhaustive]
pub enum Test {
    /// `Known("prey")` passes while the target is known.
    Known(String),
    /// `Unknown("prey")` passes while the target is not known.
    Unknown(String),
    /// `Above("hunger", 0.5)` passes while a measure or a formula is more than the number.
    Above(String, f32),
    /// `Below("hunger", 0.5)` passes while a measure or a formula is less than the number.
    Below(String, f32),
    /// `Any([Known("prey"), Above("hunger", 0.5)])` passes while at least one of its tests does.
    Any(Vec<Test>),
}

/// How a fact is read from beliefs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "sentences", derive(documented::DocumentedFields))]
#[non_exhaustive]
pub enum Definition {
    /// `When([Above("meals", 0)])` makes the fact a flag, which is true while all the tests pass.
    /// Conditions read a flag with `Is` and `Not`, and effects change it with `Set` and `Clear`.
    When(Vec<Test>),
    /// `Count("coins")` makes the fact a counter, which is the measure rounded down. Conditions
    /// read a counter with `AtLeast` and `Below`, and effects change it with `Add`.
    Count(String),
    /// `OneOf([("home", [Below("bed.distance", 1)]), ("away", [])])` makes a one-of fact, which
    /// holds the first name whose tests all pass, or else no name. Conditions read it with `Equals`
    /// and `Differs`, and effects change it with `Put`.
    OneOf(Vec<(String, Vec<Test>)>),
}

/// When a goal is wanted, and when it lets go.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "sentences", derive(documented::DocumentedFields))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum GoalKind {
    /// The goal scores until what it wants holds.
    #[default]
    Achieve,
    /// `Maintain(measure: "energy", wake: 0.3, rest: 0.9)` scores from when the measure passes
    /// `wake`, on the side away from `rest`, until it reaches `rest`. The two must differ.
    Maintain {
        /// The measure that the goal maintains.
        measure: String,
        /// The goal wakes when the measure is past this, on the side away from `rest`.
        wake: f32,
        /// The goal lets go when the measure reaches this.
        rest: f32,
    },
    /// The goal always scores, and runs plan after plan for as long as it is the best.
    Perform,
}

layered! {
    /// A fact as it is written.
    pub struct FactSpec {
        /// How the fact is sensed: with `When`, `Count` or `OneOf`. Without this the fact exists
        /// only in plans. It starts each plan false, 0 or empty, and only effects change it.
        is: Definition,
    }
}

layered! {
    /// A goal as it is written.
    pub struct GoalSpec {
        /// An earlier goal to start from.
        like: String,
        /// A few words that describe the goal, which the debugger shows.
        about: String,
        /// When the goal is wanted: `Achieve`, `Maintain` or `Perform`. Unless given it is
        /// `Achieve`, or `Perform` for a goal that has a `plan` and no `wants`.
        kind: GoalKind,
        /// The conditions that hold at the end of each of the goal's plans.
        wants: Vec<Condition>,
        /// The names of actions to take in this order, in place of a search for a plan. The goal
        /// then needs no `wants`, and those actions need no `effects`.
        plan: Vec<String>,
        /// A target to choose for. The goal is scored once for each candidate, which its factors
        /// read as that target, and it pursues the best.
        for_each: String,
        /// The goal's score when every factor is 1, from 0 to 1,000,000, and 1 unless given.
        weight: f32,
        /// Pairs of a measure and a curve, such as `("hunger", Linear(0, 1))`. The score is the
        /// weight multiplied by what each curve gives. This list replaces all the factors that the
        /// goal had before.
        factors: Vec<(String, Curve)>,
        /// Factors to go after those that the goal has from an earlier layer, or from the goal that
        /// it is like.
        add_factors: Vec<(String, Curve)>,
        /// The share by which its plans may cost more than the cheapest, in return for a shorter
        /// search. It is 0 unless given.
        near_enough: f32,
        /// The goals that score nothing while this one is wanted.
        inhibits: Vec<String>,
        /// The share by which its score rises while it is the current goal, so that a near tie does
        /// not make the character dither. It is 0.15 unless given.
        commitment: f32,
        /// For how many seconds after the goal is taken up its score cannot fall, as long as its
        /// plan goes on. It is 0 unless given.
        holds_for: f32,
        /// For how many seconds the goal is first set aside when it has no plan or keeps failing.
        /// It is 1 unless given.
        retry_after: f32,
        /// The goal that this one serves. Taking that goal from a character takes this one too.
        part_of: String,
        /// Words that tell the game what the goal is for, whatever its name is. They have no part
        /// in scoring or planning.
        tags: Vec<String>,
    }
    adding add_factors to factors
}

layered! {
    /// An action as it is written. `V` is the game's type of verb, and `E` its type of effect.
    pub struct ActionSpec<V, E = Deed> {
        /// An earlier action to start from.
        like: String,
        /// What the action adds to the cost of a plan, as a whole number, and 1 unless given.
        cost: u32,
        /// Further costs that depend on beliefs. Each is a measure, a curve, and what is added when
        /// the curve gives 1, as in `("fatigue", Linear(0, 1), 5)`.
        extra_costs: Vec<(String, Curve, f32)>,
        /// What each unit of distance to the target adds to the cost. This makes the action a walk,
        /// which is measured from where the walk before it in the plan ends.
        cost_per_distance: f32,
        /// The conditions that must hold before the action, which earlier steps of a plan can bring
        /// about.
        needs: Vec<Condition>,
        /// What the planner expects the action to do to facts, in order.
        effects: Vec<Effect>,
        /// The tests that must pass now for the action to be considered. No plan can bring these
        /// about.
        checks: Vec<Test>,
        /// What the character does to carry the action out. Every action must have one.
        verb: V,
        /// The target that the verb is aimed at. The action is left out of plans while that is not
        /// known.
        target: String,
        /// What a character calls out when the action starts.
        says: String,
        /// Whether its step goes on until its verb ends, even when all its `effects` are sensed to
        /// hold. It is false unless given.
        runs_to_end: bool,
        /// The effects that really happen when its verb ends well. They happen all together or not
        /// at all.
        does: Vec<E>,
        /// What a plan reserves from its start until this step has ended, so that others do not
        /// count on it.
        claims: Vec<ClaimSpec>,
        /// How near its target the character goes before it carries the action out. It is up to the
        /// game to bring it there.
        reach: f32,
    }
}

impl<V, E> ActionSpec<V, E> {
    /// The same action with another type of verb, for a game whose verbs hold names to look up.
    pub fn map_verb<W>(self, convert: impl FnOnce(V) -> W) -> ActionSpec<W, E> {
        self.map(|verb| verb.map(convert), |does| does)
    }

    /// The same action with another verb and other effects, for a game that compiles those itself.
    pub fn map<W, F>(
        self,
        verb: impl FnOnce(Option<V>) -> Option<W>,
        does: impl FnOnce(Option<Vec<E>>) -> Option<Vec<F>>,
    ) -> ActionSpec<W, F> {
        ActionSpec {
            name: self.name,
            like: self.like,
            runs_to_end: self.runs_to_end,
            cost: self.cost,
            extra_costs: self.extra_costs,
            cost_per_distance: self.cost_per_distance,
            needs: self.needs,
            effects: self.effects,
            checks: self.checks,
            verb: verb(self.verb),
            target: self.target,
            says: self.says,
            does: does(self.does),
            claims: self.claims,
            reach: self.reach,
        }
    }
}

/// Facts, goals and actions as they are written.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "sentences", derive(documented::DocumentedFields))]
#[serde(
    deny_unknown_fields,
    default,
    bound(deserialize = "V: Deserialize<'de>")
)]
#[non_exhaustive]
pub struct RulesSpec<V> {
    /// The facts that goals and actions mention, which are all that the planner knows of the world.
    pub facts: Vec<FactSpec>,
    /// The goals that a character ranks by their scores. Among equal scores, the earlier goal wins.
    pub goals: Vec<GoalSpec>,
    /// The actions that plans are made of.
    pub actions: Vec<ActionSpec<V>>,
    /// The variables, which are numbers that outlast plans. They are only for characters that have
    /// a blackboard, and so are memories, personalities, queries and targets.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub vars: Vec<VarSpec>,
    /// The targets that a character remembers after it has lost them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub memories: Vec<MemorySpec>,
    /// Formulas with names, which can be read like any other measure. Each can use those before it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub measures: Vec<MeasureSpec>,
    /// The ways in which characters differ under these rules.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub personalities: Vec<PersonalitySpec>,
    /// The queries that targets can use by name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub queries: Vec<QuerySpec>,
    /// The targets that queries find. Each can read those before it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<TargetSpec>,
}

impl<V> Default for RulesSpec<V> {
    fn default() -> Self {
        Self {
            facts: Vec::new(),
            goals: Vec::new(),
            actions: Vec::new(),
            vars: Vec::new(),
            memories: Vec::new(),
            measures: Vec::new(),
            personalities: Vec::new(),
            queries: Vec::new(),
            targets: Vec::new(),
        }
    }
}

impl<V> RulesSpec<V> {
    /// Declares the facts that a game senses by itself. Where the rules say how one is sensed, that
    /// stands.
    pub fn imply_facts(&mut self, facts: impl IntoIterator<Item = FactSpec>) {
        for fact in facts {
            let name = fact.name.to_lowercase();
            match self
                .facts
                .iter_mut()
                .find(|written| written.name.to_lowercase() == name)
            {
                Some(written) => written.is = written.is.take().or(fact.is),
                None => self.facts.push(fact),
            }
        }
    }

    /// Adds the entries of `later`. One whose name is taken changes only the fields that it gives.
    pub fn overlay(&mut self, later: Self) {
        Layered::layer(&mut self.facts, later.facts);
        Layered::layer(&mut self.goals, later.goals);
        Layered::layer(&mut self.actions, later.actions);
        Layered::layer(&mut self.vars, later.vars);
        Layered::layer(&mut self.memories, later.memories);
        Layered::layer(&mut self.measures, later.measures);
        Layered::layer(&mut self.personalities, later.personalities);
        Layered::layer(&mut self.queries, later.queries);
        Layered::layer(&mut self.targets, later.targets);
    }
}
