//! The sensors and systems that a set of rules depends on, worked out at load, so that unused ones
//! cost nothing.

use ironwill_mind::{ActionId, GoalId, Id, IdSet, MeasureId, Repertoire, TargetId};

use crate::query::Generator;
use crate::{
    Effect, Feature, Formula, KindId, KindRef, Lifecycle, Measure, OrderId, Query, Rulebook, Tag,
    VarScope, derived,
};

#[derive(Clone, Debug, Default)]
pub struct Dependencies {
    /// For each goal, the targets that its score and its plans read.
    pub goal_targets: Vec<Vec<TargetId>>,
    /// For each order, the targets that the obeying goal reads under it.
    pub order_targets: Vec<Vec<TargetId>>,
    /// For each kind of unit, the targets that its variables, routines and pickups read, whatever
    /// its goal.
    pub kind_targets: Vec<Vec<TargetId>>,
    /// For each target, the other targets that its query reads.
    pub query_targets: Vec<Vec<TargetId>>,
    /// For each measure of units, the targets that it depends on. The list is empty if no rule
    /// reads the measure.
    pub measure_targets: Vec<Vec<TargetId>>,
    /// The targets of the standard queries whose `value` some rule may read.
    pub valued_targets: IdSet<TargetId>,
    /// The targets that stand for the position in a suggestion.
    pub suggestion_targets: Vec<TargetId>,
    /// The targets whose query chooses among `Foes`.
    pub foe_targets: Vec<TargetId>,
    /// The goals that must be scored at every turn.
    pub impatient_goals: Vec<GoalId>,
    /// Whether squads read no variable, so that nothing they read can change without being sensed.
    pub squads_are_patient: bool,
    /// The measures that units, squads and commanders read.
    pub read_by_units: IdSet<MeasureId>,
    pub read_by_squads: IdSet<MeasureId>,
    pub read_by_commanders: IdSet<MeasureId>,
    /// The actions for which units record the time of last use.
    pub timed_actions: IdSet<ActionId>,
    pub optional_systems: OptionalSystems,
}

/// The parts of a tick that run only if the rules need them.
#[derive(Clone, Copy, Debug, Default)]
pub struct OptionalSystems {
    /// Whether to track what allies carry and are doing.
    pub unit_summaries: bool,
    /// Whether to track what teams have seen of others' variables and goods.
    pub last_known_states: bool,
    pub rates: bool,
    pub routines: bool,
    pub regrowth: bool,
    pub personalities: bool,
    /// Whether an effect can make things neutral.
    pub release: bool,
}

impl OptionalSystems {
    pub fn union(self, other: Self) -> Self {
        Self {
            unit_summaries: self.unit_summaries || other.unit_summaries,
            last_known_states: self.last_known_states || other.last_known_states,
            rates: self.rates || other.rates,
            routines: self.routines || other.routines,
            regrowth: self.regrowth || other.regrowth,
            personalities: self.personalities || other.personalities,
            release: self.release || other.release,
        }
    }

    fn of(rules: &Rulebook) -> Self {
        use Feature::*;
        let queries = || rules.queries.iter().flatten();
        let reads = |wanted: fn(Feature) -> bool| queries().flat_map(Query::features).any(wanted);
        Self {
            unit_summaries: reads(|feature| {
                matches!(feature, Claims | Pursues(_) | Load | Carrying(_) | Var(_))
            }),
            last_known_states: reads(|feature| matches!(feature, Load | Carrying(_) | Var(_)))
                || queries().any(|query| query.of == Generator::Buildings)
                || rules.buildings.iter().any(|building| building.landmark),
            rates: rules.variables.iter().any(|var| var.rate.is_some()),
            routines: rules
                .lifecycles()
                .any(|lifecycle| !lifecycle.routines.is_empty() || !lifecycle.on_start.is_empty()),
            regrowth: rules
                .spec
                .resources
                .iter()
                .any(|resource| resource.regrows.is_some_and(|rate| rate > 0.0)),
            personalities: rules
                .kinds
                .iter()
                .any(|kind| !kind.personality.is_default()),
            release: rules.effects().any(|effect| *effect == Effect::Release),
        }
    }
}

