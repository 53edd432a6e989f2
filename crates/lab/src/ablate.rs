//! What each goal and action is worth, and which numbers stand near a cliff.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use ironwill_mind::{Rules, did_you_mean};
use ironwill_sim::{Level, Source, Tag, TeamId};
use serde::Serialize;

use crate::compare::scores;
use crate::{Batch, Change, Comparison, Error, Estimate, Lab, Setup, Trial, Verdict, in_parallel};

/// The share by which a number is moved, and how far the score must then move for that to be a cliff.
const NUDGE: f64 = 0.1;
const SHARP: f64 = 0.15;
/// By how much the rules must score less with something for that to be told of, however few the games.
const NOTABLE: f64 = 0.05;
/// Pairs after which a number whose score has moved by less than that much is given up. Most move nothing at all.
const SIEVES: [(u64, f64); 2] = [(8, 0.1), (32, 0.1)];

/// What to take away.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AblationPlan {
    /// For each goal and action.
    pub games: u64,
    /// Only what lies under one of these paths, such as `squads.goals`. With none, every goal and action.
    pub only: Vec<String>,
    /// Whether the numbers of what is used are tried for cliffs, with any other that `only` names.
    pub finds_cliffs: bool,
}

impl AblationPlan {
    /// Everything, cliffs included.
    pub fn new(games: u64) -> Self {
        Self { games, only: Vec::new(), finds_cliffs: true }
    }

    fn covers(&self, path: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|start| lies_under(path, start))
    }
}

/// What one goal or action is worth.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Worth {
    /// Such as `squads.goals.flank`.
    pub path: String,
    /// How often a side takes it up or begins it in a game.
    pub uses: f64,
    /// The score of the whole rules against the rules without it.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// Whether the rules did better without it, and again on other seeds. Among many, one would by chance.
    pub does_harm: bool,
    /// The score on those other seeds, if the first ones spoke of harm and there were others to play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub again: Option<Estimate>,
}

impl Worth {
    /// Whether the rules did clearly or much better without it, though not so that it is beyond doubt.
    pub fn may_do_harm(&self) -> bool {
        !self.does_harm && (self.estimate.verdict() == Verdict::B || self.estimate.score <= 0.5 - NOTABLE)
    }
}

/// A number whose change by a tenth changes the result sharply.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Cliff {
    /// Its path.
    pub path: String,
    /// What it is.
    pub from: f64,
    /// What it was changed to.
    pub to: f64,
    /// The score of the changed rules against the unchanged, on seeds that did not pick it out.
    #[serde(flatten)]
    pub estimate: Estimate,
}

/// What an ablation has found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ablation {
    /// The whole rules against themselves, from which their habits are known.
    pub baseline: Comparison,
    /// Of all that is used, the most valuable first.
    pub worths: Vec<Worth>,
    /// The paths of what never is.
    pub unused: Vec<String>,
    /// The steepest first.
    pub cliffs: Vec<Cliff>,
    /// How many numbers were tried for one.
    pub numbers_tried: usize,
}

