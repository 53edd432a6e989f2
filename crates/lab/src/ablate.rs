//! Ablation: how much each goal and action contributes, and which numbers are near a cliff.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use ironwill_level::Level;
use ironwill_mind::{Rules, did_you_mean};
use ironwill_rules::{Tag, TeamId};
use ironwill_text::Source;
use serde::Serialize;

use crate::compare::scores;
use crate::{
    Batch, ComparisonResult, Error, Estimate, Lab, RuleChange, Setup, Trial, Verdict, in_parallel,
};

/// The fraction by which a number is raised and lowered in the search for cliffs.
const NUDGE_FRACTION: f64 = 0.1;
/// How far the score must move after a nudge for the number to be a cliff.
const CLIFF_THRESHOLD: f64 = 0.15;
/// A goal or action that lowers the score by this much is reported as possibly harmful, however few
/// the games.
const HARM_THRESHOLD: f64 = 0.05;
/// Short rounds that discard numbers early, since most have no effect. Each is a count of pairs,
/// and the change in score that a number needs to pass.
const SCREENING_ROUNDS: [(u64, f64); 2] = [(8, 0.1), (32, 0.1)];

/// The settings of an ablation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AblationPlan {
    /// How many games are played for each goal and action.
    pub games: u64,
    /// Limits the ablation to what lies under these paths, such as `squads.goals`. If empty, every
    /// goal and action is covered.
    pub only: Vec<String>,
    /// Whether to look for cliffs in the numbers of used goals and actions, and in any other number
    /// that `only` names.
    pub finds_cliffs: bool,
}

impl AblationPlan {
    /// A plan that covers every goal and action, and looks for cliffs.
    pub fn new(games: u64) -> Self {
        Self {
            games,
            only: Vec::new(),
            finds_cliffs: true,
        }
    }

    fn covers(&self, path: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|prefix| is_under(path, prefix))
    }

    /// Fails if a path in `only` matches nothing, or if the plan leaves nothing to measure.
    fn check(
        &self,
        parts: &BTreeMap<String, RuleChange>,
        numbers: &BTreeMap<String, f64>,
    ) -> Result<(), Error> {
        let paths = || parts.keys().chain(numbers.keys());
        if let Some(prefix) = self
            .only
            .iter()
            .find(|prefix| !paths().any(|path| is_under(path, prefix)))
        {
            let fix = did_you_mean(
                prefix,
                ["goals", "actions", "squads", "command", "structures"]
                    .into_iter()
                    .chain(paths().map(String::as_str)),
            );
            return Err(Error::Request(format!(
                "nothing in the rules lies under {prefix:?}; {fix}"
            )));
        }
        if !self.finds_cliffs && !parts.keys().any(|path| self.covers(path)) {
            return Err(Error::Request(
                "no goal or action lies under these paths; name some, or look for cliffs".into(),
            ));
        }
        Ok(())
    }
}

/// How much one goal or action contributes to the score.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Contribution {
    /// The path of the goal or action, such as `squads.goals.flank`.
    pub path: String,
    /// How many times per game a side picks the goal or starts the action.
    pub uses: f64,
    /// The score of the full rules against the rules without this goal or action.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// Whether the rules did better without it, and did so again on other seeds. Among many goals
    /// and actions, one would pass a single test by chance.
    pub does_harm: bool,
    /// The score on the other seeds, if the first ones showed harm and there were others to play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub again: Option<Estimate>,
}

impl Contribution {
    /// Whether the rules did clearly or much better without this goal or action, but the harm is
    /// not confirmed.
    pub fn may_do_harm(&self) -> bool {
        !self.does_harm
            && (self.estimate.verdict() == Verdict::B
                || self.estimate.score <= 0.5 - HARM_THRESHOLD)
    }
}

/// A number whose change by a tenth changes the result sharply.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Cliff {
    /// The number's path.
    pub path: String,
    /// The original value.
    pub from: f64,
    /// The changed value.
    pub to: f64,
    /// The score of the changed rules against the unchanged, on other seeds than those that
    /// selected this number.
    #[serde(flatten)]
    pub estimate: Estimate,
}

/// The result of an ablation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AblationResult {
    /// The full rules against themselves, which shows the goals and actions that they use.
    pub baseline: ComparisonResult,
    /// One for each goal and action that is used, the most valuable first.
    pub contributions: Vec<Contribution>,
    /// The paths of the goals and actions that are never used.
    pub unused: Vec<String>,
    /// The cliffs, steepest first.
    pub cliffs: Vec<Cliff>,
    /// How many numbers were tested for a cliff.
    pub numbers_tried: usize,
}

/// A number with a slightly changed value, and the trial that tests the change.
struct Nudge<'a> {
    path: &'a str,
    from: f64,
    to: f64,
    trial: Arc<Trial>,
}

