//! Orders: how one is registered, and how it gets onto blackboards. The rules' actions then carry
//! it out.

mod cells;
mod fighting;
mod moving;
mod working;

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_map::{Cell, median_position};
use ironwill_mind::Id;
use ironwill_rules::{
    Engages, Kind, NamedEntries, Order, OrderTraits, Registry, Tag, TeamId, Thing, Tick, UnitId,
};

use super::{for_each_living, living_entity};
use crate::state::{
    Aim, Blackboard, Body, GameConfig, Limit, StandingOrder, Unit, UnitEvent, UnitEvents, check_id,
    report_limit,
};
use crate::tick::sense::{OrderEndChecks, Senses};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((moving::plugin, fighting::plugin, working::plugin));
}

/// An order to more units than this reaches them over two ticks, so that they do not all plan in
/// one.
const LARGE_GROUP_SIZE: usize = 32;
/// An order takes one more tick for each this many units, up to the interval at which a unit
/// senses.
const UNITS_PER_TICK: usize = 200;
const MAX_SPREAD_TICKS: usize = 6;
/// Cells from the middle of those who are sent within which they walk together.
const GROUP_RADIUS: f32 = 12.0;

/// An order that is being given to some units.
#[non_exhaustive]
pub struct OrderRequest<'a> {
    /// The game's world.
    pub world: &'a World,
    /// The units' team.
    pub team: TeamId,
    /// The position of each unit. There is at least one.
    pub positions: &'a [Vec2],
    /// The cell that the order names.
    pub cell: Cell,
    /// The order's target: that cell, or the enemy to attack.
    pub thing: Thing,
    /// Whether none of the units is a worker.
    are_fighters: bool,
    all_swim: bool,
}

/// Returns each unit's aim, or the reason that the order cannot be given.
type AimFn = fn(&OrderRequest) -> Result<Vec<Aim>, String>;

/// How an order works.
#[derive(Clone, Copy)]
pub struct OrderRule {
    aim: AimFn,
    is_finished: fn(&Senses, &Blackboard, &StandingOrder) -> bool,
    traits: OrderTraits,
}

impl OrderRule {
    /// `aim` gives each unit its target, or says why the order cannot be given. The verb
    /// `FinishOrder` ends the order.
    pub fn new(aim: AimFn) -> Self {
        Self {
            aim,
            is_finished: |_, _, _| false,
            traits: OrderTraits::default(),
        }
    }

    /// The order also ends when `is_finished` returns true for the unit.
    pub fn until(self, is_finished: fn(&Senses, &Blackboard, &StandingOrder) -> bool) -> Self {
        Self {
            is_finished,
            ..self
        }
    }

    /// Only the next order ends this order, so an order that is queued behind it starts at once.
    pub fn endless(mut self) -> Self {
        self.traits.endless = true;
        self
    }

    /// The unit may not leave its place to fight.
    pub fn stays(mut self) -> Self {
        self.traits.stays = true;
        self
    }

    /// Others who are sent to cover leave the order's place to the unit.
    pub fn reserves_place(mut self) -> Self {
        self.traits.reserves_place = true;
        self
    }

    /// The sensors for sites and repairs find only the building that the order names.
    pub fn names_its_site(mut self) -> Self {
        self.traits.names_its_site = true;
        self
    }

    /// Units that set out together walk at the speed of the slowest, unless the order is forced.
    pub fn keeps_together(mut self) -> Self {
        self.traits.keeps_together = true;
        self
    }

    /// Sets which enemies the unit fights while it follows the order.
    pub fn engages(mut self, engages: Engages) -> Self {
        self.traits.engages = engages;
        self
    }
}

/// The aim function of each registered order.
#[derive(Resource, Default)]
struct OrderAims(NamedEntries<AimFn>);

