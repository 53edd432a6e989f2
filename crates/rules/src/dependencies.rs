//! The sensors and systems that a set of rules depends on, worked out at load, so that unused ones
//! cost nothing.

use ironwill_mind::{ActionId, GoalId, Id, IdSet, MeasureId, TargetId};

use crate::{
    Effect, Event, Formula, KindId, KindRef, Lifecycle, MindKind, MindRules, Modifier, OrderId,
    PerMind, Query, Rulebook, Tag, VarScope, WorldEffect,
};

#[derive(Clone, Debug, Default)]
pub struct Dependencies {
    pub targets: PerMind<TargetNeeds>,
    /// For each order, the targets that the obeying goal reads under it.
    pub order_targets: Vec<Vec<TargetId>>,
    /// For each kind of unit, the targets that its variables, routines and pickups read, whatever
    /// its goal.
    pub kind_targets: Vec<Vec<TargetId>>,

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

    /// The actions for which units record the time of last use.
    pub timed_actions: IdSet<ActionId>,
    pub optional_systems: OptionalSystems,
}

/// Which targets one kind of mind needs, and for what. It finds the rest only for explanations.
#[derive(Clone, Debug, Default)]
pub struct TargetNeeds {
    /// For each goal, the targets that its score and its plans read.
    pub of_goal: Vec<Vec<TargetId>>,
    /// For each measure, the targets that it depends on. The list is empty if no rule reads the
    /// measure.
    pub of_measure: Vec<Vec<TargetId>>,
    /// The goals whose plans need their targets even while the goal is achieved, since one of those
    /// has a history.
    pub with_history: IdSet<GoalId>,
    /// The targets that a group needs whatever its goal. Those of a unit depend on its kind.
    pub of_group: Vec<TargetId>,
}

impl TargetNeeds {
    fn of(mind: &MindRules, rules: &Rulebook) -> Self {
        let of_goal = |(goal, _)| {
            mind.targets_of_goal(goal, mind.actions_for(goal).iter().copied().collect())
        };
        let of_measure = |id| match mind.read.contains(id) {
            true => mind.required_targets([id], []),
            false => Vec::new(),
        };
        let of_goal: Vec<Vec<TargetId>> = mind.goals().iter().map(of_goal).collect();
        let has_history = |&goal: &GoalId| {
            let scored =
                mind.required_targets(mind.goal(goal).factors().iter().map(|factor| factor.0), []);
            of_goal[goal.index()]
                .iter()
                .any(|&target| !scored.contains(&target) && mind.has_history(target))
        };
        Self {
            with_history: mind
                .goals()
                .iter()
                .map(|(goal, _)| goal)
                .filter(has_history)
                .collect(),
            of_goal,
            of_measure: (0..mind.measures.len())
                .map(MeasureId::from_index)
                .map(of_measure)
                .collect(),
            of_group: match mind.kind {
                MindKind::Unit => Vec::new(),
                _ => of_group(mind, rules),
            },
        }
    }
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
    /// Whether some kind of building thinks.
    pub building_minds: bool,
    /// Whether some action of a unit has claims, and some action of any other mind.
    pub claims: bool,
    pub group_claims: bool,
    /// Whether attributes can differ from a kind's.
    pub modifiers: bool,
    /// Whether some kind answers an event, and whether one does to what it sees or has in a zone.
    pub events: bool,
    pub zones: bool,
    /// Whether some kind can hold units.
    pub seats: bool,
    pub swimmers: bool,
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
            building_minds: self.building_minds || other.building_minds,
            claims: self.claims || other.claims,
            group_claims: self.group_claims || other.group_claims,
            modifiers: self.modifiers || other.modifiers,
            events: self.events || other.events,
            zones: self.zones || other.zones,
            seats: self.seats || other.seats,
            swimmers: self.swimmers || other.swimmers,
        }
    }

    fn of(rules: &Rulebook) -> Self {
        let reads = |patterns: &[&str]| {
            let mut features = rules.all_queries().flat_map(Query::features);
            features.any(|feature| patterns.contains(&feature.measure.pattern))
        };
        let reads_states = reads(&["load", "carrying.{}", "{}"]);
        let handlers = || rules.lifecycles().flat_map(|lifecycle| &lifecycle.handlers);
        let seats = rules.spec.has_seats();
        Self {
            // Those who are held cannot use their weapons.
            modifiers: seats || !rules.modifiers.is_empty(),
            events: handlers().next().is_some(),
            zones: handlers()
                .any(|own| matches!(own.event, Event::See | Event::Enter(_) | Event::Leave(_))),
            swimmers: rules.kinds.iter().any(|kind| kind.swims),
            seats,
            unit_summaries: reads_states || reads(&["claims", "pursues.{}"]),
            claims: rules.mind.has_claims(),
            group_claims: rules
                .minds()
                .any(|mind| mind.kind != MindKind::Unit && mind.has_claims()),
            building_minds: rules
                .buildings
                .iter()
                .any(|kind| kind.think_every.is_some()),
            last_known_states: reads_states
                || rules
                    .all_queries()
                    .any(|query| query.generator.name == "Buildings")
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
            release: rules
                .effects()
                .any(|effect| *effect == Effect::Own(WorldEffect::Release)),
        }
    }
}

