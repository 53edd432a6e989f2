//! A transaction computes what a list of effects would change, and whether it can, without changing
//! the world.

use std::rc::Rc;

use bevy_ecs::prelude::*;
use ironwill_level::Level;
use ironwill_map::{Cell, Footprint};
use ironwill_mind::{MeasureId, TargetId};
use ironwill_rules::{Effect, Formula, Holder, KindRef, Thing, Tick, WorldEffect};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::EffectCause;
use super::commit::{ChangeSet, Mutation};
use super::source::{EffectSource, Found, Participant};
use crate::state::{
    Deposits, GameConfig, HolderContext, Limit, RememberedTarget, Signal, Substitute,
};

/// Why a list of effects cannot be applied.
#[derive(Clone, Copy)]
pub(super) enum EffectError {
    Impossible(&'static str),
    /// An effect is about somebody who is gone, or is not of the sort that it needs. An event and an
    /// `Each` do not choose whom they are about, so they go on without it.
    DoesNotApply(&'static str),
    TooMany(Limit),
}

impl From<&'static str> for EffectError {
    fn from(reason: &'static str) -> Self {
        Self::Impossible(reason)
    }
}

impl EffectError {
    pub fn message(self) -> &'static str {
        match self {
            Self::Impossible(reason) | Self::DoesNotApply(reason) => reason,
            Self::TooMany(_) => "there are too many already",
        }
    }
}

/// Collects the changes of one list of effects. Each effect sees the changes of those before it.
pub(super) struct Transaction<'a> {
    pub(super) source: &'a EffectSource<'a>,
    pub(super) world: &'a World,
    pub(super) level: &'a Level,
    /// The target of the action or routine, the killer, or the pickup.
    other: Option<Participant>,
    /// The targets that stand for `other`.
    found: Rc<[Found]>,
    cause: EffectCause,
    rng: Pcg32,
    pub(super) changes: ChangeSet,
}

/// The participants that effects apply to.
#[derive(Clone, Copy)]
pub(super) struct EffectScope<'a> {
    pub subject: Participant,
    /// The other participant, for effects that involve the source and one more.
    pub partner: Option<Participant>,
    /// Whether the effects are inside `To`, where the source and its target swap places.
    is_swapped: bool,
    /// Inside `Each`, the result that the effects are for.
    result: Option<Substitute<'a>>,
}

impl<'a> Transaction<'a> {
    pub fn new(
        source: &'a EffectSource<'a>,
        other: Option<Participant>,
        cause: EffectCause,
    ) -> Self {
        let world = source.world;
        let config = world.resource::<GameConfig>();
        let keys = [
            source.participant.holder.seed_key(),
            cause.seed_key(),
            world.resource::<Tick>().0,
        ];
        let seed = keys
            .into_iter()
            .fold(0, |seed: u32, key| config.seeded_hash(seed ^ key));
        Self {
            source,
            world,
            level: config,
            other,
            found: (other.and_then(Participant::thing))
                .map_or_else(Rc::default, |thing| source.find_other(thing).into()),
            cause,
            rng: Pcg32::seed_from_u64(seed.into()),
            changes: ChangeSet::by(source),
        }
    }

    pub fn add(&mut self, effects: &[Effect]) -> Result<(), EffectError> {
        self.add_within(
            effects,
            EffectScope {
                subject: self.source.participant,
                partner: self.other,
                is_swapped: false,
                result: None,
            },
        )
    }

    fn add_within(&mut self, effects: &[Effect], scope: EffectScope) -> Result<(), EffectError> {
        let (source, found, mut was_taken) = (self.source, self.found.clone(), false);
        let is_lenient = scope.result.is_some() || matches!(self.cause, EffectCause::Event(_));
        effects.iter().try_for_each(|effect| {
            let value =
                |formula: &Formula<MeasureId>| source.evaluate_with(formula, scope.result, &found);
            if let Some(inner) = effect.chosen(&mut was_taken, value, || self.rng.random()) {
                return self.add_within(inner, scope);
            }
            match self.add_one(effect, scope) {
                Err(EffectError::DoesNotApply(_)) if is_lenient => Ok(()),
                outcome => outcome,
            }
        })
    }