impl<'a> Nudge<'a> {
    /// Returns `None` if the rules accept no value near `from * factor`.
    fn new(setup: &Setup, path: &'a str, from: f64, factor: f64) -> Option<Self> {
        let exact = (from * factor * 1e6).round() / 1e6;
        // The rules reject a fraction where they need an integer, and any number beyond its limits.
        let mut values = [exact, exact.round()]
            .into_iter()
            .filter(|&to| to != from && (to - exact).abs() <= NUDGE_FRACTION * from.abs());
        values.find_map(|to| {
            let trial = setup.trial(&[RuleChange::number(path, to)], &[]).ok()?;
            Some(Self {
                path,
                from,
                to,
                trial: Arc::new(trial),
            })
        })
    }
}

impl Lab<'_> {
    /// Removes each goal and action of units, squads and commanders from one side in turn, and
    /// measures the effect.
    pub fn ablate(&self, setup: &Setup, plan: &AblationPlan) -> Result<AblationResult, Error> {
        let levels = setup.levels(&[])?;
        let parts: BTreeMap<String, RuleChange> = levels.iter().flat_map(parts_of).collect();
        let numbers: BTreeMap<String, f64> = levels
            .iter()
            .flat_map(|level| level.numbers(Some(TeamId::PLAYER)))
            .collect();
        plan.check(&parts, &numbers)?;
        let trial = Arc::new(setup.trial(&[], &[])?);
        let max_pairs = trial.max_pairs();
        let count = max_pairs.min(plan.games / 2);
        self.watcher.begin("watching the whole rules", plan.games);
        let pairs = self
            .play(&[Batch {
                trial: trial.clone(),
                pairs: 0..count,
                observes: true,
            }])?
            .concat();
        let baseline = ComparisonResult::of(trial, pairs);
        let uses = baseline.habits().uses;
        let (used, unused): (Vec<_>, Vec<_>) = parts
            .iter()
            .filter(|(path, _)| plan.covers(path))
            .partition(|(path, _)| uses.contains_key(*path));

        let trials = in_parallel(used.len(), self.threads, |index| {
            setup
                .trial(&[], std::slice::from_ref(used[index].1))
                .map(Arc::new)
        });
        let trials: Vec<Arc<Trial>> = trials.into_iter().collect::<Result<_, _>>()?;
        let scores = self.scores("taking each away", &trials, 0..count)?;
        let games_played = if setup.figure.is_some() {
            count
        } else {
            2 * count
        }
        .max(1) as f64;
        let mut contributions = Vec::new();
        for (((path, _), trial), scores) in used.into_iter().zip(&trials).zip(scores) {
            let estimate = Estimate::of(&scores);
            let is_harm = |estimate: &Estimate| estimate.verdict() == Verdict::B;
            let mut again = None;
            if is_harm(&estimate) && max_pairs >= 2 * count {
                again = Some(Estimate::of(
                    &self.scores(
                        "making sure of a harm",
                        std::slice::from_ref(trial),
                        count..2 * count,
                    )?[0],
                ));
            }
            // If there are no spare seeds, each half of the played seeds must show the harm.
            let (first, second) = scores.split_at(scores.len() / 2);
            let in_both_halves = || {
                [first, second]
                    .iter()
                    .all(|half| is_harm(&Estimate::of(half)))
            };
            let does_harm =
                is_harm(&estimate) && again.as_ref().map_or_else(in_both_halves, is_harm);
            contributions.push(Contribution {
                path: path.clone(),
                uses: uses[path] as f64 / games_played,
                estimate,
                does_harm,
                again,
            });
        }
        contributions.sort_by(|a, b| b.estimate.score.total_cmp(&a.estimate.score));

        let is_in_play = |path: &str| {
            let is_of_a_part = parts.keys().any(|part| is_under(path, part));
            uses.keys().any(|part| is_under(path, part)) || !is_of_a_part && !plan.only.is_empty()
        };
        let is_tried = |(path, value): &(String, f64)| {
            plan.finds_cliffs && *value != 0.0 && plan.covers(path) && is_in_play(path)
        };
        let numbers = Vec::from_iter(numbers.into_iter().filter(is_tried));
        Ok(AblationResult {
            cliffs: self.cliffs(setup, &numbers, count, max_pairs)?,
            numbers_tried: numbers.len(),
            unused: unused.into_iter().map(|(path, _)| path.clone()).collect(),
            baseline,
            contributions,
        })
    }

    /// Plays at most `max_pairs`, which is all that the seeds allow, and keeps at least half of
    /// them for the last round.
    fn cliffs(
        &self,
        setup: &Setup,
        numbers: &[(String, f64)],
        pairs: u64,
        max_pairs: u64,
    ) -> Result<Vec<Cliff>, Error> {
        let factors = Vec::from_iter(numbers.iter().flat_map(|(path, from)| {
            [1.0 - NUDGE_FRACTION, 1.0 + NUDGE_FRACTION].map(|factor| (path, *from, factor))
        }));
        let nudges = in_parallel(factors.len(), self.threads, |index| {
            let (path, from, factor) = factors[index];
            Nudge::new(setup, path, from, factor)
        });
        let mut candidates = Vec::from_iter(nudges.into_iter().flatten());
        let mut first = 0;
        let mut estimates = Vec::new();
        let rounds = SCREENING_ROUNDS
            .into_iter()
            .map(|(count, min_change)| (count.min(max_pairs / 4), min_change));
        for (count, min_change) in rounds
            .filter(|&(count, _)| count > 0)
            .chain([(pairs, CLIFF_THRESHOLD)])
        {
            let trials = Vec::from_iter(candidates.iter().map(|nudge| nudge.trial.clone()));
            let count = count.min(pairs).min(max_pairs - first);
            let found = self.scores("looking for cliffs", &trials, first..first + count)?;
            let found = found.iter().map(|scores| Estimate::of(scores));
            (candidates, estimates) = candidates
                .into_iter()
                .zip(found)
                .filter(|(_, estimate)| (estimate.score - 0.5).abs() >= min_change)
                .unzip();
            first += count;
        }
        let clear = candidates
            .into_iter()
            .zip(estimates)
            .filter(|(_, estimate)| estimate.verdict() != Verdict::Unclear);
        let mut cliffs =
            Vec::from_iter(clear.map(|(Nudge { path, from, to, .. }, estimate)| Cliff {
                path: path.to_owned(),
                from,
                to,
                estimate,
            }));
        cliffs.sort_by(|a, b| {
            (b.estimate.score - 0.5)
                .abs()
                .total_cmp(&(a.estimate.score - 0.5).abs())
        });
        Ok(cliffs)
    }

    /// The score of each of `pairs`, for each trial.
    fn scores(
        &self,
        what: &str,
        trials: &[Arc<Trial>],
        pairs: Range<u64>,
    ) -> Result<Vec<Vec<f64>>, Error> {
        self.watcher
            .begin(what, 2 * (pairs.end - pairs.start) * trials.len() as u64);
        let batches = Vec::from_iter(trials.iter().map(|trial| Batch {
            trial: trial.clone(),
            pairs: pairs.clone(),
            observes: false,
        }));
        Ok(self.play(&batches)?.iter().map(scores).collect())
    }
}

