//! Finding a mind's targets: each once in a thought, after those that it reads.

use bevy_math::Vec2;
use ironwill_mind::{Beliefs, Id, IdSet, MeasureId, Mind, TargetId};
use ironwill_rules::{MindRules, Thing, Tick};
use smallvec::SmallVec;

use super::query::{QueryExplanation, QueryRun, Surroundings};
use super::{GroupSensor, Search, Sensor};
use crate::state::{Aim, Blackboard, Group, Slot};
use crate::tick::sense::Senses;

/// A unit or a group, as far as finding targets goes.
pub(in crate::tick) trait Sensing {
    fn mind_rules(&self) -> &MindRules;

    /// Runs the sensor or the query of `slot`. Returns the target, and the time of its next search.
    fn search(&self, mind: &Mind, board: &mut Blackboard, slot: Slot) -> (Option<Aim>, Tick);

    /// Scores every candidate of the query of `slot`. `None` if no query finds it.
    fn explain(
        &self,
        mind: &Mind,
        board: &mut Blackboard,
        slot: Slot,
        name: &dyn Fn(Thing) -> String,
    ) -> Option<QueryExplanation>;
}

impl<'a, S> Search<'a, S> {
    #[inline]
    fn new(
        senses: &'a S,
        (at, now): (Vec2, Tick),
        mind: &'a Mind,
        board: &'a mut Blackboard,
        slot: Slot,
    ) -> Self {
        Self {
            senses,
            current: slot.aim,
            target: slot.target,
            next_search: slot.next_search,
            board,
            mind,
            at,
            now,
        }
    }
}

impl Sensing for Senses<'_> {
    #[inline]
    fn mind_rules(&self) -> &MindRules {
        &self.rules.mind
    }

    #[inline]
    fn search(&self, mind: &Mind, board: &mut Blackboard, slot: Slot) -> (Option<Aim>, Tick) {
        let (rules, index) = (self.mind_rules(), slot.target.index());
        let mut search = Search::new(self, (self.body.at, self.now), mind, board, slot);
        let aim = match &rules.queries[index] {
            Some(query) => search.run(query),
            None => rules.sensors[index]
                .behaviour::<Sensor>()
                .and_then(|sensor| sensor(&mut search)),
        };
        (aim, search.next_search)
    }

    fn explain(
        &self,
        mind: &Mind,
        board: &mut Blackboard,
        slot: Slot,
        name: &dyn Fn(Thing) -> String,
    ) -> Option<QueryExplanation> {
        let query = self.mind_rules().queries[slot.target.index()].as_ref()?;
        let search = Search::new(self, (self.body.at, self.now), mind, board, slot);
        Some(Surroundings::of(&search).run(query).explain(name))
    }
}

impl Sensing for Group<'_> {
    fn mind_rules(&self) -> &MindRules {
        self.rules().of(self.kind)
    }

    fn search(&self, mind: &Mind, board: &mut Blackboard, slot: Slot) -> (Option<Aim>, Tick) {
        let (rules, index) = (self.mind_rules(), slot.target.index());
        let mut search = Search::new(self, (self.at, self.now), mind, board, slot);
        let aim = match &rules.queries[index] {
            Some(query) => {
                let update = QueryRun::of_group(self, mind, search.board, query)
                    .for_search(&search)
                    .update();
                search.record(query, update)
            }
            None => rules.sensors[index]
                .behaviour::<GroupSensor>()
                .and_then(|sensor| sensor(&mut search)),
        };
        (aim, search.next_search)
    }

    fn explain(
        &self,
        mind: &Mind,
        board: &mut Blackboard,
        slot: Slot,
        name: &dyn Fn(Thing) -> String,
    ) -> Option<QueryExplanation> {
        let query = self.mind_rules().queries[slot.target.index()].as_ref()?;
        let search = Search::new(self, (self.at, self.now), mind, board, slot);
        Some(
            QueryRun::of_group(self, mind, search.board, query)
                .for_search(&search)
                .explain(name),
        )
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

    /// Counts `targets` as found.
    pub fn skipping(mut self, targets: impl IntoIterator<Item = TargetId>) -> Self {
        self.found.extend(targets);
        self
    }

    #[inline]
    pub fn find_each(&mut self, targets: &[TargetId]) {
        targets.iter().for_each(|&target| self.find_once(target));
    }

    pub fn find_all(&mut self) {
        let targets = &self.senses.mind_rules().vocabulary().targets;
        targets
            .iter()
            .for_each(|(target, _)| self.find_once(target));
    }

    /// Scores every candidate of the query for `target`. `None` if no query finds it.
    pub fn explain(
        mut self,
        target: TargetId,
        name: &dyn Fn(Thing) -> String,
    ) -> Option<QueryExplanation> {
        self.found.insert(target);
        self.find_each(self.senses.mind_rules().found_after.get(target.index())?);
        let slot = self.board.targets.slot(target);
        self.senses.explain(self.mind, self.board, slot, name)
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
        let (aim, next_search) = self.senses.search(self.mind, self.board, before);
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

impl Finder<'_, Senses<'_>> {
    /// Reads a measure, after finding the targets that it depends on.
    #[inline]
    fn read(&mut self, measure: MeasureId) -> f32 {
        let rules = self.senses.rules;
        match rules.mind.measures[measure.index()].target() {
            Some(target) => self.find_once(target),
            None => self.find_each(&rules.dependencies.measure_targets[measure.index()]),
        }
        self.senses.beliefs_view(self.board).measure(measure)
    }
}

/// Finds the targets that a unit needs to score each goal. For a goal that can win, it also finds
/// those that its plans read.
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
    let board = &*finder.board;
    let later_targets: SmallVec<[TargetId; 8]> = later_step_targets(senses, mind)
        .filter(|&target| board.aim(target).is_some())
        .collect();
    let required_goals = [
        mind.goal(),
        board.overrides.forced_goal,
        board.suggestion().map(|suggestion| suggestion.goal),
    ];
    // The debugger can override measures, so the order that the unit believes in may not be the
    // one that it has.
    let order = board
        .order()
        .filter(|_| board.overrides.measures.is_empty())
        .map(|order| order.id);
    for goal in mind.repertoire().goals.iter() {
        if required_goals.contains(&Some(goal))
            || rules.mind.choice(goal).is_some()
            || mind.may_score(&rules.mind, goal, |measure| finder.read(measure))
        {
            finder.find_each(match order.filter(|_| goal == rules.goals.obey) {
                Some(order) => &needs.order_targets[order.index()],
                None => &needs.goal_targets[goal.index()],
            });
        }
    }
    let Finder { board, found, .. } = finder;
    board.targets.retain(&found);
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
