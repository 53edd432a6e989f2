//! One character's beliefs, by name.

mod candidates;
mod chooser;
mod choosing;
mod deeds;
mod explain;
mod rebind;
mod retargeting;
mod update;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use self::candidates::{ChosenCandidate, OfferedCandidate};
pub(crate) use self::chooser::ChoiceMemory;
use crate::claim_table::ThingId;
use crate::rules::BlackboardRules;
use crate::{ActionId, Beliefs, GoalId, Id, IdSet, MeasureId, Mistake, Rules, Sighting, TargetId};

type Measures = SmallVec<[f32; 8]>;

/// Beliefs that are set by name. With [`Rules::for_blackboards`] a blackboard also keeps variables
/// and memories, computes derived measures, has a personality, and chooses among candidates.
///
/// ```
/// use ironwill_mind::{Blackboard, Mind, Planner, Rules, RulesSpec, Sighting, Vocabulary};
///
/// let spec = RulesSpec::<()>::from_ron(r#"(
///     facts: [(name: "fed")],
///     goals: [(name: "eat", wants: [Is("fed")], for_each: "bush", factors: [
///         ("hunger", Linear(0, 1)), ("bush.berries", Linear(0, 10)), ("bush.distance", Linear(50, 0)),
///     ])],
///     actions: [(name: "graze", verb: (), target: "bush", effects: [Set("fed")])],
/// )"#)?;
/// let rules = Rules::for_blackboards(&spec, Vocabulary::new(["hunger", "bush.berries"], ["bush"]))?;
/// let (mut mind, mut board) = (Mind::new(rules.everything()), Blackboard::new(&rules));
///
/// board.set(&rules, "hunger", 0.8)?;
/// board.offer(&rules, "bush", [
///     (Sighting { key: 1, at: [2.0, 0.0, 0.0] }, [1.0]),
///     (Sighting { key: 2, at: [9.0, 0.0, 0.0] }, [8.0]),
/// ])?;
/// board.think(&mut mind, &rules, 0.0, &mut Planner::default(), 200, drop);
/// assert_eq!(board.aim(&mind, &rules).map(|bush| bush.key), Some(2));
///
/// let slip = board.set(&rules, "hungr", 1.0).unwrap_err();
/// assert_eq!(slip.to_string(), r#"unknown measure "hungr"; did you mean "hunger"?"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
// This order keeps the fields that every thought reads together in memory.
#[repr(C)]
pub struct Blackboard {
    measures: Measures,
    /// The game's measures that have no value yet, in order.
    unset: Vec<MeasureId>,
    likings: Vec<(GoalId, f32)>,
    suggestions: Vec<(GoalId, f32)>,
    /// For a target with candidates, this has the nearest.
    targets: Vec<Option<Sighting>>,
    position: [f32; 3],
    candidates: Vec<OfferedCandidate>,
    /// The key of each target at the last thought that knew of it. For a target with candidates,
    /// the nearest one's key.
    nearest: Vec<(TargetId, u64)>,
    choices: Vec<ChosenCandidate>,
    /// The blacklist: keys of candidates on which a step has failed, and until when they are
    /// skipped.
    blacklisted: Vec<(u64, f64)>,
    /// When each memory was last filled, and each action last done.
    filled: Vec<(TargetId, f64)>,
    done: Vec<(ActionId, f64)>,
    personality: Option<String>,
    running: Option<RunningStep>,
    last_thought: Option<f64>,
    /// The blacklist for plain places, which have no key.
    blacklisted_places: Vec<([f32; 3], f64)>,
    /// The goal that the last thought left the mind with.
    pursued: Option<GoalId>,
    /// Whether the game has finished the running step.
    is_finished: bool,
    /// The state of the generator behind `Chance`.
    seed: u64,
    /// How many steps of the pursued goal had failed, as of the last thought.
    failed_steps: u8,
    /// When the query of each found target last looked for a better candidate.
    looked: Vec<(TargetId, f64)>,
    /// How much others have claimed of each thing, sorted by thing.
    claimed: Vec<(ThingId, f32)>,
}

