//! Why a mind is not pursuing a goal, in a plain sentence.

use crate::formula::Formula;
use crate::rules::Persistence;
use crate::tipping::format_number;
use crate::{Beliefs, GoalId, MeasureId, Mind, Rules, Standing, TargetId};

/// Where a goal stands, and why.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// The sort of reason: `current`, `outscored`, `inhibited`, `set_aside`, `no_plan`, `resting`,
    /// `satisfied`, `no_candidate` or `absent`.
    pub reason: &'static str,
    /// The reason in words.
    pub sentence: String,
    /// The goal that outscores or inhibits the one asked about.
    pub rival: Option<GoalId>,
    /// A measure, and the nearest value of it at which the goal would come first.
    pub tip: Option<(MeasureId, f32)>,
    /// The furthest such value, if the goal would lose again beyond it.
    pub tip_until: Option<f32>,
    /// When the goal is next tried.
    pub until: Option<f64>,
}

impl Answer {
    fn new(reason: &'static str, sentence: String) -> Self {
        Self {
            reason,
            sentence,
            rival: None,
            tip: None,
            tip_until: None,
            until: None,
        }
    }
}

impl Mind {
    /// Why `goal` is, or is not, the one being pursued. This ranks and plans again, on a copy of
    /// the mind.
    pub fn why_not<V>(
        &self,
        rules: &Rules<V>,
        goal: GoalId,
        beliefs: &impl Beliefs,
        now: f64,
    ) -> Answer {
        let mut answer = self.standing_of(rules, goal, beliefs, now);
        if matches!(answer.reason, "current" | "outscored") {
            answer
                .sentence
                .extend(describe_suggestion(rules, goal, beliefs));
            answer.sentence.extend(
                answer
                    .rival
                    .and_then(|rival| describe_suggestion(rules, rival, beliefs)),
            );
            answer
                .sentence
                .extend(describe_candidate(self, rules, goal, beliefs));
        }
        answer
    }

    /// The target that `goal` is about: that of its `for_each`, or else one that its plan aims at,
    /// and best one that a query has found.
    pub(crate) fn chosen_target<V>(&self, rules: &Rules<V>, goal: GoalId) -> Option<TargetId> {
        let plan = self.plan.iter().filter(|_| self.goal == Some(goal));
        let mut aims = plan.filter_map(|&action| rules.action(action).target);
        let found = aims
            .clone()
            .find(|&target| rules.board_rules.found(target).is_some());
        rules.goal(goal).for_each.or(found).or_else(|| aims.next())
    }

