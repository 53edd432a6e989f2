//! A cache of the rules that are in use, compiled against one type of beliefs.

use std::any::type_name;
use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;
use std::sync::{Arc, Mutex};

use bevy_asset::{AssetEvent, AssetId, AssetLoadFailedEvent, AssetServer, Assets};
use bevy_ecs::prelude::*;
use ironwill_mind::{ActionId, GoalId, Id, NoPlan, Rules, RulesSpec, TargetId};

use crate::wording::Wording;
use crate::{Beliefs, MindRules, Verbs};

#[derive(Resource)]
pub(crate) struct RulesCache<B: 'static, V: Verbs> {
    entries: BTreeMap<AssetId<MindRules<V>>, CacheEntry<V>>,
    /// Rises whenever any rules change, so that a thought need not look up its own rules. It is
    /// never 0.
    version: u64,
    beliefs: PhantomData<fn(B)>,
}

pub(crate) struct CacheEntry<V> {
    /// The last version of the rules that had no mistake.
    pub rules: Option<Arc<CompiledRules<V>>>,
    /// What is wrong with the asset as it is now.
    pub mistakes: Vec<String>,
    /// Whether the rules differ from the asset, since the inspector has changed them.
    pub is_tweaked: bool,
    is_stale: bool,
}

pub(crate) struct CompiledRules<V> {
    pub rules: Rules<V>,
    pub has_claims: bool,
    /// Rules that claim nothing themselves can still weigh what others have claimed.
    pub may_read_claims: bool,
    /// Each goal with `for_each`, and its target.
    pub choices: Vec<(GoalId, TargetId)>,
    /// By action.
    wordings: Vec<Wording>,
    /// The goals for which the log has said that a search gave up.
    given_up: Mutex<BTreeSet<GoalId>>,
}

impl<V> CompiledRules<V> {
    fn new(rules: Rules<V>, may_read_claims: bool, wordings: Vec<Wording>) -> Arc<Self> {
        let goals = rules.goals().iter();
        let choices = goals.filter_map(|(goal, _)| Some((goal, rules.goal(goal).for_each()?)));
        let choices = Vec::from_iter(choices);
        Arc::new(Self {
            has_claims: rules.has_claims(),
            may_read_claims,
            choices,
            rules,
            wordings,
            given_up: Mutex::default(),
        })
    }

    pub fn verb(&self, action: ActionId) -> (&V, &Wording) {
        (
            &self.rules.action(action).verb,
            &self.wordings[action.index()],
        )
    }

    /// Having no plan is normal, so it is logged at debug level. Hitting the search limit is a
    /// warning, once for each goal.
    pub fn log_no_plan(&self, entity: Entity, goal: GoalId, why: &str) {
        let is_first = || {
            self.given_up
                .lock()
                .is_ok_and(|mut goals| goals.insert(goal))
        };
        let of_the_limit = NoPlan::Limit(0).to_string();
        let has_hit_the_limit = of_the_limit
            .split_once('0')
            .is_some_and(|(opening, _)| why.starts_with(opening));
        let level = if has_hit_the_limit && is_first() {
            log::Level::Warn
        } else {
            log::Level::Debug
        };
        log::log!(
            level,
            "{entity} has no plan for {}: {why}",
            &self.rules.goals()[goal]
        );
    }
}

impl<B, V: Verbs> Default for RulesCache<B, V> {
    fn default() -> Self {
        Self {
            entries: BTreeMap::new(),
            version: 1,
            beliefs: PhantomData,
        }
    }
}

impl<B, V: Verbs> RulesCache<B, V> {
    /// Asks for these rules to be compiled as soon as they are loaded.
    pub fn request(&mut self, id: AssetId<MindRules<V>>) -> &CacheEntry<V> {
        self.entries.entry(id).or_insert(CacheEntry {
            rules: None,
            mistakes: Vec::new(),
            is_tweaked: false,
            is_stale: true,
        })
    }

