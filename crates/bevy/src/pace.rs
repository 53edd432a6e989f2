//! Whose turn it is to think.

use bevy_asset::AssetServer;
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use bevy_time::Time;

use crate::acting::News;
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
    pub search_budget: u32,
    /// For a 2D game, in which z only orders the drawing: leaves z out of places and distances.
    pub ignores_z: bool,
}

impl Default for Thinking {
    fn default() -> Self {
        Self { every: 0.2, most_per_frame: usize::MAX, search_budget: 200, ignores_z: false }
    }
}

/// Kept apart from the brain, so that finding who is due reads little memory.
#[derive(Component, Default)]
pub(crate) struct Turn {
    /// The game's time at which it is next due, and at which it last thought.
    due: f64,
    last: Option<f64>,
    /// Its share of the way through each round.
    phase: f64,
    pub is_now: bool,
    pub news: Option<News>,
}

impl Turn {
    /// Notes a thought at `now`, and returns the seconds since the one before.
    #[inline]
    pub fn take(&mut self, now: f64, wait: f64) -> f64 {
        self.due = if wait > 0.0 { ((now / wait - self.phase).floor() + 1.0 + self.phase) * wait } else { now };
        self.last.replace(now).map_or(0.0, |last| now - last)
    }
}

/// Gets a brain ready, once its entity has both it and its beliefs.
pub(crate) fn enrol<B: Component, V: Verbs>(
    inserted: On<Insert, (Brain<V>, B)>,
    mut brains: Query<(&mut Brain<V>, &mut Turn), With<B>>,
    mut library: ResMut<Library<B, V>>,
    server: Res<AssetServer>,
    mut phase: Local<f64>,
) {
    let Ok((mut brain, mut turn)) = brains.get_mut(inserted.entity) else { return };
    brain.load_rules(&server);
    library.order(brain.asset.id());
    brain.edition = 0;
    *phase = (*phase + GOLDEN_SHARE).fract();
    turn.phase = *phase;
    turn.due = 0.0;
}

pub(crate) fn choose_thinkers<B: Component, V: Verbs>(
    mut minds: Query<(&mut Turn, &mut Step), (With<B>, With<Brain<V>>)>,
    thinking: Res<Thinking>,
    time: Res<Time>,
    mut waiting: Local<Vec<f64>>,
) {
    let now = time.elapsed_secs_f64();
    let mut latest = now;
    let mut places_for_the_latest = usize::MAX;
    if thinking.most_per_frame < minds.iter().len() {
        waiting.clear();
        waiting.extend(minds.iter().map(|(turn, _)| turn.due).filter(|&due| due <= now));
        if thinking.most_per_frame < waiting.len() {
            let (sooner, first_left_out, _) = waiting.select_nth_unstable_by(thinking.most_per_frame, f64::total_cmp);
            latest = *first_left_out;
            places_for_the_latest = sooner.iter().filter(|&&due| due == latest).count();
        }
    }
    for (mut turn, mut step) in &mut minds {
        if step.has_task() {
            step.look_in_on_task();
        }
        let gets_a_place = turn.due == latest && places_for_the_latest > 0;
        places_for_the_latest -= usize::from(gets_a_place);
        turn.bypass_change_detection().is_now =
            turn.due < latest || gets_a_place || step.outcome.is_some() || step.wants_a_thought;
    }
}
