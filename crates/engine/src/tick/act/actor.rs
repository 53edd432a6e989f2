//! What a verb is given: the unit that is acting, and the operations that all verbs share.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_map::Ground;
use ironwill_mind::Id;
use ironwill_rules::{Kind, Rulebook, Thing, Tick, WeaponId, ticks};

use crate::state::{
    Activity, Aim, Arms, Attempt, Blackboard, Body, Extensions, Interaction, MoveIntent,
    SharedState, Unit, UnitEvents,
};

/// Cells by which a unit that has begun its work can be pushed away without having to come back.
const REACH_SLACK: f32 = 0.6;

/// The most ticks for which a unit keeps its course while it fights, or walks toward another.
pub(super) const MOVING_COURSE_TICKS: u32 = 3;
/// The most ticks for which a unit keeps its course while it stands, or walks with nobody in its way.
pub(super) const STANDING_COURSE_TICKS: u32 = 6;

/// The status of a step after a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// The step is still running.
    Going,
    /// The step has succeeded.
    Done,
    /// The step has failed, for this reason. The unit blacklists its target for a while.
    Failed(&'static str),
}

/// A unit that is acting.
pub struct Actor<'a> {
    /// The current tick.
    pub now: Tick,
    /// The unit's identity.
    pub unit: &'a Unit,
    /// The unit's kind.
    pub kind: &'a Kind,
    /// The unit's position and condition.
    pub body: &'a Body,
    /// What plugins have added to the world.
    pub extensions: Extensions<'a>,
    pub(super) world: &'a SharedState<'a>,
    /// The rules of the unit's team.
    pub(super) rules: &'a Rulebook,
    /// The navigation grid as the unit's team knows it.
    pub(super) ground: &'a Ground,
    pub(super) arms: &'a mut Arms,
    pub(super) board: &'a mut Blackboard,
    pub(super) activity: &'a mut Activity,
    pub(super) attempt: &'a mut Attempt,
    pub(super) move_intent: &'a mut MoveIntent,
    pub(super) events: &'a mut UnitEvents,
}

impl Actor<'_> {
    /// What the unit knows.
    pub fn board(&self) -> &Blackboard {
        self.board
    }

    /// How many cells a second the unit walks now.
    #[inline]
    pub fn speed(&self) -> f32 {
        self.body.speed(self.kind)
    }

    /// How far `weapon` reaches in the unit's hands.
    #[inline]
    pub(super) fn range_of(&self, weapon: WeaponId) -> f32 {
        self.body.attributes.range_of(self.rules.range(weapon))
    }

    /// Spends a tick on work that takes `seconds`. True when it is finished.
    pub fn work_for(&mut self, seconds: f32) -> bool {
        self.activity.duration = ticks(seconds);
        self.activity.worked += 1;
        self.move_intent.working_since = Some(self.now);
        self.rerun_within(self.activity.duration.saturating_sub(self.activity.worked));
        self.activity.worked >= self.activity.duration
    }

    /// Makes the verb run again within `ticks`. Until then the unit keeps its course.
    pub(super) fn rerun_within(&mut self, ticks: u32) {
        self.move_intent.until = self
            .move_intent
            .until
            .min(Tick(self.now.0.saturating_add(ticks)));
    }

    /// Turns toward `point`.
    pub fn face(&mut self, point: Vec2) {
        self.move_intent.face = (point - self.body.at).try_normalize();
    }

    /// Walks the last stretch to `aim`. Returns the step's status, or `None` once the unit is
    /// there.
    pub fn approach(&mut self, aim: &Aim, within: f32) -> Option<Progress> {
        let distance = aim.place.distance(self.body.at);
        let slack = if self.activity.worked > 0 {
            REACH_SLACK
        } else {
            0.0
        };
        if distance <= within + slack {
            return None;
        }
        match self.walk(aim.place, within, self.final_approach_care(aim.place)) {
            // If others are in the way, the unit reaches over them.
            Progress::Done | Progress::Failed(_) if distance <= within + REACH_SLACK => None,
            Progress::Done => Some(Progress::Failed("it cannot get there")),
            progress => Some(progress),
        }
    }

    /// Walks to within `reach` of `aim`. Returns the step's status, or `None` once the unit is
    /// there.
    pub(super) fn move_within(&mut self, aim: &Aim, reach: f32) -> Option<Progress> {
        // Work that was done on another target does not carry over.
        let subject = Some(aim.thing).filter(|thing| !matches!(thing, Thing::Ground(_)));
        if self.body.claim.map(|claim| claim.0) != subject {
            self.activity.worked = 0;
        }
        let place = self.track(aim);
        let at = self.body.at;
        let progress = if self
            .world
            .map()
            .has_line_of_sight(at, place.nearest(at).lerp(place.centre, 0.1))
        {
            self.approach(&Aim { place, ..*aim }, reach)
        } else {
            let progress = self.walk(place, reach, self.final_approach_care(place));
            Some(if progress == Progress::Done {
                Progress::Failed("a wall is in the way")
            } else {
                progress
            })
        };
        self.move_intent.claim = subject.filter(|_| progress.is_none());
        progress
    }

    /// Asks for a change to the world, one at most in a tick. `change` runs in the stage `resolve`,
    /// with the unit's entity. Other units may have acted first, so it must check that it is still
    /// possible; an error fails the step.
    pub fn attempt(
        &mut self,
        change: impl FnOnce(&mut World, Entity) -> Result<(), &'static str> + Send + Sync + 'static,
    ) {
        self.attempt.interaction = Some(Interaction::Work(Box::new(change)));
    }

    /// How many periods of `seconds` have passed, with an offset that keeps units out of step with
    /// each other.
    pub(super) fn period_count(&self, seconds: f32) -> u32 {
        (self.now.0 + (self.world.config.seeded_hash(self.unit.id.index() as u32) >> 16))
            / ticks(seconds)
    }

    pub(super) fn blacklist(&mut self, thing: Thing) {
        self.board
            .targets
            .add_to_blacklist(thing, self.now.after(self.rules.tuning.shun_seconds));
    }
}
