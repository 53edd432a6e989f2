//! Verbs of fighting: guns, grenades and melee.

use bevy_app::App;
use bevy_math::{FloatOrd, Vec2};
use ironwill_map::Footprint;
use ironwill_mind::{Mistake, in_range};
use ironwill_rules::{
    Animation, Arguments, Care, Equipment, TICK_SECONDS, Tables, Tag, TargetTypes, Thing, Tick,
    WeaponId,
};
use serde::Deserialize;

use crate::state::{Aim, Contact, Interaction, Strike};
use crate::tick::act::actor::MOVING_COURSE_TICKS;
use crate::tick::act::{Actor, AddVerb, Progress};

pub(super) fn plugin(app: &mut App) {
    app.add_verb("Fire", |actor, aim, arguments| actor.fire(aim, arguments))
        .about("Shoots at the target until that is dead or the clip is empty.")
        .arguments(&[
            (
                "strafe",
                "Whether the unit steps from side to side and keeps its range as it fires at \
                 another unit, which it does not unless given. It stays put in cover, or \
                 under an order to stay.",
            ),
            (
                "apart",
                "In a squad's tactic, it steps away from friends within this many cells, from \
                 0 to 4. This needs `strafe: true`.",
            ),
        ])
        .self_scheduled()
        .targets(TargetTypes::ENEMIES)
        .needs(Equipment::Gun);
    app.add_verb("Suppress", |actor, aim, (): &()| actor.suppress(aim))
        .about(
            "Fires faster and less accurately at where the target is believed to be, until \
             the clip is empty. That suppresses the enemies near it.",
        )
        .self_scheduled()
        .needs(Equipment::Gun)
        .animation(Animation::CoveringFire);
    app.add_verb("Throw", |actor, aim, (): &()| actor.throw(aim))
        .about("Throws a grenade at the target, unless a friend is near it.")
        .needs(Equipment::Grenade);
    app.add_verb("Smoke", |actor, aim, (): &()| actor.throw_smoke(aim))
        .about("Throws smoke at the target, or as far toward it as the unit can.")
        .needs(Equipment::Smoke);
    app.add_verb("Melee", |actor, aim, (): &()| actor.melee(aim))
        .about("Strikes the target at close quarters until that is dead.")
        .targets(TargetTypes::ENEMIES)
        .needs(Equipment::Melee)
        .ends_on_kill()
        .animation(Animation::Strike);
    app.add_aimless_verb("Reload", |actor, _, (): &()| actor.reload())
        .about(
            "Puts a full clip into the gun that the unit holds, and goes on from where it was \
             interrupted unless the gun has fired since.",
        )
        .self_scheduled()
        .needs(Equipment::Gun);
    app.add_aimless_verb("SwitchWeapon", |actor, _, (): &()| actor.switch_weapon())
        .about("Changes to the unit's other gun.")
        .self_scheduled()
        .needs(Equipment::SecondGun);
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fire {
    #[serde(default)]
    strafe: bool,
    apart: Option<f32>,
}

impl Arguments for Fire {
    type Written = Self;

    fn compile(written: Self, _: &Tables) -> Result<Self, Mistake> {
        in_range(written.apart.unwrap_or(0.0), 0.0..=4.0)?;
        if written.apart.is_some() && !written.strafe {
            return Err(Mistake::new(
                "apart is for a unit that moves as it fires",
                "add strafe: true, or leave out apart",
            ));
        }
        Ok(written)
    }
}

/// The cosine of the widest angle off its facing at which a unit shoots.
const MIN_AIM_COSINE: f32 = 0.92;
/// Cells beyond its range that a weapon still carries, for a target that has moved since the last
/// thought.
const RANGE_TOLERANCE: f32 = 0.8;
/// A strafing unit keeps between these shares of its range, at this share of its speed.
const STRAFE_RANGE: (f32, f32) = (0.6, 0.9);
const STRAFE_PACE: f32 = 0.45;
const STRAFE_SECONDS: f32 = 1.1;
/// A strafing unit looks for friends to keep clear of at one in this many changes of course.
const COURSES_PER_LOOK: u32 = 3;
/// The cooldown of suppressing fire, as a share of that of aimed fire.
const SUPPRESSING_COOLDOWN_SCALE: f32 = 0.75;
const WIND_UP_SECONDS: f32 = 0.4;

/// How a shot is fired.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FireMode {
    Aimed,
    Suppressing,
    OnTheMove,
}

