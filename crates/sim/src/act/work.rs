//! Verbs of work: gathering, unloading, picking up and treating. A unit queues for its place.

use super::{Actor, Deed, Progress};
use crate::{Aim, ResourceId, Thing};

/// Cells from a deposit or site at which a unit joins the queue, and at which it waits.
const QUEUE_WITHIN: f32 = 2.0;
const WAIT_AT: f32 = 1.5;
/// Cells beyond its own radius that a unit can reach.
const ARM: f32 = 0.3;

impl Actor<'_> {
    pub(super) fn gather(&mut self, aim: &Aim) -> Progress {
        match aim.resource {
            None => Progress::Failed("there is nothing to gather there"),
            Some(_) if self.body.load.is_some() => Progress::Failed("its hands are full"),
            Some(resource) => self.work_at(aim, self.kind.gather_seconds, Deed::Gather(aim.thing, resource)),
        }
    }

    pub(super) fn unload(&mut self, aim: &Aim) -> Progress {
        let tuning = &self.world.rules().tuning;
        let at_site = matches!(aim.thing, Thing::Building(id) if !self.world.buildings[id].is_built());
        self.work_at(aim, if at_site { tuning.build_seconds } else { tuning.unload_seconds }, Deed::Unload(aim.thing))
    }

    pub(super) fn take(&mut self, aim: &Aim) -> Progress {
        let Thing::Pickup(id) = aim.thing else { return Progress::Failed("that cannot be picked up") };
        self.approach(aim, 0.4).unwrap_or_else(|| {
            self.attempt.deed = Some(Deed::Take(id));
            Progress::Done
        })
    }

    pub(super) fn restore(&mut self, aim: &Aim, health: f32, seconds: f32, uses: Option<ResourceId>) -> Progress {
        if uses.is_some() && self.body.load.map(|load| load.0) != uses {
            return Progress::Failed("it does not carry what that takes");
        }
        // Aimed at a place rather than a friend, it is the unit itself that is restored.
        let patient = aim.thing.unit().unwrap_or(self.unit.id);
        let aim = Aim { place: self.track(aim), ..*aim };
        self.approach(&aim, 1.1)
            .unwrap_or_else(|| self.finish_after(&aim, seconds, Deed::Restore { patient, health, uses }))
    }

    pub(super) fn repair(&mut self, aim: &Aim, points: f32, seconds: f32) -> Progress {
        let Thing::Building(id) = aim.thing else { return Progress::Failed("that cannot be repaired") };
        self.work_at(aim, seconds, Deed::Repair(id, points))
    }

    fn work_at(&mut self, aim: &Aim, seconds: f32, deed: Deed) -> Progress {
        // The time already spent belongs to the place where it was spent.
        let queued = self.body.claim.is_some_and(|claim| claim.0 == aim.thing);
        if !queued {
            self.activity.worked = 0;
        }
        if queued || aim.place.distance(self.body.at) <= QUEUE_WITHIN {
            self.attempt.claim = Some(aim.thing);
        }
        let has_place = queued && self.world.census.ahead_at(aim.thing, self.unit.id) < self.world.places(aim.thing);
        if let Some(progress) = self.approach(aim, if has_place { self.kind.radius + ARM } else { WAIT_AT }) {
            return progress;
        }
        if !has_place {
            self.face(aim.place.centre);
            return Progress::Going;
        }
        self.finish_after(aim, seconds, deed)
    }

    fn finish_after(&mut self, aim: &Aim, seconds: f32, deed: Deed) -> Progress {
        self.face(aim.place.centre);
        self.attempt.anchored = true;
        if !self.work_for(seconds) {
            return Progress::Going;
        }
        self.attempt.deed = Some(deed);
        Progress::Done
    }
}