    fn add_for(
        &mut self,
        effects: &[Effect],
        participant: Participant,
        result: Option<Substitute>,
    ) -> Result<(), EffectError> {
        self.add_within(
            effects,
            EffectScope {
                subject: participant,
                partner: Some(participant),
                is_swapped: false,
                result,
            },
        )
    }

    /// The subject if both it and the source are units, or else the source. Memories of different
    /// kinds of mind have nothing in common.
    fn rememberer(&self, subject: Participant) -> Result<Holder, EffectError> {
        let source = self.source.participant;
        let owner = if is_unit(subject) && is_unit(source) {
            subject
        } else {
            source
        };
        Ok(self
            .source
            .can_remember()
            .then_some(owner.holder)
            .ok_or("a team cannot remember")?)
    }

    fn add_one(&mut self, effect: &Effect, scope: EffectScope) -> Result<(), EffectError> {
        let (source, found) = (self.source, self.found.clone());
        let value_of =
            |amount: &Formula<MeasureId>| source.evaluate_with(amount, scope.result, &found);
        match *effect {
            Effect::Change(var, ref amount) => {
                self.change(scope, var, |value| {
                    Some(value + f64::from(value_of(amount)))
                })?;
            }
            Effect::SetTo(var, ref amount) => {
                self.change(scope, var, |_| Some(value_of(amount).into()))?;
            }
            Effect::Spend(var, ref amount) => {
                let amount = value_of(amount).max(0.0);
                let variable = self
                    .level
                    .rules_of(source.holder_context.team)
                    .variable(var);
                // The value is compared as an `f32`, as a measure reads it, so that the planner and
                // the world agree.
                self.change(scope, var, |value| {
                    variable
                        .can_spend(value as f32, amount)
                        .then_some(value - f64::from(amount))
                })?;
            }
            Effect::Remember(target) => self.remember(target, scope)?,
            Effect::Forget(target) => self.changes.mutations.push(Mutation::Remember(
                self.rememberer(scope.subject)?,
                target,
                None,
            )),
            Effect::If(..) | Effect::Chance(..) | Effect::Else(_) | Effect::OneOf(_) => {}
            Effect::Own(ref effect) => self.add_world_effect(effect, scope)?,
        }
        Ok(())
    }

    fn remember(&mut self, target: TargetId, scope: EffectScope) -> Result<(), EffectError> {
        let (source, subject) = (self.source.participant, scope.subject);
        let (owner, Participant { holder, place }) =
            if scope.is_swapped && is_unit(subject) && is_unit(source) {
                (subject, source)
            } else {
                (
                    source,
                    scope
                        .partner
                        .unwrap_or(Participant::ground(subject.place.centre)),
                )
            };
        let Holder::Thing(thing) = holder else {
            return Err("that cannot be remembered".into());
        };
        let remembered = RememberedTarget {
            thing,
            place,
            since: *self.world.resource(),
        };
        self.changes.mutations.push(Mutation::Remember(
            self.rememberer(owner)?,
            target,
            Some(remembered),
        ));
        Ok(())
    }