impl Actor<'_> {
    pub(in crate::tick::act) fn fire_standing(&mut self, aim: &Aim) -> Progress {
        self.fire(
            aim,
            &Fire {
                strafe: false,
                apart: None,
            },
        )
    }

    fn fire(&mut self, aim: &Aim, &Fire { strafe, apart }: &Fire) -> Progress {
        let Some(gun) = self.arms.gun().copied() else {
            return Progress::Failed("it has no gun");
        };
        if gun.rounds == 0 || aim.visible && !self.world.stands(aim.thing) {
            return Progress::Done;
        }
        let place = self.track(aim);
        self.rerun_within(MOVING_COURSE_TICKS);
        if !aim.visible {
            self.face(place.centre);
            self.move_intent.anchored = self.body.anchored;
            return Progress::Going;
        }
        let in_cover = self.world.map().has_cover_from(self.body.at, place.centre);
        if strafe && aim.thing.unit().is_some() && !in_cover && !self.board.readings.must_stay {
            self.strafe(place.centre, gun.weapon, apart);
        } else {
            self.move_intent.anchored = in_cover || !strafe || self.board.readings.must_stay;
        }
        self.shoot(place, Some(aim.thing), FireMode::Aimed);
        Progress::Going
    }

    /// Steps from side to side, and back or forward to keep the range, without losing the line of
    /// fire. In a squad's tactic, it steps away from friends who are within `apart`.
    fn strafe(&mut self, enemy: Vec2, weapon: WeaponId, apart: Option<f32>) {
        let (least, range) = (self.rules.weapon(weapon).min_range, self.range_of(weapon));
        let at = self.body.at;
        let stride = self.speed() * TICK_SECONDS * STRAFE_PACE;
        let (toward, distance) = (enemy - at).normalize_and_length();
        let phase = self.period_count(STRAFE_SECONDS);
        let apart = apart.filter(|_| self.board.suggestion().is_some());
        // Between two looks at its neighbours, it goes on the way that it was going.
        let looks = (self.now.0 / MOVING_COURSE_TICKS).is_multiple_of(COURSES_PER_LOOK);
        let away = |apart| {
            if looks {
                self.crowding(apart)
            } else {
                self.body.heading
            }
        };
        let crowding = apart.map_or(0.0, |apart| away(apart).dot(toward.perp()));
        let side = if crowding > 0.0 || crowding == 0.0 && phase.is_multiple_of(2) {
            toward.perp()
        } else {
            -toward.perp()
        };
        let forward = f32::from(distance > least + (range - least) * STRAFE_RANGE.1)
            - f32::from(distance < least + (range - least) * STRAFE_RANGE.0);
        let direction = (side + toward * forward * 1.5).normalize_or_zero();
        let ahead = at + direction * 0.5;
        if self.ground.can_walk(at, ahead, self.kind.radius)
            && self.world.map().has_line_of_sight(ahead, enemy)
        {
            self.move_intent.step = direction * stride;
        }
    }

    /// Fires at where the target is believed to be, seen or not, until the clip is empty.
    pub(in crate::tick::act) fn suppress(&mut self, aim: &Aim) -> Progress {
        let Some(gun) = self.arms.gun() else {
            return Progress::Failed("it has no gun");
        };
        if gun.rounds == 0 {
            return Progress::Done;
        }
        self.move_intent.anchored = true;
        let victim =
            Some(aim.thing).filter(|thing| aim.visible && !matches!(thing, Thing::Ground(_)));
        self.shoot(self.track(aim), victim, FireMode::Suppressing);
        Progress::Going
    }

    /// Fires at the nearest enemy that is in view and in range, if that needs no stop.
    pub(super) fn fire_opportunistically(&mut self) {
        let rules = self.rules;
        let at = self.body.at;
        let may_fire = self.unit.ai
            && rules.any_tagged(self.board.goals(), Tag::Fights)
            && self.attempt.interaction.is_none();
        let Some(gun) = self.arms.gun().filter(|gun| may_fire && gun.rounds > 0) else {
            return;
        };
        let range = self.range_of(gun.weapon);
        // An enemy who was just out of range when last sensed may have come into it since.
        let range_gap = |contact: &Contact| match contact.place.distance(at) - range {
            gap if gap.abs() <= RANGE_TOLERANCE => self.track(&contact.aim()).distance(at) - range,
            gap => gap,
        };
        let gaps = self
            .board
            .contacts()
            .iter()
            .filter(|contact| contact.visible)
            .map(|contact| (range_gap(contact), contact));
        let best = gaps.min_by_key(|&(gap, contact)| {
            (gap > 0.0, gap <= 0.0 && !contact.is_armed(), FloatOrd(gap))
        });
        let Some((gap, &contact)) = best else { return };
        if gap > 0.0 {
            // The first shot must not wait for a course to end.
            let closing = self.move_intent.step.length() + contact.velocity.length() * TICK_SECONDS;
            return self.rerun_within((gap / closing) as u32);
        }
        let place = self.track(&contact.aim());
        let mode = if self.move_intent.step != Vec2::ZERO {
            FireMode::OnTheMove
        } else {
            FireMode::Aimed
        };
        self.shoot(place, Some(contact.thing), mode);
    }

    /// Whether the unit can use `weapon` at this `distance`, which may be a little beyond its range.
    fn reaches(&self, weapon: WeaponId, distance: f32, tolerance: f32) -> bool {
        let range = self.range_of(weapon);
        range > 0.0 && (self.rules.weapon(weapon).min_range..=range + tolerance).contains(&distance)
    }

    fn shoot(&mut self, place: Footprint, victim: Option<Thing>, mode: FireMode) {
        let suppressing = mode == FireMode::Suppressing;
        let on_the_move = mode == FireMode::OnTheMove;
        let at = self.body.at;
        // Past a corner, only a part of a building may be in the line of fire.
        let marks = [0.3, 0.1, 1.0].map(|depth| place.nearest(at).lerp(place.centre, depth));
        let is_clear =
            |mark: &Vec2| place.half == 0.0 || self.world.map().has_line_of_sight(at, *mark);
        let mark = marks.into_iter().find(is_clear).unwrap_or(marks[0]);
        self.face(mark);
        let Some(weapon) = self.arms.gun().map(|gun| gun.weapon) else {
            return;
        };
        let reaches = self.reaches(weapon, place.distance(at), RANGE_TOLERANCE);
        let gun = &mut self.arms.guns[self.arms.held];
        let weapon = self.rules.weapon(gun.weapon);
        let aimed = self
            .move_intent
            .face
            .is_none_or(|direction| direction.dot(self.body.facing) >= MIN_AIM_COSINE);
        if self.now >= self.arms.ready
            && aimed
            && reaches
            && self.world.map().has_line_of_sight(at, mark)
        {
            gun.rounds -= 1;
            gun.reload_ticks = 0;
            self.arms.ready = self.now.after(
                weapon.cooldown
                    * self.body.attributes.cooldown
                    * if suppressing {
                        SUPPRESSING_COOLDOWN_SCALE
                    } else {
                        1.0
                    },
            );
            self.attempt.interaction = Some(Interaction::Strike(Strike {
                suppressing,
                on_the_move,
                ..Strike::shot(gun.weapon, victim, mark)
            }));
        }
        let until_ready = if gun.rounds == 0 {
            0
        } else {
            self.arms.ready.0.saturating_sub(self.now.0)
        };
        self.rerun_within(until_ready.min(MOVING_COURSE_TICKS));
    }

    pub(in crate::tick::act) fn melee(&mut self, aim: &Aim) -> Progress {
        let Some(id) = self.kind.melee else {
            return Progress::Failed("it has nothing to strike with");
        };
        if aim.visible && !self.world.stands(aim.thing) {
            return Progress::Done;
        }
        let weapon = self.rules.weapon(id);
        let place = self.track(aim);
        let gap = place.distance(self.body.at);
        if gap > self.range_of(id) * 0.8
            && !self.board.readings.must_stay
            && let failure @ Progress::Failed(_) = self.walk(place, 0.0, Care::Bold)
        {
            return failure;
        }
        let mark = place.nearest(self.body.at);
        self.face(mark);
        if self.reaches(id, gap, 0.0) && self.now >= self.arms.ready {
            self.arms.ready = self
                .now
                .after(weapon.cooldown * self.body.attributes.cooldown);
            let strike = Strike {
                melee: true,
                ..Strike::shot(id, Some(aim.thing), mark)
            };
            self.attempt.interaction = Some(Interaction::Strike(strike));
        }
        Progress::Going
    }

    fn throw(&mut self, aim: &Aim) -> Progress {
        let Some(id) = self.kind.grenade.filter(|_| self.arms.grenades > 0) else {
            return Progress::Failed("it has no grenade");
        };
        let weapon = self.rules.weapon(id);
        let at = self.body.at;
        let mark = self.track(aim).centre;
        if !self.reaches(id, mark.distance(at), RANGE_TOLERANCE)
            || !self.world.map().has_line_of_sight(at, mark)
        {
            return Progress::Failed("the target is out of reach");
        }
        self.face(mark);
        if !self.wind_up(self.arms.grenade_ready) {
            return Progress::Going;
        }
        if !self
            .world
            .is_safe_to_bomb(self.unit.team, mark, weapon.blast)
        {
            return Progress::Failed("a friend is too near the target");
        }
        self.arms.grenades -= 1;
        self.arms.grenade_ready = self
            .now
            .after(weapon.throw_cooldown * self.body.attributes.cooldown);
        self.attempt.interaction = Some(Interaction::Throw(id, mark));
        Progress::Done
    }

    /// Spends a tick on the wind-up of a throw, and returns whether that is over. It is timed to
    /// end no sooner than `ready`.
    fn wind_up(&mut self, ready: Tick) -> bool {
        self.now.after(WIND_UP_SECONDS) > ready && self.work_for(WIND_UP_SECONDS)
    }

    /// Throws smoke at the target, or as far toward it as the unit can.
    fn throw_smoke(&mut self, aim: &Aim) -> Progress {
        let Some(id) = self.kind.smoke.filter(|_| self.arms.smokes > 0) else {
            return Progress::Failed("it has no smoke");
        };
        let mark = self
            .body
            .at
            .move_towards(self.track(aim).centre, self.range_of(id));
        if !self.reaches(id, mark.distance(self.body.at), RANGE_TOLERANCE) {
            return Progress::Failed("the target is out of reach");
        }
        if !self.world.map().has_line_of_sight(self.body.at, mark) {
            return Progress::Failed("a wall is in the way");
        }
        self.face(mark);
        if !self.wind_up(self.arms.smoke_ready) {
            return Progress::Going;
        }
        self.arms.smokes -= 1;
        self.arms.smoke_ready = self
            .now
            .after(self.rules.weapon(id).throw_cooldown * self.body.attributes.cooldown);
        self.attempt.interaction = Some(Interaction::Throw(id, mark));
        Progress::Done
    }

    pub(in crate::tick::act) fn reload(&mut self) -> Progress {
        let Some(gun) = self.arms.gun().copied().filter(|gun| gun.can_reload()) else {
            return Progress::Failed("it has no spare clip");
        };
        let weapon = self.rules.weapon(gun.weapon);
        self.hold_still();
        // A reload that was broken off goes on, or interruptions could keep a gun empty for ever.
        self.activity.worked = self.activity.worked.max(gun.reload_ticks);
        let is_finished = self.work_for(weapon.reload);
        let gun = &mut self.arms.guns[self.arms.held];
        if !is_finished {
            gun.reload_ticks = self.activity.worked;
            return Progress::Going;
        }
        gun.reload_ticks = 0;
        gun.rounds = weapon.clip;
        gun.spare = gun.spare.map(|spare| spare - 1);
        Progress::Done
    }

    pub(in crate::tick::act) fn switch_weapon(&mut self) -> Progress {
        if self.arms.guns.len() < 2 {
            return Progress::Failed("it has no other gun");
        }
        self.hold_still();
        if !self.work_for(self.rules.tuning.switch_seconds) {
            return Progress::Going;
        }
        self.arms.held = 1 - self.arms.held;
        Progress::Done
    }

    fn hold_still(&mut self) {
        self.move_intent.anchored = self.body.anchored;
        if self
            .board
            .contacts()
            .iter()
            .any(|contact| contact.is_armed())
        {
            self.look_around();
        }
    }
}
