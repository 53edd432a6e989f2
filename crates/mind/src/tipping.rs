//! The values of one measure at which a goal would come first.

use crate::beliefs::Reader;
use crate::rules::Persistence;
use crate::{Beliefs, GoalId, MeasureId, Mind, Rules, Sighting, TargetId, Vocabulary};

/// How many values of a measure are tried across the span of each curve.
const SAMPLES: usize = 400;
/// Bisections of the gap between two samples. This many leave less than a float can tell apart.
const BISECTIONS: usize = 24;

/// Beliefs in which one measure has another value, and the derived measures follow it.
struct HypotheticalBeliefs<'a, B> {
    actual: &'a B,
    changed: MeasureId,
    value: f32,
    vocabulary: &'a Vocabulary,
}

impl<B: Beliefs> Beliefs for HypotheticalBeliefs<'_, B> {
    fn measure(&self, measure: MeasureId) -> f32 {
        if measure == self.changed {
            self.value
        } else {
            self.actual.measure(measure)
        }
    }

    fn target(&self, target: TargetId) -> Option<Sighting> {
        self.actual.target(target)
    }

    fn position(&self) -> [f32; 3] {
        self.actual.position()
    }

    fn suggestion(&self, goal: GoalId) -> f32 {
        self.actual.suggestion(goal)
    }

    fn liking(&self, goal: GoalId) -> f32 {
        self.actual.liking(goal)
    }

    fn measure_for(&self, goal: GoalId, measure: MeasureId) -> f32 {
        self.actual
            .measure_supposing(goal, measure, self.changed, self.value)
    }

    fn derived_measure(&self, goal: Option<GoalId>, measure: MeasureId) -> Option<f32> {
        if measure == self.changed {
            return Some(self.value);
        }
        // The game's own measures may depend on the changed one too, so only a value that the
        // formula would not give, such as a debugger's, is kept.
        let kept = self.actual.derived_measure(goal, measure)?;
        let reader = Reader {
            vocabulary: self.vocabulary,
            beliefs: self.actual,
            goal,
        };
        (kept
            != self
                .vocabulary
                .formula(measure)?
                .value(&|input| reader.measure(input)))
        .then_some(kept)
    }

    fn target_for(&self, goal: GoalId, target: TargetId) -> Option<Sighting> {
        self.actual.target_for(goal, target)
    }
}

/// The range of a measure's values, nearest to the current one, over which a goal would rank first.
pub(crate) struct TippingPoint {
    pub measure: MeasureId,
    present: f32,
    /// The first round number that wins.
    pub nearest: f32,
    /// A round number that does not win, though all just past it do, as at a step.
    edge: Option<f32>,
    /// The last round number that wins, unless all further ones do.
    pub furthest: Option<f32>,
}

impl TippingPoint {
    /// The change to a comparison, which is only ever 1 or 0.
    pub fn describe_as_truth(&self) -> String {
        match (self.furthest, self.present) {
            (None, 0.0) if (0.0..=1.0).contains(&self.nearest) => "were true".to_owned(),
            (None, 1.0) if (0.0..=1.0).contains(&self.nearest) => "were false".to_owned(),
            _ => self.describe(),
        }
    }

    /// The change to the measure, as in "rose to 0.5 from 0.2".
    pub fn describe(&self) -> String {
        let Self {
            present,
            nearest,
            edge,
            furthest,
            ..
        } = *self;
        let (moved, past) = if nearest > present {
            ("rose", "above")
        } else {
            ("fell", "below")
        };
        let now = format_number(present);
        match (furthest, edge) {
            (Some(furthest), _) if furthest == nearest => {
                format!("{moved} from {now} to {nearest}, and no further")
            }
            (Some(furthest), _) => {
                format!(
                    "{moved} from {now} to between {} and {}",
                    nearest.min(furthest),
                    nearest.max(furthest)
                )
            }
            (None, Some(edge)) if format_number(edge) == now => format!("{moved} {past} {edge}"),
            (None, Some(edge)) => format!("{moved} {past} {edge} from {now}"),
            (None, None) if format_number(nearest) == now => {
                format!("{moved} to {nearest} from {present:.4}")
            }
            (None, None) => format!("{moved} to {nearest} from {now}"),
        }
    }
}

pub(crate) fn format_number(value: f32) -> String {
    // Otherwise a tiny negative value would be written as -0.
    let value = if value.abs() < 0.005 { 0.0 } else { value };
    format!("{value:.2}")
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}

