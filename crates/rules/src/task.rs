//! Kinds of task: what squads bid for, and on what terms.

use documented::DocumentedFields;
use ironwill_mind::formula::Operation;
use ironwill_mind::query::{Query, WrittenQuery};
use ironwill_mind::{
    Checker, Description, Mistake, Test, at_most, did_you_mean, in_range, layered,
};

use crate::formula::{Formula, Quantity};
use crate::{SECONDS, Tables, TaskKindId};

const MAX_TESTS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TaskMeasure {
    Distance,
    Members,
    Strength,
    Health,
    Speed,
    Busy,
    Fighting,
    Odds,
    Worth,
    Threat,
    Prey,
    Enemies,
    Crew,
    Army,
    Age,
    Stayed,
}

const MEASURES: &[(&str, TaskMeasure)] = &[
    ("distance", TaskMeasure::Distance),
    ("members", TaskMeasure::Members),
    ("strength", TaskMeasure::Strength),
    ("health", TaskMeasure::Health),
    ("speed", TaskMeasure::Speed),
    ("busy", TaskMeasure::Busy),
    ("fighting", TaskMeasure::Fighting),
    ("odds", TaskMeasure::Odds),
    ("worth", TaskMeasure::Worth),
    ("threat", TaskMeasure::Threat),
    ("prey", TaskMeasure::Prey),
    ("enemies", TaskMeasure::Enemies),
    ("crew", TaskMeasure::Crew),
    ("army", TaskMeasure::Army),
    ("age", TaskMeasure::Age),
    ("stayed", TaskMeasure::Stayed),
];

impl TaskMeasure {
    /// Every measure, with its name in rule files.
    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        MEASURES.iter().copied()
    }

    /// What the measure means. A party is a squad, or a fighter alone.
    pub fn description(self) -> Description {
        match self {
            Self::Distance => Description::new(
                "How far the party's most central member is from the task's place in a straight \
                 line.",
                "cells",
                0.0..=60.0,
            ),
            Self::Members => {
                Description::new("How many fighters the party has.", "units", 1.0..=6.0)
            }
            Self::Strength => Description::new(
                "The party's strength, which is the sum of each member's threat times its health.",
                "",
                0.0..=6.0,
            ),
            Self::Health => Description::share(
                "The mean share of their full health that the party's members have left.",
            ),
            Self::Speed => Description::new(
                "The speed of the party's slowest member.",
                "cells a second",
                2.0..=5.0,
            ),
            Self::Busy => Description::new(
                "The worth of any other task that the party is on, or 0 if it is on none.",
                "",
                0.0..=100.0,
            ),
            Self::Fighting => Description::flag(
                "Whether an enemy tower, or an armed enemy that has just been seen, is within 12 \
                 cells of the party.",
            ),
            Self::Odds => Description::new(
                "The strength (threat times health) of the team's fighters within 12 cells of the \
                 party, divided by that of the enemies there, up to 1000.",
                "",
                0.0..=3.0,
            ),
            Self::Worth => Description::new(
                "The worth that the rules give to this kind of task.",
                "",
                0.0..=100.0,
            ),
            Self::Threat => Description::new(
                "The strength (threat times health) of the known enemies within 12 cells of the \
                 task's place.",
                "",
                0.0..=10.0,
            ),
            Self::Prey => Description::new(
                "How many unarmed enemy units are known within 12 cells of the task's place.",
                "units",
                0.0..=10.0,
            ),
            Self::Enemies => Description::new(
                "How many enemy units and buildings, walls aside, are known within 12 cells of \
                 the task's place.",
                "enemies",
                0.0..=10.0,
            ),
            Self::Crew => Description::new(
                "The strength (threat times health) of all the fighters who are on the task.",
                "",
                0.0..=20.0,
            ),
            Self::Army => Description::new(
                "The strength (threat times health) of all the team's fighters who can take \
                 tasks.",
                "",
                0.0..=30.0,
            ),
            Self::Age => {
                Description::new("How long ago the task was posted.", "seconds", 0.0..=120.0)
            }
            Self::Stayed => Description::new(
                "How long ago the task's crew reached its place, or 0 until it has.",
                "seconds",
                0.0..=60.0,
            ),
        }
    }
}

