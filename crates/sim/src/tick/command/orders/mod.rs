//! Orders: how one is registered, and how it gets onto blackboards. The rules' actions then carry it out.

mod fighting;
mod moving;
mod posts;
mod working;

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_mind::Id;

use super::{for_living, living};
use crate::ids::{TeamId, Thing, UnitId};
use crate::map::Cell;
use crate::rules::{Engages, NamedEntries, Order, OrderKind, OrderTraits, Registry, Tag};
use crate::state::{
    Aim, Blackboard, Body, Limit, Setting, StandingOrder, Unit, UnitEvent, UnitEvents, known, reach_limit,
};
use crate::tick::sense::{OrderEnds, Senses};
use crate::time::Tick;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((moving::plugin, fighting::plugin, working::plugin));
}

/// An order to more units than this reaches them over two ticks, so that they do not all plan in one.
const CROWD: usize = 32;
/// It takes a tick more for each so many units, up to the time between two looks round.
const UNITS_PER_TICK: usize = 200;
const MOST_TICKS: usize = 6;

/// An order that is being given to some units.
#[non_exhaustive]
pub struct OrderRequest<'a> {
    /// The game's world.
    pub world: &'a World,
    /// Their team.
    pub team: TeamId,
    /// Where each of them is. There is at least one.
    pub positions: &'a [Vec2],
    /// The cell that the order names.
    pub cell: Cell,
    /// What it names: that cell, or the target of an attack.
    pub thing: Thing,
}

/// What each unit is to aim at, or why the order cannot be given.
type Aiming = fn(&OrderRequest) -> Result<Vec<Aim>, String>;

/// How an order works.
#[derive(Clone, Copy)]
pub struct OrderRule {
    aim: Aiming,
    is_finished: fn(&Senses, &Blackboard, &StandingOrder) -> bool,
    traits: OrderTraits,
}

impl OrderRule {
    /// `aim` gives each unit its target, or says why the order cannot be given. The verb `FinishOrder` ends it.
    pub fn new(aim: Aiming) -> Self {
        Self { aim, is_finished: |_, _, _| false, traits: OrderTraits::default() }
    }

    /// It also ends when the unit senses this.
    pub fn until(self, is_finished: fn(&Senses, &Blackboard, &StandingOrder) -> bool) -> Self {
        Self { is_finished, ..self }
    }

    /// Only the next order ends it, so one that is queued behind it starts at once.
    pub fn endless(mut self) -> Self {
        self.traits.endless = true;
        self
    }

    /// The unit may not leave its place to fight.
    pub fn stays(mut self) -> Self {
        self.traits.stays = true;
        self
    }

    /// Sets which enemies the unit fights meanwhile.
    pub fn engages(mut self, engages: Engages) -> Self {
        self.traits.engages = engages;
        self
    }
}

#[derive(Resource, Default)]
struct Aimings(NamedEntries<Aiming>);

