//! Applies the changes that a transaction has prepared. Nothing here can fail.

use bevy_ecs::prelude::*;
use ironwill_level::{Building, Deposit, Level};
use ironwill_map::{Cell, Footprint};
use ironwill_mind::TargetId;
use ironwill_rules::{
    BuildingKindId, Event, FieldId, Holder, KindId, KindRef, PickupKindId, ResourceId, TeamId,
    Thing, Tick, UnitId, VarId,
};

use super::source::{EffectSource, Participant};
use super::{capture, change_kind, pickups, riders};
use crate::state::{
    Blackboard, Body, Buildings, Deposits, Events, Fields, GameConfig, GroundChanged, Gunfire,
    Harm, HolderContext, HolderStates, Limit, PendingEffects, PendingEvent, PendingSpawn, Pickups,
    Projectile, RememberedTarget, Signal, Signals, SpawnQueue, Teams, UnitEntities, UnitEvent,
    UnitEvents, amount_held, mark_dead, rebuild_static_index, report_limit, set_held, with_mind_of,
};

/// Everything that one list of effects changes.
pub(super) struct ChangeSet {
    source: Holder,
    team: TeamId,
    /// The new value of each variable that changes.
    pub values: Vec<(Holder, VarId, f64)>,
    /// The new amount of each holder's resource that changes.
    pub goods: Vec<(Holder, ResourceId, u32)>,
    pub mutations: Vec<Mutation>,
}

/// A change to the world other than to a variable or to goods.
#[derive(Clone, Copy)]
pub(super) enum Mutation {
    Harm(Thing, f32),
    Heal(Thing, f32),
    Remove(Thing),
    ChangeTeam(Thing, TeamId),
    ChangeKind(Thing, KindRef),
    /// The unit goes inside the thing.
    Enter(UnitId, Thing),
    Exit(UnitId, Cell),
    SetTimer(Holder, VarId, Tick),
    Mark(FieldId, Cell, f32),
    Toss(Projectile),
    SpawnUnit(KindId, Cell),
    SpawnBuilding(BuildingKindId, Cell, Footprint),
    Plant(ResourceId, Cell, u32),
    SpawnPickup(PickupKindId, Cell),
    Signal(Signal),
    /// The mind remembers something, or forgets it if there is no recollection.
    Remember(Holder, TargetId, Option<RememberedTarget>),
    /// Reports that part of the list was left out because of a limit.
    ReportLimit(Limit),
}

impl Mutation {
    /// The ground that the mutation takes up.
    pub fn footprint(&self) -> Option<Footprint> {
        match *self {
            Self::SpawnBuilding(.., footprint) => Some(footprint),
            Self::Plant(_, at, _) | Self::SpawnPickup(_, at) => Some(Footprint::square(at, 1)),
            _ => None,
        }
    }

    fn describe(&self, level: &Level) -> Option<String> {
        let names = &level.rules.names;
        Some(match *self {
            Self::Harm(_, points) => format!("harm {points}"),
            Self::Heal(_, points) => format!("heal {points}"),
            Self::Remove(_) => "remove".to_owned(),
            Self::ChangeTeam(_, team) => format!("capture for {}", &level.team_names[team]),
            Self::SpawnUnit(kind, _) => format!("spawn {}", &names.kinds[kind]),
            Self::SpawnBuilding(kind, ..) => format!("spawn {}", &names.buildings[kind]),
            Self::Plant(resource, ..) => format!("plant {}", &names.resources[resource]),
            Self::SpawnPickup(kind, _) => format!("drop {}", &names.pickups[kind]),
            Self::Signal(signal) => format!("signal {}", &names.signals[signal.kind]),
            Self::ChangeKind(_, kind_ref) => format!("become {}", names.name_of(kind_ref)),
            Self::Enter(..) => "get in".to_owned(),
            Self::Exit(..) => "get out".to_owned(),
            Self::Mark(field, _, amount) => format!(
                "mark {} {:+}",
                &names.fields[field],
                (amount * 1e3).round() / 1e3
            ),
            Self::Toss(projectile) => format!("toss {}", &names.pickups[projectile.pickup?]),
            Self::Remember(..) | Self::SetTimer(..) | Self::ReportLimit(_) => return None,
        })
    }
}

