//! Compiles a level's orders and triggers.

use std::ops::Range;

use ironwill_mind::{GoalId, Id, Mistake};

use super::compile::{Scope, moment};
use super::condition::Condition;
use super::spec::{DeedSpec, OrderSpec, TriggerSpec};
use crate::faults::Faults;
use crate::rules::Sort;
use crate::{BuildingKindId, Cell, KindId, Order, ResourceId, Team, TeamId, Thing, Tick, Tweak, Whose};

#[derive(Clone, Debug)]
pub(crate) struct Trigger {
    pub when: Vec<Condition>,
    pub every: Option<Tick>,
    pub say: Option<String>,
    pub mark: Option<Cell>,
    pub pause: bool,
    pub units: Range<usize>,
    pub orders: Vec<TimedOrder>,
    /// Whether it is part of the level's solution.
    pub solves: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct TimedOrder {
    /// From the start, or from when its trigger fires.
    pub at: Tick,
    pub to: Audience,
    pub deed: Deed,
    pub force: bool,
    pub queue: bool,
}

/// Whom an order is for.
#[derive(Clone, Debug)]
pub(crate) struct Audience {
    pub team: TeamId,
    /// Sorted. With none, it is all that the team has when the order is given.
    named: Vec<Thing>,
    only: Option<Sort>,
}

impl Audience {
    pub fn includes(&self, thing: Thing, team: TeamId, sort: Sort) -> bool {
        let addressed =
            if self.named.is_empty() { team == self.team } else { self.named.binary_search(&thing).is_ok() };
        addressed && self.only.is_none_or(|only| only == sort)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Deed {
    /// An attack on a group goes to the first of it that is alive.
    Order(Order<Vec<Thing>>),
    Patrol(Vec<Cell>),
    SetGoal(GoalId, bool),
    Group(usize),
    Want(ResourceId, u32),
    Caution(f32),
    Place(BuildingKindId, Cell),
    Train(KindId),
    CancelTraining(usize),
    Rally(Cell),
    Demolish,
    Tweak(Tweak),
}

impl Scope<'_> {
    pub fn conditions(
        &self,
        list: &'static str,
        specs: &[super::spec::ConditionSpec],
        faults: &mut Faults,
    ) -> Vec<Condition> {
        faults.each(list, specs, |faults, spec| self.condition(spec).map_err(|mistake| faults.report(mistake)).ok())
    }

    pub fn compile_trigger(
        &self,
        spec: &TriggerSpec,
        units: Range<usize>,
        solves: bool,
        faults: &mut Faults,
    ) -> Trigger {
        let every = spec.every.map(|every| Tick::at(faults.bounded("every", every, 0.1..=1e6).into()));
        let orders = self.orders(&spec.orders, faults);
        if !spec.units.is_empty() && (solves || every.is_some()) {
            let cause = if solves { "a solution cannot bring in units" } else { "units can arrive only once" };
            faults.add("units", cause, if solves { "train them" } else { "leave out every" });
        }
        if solves && orders.iter().any(|order| order.to.team != TeamId::PLAYER) {
            faults.add("orders", "a solution can give orders only to the first team", "leave out the others");
        }
        if orders.last().zip(every).is_some_and(|(last, every)| last.at >= every) {
            faults.add("every", "the trigger fires again before its last order is due", "make every longer");
        }
        Trigger {
            when: self.conditions("when", &spec.when, faults),
            say: spec.say.clone(),
            mark: spec.mark.and_then(|mark| faults.keep("mark", self.scenery.on_map(mark))),
            pause: spec.pause,
            every,
            units,
            orders,
            solves,
        }
    }

    /// Earliest first.
    pub fn orders(&self, specs: &[OrderSpec], faults: &mut Faults) -> Vec<TimedOrder> {
        let mut orders = faults.each("orders", specs, |faults, spec| {
            let at = faults.keep("after", moment(spec.after));
            let only = spec.kind.as_ref().and_then(|kind| faults.keep("kind", self.scenery.rules.names.sort(kind)));
            let to = faults.keep("to", self.audience(spec, only));
            let deed = faults.keep("order", self.deed(&spec.order));
            Some(TimedOrder { at: at?, to: to?, deed: deed?, force: spec.force, queue: spec.queue })
        });
        orders.sort_by_key(|order| order.at);
        orders
    }

    fn audience(&self, spec: &OrderSpec, only: Option<Sort>) -> Result<Audience, Mistake> {
        use DeedSpec::*;
        let (name, teams) = (&spec.to, self.scenery.teams);
        let named = match spec.order {
            Want(..) | Caution(_) | Place(..) | Weight(..) | Curve(..) => {
                return Ok(Audience { team: teams.find(name)?, named: Vec::new(), only });
            }
            Train(_) | CancelTraining(_) | Rally(..) | Demolish => {
                self.cast.find_building(name).map(|id| vec![Thing::Building(id)])
            }
            _ => self.cast.find_units(name).map(|units| units.into_iter().map(Thing::Unit).collect()),
        };
        match (named, teams.get(name)) {
            (Ok(named), _) => {
                let team = match named[0] {
                    Thing::Building(id) => self.buildings.get(id.index()).map(|building| building.team),
                    thing => thing.unit().map(|id| self.cast.units[id.index()].team),
                };
                Ok(Audience { team: team.unwrap_or(TeamId::PLAYER), named, only })
            }
            (_, Some(team)) => Ok(Audience { team, named: Vec::new(), only }),
            (Err(mistake), None) => Err(mistake),
        }
    }

    fn deed(&self, spec: &DeedSpec) -> Result<Deed, Mistake> {
        use DeedSpec::*;
        let (names, goals) = (&self.scenery.rules.names, self.scenery.rules.mind.goals());
        let cell = |x, y| self.scenery.on_map(Cell::new(x, y));
        let at = |x, y, order: fn(i32, i32) -> Order<Vec<Thing>>| cell(x, y).map(|_| Deed::Order(order(x, y)));
        let up_to = |most: f32, value: f32| match (0.0..=most).contains(&value) {
            true => Ok(()),
            false => Err(Mistake::new(format!("{value} is out of range"), format!("use 0 to {most}"))),
        };
        let (whose, named) = (Whose::Units, |goal| goals.find(goal).map(|id| goals[id].to_owned()));
        Ok(match *spec {
            Move(x, y) => at(x, y, Order::Move)?,
            AttackMove(x, y) => at(x, y, Order::AttackMove)?,
            FireAt(x, y) => at(x, y, Order::FireAt)?,
            TakeCover(x, y) => at(x, y, Order::TakeCover)?,
            Flank(x, y) => at(x, y, Order::Flank)?,
            Build(x, y) => at(x, y, Order::Build)?,
            Harvest(x, y) => self.deposit_at(cell(x, y)?).map(|()| Deed::Order(Order::Harvest(x, y)))?,
            Attack(ref name) => Deed::Order(Order::Attack(self.cast.find(name)?)),
            Hold => Deed::Order(Order::Hold),
            Release => Deed::Order(Order::Release),
            Patrol(ref route) => {
                Deed::Patrol(route.iter().map(|point| cell(point.x, point.y)).collect::<Result<_, _>>()?)
            }
            SetGoal(ref goal, on) => Deed::SetGoal(goals.find(goal)?, on),
            Group(number) => up_to(Team::GROUPS as f32 - 1.0, number as f32).map(|()| Deed::Group(number))?,
            Want(ref resource, amount) => Deed::Want(names.resources.find(resource)?, amount),
            Caution(caution) => up_to(1.0, caution).map(|()| Deed::Caution(caution))?,
            Place(ref kind, x, y) => Deed::Place(names.buildings.find(kind)?, cell(x, y)?),
            Train(ref kind) => Deed::Train(names.kinds.find(kind)?),
            CancelTraining(position) => Deed::CancelTraining(position),
            Rally(x, y) => Deed::Rally(cell(x, y)?),
            Demolish => Deed::Demolish,
            Weight(ref goal, weight) => {
                up_to(1000.0, weight)?;
                Deed::Tweak(Tweak::Weight { whose, goal: named(goal)?, weight })
            }
            Curve(ref goal, factor, ref curve) => {
                let factors = self.scenery.rules.mind.goal(goals.find(goal)?).factors().len();
                if factor >= factors {
                    return Err(Mistake::new(format!("{goal:?} has {factors} factors"), "count them from 0"));
                }
                Deed::Tweak(Tweak::Curve { whose, goal: named(goal)?, factor, curve: curve.clone() })
            }
        })
    }

    fn deposit_at(&self, cell: Cell) -> Result<(), Mistake> {
        let cells = self.deposits.iter().map(|deposit| deposit.at);
        match cells.min_by_key(|at| (at.x - cell.x).abs() + (at.y - cell.y).abs()) {
            Some(nearest) if nearest == cell => Ok(()),
            nearest => {
                let fix = nearest.map_or("add one".to_owned(), |nearest| format!("the nearest is at {nearest}"));
                Err(Mistake::new(format!("there is no deposit at {cell}"), fix))
            }
        }
    }
}
