//! Why a mind is not pursuing a goal, in a plain sentence.

use crate::rules::Persistence;
use crate::{Beliefs, Curve, GoalId, MeasureId, Mind, Point, Rules, Sighting, Standing, TargetId};

/// How many values of a measure are tried across the span of its curves.
const SAMPLES: usize = 400;

/// Where a goal stands, and why.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// The sort of reason: `current`, `outscored`, `inhibited`, `set_aside`, `no_plan`, `resting`, `satisfied`,
    /// `no_candidate` or `absent`.
    pub reason: &'static str,
    /// The reason in words.
    pub sentence: String,
    /// The goal that outscores or inhibits it.
    pub rival: Option<GoalId>,
    /// A measure, and the nearest value of it at which the goal would come first.
    pub tip: Option<(MeasureId, f32)>,
    /// When it is next tried.
    pub until: Option<f64>,
}

/// Beliefs with one measure changed.
struct Supposing<'a, B>(&'a B, MeasureId, f32);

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
        if measure == self.1 { self.2 } else { self.0.measure_for(goal, measure) }
    }

    fn sighting_for(&self, goal: GoalId, target: TargetId) -> Option<Sighting> {
        self.0.sighting_for(goal, target)
    }
}

fn short(value: f32) -> String {
    // Or a hair below 0 would be written -0.
    let value = if value.abs() < 0.005 { 0.0 } else { value };
    format!("{value:.2}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

impl Mind {
    /// Why `goal` is, or is not, the one being pursued. It ranks and plans again, on a copy of the mind.
    pub fn why_not<V>(&self, rules: &Rules<V>, goal: GoalId, beliefs: &impl Beliefs, now: f64) -> Answer {
        let name = &rules.goals()[goal];
        let measures = &rules.vocabulary.measures;
        let answer = |reason, sentence: String| Answer { reason, sentence, rival: None, tip: None, until: None };
        let Some(ranked) = self.ranking.iter().find(|ranked| ranked.goal == goal) else {
            return answer("absent", format!("{name} is not among its goals."));
        };
        if self.goal == Some(goal) {
            let next = self.ranking.iter().find(|other| other.goal != goal && other.score > 0.0);
            let lead = next
                .map(|next| format!(", ahead of {} with {:.2}", &rules.goals()[next.goal], next.score))
                .unwrap_or_default();
            return answer("current", format!("{name} is its goal, with a score of {:.2}{lead}.", ranked.score));
        }
        let no_plan = || self.study(rules, goal, beliefs, now).plan.err();
        match (ranked.standing, rules.goal(goal).persistence) {
            (Standing::Inhibited(by), _) => Answer {
                rival: Some(by),
                ..answer("inhibited", format!("{name} is inhibited by {}.", &rules.goals()[by]))
            },
            (Standing::Satisfied, _) => answer("satisfied", format!("What {name} wants already holds.")),
            (Standing::NoCandidate, _) if let Some(target) = rules.goal(goal).for_each => {
                let target = &rules.vocabulary.targets[target];
                answer("no_candidate", format!("{name} is scored for each {target}, and it knows of none."))
            }
            (Standing::Resting, Persistence::Maintain { measure, wake, rest }) => {
                let side = if wake < rest { "below" } else { "above" };
                let value = short(beliefs.measure_for(goal, measure));
                let sentence = format!(
                    "{name} is resting: it wakes when {} is {side} {}, and that is now {value}.",
                    &measures[measure],
                    short(wake)
                );
                Answer { tip: Some((measure, wake)), ..answer("resting", sentence) }
            }
            (Standing::SetAside, _) => {
                let until = self.set_aside_until(goal).map(|until| until.max(now));
                let when = until.unwrap_or(now);
                let found = match no_plan() {
                    Some(why) => {
                        answer("no_plan", format!("{name} has no plan: {why}. It is set aside until {when:.1} s."))
                    }
                    None => answer("set_aside", format!("{name} has failed, and is set aside until {when:.1} s.")),
                };
                Answer { until, ..found }
            }
            _ => {
                let mut found = self.outscored(rules, goal, ranked.score, beliefs, now);
                // A game need not sense the targets of a goal that scores nothing, so a search for it would mislead.
                found.sentence.extend(
                    (ranked.score > 0.0)
                        .then(no_plan)
                        .flatten()
                        .map(|why| format!(" It would have no plan as things are: {why}.")),
                );
                found
            }
        }
    }

    fn outscored<V>(&self, rules: &Rules<V>, goal: GoalId, score: f32, beliefs: &impl Beliefs, now: f64) -> Answer {
        let name = &rules.goals()[goal];
        let measures = &rules.vocabulary.measures;
        let rival = self.ranking.first().filter(|best| best.goal != goal && best.score > 0.0);
        let mut sentence = match rival {
            Some(rival) => {
                format!("{name} is outscored by {}, {score:.2} to {:.2}.", &rules.goals()[rival.goal], rival.score)
            }
            None if score > 0.0 => format!("{name} ranks first, and its plan is still being searched for."),
            None => format!("{name} scores nothing."),
        };
        let both = || [Some(goal), rival.map(|rival| rival.goal)].into_iter().flatten();
        let suspects = both().flat_map(|goal| {
            let waking = match rules.goal(goal).persistence {
                Persistence::Maintain { measure, wake, rest } => Some((measure, (wake.min(rest), wake.max(rest)))),
                _ => None,
            };
            rules.goal(goal).factors.iter().map(|(measure, curve)| (*measure, curve.span())).chain(waking)
        });
        let tip = suspects
            .into_iter()
            .find_map(|(measure, span)| Some((measure, self.tipping_value(rules, goal, measure, span, beliefs, now)?)));
        let parts = self.score_parts(rules, goal, beliefs);
        let zeros: Vec<String> = parts
            .factors
            .iter()
            .filter(|part| part.factor == 0.0)
            .map(|part| format!("{} is {}", &measures[part.measure], short(part.value)))
            .collect();
        sentence += &match tip {
            Some((measure, value)) => {
                let now = beliefs.measure_for(goal, measure);
                let (moved, past) = if value > now { ("rose", "above") } else { ("fell", "below") };
                // A step is still 1 at its edge, to which a value just under it is rounded.
                let is_under_edge = both().flat_map(|goal| &rules.goal(goal).factors).any(|factor| {
                    matches!(*factor, (of, Curve::Step(edge)) if of == measure && value < edge && short(value) == short(edge))
                });
                let name = &measures[measure];
                let value = short(value);
                let now = short(now);
                // At a step, the two can be too near to tell apart.
                if value == now {
                    format!(" It would win if {name} {moved} {past} {now}.")
                } else {
                    let to = if is_under_edge { past } else { "to" };
                    format!(" It would win if {name} {moved} {to} {value} from {now}.")
                }
            }
            None if parts.weight * parts.liking == 0.0 => {
                " Its weight is 0, so only a suggestion can raise it.".to_owned()
            }
            None if zeros.is_empty() => {
                format!(" No one measure would tip it; its weight is {}.", short(parts.weight * parts.liking))
            }
            None => format!(" No one measure would tip it; it gets nothing while {}.", zeros.join(" or ")),
        };
        Answer { reason: "outscored", sentence, rival: rival.map(|rival| rival.goal), tip, until: None }
    }

    /// The value of `measure` nearest to the present one at which `goal` would rank first.
    fn tipping_value<V>(
        &self,
        rules: &Rules<V>,
        goal: GoalId,
        measure: MeasureId,
        (low, high): (f32, f32),
        beliefs: &impl Beliefs,
        now: f64,
    ) -> Option<f32> {
        let present = beliefs.measure_for(goal, measure);
        let mut values: Vec<f32> =
            (0..=SAMPLES).map(|step| low + (high - low) * step as f32 / SAMPLES as f32).collect();
        values.sort_by(|a, b| (a - present).abs().total_cmp(&(b - present).abs()));
        values.into_iter().find(|&value| {
            let mut copy = self.clone();
            copy.rank(rules, &Supposing(beliefs, measure, value), now);
            copy.ranking.first().is_some_and(|best| best.goal == goal && best.score > 0.0)
        })
    }
}
