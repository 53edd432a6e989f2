//! Carries out what has been drafted. Nothing here can fail.

use bevy_ecs::prelude::*;
use ironwill_mind::TargetId;

use super::capture;
use super::source::EffectSource;
use crate::ids::{BuildingKindId, Holder, KindId, PickupKindId, ResourceId, TeamId, Thing, UnitId, VarId};
use crate::level::{Building, Deposit, Level, Pickup};
use crate::map::{Cell, Footprint};
use crate::state::{
    Bearer, Belongings, Blackboard, Body, Buildings, Deposits, GroundChanged, Harm, Limit, PendingEffects, Pickups,
    Recollection, Recruit, Recruits, Roster, Setting, Signal, Signals, Teams, UnitEvent, UnitEvents, amount_held,
    lay_to_rest, reach_limit, set_held,
};

pub(super) struct Changes {
    source: Holder,
    team: TeamId,
    /// What each is to be.
    pub values: Vec<(Holder, VarId, f64)>,
    pub goods: Vec<(Holder, ResourceId, u32)>,
    pub acts: Vec<Act>,
}

#[derive(Clone, Copy)]
pub(super) enum Act {
    Harm(Thing, f32),
    Heal(Thing, f32),
    Remove(Thing),
    Enlist(Thing, TeamId),
    Recruit(KindId, Cell),
    Erect(BuildingKindId, Cell, Footprint),
    Plant(ResourceId, Cell, u32),
    LayDown(PickupKindId, Cell),
    Signal(Signal),
    /// This unit is to remember something, or to forget it.
    Note(UnitId, TargetId, Option<Recollection>),
    /// Part of the list has had to be left out.
    Reach(Limit),
}

impl Act {
    /// The ground that it takes up.
    pub fn footprint(&self) -> Option<Footprint> {
        match *self {
            Self::Erect(.., footprint) => Some(footprint),
            Self::Plant(_, at, _) | Self::LayDown(_, at) => Some(Footprint::square(at, 1)),
            _ => None,
        }
    }

    fn words(&self, level: &Level) -> Option<String> {
        let names = &level.rules.names;
        Some(match *self {
            Self::Harm(_, points) => format!("harm {points}"),
            Self::Heal(_, points) => format!("heal {points}"),
            Self::Remove(_) => "remove".to_owned(),
            Self::Enlist(_, team) => format!("capture for {}", &level.team_names[team]),
            Self::Recruit(kind, _) => format!("spawn {}", &names.kinds[kind]),
            Self::Erect(kind, ..) => format!("spawn {}", &names.buildings[kind]),
            Self::Plant(resource, ..) => format!("plant {}", &names.resources[resource]),
            Self::LayDown(kind, _) => format!("drop {}", &names.pickups[kind]),
            Self::Signal(signal) => format!("signal {}", &names.signals[signal.kind]),
            Self::Note(..) | Self::Reach(_) => return None,
        })
    }
}

impl Changes {
    pub fn by(source: &EffectSource) -> Self {
        Self {
            source: source.bearer.holder,
            team: source.bearer.team,
            values: Vec::new(),
            goods: Vec::new(),
            acts: Vec::new(),
        }
    }

    pub fn commit(self, world: &mut World) {
        let level = Setting::level_of(world);
        let words = self.words(world, &level);
        if let Some(mut journal) =
            unit_of(world, self.source).and_then(|unit| world.get_mut::<UnitEvents>(unit)).filter(|_| !words.is_empty())
        {
            journal.0.push(UnitEvent::Caused(words));
        }
        for &(keeper, var, value) in &self.values {
            world.resource_mut::<Belongings>().set_value(keeper, var, value);
        }
        for &(holder, resource, amount) in &self.goods {
            set_held(world, holder, resource, amount);
            bring_news(world, holder);
        }
        for &act in &self.acts {
            self.carry_out(act, world, &level);
        }
    }

    /// What a trace says of it. A change to somebody else's variable or goods is marked as theirs.
    fn words(&self, world: &World, level: &Level) -> String {
        let names = &level.rules.names;
        let whose = |holder| match holder {
            _ if holder == self.source => "",
            Holder::Team(team) if team == self.team => "team's ",
            Holder::Team(_) => "its team's ",
            Holder::Squad(_) => "squad's ",
            _ => "its ",
        };
        let goods = self.goods.iter().map(|&(holder, resource, amount)| {
            let change = i64::from(amount) - i64::from(amount_held(world, holder, resource));
            format!("{}{} {change:+}", whose(holder), &names.resources[resource])
        });
        let values = self.values.iter().map(|&(holder, var, value)| {
            format!("{}{} = {}", whose(holder), &names.vars[var], (value * 1e3).round() / 1e3)
        });
        Vec::from_iter(goods.chain(values).chain(self.acts.iter().filter_map(|act| act.words(level)))).join(", ")
    }

