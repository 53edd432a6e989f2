//! The component that holds a mind.

use std::any::TypeId;
use std::sync::Arc;

use bevy_asset::{AssetPath, AssetServer, Handle};
use bevy_ecs::entity::{EntityMapper, MapEntities};
use bevy_ecs::prelude::*;
use bevy_reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use ironwill_mind::{
    ActionId, Blackboard, GoalId, Legend, Mind, Mistake, Repertoire, Rules, Sighting,
};

use crate::acting::ActiveStep;
use crate::cache::{CompiledRules, RulesCache};
use crate::explaining::ChosenNames;
use crate::history::Recorder;
use crate::lifecycle::{on_brain_inserted, on_brain_removed};
use crate::link::StepLink;
use crate::scheduling::ThinkTimer;
use crate::{MindRules, Step, Verbs};

/// A mind, on an entity that also has the [`Beliefs`](trait@crate::Beliefs) of a
/// [`MindPlugin`](crate::MindPlugin).
///
/// It can be cloned, moved and serialised at any moment, with the path of its rules and a clock of
/// its own. Wherever it is then inserted it goes on with its plan, under those rules as they are by
/// then. It starts its running step again, unless the game had ended that, or it is a clone that
/// takes the place of its original.
#[derive(Component, Clone, Reflect)]
#[component(map_entities, on_insert = on_brain_inserted::<V>, on_remove = on_brain_removed::<V>)]
#[require(Step, ThinkTimer<V>, ActiveStep<V>)]
#[reflect(opaque, type_path = false, Component, Clone, Serialize, Deserialize)]
// This order keeps the fields that every frame and every thought read together in memory.
#[repr(C)]
pub struct Brain<V: Verbs> {
    /// The version of the rules cache that the brain last synced with, or 0 to force a sync.
    pub(crate) version: u64,
    /// The type of beliefs that `rules` were compiled against, while its entity has those.
    pub(crate) beliefs: Option<TypeId>,
    /// Seconds on the brain's clock since its last thought.
    pub(crate) since_thought: f64,
    pub(crate) link: StepLink,
    /// The rules of the last thought.
    pub(crate) rules: Option<Arc<CompiledRules<V>>>,
    /// The brain's clock, as of its last thought.
    pub(crate) seconds: f64,
    pub(crate) recorder: Option<Box<Recorder>>,
    pub(crate) mind: Mind,
    pub(crate) board: Blackboard,
    pub(crate) asset: Handle<MindRules<V>>,
    pub(crate) path: Option<Arc<AssetPath<'static>>>,
    /// What the ids in its mind stand for.
    pub(crate) legend: Option<Arc<Legend>>,
    /// A personality that is to be applied once the brain has rules.
    pub(crate) personality: Option<String>,
    pub(crate) names: ChosenNames,
    /// The brain's place in the order in which brains were installed. Claims are settled in this
    /// order, and it is the seed of a brain that was given none.
    pub(crate) serial: u64,
    pub(crate) seed: Option<u64>,
}

impl<V: Verbs> Brain<V> {
    /// A brain with every goal and action of `rules`. It starts to think when they have loaded.
    pub fn new(rules: Handle<MindRules<V>>) -> Self {
        Self {
            path: rules.path().cloned().map(Arc::new),
            asset: rules,
            rules: None,
            version: 0,
            legend: None,
            mind: Mind::default(),
            board: Blackboard::default(),
            personality: None,
            seconds: 0.0,
            since_thought: 0.0,
            beliefs: None,
            link: StepLink::default(),
            recorder: None,
            names: ChosenNames::default(),
            serial: 0,
            seed: None,
        }
    }

    /// Gives the brain one of the `personalities` of its rules.
    pub fn with_personality(self, name: impl Into<String>) -> Self {
        Self {
            personality: Some(name.into()),
            ..self
        }
    }

