//! The commands of the lab, and what they share.

pub(super) mod ablate;
pub(super) mod batch;
pub(super) mod compare;
mod journal;
mod progress;
pub(super) mod tournament;
mod tournament_journal;
pub(super) mod tune;

use std::io::Write;
use std::num::NonZeroU64;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use ironwill_engine::GameBuilder;
use ironwill_lab::{Figure, Lab, RuleChange, Scenario, Setup};
use ironwill_text::Diagnostic;
use maud::Markup;

use self::progress::LabProgress;
use super::changes::{RuleFlags, for_team};
use super::output::{Output, finish_all};
use super::{Failure, interrupt};

const MAX_GAMES: u64 = 2_000_000;

#[derive(clap::Args)]
struct LabFlags {
    /// Level files, built-in levels, or generated maps such as random:fight or random:rivers
    #[arg(required = true, value_name = "LEVEL")]
    levels: Vec<PathBuf>,
    #[command(flatten)]
    changes: RuleFlags,
    /// Play only these seeds at each level; for a generated one, each is another map [default: from
    /// 1 on]
    #[arg(long, value_name = "A..B", value_parser = super::seeds::parse)]
    seeds: Option<RangeInclusive<u64>>,
    /// Call a game a draw after so long [default: 900; 180 for a generated fight, 1800 for a
    /// generated skirmish]
    #[arg(long, value_name = "S", value_parser = super::parse_seconds)]
    seconds: Option<f64>,
    /// Compare this of the first team, and not who wins: time, survivors, stock.RESOURCE or a
    /// variable
    #[arg(long, value_name = "NAME")]
    figure: Option<String>,
    /// Less of the figure is better
    #[arg(long, requires = "figure")]
    lower: bool,
    /// Have each level's solution play for the first team
    #[arg(long)]
    solution: bool,
    #[command(flatten)]
    run: RunFlags,
}

/// Where games are played, and how the result is given.
#[derive(clap::Args)]
struct RunFlags {
    /// Use this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Write a page about it to this file
    #[arg(long, value_name = "FILE.html", value_parser = parse_page)]
    report: Option<PathBuf>,
    /// Play no game here: print batches for `ironwill batch`, and read its answers
    #[arg(long, requires = "json")]
    delegate: bool,
}

/// The two sets of rules of a comparison or a search.
#[derive(clap::Args)]
struct SideFlags {
    /// The rule file of side A, which `--set a:PATH=N` also changes [default: the level's rules]
    #[arg(long, value_name = "FILE")]
    a: Option<PathBuf>,
    /// The same for side B
    #[arg(long, value_name = "FILE")]
    b: Option<PathBuf>,
}

fn parse_games(text: &str) -> Result<u64, String> {
    let games = text
        .parse()
        .ok()
        .filter(|games: &u64| (2..=MAX_GAMES).contains(games) && games.is_multiple_of(2));
    games
        .ok_or_else(|| format!("games come in pairs, so give an even number from 2 to {MAX_GAMES}"))
}

/// Requiring the extension keeps a report from overwriting a level or a rule file.
fn parse_page(text: &str) -> Result<PathBuf, String> {
    let is_html = [".html", ".htm"]
        .iter()
        .any(|ending| text.to_lowercase().ends_with(ending));
    is_html
        .then(|| text.into())
        .ok_or_else(|| "give a name that ends in .html".to_owned())
}

impl LabFlags {
    fn scenarios(builder: &GameBuilder, levels: &[PathBuf]) -> Result<Vec<Scenario>, Failure> {
        if let Some(name) = levels.iter().find(|name| builder.read_rules(name).is_ok()) {
            let (cause, fix) = (
                "this is a rule file, and not a level",
                "give it after --a, --b or --rules",
            );
            return Err(Diagnostic::of_file(&name.display().to_string(), cause, fix).into());
        }
        Ok(levels
            .iter()
            .map(|name| Scenario::open(builder, name, 1))
            .collect::<Result<_, _>>()?)
    }

