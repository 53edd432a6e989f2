//! Finding a mind's targets: each once in a thought, after those that it reads.

use bevy_math::Vec2;
use ironwill_mind::{Beliefs, GoalId, Id, IdSet, MeasureId, Mind, TargetId};
use ironwill_rules::{MindKind, MindRules, Query, TargetNeeds, Thing, Tick};
use smallvec::SmallVec;

use super::query::{ForEffect, QueryExplanation, QueryRun, Surroundings};
use super::{GroupSensor, Search, Sensor};
use crate::state::{Aim, Blackboard, Group, Slot};
use crate::tick::sense::{GroupSearch, Senses};

/// A unit or a group, as far as finding targets goes.
pub(in crate::tick) trait Sensing: Sized {
    fn mind_rules(&self) -> &MindRules;

    fn target_needs(&self) -> &TargetNeeds;
    fn place_and_time(&self) -> (Vec2, Tick);
    fn measure(&self, board: &Blackboard, measure: MeasureId) -> f32;

    /// Runs the target's query, or else its sensor. Returns the target, and the time of its next
    /// search.
    fn find(search: Search<Self>, query: Option<&Query>) -> (Option<Aim>, Tick);

    /// Scores every candidate of `query`.
    fn explain(search: Search<Self>, query: &Query, name: &Namer) -> QueryExplanation;

    /// Every result of `query`, with its `value`.
    fn results(search: Search<Self>, query: &Query, effect: ForEffect) -> Vec<(Aim, f32)>;
}

/// Says what sentences call a thing.
type Namer<'a> = dyn Fn(Thing) -> String + 'a;

/// The function behind the sensor of `target`.
#[inline]
fn sensor<T: 'static>(senses: &impl Sensing, target: TargetId) -> Option<&T> {
    senses.mind_rules().sensors[target.index()].behaviour()
}

impl Sensing for Senses<'_> {
    #[inline]
    fn mind_rules(&self) -> &MindRules {
        &self.rules.mind
    }

    #[inline]
    fn target_needs(&self) -> &TargetNeeds {
        &self.rules.dependencies.targets[MindKind::Unit]
    }

    #[inline]
    fn place_and_time(&self) -> (Vec2, Tick) {
        (self.body.at, self.now)
    }

    #[inline]
    fn measure(&self, board: &Blackboard, measure: MeasureId) -> f32 {
        self.beliefs_view(board).measure(measure)
    }

    #[inline]
    fn find(search: Search<Self>, query: Option<&Query>) -> (Option<Aim>, Tick) {
        let mut search: Search = search;
        let aim = match query {
            Some(query) => search.run(query),
            None => sensor::<Sensor>(search.senses, search.target)
                .and_then(|sensor| sensor(&mut search)),
        };
        (aim, search.next_search)
    }

    fn explain(search: Search<Self>, query: &Query, name: &Namer) -> QueryExplanation {
        Surroundings::of(&search).run(query).explain(name)
    }

    fn results(search: Search<Self>, query: &Query, effect: ForEffect) -> Vec<(Aim, f32)> {
        Surroundings::of(&search).run(query).results(effect)
    }
}

impl Sensing for Group<'_> {
    fn mind_rules(&self) -> &MindRules {
        self.rules().of(self.kind)
    }

    fn target_needs(&self) -> &TargetNeeds {
        &self.rules().dependencies.targets[self.kind]
    }

    fn place_and_time(&self) -> (Vec2, Tick) {
        (self.at, self.now)
    }

    fn measure(&self, board: &Blackboard, measure: MeasureId) -> f32 {
        self.beliefs_view(board).measure(measure)
    }

    fn find(search: Search<Self>, query: Option<&Query>) -> (Option<Aim>, Tick) {
        let mut search: GroupSearch = search;
        let aim = match query {
            Some(query) => {
                let update = search.query_run(query).update();
                search.record(query, update)
            }
            None => sensor::<GroupSensor>(search.senses, search.target)
                .and_then(|sensor| sensor(&mut search)),
        };
        (aim, search.next_search)
    }

    fn explain(search: Search<Self>, query: &Query, name: &Namer) -> QueryExplanation {
        search.query_run(query).explain(name)
    }

    fn results(search: Search<Self>, query: &Query, effect: ForEffect) -> Vec<(Aim, f32)> {
        search.query_run(query).results(effect)
    }
}

