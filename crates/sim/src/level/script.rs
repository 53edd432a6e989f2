//! Compiles a level's orders and triggers.

use std::ops::Range;
use std::sync::Arc;

use ironwill_mind::{GoalId, Id, Mistake};

use super::cast::{MOST_WAYPOINTS, is_unit};
use super::compile::{LevelScope, moment};
use super::condition::Condition;
use super::spec::{InstructionSpec, OrderSpec, TriggerSpec};
use super::{Owner, Tweak, Whom, Whose};
use crate::ids::{BuildingKindId, KindId, ResourceId, TaskKindId, TeamId, Thing, UpgradeId};
use crate::map::Cell;
use crate::rules::{Effect, KindRef, Order};
use crate::text::{Checker, at_most, in_range};
use crate::time::Tick;

pub(crate) const CONTROL_GROUPS: usize = 10;
/// Orders of one list that are due in one tick, times the units that each is for.
const MOST_AT_ONCE: usize = 2_000_000;
/// Orders that edit the rules, in one list. Each loads the level anew.
const MOST_TWEAKS: usize = 32;

#[derive(Clone, Debug)]
pub(crate) struct Trigger {
    pub name: Option<String>,
    pub when: Vec<Condition>,
    pub every: Option<Tick>,
    pub say: Option<String>,
    pub mark: Option<Cell>,
    pub pause: bool,
    pub units: Range<usize>,
    pub orders: Vec<TimedOrder>,
    pub who: Whom,
    pub does: Vec<Effect>,
    /// Whether it is part of the level's solution.
    pub solves: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct TimedOrder {
    /// From the start, or from when its trigger fires.
    pub at: Tick,
    pub to: Audience,
    pub instruction: Instruction,
    pub force: bool,
    pub queue: bool,
}

/// Whom an order is for.
#[derive(Clone, Debug)]
pub(crate) struct Audience {
    pub team: TeamId,
    /// Sorted. With none, it is all that the team has when the order is given.
    pub named: Arc<[Thing]>,
    only: Option<KindRef>,
}

impl Audience {
    pub fn includes(&self, thing: Thing, team: TeamId, sort: KindRef) -> bool {
        let addressed =
            if self.named.is_empty() { team == self.team } else { self.named.binary_search(&thing).is_ok() };
        addressed && self.only.is_none_or(|only| only == sort)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Instruction {
    /// An attack on a group goes to the first of it that is alive.
    Order(Order<Arc<[Thing]>>),
    Patrol(Vec<Cell>),
    SetGoal(GoalId, bool),
    Group(usize),
    Want(ResourceId, u32),
    Caution(f32),
    Place(BuildingKindId, Cell),
    Task(TaskKindId, Cell),
    CallOff(TaskKindId),
    Upgrade(UpgradeId),
    Train(KindId),
    CancelTraining(usize),
    Rally(Cell),
    Demolish,
    Tweak(Tweak),
}

impl LevelScope<'_> {
    pub fn conditions(
        &self,
        list: &'static str,
        specs: &[super::spec::ConditionSpec],
        checker: &mut Checker,
    ) -> Vec<Condition> {
        checker.each(list, specs, |checker, spec| {
            self.condition(spec).map_err(|mistake| self.blame(spec, mistake, checker)).ok()
        })
    }

    pub fn compile_trigger(
        &self,
        spec: &TriggerSpec,
        units: Range<usize>,
        solves: bool,
        checker: &mut Checker,
    ) -> Trigger {
        let every = spec.every.map(|every| Tick::at(checker.bounded("every", every, 0.1..=1e6).into()));
        let orders = self.orders(&spec.orders, checker);
        if !spec.units.is_empty() && (solves || every.is_some()) {
            let cause = if solves { "a solution cannot bring in units" } else { "units can arrive only once" };
            checker.add("units", cause, if solves { "train them" } else { "leave out every" });
        }
        if solves && orders.iter().any(|order| order.to.team != TeamId::PLAYER) {
            checker.add("orders", "a solution can give orders only to the first team", "leave out the others");
        }
        if orders.last().zip(every).is_some_and(|(last, every)| last.at >= every) {
            checker.add("every", "the trigger fires again before its last order is due", "make every longer");
        }
        if solves && !spec.does.is_empty() {
            checker.add("does", "a solution can only give orders", "make it an ordinary trigger");
        }
        let who =
            spec.who.as_ref().map_or(Some(Whom::Team(TeamId::PLAYER)), |name| checker.keep("who", self.whom(name)));
        let does = who.as_ref().map(|who| {
            self.in_the_words_of(who, |symbols| {
                let does = symbols.effects("does", &spec.does, false, checker);
                let read = Effect::flatten(&does).into_iter().flat_map(Effect::measures).collect();
                (does, read)
            })
        });
        Trigger {
            name: spec.name.clone(),
            who: who.unwrap_or(Whom::Team(TeamId::PLAYER)),
            does: does.unwrap_or_default(),
            when: self.conditions("when", &spec.when, checker),
            say: spec.say.clone(),
            mark: spec.mark.and_then(|mark| checker.keep("mark", self.scenery.on_map(mark))),
            pause: spec.pause,
            every,
            units,
            orders,
            solves,
        }
    }

    /// Earliest first.
    pub fn orders(&self, specs: &[OrderSpec], checker: &mut Checker) -> Vec<TimedOrder> {
        let mut orders = checker.each("orders", specs, |checker, spec| {
            let at = checker.keep("after", moment(spec.after));
            let only = spec.kind.as_ref().and_then(|kind| checker.keep("kind", self.scenery.rules.names.sort(kind)));
            let to = checker.keep("to", self.audience(spec, only));
            let team = to.as_ref().filter(|_| spec.only).map(|to| to.team);
            let instruction = checker.keep("order", self.instruction(&spec.order, team));
            if spec.only
                && instruction.as_ref().is_some_and(|instruction| !matches!(instruction, Instruction::Tweak(_)))
            {
                checker.add("only", "only is for Weight, Curve, SquadWeight and QueryCost", "leave it out");
            }
            Some(TimedOrder { at: at?, to: to?, instruction: instruction?, force: spec.force, queue: spec.queue })
        });
        orders.sort_by_key(|order| order.at);
        let reach =
            |order: &TimedOrder| if order.to.named.is_empty() { self.cast.units.len() } else { order.to.named.len() };
        let at_once = orders.chunk_by(|a, b| a.at == b.at).map(|due| due.iter().map(reach).sum()).max().unwrap_or(0);
        checker.keep("orders", at_most(MOST_AT_ONCE, at_once, "orders to single units at one time"));
        let tweaks = orders.iter().filter(|order| matches!(order.instruction, Instruction::Tweak(_))).count();
        checker.keep("orders", at_most(MOST_TWEAKS, tweaks, "orders that edit the rules"));
        orders
    }

    fn audience(&self, spec: &OrderSpec, only: Option<KindRef>) -> Result<Audience, Mistake> {
        use InstructionSpec::*;
        let name = &spec.to;
        let teams = self.scenery.teams;
        let named = match spec.order {
            Want(..) | Caution(_) | Place(..) | Task(..) | CallOff(_) | Upgrade(_) | Weight(..) | Curve(..)
            | SquadWeight(..) | KindGoal(..) | KindAction(..) | QueryCost(..) => {
                return Ok(Audience { team: teams.find(name)?, named: Arc::default(), only });
            }
            Train(_) | CancelTraining(_) | Rally(..) | Demolish => self.cast.get(name, |thing| !is_unit(thing)),
            _ => self.cast.get(name, is_unit),
        };
        match (named, teams.get(name)) {
            (Some(named), _) => {
                let team = match named[0] {
                    Thing::Building(id) => self.buildings.get(id.index()).map(|building| building.team),
                    thing => thing.unit().map(|id| self.cast.units[id.index()].team),
                };
                Ok(Audience { team: team.unwrap_or(TeamId::PLAYER), named, only })
            }
            (_, Some(team)) => Ok(Audience { team, named: Arc::default(), only }),
            (None, None) => Err(self.cast.unknown(name)),
        }
    }

    /// An edit of the rules is for `only` that team, if one is given.
    fn instruction(&self, spec: &InstructionSpec, only: Option<TeamId>) -> Result<Instruction, Mistake> {
        use InstructionSpec::*;
        let names = &self.scenery.rules.names;
        let goals = self.scenery.rules.mind.goals();
        let cell = |x, y| self.scenery.on_map(Cell::new(x, y));
        let at = |x, y, order: fn(i32, i32) -> Order<Arc<[Thing]>>| cell(x, y).map(|_| Instruction::Order(order(x, y)));
        let whose = Whose::Units;
        let edit = |tweak: Tweak| match only {
            Some(team) => {
                Instruction::Tweak(Tweak::ForTeam { team: self.scenery.teams[team].to_owned(), tweak: tweak.into() })
            }
            None => Instruction::Tweak(tweak),
        };
        let named = |goal| goals.find(goal).map(|id| goals[id].to_owned());
        let owner = |kind| match only {
            Some(_) => Err(Mistake::new("a kind's goals and actions are every team's", "leave out only")),
            None => names.kinds.find(kind).map(|id| Owner::Kind(names.kinds[id].to_owned())),
        };
        Ok(match *spec {
            Move(x, y) => at(x, y, Order::Move)?,
            AttackMove(x, y) => at(x, y, Order::AttackMove)?,
            FireAt(x, y) => at(x, y, Order::FireAt)?,
            TakeCover(x, y) => at(x, y, Order::TakeCover)?,
            Flank(x, y) => at(x, y, Order::Flank)?,
            Build(x, y) => at(x, y, Order::Build)?,
            Harvest(x, y) => self.deposit_at(cell(x, y)?).map(|()| Instruction::Order(Order::Harvest(x, y)))?,
            Attack(ref name) => {
                Instruction::Order(Order::Attack(self.cast.get(name, |_| true).ok_or_else(|| self.cast.unknown(name))?))
            }
            Named(ref name, x, y) => {
                cell(x, y)?;
                Instruction::Order(Order::Named(names.orders.find(name)?, x, y))
            }
            Hold => Instruction::Order(Order::Hold),
            Release => Instruction::Order(Order::Release),
            Patrol(ref route) => {
                at_most(MOST_WAYPOINTS, route.len(), "waypoints")?;
                Instruction::Patrol(route.iter().map(|point| cell(point.x, point.y)).collect::<Result<_, _>>()?)
            }
            SetGoal(ref goal, on) => Instruction::SetGoal(goals.find(goal)?, on),
            Group(number) => Instruction::Group(in_range(number, 0..=CONTROL_GROUPS - 1)?),
            Want(ref resource, amount) => Instruction::Want(names.resources.find(resource)?, amount),
            Caution(caution) => Instruction::Caution(in_range(caution, 0.0..=1.0)?),
            Place(ref kind, x, y) => Instruction::Place(names.buildings.find(kind)?, cell(x, y)?),
            Task(ref kind, x, y) => Instruction::Task(names.tasks.find(kind)?, cell(x, y)?),
            CallOff(ref kind) => Instruction::CallOff(names.tasks.find(kind)?),
            Upgrade(ref upgrade) => Instruction::Upgrade(names.upgrades.find(upgrade)?),
            Train(ref kind) => Instruction::Train(names.kinds.find(kind)?),
            CancelTraining(position) => Instruction::CancelTraining(position),
            Rally(x, y) => Instruction::Rally(cell(x, y)?),
            Demolish => Instruction::Demolish,
            Weight(ref goal, weight) => {
                in_range(weight, 0.0..=1000.0)?;
                edit(Tweak::Weight { whose, goal: named(goal)?, weight })
            }
            Curve(ref goal, factor, ref curve) => {
                let factors = self.scenery.books.of(only).mind.goal(goals.find(goal)?).factors().len();
                if factor >= factors {
                    return Err(Mistake::new(format!("{goal:?} has {factors} factors"), "count them from 0"));
                }
                curve.check()?;
                edit(Tweak::Curve { whose, goal: named(goal)?, factor, curve: curve.clone() })
            }
            SquadWeight(ref goal, weight) => {
                in_range(weight, 0.0..=1000.0)?;
                let goals = self.scenery.rules.squads.goals();
                edit(Tweak::Weight { whose: Whose::Squads, goal: goals[goals.find(goal)?].to_owned(), weight })
            }
            KindGoal(ref kind, ref goal, on) => edit(Tweak::Goal { owner: owner(kind)?, goal: named(goal)?, on }),
            KindAction(ref kind, ref action, on) => {
                let actions = self.scenery.rules.mind.actions();
                edit(Tweak::Action { owner: owner(kind)?, action: actions[actions.find(action)?].to_owned(), on })
            }
            QueryCost(ref target, cost, weight) => {
                let rules = self.scenery.books.of(only);
                let targets = &rules.mind.vocabulary().targets;
                let id = targets.find(target)?;
                let query = rules.queries.get(id.index()).and_then(Option::as_ref);
                let costs = query.map_or(0, |query| query.costs.len());
                if cost >= costs {
                    return Err(Mistake::new(format!("{target:?} has {costs} costs"), "count them from 0"));
                }
                edit(Tweak::Cost { target: targets[id].to_owned(), cost, weight })
            }
        })
    }

    fn deposit_at(&self, cell: Cell) -> Result<(), Mistake> {
        if self.scenery.has_deposit(cell) {
            return Ok(());
        }
        let cells = self.deposits.iter().map(|deposit| deposit.at);
        let nearest = cells.min_by_key(|at| (at.x - cell.x).abs() + (at.y - cell.y).abs());
        let fix = nearest.map_or("add one".to_owned(), |nearest| format!("the nearest is at {nearest}"));
        Err(Mistake::new(format!("there is no deposit at {cell}"), fix))
    }
}
