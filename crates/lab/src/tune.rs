//! Searching for better numbers, and finding out on other seeds whether they are.

use std::num::NonZeroU64;
use std::sync::Arc;

use ironwill_sim::{Source, TeamId};
use serde::{Deserialize, Serialize};

use crate::search::CmaEs;
use crate::{Batch, Change, Comparison, Error, Estimate, Lab, Pair, Scenario, Setup, in_parallel};

/// Each point of a generation is played on the same so many seeds.
const PAIRS_A_POINT: u64 = 8;
/// The result is the mean of where the search stood in this last share of its generations, which evens out its wandering.
const SETTLED_SHARE: f64 = 0.25;

/// A score whose interval is wider than this has not been shown to be at its target.
const WIDEST_HIT: f64 = 0.2;

/// A number to search, and between what.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Span {
    /// Its path.
    pub path: String,
    /// The least.
    pub low: f64,
    /// The most.
    pub high: f64,
}

impl Span {
    /// `low` must be below `high`.
    pub fn new(path: &str, low: f64, high: f64) -> Self {
        Self { path: path.to_owned(), low, high }
    }

    /// The number that lies this share of the way along it, to a few hundredths of its length.
    fn at(&self, share: f64, is_whole: bool) -> f64 {
        let digits = if is_whole { 0.0 } else { (2.0 - libm::log10(self.high - self.low).floor()).max(0.0) };
        let scale = libm::pow(10.0, digits);
        (((self.low + share * (self.high - self.low)) * scale).round() / scale).clamp(self.low, self.high)
    }
}

/// What to tune, and for what.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TuningPlan {
    /// The numbers.
    pub spans: Vec<Span>,
    /// The rules that it starts from.
    pub start: Vec<Change>,
    /// The rules that it plays against.
    pub opponent: Vec<Change>,
    /// The score to come near to, if it is not to win as often as it can.
    pub target: Option<f64>,
    /// About how many games the search may play.
    pub games: u64,
    /// How many games the result is checked in, and the start too.
    pub check_games: u64,
    /// Where, if not where it searched. The seeds are new either way.
    pub check_at: Vec<Scenario>,
}

impl TuningPlan {
    /// To win against the level's rules, starting from them.
    pub fn new(spans: Vec<Span>, games: u64) -> Self {
        Self {
            spans,
            start: Vec::new(),
            opponent: Vec::new(),
            target: None,
            games,
            check_games: 1000,
            check_at: Vec::new(),
        }
    }

    /// `setup` with only the seeds that the search may play. Where those are limited, the last are kept for the check.
    pub fn searching(&self, setup: &Setup) -> Result<Setup, Error> {
        let Some(seeds) = setup.seeds else { return Ok(setup.clone()) };
        let scenarios = if self.check_at.is_empty() { &setup.scenarios } else { &self.check_at };
        let for_check = (self.check_games / 2).div_ceil(scenarios.len().max(1) as u64);
        let too_few = || {
            let cause = format!(
                "a check of {} games takes {for_check} seeds, which leaves none of the {seeds} to search with",
                self.check_games
            );
            Error::Request(format!("{cause}; give more seeds, or fewer --check-games"))
        };
        let seeds = NonZeroU64::new(seeds.get().saturating_sub(for_check)).ok_or_else(too_few)?;
        Ok(Setup { seeds: Some(seeds), ..setup.clone() })
    }
}

/// One point that the search has played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tried {
    /// The number for each span.
    pub values: Vec<f64>,
    /// Its score in its few games. `None` if the rules refuse these numbers together.
    pub score: Option<f64>,
    merit: f64,
}

/// All that a search has played. Given back to the same search, it lets that go on where it stopped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Journal {
    /// In order.
    pub tried: Vec<Tried>,
}

/// What tuning has found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// Each span's number at the start. `None` if it was left at its default.
    pub from: Vec<Option<f64>>,
    /// And now.
    pub to: Vec<f64>,
    /// The rule file that sets them, and any number that the start sets, and changes nothing else.
    pub rules: Source,
    /// How the start does on the new seeds.
    pub before: Comparison,
    /// How the result does on the same.
    pub after: Comparison,
    /// By how much the score has risen.
    pub gain: f64,
    /// The 95% interval of that.
    pub gain_interval: [f64; 2],
    /// Whether it wins more beyond doubt, or has its target within a narrow interval of its score.
    pub has_succeeded: bool,
}

struct Tuner<'a> {
    /// With the seeds of the search.
    setup: Setup,
    plan: &'a TuningPlan,
    are_whole: Vec<bool>,
    /// Each span's number at the start, unless it is left at its default.
    from: Vec<Option<f64>>,
}

