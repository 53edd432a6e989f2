//! One character's mind without an `App`, for tests of what it decides.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::path::Path;

use bevy_ecs::entity::Entity;
use bevy_math::Vec3;
use ironwill_mind::{Blackboard, Mind, Mistake, Mistakes, Planner, Rules, Sighting};

use crate::asset::decode;
use crate::{Beliefs, MindRules, Report, Target, Verbs};

/// A mind to hand beliefs to in a test. It decides as a [`Brain`](crate::Brain) with the same rules
/// would, when nobody else has claimed anything.
///
/// ```
/// use bevy_ironwill::prelude::*;
///
/// #[derive(Beliefs)]
/// struct Farmer { fatigue: f32 }
///
/// #[derive(Verbs, Clone, serde::Deserialize)]
/// enum Verb { Work, Sleep }
///
/// let mut mind = TestMind::<Farmer, Verb>::from_ron(r#"(
///     goals: [
///         (name: "work", plan: ["hoe"], weight: 0.5),
///         (name: "rest", plan: ["sleep"], factors: [("fatigue", Linear(0, 1))]),
///     ],
///     actions: [(name: "hoe", verb: Work), (name: "sleep", verb: Sleep)],
/// )"#)?;
/// mind.think(&Farmer { fatigue: 0.9 });
/// assert_eq!((mind.goal(), mind.plan()), (Some("rest"), vec!["sleep"]));
/// # Ok::<(), bevy_ironwill::mind::Mistakes>(())
/// ```
pub struct TestMind<B, V> {
    rules: Rules<V>,
    warnings: Vec<String>,
    mind: Mind,
    board: Blackboard,
    planner: Planner,
    seconds: f64,
    position: Vec3,
    places: BTreeMap<u64, Vec3>,
    beliefs: PhantomData<fn(B)>,
}

impl<B: Beliefs, V: Verbs> TestMind<B, V> {
    /// Reads the rule file at `path`, and fails with every mistake that it has.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Mistakes> {
        let name = path.as_ref().display();
        let bytes = std::fs::read(&path).map_err(|error| {
            let fix = "give its path from the folder of the package";
            Mistakes(vec![Mistake::new(
                format!("cannot read {name}: {error}"),
                fix,
            )])
        })?;
        Self::from_ron(&decode(&bytes)).map_err(|mut mistakes| {
            for mistake in &mut mistakes.0 {
                mistake.cause = format!("{name}, {}", mistake.cause);
            }
            mistakes
        })
    }

    /// As [`TestMind::open`], for the text of such a file.
    pub fn from_ron(text: &str) -> Result<Self, Mistakes> {
        let asset = MindRules::<V>::from_ron(text)?;
        let (rules, spec) = asset
            .compile::<B>()
            .map_err(|mistakes| asset.with_lines(mistakes))?;
        let warnings = asset.warnings(&rules, &spec).into_iter();
        Ok(Self {
            warnings: warnings.map(|warning| asset.place(warning)).collect(),
            mind: Mind::new(rules.everything()),
            board: Blackboard::new(&rules),
            rules,
            planner: Planner::default(),
            seconds: 0.0,
            position: Vec3::ZERO,
            places: BTreeMap::new(),
            beliefs: PhantomData,
        })
    }

    /// What the game would warn of in these rules.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Sets one of the `vars` of its rules.
    pub fn set(&mut self, variable: &str, value: f32) -> Result<(), Mistake> {
        self.board.set_variable(&self.rules, variable, value)
    }

    /// The value of a variable or a measure.
    pub fn get(&self, measure: &str) -> Result<f32, Mistake> {
        self.board.get(&self.rules, measure)
    }

    /// As [`Brain::with_personality`](crate::Brain::with_personality).
    pub fn set_personality(&mut self, name: &str) -> Result<(), Mistake> {
        self.board.set_personality(&self.rules, name)
    }

    /// As [`Brain::with_seed`](crate::Brain::with_seed).
    pub fn set_seed(&mut self, seed: u64) {
        self.board.set_seed(seed);
    }

    /// As [`Brain::suggest`](crate::Brain::suggest).
    pub fn suggest(&mut self, goal: &str, score: f32) -> Result<(), Mistake> {
        self.board.suggest(&self.rules, goal, score)
    }

    /// Says where the character stands. It starts at the origin. Distances are in three
    /// dimensions, so give every place of a 2D game the same `z`.
    pub fn move_to(&mut self, position: Vec3) {
        self.position = position;
    }

    /// Says where an entity is. One that has no place is where the character stands.
    pub fn place(&mut self, entity: Entity, position: Vec3) {
        self.places.insert(entity.to_bits(), position);
    }

    /// Lets so many seconds pass before its next thought.
    pub fn wait(&mut self, seconds: f64) {
        self.seconds += seconds;
    }

    /// Has it think about `beliefs` until it has decided.
    pub fn think(&mut self, beliefs: &B) {
        let sight = |target| {
            let (key, at) = match target {
                Target::Entity(entity) => {
                    let key = entity.to_bits();
                    (key, *self.places.get(&key).unwrap_or(&self.position))
                }
                Target::Place(place) => (0, place),
            };
            Some(Sighting { key, at: at.into() })
        };
        self.board.move_to(self.position.into());
        beliefs.report(&mut Report::new(&mut self.board, &sight, &mut Vec::new()));
        self.board.think(
            &mut self.mind,
            &self.rules,
            self.seconds,
            &mut self.planner,
            u32::MAX,
            drop,
        );
    }

    /// Ends its step as done, which it learns at its next thought.
    pub fn finish_step(&mut self) {
        self.board.finish_step(&mut self.mind);
    }

    /// Ends its step as failed.
    pub fn fail_step(&mut self) {
        if self.mind.step().is_some() {
            self.mind.fail_step(&self.rules, self.seconds);
        }
    }

    /// The goal that it pursues.
    pub fn goal(&self) -> Option<&str> {
        Some(&self.rules.goals()[self.mind.goal()?])
    }

    /// The actions that are left of its plan, the present one first.
    pub fn plan(&self) -> Vec<&str> {
        let steps = self.mind.steps_left().iter();
        steps.map(|&action| &self.rules.actions()[action]).collect()
    }

    /// The verb of its present step.
    pub fn verb(&self) -> Option<&V> {
        self.mind.verb(&self.rules)
    }

    /// What its present step is aimed at.
    pub fn target(&self) -> Option<Target> {
        let aim = self.board.aim(&self.mind, &self.rules)?;
        Some(Entity::try_from_bits(aim.key).map_or(Target::Place(aim.at.into()), Target::Entity))
    }

    /// Why `goal` is or is not pursued, in a sentence. It makes a good message for an assertion.
    pub fn why(&self, goal: &str) -> Result<String, Mistake> {
        let goal = self.rules.goals().find(goal)?;
        Ok(self
            .mind
            .why_not(&self.rules, goal, &self.board, self.seconds)
            .sentence)
    }
}
