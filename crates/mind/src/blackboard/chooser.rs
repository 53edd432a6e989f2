//! A blackboard's candidates, as the scorer sees them.

use smallvec::SmallVec;

use super::candidates::is_same_thing;
use super::{Blackboard, distance, read};
use crate::formula::LARGEST;
use crate::query::{Column, Gives, Querier, Query, Scorer};
use crate::rules::{ForEachGoal, FoundTarget, Term};
use crate::{Beliefs, GoalId, Id, MeasureId, Mind, Rules, Sighting, TargetId};

const BLACKLISTED: &str = "a step has just failed on it";
pub(super) const CLAIMED: &str = "others have claimed it";
pub(super) const NO_PLAN: &str = "no plan can be made with it";

/// The memory in which a blackboard chooses. A row is a position among its candidates.
#[derive(Clone, Debug, Default)]
pub(crate) struct ChoiceMemory {
    pub(super) scorer: Scorer<usize>,
    pub(super) shortlist: Shortlist,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Shortlist {
    rows: Vec<usize>,
    /// For each row, every measure as it would be with that candidate. It is filled only for a
    /// goal, or for a target that can be claimed.
    supposed: Vec<f32>,
}

/// Which candidates may be chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Allowed {
    /// Those that are usable, and not blacklisted.
    Trusted,
    /// Those that are not fully claimed, and with which the goal may have a plan.
    Usable,
    All,
}

/// One choice among the candidates for one target.
pub(super) struct Chooser<'a, V> {
    board: &'a Blackboard,
    pub mind: &'a Mind,
    pub rules: &'a Rules<V>,
    pub goal: Option<&'a ForEachGoal>,
    pub allowed: Allowed,
    target: TargetId,
    found: Option<&'a FoundTarget>,
    current: Option<Sighting>,
    now: f64,
    /// A candidate is fully claimed if there are some of these measures, and they are all 0.
    claims: &'a [MeasureId],
    shortlist: &'a mut Shortlist,
}

impl<'a, V> Chooser<'a, V> {
    pub fn new(
        board: &'a Blackboard,
        mind: &'a Mind,
        rules: &'a Rules<V>,
        target: TargetId,
        current: Option<Sighting>,
        now: f64,
        shortlist: &'a mut Shortlist,
    ) -> Self {
        let found = rules.board_rules.found(target);
        let source = found.map_or(target, |found| found.of);
        let is_in_range = |at: [f32; 3]| {
            found.is_none_or(|found| {
                let centre = match found.around {
                    Some(around) => board.sighting(around).map(|sighting| sighting.at),
                    None => Some(board.position),
                };
                centre.is_some_and(|centre| distance(centre, at) <= found.within)
            })
        };
        shortlist.rows.clear();
        shortlist
            .rows
            .extend((0..board.candidates.len()).filter(|&row| {
                let candidate = &board.candidates[row];
                candidate.target == source && is_in_range(candidate.sighting.at)
            }));
        let mut chooser = Self {
            board,
            mind,
            rules,
            goal: None,
            allowed: Allowed::Trusted,
            target,
            found,
            current,
            now,
            claims: rules.board_rules.claims_on(target),
            shortlist,
        };
        if !chooser.claims.is_empty() {
            chooser.suppose_each();
        }
        chooser
    }

    /// Makes it the choice of `goal`. If a query finds the target, the goal chooses among those
    /// that pass it, and its order breaks ties.
    pub fn choose_for(&mut self, goal: &'a ForEachGoal, scorer: &mut Scorer<usize>) {
        if let Some(found) = self.found {
            self.allowed = Allowed::All;
            let ranking = scorer.rank(&found.query, &*self);
            let passing: SmallVec<[usize; 32]> = ranking.map(|(_, &row)| row).collect();
            self.shortlist.rows.clear();
            self.shortlist.rows.extend(passing);
        }
        if self.claims.is_empty() {
            self.suppose_each();
        }
        self.goal = Some(goal);
        self.claims = &goal.claims;
    }

    fn suppose_each(&mut self) {
        let (board, rules) = (self.board, self.rules);
        let features = rules.board_rules.features_of(self.target);
        let valued = self.found.filter(|found| found.query.gives == Gives::Best);
        let width = board.measures.len();
        let mut supposed = std::mem::take(&mut self.shortlist.supposed);
        supposed.resize(width * board.candidates.len(), 0.0);
        for &row in &self.shortlist.rows {
            let candidate = &board.candidates[row];
            let measures = &mut supposed[row * width..][..width];
            measures.copy_from_slice(&board.measures);
            candidate.write_into(measures, features);
            if let Some(found) = valued
                && let Some(value) = found.value
            {
                measures[value.index()] = found.query.value_of(&*self, &row);
            }
            let sighting = Some((self.target, candidate.sighting));
            board.compute_derived(measures, sighting, rules, self.now);
        }
        self.shortlist.supposed = supposed;
    }

    /// The candidates that are in range.
    pub fn rows(&self) -> &[usize] {
        &self.shortlist.rows
    }

    pub fn sighting(&self, row: usize) -> Sighting {
        self.board.candidates[row].sighting
    }