crate::stored::serde_with_newer_fields!(Blackboard {
    measures, unset, likings, suggestions, targets, position, candidates, nearest, choices,
    blacklisted = "shunned", filled, done, personality, running, last_thought
} + { blacklisted_places, pursued, is_finished } + { seed, failed_steps, looked, claimed });

/// The position of a measure that no vocabulary has.
const STORED_MARK: usize = u16::MAX as usize;
const NEWER_GROUPS: usize = 2;

impl Blackboard {
    fn mark(&mut self) {
        self.unset
            .extend([MeasureId::from_index(STORED_MARK); NEWER_GROUPS]);
    }

    fn unmark(&mut self) -> usize {
        std::iter::from_fn(|| self.unset.pop_if(|last| last.index() == STORED_MARK)).count()
    }
}

/// The step that the last thought left running.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename = "Running")]
struct RunningStep {
    action: ActionId,
    steps_before: usize,
    aim: Option<Sighting>,
}

impl Blackboard {
    /// A blackboard that knows nothing yet. Until each of the game's measures has been set,
    /// thoughts report the first unset one with [`Event::Unsensed`](crate::Event::Unsensed).
    pub fn new<V>(rules: &Rules<V>) -> Self {
        let board_rules = &rules.board_rules;
        let mut measures: Measures = SmallVec::from_elem(0.0, rules.vocabulary.measures.len());
        for (measure, variable) in &board_rules.vars {
            measures[measure.index()] = variable.start;
        }
        // The measures of an unknown target are rightly 0, so they do not count as unset.
        let features: IdSet<MeasureId> = board_rules.features.iter().flatten().copied().collect();
        let unset = (0..board_rules.game_measure_count)
            .map(MeasureId::from_index)
            .filter(|&id| !features.contains(id))
            .collect();
        Self {
            measures,
            unset,
            targets: vec![None; rules.vocabulary.targets.len()],
            ..Self::default()
        }
    }

    /// The value of a measure or a variable. Where the goal of the last thought has chosen among
    /// candidates, it is the value with the chosen one.
    pub fn get<V>(&self, rules: &Rules<V>, name: &str) -> Result<f32, Mistake> {
        Ok(self.as_chosen(
            self.pursued,
            rules.vocabulary.measures.find(name)?,
            &rules.board_rules,
        ))
    }

    /// Sets one of the game's measures, or a variable.
    pub fn set<V>(&mut self, rules: &Rules<V>, name: &str, value: f32) -> Result<(), Mistake> {
        let measure = rules.vocabulary.measures.find(name)?;
        if rules
            .board_rules
            .derived_measures
            .iter()
            .any(|&(derived, _)| derived == measure)
        {
            return Err(Mistake::new(
                format!("{name:?} is worked out"),
                "set what it is worked out from",
            ));
        }
        self.set_measure(measure, value);
        Ok(())
    }

    /// Sets a variable, within its limits.
    pub fn set_variable<V>(
        &mut self,
        rules: &Rules<V>,
        name: &str,
        value: f32,
    ) -> Result<(), Mistake> {
        let measure = rules.vocabulary.measures.find(name)?;
        let is_no_variable = || {
            Mistake::new(
                format!("{name:?} is not one of the `vars`"),
                "set what it comes from",
            )
        };
        let (_, variable) = rules
            .board_rules
            .vars
            .iter()
            .find(|(own, _)| *own == measure)
            .ok_or_else(is_no_variable)?;
        self.set_measure(measure, variable.clamp(value.into()) as f32);
        Ok(())
    }

    /// Says what a target is, or that none is known.
    pub fn see<V>(
        &mut self,
        rules: &Rules<V>,
        target: &str,
        sighting: Option<Sighting>,
    ) -> Result<(), Mistake> {
        self.set_target(settable_target(rules, target)?, sighting);
        Ok(())
    }

