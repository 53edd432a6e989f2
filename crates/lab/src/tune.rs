//! Tuning: searching for better numbers, and checking the result on other seeds.

use std::num::NonZeroU64;

use ironwill_experiment::Search;
use ironwill_rules::TeamId;
use ironwill_text::Source;
use serde::{Deserialize, Serialize};

use crate::{
    Batch, ComparisonResult, Error, Estimate, Lab, Pair, ParameterRange, RuleChange, Scenario,
    Setup, in_parallel,
};

/// How many pairs each point of a generation plays. All its points get the same seeds.
const PAIRS_PER_POINT: u64 = 8;
/// A score whose interval is wider than this does not count as having hit its target.
const MAX_TARGET_INTERVAL: f64 = 0.2;

/// The settings of a tuning run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TuningPlan {
    /// The numbers to tune.
    pub ranges: Vec<ParameterRange>,
    /// The changes that give the rules to start from.
    pub start: Vec<RuleChange>,
    /// The changes that give the opponent's rules.
    pub opponent: Vec<RuleChange>,
    /// The score to aim for. `None` means to win as often as possible.
    pub target: Option<f64>,
    /// About how many games the search may play.
    pub games: u64,
    /// How many games are played to check the result, and as many for the starting rules.
    pub check_games: u64,
    /// The scenarios for the check. If empty, those of the search are used. The seeds are new
    /// either way.
    pub check_at: Vec<Scenario>,
}

impl TuningPlan {
    /// A plan that starts from the level's rules, and aims to beat them.
    pub fn new(spans: Vec<ParameterRange>, games: u64) -> Self {
        Self {
            ranges: spans,
            start: Vec::new(),
            opponent: Vec::new(),
            target: None,
            games,
            check_games: 1000,
            check_at: Vec::new(),
        }
    }

    /// Returns `setup` with only the seeds that the search may play. If seeds are limited, the last
    /// are kept for the check.
    pub fn search_setup(&self, setup: &Setup) -> Result<Setup, Error> {
        let Some(seeds) = setup.seeds else {
            return Ok(setup.clone());
        };
        let scenarios = if self.check_at.is_empty() {
            &setup.scenarios
        } else {
            &self.check_at
        };
        let for_check = (self.check_games / 2).div_ceil(scenarios.len().max(1) as u64);
        let Some(seeds) = NonZeroU64::new(seeds.get().saturating_sub(for_check)) else {
            let cause = format!(
                "a check of {} games takes {for_check} seeds, which leaves none of the {seeds} to search with",
                self.check_games
            );
            return Err(Error::Request(format!(
                "{cause}; give more seeds, or fewer --check-games"
            )));
        };
        Ok(Setup {
            seeds: Some(seeds),
            ..setup.clone()
        })
    }
}

/// One point that the search has played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The value for each range.
    pub values: Vec<f64>,
    /// The point's score in its few games. `None` if the rules reject this combination of values.
    pub score: Option<f64>,
    #[serde(rename = "merit")]
    fitness: f64,
}

/// Every point that a search has played. Passing it to the same search again resumes that search.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Journal {
    /// The points, in the order in which they were played.
    pub tried: Vec<Evaluation>,
}

/// The result of a tuning run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TuningResult {
    /// Each number's starting value. `None` if it was left at its default.
    pub from: Vec<Option<f64>>,
    /// Each number's tuned value.
    pub to: Vec<f64>,
    /// A rule file that sets the tuned numbers and any that the starting changes set, and nothing
    /// else.
    pub rules: Source,
    /// How the starting rules do on the new seeds.
    pub before: ComparisonResult,
    /// How the tuned rules do on the same seeds.
    pub after: ComparisonResult,
    /// By how much the score has risen.
    pub gain: f64,
    /// The 95% confidence interval of the gain.
    pub gain_interval: [f64; 2],
    /// Whether the gain is significant or, with a target, whether the score's interval is narrow
    /// and contains the target.
    pub has_succeeded: bool,
}

struct Tuner<'a> {
    /// The setup, limited to the seeds of the search.
    setup: Setup,
    plan: &'a TuningPlan,
    are_integers: Vec<bool>,
    /// Each number's starting value, unless it is left at its default.
    from: Vec<Option<f64>>,
}