/// Registers orders.
pub trait AddOrder {
    /// A level gives the order as `Named("name", x, y)`, and rules read it as the measure
    /// `order.name`.
    fn add_order(&mut self, name: &'static str, rule: OrderRule) -> &mut Self;
}

impl AddOrder for App {
    fn add_order(&mut self, name: &'static str, rule: OrderRule) -> &mut Self {
        Registry::of(self).orders.put(name, rule.traits);
        self.world_mut()
            .get_resource_or_init::<OrderAims>()
            .0
            .put(name, rule.aim);
        self.world_mut()
            .get_resource_or_init::<OrderEndChecks>()
            .0
            .put(name, rule.is_finished);
        self
    }
}

/// What a new order does to the orders that a unit already has.
#[derive(Clone, Copy, PartialEq)]
enum Delivery {
    Replace,
    Enqueue,
}

pub(super) fn give_order(
    world: &mut World,
    units: &[UnitId],
    order: Order,
    forced: bool,
) -> Result<(), String> {
    deliver(world, units, order, forced, Delivery::Replace)
}

pub(super) fn queue_order(
    world: &mut World,
    units: &[UnitId],
    order: Order,
    forced: bool,
) -> Result<(), String> {
    let most = Limit::QueuedOrders.max_count();
    let boards = units
        .iter()
        .filter_map(|&id| world.get::<Blackboard>(living_entity(world, id).ok()?));
    if boards.map(|board| board.queued().len()).max() >= Some(most) {
        report_limit(world, Limit::QueuedOrders);
        return Err(format!(
            "A unit can have at most {most} orders in its queue"
        ));
    }
    deliver(world, units, order, forced, Delivery::Enqueue)
}

fn deliver(
    world: &mut World,
    units: &[UnitId],
    order: Order,
    forced: bool,
    delivery: Delivery,
) -> Result<(), String> {
    let level = GameConfig::level_of(world);

    let entities: Vec<Entity> = units
        .iter()
        .filter_map(|&id| living_entity(world, id).ok())
        .collect();
    let Some(team) = entities
        .first()
        .and_then(|&entity| Some(world.get::<Unit>(entity)?.team))
    else {
        return Ok(());
    };
    let rules = level.rules_of(team);
    let positions: Vec<Vec2> = entities
        .iter()
        .filter_map(|&entity| Some(world.get::<Body>(entity)?.at))
        .collect();

    let mut given = vec![None; entities.len()];
    let mut attack_target = None;
    let mut event = UnitEvent::Ordered(None);
    if let Some(id) = order.id(&rules.names) {
        check_id(&rules.names.orders, id)?;
        let cell = level.map.clamp(order.cell().unwrap_or_default());
        let thing = if let Order::Attack(thing) = order {
            thing
        } else {
            Thing::Ground(cell)
        };
        let units = entities
            .iter()
            .filter_map(|&entity| world.get::<Unit>(entity));
        let kinds = Vec::from_iter(units.map(|unit| rules.kind(unit.kind)));
        let pace =
            (rules.order(id).keeps_together && !forced).then(|| common_pace(&positions, &kinds));
        let request = OrderRequest {
            all_swim: kinds.iter().all(|kind| kind.swims),
            are_fighters: kinds.iter().all(|kind| !kind.worker),
            world,
            team,
            positions: &positions,
            cell,
            thing,
        };
        let aims = world.resource::<OrderAims>().0.at(id.index())(&request)?;

        let standing = |((Aim { thing, place, .. }, &leash), kind): ((Aim, &Vec2), &Kind)| {
            Some(StandingOrder {
                id,
                thing,
                place,
                forced,
                leash,
                pace: pace
                    .as_ref()
                    .and_then(|pace| pace(leash))
                    .filter(|&pace| pace < kind.speed),
            })
        };
        given = aims
            .into_iter()
            .zip(&positions)
            .zip(kinds.iter().copied())
            .map(standing)
            .collect();
        attack_target = fighting::attack_target(&request)
            .filter(|_| rules.order(id).engages == Engages::ItsTarget);
        event = UnitEvent::Ordered(Some(id));
    }

    let now = *world.resource::<Tick>();
    let spread = if entities.len() > LARGE_GROUP_SIZE {
        (entities.len() / UNITS_PER_TICK).clamp(2, MAX_SPREAD_TICKS) as u32
    } else {
        1
    };
    let mut query = world.query::<(&mut Blackboard, &mut UnitEvents)>();
    for ((entity, given), delay) in entities.into_iter().zip(given).zip((0..spread).cycle()) {
        let Ok((mut board, mut unit_events)) = query.get_mut(world, entity) else {
            continue;
        };
        if delivery == Delivery::Enqueue
            && given.is_some_and(|order| board.orders.enqueue(order, rules))
        {
            continue;
        }
        unit_events.0.push(event.clone());
        board.guidance.end_drive();
        board.guidance.suggest(None);
        board.targets.clear_blacklist();
        board.orders.clear();
        if let Some(order) = given {
            board.orders.begin(order);
        }
        if let Some(attack_target) = attack_target {
            board.memory.add_reported_contact(attack_target);
        }
        board.interrupts.reconsider(Some(rules.goals.obey));
        match delay {
            0 => board.interrupts.wake(),
            _ => board.interrupts.wake_at(Tick(now.0 + delay)),
        }
    }
    Ok(())
}

/// Gives the speed of the slowest in a group that can walk, to each place that is within the group.
fn common_pace(positions: &[Vec2], kinds: &[&Kind]) -> impl Fn(Vec2) -> Option<f32> + use<> {
    let middle = median_position(positions.iter().copied());
    let is_in_group = move |at: Vec2| at.distance(middle) < GROUP_RADIUS;
    let group = positions
        .iter()
        .zip(kinds)
        .filter(|(at, kind)| is_in_group(**at) && kind.speed > 0.0);
    let slowest = group.map(|(_, kind)| kind.speed).reduce(f32::min);
    move |at| slowest.filter(|_| is_in_group(at))
}

pub(super) fn set_route(world: &mut World, units: &[UnitId], route: &[Cell]) -> Result<(), String> {
    let level = GameConfig::level_of(world);
    let route: Arc<[Cell]> = route.iter().map(|&cell| level.map.clamp(cell)).collect();

    let mut is_followed = None;
    for_each_living::<(&mut Unit, &mut Blackboard)>(world, units, |(mut unit, mut board)| {
        let rules = level.rules_of(unit.team);
        is_followed = is_followed.max(Some(route.is_empty() || rules.uses_route(board.goals())));
        let patrols = rules.tagged(Tag::Patrols);
        unit.route = route.clone();
        board.guidance.end_drive();
        board.clear_orders();
        board.orders.set_waypoint(0);
        let patrol = patrols
            .iter()
            .find(|&&goal| board.goals().contains(goal))
            .or(patrols.first());
        board.interrupts.reconsider(patrol.copied());
    });
    // The units keep the route even on an error, in case they are given such a goal later.
    if is_followed == Some(false) {
        Err("None of them has a goal that walks a route".to_owned())
    } else {
        Ok(())
    }
}
