//! The rules of one kind of mind: units, squads or commanders.

use ironwill_mind::{
    ActionSpec, Checker, Condition, Curve, FactSpec, GoalSpec, Id, Layered, MeasureId, Mistake,
    Names, Rules, RulesSpec, Vocabulary, inherit,
};
use serde::Deserialize;

use crate::derived::{self, Derived};
use crate::effect::{Effect, HasTarget};
use crate::infer::Inference;
use crate::spec::{ActionEntry, MeasureSpec};
use crate::symbols::SymbolTable;

#[derive(Clone, Debug, Deserialize)]
#[serde(
    deny_unknown_fields,
    default,
    bound(deserialize = "V: Deserialize<'de>")
)]
pub struct Section<V> {
    pub measures: Vec<MeasureSpec>,
    pub facts: Vec<FactSpec>,
    pub goals: Vec<GoalSpec>,
    pub actions: Vec<ActionEntry<V>>,
}

impl<V> Default for Section<V> {
    fn default() -> Self {
        Self {
            measures: Vec::new(),
            facts: Vec::new(),
            goals: Vec::new(),
            actions: Vec::new(),
        }
    }
}

/// The parts of a section that the simulation evaluates, rather than the mind.
#[derive(Clone, Debug, Default)]
pub struct SectionExtras {
    pub derived: Vec<Derived>,
    /// The effects of each action.
    pub does: Vec<Vec<Effect>>,
}

impl SectionExtras {
    /// Computes the derived measures among the `values` of a squad or a commander, which `measures`
    /// describes.
    pub fn derive(&self, values: &mut [f32], measures: &[super::Measure]) {
        // Derived measures come last.
        for index in measures.len() - self.derived.len().min(measures.len())..measures.len() {
            if let Some(derived) = measures[index].derived() {
                values[index] = self.derived[derived]
                    .formula
                    .value(&|id: MeasureId| values[id.index()]);
            }
        }
    }

    /// The measures that the derived measures and the effects read.
    pub fn measures(&self) -> impl Iterator<Item = MeasureId> {
        let derived = self
            .derived
            .iter()
            .flat_map(|derived| derived.formula.measures());
        derived.chain(self.effects().flat_map(Effect::measures))
    }

    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.does.iter().flat_map(|list| Effect::flatten(list))
    }
}

impl<V: Clone> Section<V> {
    pub fn overlay(&mut self, later: Self) {
        Layered::layer(&mut self.measures, later.measures);
        Layered::layer(&mut self.facts, later.facts);
        Layered::layer(&mut self.goals, later.goals);
        Layered::layer(&mut self.actions, later.actions);
    }

    /// The section with every `like` resolved.
    pub(super) fn inherited(&self, checker: &mut Checker) -> Self {
        let mut report = |mistake| checker.report(mistake);
        Self {
            measures: self.measures.clone(),
            facts: self.facts.clone(),
            goals: inherit(
                "goals",
                &self.goals,
                |goal| (&mut goal.name, &mut goal.like),
                &mut report,
            ),
            actions: inherit(
                "actions",
                &self.actions,
                |action| (&mut action.name, &mut action.like),
                report,
            ),
        }
    }

    /// `compile_verb` turns the names in a verb into ids.
    pub(super) fn compile<W: Clone + Default>(
        &self,
        symbols: &SymbolTable,
        inference: &Inference,
        checker: &mut Checker,
        compile_verb: impl Fn(&V) -> Result<W, Mistake>,
    ) -> Option<(Rules<W>, SectionExtras)> {
        let mut extras = SectionExtras {
            derived: derived::compile(&self.measures, symbols, checker),
            does: Vec::new(),
        };
        let mut spec = RulesSpec::default();
        spec.facts = self.facts.clone();
        spec.goals = self.goals.clone();
        for goal in spec.goals.iter_mut().filter(|goal| goal.for_each.is_some()) {
            let mistake = Mistake::new(
                "a goal cannot choose its target here",
                "give the target a query: find: Best(…)",
            );
            checker.report(mistake.field("for_each").named("goals", &goal.name));
            goal.for_each = None;
        }
        let does = Vec::from_iter(
            self.actions
                .iter()
                .map(|action| action.does.as_deref().unwrap_or_default()),
        );
        for (action, does) in self.actions.iter().zip(&does) {
            checker.named("actions", &action.name, |checker| {
                extras.does.push(symbols.effects(
                    "does",
                    does,
                    HasTarget::of(&action.target),
                    checker,
                ));
                let verb = action
                    .verb
                    .as_ref()
                    .map(|verb| checker.keep("verb", compile_verb(verb)).unwrap_or_default());
                spec.actions.push(action.to_planner_spec(verb));
            });
        }
        inference.complete(&mut spec, &does);
        let rules = Rules::new(&spec, symbols.vocabulary.clone()).map_err(|mistakes| {
            for mistake in mistakes {
                checker.report(symbols.clarify(mistake));
            }
        });
        Some((
            rules
                .ok()
                .or_else(|| placeholder(&spec, symbols.vocabulary))?,
            extras,
        ))
    }
}

impl<V> ActionEntry<V> {
    fn to_planner_spec<W: Default>(&self, verb: Option<W>) -> ActionSpec<W> {
        let mut spec = ActionSpec::default();
        spec.name = self.name.clone();
        spec.verb = verb;
        spec.cost = self.cost;
        spec.extra_costs = self.extra_costs.clone();
        spec.cost_per_distance = self.cost_per_distance;
        spec.needs = self.needs.clone();
        spec.effects = self.effects.clone();
        spec.checks = self.checks.clone();
        spec.target = self.target.clone();
        spec.says = self.says.clone();
        spec.runs_to_end = self.runs_to_end;
        spec
    }
}

/// Empty rules that have only the names in `spec`, so that references to those names can still be
/// checked.
fn placeholder<V: Clone + Default>(
    spec: &RulesSpec<V>,
    vocabulary: &Vocabulary,
) -> Option<Rules<V>> {
    const ANY: &str = "any";
    let measure = vocabulary.measures.name(MeasureId::from_index(0))?;
    let goal = |goal: &GoalSpec| {
        let bare = GoalSpec::new(&goal.name).want(Condition::is(ANY));
        let factors = goal.factors.iter().chain(&goal.add_factors).flatten();
        factors.fold(bare, |bare, _| bare.factor(measure, Curve::Step(0.0)))
    };
    let mut bare = RulesSpec::default().fact(FactSpec::new(ANY));
    bare.goals = spec.goals.iter().map(goal).collect();
    bare.actions = spec
        .actions
        .iter()
        .map(|action| ActionSpec::new(&action.name, V::default()))
        .collect();
    Rules::new(&bare, vocabulary.clone()).ok()
}

pub(super) fn table<I: Id>(noun: &'static str, entries: &[impl Layered]) -> Names<I> {
    Names::of(noun, entries.iter().map(Layered::name))
}
