//! Works out all that a list of effects would change, and whether it can, without changing anything.

use bevy_ecs::prelude::*;
use ironwill_mind::{Id, MeasureId};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::Cause;
use super::commit::{Act, Changes};
use super::source::{EffectSource, Participant};
use crate::ids::{Holder, ResourceId, Thing, UnitId, VarId};
use crate::level::Level;
use crate::rules::{Effect, Formula, VarScope};
use crate::state::{
    Bearer, Belongings, Deposits, Limit, Recollection, Setting, Signal, amount_held, goods_of, pocket_of, total,
};
use crate::time::Tick;

/// Why a list of effects cannot happen.
#[derive(Clone, Copy)]
pub(super) enum Refusal {
    Impossible(&'static str),
    TooMany(Limit),
}

impl From<&'static str> for Refusal {
    fn from(why: &'static str) -> Self {
        Self::Impossible(why)
    }
}

impl Refusal {
    pub fn words(self) -> &'static str {
        match self {
            Self::Impossible(why) => why,
            Self::TooMany(_) => "there are too many already",
        }
    }
}

const CANNOT_SPEND: Refusal = Refusal::Impossible("a variable has less than is to be spent");

pub(super) struct Transaction<'a> {
    pub(super) source: &'a EffectSource<'a>,
    pub(super) world: &'a World,
    pub(super) level: &'a Level,
    /// The target of the action or routine, the killer, or the pickup.
    other: Option<Participant>,
    cause: Cause,
    dice: Pcg32,
    pub(super) changes: Changes,
}

/// Whom effects are about.
#[derive(Clone, Copy)]
struct EffectScope {
    subject: Participant,
    /// Whom the doer deals with in those that take two.
    partner: Option<Participant>,
    /// Whether they are inside `To`, where the doer and its target have changed places.
    is_turned: bool,
}

impl<'a> Transaction<'a> {
    pub fn new(source: &'a EffectSource<'a>, other: Option<Participant>, cause: Cause) -> Self {
        let world = source.world;
        let setting = world.resource::<Setting>();
        let luck = [source.party.holder.number(), cause.number(), world.resource::<Tick>().0];
        let seed = luck.into_iter().fold(0, |seed: u32, number| setting.draw(seed ^ number));
        Self {
            source,
            world,
            level: setting,
            other,
            cause,
            dice: Pcg32::seed_from_u64(seed.into()),
            changes: Changes::by(source),
        }
    }

    pub fn add(&mut self, effects: &[Effect]) -> Result<(), Refusal> {
        self.add_within(effects, EffectScope { subject: self.source.party, partner: self.other, is_turned: false })
    }

    /// Refuses it if a unit would be left with more than it can carry.
    pub fn finish(self) -> Result<Changes, Refusal> {
        for &(holder, ..) in &self.changes.goods {
            let Some(Bearer { kind: Some(kind), team, .. }) = Bearer::of(self.world, holder) else { continue };
            let changed = self.changes.goods.iter().filter(|(other, ..)| *other == holder);
            let gain: i64 = changed
                .map(|&(_, resource, amount)| i64::from(amount) - i64::from(amount_held(self.world, holder, resource)))
                .sum();
            let after = i64::from(total(goods_of(self.world, holder), None)) + gain;
            if gain > 0 && self.level.rules_of(team).kind(kind).carries.is_some_and(|most| after > most.into()) {
                return Err("that is more than can be carried".into());
            }
        }
        Ok(self.changes)
    }

    fn add_within(&mut self, effects: &[Effect], scope: EffectScope) -> Result<(), Refusal> {
        effects.iter().try_for_each(|effect| self.add_one(effect, scope))
    }

    fn add_about(&mut self, effects: &[Effect], party: Participant) -> Result<(), Refusal> {
        self.add_within(effects, EffectScope { subject: party, partner: Some(party), is_turned: false })
    }

    /// The subject, if it is a unit, and else the doer.
    fn rememberer(&self, subject: Participant) -> Result<UnitId, Refusal> {
        let unit = |party: Participant| party.thing()?.unit();
        Ok(unit(subject).or(unit(self.source.party)).ok_or("only a unit can remember")?)
    }

