//! Infers an action's preconditions and planner effects from its effects on the world, so a recipe
//! is written only once.

use std::collections::{BTreeMap, BTreeSet};

use ironwill_mind::{
    ActionSpec, Condition, Definition, Effect, FactSpec, RulesSpec, Test, Vocabulary,
};

use crate::effect::EffectSpec;
use crate::spec::VarSpec;

/// The measure of how much more a unit can carry.
const ROOM: &str = "pack_room";

/// The measure of whether a unit is held by another, or by a building.
const INSIDE: &str = "inside";
/// The fact that is read from it. The space keeps it apart from those that rules name.
const IS_INSIDE: &str = "inside something";

/// The change that an action is certain to make to one measure of the unit that performs it.
#[derive(Default)]
struct NetChange {
    net: f32,
    /// The minimum value that the measure must have beforehand.
    needed: f32,
    set_to: Option<f32>,
    /// Whether some change to the measure is a formula, and so cannot be predicted.
    is_unknown: bool,
}

#[derive(Default)]
struct NetChanges(BTreeMap<String, NetChange>);

impl NetChanges {
    fn add(&mut self, measure: &str, amount: Option<f32>) -> &mut NetChange {
        let change = self.0.entry(measure.to_lowercase()).or_default();
        change.is_unknown |= amount.is_none() || change.set_to.is_some();
        change.net += amount.unwrap_or(0.0);
        change
    }

    /// Adds a change that cannot take away more than there is.
    fn add_without_overdraft(&mut self, measure: &str, amount: Option<f32>) {
        let change = self.add(measure, amount);
        change.needed = change.needed.max(-change.net);
    }

    fn carry(&mut self, resource: &str, amount: Option<f32>) {
        self.add_without_overdraft(&format!("carrying.{resource}"), amount);
        self.add(ROOM, amount.map(|amount| -amount));
    }

    /// Records effects that apply to the source itself.
    fn record(&mut self, effects: &[EffectSpec]) {
        use EffectSpec::*;
        for effect in effects {
            match effect {
                Carry(resource, amount) => self.carry(resource, amount.number()),
                Stock(resource, amount) => {
                    self.add_without_overdraft(&format!("stock.{resource}"), amount.number())
                }
                Change(var, amount) => {
                    self.add(var, amount.number());
                }
                Spend(var, amount) => {
                    self.add_without_overdraft(var, amount.number().map(|amount| -amount))
                }
                SetTo(var, amount) | SetFor(var, amount, _) => {
                    let change = self.0.entry(var.to_lowercase()).or_default();
                    change.set_to = amount.number();
                    change.is_unknown = change.set_to.is_none();
                }
                Enter | Exit => {
                    self.0.entry(INSIDE.to_owned()).or_default().set_to =
                        Some(f32::from(*effect == Enter))
                }
                _ => self.record_transfers(effect),
            }
        }
    }

    /// Records the goods that `effect` moves to or from the source, whoever the effect applies to.
    fn record_transfers(&mut self, effect: &EffectSpec) {
        use EffectSpec::*;
        match effect {
            Take(resource, amount) => self.carry(resource, amount.number()),
            Give(resource, amount) => self.carry(resource, amount.number().map(|amount| -amount)),
            To(inner) | On(_, inner) => inner
                .iter()
                .for_each(|effect| self.record_transfers(effect)),
            _ => {}
        }
    }
}

pub(super) struct Inference<'a> {
    pub vocabulary: &'a Vocabulary,
    pub vars: &'a [VarSpec],
    /// Whether any kind has a limit on what it carries.
    pub has_carry_limits: bool,
}