impl ChangeSet {
    pub fn by(source: &EffectSource) -> Self {
        Self {
            source: source.holder_context.holder,
            team: source.holder_context.team,
            values: Vec::new(),
            goods: Vec::new(),
            mutations: Vec::new(),
        }
    }

    pub fn commit(self, world: &mut World) {
        let level = GameConfig::level_of(world);
        let description = self.describe(world, &level);
        if let Some(mut unit_events) = unit_of(world, self.source)
            .and_then(|unit| world.get_mut::<UnitEvents>(unit))
            .filter(|_| !description.is_empty())
        {
            unit_events.0.push(UnitEvent::Caused(description));
        }
        for &(keeper, var, value) in &self.values {
            world
                .resource_mut::<HolderStates>()
                .set_value(keeper, var, value);
        }
        for &(holder, resource, amount) in &self.goods {
            set_held(world, holder, resource, amount);
            bring_news(world, holder);
        }
        for &mutation in &self.mutations {
            self.apply(mutation, world, &level);
        }
    }

    /// The text for a trace. A change to another holder's variable or goods names that holder.
    fn describe(&self, world: &World, level: &Level) -> String {
        let names = &level.rules.names;
        let goods = self.goods.iter().map(|&(holder, resource, amount)| {
            let change = i64::from(amount) - i64::from(amount_held(world, holder, resource));
            format!(
                "{}{} {change:+}",
                self.owner_prefix(holder),
                &names.resources[resource]
            )
        });
        let values = self.values.iter().map(|&(holder, var, value)| {
            format!(
                "{}{} = {}",
                self.owner_prefix(holder),
                &names.vars[var],
                (value * 1e3).round() / 1e3
            )
        });
        // A patch of a field is one mark, however many cells it has.
        let patches = self.mutations.chunk_by(|a, b| {
            matches!((a, b), (Mutation::Mark(a, _, x), Mutation::Mark(b, _, y)) if (a, x) == (b, y))
        });
        let mutations = patches.filter_map(|same| same[0].describe(level));
        Vec::from_iter(goods.chain(values).chain(mutations)).join(", ")
    }