impl Mind {
    /// Whether `goal` would rank first at a thought with these beliefs.
    pub(crate) fn would_win<V>(
        &self,
        rules: &Rules<V>,
        goal: GoalId,
        beliefs: &impl Beliefs,
        now: f64,
    ) -> bool {
        let mut copy = self.clone();
        copy.rank(rules, beliefs, now);
        copy.ranking
            .first()
            .is_some_and(|best| best.goal == goal && best.score > 0.0)
    }

    /// Where `measure` would make `goal` win. The goal must not be winning already.
    pub(crate) fn tip<V>(
        &self,
        rules: &Rules<V>,
        goal: GoalId,
        measure: MeasureId,
        beliefs: &impl Beliefs,
        now: f64,
    ) -> Option<TippingPoint> {
        let supposing = |value| HypotheticalBeliefs {
            actual: beliefs,
            changed: measure,
            value,
            vocabulary: &rules.vocabulary,
        };
        let wins = |value: f32| self.would_win(rules, goal, &supposing(value), now);
        // A rival with `for_each` reads the measure of its own candidate.
        let mut goals = [goal]
            .into_iter()
            .chain(self.ranking.iter().map(|ranked| ranked.goal));
        let reader = goals.find(|&own| {
            rules
                .goal(own)
                .scoring_measures()
                .any(|read| read == measure)
        });
        let present = rules.read_measure(measure, reader.or(Some(goal)), beliefs);
        let mut values = self.samples(rules, measure);
        values.sort_by(|a, b| (a - present).abs().total_cmp(&(b - present).abs()));
        let first = values.iter().copied().find(|&value| wins(value))?;

        // From here on, the values run from the present one through the first that wins.
        let direction = (first - present).signum();
        values.retain(|value| (value - present) * direction > 0.0);
        let at = values.iter().position(|&value| value == first)?;
        let start = boundary(
            first,
            values[..at].last().copied().unwrap_or(present),
            &wins,
        );
        let end = values[at..]
            .windows(2)
            .find(|pair| !wins(pair[1]))
            .map(|pair| boundary(pair[0], pair[1], &wins));

        let nearest = round_inward(start, direction, &wins);
        let edge = rounded(start, 100.0);
        Some(TippingPoint {
            measure,
            present,
            nearest,
            edge: Some(edge).filter(|&edge| (edge - start).abs() < 1e-4 && !wins(edge)),
            furthest: end.map(|end| round_inward(end, -direction, &wins)),
        })
    }

    /// Values of `measure` across the curves and thresholds of all the mind's goals, since a third
    /// goal may take over.
    fn samples<V>(&self, rules: &Rules<V>, measure: MeasureId) -> Vec<f32> {
        let mut spans = Vec::new();
        for goal in self.repertoire.goals.iter().map(|goal| rules.goal(goal)) {
            spans.extend(
                goal.factors
                    .iter()
                    .filter(|factor| factor.0 == measure)
                    .map(|(_, curve)| curve.span()),
            );
            if let Persistence::Maintain {
                measure: watched,
                wake,
                rest,
            } = goal.persistence
                && watched == measure
            {
                // The goal wakes only past its threshold, so the span starts a little beyond that.
                spans.push((wake + (wake - rest) / 100.0, rest));
            }
        }
        let across = |(low, high): (f32, f32)| {
            (0..=SAMPLES).map(move |step| low + (high - low) * step as f32 / SAMPLES as f32)
        };
        let mut values = Vec::from_iter(spans.into_iter().flat_map(across));
        values.sort_by(f32::total_cmp);
        values.dedup();
        values
    }
}

/// Bisects to the last winning value between `winning` and `losing`.
fn boundary(mut winning: f32, mut losing: f32, wins: &impl Fn(f32) -> bool) -> f32 {
    for _ in 0..BISECTIONS {
        let middle = winning.midpoint(losing);
        *(if wins(middle) {
            &mut winning
        } else {
            &mut losing
        }) = middle;
    }
    winning
}

fn rounded(value: f32, scale: f32) -> f32 {
    (value * scale).round() / scale + 0.0
}

/// The number with the fewest decimals that wins, at `boundary` or one step from it in `direction`.
fn round_inward(boundary: f32, direction: f32, wins: &impl Fn(f32) -> bool) -> f32 {
    let tries = [1e2, 1e3, 1e4]
        .map(|scale| [boundary, boundary + direction / scale].map(|value| rounded(value, scale)));
    tries
        .into_iter()
        .flatten()
        .find(|&value| wins(value))
        .unwrap_or(boundary)
}