    #[inline]
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn get(&self, id: AssetId<MindRules<V>>) -> Option<&CacheEntry<V>> {
        self.entries.get(&id)
    }

    /// Changes the compiled rules, until their asset next changes. `tweak` has the ids of `shown`,
    /// which may be older.
    #[cfg(feature = "inspector")]
    pub fn tweak(
        &mut self,
        id: AssetId<MindRules<V>>,
        shown: &Rules<V>,
        tweak: ironwill_egui::Tweak,
    ) -> Option<()> {
        let entry = self.entries.get_mut(&id)?;
        let compiled = entry
            .rules
            .as_mut()
            .filter(|compiled| compiled.rules.legend() == shown.legend())?;
        let mut rules = compiled.rules.clone();
        tweak.apply(&mut rules).ok()?;
        *compiled = CompiledRules::new(rules, compiled.may_read_claims, compiled.wordings.clone());
        entry.is_tweaked = true;
        self.version += 1;
        Some(())
    }
}

pub(crate) fn compile_rules<B: Beliefs + 'static, V: Verbs>(
    mut cache: ResMut<RulesCache<B, V>>,
    mut changes: MessageReader<AssetEvent<MindRules<V>>>,
    mut failures: MessageReader<AssetLoadFailedEvent<MindRules<V>>>,
    assets: Res<Assets<MindRules<V>>>,
    server: Res<AssetServer>,
) {
    for change in changes.read() {
        match *change {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => {
                cache
                    .entries
                    .entry(id)
                    .and_modify(|entry| entry.is_stale = true);
            }
            // A brain that has asked for these rules in the meantime sees the new version, and
            // requests them again.
            AssetEvent::Unused { id } if cache.entries.remove(&id).is_some() => cache.version += 1,
            _ => {}
        }
    }
    // Bevy has logged these itself.
    for failure in failures.read() {
        cache
            .entries
            .entry(failure.id)
            .and_modify(|entry| entry.mistakes = vec![format!("{} cannot be read", failure.path)]);
    }
    let RulesCache {
        entries, version, ..
    } = &mut *cache;
    for (&id, entry) in entries.iter_mut().filter(|(_, entry)| entry.is_stale) {
        if let Some(asset) = assets.get(id) {
            let name = server.get_path(id).map_or_else(
                || format!("the rules for {}", type_name::<B>()),
                |path| path.to_string(),
            );
            entry.compile::<B>(asset, &name);
            *version += 1;
        }
    }
}

impl<V: Verbs> CacheEntry<V> {
    fn compile<B: Beliefs>(&mut self, asset: &MindRules<V>, name: &str) {
        let place = |mistake| format!("{name}, {}", asset.place(mistake));
        self.is_stale = false;
        self.mistakes.clear();
        match asset.compile::<B>() {
            Ok((rules, spec)) => {
                self.is_tweaked = false;
                for warning in asset.warnings(&rules, &spec) {
                    log::warn!("{}", place(warning));
                }
                let may_read_claims = may_read_claims(&rules, &spec);
                let wordings = Wording::of_each_action(&spec, &asset.text);
                let compiled = CompiledRules::new(rules, may_read_claims, wordings);
                if self.rules.replace(compiled).is_some() {
                    log::info!("{name} has changed, and is in use");
                }
            }
            Err(mistakes) => self.mistakes.extend(mistakes.into_iter().map(place)),
        }
        self.mistakes
            .iter()
            .for_each(|mistake| log::error!("{mistake}"));
    }
}

/// A vocabulary has `T.claimed` only if it is read, but any query may read `it.claimed`.
fn may_read_claims<V>(rules: &Rules<V>, spec: &RulesSpec<V>) -> bool {
    let mut measures = rules.vocabulary().measures.iter();
    rules.has_claims()
        || !spec.targets.is_empty()
        || measures.any(|(_, name)| name.ends_with(".claimed"))
}