    fn carry_out(&self, act: Act, world: &mut World, level: &Level) -> Option<()> {
        let rules = level.rules_of(self.team);
        match act {
            Act::Harm(victim, points) => {
                let by = if let Holder::Thing(source) = self.source { source } else { victim };
                world.run_system_cached_with(harm, (victim, points, by)).ok()?;
            }
            Act::Heal(patient, points) => heal(world, level, patient, points)?,
            Act::Remove(thing) => remove(world, thing)?,
            Act::Enlist(thing, team) => capture::enlist(world, level, thing, team)?,
            Act::Recruit(kind, at) => {
                world.resource_mut::<Recruits>().waiting.push_back(Recruit { kind, team: self.team, at })
            }
            Act::Erect(kind, at, _) => {
                world.resource_mut::<Buildings>().push(Building::new(
                    kind,
                    self.team,
                    at,
                    rules.building(kind).size,
                    Vec::new(),
                ));
                world.resource_mut::<GroundChanged>().0 = true;
            }
            Act::Plant(resource, at, amount) => {
                let blocks = !level.rules.is_flat(resource);
                let places = Building::USUAL_PLACES;
                world.resource_mut::<Deposits>().push(Deposit {
                    resource,
                    at,
                    amount,
                    most: amount,
                    blocks,
                    places,
                    hidden: true,
                });
                world.resource_mut::<Teams>().iter_mut().for_each(|(_, team)| team.knowledge.deposits.push(None));
                world.resource_mut::<GroundChanged>().0 |= blocks;
                world.resource_mut::<PendingEffects>().has_new_fixtures = true;
            }
            Act::LayDown(kind, at) => {
                let now = *world.resource();
                world.resource_mut::<Pickups>().push(Pickup { kind, at, taken: false, hidden: true });
                for (id, team) in world.resource_mut::<Teams>().iter_mut() {
                    team.knowledge.pickups.push(level.are_allies(id, self.team).then_some(now));
                }
                world.resource_mut::<PendingEffects>().has_new_fixtures = true;
            }
            Act::Signal(signal) => {
                world.resource_mut::<Signals>().live.push(signal);
                world.resource_mut::<PendingEffects>().has_new_signals = true;
            }
            Act::Note(unit, target, recollection) => {
                world.get_mut::<Blackboard>(unit_of(world, unit.into())?)?.notes.remember(target, recollection);
            }
            Act::Reach(limit) => reach_limit(world, limit),
        }
        Some(())
    }
}

fn unit_of(world: &World, holder: Holder) -> Option<Entity> {
    let Holder::Thing(Thing::Unit(id)) = holder else { return None };
    world.resource::<Roster>().entity(id)
}

/// A unit whose load has changed may now have a plan that it lacked.
fn bring_news(world: &mut World, holder: Holder) {
    if let Some(mut board) = unit_of(world, holder).and_then(|unit| world.get_mut::<Blackboard>(unit)) {
        board.interrupts.bring_news();
    }
}

fn harm(In((victim, points, by)): In<(Thing, f32, Thing)>, mut harm: Harm) {
    harm.hurt(victim, points, by);
}

fn heal(world: &mut World, level: &Level, patient: Thing, points: f32) -> Option<()> {
    let bearer = Bearer::of(world, Holder::Thing(patient))?;
    let rules = level.rules_of(bearer.team);
    if let Thing::Building(id) = patient {
        let building =
            Some(&mut world.resource_mut::<Buildings>().into_inner()[id]).filter(|building| building.stands())?;
        building.health = (building.health + points / rules.building(building.kind).health).min(1.0);
    } else {
        let mut body = world.get_mut::<Body>(unit_of(world, bearer.holder)?).filter(|body| body.health > 0.0)?;
        body.heal(points / rules.kind(bearer.kind?).health);
    }
    Some(())
}

/// It is no death, so nothing follows from it.
fn remove(world: &mut World, thing: Thing) -> Option<()> {
    match thing {
        Thing::Unit(id) => {
            let mut unit = world.entity_mut(world.resource::<Roster>().entity(id)?);
            unit.get_mut::<Body>().filter(|body| body.health > 0.0)?.health = 0.0;
            unit.get_mut::<UnitEvents>()?.0.push(UnitEvent::Died(thing));
            lay_to_rest(&mut unit);
        }
        Thing::Building(id) => {
            world.resource_mut::<Buildings>()[id].health = 0.0;
            world.resource_mut::<GroundChanged>().0 = true;
        }
        Thing::Pickup(id) => world.resource_mut::<Pickups>()[id].taken = true,
        Thing::Deposit(_) | Thing::Ground(_) => {}
    }
    Some(())
}
