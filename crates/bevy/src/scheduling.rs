//! Scheduling: which minds think in this frame.

use std::any::TypeId;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_reflect::Reflect;
use bevy_time::Time;

use crate::cache::RulesCache;
use crate::{Brain, Step, Verbs};

/// The fractional part of the golden ratio. Its multiples spread evenly over 0 to 1, however many
/// are taken.
const GOLDEN_RATIO_FRACTION: f64 = 0.618_033_988_749_895;

/// How all minds think. Insert your own, or change it at any time.
#[derive(Resource, Clone, Debug, Reflect)]
#[reflect(Resource, no_auto_register)]
pub struct Thinking {
    /// Seconds from one thought of a mind to its next, 0.2 by default. Minds are staggered over
    /// that time. One whose step has ended does not wait.
    pub every: f32,
    /// How many minds of each type of beliefs may take their turn in one frame. Those that have
    /// waited longest go first. Thoughts after the end of a step are not counted. No limit by
    /// default.
    pub most_per_frame: usize,
    /// How many states a search may expand in one thought, 200 by default. A longer one goes on in
    /// the next frame. It is taken to be at least 1.
    pub search_budget: u32,
    /// For a 2D game, in which z only orders the drawing: leaves z out of places and distances.
    pub ignores_z: bool,
}

impl Default for Thinking {
    fn default() -> Self {
        Self {
            every: 0.2,
            most_per_frame: usize::MAX,
            search_budget: 200,
            ignores_z: false,
        }
    }
}

/// When a brain next thinks. This is kept apart from the brain, so that scheduling reads little
/// memory.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct ThinkTimer<V: Verbs> {
    /// The game time at which the next thought is due.
    due: f64,
    /// The brain's offset within the think interval, from 0 to 1.
    phase: f64,
    /// The frames for which the thought has been deferred. Priority goes by this, since game time
    /// may stand still.
    frames_waited: u32,
    /// [`Step::think_requests`] at the last thought.
    requests_handled: u32,
    /// Whether a brain has just been installed, which is due at once.
    pub is_new: bool,
    /// Whether the brain thinks in this frame.
    pub is_scheduled: bool,
    /// Whether the brain thinks at once, without waiting to be due or counting toward the limit for
    /// a frame.
    pub is_urgent: bool,
    /// Whether the thought of this frame may have changed its step.
    pub step_changed: bool,
    /// Whether the thought of this frame has claims to settle, or a history to enter.
    pub is_unsettled: bool,
    verbs: PhantomData<fn(V)>,
}

impl<V: Verbs> Default for ThinkTimer<V> {
    fn default() -> Self {
        Self {
            due: f64::INFINITY,
            phase: 0.0,
            frames_waited: 0,
            requests_handled: 0,
            is_new: true,
            is_scheduled: false,
            is_urgent: false,
            step_changed: false,
            is_unsettled: false,
            verbs: PhantomData,
        }
    }
}

impl<V: Verbs> ThinkTimer<V> {
    /// Records a thought at `now`, and schedules the next.
    #[inline]
    pub fn reschedule(&mut self, now: f64, interval: f64, think_requests: u32) {
        self.due = if interval > 0.0 {
            ((now / interval - self.phase).floor() + 1.0 + self.phase) * interval
        } else {
            now
        };
        self.frames_waited = 0;
        self.requests_handled = think_requests;
    }
}

type SchedulerData<V> = (
    Entity,
    &'static mut ThinkTimer<V>,
    &'static mut Brain<V>,
    Option<&'static mut Step>,
);

/// The brains that need something done before any mind thinks.
#[derive(Default)]
pub(crate) struct Newcomers {
    /// Those that are yet to be installed, since they were assigned and not inserted.
    pub assigned: Vec<Entity>,
    /// Those that have been read back, whose plans may have claims.
    pub loaded: Vec<Entity>,
}