/// Registers orders.
pub trait AddOrder {
    /// A level gives it as `Named("name", x, y)`, and rules read it as the measure `order.name`.
    fn add_order(&mut self, name: &'static str, rule: OrderRule) -> &mut Self;
}

impl AddOrder for App {
    fn add_order(&mut self, name: &'static str, rule: OrderRule) -> &mut Self {
        Registry::of(self).orders.put(name, rule.traits);
        self.world_mut().get_resource_or_init::<Aimings>().0.put(name, rule.aim);
        self.world_mut().get_resource_or_init::<OrderEnds>().0.put(name, rule.is_finished);
        self
    }
}

pub(crate) fn give_order(world: &mut World, units: &[UnitId], order: Order, forced: bool) -> Result<(), String> {
    hand_out(world, units, order, forced, false)
}

pub(super) fn queue_order(world: &mut World, units: &[UnitId], order: Order, forced: bool) -> Result<(), String> {
    let most = Limit::QueuedOrders.most();
    let boards = units.iter().filter_map(|&id| world.get::<Blackboard>(living(world, id).ok()?));
    if boards.map(|board| board.queued().len()).max() >= Some(most) {
        reach_limit(world, Limit::QueuedOrders);
        return Err(format!("A unit can have at most {most} orders in its queue"));
    }
    hand_out(world, units, order, forced, true)
}

fn hand_out(world: &mut World, units: &[UnitId], order: Order, forced: bool, queues: bool) -> Result<(), String> {
    let level = Setting::level_of(world);

    let entities: Vec<Entity> = units.iter().filter_map(|&id| living(world, id).ok()).collect();
    let Some(team) = entities.first().and_then(|&entity| Some(world.get::<Unit>(entity)?.team)) else { return Ok(()) };
    let rules = level.rules_of(team);
    let positions: Vec<Vec2> = entities.iter().filter_map(|&entity| Some(world.get::<Body>(entity)?.at)).collect();

    let mut given = vec![None; entities.len()];
    let mut quarry = None;
    let mut happening = UnitEvent::Ordered(None);
    if let Some(id) = order.id(&rules.names) {
        known(&rules.names.orders, id)?;
        let cell = level.map.clamp(order.cell().unwrap_or_default());
        let thing = if let Order::Attack(thing) = order { thing } else { Thing::Ground(cell) };
        let request = OrderRequest { world, team, positions: &positions, cell, thing };
        let aims = world.resource::<Aimings>().0.at(id.index())(&request)?;
        let kind = OrderKind::of(id, &rules.names);
        let standing =
            |(Aim { thing, place, .. }, &leash)| Some(StandingOrder { kind, id, thing, place, forced, leash });
        given = aims.into_iter().zip(&positions).map(standing).collect();
        quarry = fighting::quarry(&request).filter(|_| rules.order(id).engages == Engages::ItsTarget);
        happening = if kind == OrderKind::Other { UnitEvent::OrderedOther(id) } else { UnitEvent::Ordered(Some(kind)) };
    }

    let now = *world.resource::<Tick>();
    let spread = if entities.len() > CROWD { (entities.len() / UNITS_PER_TICK).clamp(2, MOST_TICKS) as u32 } else { 1 };
    let mut query = world.query::<(&mut Blackboard, &mut UnitEvents)>();
    for ((entity, given), delay) in entities.into_iter().zip(given).zip((0..spread).cycle()) {
        let Ok((mut board, mut journal)) = query.get_mut(world, entity) else { continue };
        if queues && given.is_some_and(|order| board.orders.enqueue(order, rules)) {
            continue;
        }
        journal.0.push(happening.clone());
        board.advice.end_drive();
        board.advice.suggest(None);
        board.targets.forgive_all();
        board.orders.drop_all();
        if let Some(order) = given {
            board.orders.begin(order);
        }
        if let Some(quarry) = quarry {
            board.memory.hear_of(quarry);
        }
        board.interrupts.reconsider(Some(rules.goals.obey));
        match delay {
            0 => board.interrupts.wake(),
            _ => board.interrupts.wake_at(Tick(now.0 + delay)),
        }
    }
    Ok(())
}

pub(super) fn set_route(world: &mut World, units: &[UnitId], route: &[Cell]) -> Result<(), String> {
    let level = Setting::level_of(world);
    let route: Arc<[Cell]> = route.iter().map(|&cell| level.map.clamp(cell)).collect();

    let mut is_heeded = None;
    for_living::<(&mut Unit, &mut Blackboard)>(world, units, |(mut unit, mut board)| {
        let rules = level.rules_of(unit.team);
        is_heeded = is_heeded.max(Some(route.is_empty() || rules.heeds_route(board.goals())));
        let patrols = rules.tagged(Tag::Patrols);
        unit.route = route.clone();
        board.advice.end_drive();
        board.drop_orders();
        board.orders.head_for_waypoint(0);
        let patrol = patrols.iter().find(|&&goal| board.goals().contains(goal)).or(patrols.first());
        board.interrupts.reconsider(patrol.copied());
    });
    // They keep the route even so, for when they are given such a goal.
    if is_heeded == Some(false) { Err("None of them has a goal that walks a route".to_owned()) } else { Ok(()) }
}
