//! Why a mind has let go of a goal.

use crate::tipping::format_number;
use crate::{Beliefs, GoalId, MeasureId, Mind, Rules, Standing};

/// Why a mind has let go of a goal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum DropReason {
    /// Another goal has the higher of these two scores.
    Outscored(GoalId, [f32; 2]),
    /// The goal's factor for this measure gives 0 at this value.
    ZeroFactor(MeasureId, f32),
    /// The goal has no score of its own, and is no longer suggested.
    Unsuggested,
    /// The goal no longer competes.
    Standing(Standing),
}

impl DropReason {
    /// The reason in words, as in "it is outscored by flee, 0.70 to 3.00".
    pub fn describe<V>(self, rules: &Rules<V>) -> String {
        match self {
            Self::Outscored(rival, [own, other]) => {
                format!(
                    "it is outscored by {}, {own:.2} to {other:.2}",
                    &rules.goals()[rival]
                )
            }
            Self::ZeroFactor(measure, value) => {
                let name = &rules.vocabulary.measures[measure];
                format!(
                    "it scores nothing, since {name} is {}",
                    format_number(value)
                )
            }
            Self::Unsuggested => "it is no longer suggested".to_owned(),
            Self::Standing(Standing::Inhibited(by)) => {
                format!("it is inhibited by {}", &rules.goals()[by])
            }
            Self::Standing(Standing::Resting) => "what it maintains is restored".to_owned(),
            Self::Standing(Standing::Satisfied) => "what it wants holds".to_owned(),
            Self::Standing(Standing::NoCandidate) => "it has no candidate left".to_owned(),
            Self::Standing(Standing::SetAside | Standing::Open) => {
                "it has failed or has no plan, and is set aside".to_owned()
            }
        }
    }
}

impl Mind {
    /// Why `goal` gives way to `next`, by the ranking of this thought.
    pub(crate) fn why_dropped<V>(
        &self,
        rules: &Rules<V>,
        goal: GoalId,
        next: Option<GoalId>,
        beliefs: &impl Beliefs,
    ) -> DropReason {
        let ranked = |goal| self.ranking.iter().find(|ranked| ranked.goal == goal);
        let (score, standing) =
            ranked(goal).map_or((0.0, Standing::SetAside), |own| (own.score, own.standing));
        if standing != Standing::Open {
            return DropReason::Standing(standing);
        }
        if let Some(rival) = next.and_then(ranked).filter(|_| score > 0.0) {
            return DropReason::Outscored(rival.goal, [score, rival.score]);
        }
        let rule = rules.goal(goal);
        let reader = rules.reader(goal, beliefs);
        let factors = rule
            .factors
            .iter()
            .filter(|_| rule.weight * beliefs.liking(goal) > 0.0);
        factors
            .map(|(measure, curve)| (*measure, reader.measure(*measure), curve))
            .find(|(_, value, curve)| curve.at(*value) == 0.0)
            .map_or(DropReason::Unsuggested, |(measure, value, _)| {
                DropReason::ZeroFactor(measure, value)
            })
    }
}