impl<'a> Tuner<'a> {
    fn new(setup: &Setup, plan: &'a TuningPlan) -> Result<Self, Error> {
        let mut tuner = Self {
            setup: plan.search_setup(setup)?,
            plan,
            are_integers: Vec::new(),
            from: Vec::new(),
        };
        tuner.are_integers = plan
            .ranges
            .iter()
            .map(|range| tuner.is_integer(range))
            .collect::<Result<_, _>>()?;
        // Fail early on a number that one side cannot change alone, since searching it would be
        // useless.
        for end in [
            |range: &ParameterRange| range.low,
            |range: &ParameterRange| range.high,
        ] {
            for range in &plan.ranges {
                let changes = [
                    &plan.start[..],
                    &[RuleChange::number(&range.path, end(range))],
                ]
                .concat();
                setup.trial(&changes, &plan.opponent)?;
            }
        }
        let level = setup
            .levels(&plan.start)?
            .into_iter()
            .next()
            .ok_or_else(|| Error::Request("there is no level; name one".into()))?;
        let written = level.numbers(Some(TeamId::PLAYER));
        let number = |range: &ParameterRange| {
            written
                .iter()
                .find(|(path, _)| path.to_lowercase() == range.path.to_lowercase())
                .map(|(_, value)| *value)
        };
        tuner.from = plan.ranges.iter().map(number).collect();
        Ok(tuner)
    }

    fn search(&self) -> Search {
        Search::new(&self.plan.ranges, &self.from, &self.are_integers)
    }

    /// A rule file that sets each number in `changes` to the last value given for it.
    fn rules(changes: &[RuleChange]) -> Source {
        let mut numbers: Vec<(String, f64)> = Vec::new();
        for (path, value) in changes.iter().filter_map(RuleChange::as_number) {
            numbers.retain(|(other, _)| other.to_lowercase() != path.to_lowercase());
            numbers.push((path.to_owned(), value));
        }
        Source::setting("tuned", &numbers)
    }

    fn changes(&self, values: &[f64]) -> Vec<RuleChange> {
        let numbers = self
            .plan
            .ranges
            .iter()
            .zip(values)
            .map(|(range, &value)| RuleChange::number(&range.path, value));
        self.plan.start.iter().cloned().chain(numbers).collect()
    }

    /// Whether the rules accept only integers for this number. Fails if they reject either end of
    /// the range.
    fn is_integer(&self, range: &ParameterRange) -> Result<bool, Error> {
        let with = |value| {
            self.setup.levels(
                &[
                    &self.plan.start[..],
                    &[RuleChange::number(&range.path, value)],
                ]
                .concat(),
            )
        };
        with(range.low).and(with(range.high))?;
        Ok(with(range.low + (range.high - range.low).min(1.0) / 2.0).is_err())
    }

    fn evaluation(&self, values: Vec<f64>, pairs: &[Pair]) -> Evaluation {
        let mean =
            |read: &dyn Fn(&Pair) -> f64| pairs.iter().map(read).sum::<f64>() / pairs.len() as f64;
        let score = (!pairs.is_empty()).then(|| mean(&Pair::score));
        let fitness = match (score, self.plan.target) {
            (None, _) => f64::MIN,
            (Some(score), Some(target)) => -(score - target).abs(),
            _ if self.setup.figure.is_some() => mean(&|pair| pair.games[0].fitness),
            _ => mean(&|pair| pair.games[0].fitness + pair.games[1].fitness),
        };
        Evaluation {
            values,
            score,
            fitness,
        }
    }
}