impl<'a> Tuner<'a> {
    fn new(setup: &Setup, plan: &'a TuningPlan) -> Result<Self, Error> {
        let mut tuner = Self { setup: plan.searching(setup)?, plan, are_whole: Vec::new(), from: Vec::new() };
        tuner.are_whole = plan.spans.iter().map(|span| tuner.counts(span)).collect::<Result<_, _>>()?;
        // Numbers that no side can have to itself would be searched in vain.
        for end in [|span: &Span| span.low, |span: &Span| span.high] {
            for span in &plan.spans {
                let changes = [&plan.start[..], &[Change::number(&span.path, end(span))]].concat();
                setup.trial(&changes, &plan.opponent)?;
            }
        }
        let level = setup
            .levels(&plan.start)?
            .into_iter()
            .next()
            .ok_or_else(|| Error::Request("there is no level; name one".into()))?;
        let written = level.numbers(Some(TeamId::PLAYER));
        let number = |span: &Span| {
            written.iter().find(|(path, _)| path.to_lowercase() == span.path.to_lowercase()).map(|(_, value)| *value)
        };
        tuner.from = plan.spans.iter().map(number).collect();
        Ok(tuner)
    }

    fn search(&self) -> CmaEs {
        let share = |(span, value): (&Span, &Option<f64>)| {
            value.map_or(0.5, |value| ((value - span.low) / (span.high - span.low)).clamp(0.0, 1.0))
        };
        CmaEs::new(&Vec::from_iter(self.plan.spans.iter().zip(&self.from).map(share)))
    }

    /// Sets each number that `changes` do, to the last value that they give it.
    fn rules(changes: &[Change]) -> Source {
        let mut numbers: Vec<(String, f64)> = Vec::new();
        for (path, value) in changes.iter().filter_map(Change::as_number) {
            numbers.retain(|(other, _)| other.to_lowercase() != path.to_lowercase());
            numbers.push((path.to_owned(), value));
        }
        Source::setting("tuned", &numbers)
    }

    fn values(&self, point: &[f64]) -> Vec<f64> {
        self.plan
            .spans
            .iter()
            .zip(point)
            .zip(&self.are_whole)
            .map(|((span, &share), &is_whole)| span.at(share, is_whole))
            .collect()
    }

    fn changes(&self, values: &[f64]) -> Vec<Change> {
        let numbers = self.plan.spans.iter().zip(values).map(|(span, &value)| Change::number(&span.path, value));
        self.plan.start.iter().cloned().chain(numbers).collect()
    }

    /// Whether the rules take only whole numbers there. It is an error if they refuse either end.
    fn counts(&self, span: &Span) -> Result<bool, Error> {
        let with = |value| self.setup.levels(&[&self.plan.start[..], &[Change::number(&span.path, value)]].concat());
        with(span.low).and(with(span.high))?;
        Ok(with(span.low + (span.high - span.low).min(1.0) / 2.0).is_err())
    }

    fn judge(&self, values: Vec<f64>, pairs: &[Pair]) -> Tried {
        let mean = |read: &dyn Fn(&Pair) -> f64| pairs.iter().map(read).sum::<f64>() / pairs.len() as f64;
        let score = (!pairs.is_empty()).then(|| mean(&Pair::score));
        let merit = match (score, self.plan.target) {
            (None, _) => f64::MIN,
            (Some(score), Some(target)) => -(score - target).abs(),
            _ if self.setup.figure.is_some() => mean(&|pair| pair.games[0].merit),
            _ => mean(&|pair| pair.games[0].merit + pair.games[1].merit),
        };
        Tried { values, score, merit }
    }
}