fn find(name: &str) -> Result<TaskMeasure, Mistake> {
    let found = MEASURES
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|&(_, measure)| measure).ok_or_else(|| {
        let fix = did_you_mean(name, MEASURES.iter().map(|&(known, _)| known));
        Mistake::new(format!("unknown measure {name:?}"), fix).word(name)
    })
}

/// A formula that is above 0 if there is at least one test, and all of them pass.
fn trigger(
    field: &'static str,
    tests: &Option<Vec<Test>>,
    checker: &mut Checker,
) -> Formula<TaskMeasure> {
    let tests = tests.as_deref().unwrap_or_default();
    checker.keep(field, at_most(MAX_TESTS, tests.len(), field));
    let tests = checker.each_ok(field, tests, |test| Formula::of_test(test, &find));
    let all = tests
        .into_iter()
        .take(MAX_TESTS)
        .reduce(|all, test| Formula::apply(Operation::And, all, test));
    all.unwrap_or(Formula::Number(0.0))
}

layered! {
    pub struct TaskSpec {
        /// A few words for the task's button, without which the player has no button for it.
        about: String,
        /// What a squad or a lone fighter calls out on taking the task.
        says: String,
        /// How much the task matters, for bids to start from, from 0 to 1,000,000, and 20 unless
        /// given.
        worth: f32,
        /// The strength (threat times health) up to which it takes on fighters, as a number above 0
        /// or a formula, and 1 unless given. With 0.1, any one squad or lone fighter is enough.
        needs: Quantity,
        /// The most members that one squad sends, from 1 to 1000, and all of them unless given. The
        /// squad sends its quickest and fittest.
        takes: u32,
        /// Whether posting it again moves the open one rather than adding another, and false unless
        /// given.
        single: bool,
        /// What its crew attacks: `Everything`, only `Units` and towers, or only the `Armed`. It is
        /// `Everything` unless given.
        fights: Fights,
        /// The tests that a squad or a lone fighter must pass to bid for the task.
        bids_if: Vec<Test>,
        /// Formulas, each with a weight, whose sum is the bid, which unless given is `worth` less
        /// `busy` less a tenth of `distance`.
        bid: Vec<(String, f32)>,
        /// Up to 64 tests, which make those on the task give it up when all pass, and never unless
        /// given.
        hands_back_if: Vec<Test>,
        /// The time before those who gave the task up may bid for it again, from 0 to 3600 seconds,
        /// and 30 unless given.
        rests: f32,
        /// The kind of task that those on this one post where they stand when `calls_if` passes,
        /// and none unless given.
        calls_for: String,
        /// Up to 64 tests, which make those on the task post `calls_for` when all pass, and never
        /// unless given.
        calls_if: Vec<Test>,
        /// Up to 64 tests, which end the task when all pass, and never unless given. The whole crew
        /// counts as one party for them.
        ends_if: Vec<Test>,
        /// The kind of task that holds the enemy's front while this one goes round to the side, and
        /// none unless given.
        pairs_with: String,
        /// How far from the task's place the two arms of a pincer gather, from 1 to 64 cells, and
        /// 19 unless given.
        waits_at: f32,
        /// The longest that the two arms of a pincer wait for each other, from 0 to 3600 seconds,
        /// and 40 unless given.
        waits_for: f32,
    }
}

/// Which enemies are worth a task's while. The armed always are.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    serde::Serialize,
    serde::Deserialize,
    DocumentedFields,
)]
pub enum Fights {
    /// `Everything` has the crew attack unarmed units and buildings, as well as the armed.
    #[default]
    Everything,
    /// `Units` has the crew attack every unit and every tower, but pass other buildings by.
    Units,
    /// `Armed` has the crew attack only armed units and towers.
    Armed,
}