impl Lab<'_> {
    /// Searches with CMA-ES. Each point played is added to `journal`, which is passed to `save`
    /// after every generation and at a stop.
    pub fn tune(
        &self,
        setup: &Setup,
        plan: &TuningPlan,
        journal: &mut Journal,
        mut save: impl FnMut(&Journal) -> Result<(), Error>,
    ) -> Result<TuningResult, Error> {
        let tuner = Tuner::new(setup, plan)?;
        let mut search = tuner.search();

        let population = search.population();
        let games_per_generation = 2 * PAIRS_PER_POINT * population as u64;
        let generations = (plan.games / games_per_generation).max(1);
        let left = (generations * games_per_generation)
            .saturating_sub(2 * PAIRS_PER_POINT * journal.tried.len() as u64);
        self.watcher.begin("searching", left);
        for generation in 0..generations {
            let first = generation as usize * population;
            let points = search.ask();
            let known = journal
                .tried
                .iter()
                .skip(first)
                .zip(&points)
                .take_while(|(tried, values)| tried.values == **values)
                .count();
            if known < population {
                journal.tried.truncate(first + known);
                journal
                    .tried
                    .extend(self.evaluate(&tuner, &points[known..], generation)?);
                save(journal)?;
            }
            let tried = journal
                .tried
                .get(first..first + population)
                .ok_or(Error::Stopped)?;
            search.tell(&Vec::from_iter(tried.iter().map(|tried| tried.fitness)));
        }
        let to = search.result();
        let changes = tuner.changes(&to);
        let rules = Tuner::rules(&changes);
        let [before, after] = self.check(&tuner, &changes, generations * PAIRS_PER_POINT)?;
        let gains = after
            .pairs
            .iter()
            .zip(&before.pairs)
            .map(|(after, before)| (1.0 + after.score() - before.score()) / 2.0);
        let gains = Estimate::of(&Vec::from_iter(gains));
        let gain_interval = gains.interval.map(|end| 2.0 * end - 1.0);
        let [low, high] = after.estimate.interval;
        let has_succeeded = plan.target.map_or(gain_interval[0] > 0.0, |target| {
            (low..=high).contains(&target) && high - low < MAX_TARGET_INTERVAL
        });
        Ok(TuningResult {
            from: tuner.from,
            to,
            rules,
            before,
            after,
            gain: 2.0 * gains.score - 1.0,
            gain_interval,
            has_succeeded,
        })
    }

    /// Whether replaying the first generation of this search gives the results that `journal`
    /// holds.
    pub fn reproduces(
        &self,
        setup: &Setup,
        plan: &TuningPlan,
        journal: &Journal,
    ) -> Result<bool, Error> {
        let tuner = Tuner::new(setup, plan)?;
        let mut points = tuner.search().ask();
        points.truncate(journal.tried.len());
        self.watcher.begin(
            "checking the journal",
            2 * PAIRS_PER_POINT * points.len() as u64,
        );
        let tried = self.evaluate(&tuner, &points, 0)?;
        if tried.len() < points.len() {
            Err(Error::Stopped)
        } else {
            Ok(journal.tried.starts_with(&tried))
        }
    }

    /// Plays and scores `points`. After a stop, returns only the points before the first unfinished
    /// one.
    fn evaluate(
        &self,
        tuner: &Tuner,
        points: &[Vec<f64>],
        generation: u64,
    ) -> Result<Vec<Evaluation>, Error> {
        let pairs = generation * PAIRS_PER_POINT..(generation + 1) * PAIRS_PER_POINT;
        let batches = in_parallel(points.len(), self.threads, |index| {
            let trial = tuner
                .setup
                .trial(&tuner.changes(&points[index]), &tuner.plan.opponent)
                .ok()?;
            Some(Batch {
                trial: trial.into(),
                pairs: pairs.clone(),
                observes: false,
            })
        });
        let mut played = self
            .play_until_stopped(&Vec::from_iter(batches.iter().flatten().cloned()))?
            .into_iter();
        let mut evaluations = Vec::new();
        for (values, batch) in points.iter().zip(&batches) {
            let pairs = if batch.is_some() {
                played.next().unwrap_or_default()
            } else {
                Vec::new()
            };
            if batch.is_some() && pairs.len() as u64 != PAIRS_PER_POINT {
                break;
            }
            evaluations.push(tuner.evaluation(values.clone(), &pairs));
        }
        Ok(evaluations)
    }

    /// Plays the starting rules and the tuned rules, on seeds after the `searched` ones.
    fn check(
        &self,
        tuner: &Tuner,
        tuned: &[RuleChange],
        searched: u64,
    ) -> Result<[ComparisonResult; 2], Error> {
        let plan = tuner.plan;
        let mut setup = tuner.setup.clone();
        setup.first_seed = setup
            .first_seed
            .wrapping_add(setup.seeds.take().map_or(searched, NonZeroU64::get));
        if !plan.check_at.is_empty() {
            setup.scenarios = plan.check_at.clone();
        }
        let batch = |changes: &[RuleChange]| {
            let trial = setup.trial(changes, &plan.opponent)?;
            Ok::<_, Error>(Batch {
                trial: trial.into(),
                pairs: 0..plan.check_games / 2,
                observes: false,
            })
        };
        let before = self.play_check("checking the start", plan, batch(&plan.start)?)?;
        let after = self.play_check(
            "checking the result",
            plan,
            Batch {
                observes: self.observes,
                ..batch(tuned)?
            },
        )?;
        Ok([before, after])
    }

    fn play_check(
        &self,
        what: &str,
        plan: &TuningPlan,
        batch: Batch,
    ) -> Result<ComparisonResult, Error> {
        self.watcher.begin(what, plan.check_games);
        let pairs = self.play(std::slice::from_ref(&batch))?.concat();
        Ok(ComparisonResult::of(batch.trial, pairs))
    }
}