    fn add_world_effect(
        &mut self,
        effect: &WorldEffect,
        scope: EffectScope,
    ) -> Result<(), EffectError> {
        let (source, found) = (self.source, self.found.clone());
        let value_of =
            |amount: &Formula<MeasureId>| source.evaluate_with(amount, scope.result, &found);
        let count_of = |amount: &Formula<MeasureId>| value_of(amount).round() as i64;
        let subject = scope.subject;
        let partner = scope.partner.ok_or("its target is not known");
        let now = *self.world.resource::<Tick>();
        match *effect {
            // A death's other effects do not depend on there being a killer.
            WorldEffect::To(_)
                if self.other.is_none() && matches!(self.cause, EffectCause::Death) => {}
            WorldEffect::Take(..)
            | WorldEffect::Give(..)
            | WorldEffect::Capture
            | WorldEffect::Join
            | WorldEffect::Enter
            | WorldEffect::Admit
            | WorldEffect::Toss(..)
                if scope.partner.is_none() && matches!(self.cause, EffectCause::Death) => {}
            WorldEffect::Carry(resource, ref amount) => {
                self.add_goods(self.existing(subject)?, resource, count_of(amount))?
            }
            WorldEffect::Stock(resource, ref amount) => self.add_goods(
                Holder::Team(self.holder_context(subject).team),
                resource,
                count_of(amount),
            )?,
            WorldEffect::Take(resource, ref amount) => {
                self.transfer(partner?, source.participant, resource, count_of(amount))?
            }
            WorldEffect::Give(resource, ref amount) => {
                self.transfer(source.participant, partner?, resource, count_of(amount))?
            }
            WorldEffect::Harm(ref points) => self.changes.mutations.push(Mutation::Harm(
                self.exposed(self.unit_or_building(subject)?)?,
                value_of(points).max(0.0),
            )),
            WorldEffect::Heal(ref points) => self.changes.mutations.push(Mutation::Heal(
                self.unit_or_building(subject)?,
                value_of(points).max(0.0),
            )),
            WorldEffect::Spawn(kind_ref) => self.spawn(kind_ref, subject.place)?,
            WorldEffect::SpawnCopy => {
                let kind = HolderContext::of(self.world, subject.holder).and_then(|own| own.kind);
                let kind = kind.ok_or(EffectError::DoesNotApply("only a unit can be copied"))?;
                self.spawn(KindRef::Unit(kind), subject.place)?
            }
            WorldEffect::SpawnPickup(kind) => self.spawn_pickups(kind, subject.place, 1)?,
            WorldEffect::Plant(resource, ref amount) => {
                self.plant(resource, count_of(amount).max(0), subject.place)?
            }
            WorldEffect::Drop(kind) => {
                self.drop_all(kind, self.existing(subject)?, subject.place)?
            }
            WorldEffect::Remove => self.remove(subject)?,
            WorldEffect::Capture => {
                let captured = self.unit_or_building(partner?)?;
                let is_taken = HolderContext::of(self.world, Holder::Thing(captured)).is_some_and(
                    |captured| {
                        self.level
                            .are_allies(captured.team, source.holder_context.team)
                    },
                );
                self.changes.mutations.push(
                    (!is_taken)
                        .then_some(Mutation::ChangeTeam(captured, source.holder_context.team))
                        .ok_or(EffectError::DoesNotApply("that is its side's already"))?,
                );
            }
            WorldEffect::Join => {
                let team = HolderContext::of(self.world, self.existing(partner?)?)
                    .ok_or("that is on no team")?
                    .team;
                self.changes.mutations.push(Mutation::ChangeTeam(
                    self.unit_or_building(source.participant)?,
                    team,
                ));
            }
            WorldEffect::Release => self.changes.mutations.push(Mutation::ChangeTeam(
                self.unit_or_building(subject)?,
                self.level.nobody().ok_or("it cannot be released")?,
            )),
            WorldEffect::Signal(kind) => {
                let from = self.on_map(source.participant.place);
                self.changes.mutations.push(Mutation::Signal(Signal {
                    kind,
                    team: source.holder_context.team,
                    from,
                    about: self.on_map(subject.place),
                    sent: now,
                }));
            }
            WorldEffect::To(ref effects) => {
                let other = self.other.ok_or("its target is not known")?;
                self.add_within(
                    effects,
                    EffectScope {
                        subject: other,
                        partner: Some(other),
                        is_swapped: true,
                        ..scope
                    },
                )?;
            }
            WorldEffect::On(target, ref effects) => {
                let other = self
                    .other
                    .filter(|_| found.iter().any(|own| own.target == target));
                let known = other.or_else(|| source.target(target));
                self.add_for(
                    effects,
                    known.ok_or(EffectError::DoesNotApply("a target is not known"))?,
                    scope.result,
                )?
            }
            WorldEffect::At(cell, ref effects) => self.add_for(
                effects,
                Participant::ground(self.level.map.clamp(cell).centre()),
                scope.result,
            )?,
            WorldEffect::Each(target, ref effects) => {
                for (aim, value) in source.results(target, self.other.and_then(Participant::thing))
                {
                    let participant = Participant {
                        holder: Holder::Thing(aim.thing),
                        place: aim.place,
                    };
                    self.add_for(
                        effects,
                        participant,
                        Some(Substitute {
                            target,
                            aim: &aim,
                            value,
                        }),
                    )?;
                }
            }
            WorldEffect::SetFor(var, ref value, ref seconds) => {
                let keeper = self.change(scope, var, |_| Some(value_of(value).into()))?;
                let end = now.after(value_of(seconds).max(0.0));
                (self.changes.mutations)
                    .extend(keeper.map(|keeper| Mutation::SetTimer(keeper, var, end)));
            }
            WorldEffect::Mark(field, ref amount, radius) => {
                let (map, amount) = (&self.level.map, value_of(amount));
                let middle = map.clamp(Cell::of(subject.place.centre)).centre();
                let cells = Footprint::point(middle).cells(radius as i32);
                let cells = cells
                    .filter(|&cell| map.contains(cell) && cell.centre().distance(middle) <= radius);
                (self.changes.mutations)
                    .extend(cells.map(|cell| Mutation::Mark(field, cell, amount)));
            }
            WorldEffect::Become(kind_ref) => {
                self.change_kind(self.unit_or_building(subject)?, kind_ref)?
            }
            WorldEffect::Enter => self.enter(
                self.unit_or_building(source.participant)?,
                self.unit_or_building(partner?)?,
            )?,
            WorldEffect::Admit => self.enter(
                self.unit_or_building(partner?)?,
                self.unit_or_building(source.participant)?,
            )?,
            WorldEffect::Exit => self.exit(
                self.unit_or_building(subject)?,
                self.other.map(|other| other.place.centre),
            )?,
            WorldEffect::Toss(kind, ref speed) => self.toss(
                kind,
                self.unit_or_building(source.participant)?,
                partner?.place,
                value_of(speed),
            )?,
        }
        Ok(())
    }