impl Lab<'_> {
    /// Takes each goal and action of units, squads and commanders from one side in turn.
    pub fn ablate(&self, setup: &Setup, plan: &AblationPlan) -> Result<Ablation, Error> {
        let levels = setup.levels(&[])?;
        let parts: BTreeMap<String, Change> = levels.iter().flat_map(parts_of).collect();
        let numbers: BTreeMap<String, f64> =
            levels.iter().flat_map(|level| level.numbers(Some(TeamId::PLAYER))).collect();
        let paths = || parts.keys().chain(numbers.keys());
        if let Some(start) = plan.only.iter().find(|start| !paths().any(|path| lies_under(path, start))) {
            let fix = did_you_mean(
                start,
                ["goals", "actions", "squads", "command"].into_iter().chain(paths().map(String::as_str)),
            );
            return Err(Error::Request(format!("nothing in the rules lies under {start:?}; {fix}")));
        }
        if !plan.finds_cliffs && !parts.keys().any(|path| plan.covers(path)) {
            return Err(Error::Request(
                "no goal or action lies under these paths; name some, or look for cliffs".into(),
            ));
        }
        let trial = Arc::new(setup.trial(&[], &[])?);
        let most = trial.most_pairs();
        let count = most.min(plan.games / 2);
        self.watcher.begin("watching the whole rules", plan.games);
        let pairs = self.play(&[Batch { trial: trial.clone(), pairs: 0..count, observes: true }])?.concat();
        let baseline = Comparison::of(trial, pairs);
        let uses = baseline.habits().uses;
        let (used, unused): (Vec<_>, Vec<_>) =
            parts.iter().filter(|(path, _)| plan.covers(path)).partition(|(path, _)| uses.contains_key(*path));

        let trials = in_parallel(used.len(), self.threads, |index| {
            setup.trial(&[], std::slice::from_ref(used[index].1)).map(Arc::new)
        });
        let trials: Vec<Arc<Trial>> = trials.into_iter().collect::<Result<_, _>>()?;
        let scores = self.scores("taking each away", &trials, 0..count)?;
        let games_played = if setup.figure.is_some() { count } else { 2 * count }.max(1) as f64;
        let mut worths = Vec::new();
        for (((path, _), trial), scores) in used.into_iter().zip(&trials).zip(scores) {
            let estimate = Estimate::of(&scores);
            let is_harm = |estimate: &Estimate| estimate.verdict() == Verdict::B;
            let mut again = None;
            if is_harm(&estimate) && most >= 2 * count {
                again = Some(Estimate::of(
                    &self.scores("making sure of a harm", std::slice::from_ref(trial), count..2 * count)?[0],
                ));
            }
            // With no seeds to spare, each half of those that it has must show it.
            let (first, second) = scores.split_at(scores.len() / 2);
            let in_both_halves = || [first, second].iter().all(|half| is_harm(&Estimate::of(half)));
            let does_harm = is_harm(&estimate) && again.as_ref().map_or_else(in_both_halves, is_harm);
            worths.push(Worth {
                path: path.clone(),
                uses: uses[path] as f64 / games_played,
                estimate,
                does_harm,
                again,
            });
        }
        worths.sort_by(|a, b| b.estimate.score.total_cmp(&a.estimate.score));

        let is_in_play = |path: &str| {
            let is_of_a_part = parts.keys().any(|part| lies_under(path, part));
            uses.keys().any(|part| lies_under(path, part)) || !is_of_a_part && !plan.only.is_empty()
        };
        let is_tried =
            |(path, value): &(String, f64)| plan.finds_cliffs && *value != 0.0 && plan.covers(path) && is_in_play(path);
        let numbers = Vec::from_iter(numbers.into_iter().filter(is_tried));
        Ok(Ablation {
            cliffs: self.cliffs(setup, &numbers, count, most)?,
            numbers_tried: numbers.len(),
            unused: unused.into_iter().map(|(path, _)| path.clone()).collect(),
            baseline,
            worths,
        })
    }

    /// It plays no more than the `most` pairs that the seeds make, and keeps at least half of them for the last round.
    fn cliffs(&self, setup: &Setup, numbers: &[(String, f64)], pairs: u64, most: u64) -> Result<Vec<Cliff>, Error> {
        let nudges = Vec::from_iter(
            numbers.iter().flat_map(|(path, from)| [1.0 - NUDGE, 1.0 + NUDGE].map(|factor| (path, *from, factor))),
        );
        let nudged = |index: usize| {
            let (path, from, factor) = nudges[index];
            let exact = (from * factor * 1e6).round() / 1e6;
            // The rules refuse a fraction where they count, and a number beyond its limits.
            let mut fitting =
                [exact, exact.round()].into_iter().filter(|&to| to != from && (to - exact).abs() <= NUDGE * from.abs());
            fitting.find_map(|to| Some((path, from, to, Arc::new(setup.trial(&[Change::number(path, to)], &[]).ok()?))))
        };
        let mut suspects = Vec::from_iter(in_parallel(nudges.len(), self.threads, nudged).into_iter().flatten());
        let mut first = 0;
        let mut estimates = Vec::new();
        let sieves = SIEVES.into_iter().map(|(count, least)| (count.min(most / 4), least));
        for (count, least) in sieves.filter(|&(count, _)| count > 0).chain([(pairs, SHARP)]) {
            let trials = Vec::from_iter(suspects.iter().map(|suspect| suspect.3.clone()));
            let count = count.min(pairs).min(most - first);
            let found = self.scores("looking for cliffs", &trials, first..first + count)?;
            let found = found.iter().map(|scores| Estimate::of(scores));
            (suspects, estimates) =
                suspects.into_iter().zip(found).filter(|(_, estimate)| (estimate.score - 0.5).abs() >= least).unzip();
            first += count;
        }
        let clear = suspects.into_iter().zip(estimates).filter(|(_, estimate)| estimate.verdict() != Verdict::Unclear);
        let mut cliffs = Vec::from_iter(clear.map(|((path, from, to, _), estimate)| Cliff {
            path: path.clone(),
            from,
            to,
            estimate,
        }));
        cliffs.sort_by(|a, b| (b.estimate.score - 0.5).abs().total_cmp(&(a.estimate.score - 0.5).abs()));
        Ok(cliffs)
    }

    /// The score of each of `pairs`, for each trial.
    fn scores(&self, what: &str, trials: &[Arc<Trial>], pairs: Range<u64>) -> Result<Vec<Vec<f64>>, Error> {
        self.watcher.begin(what, 2 * (pairs.end - pairs.start) * trials.len() as u64);
        let batches = Vec::from_iter(trials.iter().map(|trial| Batch {
            trial: trial.clone(),
            pairs: pairs.clone(),
            observes: false,
        }));
        Ok(self.play(&batches)?.iter().map(scores).collect())
    }
}

