//! A record of a mind's decisions, for debuggers.

mod recorded;

use std::collections::VecDeque;
use std::sync::Arc;

pub use self::recorded::RecordedBeliefs;
use crate::{Beliefs, GoalId, Legend, Mind, Rules, Sighting};

/// The latest decisions of one mind, with any [`Beliefs`]. The default one is off: it keeps
/// nothing, and [`History::record`] returns at once.
///
/// ```
/// use ironwill_mind::{History, Mind, Planner, Rules, Vocabulary};
///
/// let rules = Rules::<()>::from_ron(r#"(
///     goals: [
///         (name: "eat", plan: ["munch"], factors: [("hunger", Linear(0, 1))]),
///         (name: "doze", plan: ["nap"], weight: 0.4),
///     ],
///     actions: [(name: "munch", verb: ()), (name: "nap", verb: ())],
/// )"#, Vocabulary::of_measures(["hunger"]))?;
/// let (mut mind, mut history) = (Mind::new(rules.everything()), History::new(100));
///
/// for (now, hunger) in [(0.0, 0.1), (1.0, 0.2), (2.0, 0.9)] {
///     let beliefs: [f32; 1] = [hunger];
///     mind.think(&rules, &beliefs, now, &mut Planner::default(), 200, drop);
///     history.record(&rules, &mind, &beliefs, now);
/// }
/// let last = history.at(5.0).expect("it has decided");
/// assert!(last.takes_up("eat") && last.time == 2.0);
/// assert_eq!(last.over.as_deref(), Some("doze"));
///
/// // Any question can be put to the mind as it was.
/// let first = history.at(1.5).expect("it has decided");
/// let answer = first.mind.why_not(&rules, rules.goals().find("eat")?, &first.beliefs, first.time);
/// assert!(answer.sentence.starts_with("eat is outscored by doze, 0.10 to 0.40."));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct History {
    capacity: usize,
    decisions: VecDeque<Decision>,
    /// What the ids in the decisions stand for.
    legend: Option<Arc<Legend>>,
}

/// A thought that changed a mind's goal, its plan, or the candidate that the plan is for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decision {
    /// The time of the thought, in seconds.
    pub time: f64,
    /// The goal that it chose, if any would do.
    pub goal: Option<String>,
    /// Whether the goal has changed. If not, the plan or the candidate has.
    pub is_new_goal: bool,
    /// The best of the other goals that scored.
    pub over: Option<String>,
    /// The goal that it let go of.
    pub dropped: Option<DroppedGoal>,
    /// Why it chose what it did, in whole sentences.
    pub why: String,
    /// The thing that the plan is for.
    pub candidate: Option<ChosenThing>,
    /// The mind just after the thought, with its ranking and its plan.
    pub mind: Mind,
    /// What it believed then.
    pub beliefs: RecordedBeliefs,
}

/// A goal that a mind has let go of.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DroppedGoal {
    /// The goal's name.
    pub goal: String,
    /// The reason, as in "it is outscored by flee, 0.70 to 3.00".
    pub why: String,
}

/// The candidate that a plan is for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChosenThing {
    /// The name of the target.
    pub target: String,
    /// What the game calls the thing, or else its place in words.
    pub name: String,
    /// Which thing it is, and where it was.
    pub sighting: Sighting,
}