    /// Says which things a target could be. A goal with `for_each` takes the one for which it
    /// scores most, and any other goal the nearest. Queries `of` the target see them too.
    ///
    /// Each comes with its values for those of the game's measures that are named after the target,
    /// such as `bush.berries`, in the order of the vocabulary.
    pub fn offer<V>(
        &mut self,
        rules: &Rules<V>,
        target: &str,
        candidates: impl IntoIterator<Item = (Sighting, impl AsRef<[f32]>)>,
    ) -> Result<(), Mistake> {
        let id = settable_target(rules, target)?;
        let features = rules.board_rules.features_of(id);
        self.set_target(id, None);
        for (sighting, values) in candidates {
            let count = values.as_ref().len();
            if count != features.len() {
                let names: Vec<&str> = features
                    .iter()
                    .map(|&feature| &rules.vocabulary.measures[feature])
                    .collect();
                let cause = format!(
                    "a candidate for {target:?} has {count} values, and not {}",
                    features.len()
                );
                return Err(Mistake::new(
                    cause,
                    format!("give one for each of {names:?}"),
                ));
            }
            self.add_candidate(id, sighting, values.as_ref());
        }
        Ok(())
    }

    /// As [`Blackboard::set`], without looking a name up.
    #[inline]
    pub fn set_measure(&mut self, measure: MeasureId, value: f32) {
        if let Some(slot) = self.measures.get_mut(measure.index()) {
            *slot = value;
        }
        if !self.unset.is_empty() {
            self.mark_as_set(measure);
        }
    }

    #[cold]
    fn mark_as_set(&mut self, measure: MeasureId) {
        self.unset.retain(|&other| other != measure);
        self.unset.shrink_to_fit();
    }

    /// As [`Blackboard::see`], without looking a name up. The sighting replaces any candidates.
    pub fn set_target(&mut self, target: TargetId, sighting: Option<Sighting>) {
        self.candidates
            .retain(|candidate| candidate.target != target);
        self.filled.retain(|&(memory, _)| memory != target);
        if let Some(slot) = self.targets.get_mut(target.index()) {
            *slot = sighting;
        }
    }

    /// Adds one candidate, as [`Blackboard::offer`] does after it has set the target to `None`.
    pub fn add_candidate(&mut self, target: TargetId, sighting: Sighting, values: &[f32]) {
        self.candidates.push(OfferedCandidate {
            target,
            sighting,
            values: values.into(),
        });
    }

    /// Says where the character stands.
    #[inline]
    pub fn move_to(&mut self, position: [f32; 3]) {
        self.position = position;
    }

    /// Adds `score` to the score of `goal`, replacing any earlier suggestion of it. A score of 0
    /// withdraws the suggestion.
    pub fn suggest<V>(&mut self, rules: &Rules<V>, goal: &str, score: f32) -> Result<(), Mistake> {
        put(&mut self.suggestions, rules.goals().find(goal)?, score);
        Ok(())
    }

    /// Gives the character one of the rules' personalities, and sets the variables for which that
    /// has a starting value.
    pub fn set_personality<V>(&mut self, rules: &Rules<V>, name: &str) -> Result<(), Mistake> {
        let personality = &rules.board_rules.personalities
            [rules.board_rules.personality_names.find(name)?.index()];
        personality.vars.iter().for_each(|&(var, start)| {
            self.set_measure(rules.board_rules.vars[var.index()].0, start)
        });
        self.likings.clone_from(&personality.weights);
        self.personality = Some(name.to_owned());
        Ok(())
    }

    /// Replaces the key of each known thing, for a game whose things get new ids when it is loaded.
    pub fn map_keys(&mut self, mut new_key: impl FnMut(u64) -> u64) {
        let candidates = self
            .candidates
            .iter_mut()
            .map(|candidate| &mut candidate.sighting);
        let chosen = self.choices.iter_mut().map(|choice| &mut choice.sighting);
        let aim = self.running.iter_mut().flat_map(|running| &mut running.aim);
        let sightings = self
            .targets
            .iter_mut()
            .flatten()
            .chain(candidates)
            .chain(chosen)
            .chain(aim);
        let bare = self
            .blacklisted
            .iter_mut()
            .map(|(key, _)| key)
            .chain(self.nearest.iter_mut().map(|(_, key)| key));
        let keys = sightings.map(|sighting| &mut sighting.key).chain(bare);
        keys.filter(|key| **key != 0)
            .for_each(|key| *key = new_key(*key));
        self.claimed.clear();
    }

    #[inline]
    fn choice(&self, goal: GoalId) -> Option<&ChosenCandidate> {
        self.choices.iter().find(|choice| choice.goal == goal)
    }