    /// The holder of `participant`, or an error if it is gone. The source itself may be dying.
    pub(super) fn existing(&self, participant: Participant) -> Result<Holder, EffectError> {
        let is_gone = |thing| Participant::living(self.world, thing).is_none();
        if participant.holder != self.source.participant.holder
            && participant.thing().is_some_and(is_gone)
        {
            Err(EffectError::DoesNotApply("its target is gone"))
        } else {
            Ok(participant.holder)
        }
    }

    fn unit_or_building(&self, participant: Participant) -> Result<Thing, EffectError> {
        match self.existing(participant)? {
            Holder::Thing(thing @ (Thing::Unit(_) | Thing::Building(_))) => Ok(thing),
            _ => Err(EffectError::DoesNotApply(
                "that is neither a unit nor a building",
            )),
        }
    }

    /// A participant that has no team uses the source's bearer.
    pub(super) fn holder_context(&self, participant: Participant) -> HolderContext {
        HolderContext::of(self.world, participant.holder).unwrap_or(self.source.holder_context)
    }

    fn remove(&mut self, participant: Participant) -> Result<(), EffectError> {
        match self.existing(participant)? {
            holder @ Holder::Thing(Thing::Deposit(id)) => {
                let resource = self.world.resource::<Deposits>()[id].resource;
                // Taking at least one makes the effect fail for a second unit that removes the same
                // deposit.
                self.add_goods(
                    holder,
                    resource,
                    -i64::from(self.held(holder, resource).max(1)),
                )
            }
            Holder::Thing(thing @ (Thing::Unit(_) | Thing::Building(_) | Thing::Pickup(_))) => {
                self.changes.mutations.push(Mutation::Remove(thing));
                Ok(())
            }
            _ => Err("that cannot be removed".into()),
        }
    }
}

fn is_unit(participant: Participant) -> bool {
    matches!(participant.holder, Holder::Thing(Thing::Unit(_)))
}

impl EffectCause {
    fn seed_key(self) -> u32 {
        match self {
            Self::Step => 0,
            Self::Pickup => 1,
            Self::Start => 2,
            Self::Death => 3,
            Self::Event(number) => !number,
            Self::Routine(index) => 4 + 2 * index as u32,
            Self::Trigger(index) => 5 + 2 * index as u32,
        }
    }
}