impl GroupSearch<'_> {
    fn query_run<'b>(&'b self, query: &'b Query) -> QueryRun<'b> {
        QueryRun::of_group(self.senses, self.mind, self.board, query).for_search(self)
    }
}

/// Finds the targets of one thought.
pub(in crate::tick) struct Finder<'a, S> {
    senses: &'a S,
    mind: &'a Mind,
    board: &'a mut Blackboard,
    /// Ticks since the last thought.
    elapsed: u16,
    found: IdSet<TargetId>,
}

impl<'a, S: Sensing> Finder<'a, S> {
    #[inline]
    pub fn new(senses: &'a S, mind: &'a Mind, board: &'a mut Blackboard, elapsed: u16) -> Self {
        Self {
            senses,
            mind,
            board,
            elapsed,
            found: IdSet::default(),
        }
    }

    /// A finder that leaves alone the targets that the last thought has found.
    pub fn of_missing(senses: &'a S, mind: &'a Mind, board: &'a mut Blackboard) -> Self {
        let found = board.targets.slots.iter().map(|slot| slot.target).collect();
        Self {
            found,
            ..Self::new(senses, mind, board, 0)
        }
    }

    /// Goes on from another finder of the same tick, which has `found` these.
    pub fn after(self, found: IdSet<TargetId>) -> Self {
        Self { found, ..self }
    }

    pub fn into_found(self) -> IdSet<TargetId> {
        self.found
    }

    #[inline]
    pub fn find_each(&mut self, targets: &[TargetId]) {
        targets.iter().for_each(|&target| self.find_once(target));
    }

    /// Finds the targets that a group needs to go on with its plan.
    pub fn find_for_plan(&mut self) {
        let needs = self.senses.target_needs();
        self.find_each(&needs.of_group);
        if let Some(goal) = self.mind.goal() {
            self.find_each(&needs.of_goal[goal.index()]);
        }
    }

    /// Finds the targets that it takes to score each goal, and for a goal that can win, those that
    /// its plans read. All others are forgotten. `narrowed` is a goal that needs only some of its own.
    #[inline]
    pub fn find_for_goals(mut self, narrowed: Option<(GoalId, &[TargetId])>) {
        let (mind, rules, needs) = (
            self.mind,
            self.senses.mind_rules(),
            self.senses.target_needs(),
        );
        let required_goals = [
            mind.goal(),
            self.board.overrides.forced_goal,
            self.board.suggestion().map(|suggestion| suggestion.goal),
        ];
        for goal in mind.repertoire().goals.iter() {
            if required_goals.contains(&Some(goal))
                || rules.choice(goal).is_some()
                || mind.may_score(rules, goal, |measure| self.read(measure))
                    && (needs.with_history.contains(goal)
                        || !rules.is_surely_achieved(goal, |measure| self.read(measure)))
            {
                self.find_each(match narrowed {
                    Some((narrowed, targets)) if narrowed == goal => targets,
                    _ => &needs.of_goal[goal.index()],
                });
            }
        }
        self.board.targets.retain(&self.found);
    }

    /// Reads a measure, after finding the targets that it depends on.
    #[inline]
    fn read(&mut self, measure: MeasureId) -> f32 {
        self.find_each(&self.senses.target_needs().of_measure[measure.index()]);
        self.senses.measure(self.board, measure)
    }

    /// Scores every candidate of the query for `target`. `None` if no query finds it.
    pub fn explain(
        mut self,
        target: TargetId,
        name: &dyn Fn(Thing) -> String,
    ) -> Option<QueryExplanation> {
        let (search, query) = self.prepare(target)?;
        Some(S::explain(search, query, name))
    }

