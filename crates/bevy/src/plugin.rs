//! The plugin, and the order of its systems.

use std::marker::PhantomData;

use bevy_app::{App, Last, Plugin, Update};
use bevy_asset::{AssetApp, Assets};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};

use crate::asset::RulesLoader;
use crate::cache::{RulesCache, compile_rules};
use crate::lifecycle::{stop_brains_without_beliefs, verb_observer};
use crate::thinking::run_minds;
use crate::{Beliefs, Brain, Claims, MindRules, Target, Thinking, Verbs};

/// These run in this order. A system that is in none of them works too, but may be a frame behind.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MindSystems {
    /// For the game's systems that fill beliefs in.
    Sense,
    /// Minds think, steps end, and the components of verbs come and go. Give it a run condition to
    /// pause them all, with their clocks.
    Think,
    /// For the game's systems that carry verbs out.
    Act,
}

/// Runs the mind of every entity that has the beliefs `B` and a [`Brain`] with the verbs `V`.
///
/// Add one for each type of beliefs; they can share their verbs. An entity may have a brain for
/// each type of verbs. It needs Bevy's `AssetPlugin` and `TimePlugin` before it.
pub struct MindPlugin<B, V> {
    schedule: InternedScheduleLabel,
    types: PhantomData<fn(B, V)>,
}

impl<B, V> MindPlugin<B, V> {
    /// A plugin whose [`MindSystems`] run in `schedule`, such as `FixedUpdate`. By default they run
    /// in `Update`.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self {
            schedule: schedule.intern(),
            types: PhantomData,
        }
    }
}

impl<B, V> Default for MindPlugin<B, V> {
    fn default() -> Self {
        Self::in_schedule(Update)
    }
}

impl<B: Beliefs + Component, V: Verbs> Plugin for MindPlugin<B, V> {
    fn build(&self, app: &mut App) {
        if !app.world().contains_resource::<Assets<MindRules<V>>>() {
            app.init_asset::<MindRules<V>>()
                .register_asset_loader(RulesLoader::<V>(PhantomData));
            app.register_type::<Brain<V>>();
            let world = app.world_mut();
            world.register_component::<Brain<V>>();
            let verbs = V::components(world);
            if !verbs.is_empty() {
                world.spawn(verb_observer::<V>().with_components(verbs));
            }
        }
        app.register_type::<Thinking>().register_type::<Target>();
        app.init_resource::<Thinking>()
            .init_resource::<Claims>()
            .init_resource::<RulesCache<B, V>>();
        app.configure_sets(
            self.schedule,
            (MindSystems::Sense, MindSystems::Think, MindSystems::Act).chain(),
        );
        app.add_systems(self.schedule, run_minds::<B, V>.in_set(MindSystems::Think));
        // These run in every frame, since a message would be missed while minds are paused.
        app.add_systems(
            Last,
            (compile_rules::<B, V>, stop_brains_without_beliefs::<B, V>),
        );
    }
}