    fn standing_of<V>(
        &self,
        rules: &Rules<V>,
        goal: GoalId,
        beliefs: &impl Beliefs,
        now: f64,
    ) -> Answer {
        let name = &rules.goals()[goal];
        let measures = &rules.vocabulary.measures;
        let Some(ranked) = self.ranking.iter().find(|ranked| ranked.goal == goal) else {
            return Answer::new("absent", format!("{name} is not among its goals."));
        };
        if self.goal == Some(goal) {
            let next = self
                .ranking
                .iter()
                .find(|other| other.goal != goal && other.score > 0.0);
            let lead = next
                .map(|next| {
                    format!(
                        ", ahead of {} with {:.2}",
                        &rules.goals()[next.goal],
                        next.score
                    )
                })
                .unwrap_or_default();
            return Answer::new(
                "current",
                format!(
                    "{name} is its goal, with a score of {:.2}{lead}.",
                    ranked.score
                ),
            );
        }
        let no_plan = || self.study(rules, goal, beliefs, now).plan.err();
        match (ranked.standing, rules.goal(goal).persistence) {
            (Standing::Inhibited(by), _) => Answer {
                rival: Some(by),
                ..Answer::new(
                    "inhibited",
                    format!("{name} is inhibited by {}.", &rules.goals()[by]),
                )
            },
            (Standing::Satisfied, _) => {
                Answer::new("satisfied", format!("What {name} wants already holds."))
            }
            (Standing::NoCandidate, _) if let Some(target) = rules.goal(goal).for_each => {
                let target = &rules.vocabulary.targets[target];
                Answer::new(
                    "no_candidate",
                    format!("{name} is scored for each {target}, and it knows of none."),
                )
            }
            (
                Standing::Resting,
                Persistence::Maintain {
                    measure,
                    wake,
                    rest,
                },
            ) => {
                let side = if wake < rest { "below" } else { "above" };
                let value = format_number(rules.read_measure(measure, Some(goal), beliefs));
                let sentence = format!(
                    "{name} is resting: it wakes when {} is {side} {}, and that is now {value}.",
                    &measures[measure],
                    format_number(wake)
                );
                Answer {
                    tip: Some((measure, wake)),
                    ..Answer::new("resting", sentence)
                }
            }
            (Standing::SetAside, _) => {
                let until = self.set_aside_until(goal).map(|until| until.max(now));
                let when = until.unwrap_or(now);
                let found = match no_plan() {
                    Some(why) => Answer::new(
                        "no_plan",
                        format!("{name} has no plan: {why}. It is set aside until {when:.1} s."),
                    ),
                    None => Answer::new(
                        "set_aside",
                        format!("{name} has failed, and is set aside until {when:.1} s."),
                    ),
                };
                Answer { until, ..found }
            }
            _ => {
                let mut found = self.outscored(rules, goal, ranked.score, beliefs, now);
                // A game need not sense the targets of a goal that scores nothing, so a search for
                // it would mislead.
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

    fn outscored<V>(
        &self,
        rules: &Rules<V>,
        goal: GoalId,
        score: f32,
        beliefs: &impl Beliefs,
        now: f64,
    ) -> Answer {
        let name = &rules.goals()[goal];
        let measures = &rules.vocabulary.measures;
        let rival = self
            .ranking
            .first()
            .filter(|best| best.goal != goal && best.score > 0.0);
        let sentence = match rival {
            Some(rival) => {
                format!(
                    "{name} is outscored by {}, {score:.2} to {:.2}.",
                    &rules.goals()[rival.goal],
                    rival.score
                )
            }
            None if score > 0.0 => {
                format!("{name} ranks first, and its plan is still being searched for.")
            }
            None => format!("{name} scores nothing."),
        };
        let mut answer = Answer {
            rival: rival.map(|rival| rival.goal),
            ..Answer::new("outscored", sentence)
        };
        if self.would_win(rules, goal, beliefs, now) {
            if rival.is_some() || score == 0.0 {
                answer.sentence +=
                    " Things have changed since its last thought, and it would now come first.";
            }
            return answer;
        }

        let goals = [Some(goal), answer.rival].into_iter().flatten();
        let mut measures_to_try = goals.flat_map(|goal| rules.goal(goal).scoring_measures());
        match measures_to_try.find_map(|measure| self.tip(rules, goal, measure, beliefs, now)) {
            Some(tip) => {
                let formula = rules.vocabulary().formula(tip.measure);
                let change = match formula.is_some_and(Formula::is_true_or_false) {
                    true => tip.describe_as_truth(),
                    false => tip.describe(),
                };
                answer.sentence +=
                    &format!(" It would win if {} {change}.", &measures[tip.measure]);
                answer.tip = Some((tip.measure, tip.nearest));
                answer.tip_until = tip.furthest;
            }
            None => answer.sentence += &self.why_nothing_tips_it(rules, goal, beliefs),
        }
        answer
    }

    fn why_nothing_tips_it<V>(
        &self,
        rules: &Rules<V>,
        goal: GoalId,
        beliefs: &impl Beliefs,
    ) -> String {
        let measures = &rules.vocabulary.measures;
        let parts = self.score_parts(rules, goal, beliefs);
        let zeros = parts.factors.iter().filter(|part| part.factor == 0.0);
        let zeros = Vec::from_iter(zeros.map(|part| {
            format!(
                "{} is {}",
                &measures[part.measure],
                format_number(part.value)
            )
        }));
        if parts.weight == 0.0 {
            " Its weight is 0, so none of its factors can raise it.".to_owned()
        } else if parts.liking == 0.0 {
            " Its personality multiplies its weight by 0, so none of its factors can raise it."
                .to_owned()
        } else if zeros.is_empty() {
            format!(
                " No one measure would tip it; its weight is {}.",
                format_number(parts.weight * parts.liking)
            )
        } else {
            format!(
                " No one measure would tip it; it gets nothing while {}.",
                zeros.join(" or ")
            )
        }
    }
}

fn describe_suggestion<V>(
    rules: &Rules<V>,
    goal: GoalId,
    beliefs: &impl Beliefs,
) -> Option<String> {
    let suggestion = Some(beliefs.suggestion(goal)).filter(|&score| score != 0.0)?;
    let (verb, object) = if suggestion > 0.0 {
        ("adds", "to")
    } else {
        ("takes", "from")
    };
    Some(format!(
        " A suggestion {verb} {} {object} the score of {}.",
        format_number(suggestion.abs()),
        &rules.goals()[goal]
    ))
}

/// Names the candidate that `goal` has chosen. A target that the rules have not chosen is worth a
/// sentence only if the game has a name for it.
fn describe_candidate<V>(
    mind: &Mind,
    rules: &Rules<V>,
    goal: GoalId,
    beliefs: &impl Beliefs,
) -> Option<String> {
    let target = mind.chosen_target(rules, goal)?;
    let sighting = beliefs.target_for(goal, target)?;
    let is_best = rules.goal(goal).for_each.is_some() || rules.board_rules.found(target).is_some();
    let name = beliefs
        .name_of_target(goal, target)
        .or_else(|| is_best.then(|| sighting.told_by_place()))?;
    let best = if is_best { "best " } else { "" };
    let target = &rules.vocabulary.targets[target];
    Some(format!(" Its {best}{target} is {name}."))
}
