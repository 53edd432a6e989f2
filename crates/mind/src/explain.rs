//! Explanations, made on request by running the scoring code again.

use crate::{Beliefs, Curve, GoalId, MeasureId, Mind, Rules};

/// One factor of a score.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FactorScore<'a> {
    /// What is measured.
    pub measure: MeasureId,
    /// The measure's current value.
    pub value: f32,
    /// The curve that the value goes through.
    pub curve: &'a Curve,
    /// What the curve gives.
    pub factor: f32,
}

/// What a score is made of:
/// `max(weight × liking × factors + suggestion, floor) × (1 + commitment)`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoreParts<'a> {
    /// The goal's weight.
    pub weight: f32,
    /// What the character's personality multiplies the weight by.
    pub liking: f32,
    /// The goal's factors.
    pub factors: Vec<FactorScore<'a>>,
    /// What somebody else's suggestion adds.
    pub suggestion: f32,
    /// The goal's score when it was taken up, during its `holds_for`; otherwise 0.
    pub floor: f32,
    /// The share by which the score rises because this is the current goal.
    pub commitment: f32,
}

impl ScoreParts<'_> {
    /// The weight times the liking and the factors.
    pub fn own(&self) -> f32 {
        self.factors
            .iter()
            .fold(self.weight * self.liking, |score, factor| {
                score * factor.factor
            })
    }

    /// The goal's score when its standing is [`Open`](crate::Standing::Open).
    pub fn total(&self) -> f32 {
        (self.own() + self.suggestion).max(self.floor) * (1.0 + self.commitment)
    }
}

impl Mind {
    /// The parts of the score of `goal`.
    pub fn score_parts<'a, V>(
        &self,
        rules: &'a Rules<V>,
        goal: GoalId,
        beliefs: &impl Beliefs,
    ) -> ScoreParts<'a> {
        let rule = rules.goal(goal);
        let factor = |(measure, curve): &'a (MeasureId, Curve)| {
            let value = rules.read_measure(*measure, Some(goal), beliefs);
            FactorScore {
                measure: *measure,
                value,
                curve,
                factor: curve.at(value),
            }
        };
        ScoreParts {
            weight: rule.weight,
            liking: beliefs.liking(goal),
            factors: rule.factors.iter().map(factor).collect(),
            suggestion: beliefs.suggestion(goal),
            floor: self.floor(goal),
            commitment: self.commitment(rules, goal),
        }
    }
}
