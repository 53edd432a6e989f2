//! Verbs of work: picking up, treating and repairing. A unit queues for its place.

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_mind::Mistake;
use ironwill_rules::{
    Animation, Arguments, BuildingId, Holder, PickupId, ResourceId, Tables, TargetTypes, Thing,
    UnitId, not_negative,
};
use serde::Deserialize;

use crate::state::{
    Aim, Body, Buildings, PendingEffects, UnitEntities, amount_held, set_held, total_amount,
};
use crate::tick::act::{Actor, AddVerb, Progress};

pub(super) fn plugin(app: &mut App) {
    app.add_verb("Take", |actor, aim, (): &()| actor.take(aim))
        .about("Walks to a pickup and uses it.")
        .targets(TargetTypes::PICKUPS);
    app.add_verb("Restore", |actor, aim, arguments| {
        actor.restore(aim, arguments)
    })
    .about(
        "Gives a share of full health back to the target, or to the unit itself if the \
         target is a place.",
    )
    .arguments(&[
        (
            "health",
            "The share of full health that is restored, which must be given.",
        ),
        ("seconds", "How long that takes, which must be given."),
        (
            "uses",
            "A resource of which this uses up one piece, and none unless given. The step \
             fails if the unit does not carry it.",
        ),
    ]);
    app.add_verb("Repair", |actor, aim, arguments| {
        actor.repair(aim, arguments)
    })
    .about("Works on a building to give it back some hit points.")
    .arguments(&[
        (
            "points",
            "The hit points that the building gets back, which must be given.",
        ),
        ("seconds", "How long that takes, which must be given."),
    ])
    .self_scheduled()
    .targets(TargetTypes::BUILDINGS)
    .animation(Animation::Dig);
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Restore<R> {
    health: f32,
    seconds: f32,
    uses: Option<R>,
}

impl Arguments for Restore<ResourceId> {
    type Written = Restore<String>;

    fn compile(written: Restore<String>, names: &Tables) -> Result<Self, Mistake> {
        Ok(Self {
            health: not_negative(written.health)?,
            seconds: not_negative(written.seconds)?,
            uses: written
                .uses
                .map(|name| names.resources.find(&name))
                .transpose()?,
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Repair {
    points: f32,
    seconds: f32,
}

impl Arguments for Repair {
    type Written = Self;

    fn compile(written: Self, _: &Tables) -> Result<Self, Mistake> {
        not_negative(written.points)?;
        not_negative(written.seconds)?;
        Ok(written)
    }
}

/// Cells from a deposit or site at which a unit joins the queue, and at which it waits.
const QUEUE_WITHIN: f32 = 2.0;
const WAIT_DISTANCE: f32 = 1.5;
/// Cells beyond its own radius that a unit can reach.
const ARM_REACH: f32 = 0.3;

impl Actor<'_> {
    pub(in crate::tick::act) fn take(&mut self, aim: &Aim) -> Progress {
        let Thing::Pickup(id) = aim.thing else {
            return Progress::Failed("that cannot be picked up");
        };
        self.approach(aim, 0.4).unwrap_or_else(|| {
            self.attempt_to_take(id);
            Progress::Done
        })
    }

    pub(super) fn attempt_to_take(&mut self, id: PickupId) {
        let taker = self.unit.id;
        self.attempt(move |world, _| {
            world
                .resource_mut::<PendingEffects>()
                .pickups
                .push((taker, id));
            Ok(())
        });
    }

    fn restore(
        &mut self,
        aim: &Aim,
        &Restore {
            health,
            seconds,
            uses,
        }: &Restore<ResourceId>,
    ) -> Progress {
        let carried = self
            .world
            .holder_states
            .carried(self.unit.id, self.body.load);
        if uses.is_some() && total_amount(carried, uses) == 0 {
            return Progress::Failed("it does not carry what that takes");
        }
        // Aimed at a place rather than a friend, it is the unit itself that is restored.
        let patient = aim.thing.unit().unwrap_or(self.unit.id);
        let aim = Aim {
            place: self.track(aim),
            ..*aim
        };
        let healer = self.unit.id.into();
        let treat = move |world: &mut World, _| {
            heal(world, healer, patient, health, uses);
            Ok(())
        };
        self.approach(&aim, 1.1)
            .unwrap_or_else(|| self.finish_after(&aim, seconds, treat))
    }

    fn repair(&mut self, aim: &Aim, &Repair { points, seconds }: &Repair) -> Progress {
        let Thing::Building(id) = aim.thing else {
            return Progress::Failed("that cannot be repaired");
        };
        let building = &self.world.buildings[id];
        let share = points
            / self
                .world
                .rules(building.team)
                .building(building.kind)
                .health;
        self.work_at(aim, seconds, move |world, _| {
            repair_building(world, id, share)
        })
    }

    /// Queues for a place at `aim`, works there for `seconds`, and then attempts `change`.
    pub(super) fn work_at(
        &mut self,
        aim: &Aim,
        seconds: f32,
        change: impl FnOnce(&mut World, Entity) -> Result<(), &'static str> + Send + Sync + 'static,
    ) -> Progress {
        // Work that was done at another place does not carry over.
        let queued = self.body.claim.is_some_and(|claim| claim.0 == aim.thing);
        if !queued {
            self.activity.worked = 0;
        }
        if queued || aim.place.distance(self.body.at) <= QUEUE_WITHIN {
            self.move_intent.claim = Some(aim.thing);
        }
        let ahead = queued.then(|| self.world.spatial_index.ahead_at(aim.thing, self.unit.id));
        let places = self.world.places(aim.thing);
        let has_place = ahead.is_some_and(|ahead| ahead < places);
        // The next in line checks in every tick, so that no place stands empty.
        if ahead.is_none_or(|ahead| ahead == places) {
            self.move_intent.expire();
        }
        if let Some(progress) = self.approach(
            aim,
            if has_place {
                self.kind.radius + ARM_REACH
            } else {
                WAIT_DISTANCE
            },
        ) {
            return progress;
        }
        if !has_place {
            self.face(aim.place.centre);
            return Progress::Going;
        }
        self.finish_after(aim, seconds, change)
    }

    fn finish_after(
        &mut self,
        aim: &Aim,
        seconds: f32,
        change: impl FnOnce(&mut World, Entity) -> Result<(), &'static str> + Send + Sync + 'static,
    ) -> Progress {
        self.face(aim.place.centre);
        self.move_intent.anchored = true;
        if !self.work_for(seconds) {
            return Progress::Going;
        }
        self.attempt(change);
        Progress::Done
    }
}

/// Gives `patient` back some `health`, and takes one of the resource that this `uses` from
/// `healer`.
fn heal(world: &mut World, healer: Holder, patient: UnitId, health: f32, uses: Option<ResourceId>) {
    if let Some(resource) = uses {
        set_held(
            world,
            healer,
            resource,
            amount_held(world, healer, resource).saturating_sub(1),
        );
    }
    let patient = world
        .resource::<UnitEntities>()
        .entity(patient)
        .and_then(|entity| world.get_mut::<Body>(entity));
    if let Some(mut body) = patient.filter(|body| body.health > 0.0) {
        body.heal(health);
    }
}

/// Gives a building back a `share` of its full health.
fn repair_building(world: &mut World, id: BuildingId, share: f32) -> Result<(), &'static str> {
    let building = &mut world.resource_mut::<Buildings>().into_inner()[id];
    if !building.stands() {
        return Err("the building has been destroyed");
    }
    building.health = (building.health + share).min(1.0);
    Ok(())
}
