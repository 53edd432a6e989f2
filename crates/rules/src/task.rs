//! Kinds of task: what squads bid for, and on what terms. `docs/tasks.md` describes every field.

use ironwill_mind::{Checker, Test, layered};

use crate::formula::{Formula, Quantity};
use crate::scoring::{MeasureTable, TestList, WeightedSum, lookup};
use crate::{SECONDS, Tables, TaskKindId};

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

const MEASURES: MeasureTable<TaskMeasure> = &[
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

layered! {
    pub struct TaskSpec {
        about: String,
        says: String,
        worth: f32,
        needs: Quantity,
        takes: u32,
        single: bool,
        bids_if: Vec<Test>,
        bid: Vec<(String, f32)>,
        hands_back_if: Vec<Test>,
        rests: f32,
        calls_for: String,
        calls_if: Vec<Test>,
        ends_if: Vec<Test>,
        pairs_with: String,
        waits_at: f32,
        waits_for: f32,
    }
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
    pub bids_if: TestList<TaskMeasure>,
    pub bid: WeightedSum<TaskMeasure>,
    pub hands_back_if: TestList<TaskMeasure>,
    /// Seconds before those who handed the task back may bid for it again.
    pub rests: f32,
    pub calls_for: Option<TaskKindId>,
    pub calls_if: TestList<TaskMeasure>,
    pub ends_if: TestList<TaskMeasure>,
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
        self.bid.texts()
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
            .and_then(|needs| checker.keep("needs", needs.compile(&lookup(MEASURES))));
        let default_bid = [("worth", 1.0), ("busy", -1.0), ("distance", -0.1)]
            .map(|(text, weight)| (text.to_owned(), weight));
        TaskKind {
            about: self.about.clone().unwrap_or_default(),
            says: self.says.clone(),
            worth: checker.bounded("worth", self.worth.unwrap_or(20.0), 0.0..=1e6),
            needs: needs.unwrap_or(Formula::Number(1.0)),
            takes: checker.bounded("takes", self.takes.unwrap_or(1000), 1..=1000) as usize,
            single: self.single.unwrap_or(false),
            bids_if: TestList::compile("bids_if", &self.bids_if, MEASURES, checker),
            bid: WeightedSum::compile(
                "bid",
                &self.bid.clone().or(Some(default_bid.into())),
                MEASURES,
                checker,
            ),
            hands_back_if: TestList::compile(
                "hands_back_if",
                &self.hands_back_if,
                MEASURES,
                checker,
            ),
            rests: checker.bounded("rests", self.rests.unwrap_or(30.0), SECONDS),
            calls_if: TestList::compile("calls_if", &self.calls_if, MEASURES, checker),
            ends_if: TestList::compile("ends_if", &self.ends_if, MEASURES, checker),
            waits_at: checker.bounded("waits_at", self.waits_at.unwrap_or(19.0), 1.0..=64.0),
            waits_for: checker.bounded("waits_for", self.waits_for.unwrap_or(40.0), SECONDS),
            calls_for,
            pairs_with,
        }
    }
}
