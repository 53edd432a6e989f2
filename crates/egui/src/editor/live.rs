//! The live values of one mind. They are asked for by name, since the mind may still have the rules
//! from before an edit.

use ironwill_mind::{Beliefs, Ranked, Standing};

use super::sentences::spaced;
use crate::MindView;

pub(super) trait Live {
    fn ranked(&self, _goal: &str) -> Option<Ranked> {
        None
    }

    fn score(&self, goal: &str) -> f32 {
        self.ranked(goal).map_or(0.0, |ranked| ranked.score)
    }

    fn is_current(&self, _goal: &str) -> bool {
        false
    }

    /// Whether this one mind does without a goal that the rules have.
    fn lacks(&self, _goal: &str) -> bool {
        false
    }

    /// What keeps the goal from the score that its factors give.
    fn remark(&self, _goal: &str) -> Option<String> {
        None
    }

    /// The value of `measure`, as `goal` reads it.
    fn value(&self, _measure: &str, _goal: &str) -> Option<f32> {
        None
    }

    /// The steps that a search finds now, or why it finds none.
    fn plan(&self, _goal: &str) -> Option<Result<Vec<String>, String>> {
        None
    }
}

pub(super) struct Nobody;

impl Live for Nobody {}

impl<V, B: Beliefs> Live for MindView<'_, V, B> {
    fn ranked(&self, goal: &str) -> Option<Ranked> {
        let goal = self.rules.goals().get(goal)?;
        self.mind
            .ranking()
            .iter()
            .copied()
            .find(|ranked| ranked.goal == goal)
    }

    fn is_current(&self, goal: &str) -> bool {
        self.mind.goal().is_some() && self.mind.goal() == self.rules.goals().get(goal)
    }

    fn lacks(&self, goal: &str) -> bool {
        self.rules
            .goals()
            .get(goal)
            .is_some_and(|goal| !self.mind.repertoire().goals.contains(goal))
    }

    fn remark(&self, goal: &str) -> Option<String> {
        let ranked = self.ranked(goal)?;
        let suggestion = self.beliefs.suggestion(ranked.goal);
        Some(match ranked.standing {
            Standing::Satisfied => "What it wants holds already.".to_owned(),
            Standing::Inhibited(other) => format!(
                "It is silenced by the goal {}.",
                spaced(&self.rules.goals()[other])
            ),
            Standing::SetAside => {
                "It has failed or found no plan, and will be tried again.".to_owned()
            }
            Standing::NoCandidate => "There is nothing to pursue it for.".to_owned(),
            Standing::Open if suggestion > 0.0 => {
                format!("A suggestion adds {suggestion:.2} to its score.")
            }
            _ => return None,
        })
    }

    fn value(&self, measure: &str, goal: &str) -> Option<f32> {
        let measure = self.rules.vocabulary().measures.get(measure)?;
        Some(
            self.rules
                .read_measure(measure, self.rules.goals().get(goal), self.beliefs),
        )
    }

    fn plan(&self, goal: &str) -> Option<Result<Vec<String>, String>> {
        let study = self
            .mind
            .study(self.rules, self.ranked(goal)?.goal, self.beliefs, self.now);
        let name = |(action, _)| spaced(&self.rules.actions()[action]);
        Some(study.plan.map(|plan| plan.into_iter().map(name).collect()))
    }
}