impl Dependencies {
    pub(super) fn of(rules: &Rulebook) -> Self {
        let read_by_units = &rules.mind.read;
        let squads_are_patient = rules
            .squads
            .read
            .iter()
            .all(|measure| rules.squads.measures[measure.index()].var().is_none());
        let mut targets = PerMind::default();
        for mind in rules.minds() {
            targets[mind.kind] = TargetNeeds::of(mind, rules);
        }
        let goals = || rules.mind.goals().iter().map(|(goal, _)| goal);
        let targets_where = |suits: &dyn Fn(usize) -> bool| {
            (0..rules.mind.sensors.len())
                .filter(|&at| suits(at))
                .map(Id::from_index)
                .collect()
        };
        Self {
            targets,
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
                rules.mind.queries[at]
                    .as_ref()
                    .is_some_and(|query| query.generator.name == "Foes")
            }),
            kind_targets: rules
                .names
                .kinds
                .iter()
                .map(|(kind, _)| of_kind(kind, rules))
                .collect(),
            valued_targets: (0..rules.mind.queries.len())
                .map(Id::from_index)
                .filter(|&target| is_valued(target, read_by_units, rules))
                .collect(),
            suggestion_targets: targets_where(&|at| {
                rules.mind.sensors[at].traits.follows_suggestion
            }),
            timed_actions: read_by_units
                .iter()
                .filter_map(|measure| rules.mind.measures[measure.index()].action())
                .collect(),
            optional_systems: OptionalSystems::of(rules),
        }
    }
}

impl Rulebook {
    pub fn lifecycles(&self) -> impl Iterator<Item = &Lifecycle> {
        MindKind::ALL
            .into_iter()
            .flat_map(|kind| self.lifecycles_of(kind))
    }

    fn pickup_effects(&self) -> impl Iterator<Item = &Effect> {
        self.pickups
            .iter()
            .flat_map(|pickup| Effect::flatten(&pickup.does))
    }

    /// Every effect anywhere in the rules.
    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        MindKind::ALL
            .into_iter()
            .flat_map(|kind| self.effects_of(kind))
    }

    /// Every effect that minds of this `kind` cause.
    pub fn effects_of(&self, kind: MindKind) -> impl Iterator<Item = &Effect> {
        let taken = self
            .pickup_effects()
            .filter(move |_| kind == MindKind::Unit);
        self.of(kind)
            .effects()
            .chain(self.lifecycles_of(kind).flat_map(Lifecycle::effects))
            .chain(taken)
    }

    pub fn lifecycle(&self, kind_ref: KindRef) -> &Lifecycle {
        match kind_ref {
            KindRef::Unit(kind) => &self.kind(kind).lifecycle,
            KindRef::Building(kind) => &self.building(kind).lifecycle,
        }
    }

    /// The lifecycles of the kinds of unit, or of building.
    pub fn lifecycles_of(&self, kind: MindKind) -> impl Iterator<Item = &Lifecycle> {
        let units = self
            .kinds
            .iter()
            .map(|own| (MindKind::Unit, &own.lifecycle));
        let buildings = self
            .buildings
            .iter()
            .map(|own| (MindKind::Building, &own.lifecycle));
        units
            .chain(buildings)
            .filter(move |(own, _)| *own == kind)
            .map(|(_, lifecycle)| lifecycle)
    }

    /// Every query of every kind of mind, with those for posts.
    pub fn all_queries(&self) -> impl Iterator<Item = &Query> {
        let of_targets = self.minds().flat_map(|mind| mind.queries.iter().flatten());
        of_targets.chain(self.posts.iter().map(|post| &post.query))
    }

    fn modifier_measures(&self, kind: MindKind) -> impl Iterator<Item = MeasureId> {
        let own = self
            .modifiers
            .iter()
            .filter(move |own| own.of.reader() == kind);
        own.flat_map(Modifier::measures)
    }

    /// The measures that some rule reads of minds of this `kind`.
    pub(super) fn measures_read(&self, kind: MindKind) -> IdSet<MeasureId> {
        let mind = self.of(kind);
        let mut read = mind.reads(&mind.everything()).1;
        let rates = self
            .variables
            .iter()
            .filter(|var| var.of.reader() == kind)
            .flat_map(|var| &var.rate);
        let derived = mind.vocabulary().formulas().map(|(_, formula)| formula);
        read.extend(rates.chain(derived).flat_map(Formula::measures));
        read.extend(self.effects_of(kind).flat_map(Effect::measures));
        read.extend(self.lifecycles_of(kind).flat_map(Lifecycle::measures));
        read.extend(self.modifier_measures(kind));
        read.extend(mind.queries.iter().flatten().flat_map(Query::own_measures));
        if kind == MindKind::Squad {
            read.extend(self.posts.iter().flat_map(|post| post.query.own_measures()));
            read.extend(
                self.tactics
                    .iter()
                    .flat_map(|tactic| &tactic.ends_when)
                    .flat_map(Formula::measures),
            );
        }
        read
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
    let query = rules.mind.queries[target.index()]
        .as_ref()
        .filter(|query| query.generator.has_policy && query.value.is_some());
    query.is_some_and(|query| query.generator.name != "Refuges" || is_read())
}

