//! What the planner is told of an action's effects on the world, so that a recipe is written only once.

use std::collections::{BTreeMap, BTreeSet};

use ironwill_mind::{ActionSpec, Condition, Definition, Effect, FactSpec, RulesSpec, Test, Vocabulary};

use super::effect::EffectSpec;
use super::spec::VarSpec;

/// The measure of how much more a unit can carry.
const ROOM: &str = "pack_room";

/// What an action is sure to do to one measure of whoever does it.
#[derive(Default)]
struct Flow {
    net: f32,
    /// How much there must be at the start.
    needed: f32,
    set_to: Option<f32>,
    /// Whether some change to it is a formula, and so cannot be foreseen.
    is_unknown: bool,
}

#[derive(Default)]
struct Flows(BTreeMap<String, Flow>);

impl Flows {
    /// With `must_have`, it cannot take more than there is.
    fn add(&mut self, measure: &str, amount: Option<f32>, must_have: bool) {
        let flow = self.0.entry(measure.to_lowercase()).or_default();
        flow.is_unknown |= amount.is_none() || flow.set_to.is_some();
        flow.net += amount.unwrap_or(0.0);
        if must_have {
            flow.needed = flow.needed.max(-flow.net);
        }
    }

    fn carry(&mut self, resource: &str, amount: Option<f32>) {
        self.add(&format!("carrying.{resource}"), amount, true);
        self.add(ROOM, amount.map(|amount| -amount), false);
    }

    /// `is_own` is whether `effects` are about the doer.
    fn follow(&mut self, effects: &[EffectSpec], is_own: bool) {
        use EffectSpec::*;
        for effect in effects {
            match effect {
                Take(resource, amount) => self.carry(resource, amount.number()),
                Give(resource, amount) => self.carry(resource, amount.number().map(|amount| -amount)),
                To(inner) | On(_, inner) => self.follow(inner, false),
                _ if !is_own => {}
                Carry(resource, amount) => self.carry(resource, amount.number()),
                Stock(resource, amount) => self.add(&format!("stock.{resource}"), amount.number(), true),
                Change(var, amount) => self.add(var, amount.number(), false),
                Spend(var, amount) => self.add(var, amount.number().map(|amount| -amount), true),
                SetTo(var, amount) => {
                    let flow = self.0.entry(var.to_lowercase()).or_default();
                    flow.set_to = amount.number();
                    flow.is_unknown = flow.set_to.is_none();
                }
                _ => {}
            }
        }
    }
}

pub(super) struct Inference<'a> {
    pub vocabulary: &'a Vocabulary,
    pub vars: &'a [VarSpec],
    /// Whether any kind has a limit on what it carries.
    pub has_packs: bool,
}

impl Inference<'_> {
    /// `does` has a list for each action of `spec`.
    pub fn complete<V>(&self, spec: &mut RulesSpec<V>, does: &[&[EffectSpec]]) {
        self.count_named_measures(spec);
        for (action, effects) in spec.actions.iter_mut().zip(does).filter(|(_, effects)| !effects.is_empty()) {
            action.runs_to_end = Some(true);
            for effect in *effects {
                if let EffectSpec::On(target, _) = effect
                    && self.vocabulary.targets.get(target).is_some()
                {
                    action.checks.get_or_insert_default().push(Test::known(target));
                }
            }
            let mut flows = Flows::default();
            flows.follow(effects, true);
            match flows.0.get_mut(ROOM) {
                Some(room) if self.has_packs => room.needed = -room.net,
                _ => drop(flows.0.remove(ROOM)),
            }
            for (measure, flow) in flows.0.iter().filter(|(_, flow)| !flow.is_unknown) {
                if self.vocabulary.measures.get(measure).is_some() {
                    self.tell(action, measure, flow, &mut spec.facts);
                }
            }
        }
    }

    /// A measure that is used as a counter becomes one.
    fn count_named_measures<V>(&self, spec: &mut RulesSpec<V>) {
        let wants = spec.goals.iter().flat_map(|goal| goal.wants.iter().flatten());
        let conditions = wants.chain(spec.actions.iter().flat_map(|action| action.needs.iter().flatten()));
        let tested = conditions.filter_map(|condition| match condition {
            Condition::AtLeast(name, _) | Condition::Below(name, _) => Some(name),
            _ => None,
        });
        let effects = spec.actions.iter().flat_map(|action| action.effects.iter().flatten());
        let added = effects.filter_map(|effect| if let Effect::Add(name, _) = effect { Some(name) } else { None });
        let named: BTreeSet<&String> = tested.chain(added).collect();
        for name in named.into_iter().filter(|name| self.vocabulary.measures.get(name).is_some()) {
            count(name, &mut spec.facts);
        }
    }

    fn tell<V>(&self, action: &mut ActionSpec<V>, measure: &str, flow: &Flow, facts: &mut Vec<FactSpec>) {
        let is_it = |name: &String| name.to_lowercase() == measure;
        let counts_it = |fact: &FactSpec| matches!(&fact.is, Some(Definition::Count(name)) if is_it(name));
        let is_whole = flow.set_to.is_none() && flow.net.fract() == 0.0 && flow.needed.fract() == 0.0;
        if is_whole && !facts.iter().any(counts_it) {
            count(measure, facts);
        }
        let mut effects = Vec::new();
        for fact in facts.iter() {
            if counts_it(fact) && is_whole {
                let need = (flow.needed > 0.0).then(|| Condition::at_least(&fact.name, flow.needed as i32));
                action.needs.get_or_insert_default().extend(need);
                effects.extend((flow.net != 0.0).then(|| Effect::add(&fact.name, flow.net as i32)));
            } else if let Some(Definition::When(tests)) = &fact.is
                && let [test @ (Test::Above(name, _) | Test::Below(name, _))] = &tests[..]
                && is_it(name)
                && let Some(passes) = self.outcome(test, measure, flow)
            {
                effects.push(if passes { Effect::set(&fact.name) } else { Effect::clear(&fact.name) });
            }
        }
        let written = action.effects.get_or_insert_default();
        effects.retain(|effect| written.iter().all(|own| fact_of(own) != fact_of(effect)));
        written.extend(effects);
    }

    /// Whether `test` passes afterwards, if that can be told. What is handed over is supposed to be all that there was.
    fn outcome(&self, test: &Test, measure: &str, flow: &Flow) -> Option<bool> {
        let var = self.vars.iter().find(|var| var.name.to_lowercase() == measure);
        let least = var.and_then(|var| var.min).unwrap_or(0.0);
        let most = var.and_then(|var| var.max).unwrap_or(f32::MAX);
        let (low, high) = match flow.set_to {
            Some(value) => (value, value),
            None if flow.needed > 0.0 && var.is_none() => (flow.needed + flow.net, flow.needed + flow.net),
            None => (least + flow.net, most + flow.net),
        };
        let passes = |value: f32| match *test {
            Test::Above(_, bound) => value.min(most).max(least) > bound,
            Test::Below(_, bound) => value.min(most).max(least) < bound,
            _ => false,
        };
        (passes(low) == passes(high)).then(|| passes(low))
    }
}

/// Adds a counter that is named after `measure`, unless a fact has that name.
fn count(measure: &str, facts: &mut Vec<FactSpec>) {
    if facts.iter().all(|fact| fact.name.to_lowercase() != measure.to_lowercase()) {
        facts.push(FactSpec::sensed(measure, Definition::Count(measure.to_owned())));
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
