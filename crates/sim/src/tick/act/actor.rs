//! A unit that is acting, and what every verb can have it do.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_mind::Id;

use crate::ids::Thing;
use crate::map::Ground;
use crate::rules::{Kind, Rulebook};
use crate::state::{
    Activity, Aim, Arms, Attempt, Blackboard, Body, Course, Deed, Extensions, SharedState, Unit, UnitEvents,
};
use crate::time::{Tick, ticks};

/// Cells by which a unit that has begun its work can be pushed away without having to come back.
const SLACK: f32 = 0.6;

/// The most ticks for which a unit keeps its course while it walks or fights, and while it stands.
pub(super) const STEERS_EVERY: u32 = 3;
pub(super) const STIRS_EVERY: u32 = 6;

/// How a step stands after a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// It goes on.
    Going,
    /// It has ended well.
    Done,
    /// It has failed, for this reason. The unit passes its target over for a while.
    Failed(&'static str),
}

/// A unit that is acting.
pub struct Actor<'a> {
    /// The tick.
    pub now: Tick,
    /// Who it is.
    pub unit: &'a Unit,
    /// Its kind.
    pub kind: &'a Kind,
    /// Where it is, and how it fares.
    pub body: &'a Body,
    /// What plugins have added to the world.
    pub extensions: Extensions<'a>,
    pub(super) world: &'a SharedState<'a>,
    /// Its team's.
    pub(super) rules: &'a Rulebook,
    /// Where its team believes that it can walk.
    pub(super) ground: &'a Ground,
    pub(super) arms: &'a mut Arms,
    pub(super) board: &'a mut Blackboard,
    pub(super) activity: &'a mut Activity,
    pub(super) attempt: &'a mut Attempt,
    pub(super) course: &'a mut Course,
    pub(super) journal: &'a mut UnitEvents,
}

impl Actor<'_> {
    /// What it knows.
    pub fn board(&self) -> &Blackboard {
        self.board
    }

    /// Spends a tick on work that takes `seconds`. True when it is finished.
    pub fn work_for(&mut self, seconds: f32) -> bool {
        self.activity.takes = ticks(seconds);
        self.activity.worked += 1;
        self.course.working_since = Some(self.now);
        self.look_again_within(self.activity.takes.saturating_sub(self.activity.worked));
        self.activity.worked >= self.activity.takes
    }

    /// Has the verb run again after so many `ticks` at the most. Until then the unit keeps its course.
    pub(super) fn look_again_within(&mut self, ticks: u32) {
        self.course.until = self.course.until.min(Tick(self.now.0.saturating_add(ticks)));
    }

    /// Turns toward `point`.
    pub fn face(&mut self, point: Vec2) {
        self.course.face = (point - self.body.at).try_normalize();
    }

    /// Walks the last of the way to `aim`, and returns how the step stands unless the unit is there.
    pub fn approach(&mut self, aim: &Aim, within: f32) -> Option<Progress> {
        let distance = aim.place.distance(self.body.at);
        let slack = if self.activity.worked > 0 { SLACK } else { 0.0 };
        if distance <= within + slack {
            return None;
        }
        match self.walk(aim.place, within, self.care_for_last_steps(aim.place)) {
            // With others in the way, it reaches over them.
            Progress::Done | Progress::Failed(_) if distance <= within + SLACK => None,
            Progress::Done => Some(Progress::Failed("it cannot get there")),
            progress => Some(progress),
        }
    }

    /// Walks to within `reach` of `aim`, and returns how the step stands unless the unit is there.
    pub(super) fn come_within(&mut self, aim: &Aim, reach: f32) -> Option<Progress> {
        // The time already spent belongs to the thing that it was spent on.
        let subject = Some(aim.thing).filter(|thing| !matches!(thing, Thing::Ground(_)));
        if self.body.claim.map(|claim| claim.0) != subject {
            self.activity.worked = 0;
        }
        let place = self.track(aim);
        let at = self.body.at;
        let progress = if self.world.map().has_line_of_sight(at, place.nearest(at).lerp(place.centre, 0.1)) {
            self.approach(&Aim { place, ..*aim }, reach)
        } else {
            let progress = self.walk(place, reach, self.care_for_last_steps(place));
            Some(if progress == Progress::Done { Progress::Failed("a wall is in the way") } else { progress })
        };
        self.course.claim = subject.filter(|_| progress.is_none());
        progress
    }

    /// Asks for a change to the world, one at most in a tick. It is made in the stage `resolve`, with the unit's
    /// entity. Others may have come first, so it must check that it still can be; an error fails the step.
    pub fn attempt(
        &mut self,
        change: impl FnOnce(&mut World, Entity) -> Result<(), &'static str> + Send + Sync + 'static,
    ) {
        self.attempt.deed = Some(Deed::Work(Box::new(change)));
    }

    /// Counts beats of `seconds`, out of step with other units.
    pub(super) fn beat(&self, seconds: f32) -> u32 {
        (self.now.0 + (self.world.setting.draw(self.unit.id.index() as u32) >> 16)) / ticks(seconds)
    }

    pub(super) fn shun(&mut self, thing: Thing) {
        self.board.targets.shun(thing, self.now.after(self.rules.tuning.shun_seconds));
    }
}