impl History {
    /// A history that keeps the latest `capacity` decisions.
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity,
            ..Self::default()
        }
    }

    /// Whether it keeps any decisions.
    #[inline]
    pub fn is_on(&self) -> bool {
        self.capacity > 0
    }

    /// The decisions, earliest first.
    pub fn decisions(&self) -> impl DoubleEndedIterator<Item = &Decision> + ExactSizeIterator {
        self.decisions.iter()
    }

    /// The decision that held at `time`, if that is still kept.
    pub fn at(&self, time: f64) -> Option<&Decision> {
        self.decisions
            .iter()
            .rfind(|decision| decision.time <= time)
    }

    /// Call this after each thought, with what the thought was given. Returns the decision, if the
    /// thought made one. When time has gone back, the later decisions are forgotten.
    #[inline]
    pub fn record<V>(
        &mut self,
        rules: &Rules<V>,
        mind: &Mind,
        beliefs: &impl Beliefs,
        now: f64,
    ) -> Option<&Decision> {
        if self.is_on() {
            self.record_change(rules, mind, beliefs, now)
        } else {
            None
        }
    }

    #[inline(never)]
    fn record_change<V>(
        &mut self,
        rules: &Rules<V>,
        mind: &Mind,
        beliefs: &impl Beliefs,
        now: f64,
    ) -> Option<&Decision> {
        self.rebind(rules);
        let past = self
            .decisions
            .partition_point(|earlier| earlier.time <= now);
        self.decisions.truncate(past);
        let last = self.decisions.back();
        let goal = mind.goal().map(|goal| &rules.goals()[goal]);
        let is_new_goal = last.and_then(|last| last.goal.as_deref()) != goal;
        if !is_new_goal && !last.is_some_and(|last| last.is_replaced(rules, mind, beliefs)) {
            return None;
        }
        let dropped = last
            .filter(|_| is_new_goal)
            .and_then(|last| last.dropping(rules, mind, beliefs));
        let decision = Decision {
            is_new_goal,
            dropped,
            ..Decision::of(rules, mind, beliefs, now)
        };
        if self.decisions.len() == self.capacity {
            self.decisions.pop_front();
        }
        self.decisions.push_back(decision);
        self.decisions.back()
    }

    /// Carries the minds and beliefs of the decisions over to `rules`, by names. Each
    /// [`record`](History::record) does this, so call it only to read them before the next thought.
    pub fn rebind<V>(&mut self, rules: &Rules<V>) {
        let new = rules.legend();
        if self
            .legend
            .as_ref()
            .is_some_and(|own| Arc::ptr_eq(own, new))
        {
            return;
        }
        let Some(old) = self.legend.replace(new.clone()).filter(|old| old != new) else {
            return;
        };
        for decision in &mut self.decisions {
            decision.mind.rebind(&old, rules);
            decision.beliefs.rebind(&old, new);
        }
    }
}

impl Decision {
    /// Whether the mind turned to `goal` here. A debugger can pause on that.
    pub fn takes_up(&self, goal: &str) -> bool {
        let is_it = |own: &String| own.to_lowercase() == goal.to_lowercase();
        self.is_new_goal && self.goal.as_ref().is_some_and(is_it)
    }

    fn of<V>(rules: &Rules<V>, mind: &Mind, beliefs: &impl Beliefs, time: f64) -> Self {
        let name = |goal: GoalId| rules.goals()[goal].to_owned();
        let mut ranking = mind.ranking().iter();
        let rival = ranking.find(|other| Some(other.goal) != mind.goal() && other.score > 0.0);
        let why = match mind.goal() {
            Some(goal) => mind.why_not(rules, goal, beliefs, time).sentence,
            None => "None of its goals both scores and has a plan.".to_owned(),
        };
        let candidate = mind.goal().and_then(|goal| {
            let target = mind.chosen_target(rules, goal)?;
            let sighting = beliefs.target_for(goal, target)?;
            let name = beliefs.name_of_target(goal, target);
            Some(ChosenThing {
                target: rules.vocabulary.targets[target].to_owned(),
                name: name.unwrap_or_else(|| sighting.told_by_place()),
                sighting,
            })
        });
        Self {
            time,
            goal: mind.goal().map(name),
            is_new_goal: false,
            over: rival.map(|rival| name(rival.goal)),
            dropped: None,
            why,
            candidate,
            // A paused search can hold megabytes.
            mind: Mind {
                search: None,
                ..mind.clone()
            },
            beliefs: RecordedBeliefs::of(rules, mind, beliefs),
        }
    }

    /// Whether `mind`, which still has this decision's goal, has another plan or candidate. A plan
    /// that is merely repeated would crowd out all else.
    fn is_replaced<V>(&self, rules: &Rules<V>, mind: &Mind, beliefs: &impl Beliefs) -> bool {
        let Some(goal) = mind.goal().filter(|_| !mind.plan().is_empty()) else {
            return false;
        };
        let target = mind.chosen_target(rules, goal);
        let now = target.and_then(|target| beliefs.target_for(goal, target));
        let has_searched = mind.searches() != self.mind.searches();
        let is_another = now.is_some_and(|now| {
            // A plain place may move, so it counts as another only with a new plan.
            self.candidate.as_ref().is_none_or(|before| {
                let Sighting { key, at } = before.sighting;
                key != now.key || (key == 0 && has_searched && at != now.at)
            })
        });
        is_another || mind.plan() != self.mind.plan()
    }

    /// Why `mind` has let go of this decision's goal.
    fn dropping<V>(
        &self,
        rules: &Rules<V>,
        mind: &Mind,
        beliefs: &impl Beliefs,
    ) -> Option<DroppedGoal> {
        let goal = self.goal.clone()?;
        let own = rules.goals().get(&goal);
        let why = match own.filter(|&own| mind.repertoire().goals.contains(own)) {
            Some(own) => mind
                .why_dropped(rules, own, mind.goal(), beliefs)
                .describe(rules),
            None => "it is no longer among its goals".to_owned(),
        };
        Some(DroppedGoal { goal, why })
    }
}