    /// Every result of the query for `target`, with its `value`, or what a memory holds.
    pub fn results(mut self, target: TargetId, effect: ForEffect) -> Vec<(Aim, f32)> {
        if self.senses.mind_rules().sensors[target.index()]
            .traits
            .is_memory
        {
            self.find(target);
            return Vec::from_iter(self.board.targets.slot(target).aim.map(|aim| (aim, 0.0)));
        }
        (self.prepare(target)).map_or_else(Vec::new, |(search, query)| {
            S::results(search, query, effect)
        })
    }

    /// Finds the targets that the query for `target` reads.
    fn prepare(&mut self, target: TargetId) -> Option<(Search<'_, S>, &'a Query)> {
        self.found.insert(target);
        self.find_each(self.senses.mind_rules().found_after.get(target.index())?);
        let query = self.senses.mind_rules().queries[target.index()].as_ref()?;
        let slot = self.board.targets.slot(target);
        Some((self.search(slot), query))
    }

    #[inline]
    fn search(&mut self, slot: Slot) -> Search<'_, S> {
        let (at, now) = self.senses.place_and_time();
        Search {
            senses: self.senses,
            current: slot.aim,
            target: slot.target,
            next_search: slot.next_search,
            board: self.board,
            mind: self.mind,
            at,
            now,
        }
    }

    #[inline(always)]
    fn find_once(&mut self, target: TargetId) {
        if !self.found.contains(target) {
            self.find(target);
        }
    }

    /// Where queries read each other, one of them uses the other's previous result.
    fn find(&mut self, target: TargetId) {
        self.found.insert(target);
        self.find_each(&self.senses.mind_rules().found_after[target.index()]);
        let before = self.board.targets.slot(target);
        let query = self.senses.mind_rules().queries[target.index()].as_ref();
        let (aim, next_search) = S::find(self.search(before), query);
        if aim.is_some() && before.aim.is_none() {
            self.board.interrupts.flag_new_target();
        }
        let lost = if aim.is_some() {
            0
        } else {
            before.lost.saturating_add(self.elapsed)
        };
        self.board.targets.set_slot(Slot {
            target,
            aim,
            next_search,
            lost,
        });
    }
}

/// Finds the targets of a unit's thought.
pub(in crate::tick::sense) fn find_targets(
    senses: &Senses,
    mind: &Mind,
    board: &mut Blackboard,
    elapsed: u16,
) {
    let rules = senses.rules;
    let needs = &rules.dependencies;
    let mut finder = Finder::new(senses, mind, board, elapsed);
    finder.find_each(&needs.kind_targets[senses.unit.kind.index()]);
    let later_targets: SmallVec<[TargetId; 8]> = later_step_targets(senses, mind)
        .filter(|&target| finder.board.aim(target).is_some())
        .collect();
    // The debugger can override measures, so the order that the unit believes in may not be the
    // one that it has.
    let order = (finder.board.order())
        .filter(|_| finder.board.overrides.measures.is_empty())
        .map(|order| (rules.goals.obey, &needs.order_targets[order.id.index()][..]));
    finder.find_for_goals(order);
    if later_targets
        .into_iter()
        .any(|target| board.aim(target).is_none())
        && board.interrupts.changed_goal.is_none()
    {
        board.interrupts.reconsider(mind.goal());
    }
}

/// The targets of the plan's later steps that have effects. If one is lost the goal is
/// reconsidered, so that the unit does not follow a long plan to a dead end.
fn later_step_targets(senses: &Senses, mind: &Mind) -> impl Iterator<Item = TargetId> {
    let rules = &senses.rules.mind;
    let later = mind.plan().iter().skip(mind.steps_done() + 1);
    later
        .filter(|step| !rules.does[step.index()].is_empty())
        .filter_map(|&step| rules.action(step).target)
}