impl Lab<'_> {
    /// Searches with CMA-ES. Each point that it plays goes into `journal`, and `keep` is shown that after every
    /// generation and at a stop.
    pub fn tune(
        &self,
        setup: &Setup,
        plan: &TuningPlan,
        journal: &mut Journal,
        mut keep: impl FnMut(&Journal) -> Result<(), Error>,
    ) -> Result<Tuning, Error> {
        let tuner = Tuner::new(setup, plan)?;
        let mut search = tuner.search();

        let population = CmaEs::population(plan.spans.len());
        let games_a_generation = 2 * PAIRS_A_POINT * population as u64;
        let generations = (plan.games / games_a_generation).max(1);
        let left = (generations * games_a_generation).saturating_sub(2 * PAIRS_A_POINT * journal.tried.len() as u64);
        self.watcher.begin("searching", left);
        let mut course = Vec::new();
        for generation in 0..generations {
            let first = generation as usize * population;
            let points = Vec::from_iter(search.ask().iter().map(|point| tuner.values(point)));
            let known = journal
                .tried
                .iter()
                .skip(first)
                .zip(&points)
                .take_while(|(tried, values)| tried.values == **values)
                .count();
            if known < population {
                journal.tried.truncate(first + known);
                journal.tried.extend(self.try_out(&tuner, &points[known..], generation)?);
                keep(journal)?;
            }
            let tried = journal.tried.get(first..first + population).ok_or(Error::Stopped)?;
            search.tell(&Vec::from_iter(tried.iter().map(|tried| tried.merit)));
            course.push(search.mean());
        }
        let settled = &course[(course.len() as f64 * (1.0 - SETTLED_SHARE)) as usize..];
        let mean = |axis| settled.iter().map(|point: &Vec<f64>| point[axis]).sum::<f64>() / settled.len() as f64;
        let to = tuner.values(&Vec::from_iter((0..plan.spans.len()).map(mean)));

        let changes = tuner.changes(&to);
        let rules = Tuner::rules(&changes);
        let [before, after] = self.check(&tuner, &changes, generations * PAIRS_A_POINT)?;
        let gains =
            after.pairs.iter().zip(&before.pairs).map(|(after, before)| (1.0 + after.score() - before.score()) / 2.0);
        let gains = Estimate::of(&Vec::from_iter(gains));
        let gain_interval = gains.interval.map(|end| 2.0 * end - 1.0);
        let [low, high] = after.estimate.interval;
        let has_succeeded = plan
            .target
            .map_or(gain_interval[0] > 0.0, |target| (low..=high).contains(&target) && high - low < WIDEST_HIT);
        Ok(Tuning {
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

    /// Whether the first generation of this search, played again, comes out as `journal` has it.
    pub fn repeats(&self, setup: &Setup, plan: &TuningPlan, journal: &Journal) -> Result<bool, Error> {
        let tuner = Tuner::new(setup, plan)?;
        let points =
            Vec::from_iter(tuner.search().ask().iter().take(journal.tried.len()).map(|point| tuner.values(point)));
        self.watcher.begin("checking the journal", 2 * PAIRS_A_POINT * points.len() as u64);
        let tried = self.try_out(&tuner, &points, 0)?;
        if tried.len() < points.len() { Err(Error::Stopped) } else { Ok(journal.tried.starts_with(&tried)) }
    }

    /// After a stop, only those up to the first that was not finished.
    fn try_out(&self, tuner: &Tuner, points: &[Vec<f64>], generation: u64) -> Result<Vec<Tried>, Error> {
        let pairs = generation * PAIRS_A_POINT..(generation + 1) * PAIRS_A_POINT;
        let batches = in_parallel(points.len(), self.threads, |index| {
            let trial = tuner.setup.trial(&tuner.changes(&points[index]), &tuner.plan.opponent).ok()?;
            Some(Batch { trial: trial.into(), pairs: pairs.clone(), observes: false })
        });
        let mut played = self.play_until_stopped(&Vec::from_iter(batches.iter().flatten().cloned()))?.into_iter();
        let judge = |(values, batch): (&Vec<f64>, &Option<Batch>)| {
            let pairs = if batch.is_some() {
                played.next().filter(|pairs| pairs.len() as u64 == PAIRS_A_POINT)?
            } else {
                Vec::new()
            };
            Some(tuner.judge(values.clone(), &pairs))
        };
        Ok(points.iter().zip(&batches).map_while(judge).collect())
    }

    /// The start and the result, on seeds beyond the `searched` ones.
    fn check(&self, tuner: &Tuner, tuned: &[Change], searched: u64) -> Result<[Comparison; 2], Error> {
        let plan = tuner.plan;
        let mut setup = tuner.setup.clone();
        setup.first_seed = setup.first_seed.wrapping_add(setup.seeds.take().map_or(searched, NonZeroU64::get));
        if !plan.check_at.is_empty() {
            setup.scenarios = plan.check_at.clone();
        }
        let run = |what, changes: &[Change], observes| {
            let trial = Arc::new(setup.trial(changes, &plan.opponent)?);
            self.watcher.begin(what, plan.check_games);
            let pairs =
                self.play(&[Batch { trial: trial.clone(), pairs: 0..plan.check_games / 2, observes }])?.concat();
            Ok::<_, Error>(Comparison::of(trial, pairs))
        };
        Ok([run("checking the start", &plan.start, false)?, run("checking the result", tuned, self.observes)?])
    }
}