/// A kind of task, such as `raid`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TaskKind {
    /// A short description for the player. A kind without one can be posted only by squads and
    /// commanders.
    pub about: String,
    /// What the units that take the task call out.
    pub says: Option<String>,
    pub worth: f32,
    /// The task takes on crew until they have this strength.
    pub needs: Formula<TaskMeasure>,
    /// The maximum number of members that one squad sends.
    pub takes: usize,
    /// Whether posting the task again moves the open one instead of adding another.
    pub single: bool,
    pub fights: Fights,
    /// The query that ranks the parties. Its tests are `bids_if`, and its cost is the bid negated.
    pub bidding: Query<TaskMeasure>,
    pub hands_back_if: Formula<TaskMeasure>,
    /// Seconds before those who handed the task back may bid for it again.
    pub rests: f32,
    pub calls_for: Option<TaskKindId>,
    pub calls_if: Formula<TaskMeasure>,
    pub ends_if: Formula<TaskMeasure>,
    /// The kind of task with which this one makes a pincer. This one is the arm that goes round.
    pub pairs_with: Option<TaskKindId>,
    /// How many cells from the task's place the two arms gather, and the maximum seconds that they
    /// wait for each other.
    pub waits_at: f32,
    pub waits_for: f32,
}

impl TaskKind {
    /// The formula of each term of a bid, as the rules write it.
    pub fn bid_terms(&self) -> impl Iterator<Item = &str> {
        self.bidding.costs().iter().map(|cost| cost.text.as_str())
    }
}

impl TaskSpec {
    pub(super) fn compile(&self, names: &Tables, checker: &mut Checker) -> TaskKind {
        let mut kind =
            |field, name: &Option<String>| checker.keep(field, names.tasks.find(name.as_ref()?));
        let calls_for = kind("calls_for", &self.calls_for);
        let pairs_with = kind("pairs_with", &self.pairs_with);
        if self.calls_for.is_none()
            && self
                .calls_if
                .as_ref()
                .is_some_and(|tests| !tests.is_empty())
        {
            checker.add(
                "calls_if",
                "there is no task to call for",
                "add calls_for: \"help\"",
            );
        }
        if pairs_with.is_some() && pairs_with == names.tasks.get(&self.name) {
            checker.add(
                "pairs_with",
                "a task cannot make a pincer with itself",
                "name the kind that pins",
            );
        }
        if matches!(self.needs, Some(Quantity::Number(..=0.0))) {
            checker.add(
                "needs",
                "nobody would take a task that needs no strength",
                "use 0.1 for any one party",
            );
        }
        let needs = self
            .needs
            .as_ref()
            .and_then(|needs| checker.keep("needs", needs.compile(&find)));
        let default_bid = [("worth", 1.0), ("busy", -1.0), ("distance", -0.1)]
            .map(|(text, weight)| (text.to_owned(), weight));
        let terms = self.bid.as_deref().unwrap_or(&default_bid);
        checker.each_ok("bid", terms, |(_, weight)| in_range(*weight, -1e6..=1e6));
        let costs = Vec::from_iter(terms.iter().map(|(text, weight)| (text.clone(), -weight)));
        let written = WrittenQuery {
            tests: [self.bids_if.as_deref().unwrap_or_default(), &[]],
            costs: [&costs, &[]],
            fields: Some([["bids_if"; 2], [""; 2], ["bid"; 2]]),
            ..WrittenQuery::default()
        };
        TaskKind {
            about: self.about.clone().unwrap_or_default(),
            says: self.says.clone(),
            worth: checker.bounded("worth", self.worth.unwrap_or(20.0), 0.0..=1e6),
            needs: needs.unwrap_or(Formula::Number(1.0)),
            takes: checker.bounded("takes", self.takes.unwrap_or(1000), 1..=1000) as usize,
            single: self.single.unwrap_or(false),
            fights: self.fights.unwrap_or_default(),
            bidding: Query::compile(written, &find, |_| false, checker),
            hands_back_if: trigger("hands_back_if", &self.hands_back_if, checker),
            rests: checker.bounded("rests", self.rests.unwrap_or(30.0), SECONDS),
            calls_if: trigger("calls_if", &self.calls_if, checker),
            ends_if: trigger("ends_if", &self.ends_if, checker),
            waits_at: checker.bounded("waits_at", self.waits_at.unwrap_or(19.0), 1.0..=64.0),
            waits_for: checker.bounded("waits_for", self.waits_for.unwrap_or(40.0), SECONDS),
            calls_for,
            pairs_with,
        }
    }
}