fn of_order(order: OrderId, rules: &Rulebook) -> Vec<TargetId> {
    let known = |measure: MeasureId| value_under_order(measure, order, rules);
    // Rules that are rejected for lack of an obeying goal still get this far.
    let of_obeying = |&obey| {
        rules
            .mind
            .targets_of_goal(obey, rules.mind.actions_given(obey, known))
    };
    rules
        .tagged(Tag::Obeys)
        .first()
        .map(of_obeying)
        .unwrap_or_default()
}

/// The value of `measure`, if having `order` is enough to fix it.
fn value_under_order(measure: MeasureId, order: OrderId, rules: &Rulebook) -> Option<f32> {
    let measure = rules.mind.measures[measure.index()];
    match measure.pattern {
        "order.{}" => Some((usize::from(measure.subject) == order.index()).into()),
        "must_stay" => Some(rules.order(order).stays.into()),
        _ => None,
    }
}

fn of_kind(kind: KindId, rules: &Rulebook) -> Vec<TargetId> {
    let kept = rules
        .variables
        .iter()
        .filter(|var| var.is_kept_by(VarScope::Unit, Some(KindRef::Unit(kind))));
    let rates = kept.flat_map(|var| &var.rate).flat_map(Formula::measures);
    // A memory is filled whenever its source is known, whatever the unit is doing.
    let memories = rules
        .mind
        .memories
        .iter()
        .filter(|memory| memory.of.is_some());
    let named = rules
        .kind(kind)
        .lifecycle
        .required_targets(&rules.mind)
        .into_iter()
        .chain(rules.pickup_effects().filter_map(crate::target_of))
        .chain(memories.map(|memory| memory.target));
    rules.mind.required_targets(
        rates
            .chain(rules.pickup_effects().flat_map(Effect::measures))
            .chain(
                rules
                    .modifiers_for(KindRef::Unit(kind))
                    .flat_map(Modifier::measures),
            ),
        named,
    )
}

/// What is read outside a group's goals, and what has a history.
fn of_group(mind: &MindRules, rules: &Rulebook) -> Vec<TargetId> {
    let own = rules
        .variables
        .iter()
        .filter(|var| var.of.reader() == mind.kind);
    let mut read = Vec::from_iter(own.flat_map(|var| &var.rate).flat_map(Formula::measures));
    read.extend(rules.modifier_measures(mind.kind));
    let targets = mind.vocabulary().targets.iter().map(|(target, _)| target);
    let mut named = Vec::from_iter(targets.filter(|&target| mind.has_history(target)));
    named.extend(mind.vocabulary().targets.get("enemy"));
    named.extend(
        rules
            .lifecycles_of(mind.kind)
            .flat_map(|lifecycle| lifecycle.required_targets(mind)),
    );
    if mind.kind == MindKind::Squad {
        for post in &rules.posts {
            read.extend(post.query.own_measures());
            named.extend(
                post.query
                    .features()
                    .filter_map(|feature| feature.measure.target()),
            );
        }
        let ends = rules.tactics.iter().flat_map(|tactic| &tactic.ends_when);
        read.extend(ends.flat_map(Formula::measures));
    }
    mind.required_targets(read, named)
}