    /// Seeds the `Chance`s of the brain's rules. Without this, each new brain has a seed of its
    /// own, which depends only on how many were inserted before it.
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self.board.set_seed(seed);
        self
    }

    /// The same brain under other rules, to be inserted. A stored brain needs this if its rules
    /// came from no file.
    pub fn with_rules(self, rules: Handle<MindRules<V>>) -> Self {
        Self {
            path: rules.path().cloned().map(Arc::new),
            asset: rules,
            ..self
        }
    }

    /// The name of the goal that the brain pursues.
    pub fn goal(&self) -> Option<&str> {
        Some(&self.rules()?.goals()[self.mind.goal()?])
    }

    /// The name of the action that the brain is carrying out.
    pub fn action(&self) -> Option<&str> {
        Some(&self.rules()?.actions()[self.step()?])
    }

    /// What the current action `says`, for the game to show or play.
    pub fn says(&self) -> Option<&str> {
        self.rules()?.action(self.step()?).says.as_deref()
    }

    /// The names of the steps of its plan, finished ones included.
    pub fn plan(&self) -> impl Iterator<Item = &str> {
        self.rules().into_iter().flat_map(|rules| {
            self.mind
                .plan()
                .iter()
                .map(|&action| &rules.actions()[action])
        })
    }

    /// The value of a measure or a variable, as of its last thought. Where its goal has chosen
    /// among candidates, it is the value with the chosen one.
    pub fn get(&self, measure: &str) -> Result<f32, Mistake> {
        self.board
            .get(self.rules().ok_or_else(no_rules_yet)?, measure)
    }

    /// Sets one of the `vars` of its rules.
    pub fn set(&mut self, variable: &str, value: f32) -> Result<(), Mistake> {
        self.board.set_variable(
            &self.rules.as_ref().ok_or_else(no_rules_yet)?.rules,
            variable,
            value,
        )
    }

    /// Adds `score` to the score of `goal`, as a leader or a player might, until the goal is
    /// suggested again with 0.
    pub fn suggest(&mut self, goal: &str, score: f32) -> Result<(), Mistake> {
        self.board.suggest(
            &self.rules.as_ref().ok_or_else(no_rules_yet)?.rules,
            goal,
            score,
        )
    }

    /// The brain's rules, once it has thought.
    pub fn rules(&self) -> Option<&Rules<V>> {
        Some(&self.rules.as_ref()?.rules)
    }

    /// The brain's ranking, goal and plan, by the ids of its [rules](Brain::rules).
    pub fn mind(&self) -> &Mind {
        &self.mind
    }

    /// For changing the mind's repertoire, or having it plan again. The verb follows at the next
    /// thought, and removing a goal also removes those that are `part_of` it.
    pub fn mind_mut(&mut self) -> &mut Mind {
        self.version = 0;
        &mut self.mind
    }

    /// What the brain believed at its last thought.
    pub fn blackboard(&self) -> &Blackboard {
        &self.board
    }

    /// The time of the brain's last thought, by its own clock. The clock stands still while the
    /// brain is paused or disabled.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The mind's step, unless the game has ended that and the mind has not been told yet.
    pub(crate) fn step(&self) -> Option<ActionId> {
        self.mind.step().filter(|_| self.link.outcome.is_none())
    }

    /// Whether the brain has been read back, and has not got its rules since.
    pub(crate) fn is_loaded(&self) -> bool {
        self.rules.is_none() && self.legend.is_some()
    }

    pub(crate) fn aim(&self) -> Option<Sighting> {
        self.board.aim(&self.mind, self.rules()?)
    }

    pub(crate) fn map_keys(&mut self, mut new_key: impl FnMut(u64) -> u64) {
        self.board.map_keys(&mut new_key);
        if let Some(aim) = self
            .link
            .unreported
            .as_mut()
            .and_then(|end| end.aim.as_mut())
            .filter(|aim| aim.key != 0)
        {
            aim.key = new_key(aim.key);
        }
    }

    pub(crate) fn set_beliefs(&mut self, beliefs: Option<TypeId>) {
        self.beliefs = beliefs;
        self.version = 0;
    }

    /// A brain that has been read back has only the path of its rules, and one that has thought may
    /// have a handle from another app.
    pub(crate) fn load_rules(&mut self, server: &AssetServer) {
        match &self.path {
            Some(path) if self.asset.is_uuid() || self.rules.is_some() => {
                self.asset = server.load(&**path)
            }
            None if self.is_loaded() && self.asset == Handle::default() => {
                log::error!(
                    "a brain was stored with rules that came from no file; give them to it with Brain::with_rules"
                );
            }
            _ => {}
        }
    }

    /// Switches to the current version of the brain's rules in `cache`.
    #[cold]
    pub(crate) fn sync_rules<B: 'static>(&mut self, cache: &RulesCache<B, V>) {
        if self
            .beliefs
            .is_some_and(|beliefs| beliefs != TypeId::of::<B>())
        {
            return;
        }
        if let Some(compiled) = cache
            .get(self.asset.id())
            .and_then(|entry| entry.rules.as_ref())
        {
            self.beliefs = Some(TypeId::of::<B>());
            if self
                .rules
                .as_ref()
                .is_none_or(|own| !Arc::ptr_eq(own, compiled))
            {
                self.rebind(compiled);
            }
            self.apply_personality(&compiled.rules);
            self.drop_orphaned_goals(&compiled.rules);
        }
        if self.beliefs.is_some() {
            self.version = cache.version();
        }
    }

    fn rebind(&mut self, compiled: &Arc<CompiledRules<V>>) {
        let rules = &compiled.rules;
        match self.legend.replace(rules.legend().clone()) {
            Some(old) => {
                self.mind.rebind(&old, rules);
                self.board.rebind(&old, rules);
            }
            None => {
                self.mind = Mind::new(rules.everything());
                self.board = Blackboard::new(rules);
                self.board.set_seed(self.seed.unwrap_or(self.serial));
            }
        }
        self.rules = Some(compiled.clone());
    }

    /// A personality that the rules lack is tried again when they change.
    fn apply_personality(&mut self, rules: &Rules<V>) {
        let board = &mut self.board;
        self.personality.take_if(|name| {
            board
                .set_personality(rules, name)
                .inspect_err(|slip| log::error!("{slip}"))
                .is_ok()
        });
    }

    /// Takes away each goal that is `part_of` one that the mind lacks.
    fn drop_orphaned_goals(&mut self, rules: &Rules<V>) {
        let orphan = |Repertoire { goals, .. }: &Repertoire| {
            goals.iter().find(|&goal: &GoalId| {
                rules
                    .goal(goal)
                    .part_of
                    .is_some_and(|whole| !goals.contains(whole))
            })
        };
        while let Some(goal) = orphan(self.mind.repertoire()) {
            let mut repertoire = self.mind.repertoire().clone();
            repertoire.goals.set(goal, false);
            self.mind.set_repertoire(repertoire);
        }
    }
}

pub(crate) fn no_rules_yet() -> Mistake {
    Mistake::new(
        "the brain has not thought yet",
        "wait until its rules have loaded",
    )
}

impl<V: Verbs> MapEntities for Brain<V> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.map_keys(|key| {
            Entity::try_from_bits(key).map_or(key, |entity| mapper.get_mapped(entity).to_bits())
        });
    }
}