impl Dependencies {
    pub(super) fn of(rules: &Rulebook) -> Self {
        let in_units = rules.kinds.iter().flat_map(|kind| {
            kind.lifecycle
                .tested_measures()
                .chain(kind.lifecycle.effects().flat_map(Effect::measures))
        });
        let mut read_by_units = rules.mind.reads(&rules.mind.everything()).1;
        read_by_units.extend(
            in_units
                .chain(rules.extras.measures())
                .chain(rules.rates_read(VarScope::Unit)),
        );
        read_by_units.extend(rules.pickup_effects().flat_map(Effect::measures));
        read_by_units.extend(rules.queries.iter().flatten().flat_map(Query::own_measures));
        let mut read_by_squads = rules.squads.reads(&rules.squads.everything()).1;
        read_by_squads.extend(
            rules
                .squad_extras
                .measures()
                .chain(rules.rates_read(VarScope::Squad)),
        );
        let mut read_by_commanders = rules.command.reads(&rules.command.everything()).1;
        read_by_commanders.extend(rules.commander_extras.measures());
        let squads_are_patient = read_by_squads
            .iter()
            .all(|measure| rules.squad_measures[measure.index()].var().is_none());
        let goals = || rules.mind.goals().iter().map(|(goal, _)| goal);
        let targets_where = |suits: &dyn Fn(usize) -> bool| {
            (0..rules.sensors.len())
                .filter(|&at| suits(at))
                .map(Id::from_index)
                .collect()
        };
        Self {
            goal_targets: goals()
                .map(|goal| {
                    of_goal(
                        goal,
                        rules.mind.actions_for(goal).iter().copied().collect(),
                        rules,
                    )
                })
                .collect(),
            order_targets: rules
                .names
                .orders
                .iter()
                .map(|(order, _)| of_order(order, rules))
                .collect(),
            squads_are_patient,
            impatient_goals: goals()
                .filter(|goal| !rules.tagged(Tag::Patient).contains(goal))
                .collect(),
            foe_targets: targets_where(&|at| {
                rules.queries[at]
                    .as_ref()
                    .is_some_and(|query| query.of == Generator::Foes)
            }),
            kind_targets: rules
                .names
                .kinds
                .iter()
                .map(|(kind, _)| of_kind(kind, rules))
                .collect(),
            query_targets: rules
                .queries
                .iter()
                .map(|query| {
                    query
                        .as_ref()
                        .map_or(Vec::new(), |query| of_query(query, rules))
                })
                .collect(),
            measure_targets: (0..rules.measures.len())
                .map(MeasureId::from_index)
                .map(|id| {
                    if read_by_units.contains(id) {
                        rules.required_targets(vec![id], [])
                    } else {
                        Vec::new()
                    }
                })
                .collect(),
            valued_targets: (0..rules.queries.len())
                .map(Id::from_index)
                .filter(|&target| is_valued(target, &read_by_units, rules))
                .collect(),
            suggestion_targets: targets_where(&|at| rules.sensors[at].traits.follows_suggestion),
            timed_actions: read_by_units
                .iter()
                .filter_map(|measure| rules.measures[measure.index()].action())
                .collect(),
            optional_systems: OptionalSystems::of(rules),
            read_by_units,
            read_by_squads,
            read_by_commanders,
        }
    }
}

impl Rulebook {
    pub fn lifecycles(&self) -> impl Iterator<Item = &Lifecycle> {
        self.kinds
            .iter()
            .map(|kind| &kind.lifecycle)
            .chain(self.buildings.iter().map(|building| &building.lifecycle))
    }

    fn pickup_effects(&self) -> impl Iterator<Item = &Effect> {
        self.pickups
            .iter()
            .flat_map(|pickup| Effect::flatten(&pickup.does))
    }

    /// Every effect anywhere in the rules.
    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        let of_actions = [&self.extras, &self.squad_extras, &self.commander_extras]
            .into_iter()
            .flat_map(|extras| extras.effects());
        of_actions
            .chain(self.lifecycles().flat_map(Lifecycle::effects))
            .chain(self.pickup_effects())
    }

    pub fn rates_read(&self, scope: VarScope) -> impl Iterator<Item = MeasureId> {
        self.variables
            .iter()
            .filter(move |var| var.of == scope)
            .flat_map(|var| &var.rate)
            .flat_map(Formula::measures)
    }
}

impl Rulebook {
    /// The `named` targets, and those that the unit measures in `read` depend on.
    pub fn required_targets(
        &self,
        read: Vec<MeasureId>,
        named: impl IntoIterator<Item = TargetId>,
    ) -> Vec<TargetId> {
        let read = derived::expand(read, &self.extras.derived, &self.measures);
        let behind = read
            .into_iter()
            .filter_map(|measure| self.required_target(self.measures[measure.index()]));
        behind.chain(named).collect::<IdSet<_>>().iter().collect()
    }