    fn add_one(&mut self, effect: &Effect, scope: EffectScope) -> Result<(), Refusal> {
        let source = self.source;
        let number = |amount: &Formula<MeasureId>| source.work_out(amount);
        let pieces = |amount: &Formula<MeasureId>| number(amount).round() as i64;
        let subject = scope.subject;
        let partner = scope.partner.ok_or("its target is not known");
        let now = *self.world.resource::<Tick>();
        match *effect {
            // What a death leaves behind does not hang on there being a killer.
            Effect::To(_) if self.other.is_none() && matches!(self.cause, Cause::Death) => {}
            Effect::Take(..) | Effect::Give(..) | Effect::Capture | Effect::Join
                if scope.partner.is_none() && matches!(self.cause, Cause::Death) => {}
            Effect::Change(var, ref amount) => {
                self.change(scope, var, |value| Some(value + f64::from(number(amount))))?
            }
            Effect::SetTo(var, ref amount) => self.change(scope, var, |_| Some(number(amount).into()))?,
            Effect::Spend(var, ref amount) => {
                let amount = number(amount).max(0.0);
                let least = amount + self.level.rules_of(source.bearer.team).variable(var).min.max(0.0);
                // As a measure reads it, so that the planner and the world agree.
                self.change(scope, var, |value| (value as f32 >= least).then_some(value - f64::from(amount)))?;
            }
            Effect::Carry(resource, ref amount) => self.shift(self.present(subject)?, resource, pieces(amount))?,
            Effect::Stock(resource, ref amount) => {
                self.shift(Holder::Team(self.bearer(subject).team), resource, pieces(amount))?
            }
            Effect::Take(resource, ref amount) => self.hand_over(partner?, source.party, resource, pieces(amount))?,
            Effect::Give(resource, ref amount) => self.hand_over(source.party, partner?, resource, pieces(amount))?,
            Effect::Harm(ref points) => {
                self.changes.acts.push(Act::Harm(self.mortal(subject)?, number(points).max(0.0)))
            }
            Effect::Heal(ref points) => {
                self.changes.acts.push(Act::Heal(self.mortal(subject)?, number(points).max(0.0)))
            }
            Effect::Spawn(sort) => self.spawn(sort, subject.place)?,
            Effect::SpawnPickup(kind) => self.lay_down(kind, subject.place, 1)?,
            Effect::Plant(resource, ref amount) => self.plant(resource, pieces(amount).max(0), subject.place)?,
            Effect::Drop(kind) => self.drop_all(kind, self.present(subject)?, subject.place)?,
            Effect::Remove => self.remove(subject)?,
            Effect::Capture => {
                let prize = self.mortal(partner?)?;
                let is_taken = Bearer::of(self.world, Holder::Thing(prize))
                    .is_some_and(|prize| self.level.are_allies(prize.team, source.bearer.team));
                self.changes.acts.push(
                    (!is_taken)
                        .then_some(Act::Enlist(prize, source.bearer.team))
                        .ok_or("that is its side's already")?,
                );
            }
            Effect::Join => {
                let team = Bearer::of(self.world, self.present(partner?)?).ok_or("that is on no team")?.team;
                self.changes.acts.push(Act::Enlist(self.mortal(source.party)?, team));
            }
            Effect::Release => self
                .changes
                .acts
                .push(Act::Enlist(self.mortal(subject)?, self.level.nobody().ok_or("it cannot be released")?)),
            Effect::Signal(kind) => {
                let from = self.on_map(source.party.place);
                self.changes.acts.push(Act::Signal(Signal {
                    kind,
                    team: source.bearer.team,
                    from,
                    about: self.on_map(subject.place),
                    sent: now,
                }));
            }
            Effect::Remember(target) => {
                let (whose, Participant { holder, place }) =
                    if scope.is_turned && subject.thing().and_then(Thing::unit).is_some() {
                        (subject, source.party)
                    } else {
                        (source.party, scope.partner.unwrap_or(Participant::ground(subject.place.centre)))
                    };
                let Holder::Thing(thing) = holder else { return Err("that cannot be remembered".into()) };
                let recollection = Recollection { thing, place, since: now };
                self.changes.acts.push(Act::Note(self.rememberer(whose)?, target, Some(recollection)));
            }
            Effect::Forget(target) => self.changes.acts.push(Act::Note(self.rememberer(subject)?, target, None)),
            Effect::To(ref effects) => {
                let other = self.other.ok_or("its target is not known")?;
                self.add_within(effects, EffectScope { subject: other, partner: Some(other), is_turned: true })?;
            }
            Effect::On(target, ref effects) => {
                self.add_about(effects, source.target(target).ok_or("a target is not known")?)?
            }
            Effect::At(cell, ref effects) => {
                self.add_about(effects, Participant::ground(self.level.map.clamp(cell).centre()))?
            }
            Effect::If(ref tests, ref effects) if tests.iter().all(|test| number(test) > 0.0) => {
                self.add_within(effects, scope)?
            }
            Effect::Chance(ref chance, ref effects) if self.dice.random::<f32>() < number(chance) => {
                self.add_within(effects, scope)?
            }
            Effect::If(..) | Effect::Chance(..) => {}
        }
        Ok(())
    }

    /// Who `party` is, unless it has gone. The doer itself can be dying.
    fn present(&self, party: Participant) -> Result<Holder, Refusal> {
        let is_gone = |thing| Participant::living(self.world, thing).is_none();
        if party.holder != self.source.party.holder && party.thing().is_some_and(is_gone) {
            Err("its target is gone".into())
        } else {
            Ok(party.holder)
        }
    }

    fn mortal(&self, party: Participant) -> Result<Thing, Refusal> {
        match self.present(party)? {
            Holder::Thing(thing @ (Thing::Unit(_) | Thing::Building(_))) => Ok(thing),
            _ => Err("that is neither a unit nor a building".into()),
        }
    }