impl Inference<'_> {
    /// Adds the inferred facts, preconditions and effects to `spec`. `does` has a list for each of
    /// its actions.
    pub fn complete<V>(&self, spec: &mut RulesSpec<V>, does: &[&[EffectSpec]]) {
        self.add_named_counters(spec);
        for (action, effects) in spec
            .actions
            .iter_mut()
            .zip(does)
            .filter(|(_, effects)| !effects.is_empty())
        {
            action.runs_to_end = Some(true);
            for effect in *effects {
                if let EffectSpec::On(target, _) = effect
                    && self.vocabulary.targets.get(target).is_some()
                {
                    action
                        .checks
                        .get_or_insert_default()
                        .push(Test::known(target));
                }
            }
            let mut changes = NetChanges::default();
            changes.record(effects);
            match changes.0.get_mut(ROOM) {
                Some(room) if self.has_carry_limits => room.needed = -room.net,
                _ => drop(changes.0.remove(ROOM)),
            }
            for (measure, change) in changes.0.iter().filter(|(_, change)| !change.is_unknown) {
                if self.vocabulary.measures.get(measure).is_some() {
                    self.add_to_action(action, measure, change, &mut spec.facts);
                }
            }
        }
    }

    /// Makes each action that `walks` need the unit to be outside, so that a plan gets it out first.
    pub fn keep_walks_outside<V>(
        &self,
        spec: &mut RulesSpec<V>,
        walks: impl Iterator<Item = bool>,
    ) {
        spec.facts.push(FactSpec::when(
            IS_INSIDE,
            [Test::Above(INSIDE.to_owned(), 0.0)],
        ));
        for (action, _) in spec
            .actions
            .iter_mut()
            .zip(walks)
            .filter(|(_, walks)| *walks)
        {
            action
                .needs
                .get_or_insert_default()
                .push(Condition::Not(IS_INSIDE.to_owned()));
        }
    }

    /// Adds a counter fact for each measure that a goal or an action uses as a counter.
    fn add_named_counters<V>(&self, spec: &mut RulesSpec<V>) {
        let wants = spec
            .goals
            .iter()
            .flat_map(|goal| goal.wants.iter().flatten());
        let conditions = wants.chain(
            spec.actions
                .iter()
                .flat_map(|action| action.needs.iter().flatten()),
        );
        let tested_measures = conditions.filter_map(|condition| match condition {
            Condition::AtLeast(name, _) | Condition::Below(name, _) => Some(name),
            _ => None,
        });
        let effects = spec
            .actions
            .iter()
            .flat_map(|action| action.effects.iter().flatten());
        let added = effects.filter_map(|effect| {
            if let Effect::Add(name, _) = effect {
                Some(name)
            } else {
                None
            }
        });
        let named: BTreeSet<&String> = tested_measures.chain(added).collect();
        for name in named
            .into_iter()
            .filter(|name| self.vocabulary.measures.get(name).is_some())
        {
            add_counter(name, &mut spec.facts);
        }
    }

    fn add_to_action<V>(
        &self,
        action: &mut ActionSpec<V>,
        measure: &str,
        change: &NetChange,
        facts: &mut Vec<FactSpec>,
    ) {
        let is_it = |name: &String| name.to_lowercase() == measure;
        let counts_it =
            |fact: &FactSpec| matches!(&fact.is, Some(Definition::Count(name)) if is_it(name));
        let is_whole =
            change.set_to.is_none() && change.net.fract() == 0.0 && change.needed.fract() == 0.0;
        if is_whole && !facts.iter().any(counts_it) {
            add_counter(measure, facts);
        }
        let mut effects = Vec::new();
        for fact in facts.iter() {
            if counts_it(fact) && is_whole {
                let need = (change.needed > 0.0)
                    .then(|| Condition::at_least(&fact.name, change.needed as i32));
                action.needs.get_or_insert_default().extend(need);
                effects.extend(
                    (change.net != 0.0).then(|| Effect::add(&fact.name, change.net as i32)),
                );
            } else if let Some(Definition::When(tests)) = &fact.is
                && let [test @ (Test::Above(name, _) | Test::Below(name, _))] = &tests[..]
                && is_it(name)
                && let Some(passes) = self.outcome(test, measure, change)
            {
                effects.push(if passes {
                    Effect::set(&fact.name)
                } else {
                    Effect::clear(&fact.name)
                });
            }
        }
        let written = action.effects.get_or_insert_default();
        effects.retain(|effect| written.iter().all(|own| fact_of(own) != fact_of(effect)));
        written.extend(effects);
    }

    /// Whether `test` passes after the action, if that is predictable. Goods that are handed over
    /// are assumed to be all that the unit had.
    fn outcome(&self, test: &Test, measure: &str, change: &NetChange) -> Option<bool> {
        let var = self
            .vars
            .iter()
            .find(|var| var.name.to_lowercase() == measure);
        let min = var.and_then(|var| var.min).unwrap_or(0.0);
        let max = var.and_then(|var| var.max).unwrap_or(f32::MAX);
        let (low, high) = match change.set_to {
            Some(value) => (value, value),
            None if change.needed > 0.0 && var.is_none() => {
                (change.needed + change.net, change.needed + change.net)
            }
            None => (min + change.net, max + change.net),
        };
        let passes = |value: f32| match *test {
            Test::Above(_, bound) => value.min(max).max(min) > bound,
            Test::Below(_, bound) => value.min(max).max(min) < bound,
            _ => false,
        };
        (passes(low) == passes(high)).then(|| passes(low))
    }
}

/// Adds a counter fact named after `measure`, unless a fact already has that name.
fn add_counter(measure: &str, facts: &mut Vec<FactSpec>) {
    if facts
        .iter()
        .all(|fact| fact.name.to_lowercase() != measure.to_lowercase())
    {
        facts.push(FactSpec::sensed(
            measure,
            Definition::Count(measure.to_owned()),
        ));
    }
}

fn fact_of(effect: &Effect) -> Option<String> {
    match effect {
        Effect::Set(name) | Effect::Clear(name) | Effect::Add(name, _) | Effect::Put(name, _) => {
            Some(name.to_lowercase())
        }
        _ => None,
    }
}