    /// `measure` with the candidate that `goal` has chosen. A measure that depends on no candidate
    /// is read from the blackboard itself, since it may have been set after the choice.
    #[inline]
    fn as_chosen(
        &self,
        goal: Option<GoalId>,
        measure: MeasureId,
        board_rules: &BlackboardRules,
    ) -> f32 {
        let depends_on_candidate = |choice: &&ChosenCandidate| {
            board_rules.features_of(choice.target).contains(&measure)
                || board_rules
                    .derived_measures
                    .iter()
                    .any(|&(id, _)| id == measure)
        };
        let choice = goal
            .and_then(|goal| self.choice(goal))
            .filter(depends_on_candidate);
        read(
            choice.map_or(&self.measures, |choice| &choice.measures),
            measure,
        )
    }

    #[inline]
    fn sighting(&self, target: TargetId) -> Option<Sighting> {
        *self.targets.get(target.index())?
    }
}

impl Beliefs for Blackboard {
    #[inline]
    fn measure(&self, measure: MeasureId) -> f32 {
        read(&self.measures, measure)
    }

    fn target(&self, target: TargetId) -> Option<Sighting> {
        self.sighting(target)
    }

    #[inline]
    fn position(&self) -> [f32; 3] {
        self.position
    }

    #[inline]
    fn suggestion(&self, goal: GoalId) -> f32 {
        look_up(&self.suggestions, goal).unwrap_or(0.0)
    }

    #[inline]
    fn liking(&self, goal: GoalId) -> f32 {
        look_up(&self.likings, goal).unwrap_or(1.0)
    }

    #[inline]
    fn measure_for(&self, goal: GoalId, measure: MeasureId) -> f32 {
        read(
            self.choice(goal)
                .map_or(&self.measures, |choice| &choice.measures),
            measure,
        )
    }

    #[inline]
    fn derived_measure(&self, goal: Option<GoalId>, measure: MeasureId) -> Option<f32> {
        Some(goal.map_or_else(
            || self.measure(measure),
            |goal| self.measure_for(goal, measure),
        ))
    }

    #[inline]
    fn target_for(&self, goal: GoalId, target: TargetId) -> Option<Sighting> {
        let chosen = self.choice(goal).filter(|choice| choice.target == target);
        chosen
            .map(|choice| choice.sighting)
            .or_else(|| self.sighting(target))
    }

    #[inline]
    fn measure_count(&self) -> usize {
        self.unset
            .first()
            .map_or(self.measures.len(), |measure| measure.index())
    }
}

fn settable_target<V>(rules: &Rules<V>, name: &str) -> Result<TargetId, Mistake> {
    let target = rules.vocabulary.targets.find(name)?;
    match rules.board_rules.found(target) {
        Some(found) => Err(Mistake::new(
            format!("{name:?} is found by a query"),
            format!(
                "offer candidates for {:?}",
                &rules.vocabulary.targets[found.of]
            ),
        )),
        None => Ok(target),
    }
}

/// Measures and nothing else.
struct MeasuresOnly<'a>(&'a [f32]);

impl Beliefs for MeasuresOnly<'_> {
    #[inline]
    fn measure(&self, measure: MeasureId) -> f32 {
        read(self.0, measure)
    }

    fn derived_measure(&self, _: Option<GoalId>, measure: MeasureId) -> Option<f32> {
        Some(self.measure(measure))
    }
}

#[inline]
fn read(measures: &[f32], measure: MeasureId) -> f32 {
    measures.get(measure.index()).copied().unwrap_or(0.0)
}

#[inline]
fn look_up<K: PartialEq, T: Copy>(pairs: &[(K, T)], key: K) -> Option<T> {
    pairs.iter().find(|pair| pair.0 == key).map(|pair| pair.1)
}

fn put<K: PartialEq, T>(pairs: &mut Vec<(K, T)>, key: K, value: T) {
    pairs.retain(|pair| pair.0 != key);
    pairs.push((key, value));
}

fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    a.iter()
        .zip(b)
        .map(|(a, b)| (a - b) * (a - b))
        .sum::<f32>()
        .sqrt()
}