fn is_under(path: &str, prefix: &str) -> bool {
    let prefix = prefix.trim_end_matches('.').to_lowercase();
    path.to_lowercase()
        .strip_prefix(&prefix)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The path of each goal and action, with the change that disables it.
fn parts_of(level: &Level) -> Vec<(String, RuleChange)> {
    let rules = level.rules_of(TeamId::PLAYER);
    let mut parts = [
        removals(&rules.mind, None),
        removals(&rules.squads, Some("squads")),
        removals(&rules.command, Some("command")),
        removals(&rules.structures, Some("structures")),
    ]
    .concat();
    // Every unit needs these goals.
    for goal in [Tag::Obeys, Tag::Rests]
        .into_iter()
        .flat_map(|tag| rules.tagged(tag))
    {
        parts.retain(|(path, _)| *path != format!("goals.{}", &rules.mind.goals()[*goal]));
    }
    parts
}

/// Disables a goal by making it want a fact that always holds, and an action by making it need that
/// fact to be false. So no list of goals or actions has to change, and not even a squad's
/// suggestion can bring one back.
fn removals<V>(rules: &Rules<V>, section: Option<&str>) -> Vec<(String, RuleChange)> {
    let goals = rules.goals().iter().map(|(_, name)| {
        (
            "goals",
            name,
            r#"kind: Achieve, weight: 0, inhibits: [], wants: [Is("taken away")]"#,
        )
    });
    let actions = rules
        .actions()
        .iter()
        .map(|(_, name)| ("actions", name, r#"needs: [Not("taken away")]"#));
    goals
        .chain(actions)
        .map(|(list, name, fields)| removal(section, list, name, fields))
        .collect()
}

/// The path of the entry `name` in `list`, and a rule file that gives the entry these `fields`.
fn removal(section: Option<&str>, list: &str, name: &str, fields: &str) -> (String, RuleChange) {
    let lists = format!(
        r#"(facts: [(name: "taken away", is: When([]))], {list}: [(name: {name:?}, {fields})])"#
    );
    let (path, text) = match section {
        Some(section) => (
            format!("{section}.{list}.{name}"),
            format!("({section}: {lists})"),
        ),
        None => (format!("{list}.{name}"), lists),
    };
    let change = RuleChange::rules(Source::new(format!("without {path}"), &text));
    (path, change)
}