    fn owner_prefix(&self, holder: Holder) -> &'static str {
        match holder {
            _ if holder == self.source => "",
            Holder::Team(team) if team == self.team => "team's ",
            Holder::Team(_) => "its team's ",
            Holder::Squad(_) => "squad's ",
            _ => "its ",
        }
    }

    fn apply(&self, mutation: Mutation, world: &mut World, level: &Level) -> Option<()> {
        let rules = level.rules_of(self.team);
        match mutation {
            Mutation::Harm(victim, points) => {
                let by = if let Holder::Thing(source) = self.source {
                    source
                } else {
                    victim
                };
                world
                    .run_system_cached_with(harm, (victim, points, by))
                    .ok()?;
            }
            Mutation::Heal(target, points) => heal(world, level, target, points)?,
            Mutation::Remove(thing) => remove(world, thing)?,
            Mutation::ChangeTeam(thing, team) => {
                capture::change_team(world, level, thing, team)?;
                riders::let_out_other_sides(world, level, thing, team);
                if level.optional_systems.events {
                    let by = if let Holder::Thing(source) = self.source {
                        source
                    } else {
                        thing
                    };
                    world.resource_mut::<Events>().push(PendingEvent::new(
                        thing,
                        Event::Captured,
                        by,
                    ));
                }
            }
            Mutation::ChangeKind(thing, kind_ref) => {
                change_kind::apply(world, level, thing, kind_ref)?
            }
            Mutation::Enter(rider, container) => {
                let at = Participant::possibly_gone(world, container)?.place.centre;
                riders::seat(world, rider, Some(container), at)?
            }
            Mutation::Exit(rider, cell) => riders::seat(world, rider, None, cell.centre())?,
            Mutation::SetTimer(keeper, var, end) => world
                .resource_mut::<HolderStates>()
                .set_timer(keeper, var, end),
            Mutation::Mark(field, cell, amount) => world
                .resource_mut::<Fields>()
                .add(field, self.team, cell, amount, level),
            Mutation::Toss(projectile) => {
                world.resource_mut::<Gunfire>().projectiles.push(projectile)
            }
            Mutation::SpawnUnit(kind, at) => {
                world
                    .resource_mut::<SpawnQueue>()
                    .waiting
                    .push_back(PendingSpawn {
                        kind,
                        team: self.team,
                        at,
                    })
            }
            Mutation::SpawnBuilding(kind, at, _) => {
                world.resource_mut::<Buildings>().push(Building::new(
                    kind,
                    self.team,
                    at,
                    rules.building(kind).size,
                    Vec::new(),
                ));
                world.resource_mut::<GroundChanged>().0 = true;
                rebuild_static_index(world);
            }
            Mutation::Plant(resource, at, amount) => {
                let blocks = !level.rules.is_flat(resource);
                let places = Building::DEFAULT_PLACES;
                world.resource_mut::<Deposits>().push(Deposit {
                    resource,
                    at,
                    amount,
                    most: amount,
                    blocks,
                    places,
                    hidden: true,
                });
                world
                    .resource_mut::<Teams>()
                    .iter_mut()
                    .for_each(|(_, team)| team.knowledge.deposits.push(None));
                world.resource_mut::<GroundChanged>().0 |= blocks;
                world.resource_mut::<PendingEffects>().is_static_index_stale = true;
            }
            Mutation::SpawnPickup(kind, at) => drop(pickups::lay_down(world, kind, at, self.team)),
            Mutation::Signal(signal) => {
                world.resource_mut::<Signals>().live.push(signal);
                world.resource_mut::<PendingEffects>().has_new_signals = true;
            }
            Mutation::Remember(holder, target, remembered_target) => {
                with_mind_of(world, holder, |_, board| {
                    board.rule_memory.remember(target, remembered_target)
                })?;
            }
            Mutation::ReportLimit(limit) => report_limit(world, limit),
        }
        Some(())
    }
}

fn unit_of(world: &World, holder: Holder) -> Option<Entity> {
    let Holder::Thing(Thing::Unit(id)) = holder else {
        return None;
    };
    let roster = world.resource::<UnitEntities>();
    roster.entity(id).filter(|_| roster.is_heard(id))
}

/// A unit whose load has changed may be able to find a plan that it lacked before.
fn bring_news(world: &mut World, holder: Holder) {
    if let Some(mut board) =
        unit_of(world, holder).and_then(|unit| world.get_mut::<Blackboard>(unit))
    {
        board.interrupts.flag_new_target();
    }
}

fn harm(In((victim, points, by)): In<(Thing, f32, Thing)>, mut harm: Harm) {
    harm.hurt(victim, points, by);
}

fn heal(world: &mut World, level: &Level, target: Thing, points: f32) -> Option<()> {
    let holder_context = HolderContext::of(world, Holder::Thing(target))?;
    let rules = level.rules_of(holder_context.team);
    if let Thing::Building(id) = target {
        let building = Some(&mut world.resource_mut::<Buildings>().into_inner()[id])
            .filter(|building| building.stands())?;
        building.health =
            (building.health + points / rules.building(building.kind).health).min(1.0);
    } else {
        let mut body = world
            .get_mut::<Body>(unit_of(world, holder_context.holder)?)
            .filter(|body| body.health > 0.0)?;
        body.heal(points / rules.kind(holder_context.kind?).health);
    }
    Some(())
}

/// Removal is not a death, so it sets off no effects.
fn remove(world: &mut World, thing: Thing) -> Option<()> {
    match thing {
        Thing::Unit(id) => {
            let mut unit = world.entity_mut(world.resource::<UnitEntities>().entity(id)?);
            unit.get_mut::<Body>()
                .filter(|body| body.health > 0.0)?
                .health = 0.0;
            unit.get_mut::<UnitEvents>()?.0.push(UnitEvent::Died(thing));
            mark_dead(&mut unit);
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