/// Decides which of one plugin's minds think in this frame.
#[derive(SystemParam)]
pub(crate) struct ThinkScheduler<'w, 's, B: Component, V: Verbs> {
    minds: Query<'w, 's, SchedulerData<V>, With<B>>,
    cache: ResMut<'w, RulesCache<B, V>>,
    thinking: Res<'w, Thinking>,
    time: Res<'w, Time>,
    last_phase: Local<'s, f64>,
}

impl<B: Component, V: Verbs> ThinkScheduler<'_, '_, B, V> {
    /// Marks the minds that think in this frame.
    pub fn schedule(&mut self) -> Newcomers {
        let now = self.time.elapsed_secs_f64();
        // `every` may have been shortened since a timer was set.
        let latest = now + f64::from(self.thinking.every.max(0.0));
        let mut newcomers = Newcomers::default();
        let mut due = 0;
        for (entity, mut timer, mut brain, mut step) in &mut self.minds {
            let (timer, brain) = (
                timer.bypass_change_detection(),
                brain.bypass_change_detection(),
            );
            let think_requests = step.as_ref().map(|step| step.think_requests);
            let mut own_step = step
                .as_mut()
                .and_then(|step| step.bypass_change_detection().of_mut::<V>());
            if let Some(step) = &mut own_step {
                step.poll_task();
            }
            let is_linked = brain
                .link
                .is_linked_to(own_step.as_ref().map(|step| &step.run));
            let is_assigned = !(brain.link.is_installed && is_linked && think_requests.is_some());
            if is_assigned {
                newcomers.assigned.push(entity);
            }
            if !Self::can_think(&mut self.cache, brain) && !is_assigned {
                timer.is_scheduled = false;
                continue;
            }
            if brain.version == 0 && brain.is_loaded() {
                newcomers.loaded.push(entity);
            }
            // Only the frames that reach this count, so the clock of a paused or disabled brain
            // stands still.
            brain.since_thought += self.time.delta_secs_f64();
            if std::mem::take(&mut timer.is_new) {
                *self.last_phase = (*self.last_phase + GOLDEN_RATIO_FRACTION).fract();
                timer.phase = *self.last_phase;
                timer.due = timer.due.min(now);
            }
            timer.due = timer.due.min(latest);
            let has_outcome =
                brain.link.outcome.is_some() || own_step.is_some_and(|step| step.has_outcome);
            timer.is_urgent =
                is_assigned || has_outcome || think_requests != Some(timer.requests_handled);
            timer.is_scheduled = timer.is_urgent || timer.due <= now;
            due += usize::from(timer.is_scheduled && !timer.is_urgent);
        }
        if due > self.thinking.most_per_frame {
            self.defer_excess();
        }
        newcomers
    }

    /// Whether `brain` has, or can now get, rules for these beliefs. If need be, this requests that
    /// they be compiled.
    #[inline]
    fn can_think(cache: &mut RulesCache<B, V>, brain: &Brain<V>) -> bool {
        match brain.beliefs {
            Some(beliefs) if beliefs != TypeId::of::<B>() => false,
            Some(_) if brain.version == cache.version() => true,
            beliefs => cache.request(brain.asset.id()).rules.is_some() || beliefs.is_some(),
        }
    }

    fn defer_excess(&mut self) {
        let timers = self
            .minds
            .iter_mut()
            .map(|(_, timer, ..)| timer.into_inner());
        let mut waiting: Vec<&mut ThinkTimer<V>> = timers
            .filter(|timer| timer.is_scheduled && !timer.is_urgent)
            .collect();
        let limit = self.thinking.most_per_frame;
        waiting.select_nth_unstable_by(limit, |a, b| {
            b.frames_waited
                .cmp(&a.frames_waited)
                .then(a.due.total_cmp(&b.due))
        });
        for timer in &mut waiting[limit..] {
            timer.is_scheduled = false;
            timer.frames_waited = timer.frames_waited.saturating_add(1);
        }
    }
}
