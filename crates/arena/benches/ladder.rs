//! Is the ladder a game? `cargo bench -p ironwill-arena --bench ladder` plays the starting mind and
//! a known answer against each boss, on seeds that they were not made on, and tunes the standard
//! mind's weights against the last four. It fails if a claim of `docs/arena.md` does not hold.

use std::process::ExitCode;

use ironwill_arena::{Arena, Boss, Entry, Verdict};
use ironwill_lab::{
    Error, Journal, Lab, Length, ParameterRange, RuleChange, Scenario, Setup, TuningPlan,
};
use ironwill_sim::Game;
use ironwill_text::Source;

const FIRST_SEED: u64 = 10_001;
const GAMES: u64 = 200;
const CROSS_GAMES: u64 = 40;
const ANSWER_WINS: f64 = 0.7;
const TUNING_GAMES: u64 = 4000;
const TUNED_BOSSES: usize = 4;
const CIRCLE: [&str; 3] = ["magpie", "tortoise", "jackal"];
/// The share of wins that beats a boss.
const PASS: f64 = Verdict::TO_WIN as f64 / Verdict::GAMES as f64;

struct Bench<'a> {
    arena: Arena,
    lab: Lab<'a>,
    misses: Vec<String>,
}

impl Bench<'_> {
    fn wins(&self, entry: &Entry, boss: &Boss, games: u64) -> Result<f64, Error> {
        let trial = self
            .arena
            .trial(&[boss.kind], entry, &boss.entry, FIRST_SEED)?;
        Ok(self
            .lab
            .compare(trial, Length::Exactly(games))?
            .wins_draws_losses()[0] as f64
            / games as f64)
    }

    fn answer(&self, boss: &Boss) -> Result<Entry, Error> {
        let path = format!(
            "{}/tests/answers/{}.ron",
            env!("CARGO_MANIFEST_DIR"),
            boss.name
        );
        Ok(self
            .arena
            .entry(&boss.name, &Source::read(path.as_ref())?)?)
    }

    /// The standard mind, with the weights of all the goals that its units and squads use tuned against `boss`.
    fn tuned(&self, boss: &Boss) -> Result<Entry, Error> {
        let level = self.arena.empty_level(boss.kind);
        let has = |goal| {
            level
                .units
                .iter()
                .any(|unit| unit.repertoire.goals.contains(goal))
        };
        let of_units = level
            .rules
            .mind
            .goals()
            .iter()
            .filter(|&(goal, name)| has(goal) && name != "obey");
        let of_squads = level
            .rules
            .squads
            .goals()
            .iter()
            .map(|(_, name)| format!("squads.goals.{name}"));
        let goals = of_units
            .map(|(_, name)| format!("goals.{name}"))
            .chain(of_squads);
        let ranges = Vec::from_iter(
            goals.map(|goal| ParameterRange::new(&format!("{goal}.weight"), 0.0, 4.0)),
        );
        let mut plan = TuningPlan::new(ranges, TUNING_GAMES);
        plan.opponent = vec![RuleChange::rules(Source::new("boss", boss.entry.rules()))];
        plan.check_games = 2;
        let setup = Setup::new(vec![Scenario::of(level.clone().into())]);
        let tuning = self
            .lab
            .tune(&setup, &plan, &mut Journal::default(), |_| Ok(()))?;
        Ok(self.arena.entry("tuned", &tuning.rules)?)
    }

    /// Prints the row of one boss, and returns the claims that it misses.
    fn row(&self, index: usize) -> Result<Vec<String>, Error> {
        let ladder = self.arena.ladder();
        let (boss, mut misses) = (&ladder.bosses[index], Vec::new());
        let mut claim = |holds: bool, what: &str| {
            misses.extend((!holds).then(|| format!("{}: {what}", boss.name)))
        };
        let (starter, answer) = (self.wins(&ladder.starter, boss, GAMES)?, self.answer(boss)?);
        claim(
            if index == 0 {
                starter >= ANSWER_WINS
            } else {
                starter < 0.5
            },
            "the starting mind beats only the first boss",
        );
        let answered = self.wins(&answer, boss, GAMES)?;
        claim(answered >= ANSWER_WINS, "its answer wins 70%");
        let mut beaten = 0;
        for other in &ladder.bosses {
            beaten += usize::from(self.wins(&answer, other, CROSS_GAMES)? >= PASS);
        }
        claim(
            beaten < ladder.bosses.len(),
            "its answer does not beat every boss",
        );
        print!(
            "{:10} {:7.1}% {:6.1}% {beaten:14}",
            boss.name,
            100.0 * starter,
            100.0 * answered
        );
        if index + TUNED_BOSSES >= ladder.bosses.len() {
            let tuned = self.wins(&self.tuned(boss)?, boss, GAMES)?;
            claim(tuned < 0.5, "tuned weights do not beat it");
            print!(" {:6.1}%", 100.0 * tuned);
        }
        println!();
        Ok(misses)
    }

    fn circle(&mut self) -> Result<(), Error> {
        let bosses = &self.arena.ladder().bosses;
        let circle = Vec::from_iter(
            CIRCLE
                .iter()
                .filter_map(|name| bosses.iter().find(|boss| boss.name == *name)),
        );
        for index in 0..CIRCLE.len() {
            let [one, next] = [index, index + 1].map(|index| circle[index % CIRCLE.len()]);
            let wins = self.wins(&one.entry, next, GAMES)?;
            println!(
                "{} wins {:.1}% against {}",
                one.name,
                100.0 * wins,
                next.name
            );
            self.misses
                .extend((wins < PASS).then(|| format!("{} beats {}", one.name, next.name)));
        }
        Ok(())
    }
}

fn main() -> Result<ExitCode, Error> {
    let builder = Game::builder();
    let mut bench = Bench {
        arena: Arena::new(&builder)?,
        lab: Lab::new(
            &builder,
            std::thread::available_parallelism().map_or(1, usize::from),
        ),
        misses: Vec::new(),
    };
    println!("boss        starter  answer  bosses it beats  tuned");
    for index in 0..bench.arena.ladder().bosses.len() {
        let misses = bench.row(index)?;
        bench.misses.extend(misses);
    }
    bench.circle()?;
    bench
        .misses
        .iter()
        .for_each(|miss| println!("Missed: {miss}"));
    Ok(if bench.misses.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
