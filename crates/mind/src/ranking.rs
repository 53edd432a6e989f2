//! Scoring goals and putting them in order.

use serde::{Deserialize, Serialize};

use crate::rules::{MaintainState, Persistence};
use crate::{Beliefs, GoalId, Id, MeasureId, Mind, Rules};

/// Whether a goal competes in the ranking, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Standing {
    /// The goal competes on its score.
    Open,
    /// A maintain goal whose measure has not passed its `wake` threshold, or is back at `rest`.
    Resting,
    /// What the goal wants already holds.
    Satisfied,
    /// This other goal inhibits the goal.
    Inhibited(GoalId),
    /// The goal failed, and waits to be tried again.
    SetAside,
    /// The goal is scored for each candidate for a target, and there is none.
    NoCandidate,
}

/// A goal's place in a ranking.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ranked {
    /// The goal.
    pub goal: GoalId,
    /// The goal's score, which is 0 unless it is [`Standing::Open`].
    pub score: f32,
    /// Whether the goal competes.
    pub standing: Standing,
}

impl Mind {
    /// As [`Goal::may_score`](crate::Goal::may_score), for this mind's next thought. It rules more
    /// out, since it knows which goals are at rest.
    #[inline]
    pub fn may_score<V>(
        &self,
        rules: &Rules<V>,
        goal: GoalId,
        read: impl FnMut(MeasureId) -> f32,
    ) -> bool {
        let state = if self.awake.contains(goal) {
            MaintainState::Awake
        } else {
            MaintainState::Resting
        };
        rules.goal(goal).may_score_in(state, read)
    }

    /// The share by which commitment raises the score of `goal`.
    #[inline]
    pub(crate) fn commitment<V>(&self, rules: &Rules<V>, goal: GoalId) -> f32 {
        let rule = rules.goal(goal);
        let under_way =
            self.next_step < self.plan.len() || rule.persistence != Persistence::Achieve;
        if self.goal == Some(goal) && under_way {
            rule.commitment
        } else {
            0.0
        }
    }

    #[inline]
    pub(crate) fn floor(&self, goal: GoalId) -> f32 {
        self.floor
            .filter(|_| self.goal == Some(goal))
            .map_or(0.0, |(score, _)| score)
    }

    pub(crate) fn rank<V>(&mut self, rules: &Rules<V>, beliefs: &impl Beliefs, now: f64) {
        self.floor = self
            .floor
            .filter(|&(_, until)| now < until && self.next_step < self.plan.len());
        self.ranking.clear();
        let mut inhibits = false;
        for goal in self.repertoire.goals.iter() {
            let rule = rules.goal(goal);
            if let Persistence::Maintain {
                measure,
                wake,
                rest,
            } = rule.persistence
            {
                let toward_rest = (rest - wake).signum();
                let bound = if self.awake.contains(goal) {
                    rest
                } else {
                    wake
                };
                self.awake.set(
                    goal,
                    (rules.reader(goal, beliefs).measure(measure) - bound) * toward_rest < 0.0,
                );
            }
            let resting = rule.can_rest() && !self.awake.contains(goal);
            let (score, standing) = if resting {
                (0.0, Standing::Resting)
            } else {
                self.score(rules, goal, beliefs, now)
            };
            self.ranking.push(Ranked {
                goal,
                score,
                standing,
            });
            inhibits |= !rule.inhibits.is_empty();
        }
        if inhibits {
            self.inhibit(rules);
        }
        // Most goals score nothing, and those are in order as they are.
        let mut scoring = 0;
        for index in 0..self.ranking.len() {
            let ranked = self.ranking[index];
            if ranked.score > 0.0 {
                let better = self.ranking[..scoring]
                    .iter()
                    .take_while(|other| other.score >= ranked.score);
                let place = better.count();
                if place < index {
                    self.ranking.copy_within(place..index, place + 1);
                    self.ranking[place] = ranked;
                }
                scoring += 1;
            }
        }
    }

    /// Inhibition uses the scores from before any inhibition, so the order of goals does not
    /// matter.
    fn inhibit<V>(&mut self, rules: &Rules<V>) {
        for index in 0..self.ranking.len() {
            let Ranked { goal, score, .. } = self.ranking[index];
            let is_wanted = score > 0.0 || self.awake.contains(goal);
            for inhibited in rules.goal(goal).inhibits.iter().filter(|_| is_wanted) {
                if let Ok(at) = self
                    .ranking
                    .binary_search_by_key(inhibited, |ranked| ranked.goal)
                {
                    self.ranking[at].standing = Standing::Inhibited(goal);
                }
            }
        }
        for ranked in self
            .ranking
            .iter_mut()
            .filter(|ranked| ranked.standing != Standing::Open)
        {
            ranked.score = 0.0;
        }
    }

    #[inline(always)]
    fn score<V>(
        &self,
        rules: &Rules<V>,
        goal: GoalId,
        beliefs: &impl Beliefs,
        now: f64,
    ) -> (f32, Standing) {
        let rule = rules.goal(goal);
        if self.set_aside_until(goal).is_some_and(|until| now < until) {
            return (0.0, Standing::SetAside);
        }
        let goal_beliefs = &rules.reader(goal, beliefs);
        if rule
            .for_each
            .is_some_and(|target| goal_beliefs.target(target).is_none())
        {
            return (0.0, Standing::NoCandidate);
        }
        let own = rule.base_score(beliefs.liking(goal), goal_beliefs);
        if own == 0.0 && self.goal != Some(goal) && beliefs.suggestion(goal) == 0.0 {
            return (0.0, Standing::Open);
        }
        // `max` also turns a NaN from a game's measure into a number.
        let score = (own + beliefs.suggestion(goal)).max(self.floor(goal))
            * (1.0 + self.commitment(rules, goal));
        let achieves = rule.persistence == Persistence::Achieve;
        if score > 0.0
            && achieves
            && rule
                .wants
                .iter()
                .all(|need| rules.holds(need, goal_beliefs))
        {
            return (0.0, Standing::Satisfied);
        }
        (score, Standing::Open)
    }

    #[inline]
    pub(crate) fn sort_ranking(&mut self) {
        self.ranking.sort_unstable_by_key(|ranked| {
            u64::from(!in_order(ranked.score)) << 16 | ranked.goal.index() as u64
        });
    }
}

/// An integer that sorts as [`f32::total_cmp`] does, and is quicker to compare.
#[inline]
pub(crate) fn in_order(value: f32) -> u32 {
    let bits = value.to_bits();
    bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)
}
