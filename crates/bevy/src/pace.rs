//! Whose turn it is to think.

use std::any::TypeId;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_reflect::Reflect;
use bevy_time::Time;

use crate::library::Library;
use crate::{Brain, Step, Verbs};

/// Steps of this size round a circle spread evenly, however many are taken.
const GOLDEN_SHARE: f64 = 0.618_033_988_749_895;

/// How all minds think. Insert your own, or change it at any time.
#[derive(Resource, Clone, Debug, Reflect)]
#[reflect(Resource, no_auto_register)]
pub struct Thinking {
    /// Seconds from one thought of a mind to its next, 0.2 by default. Minds are staggered over that time. One whose step
    /// has ended does not wait.
    pub every: f32,
    /// How many minds of each type of beliefs may take their turn in one frame. Those that have waited longest go first.
    /// Thoughts after the end of a step are not counted. No limit by default.
    pub most_per_frame: usize,
    /// How many states a search may expand in one thought, 200 by default. A longer one goes on in the next frame.
    /// It is taken to be at least 1.
    pub search_budget: u32,
    /// For a 2D game, in which z only orders the drawing: leaves z out of places and distances.
    pub ignores_z: bool,
}

impl Default for Thinking {
    fn default() -> Self {
        Self { every: 0.2, most_per_frame: usize::MAX, search_budget: 200, ignores_z: false }
    }
}

/// Kept apart from the brain, so that sharing out turns reads little memory.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct ThinkTimer<V: Verbs> {
    /// The game's time at which it is next due.
    due: f64,
    /// Its share of the way through each round.
    phase: f64,
    /// The frames for which it has been held back. Turns go by this, since the game's time may stand still.
    frames_waited: u32,
    /// [`Step::calls`] at its last thought.
    calls_answered: u32,
    /// Whether a brain has just been installed, which is due at once.
    pub is_new: bool,
    pub is_now: bool,
    /// Whether it thinks out of its turn.
    pub is_urgent: bool,
    /// Whether the thought of this frame may have changed its step.
    pub has_news: bool,
    verbs: PhantomData<fn(V)>,
}

impl<V: Verbs> Default for ThinkTimer<V> {
    fn default() -> Self {
        Self {
            due: f64::INFINITY,
            phase: 0.0,
            frames_waited: 0,
            calls_answered: 0,
            is_new: true,
            is_now: false,
            is_urgent: false,
            has_news: false,
            verbs: PhantomData,
        }
    }
}

impl<V: Verbs> ThinkTimer<V> {
    /// Notes a thought at `now`.
    #[inline]
    pub fn take(&mut self, now: f64, wait: f64, calls: u32) {
        self.due = if wait > 0.0 { ((now / wait - self.phase).floor() + 1.0 + self.phase) * wait } else { now };
        self.frames_waited = 0;
        self.calls_answered = calls;
    }
}

type Queuer<V> = (Entity, &'static mut ThinkTimer<V>, &'static mut Brain<V>, Option<&'static mut Step>);

/// The minds of one plugin, as they wait for their turns.
#[derive(SystemParam)]
pub(crate) struct Queue<'w, 's, B: Component, V: Verbs> {
    minds: Query<'w, 's, Queuer<V>, With<B>>,
    library: ResMut<'w, Library<B, V>>,
    thinking: Res<'w, Thinking>,
    time: Res<'w, Time>,
    last_phase: Local<'s, f64>,
}

impl<B: Component, V: Verbs> Queue<'_, '_, B, V> {
    /// Also returns the entities whose brains are yet to be installed, since they were assigned and not inserted.
    pub fn choose_thinkers(&mut self) -> Vec<Entity> {
        let now = self.time.elapsed_secs_f64();
        // `every` may have been shortened since a turn was set.
        let latest = now + f64::from(self.thinking.every.max(0.0));
        let mut assigned = Vec::new();
        let mut due = 0;
        for (entity, mut turn, mut brain, mut step) in &mut self.minds {
            let (turn, brain) = (turn.bypass_change_detection(), brain.bypass_change_detection());
            let calls = step.as_ref().map(|step| step.calls);
            let mut own_step = step.as_mut().and_then(|step| step.bypass_change_detection().of_mut::<V>());
            if let Some(step) = &mut own_step {
                step.look_in_on_task();
            }
            let is_linked = brain.link.is_to(own_step.as_ref().map(|step| &step.run));
            let is_assigned = !(brain.link.is_installed && is_linked && calls.is_some());
            if is_assigned {
                assigned.push(entity);
            }
            if !Self::can_think(&mut self.library, brain) && !is_assigned {
                turn.is_now = false;
                continue;
            }
            // Only the frames that reach this count, so the clock of a paused or disabled brain stands still.
            brain.since_thought += self.time.delta_secs_f64();
            if std::mem::take(&mut turn.is_new) {
                *self.last_phase = (*self.last_phase + GOLDEN_SHARE).fract();
                turn.phase = *self.last_phase;
                turn.due = turn.due.min(now);
            }
            turn.due = turn.due.min(latest);
            let has_outcome = brain.link.outcome.is_some() || own_step.is_some_and(|step| step.has_outcome);
            turn.is_urgent = is_assigned || has_outcome || calls != Some(turn.calls_answered);
            turn.is_now = turn.is_urgent || turn.due <= now;
            due += usize::from(turn.is_now && !turn.is_urgent);
        }
        if due > self.thinking.most_per_frame {
            self.hold_back_the_latest();
        }
        assigned
    }

    /// Whether `brain` has, or can now get, rules for these beliefs. If need be, it has them compiled.
    #[inline]
    fn can_think(library: &mut Library<B, V>, brain: &Brain<V>) -> bool {
        match brain.beliefs {
            Some(beliefs) if beliefs != TypeId::of::<B>() => false,
            Some(_) if brain.edition == library.edition() => true,
            beliefs => library.order(brain.asset.id()).rules.is_some() || beliefs.is_some(),
        }
    }

    fn hold_back_the_latest(&mut self) {
        let turns = self.minds.iter_mut().map(|(_, turn, ..)| turn.into_inner());
        let mut waiting: Vec<&mut ThinkTimer<V>> = turns.filter(|turn| turn.is_now && !turn.is_urgent).collect();
        let most = self.thinking.most_per_frame;
        waiting
            .select_nth_unstable_by(most, |a, b| b.frames_waited.cmp(&a.frames_waited).then(a.due.total_cmp(&b.due)));
        for turn in &mut waiting[most..] {
            turn.is_now = false;
            turn.frames_waited = turn.frames_waited.saturating_add(1);
        }
    }
}
