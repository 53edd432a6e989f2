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
    /// The target is known.
    Known(String),
    /// The target is not known.
    Unknown(String),
    /// The measure is more than this.
    Above(String, f32),
    /// The measure is less than this.
    Below(String, f32),
    /// At least one of these passes.
    Any(Vec<Test>),
}

/// How a fact is read from beliefs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "sentences", derive(documented::DocumentedFields))]
#[non_exhaustive]
pub enum Definition {
    /// A flag that is true when all of these pass.
    When(Vec<Test>),
    /// A counter: the measure, rounded down.
    Count(String),
    /// The first name whose tests all pass, or none.
    OneOf(Vec<(String, Vec<Test>)>),
}

/// When a goal is wanted, and when it lets go.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "sentences", derive(documented::DocumentedFields))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum GoalKind {
    /// Done when its state holds.
    #[default]
    Achieve,
    /// Wakes when a measure passes one threshold, and lets go only at another.
    Maintain {
        /// The measure that the goal maintains.
        measure: String,
        /// The goal wakes when the measure is past this, on the side away from `rest`.
        wake: f32,
        /// The goal lets go when the measure reaches this.
        rest: f32,
    },
    /// Runs, plan after plan, for as long as it is the best.
    Perform,
}

layered! {
    /// A fact as it is written.
    pub struct FactSpec {
        /// How the fact is sensed. Without this it starts false, 0 or empty in every plan, and only
        /// effects change it.
        is: Definition,
    }
}

layered! {
    /// A goal as it is written.
    pub struct GoalSpec {
        /// An earlier goal to start from.
        like: String,
        /// A short description, for the debugger.
        about: String,
        /// [`GoalKind::Achieve`] unless given, or `Perform` for a goal with a `plan` and no `wants`.
        kind: GoalKind,
        /// The state that the goal's plans reach.
        wants: Vec<Condition>,
        /// Actions to take in this order, in place of a search for a plan.
        plan: Vec<String>,
        /// A target. The goal is scored for each candidate for it, and its plan gets the best.
        for_each: String,
        /// The goal's score when every factor is 1. 1 unless given.
        weight: f32,
        /// Measures, each with the curve that turns it into a factor of the score.
        factors: Vec<(String, Curve)>,
        /// Factors to go after those that it has from an earlier layer, or from the goal that it is
        /// like.
        add_factors: Vec<(String, Curve)>,
        /// The share by which its plans may cost more than the cheapest, for a shorter search. 0
        /// unless given.
        near_enough: f32,
        /// Goals that score nothing while this one is wanted.
        inhibits: Vec<String>,
        /// The share by which its score rises while it is the current goal. 0.15 unless given.
        commitment: f32,
        /// Seconds after it is taken up for which its score does not fall, as long as its plan goes
        /// on. 0 unless given.
        holds_for: f32,
        /// Seconds for which it is first set aside when it fails. 1 unless given.
        retry_after: f32,
        /// The goal that this one serves. Taking that goal from a character takes this one too.
        part_of: String,
        /// Words by which a game knows what the goal is for. They mean nothing to a mind.
        tags: Vec<String>,
    }
    adding add_factors to factors
}

layered! {
    /// An action as it is written. `V` is the game's type of verb, and `E` its type of effect.
    pub struct ActionSpec<V, E = Deed> {
        /// An earlier action to start from.
        like: String,
        /// 1 unless given.
        cost: u32,
        /// Further costs: a measure, a curve, and what is added when the curve gives 1.
        extra_costs: Vec<(String, Curve, f32)>,
        /// Makes it a walk to its target, at this cost for each unit of length from where the walk
        /// before it ends.
        cost_per_distance: f32,
        /// The preconditions. A plan can bring these about.
        needs: Vec<Condition>,
        /// The effects, in order.
        effects: Vec<Effect>,
        /// What must be believed now for the action to be considered. No plan can bring these
        /// about.
        checks: Vec<Test>,
        /// What the game does to carry the action out.
        verb: V,
        /// What the verb is aimed at.
        target: String,
        /// What a character calls out when the action starts.
        says: String,
        /// Whether its step goes on until the game ends it, even when all its effects are sensed to
        /// hold.
        runs_to_end: bool,
        /// What changes when the game says that its step is done.
        does: Vec<E>,
        /// What a plan reserves until this step has ended, so that others do not count on it.
        claims: Vec<ClaimSpec>,
        /// How near its target the character must be, for the game to read.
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
    /// Every fact that the goals and actions mention.
    pub facts: Vec<FactSpec>,
    /// Among equal scores, the earlier goal wins.
    pub goals: Vec<GoalSpec>,
    /// What plans are made of.
    pub actions: Vec<ActionSpec<V>>,
    /// Numbers that outlast plans. These, memories, personalities, queries and targets are for
    /// [`Rules::for_blackboards`](crate::Rules::for_blackboards).
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub vars: Vec<VarSpec>,
    /// Targets that are remembered.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub memories: Vec<MemorySpec>,
    /// Measures that are derived from others.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub measures: Vec<MeasureSpec>,
    /// Ways in which characters differ under these rules.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub personalities: Vec<PersonalitySpec>,
    /// Queries that targets can use by name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub queries: Vec<QuerySpec>,
    /// Targets that queries find. Each can read those before it.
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
