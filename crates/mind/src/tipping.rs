//! The values of one measure at which a goal would come first.

use crate::rules::{Persistence, Source};
use crate::{Beliefs, GoalId, MeasureId, Mind, Point, Rules, Sighting, TargetId};

/// How many values of a measure are tried across the span of each curve.
const SAMPLES: usize = 400;
/// Halvings of the gap between two samples, which leave less than a float can tell apart.
const HALVINGS: usize = 24;

/// Beliefs with one measure changed, and with it those of a blackboard's that are worked out from it.
struct Supposing<'a, B>(&'a B, MeasureId, f32, &'a [(MeasureId, Source)]);

impl<B: Beliefs> Beliefs for Supposing<'_, B> {
    fn measure(&self, measure: MeasureId) -> f32 {
        if measure == self.1 { self.2 } else { self.0.measure(measure) }
    }

    fn target(&self, target: TargetId) -> Option<Point> {
        self.0.target(target)
    }

    fn position(&self) -> Point {
        self.0.position()
    }

    fn suggestion(&self, goal: GoalId) -> f32 {
        self.0.suggestion(goal)
    }

    fn liking(&self, goal: GoalId) -> f32 {
        self.0.liking(goal)
    }

    fn measure_for(&self, goal: GoalId, measure: MeasureId) -> f32 {
        match self.3.iter().find(|&&(own, _)| own == measure && own != self.1) {
            Some((_, Source::Formula(formula))) => formula.value(&|read| self.measure_for(goal, read)),
            _ => self.0.measure_supposing(goal, measure, self.1, self.2),
        }
    }

    fn sighting_for(&self, goal: GoalId, target: TargetId) -> Option<Sighting> {
        self.0.sighting_for(goal, target)
    }
}

/// The run of values, nearest to the present one, over which a goal would rank first.
pub(crate) struct Tip {
    pub measure: MeasureId,
    present: f32,
    /// The first round number that wins.
    pub nearest: f32,
    /// A round number that does not win, though all just past it do, as at a step.
    edge: Option<f32>,
    /// The last round number that wins, unless all further ones do.
    pub furthest: Option<f32>,
}

impl Tip {
    /// The change to the measure, as in "rose to 0.5 from 0.2".
    pub fn words(&self) -> String {
        let Self { present, nearest, edge, furthest, .. } = *self;
        let (moved, past) = if nearest > present { ("rose", "above") } else { ("fell", "below") };
        let now = short(present);
        match (furthest, edge) {
            (Some(furthest), _) if furthest == nearest => format!("{moved} from {now} to {nearest}, and no further"),
            (Some(furthest), _) => {
                format!("{moved} from {now} to between {} and {}", nearest.min(furthest), nearest.max(furthest))
            }
            (None, Some(edge)) if short(edge) == now => format!("{moved} {past} {edge}"),
            (None, Some(edge)) => format!("{moved} {past} {edge} from {now}"),
            (None, None) if short(nearest) == now => format!("{moved} to {nearest} from {present:.4}"),
            (None, None) => format!("{moved} to {nearest} from {now}"),
        }
    }
}

pub(crate) fn short(value: f32) -> String {
    // Or a hair below 0 would be written -0.
    let value = if value.abs() < 0.005 { 0.0 } else { value };
    format!("{value:.2}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

impl Mind {
    /// Whether `goal` would rank first at a thought with these beliefs.
    pub(crate) fn would_win<V>(&self, rules: &Rules<V>, goal: GoalId, beliefs: &impl Beliefs, now: f64) -> bool {
        let mut copy = self.clone();
        copy.rank(rules, beliefs, now);
        copy.ranking.first().is_some_and(|best| best.goal == goal && best.score > 0.0)
    }

    /// For a `goal` that does not win as things are.
    pub(crate) fn tip<V>(
        &self,
        rules: &Rules<V>,
        goal: GoalId,
        measure: MeasureId,
        beliefs: &impl Beliefs,
        now: f64,
    ) -> Option<Tip> {
        let supposing = |value| Supposing(beliefs, measure, value, &rules.upkeep.sources);
        let wins = |value: f32| self.would_win(rules, goal, &supposing(value), now);
        let present = beliefs.measure_for(goal, measure);
        let mut values = self.samples(rules, measure);
        values.sort_by(|a, b| (a - present).abs().total_cmp(&(b - present).abs()));
        let first = values.iter().copied().find(|&value| wins(value))?;

        // From here on, the values run from the present one through the first that wins.
        let way = (first - present).signum();
        values.retain(|value| (value - present) * way > 0.0);
        let at = values.iter().position(|&value| value == first)?;
        let start = boundary(first, values[..at].last().copied().unwrap_or(present), &wins);
        let end = values[at..].windows(2).find(|pair| !wins(pair[1])).map(|pair| boundary(pair[0], pair[1], &wins));

        let nearest = round_inward(start, way, &wins);
        let edge = rounded(start, 100.0);
        Some(Tip {
            measure,
            present,
            nearest,
            edge: Some(edge).filter(|&edge| (edge - start).abs() < 1e-4 && !wins(edge)),
            furthest: end.map(|end| round_inward(end, -way, &wins)),
        })
    }

    /// Values of `measure` across all that any of its goals make of it, since a third goal may take over.
    fn samples<V>(&self, rules: &Rules<V>, measure: MeasureId) -> Vec<f32> {
        let mut spans = Vec::new();
        for goal in self.repertoire.goals.iter().map(|goal| rules.goal(goal)) {
            spans.extend(goal.factors.iter().filter(|factor| factor.0 == measure).map(|(_, curve)| curve.span()));
            if let Persistence::Maintain { measure: watched, wake, rest } = goal.persistence
                && watched == measure
            {
                // It wakes only past its threshold.
                spans.push((wake + (wake - rest) / 100.0, rest));
            }
        }
        let across =
            |(low, high): (f32, f32)| (0..=SAMPLES).map(move |step| low + (high - low) * step as f32 / SAMPLES as f32);
        let mut values = Vec::from_iter(spans.into_iter().flat_map(across));
        values.sort_by(f32::total_cmp);
        values.dedup();
        values
    }
}

/// The last value that wins on the way from one that does to one that does not.
fn boundary(mut winning: f32, mut losing: f32, wins: &impl Fn(f32) -> bool) -> f32 {
    for _ in 0..HALVINGS {
        let middle = winning.midpoint(losing);
        *(if wins(middle) { &mut winning } else { &mut losing }) = middle;
    }
    winning
}

fn rounded(value: f32, scale: f32) -> f32 {
    (value * scale).round() / scale + 0.0
}

/// The number with the fewest decimals that wins, at `boundary` or a step from it in the direction `way`.
fn round_inward(boundary: f32, way: f32, wins: &impl Fn(f32) -> bool) -> f32 {
    let tries = [1e2, 1e3, 1e4].map(|scale| [boundary, boundary + way / scale].map(|value| rounded(value, scale)));
    tries.into_iter().flatten().find(|&value| wins(value)).unwrap_or(boundary)
}
