//! Resolve: attempts become changes to the world. Where two conflict, the seed says who goes first.

mod combat;
mod labour;
mod movement;
mod training;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;

use crate::ids::{UnitId, WeaponId};
use crate::state::{Attempt, Dead, Deed, Strike, Unit, Work, update_ground_if_changed};
use crate::state::{PendingEffects, Setting};
use crate::tick::stage::{AddToStage, Stage};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Deeds>()
        .add_to_stage(Stage::Resolve, list_deeds)
        .add_plugins((movement::plugin, labour::plugin))
        .add_to_stage(Stage::Resolve, super::effects::bring_about)
        .add_plugins(combat::plugin)
        .add_to_stage(Stage::Resolve, update_ground_if_changed)
        .add_plugins(training::plugin);
}

/// This tick's deeds, each list in the order of their doers' ranks. It is empty between ticks.
#[derive(Resource, Default)]
struct Deeds {
    work: Vec<(UnitId, Work)>,
    strikes: Vec<(UnitId, Strike)>,
    throws: Vec<(UnitId, WeaponId, Vec2)>,
}

fn list_deeds(
    setting: Res<Setting>,
    mut deeds: ResMut<Deeds>,
    mut pending_effects: ResMut<PendingEffects>,
    mut units: Query<(&Unit, &mut Attempt), Without<Dead>>,
) {
    let mut finished = Vec::new();
    for (unit, mut attempt) in
        units.iter_mut().filter(|(_, attempt)| attempt.deed.is_some() || attempt.finished.is_some())
    {
        finished.extend(attempt.finished.take().map(|action| (unit.id, action)));
        match attempt.deed.take() {
            Some(Deed::Work(work)) => deeds.work.push((unit.id, work)),
            Some(Deed::Strike(strike)) => deeds.strikes.push((unit.id, strike)),
            Some(Deed::Throw(weapon, to)) => deeds.throws.push((unit.id, weapon, to)),
            None => {}
        }
    }
    finished.sort_unstable_by_key(|(doer, _)| setting.rank(*doer));
    pending_effects.steps.extend(finished.into_iter().map(|(doer, action)| (doer.into(), action)));
    deeds.work.sort_unstable_by_key(|(doer, _)| setting.rank(*doer));
    deeds.strikes.sort_unstable_by_key(|(doer, _)| setting.rank(*doer));
    deeds.throws.sort_unstable_by_key(|(doer, ..)| setting.rank(*doer));
}
