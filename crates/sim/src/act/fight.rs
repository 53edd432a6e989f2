//! Verbs of fighting: guns, grenades and blows.

use bevy_math::Vec2;
use ironwill_mind::Id;

use super::{Actor, Deed, Progress, Strike};
use crate::rules::Gauge;
use crate::time::{TICK_SECONDS, ticks};
use crate::{Aim, Care, Footprint, Thing};

/// The cosine of the widest angle off its facing at which a unit shoots.
const AIMED: f32 = 0.92;
/// Cells beyond its range that a weapon still carries, for a target that has moved since the last thought.
const OVERREACH: f32 = 0.8;
/// A strafing unit keeps between these shares of its range, at this share of its speed.
const KEEPS_RANGE: (f32, f32) = (0.6, 0.9);
const STRAFE_PACE: f32 = 0.45;
const STRAFE_SECONDS: f32 = 1.1;
/// Suppressing fire comes this much sooner than aimed fire.
const RAPID: f32 = 0.75;
const WIND_UP_SECONDS: f32 = 0.4;

impl Actor<'_> {
    pub(super) fn fire(&mut self, aim: &Aim, strafe: bool) -> Progress {
        let Some(gun) = self.arms.gun().copied() else { return Progress::Failed("it has no gun") };
        if gun.rounds == 0 || aim.visible && !self.world.stands(aim.thing) {
            return Progress::Done;
        }
        let place = self.track(aim);
        if !aim.visible {
            self.face(place.centre);
            self.attempt.anchored = self.body.anchored;
            return Progress::Going;
        }
        let in_cover = self.world.map().shelters(self.body.at, place.centre);
        if strafe && aim.thing.unit().is_some() && !in_cover && self.board.gauge(Gauge::MustStay) == 0.0 {
            self.strafe(place.centre, self.world.rules().weapon(gun.weapon).range);
        } else {
            self.attempt.anchored = in_cover || !strafe || self.board.gauge(Gauge::MustStay) > 0.0;
        }
        self.shoot(place, Some(aim.thing), false, false);
        Progress::Going
    }

    /// Steps from side to side, and back or forward to keep the range, without losing the line of fire.
    fn strafe(&mut self, enemy: Vec2, range: f32) {
        let (at, stride) = (self.body.at, self.kind.speed * TICK_SECONDS * STRAFE_PACE);
        let (toward, distance) = (enemy - at).normalize_and_length();
        let turn = (self.now.0 + self.unit.id.index() as u32 * 13) / ticks(STRAFE_SECONDS);
        let side = if turn.is_multiple_of(2) { toward.perp() } else { -toward.perp() };
        let forward = f32::from(distance > range * KEEPS_RANGE.1) - f32::from(distance < range * KEEPS_RANGE.0);
        let direction = (side + toward * forward * 1.5).normalize_or_zero();
        let ahead = at + direction * 0.5;
        if self.world.ground.can_walk(at, ahead, self.kind.radius) && self.world.map().has_line_of_sight(ahead, enemy) {
            self.attempt.step = direction * stride;
        }
    }

    /// Fires at where the target is believed to be, seen or not, until the clip is empty.
    pub(super) fn suppress(&mut self, aim: &Aim) -> Progress {
        let Some(gun) = self.arms.gun() else { return Progress::Failed("it has no gun") };
        if gun.rounds == 0 {
            return Progress::Done;
        }
        self.attempt.anchored = true;
        let victim = Some(aim.thing).filter(|thing| aim.visible && !matches!(thing, Thing::Ground(_)));
        self.shoot(self.track(aim), victim, true, false);
        Progress::Going
    }

    /// Fires at the nearest enemy that is in view and in range, if that needs no stop.
    pub(super) fn take_easy_shot(&mut self) {
        let (rules, at) = (self.world.rules(), self.body.at);
        let may = self.unit.ai && self.board.goals.contains(rules.goals.attack) && self.attempt.deed.is_none();
        let Some(gun) = self.arms.gun().filter(|gun| may && gun.rounds > 0) else { return };
        let range = rules.weapon(gun.weapon).range;
        let in_range =
            self.board.contacts.iter().filter(|contact| contact.visible && contact.place.distance(at) <= range);
        let Some(contact) =
            in_range.min_by_key(|contact| (contact.threat == 0.0, contact.place.distance(at).to_bits())).copied()
        else {
            return;
        };
        let place = self.track(&Aim { visible: true, ..Aim::at(contact.thing, contact.place, contact.seen) });
        self.shoot(place, Some(contact.thing), false, self.attempt.step != Vec2::ZERO);
    }

    fn shoot(&mut self, place: Footprint, victim: Option<Thing>, suppressing: bool, on_the_move: bool) {
        let at = self.body.at;
        let mark = place.nearest(at).lerp(place.centre, 0.3);
        self.face(mark);
        let Some(gun) = self.arms.guns.get_mut(self.arms.held) else { return };
        let weapon = self.world.rules().weapon(gun.weapon);
        let aimed = self.attempt.face.is_none_or(|direction| direction.dot(self.body.facing) >= AIMED);
        if self.now >= self.arms.ready
            && aimed
            && place.distance(at) <= weapon.range + OVERREACH
            && self.world.map().has_line_of_sight(at, mark)
        {
            gun.rounds -= 1;
            self.arms.ready = self.now.after(weapon.cooldown * if suppressing { RAPID } else { 1.0 });
            self.attempt.deed =
                Some(Deed::Strike(Strike { weapon: gun.weapon, victim, mark, melee: false, suppressing, on_the_move }));
        }
    }

    pub(super) fn melee(&mut self, aim: &Aim) -> Progress {
        let Some(id) = self.kind.melee else { return Progress::Failed("it has nothing to strike with") };
        if aim.visible && !self.world.stands(aim.thing) {
            return Progress::Done;
        }
        let (weapon, place) = (self.world.rules().weapon(id), self.track(aim));
        let gap = place.distance(self.body.at);
        if gap > weapon.range * 0.8
            && self.board.gauge(Gauge::MustStay) == 0.0
            && let failure @ Progress::Failed(_) = self.walk(place, 0.0, Care::Bold)
        {
            return failure;
        }
        let mark = place.nearest(self.body.at);
        self.face(mark);
        if gap <= weapon.range && self.now >= self.arms.ready {
            self.arms.ready = self.now.after(weapon.cooldown);
            let strike = Strike {
                weapon: id,
                victim: Some(aim.thing),
                mark,
                melee: true,
                suppressing: false,
                on_the_move: false,
            };
            self.attempt.deed = Some(Deed::Strike(strike));
        }
        Progress::Going
    }

    pub(super) fn throw(&mut self, aim: &Aim) -> Progress {
        let Some(id) = self.kind.grenade.filter(|_| self.arms.grenades > 0) else {
            return Progress::Failed("it has no grenade");
        };
        let (weapon, at, mark) = (self.world.rules().weapon(id), self.body.at, self.track(aim).centre);
        if mark.distance(at) > weapon.range + OVERREACH || !self.world.map().has_line_of_sight(at, mark) {
            return Progress::Failed("the target is out of reach");
        }
        self.face(mark);
        if !self.work_for(WIND_UP_SECONDS) {
            return Progress::Going;
        }
        if !self.world.is_safe_to_bomb(self.unit.team, mark, weapon.blast) {
            return Progress::Failed("a friend is too near the target");
        }
        self.arms.grenades -= 1;
        self.attempt.deed = Some(Deed::Throw(id, mark));
        Progress::Done
    }

    pub(super) fn reload(&mut self) -> Progress {
        let Some(gun) = self.arms.gun().copied().filter(|gun| gun.can_reload()) else {
            return Progress::Failed("it has no spare clip");
        };
        let weapon = self.world.rules().weapon(gun.weapon);
        self.hold_still();
        if !self.work_for(weapon.reload) {
            return Progress::Going;
        }
        let gun = &mut self.arms.guns[self.arms.held];
        (gun.rounds, gun.spare) = (weapon.clip, gun.spare.map(|spare| spare - 1));
        Progress::Done
    }

    pub(super) fn switch_weapon(&mut self) -> Progress {
        if self.arms.guns.len() < 2 {
            return Progress::Failed("it has no other gun");
        }
        self.hold_still();
        if !self.work_for(self.world.rules().tuning.switch_seconds) {
            return Progress::Going;
        }
        self.arms.held = 1 - self.arms.held;
        Progress::Done
    }

    fn hold_still(&mut self) {
        self.attempt.anchored = self.body.anchored;
        if self.board.contacts.iter().any(|contact| contact.threat > 0.0) {
            self.look_around();
        }
    }
}
