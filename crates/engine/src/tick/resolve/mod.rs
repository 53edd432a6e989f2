//! The resolve stage: attempts become changes to the world. Where two conflict, the seed decides
//! which goes first.

mod combat;
mod movement;
mod training;
mod work;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_rules::{BuildingId, Thing, UnitId, WeaponId};

use crate::state::{
    Attempt, Dead, GameConfig, Interaction, PendingEffects, Strike, Unit, Work,
    update_ground_if_changed,
};
use crate::tick::effects::riders;
use crate::tick::stage::{RunInStage, Stage, system, when};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PendingAttempts>()
        .run_in(Stage::Resolve, system(collect_attempts))
        .add_plugins(movement::plugin)
        .run_in(Stage::Resolve, when(riders::any_is_inside, riders::carry))
        .add_plugins(work::plugin)
        .run_in(Stage::Resolve, super::effects::apply_pending)
        .add_plugins(combat::plugin)
        .run_in(Stage::Resolve, update_ground_if_changed)
        .add_plugins(training::plugin);
}

/// This tick's attempts, each list sorted by the rank of the unit. The lists are empty between
/// ticks.
#[derive(Resource, Default)]
struct PendingAttempts {
    work: Vec<(UnitId, Work)>,
    strikes: Vec<(UnitId, Strike)>,
    throws: Vec<(UnitId, WeaponId, Vec2)>,
    /// The armed buildings that are ready, each with its victim and where to aim.
    tower_aims: Vec<(BuildingId, Thing, Vec2)>,
    /// The units whose agents are told how their moves went.
    reporting: Vec<Entity>,
}

fn collect_attempts(
    config: Res<GameConfig>,
    mut attempts: ResMut<PendingAttempts>,
    mut pending_effects: ResMut<PendingEffects>,
    mut units: Query<(Entity, &Unit, &mut Attempt), Without<Dead>>,
) {
    let mut finished = Vec::new();
    for (entity, unit, mut attempt) in units.iter_mut().filter(|(.., attempt)| {
        attempt.interaction.is_some() || attempt.finished.is_some() || attempt.reports_result
    }) {
        attempts
            .reporting
            .extend(attempt.reports_result.then_some(entity));
        finished.extend(attempt.finished.take().map(|action| (unit.id, action)));
        match attempt.interaction.take() {
            Some(Interaction::Work(work)) => attempts.work.push((unit.id, work)),
            Some(Interaction::Strike(strike)) => attempts.strikes.push((unit.id, strike)),
            Some(Interaction::Throw(weapon, to)) => attempts.throws.push((unit.id, weapon, to)),
            None => {}
        }
    }
    finished.sort_unstable_by_key(|(id, _)| config.rank(*id));
    pending_effects
        .steps
        .extend(finished.into_iter().map(|(id, action)| (id.into(), action)));
    attempts
        .work
        .sort_unstable_by_key(|(id, _)| config.rank(*id));
    attempts
        .strikes
        .sort_unstable_by_key(|(id, _)| config.rank(*id));
    attempts
        .throws
        .sort_unstable_by_key(|(id, ..)| config.rank(*id));
}