    pub fn supposing(&self, row: usize) -> Supposing<'_> {
        let width = self.board.measures.len();
        Supposing {
            board: self.board,
            target: self.target,
            sighting: self.sighting(row),
            measures: &self.shortlist.supposed[row * width..][..width],
        }
    }

    /// The best of the candidates that are `allowed`.
    pub fn best(
        &mut self,
        allowed: Allowed,
        query: &Query<Term>,
        scorer: &mut Scorer<usize>,
    ) -> Option<usize> {
        self.allowed = allowed;
        scorer.best(query, &*self).map(|(_, &row)| row)
    }

    /// The best candidate, even if none scores or can be used, so that a suggestion has something
    /// to aim at and a failed search can say what is in the way.
    pub fn pick(&mut self, query: &Query<Term>, scorer: &mut Scorer<usize>) -> Option<usize> {
        if self.rows().len() <= 1 {
            return self.rows().first().copied();
        }
        let has_blacklisted = self.has_blacklisted();
        [Allowed::Trusted, Allowed::Usable, Allowed::All]
            .into_iter()
            .filter(|&allowed| allowed != Allowed::Usable || has_blacklisted)
            .find_map(|allowed| {
                let best = self.best(allowed, query, scorer);
                let mut rows = self.rows().iter().copied();
                best.or_else(|| self.current_row())
                    .or_else(|| rows.find(|row| self.rejection(row).is_none()))
            })
    }

    /// The present choice, if it is still allowed.
    pub fn current_row(&self) -> Option<usize> {
        let mut rows = self.rows().iter().copied();
        rows.find(|row| self.is_current(row) && self.rejection(row).is_none())
    }

    pub fn has_blacklisted(&self) -> bool {
        self.rows().iter().any(|&row| self.is_blacklisted(row))
    }

    pub fn is_blacklisted(&self, row: usize) -> bool {
        self.board.is_blacklisted(self.sighting(row), self.now)
    }

    /// The scorer asks for no rejection when it counts, so such a candidate is not listed at all.
    pub fn is_uncounted(&self, row: usize) -> bool {
        let counts = |found: &FoundTarget| found.query.gives == Gives::Count;
        self.goal.is_none()
            && self.allowed != Allowed::All
            && self.found.is_some_and(counts)
            && self.obstacle(row).is_some()
    }

    /// Why a candidate is not usable.
    fn obstacle(&self, row: usize) -> Option<&'static str> {
        let is_full = |&fits: &MeasureId| self.supposing(row).measure(fits) <= 0.0;
        let has_no_plan = |rule: &ForEachGoal| {
            let repertoire = self.mind.repertoire();
            rule.is_selective
                && !self
                    .rules
                    .may_have_plan(rule.goal, repertoire, &self.supposing(row))
        };
        let obstacle = if !self.claims.is_empty() && self.claims.iter().all(is_full) {
            CLAIMED
        } else if self.goal.is_some_and(has_no_plan) {
            NO_PLAN
        } else {
            return None;
        };
        (!self.serves_plan(row)).then_some(obstacle)
    }

    /// Whether the plan can go on with the present choice. The checks and claims of the steps that
    /// are done no longer matter.
    fn serves_plan(&self, row: usize) -> bool {
        let steps = self.mind.steps_left().iter();
        let actions = steps.map(|&step| self.rules.action(step));
        let is_for_it = actions
            .clone()
            .any(|action| self.goal.is_some() || action.target == Some(self.target));
        let supposing = self.supposing(row);
        let reader = self.rules.reader(None, &supposing);
        let mut checks = actions.flat_map(|action| &action.checks);
        self.is_current(&row) && is_for_it && checks.all(|check| check.passes(&reader))
    }
}

impl<V> Querier for Chooser<'_, V> {
    type Candidate = usize;
    type Term = Term;

    fn generate(&self, rows: &mut Vec<usize>) {
        let listed = self.rows().iter().copied();
        rows.extend(listed.filter(|&row| !self.is_uncounted(row)));
    }

    fn read(&self, term: Term, column: Column<usize>) {
        let board = self.board;
        match term {
            Term::Own(measure) => column.fill_with(board.measure(measure)),
            Term::Supposed(measure) => column.fill(|&row| self.supposing(row).measure(measure)),
            Term::Feature(position) => column.fill(|&row| {
                let values = &board.candidates[row].values;
                values.get(position).copied().unwrap_or(0.0)
            }),
            Term::Distance => column.fill(|&row| board.distance_to(self.sighting(row))),
            Term::DistanceFrom(target) => match board.sighting(target) {
                Some(other) => column.fill(|&row| distance(other.at, self.sighting(row).at)),
                None => column.fill_with(LARGEST),
            },
            Term::Current => column.fill(|row| self.is_current(row).into()),
            Term::Claimed => column.fill(|&row| board.claimed_of(self.sighting(row))),
        }
    }

    fn is_current(&self, row: &usize) -> bool {
        self.current
            .is_some_and(|current| is_same_thing(current, self.sighting(*row)))
    }

    fn rejection(&self, row: &usize) -> Option<&'static str> {
        match self.allowed {
            Allowed::All => None,
            Allowed::Trusted if self.is_blacklisted(*row) => Some(BLACKLISTED),
            Allowed::Trusted | Allowed::Usable => self.obstacle(*row),
        }
    }

    fn position(&self, row: &usize) -> [f32; 3] {
        self.sighting(*row).at
    }
}

/// The beliefs as they would be if one candidate were chosen.
pub(super) struct Supposing<'a> {
    board: &'a Blackboard,
    target: TargetId,
    sighting: Sighting,
    pub measures: &'a [f32],
}

impl Beliefs for Supposing<'_> {
    #[inline]
    fn measure(&self, measure: MeasureId) -> f32 {
        read(self.measures, measure)
    }

    fn derived_measure(&self, _: Option<GoalId>, measure: MeasureId) -> Option<f32> {
        Some(self.measure(measure))
    }

    fn target(&self, target: TargetId) -> Option<Sighting> {
        if target == self.target {
            Some(self.sighting)
        } else {
            self.board.sighting(target)
        }
    }
}