    /// What has no team goes by the doer's.
    fn bearer(&self, party: Participant) -> Bearer {
        Bearer::of(self.world, party.holder).unwrap_or(self.source.bearer)
    }

    /// The variable of the subject, or if that has none of this sort, the partner's.
    fn change(&mut self, scope: EffectScope, var: VarId, change: impl Fn(f64) -> Option<f64>) -> Result<(), Refusal> {
        let of = self.level.rules.variable(var).of;
        let keeping = |party: Participant| {
            let bearer =
                if of == VarScope::Team { Some(self.bearer(party)) } else { Bearer::of(self.world, party.holder) }?;
            let is_kept = matches!(of, VarScope::Squad | VarScope::Team)
                || self.level.rules_of(bearer.team).variable(var).is_kept_by(of, bearer.sort(self.world));
            Some((party, bearer, bearer.keeper(of).filter(|_| is_kept)?))
        };
        let found = keeping(scope.subject).or_else(|| keeping(scope.partner.filter(|_| of != VarScope::Squad)?));
        let Some((party, bearer, keeper)) = found else {
            // Squads come and go, so a unit that has none just now has nothing to change.
            let start = self.source.bearer.start(var, self.level);
            return if of == VarScope::Squad {
                change(start).map(drop).ok_or(CANNOT_SPEND)
            } else {
                Err("neither it nor its target has the variable: see the variable's `of` and `kinds`".into())
            };
        };
        if keeper == party.holder {
            self.present(party)?;
        }
        let drafted = self.changes.values.iter().position(|&(holder, own, _)| (holder, own) == (keeper, var));
        let value = drafted.map_or_else(
            || self.world.resource::<Belongings>().value(bearer, var, self.level),
            |at| self.changes.values.remove(at).2,
        );
        let value = change(value).ok_or(CANNOT_SPEND)?;
        self.changes.values.push((keeper, var, self.level.rules_of(bearer.team).variable(var).clamp(value)));
        Ok(())
    }

    pub(super) fn held(&self, holder: Holder, resource: ResourceId) -> u32 {
        let pocket = pocket_of(self.world, holder);
        let drafted = self.changes.goods.iter().find(|&&(other, own, _)| (other, own) == (pocket, resource));
        drafted.map_or_else(|| amount_held(self.world, pocket, resource), |&(.., amount)| amount)
    }

    pub(super) fn shift(&mut self, holder: Holder, resource: ResourceId, by: i64) -> Result<(), Refusal> {
        let can_hold = match holder {
            Holder::Thing(Thing::Deposit(id)) => self.world.resource::<Deposits>()[id].resource == resource,
            Holder::Thing(Thing::Pickup(_) | Thing::Ground(_)) | Holder::Squad(_) => false,
            _ => true,
        };
        if !can_hold {
            return Err("that cannot be kept there".into());
        }
        let amount = i64::from(self.held(holder, resource)) + by;
        let amount = u32::try_from(amount).map_err(|_| match holder {
            _ if amount > 0 => "there is too much",
            Holder::Team(_) => "the team's stock has not enough",
            _ if holder == self.source.party.holder => "it does not carry enough",
            _ => "its target has not enough",
        })?;
        let pocket = pocket_of(self.world, holder);
        self.changes.goods.retain(|&(other, own, _)| (other, own) != (pocket, resource));
        self.changes.goods.push((pocket, resource, amount));
        Ok(())
    }

    fn hand_over(
        &mut self,
        from: Participant,
        to: Participant,
        resource: ResourceId,
        amount: i64,
    ) -> Result<(), Refusal> {
        self.shift(self.present(from)?, resource, -amount.max(0))?;
        self.shift(self.present(to)?, resource, amount.max(0))
    }

    fn remove(&mut self, party: Participant) -> Result<(), Refusal> {
        match self.present(party)? {
            holder @ Holder::Thing(Thing::Deposit(id)) => {
                let resource = self.world.resource::<Deposits>()[id].resource;
                // Whoever comes second must find nothing.
                self.shift(holder, resource, -i64::from(self.held(holder, resource).max(1)))
            }
            Holder::Thing(thing @ (Thing::Unit(_) | Thing::Building(_) | Thing::Pickup(_))) => {
                self.changes.acts.push(Act::Remove(thing));
                Ok(())
            }
            _ => Err("that cannot be removed".into()),
        }
    }
}

impl Holder {
    pub(super) fn number(self) -> u32 {
        let (sort, index) = match self {
            Self::Thing(Thing::Unit(id)) => (0, id.index()),
            Self::Thing(Thing::Building(id)) => (1, id.index()),
            Self::Squad(id) => (2, id.index()),
            Self::Team(id) => (3, id.index()),
            Self::Thing(_) => (0, 0),
        };
        (index as u32) << 2 | sort
    }
}

impl Cause {
    fn number(self) -> u32 {
        match self {
            Self::Step => 0,
            Self::Pickup => 1,
            Self::Start => 2,
            Self::Death => 3,
            Self::Routine(index) => 4 + 2 * index as u32,
            Self::Trigger(index) => 5 + 2 * index as u32,
        }
    }
}
