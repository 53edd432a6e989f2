//! The component that holds a mind.

use std::sync::Arc;

use bevy_asset::{AssetPath, AssetServer, Handle};
use bevy_ecs::entity::{EntityMapper, MapEntities};
use bevy_ecs::prelude::*;
use bevy_reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use ironwill_mind::{Blackboard, Legend, Mind, Mistake, Rules};
use serde::{Deserialize, Serialize};

use crate::acting::Running;
use crate::library::Library;
use crate::pace::Turn;
use crate::{MindRules, Step, Verbs};

/// A mind, on an entity that also has the [`Beliefs`](trait@crate::Beliefs) of a [`MindPlugin`](crate::MindPlugin).
///
/// It serialises whole, with the path of its rules and a clock of its own. One that is read back and inserted goes on with
/// its plan, under those rules as they are by then, and starts its running step again.
#[derive(Component, Clone, Reflect, Serialize, Deserialize)]
#[component(map_entities)]
#[require(Step, Turn, Running<V>)]
#[reflect(opaque, type_path = false, Component, Clone, Serialize, Deserialize)]
#[serde(bound = "")]
// In this order, what every thought reads lies together.
#[repr(C)]
pub struct Brain<V: Verbs> {
    /// The rules that it last thought under.
    #[serde(skip)]
    pub(crate) rules: Option<Arc<Rules<V>>>,
    /// That of the library when it last looked there.
    #[serde(skip)]
    pub(crate) edition: u64,
    /// How long it has lived, as of its last thought.
    pub(crate) seconds: f64,
    pub(crate) mind: Mind,
    pub(crate) board: Blackboard,
    #[serde(skip)]
    pub(crate) asset: Handle<MindRules<V>>,
    path: Option<Arc<AssetPath<'static>>>,
    /// What the ids in its mind stand for.
    legend: Option<Arc<Legend>>,
    /// One that it is to get when it has rules.
    personality: Option<String>,
}

impl<V: Verbs> Brain<V> {
    /// One with every goal and action of `rules`. It starts to think when they have loaded.
    pub fn new(rules: Handle<MindRules<V>>) -> Self {
        Self {
            path: rules.path().cloned().map(Arc::new),
            asset: rules,
            rules: None,
            edition: 0,
            legend: None,
            mind: Mind::default(),
            board: Blackboard::default(),
            personality: None,
            seconds: 0.0,
        }
    }

    /// Gives it one of the `personalities` of its rules.
    pub fn with_personality(self, name: impl Into<String>) -> Self {
        Self { personality: Some(name.into()), ..self }
    }

    /// The same mind under other rules, to be inserted. One that was stored needs this if its rules came from no file.
    pub fn with_rules(self, rules: Handle<MindRules<V>>) -> Self {
        Self { path: rules.path().cloned().map(Arc::new), asset: rules, ..self }
    }

    /// The name of the goal that it pursues.
    pub fn goal(&self) -> Option<&str> {
        Some(&self.rules()?.goals()[self.mind.goal()?])
    }

    /// The name of the action that it is carrying out.
    pub fn action(&self) -> Option<&str> {
        Some(&self.rules()?.actions()[self.mind.step()?])
    }

    /// The names of the steps of its plan, finished ones included.
    pub fn plan(&self) -> impl Iterator<Item = &str> {
        self.rules().into_iter().flat_map(|rules| self.mind.plan().iter().map(|&action| &rules.actions()[action]))
    }

    /// Why it is, or is not, pursuing `goal`, in a sentence.
    pub fn why(&self, goal: &str) -> Result<String, Mistake> {
        let rules = self.rules().ok_or_else(has_no_rules)?;
        Ok(self.mind.why_not(rules, rules.goals().find(goal)?, &self.board, self.seconds).sentence)
    }

    /// The value of a measure or a variable, as of its last thought.
    pub fn get(&self, measure: &str) -> Result<f32, Mistake> {
        self.board.get(self.rules().ok_or_else(has_no_rules)?, measure)
    }

    /// Sets one of the `vars` of its rules.
    pub fn set(&mut self, variable: &str, value: f32) -> Result<(), Mistake> {
        self.board.set(self.rules.as_deref().ok_or_else(has_no_rules)?, variable, value)
    }

    /// Adds `score` to that of `goal`, as a leader or a player might, until it is suggested again with 0.
    pub fn suggest(&mut self, goal: &str, score: f32) -> Result<(), Mistake> {
        self.board.suggest(self.rules.as_deref().ok_or_else(has_no_rules)?, goal, score)
    }

    /// Its rules, once it has thought.
    pub fn rules(&self) -> Option<&Rules<V>> {
        self.rules.as_deref()
    }

    /// Its ranking, goal and plan, by the ids of its [rules](Brain::rules).
    pub fn mind(&self) -> &Mind {
        &self.mind
    }

    /// For changing its repertoire, or having it plan again. The verb follows at its next thought.
    pub fn mind_mut(&mut self) -> &mut Mind {
        &mut self.mind
    }

    /// What it believed at its last thought.
    pub fn blackboard(&self) -> &Blackboard {
        &self.board
    }

    /// The time of its last thought, by its own clock.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// A brain that has been read back has only the path of its rules.
    pub(crate) fn load_rules(&mut self, server: &AssetServer) {
        if let Some(path) = self.path.as_deref().cloned().filter(|_| self.asset.is_uuid()) {
            self.asset = server.load(path);
        }
    }

    /// Takes its rules over as `library` has them now. True if they are not those that it had.
    #[cold]
    pub(crate) fn catch_up<B>(&mut self, library: &Library<B, V>) -> bool {
        self.edition = library.edition();
        let rules = library.book(self.asset.id()).and_then(|book| book.rules.as_ref());
        let is_new = |rules: &&Arc<Rules<V>>| self.rules.as_ref().is_none_or(|own| !Arc::ptr_eq(own, rules));
        rules.filter(is_new).map(|rules| self.carry_over(rules)).is_some()
    }

    fn carry_over(&mut self, rules: &Arc<Rules<V>>) {
        match self.legend.replace(rules.legend().clone()) {
            Some(old) => {
                self.mind.rebind(&old, rules);
                self.board.rebind(&old, rules);
            }
            None => {
                self.mind = Mind::new(rules.everything());
                self.board = Blackboard::new(rules);
            }
        }
        // One that the rules lack is tried again when they change.
        let board = &mut self.board;
        self.personality
            .take_if(|name| board.set_personality(rules, name).inspect_err(|slip| log::error!("{slip}")).is_ok());
        self.rules = Some(rules.clone());
    }
}

fn has_no_rules() -> Mistake {
    Mistake::new("the brain has not thought yet", "wait until its rules have loaded")
}

impl<V: Verbs> MapEntities for Brain<V> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.board.map_keys(|key| Entity::try_from_bits(key).map_or(key, |entity| mapper.get_mapped(entity).to_bits()));
    }
}