fn lies_under(path: &str, start: &str) -> bool {
    let start = start.trim_end_matches('.').to_lowercase();
    path.to_lowercase().strip_prefix(&start).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The path of each goal and action, with the rules that take it away.
fn parts_of(level: &Level) -> Vec<(String, Change)> {
    let rules = level.rules_of(TeamId::PLAYER);
    let mut parts = [
        removals(&rules.mind, None),
        removals(&rules.squads, Some("squads")),
        removals(&rules.command, Some("command")),
    ]
    .concat();
    // No unit can be without these.
    for goal in [Tag::Obeys, Tag::Rests].into_iter().flat_map(|tag| rules.tagged(tag)) {
        parts.retain(|(path, _)| *path != format!("goals.{}", &rules.mind.goals()[*goal]));
    }
    parts
}

/// A goal is made to want what always holds, and an action to need what never does. So no list of goals or actions
/// has to change, and not even a squad's suggestion brings it back.
fn removals<V>(rules: &Rules<V>, section: Option<&str>) -> Vec<(String, Change)> {
    let goals = rules
        .goals()
        .iter()
        .map(|(_, name)| ("goals", name, r#"kind: Achieve, weight: 0, inhibits: [], wants: [Is("taken away")]"#));
    let actions = rules.actions().iter().map(|(_, name)| ("actions", name, r#"needs: [Not("taken away")]"#));
    let removal = |(list, name, fields)| {
        let lists = format!(r#"(facts: [(name: "taken away", is: When([]))], {list}: [(name: {name:?}, {fields})])"#);
        let (path, text) = match section {
            Some(section) => (format!("{section}.{list}.{name}"), format!("({section}: {lists})")),
            None => (format!("{list}.{name}"), lists),
        };
        let change = Change::rules(Source::new(format!("without {path}"), &text));
        (path, change)
    };
    goals.chain(actions).map(removal).collect()
}
