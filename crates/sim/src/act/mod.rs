//! Act: each unit carries out the verb of its current step, and so makes an attempt. Nothing else changes yet.

mod drive;
mod fight;
mod routes;
mod stand;
mod walk;
mod way;
mod work;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use serde::{Deserialize, Serialize};

pub(crate) use self::routes::find_long_paths;
use self::way::Walk;
pub(crate) use self::way::reconsider_detours;
use crate::judge::Journal;
use crate::rules::Verb;
use crate::state::{Brain, Dead, StepEnd, Surroundings};
use crate::{
    Aim, Arms, Blackboard, Body, BuildingId, Happening, Kind, PickupId, ResourceId, Thing, Tick, Unit, UnitId, WeaponId,
};

/// How far a unit has got with its current step.
#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Activity {
    milestone: Option<walk::Milestone>,
    /// Ticks of the step's own work, not counting the walk to it.
    pub worked: u32,
    /// Ticks that the work takes, if it has an end.
    pub takes: u32,
    pub walk: Option<Walk>,
    /// Where the unit looked when it began to stand.
    rest_facing: Option<Vec2>,
}

impl Activity {
    /// The path and the watch are kept, since the next step often carries them on.
    pub fn restart(&mut self) {
        (self.worked, self.takes) = (0, 0);
        if let Some(walk) = &mut self.walk {
            walk.recheck();
        }
    }
}

/// What a unit tries to do in this tick.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct Attempt {
    pub step: Vec2,
    pub face: Option<Vec2>,
    pub claim: Option<Thing>,
    pub deed: Option<Deed>,
    pub anchored: bool,
    pub hidden: bool,
    pub squeeze: bool,
    /// Whether an outside agent wants to hear how it went.
    pub reports: bool,
}

/// An attempt that touches something other than the unit itself.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Deed {
    Gather(Thing, ResourceId),
    Unload(Thing),
    Take(PickupId),
    Restore { patient: UnitId, health: f32, uses: Option<ResourceId> },
    Repair(BuildingId, f32),
    Strike(Strike),
    Throw(WeaponId, Vec2),
}

/// A shot or a blow.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strike {
    pub weapon: WeaponId,
    pub victim: Option<Thing>,
    pub mark: Vec2,
    pub melee: bool,
    /// Whether it is meant to keep heads down, more than to hit.
    pub suppressing: bool,
    pub on_the_move: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Progress {
    Going,
    Done,
    Failed(&'static str),
}

/// A unit that is acting.
struct Actor<'a> {
    world: &'a Surroundings<'a>,
    now: Tick,
    unit: &'a Unit,
    kind: &'a Kind,
    body: &'a Body,
    arms: &'a mut Arms,
    board: &'a mut Blackboard,
    activity: &'a mut Activity,
    attempt: &'a mut Attempt,
}

impl Actor<'_> {
    fn perform(&mut self, verb: &Verb<ResourceId>, aim: Option<Aim>) -> Progress {
        match (verb, aim) {
            (&Verb::Wait { seconds, hold, hide }, aim) => self.wait(seconds, hold, hide, aim),
            (Verb::NextWaypoint, _) => self.next_waypoint(),
            (Verb::FinishOrder, _) => self.finish_order(),
            (Verb::Reload, _) => self.reload(),
            (Verb::SwitchWeapon, _) => self.switch_weapon(),
            (Verb::Nothing, _) => Progress::Done,
            (_, None) => Progress::Failed("its target is not known"),
            (&Verb::GoTo { within, care, shoot }, Some(aim)) => self.go_to(&aim, within, care, shoot),
            (Verb::Follow, Some(aim)) => self.follow(&aim),
            (Verb::Gather, Some(aim)) => self.gather(&aim),
            (Verb::Unload, Some(aim)) => self.unload(&aim),
            (Verb::Take, Some(aim)) => self.take(&aim),
            (&Verb::Restore { health, seconds, uses }, Some(aim)) => self.restore(&aim, health, seconds, uses),
            (&Verb::Repair { points, seconds }, Some(aim)) => self.repair(&aim, points, seconds),
            (&Verb::Fire { strafe }, Some(aim)) => self.fire(&aim, strafe),
            (Verb::Suppress, Some(aim)) => self.suppress(&aim),
            (Verb::Throw, Some(aim)) => self.throw(&aim),
            (Verb::Melee, Some(aim)) => self.melee(&aim),
        }
    }

    /// Spends a tick on work that takes `seconds`. True when it is finished.
    fn work_for(&mut self, seconds: f32) -> bool {
        self.activity.takes = crate::time::ticks(seconds);
        self.activity.worked += 1;
        self.activity.worked >= self.activity.takes
    }

    fn face(&mut self, point: Vec2) {
        self.attempt.face = (point - self.body.at).try_normalize();
    }

    /// Walks the last of the way to `aim`, and returns how the step stands unless the unit is there.
    fn approach(&mut self, aim: &Aim, within: f32) -> Option<Progress> {
        let slack = if self.activity.worked > 0 { 0.6 } else { 0.0 };
        if aim.place.distance(self.body.at) <= within + slack {
            return None;
        }
        match self.walk(aim.place, within, self.care_for_last_steps(aim.place)) {
            Progress::Done if aim.place.distance(self.body.at) <= within + 0.6 => None,
            Progress::Done => Some(Progress::Failed("it cannot get there")),
            progress => Some(progress),
        }
    }
}

pub(crate) fn act(
    world: Surroundings,
    mut units: Query<
        (&Unit, &Body, &Brain, &mut Arms, &mut Blackboard, &mut Activity, &mut Attempt, &mut Journal),
        Without<Dead>,
    >,
) {
    let (now, rules) = (*world.now, world.rules());
    world.census.for_each(&mut units, |(unit, body, mind, arms, board, activity, attempt, mut journal)| {
        let (arms, board, activity, attempt) =
            (arms.into_inner(), board.into_inner(), activity.into_inner(), attempt.into_inner());
        *attempt = Attempt { reports: board.agency.is_some(), ..Attempt::default() };
        let kind = rules.kind(unit.kind);
        if let Some(drive) = board.drive() {
            let ending = Actor { world: &world, now, unit, kind, body, arms, board, activity, attempt }.drive(drive);
            return journal.0.extend(ending);
        }
        let Some(action) = mind.0.step().filter(|_| board.step_end.is_none()).map(|action| rules.mind.action(action))
        else {
            return;
        };
        let aim = action.target.and_then(|target| board.aim(target)).copied();
        let mut actor = Actor { world: &world, now, unit, kind, body, arms, board, activity, attempt };
        match actor.perform(&action.verb, aim) {
            Progress::Going => {}
            Progress::Done => {
                journal
                    .0
                    .extend((action.verb == Verb::FinishOrder && board.agency.is_some()).then_some(Happening::Arrived));
                board.end_step(StepEnd::Done)
            }
            Progress::Failed(why) => {
                board.shunned.extend(aim.map(|aim| (aim.thing, now.after(rules.tuning.shun_seconds))));
                board.end_step(StepEnd::Failed(why.into()));
                activity.walk = None;
            }
        }
        if attempt.step != Vec2::ZERO || !matches!(action.verb, Verb::Wait { .. } | Verb::Follow) {
            activity.rest_facing = None;
        }
        if attempt.step == Vec2::ZERO && board.step_end.is_none() {
            activity.walk = None;
        }
    });
}