    /// The target that a measure depends on. Two measures are by-products of the sensor of a target
    /// that they do not name.
    fn required_target(&self, measure: Measure) -> Option<TargetId> {
        let position = match self.registry.unit_measures.pattern(measure) {
            "cornered" => self.queries.iter().position(|query| {
                query
                    .as_ref()
                    .is_some_and(|query| query.of == Generator::Refuges)
            }),
            "load_needed" => self.spec.targets.iter().position(|target| {
                target
                    .find
                    .as_ref()
                    .is_some_and(|find| find.word() == Ok("Site"))
            }),
            _ => return measure.target(),
        };
        position.map(Id::from_index)
    }
}

/// Every refuge has a `value`, by which a unit knows that it is cornered, so a refuge's is stored
/// only if a rule reads it.
fn is_valued(target: TargetId, read: &IdSet<MeasureId>, rules: &Rulebook) -> bool {
    let words = rules.mind.vocabulary();
    let is_read = || {
        words
            .measures
            .get(&format!("{}.value", &words.targets[target]))
            .is_some_and(|value| read.contains(value))
    };
    let query = rules.queries[target.index()]
        .as_ref()
        .filter(|query| query.of.is_standard() && query.value.is_some());
    query.is_some_and(|query| query.of != Generator::Refuges || is_read())
}

fn of_order(order: OrderId, rules: &Rulebook) -> Vec<TargetId> {
    let known = |measure: MeasureId| value_under_order(measure, order, rules);
    // Rules that are rejected for lack of an obeying goal still get this far.
    let of_obeying = |&obey| of_goal(obey, rules.mind.actions_given(obey, known), rules);
    rules
        .tagged(Tag::Obeys)
        .first()
        .map(of_obeying)
        .unwrap_or_default()
}

/// The value of `measure`, if having `order` is enough to fix it.
fn value_under_order(measure: MeasureId, order: OrderId, rules: &Rulebook) -> Option<f32> {
    let measure = rules.measures[measure.index()];
    match rules.registry.unit_measures.pattern(measure) {
        "order.{}" => Some((usize::from(measure.subject) == order.index()).into()),
        "must_stay" => Some(rules.order(order).stays.into()),
        _ => None,
    }
}

fn of_goal(goal: GoalId, actions: IdSet<ActionId>, rules: &Rulebook) -> Vec<TargetId> {
    let repertoire = Repertoire {
        goals: [goal].into_iter().collect(),
        actions,
    };
    let (_, read, named) = rules.mind.reads(&repertoire);
    let lists = repertoire
        .actions
        .iter()
        .map(|action| &rules.extras.does[action.index()]);
    let effects: Vec<&Effect> = lists.flat_map(|list| Effect::flatten(list)).collect();
    let read = read
        .iter()
        .chain(effects.iter().flat_map(|effect| effect.measures()));
    rules.required_targets(
        read.collect(),
        named
            .iter()
            .chain(effects.iter().filter_map(|effect| effect.target())),
    )
}

fn of_kind(kind: KindId, rules: &Rulebook) -> Vec<TargetId> {
    let lifecycle = &rules.kind(kind).lifecycle;
    let effects: Vec<&Effect> = lifecycle.effects().chain(rules.pickup_effects()).collect();
    let kept = rules
        .variables
        .iter()
        .filter(|var| var.is_kept_by(VarScope::Unit, Some(KindRef::Unit(kind))));
    let read = kept
        .flat_map(|var| &var.rate)
        .flat_map(Formula::measures)
        .chain(lifecycle.tested_measures());
    let named = lifecycle
        .routines
        .iter()
        .filter_map(|routine| routine.target)
        .chain(effects.iter().filter_map(|effect| effect.target()));
    rules.required_targets(
        read.chain(effects.iter().flat_map(|effect| effect.measures()))
            .collect(),
        named,
    )
}

fn of_query(query: &Query, rules: &Rulebook) -> Vec<TargetId> {
    let from = query.features().filter_map(|feature| {
        if let Feature::From(target) = feature {
            Some(target)
        } else {
            None
        }
    });
    rules.required_targets(query.own_measures().collect(), from.chain(query.around))
}