    /// The experiment's setup. With `sides`, the changes for sides A and B are returned separately.
    fn setup(
        &self,
        builder: &GameBuilder,
        sides: Option<&SideFlags>,
    ) -> Result<(Setup, [Vec<RuleChange>; 2]), Failure> {
        let mut setup = Setup::new(Self::scenarios(builder, &self.levels)?);
        let unopposed = setup
            .scenarios
            .iter()
            .find(|scenario| !scenario.has_opponent())
            .filter(|_| self.figure.is_none());
        if let Some(unopposed) =
            unopposed.filter(|_| setup.scenarios.iter().any(Scenario::has_opponent))
        {
            let cause = "it has no opponent, and other levels here have";
            return Err(Diagnostic::of_file(
                &unopposed.name,
                cause,
                "leave it out, or name a --figure for all",
            )
            .into());
        }
        let mut side_changes = [Vec::new(), Vec::new()];
        for (own, file) in side_changes
            .iter_mut()
            .zip(sides.iter().flat_map(|sides| [&sides.a, &sides.b]))
        {
            own.extend(
                file.as_deref()
                    .map(|file| RuleChange::file(builder, file))
                    .transpose()?,
            );
        }
        for (prefix, change) in self.changes.read(builder)? {
            match ["a", "b"].iter().position(|side| {
                sides.is_some() && prefix.is_some_and(|prefix| prefix.eq_ignore_ascii_case(side))
            }) {
                Some(side) => side_changes[side].push(change),
                None => setup.shared_changes.push(for_team((prefix, change))),
            }
        }
        let figure = self
            .figure
            .as_deref()
            .map(Figure::new)
            .map(|figure| if self.lower { figure.lower() } else { figure });
        setup.figure = figure.or(setup.figure);
        setup.first_seed = self
            .seeds
            .as_ref()
            .map_or(setup.first_seed, |seeds| *seeds.start());
        setup.seeds = self
            .seeds
            .as_ref()
            .and_then(|seeds| NonZeroU64::new(seeds.end() - seeds.start() + 1));
        setup.seconds = self.seconds;
        setup.solves = self.solution;
        super::check::print_warnings(
            side_changes
                .iter()
                .flat_map(|changes| setup.levels(changes).unwrap_or_default()),
        );
        match setup
            .scenarios
            .iter()
            .find(|scenario| self.solution && !scenario.level.has_solution())
        {
            Some(scenario) => Err(Failure::Other(format!(
                "{} has no solution; write one, or leave out --solution",
                scenario.name
            ))),
            None => Ok((setup, side_changes)),
        }
    }

    /// The number of games to play: `games` if the seeds allow that many. Without `games`, it is
    /// all that the seeds allow, or else `default`.
    fn games(&self, games: Option<u64>, default: u64) -> Result<u64, Failure> {
        let allowed = self
            .seeds
            .as_ref()
            .map(|seeds| 2 * (seeds.end() - seeds.start() + 1) * self.levels.len() as u64);
        match (games, allowed) {
            (Some(games), Some(allowed)) if games > allowed => Err(Failure::Usage(format!(
                "these seeds make only {allowed} games; give more seeds, or fewer --games"
            ))),
            _ => Ok(games.or(allowed).unwrap_or(default)),
        }
    }
}

impl RunFlags {
    fn threads(&self) -> usize {
        self.threads.map_or_else(super::core_count, usize::from)
    }

    /// Does `work` in the lab, and writes the page that `report` makes of its result, if one is
    /// wanted.
    fn experiment<T>(
        &self,
        builder: &GameBuilder,
        progress: &LabProgress,
        work: impl FnOnce(&Lab) -> Result<T, ironwill_lab::Error>,
        report: impl FnOnce(&T) -> Markup,
    ) -> Result<T, Failure> {
        interrupt::catch();
        // The file is created first, so that an unwritable path is found before the games are
        // played.
        let page = self.report.as_deref().map(Output::begin).transpose()?;
        let mut lab = Lab::new(builder, self.threads()).watched_by(progress);
        if page.is_some() {
            lab = lab.observing();
        }
        if self.delegate {
            lab = lab.delegating(&batch::delegate);
        }
        let result = work(&lab)?;
        if let Some(mut page) = page {
            page.file
                .write_all(report(&result).0.as_bytes())
                .map_err(Failure::writing(page.path))?;
            finish_all(vec![page])?;
        }
        Ok(result)
    }
}

/// Describes a side's rules by the flags that make them.
fn describe(changes: &[RuleChange]) -> String {
    match Vec::from_iter(changes.iter().map(|change| change.flag()[1].clone())).join(", ") {
        text if text.is_empty() => "the level's rules".to_owned(),
        text => text,
    }
}
