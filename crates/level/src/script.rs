//! Compiles a level's orders and triggers.

use std::ops::Range;
use std::sync::Arc;

use ironwill_map::Cell;
use ironwill_mind::editing::RuleEdit;
use ironwill_mind::{Checker, GoalId, Id, Mistake, at_most, in_range};
use ironwill_rules::{
    BuildingKindId, Effect, HasTarget, KindId, KindRef, MindKind, Order, ResourceId, TaskKindId,
    TeamId, Thing, Tick, UpgradeId,
};

use crate::compile::{LevelScope, to_tick};
use crate::condition::Condition;
use crate::spec::{InstructionSpec, OrderSpec, TriggerSpec};
use crate::unit_table::{MAX_WAYPOINTS, is_unit};
use crate::{Controls, HolderSelector, Owner, Tweak};

pub const CONTROL_GROUPS: usize = 10;
/// The limit on the orders of one list that are due in the same tick, counted once for each unit
/// that gets them.
const MAX_ORDERS_PER_TICK: usize = 2_000_000;
/// The limit on the orders in one list that edit the rules. Each of them reloads the level.
const MAX_TWEAKS: usize = 32;

/// Which of a level's lists a trigger is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TriggerKind {
    Ordinary,
    /// Part of the solution, or of a lazy way.
    Solution,
}

#[derive(Clone, Debug)]
pub struct Trigger {
    pub name: Option<String>,
    pub when: Vec<Condition>,
    pub every: Option<Tick>,
    pub say: Option<String>,
    pub mark: Option<Cell>,
    pub pause: bool,
    pub shows: Vec<Controls>,
    pub units: Range<usize>,
    pub orders: Vec<TimedOrder>,
    pub who: HolderSelector,
    pub does: Vec<Effect>,
    /// Whether the trigger is part of the level's solution.
    pub is_solution: bool,
}

#[derive(Clone, Debug)]
pub struct TimedOrder {
    /// The time since the start of the game, or since the order's trigger fired.
    pub at: Tick,
    pub to: Audience,
    pub instruction: Instruction,
    pub force: bool,
    pub queue: bool,
}

/// The recipients of an order.
#[derive(Clone, Debug)]
pub struct Audience {
    pub team: TeamId,
    /// Sorted. An empty list means everything that the team has when the order is given.
    pub named: Arc<[Thing]>,
    only: Option<KindRef>,
}

impl Audience {
    pub fn includes(&self, thing: Thing, team: TeamId, kind_ref: KindRef) -> bool {
        let addressed = if self.named.is_empty() {
            team == self.team
        } else {
            self.named.binary_search(&thing).is_ok()
        };
        addressed && self.only.is_none_or(|only| only == kind_ref)
    }
}

#[derive(Clone, Debug)]
pub enum Instruction {
    /// An attack on a group targets the first of its members that is alive.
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
            self.condition(spec)
                .map_err(|mistake| self.report_nested(spec, mistake, checker))
                .ok()
        })
    }

    pub fn compile_trigger(
        &self,
        spec: &TriggerSpec,
        units: Range<usize>,
        kind: TriggerKind,
        checker: &mut Checker,
    ) -> Trigger {
        let is_solution = kind == TriggerKind::Solution;
        let every = spec
            .every
            .map(|every| Tick::at(checker.bounded("every", every, 0.1..=1e6).into()));
        let scope = LevelScope {
            is_solution,
            triggers: Default::default(),
            read: Default::default(),
            ..*self
        };
        let orders = scope.orders(&spec.orders, checker);
        if !spec.units.is_empty() && (is_solution || every.is_some()) {
            let cause = if is_solution {
                "a solution cannot bring in units"
            } else {
                "units can arrive only once"
            };
            checker.add(
                "units",
                cause,
                if is_solution {
                    "train them"
                } else {
                    "leave out every"
                },
            );
        }
        if is_solution && orders.iter().any(|order| order.to.team != TeamId::PLAYER) {
            checker.add(
                "orders",
                "a solution can give orders only to the first team",
                "leave out the others",
            );
        }
        if orders
            .last()
            .zip(every)
            .is_some_and(|(last, every)| last.at >= every)
        {
            checker.add(
                "every",
                "the trigger fires again before its last order is due",
                "make every longer",
            );
        }
        if is_solution && !spec.does.is_empty() {
            checker.add(
                "does",
                "a solution can only give orders",
                "make it an ordinary trigger",
            );
        }
        let who = spec
            .who
            .as_ref()
            .map_or(Some(HolderSelector::Team(TeamId::PLAYER)), |name| {
                checker.keep("who", self.holders(name))
            });
        let does = who
            .as_ref()
            .map(|who| self.trigger_effects(spec, who, checker));
        Trigger {
            name: spec.name.clone(),
            who: who.unwrap_or(HolderSelector::Team(TeamId::PLAYER)),
            does: does.unwrap_or_default(),
            when: self.conditions("when", &spec.when, checker),
            say: spec.say.clone(),
            mark: spec
                .mark
                .and_then(|mark| checker.keep("mark", self.placement.on_map(mark))),
            pause: spec.pause,
            shows: spec.shows.clone(),
            every,
            units,
            orders,
            is_solution,
        }
    }

    fn trigger_effects(
        &self,
        spec: &TriggerSpec,
        who: &HolderSelector,
        checker: &mut Checker,
    ) -> Vec<Effect> {
        self.compile_with_symbols_of(who, |symbols| {
            let does = symbols.effects("does", &spec.does, HasTarget::No, checker);
            let read = Effect::flatten(&does)
                .into_iter()
                .flat_map(Effect::measures)
                .collect();
            (does, read)
        })
    }

    /// Compiles a list of orders, and sorts them earliest first.
    pub fn orders(&self, specs: &[OrderSpec], checker: &mut Checker) -> Vec<TimedOrder> {
        let mut orders = checker.each("orders", specs, |checker, spec| self.order(spec, checker));
        orders.sort_by_key(|order| order.at);
        let reach = |order: &TimedOrder| {
            if order.to.named.is_empty() {
                self.unit_table.units.len()
            } else {
                order.to.named.len()
            }
        };
        let at_once = orders
            .chunk_by(|a, b| a.at == b.at)
            .map(|due| due.iter().map(reach).sum())
            .max()
            .unwrap_or(0);
        checker.keep(
            "orders",
            at_most(
                MAX_ORDERS_PER_TICK,
                at_once,
                "orders to single units at one time",
            ),
        );
        let tweaks = orders
            .iter()
            .filter(|order| matches!(order.instruction, Instruction::Tweak(_)))
            .count();
        checker.keep(
            "orders",
            at_most(MAX_TWEAKS, tweaks, "orders that edit the rules"),
        );
        orders
    }

    fn order(&self, spec: &OrderSpec, checker: &mut Checker) -> Option<TimedOrder> {
        let at = checker.keep("after", to_tick(spec.after));
        let only = spec
            .kind
            .as_ref()
            .and_then(|kind| checker.keep("kind", self.placement.rules.names.find_kind(kind)));
        let to = checker.keep("to", self.audience(spec, only));
        let team = to.as_ref().filter(|_| spec.only).map(|to| to.team);
        let instruction = checker.keep("order", self.instruction(&spec.order, team));
        if spec.only
            && instruction
                .as_ref()
                .is_some_and(|instruction| !matches!(instruction, Instruction::Tweak(_)))
        {
            checker.add(
                "only",
                "only is for Weight, Curve, SquadWeight, QueryCost and Rules",
                "leave it out",
            );
        }
        Some(TimedOrder {
            at: at?,
            to: to?,
            instruction: instruction?,
            force: spec.force,
            queue: spec.queue,
        })
    }

    fn audience(&self, spec: &OrderSpec, only: Option<KindRef>) -> Result<Audience, Mistake> {
        use InstructionSpec::*;
        let name = &spec.to;
        let teams = self.placement.teams;
        let named = match spec.order {
            Want(..) | Caution(_) | Place(..) | Task(..) | CallOff(_) | Upgrade(_) | Weight(..)
            | Curve(..) | SquadWeight(..) | KindGoal(..) | KindAction(..) | QueryCost(..) => {
                return Ok(Audience {
                    team: teams.find(name)?,
                    named: Arc::default(),
                    only,
                });
            }
            Train(_) | CancelTraining(_) | Rally(..) | Demolish => {
                self.unit_table.get(name, |thing| !is_unit(thing))
            }
            _ => self.unit_table.get(name, is_unit),
        };
        match (named, teams.get(name)) {
            (Some(named), _) => {
                let team = match named[0] {
                    Thing::Building(id) => {
                        self.buildings.get(id.index()).map(|building| building.team)
                    }
                    thing => thing
                        .unit()
                        .map(|id| self.unit_table.units[id.index()].team),
                };
                Ok(Audience {
                    team: team.unwrap_or(TeamId::PLAYER),
                    named,
                    only,
                })
            }
            (_, Some(team)) => Ok(Audience {
                team,
                named: Arc::default(),
                only,
            }),
            (None, None) => Err(self.unit_table.unknown_name_error(name)),
        }
    }

    /// If `only` names a team, an edit of the rules applies to that team alone.
    fn instruction(
        &self,
        spec: &InstructionSpec,
        only: Option<TeamId>,
    ) -> Result<Instruction, Mistake> {
        use InstructionSpec::*;
        let names = &self.placement.rules.names;
        let goals = self.placement.rules.mind.goals();
        let cell = |x, y| self.placement.on_map(Cell::new(x, y));
        let at = |x, y, order: fn(i32, i32) -> Order<Arc<[Thing]>>| {
            cell(x, y).map(|_| Instruction::Order(order(x, y)))
        };
        let whose = MindKind::Unit;
        let edit = |tweak: Tweak| self.tweak_instruction(tweak, only);
        let named = |goal| goals.find(goal).map(|id| goals[id].to_owned());
        let owner = |kind: &str| self.kind_owner(kind, only);
        Ok(match *spec {
            Move(x, y) => at(x, y, Order::Move)?,
            AttackMove(x, y) => at(x, y, Order::AttackMove)?,
            FireAt(x, y) => at(x, y, Order::FireAt)?,
            TakeCover(x, y) => at(x, y, Order::TakeCover)?,
            Flank(x, y) => at(x, y, Order::Flank)?,
            Build(x, y) => at(x, y, Order::Build)?,
            Harvest(x, y) => self
                .deposit_at(cell(x, y)?)
                .map(|()| Instruction::Order(Order::Harvest(x, y)))?,
            Attack(ref name) => Instruction::Order(Order::Attack(
                self.unit_table
                    .get(name, |_| true)
                    .ok_or_else(|| self.unit_table.unknown_name_error(name))?,
            )),
            Named(ref name, x, y) => {
                cell(x, y)?;
                Instruction::Order(Order::Named(names.orders.find(name)?, x, y))
            }
            Hold => Instruction::Order(Order::Hold),
            Release => Instruction::Order(Order::Release),
            Patrol(ref route) => {
                at_most(MAX_WAYPOINTS, route.len(), "waypoints")?;
                Instruction::Patrol(
                    route
                        .iter()
                        .map(|point| cell(point.x, point.y))
                        .collect::<Result<_, _>>()?,
                )
            }
            SetGoal(ref goal, on) => Instruction::SetGoal(goals.find(goal)?, on),
            Group(number) => Instruction::Group(in_range(number, 0..=CONTROL_GROUPS - 1)?),
            Want(ref resource, amount) => {
                Instruction::Want(names.resources.find(resource)?, amount)
            }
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
                edit(Tweak::Weight {
                    whose,
                    goal: named(goal)?,
                    weight,
                })
            }
            Curve(ref goal, factor, ref curve) => {
                let factors = self
                    .placement
                    .rulebooks
                    .of(only)
                    .mind
                    .goal(goals.find(goal)?)
                    .factors()
                    .len();
                if factor >= factors && !self.is_solution {
                    return Err(Mistake::new(
                        format!("{goal:?} has {factors} factors"),
                        "count them from 0",
                    ));
                }
                curve.check()?;
                edit(Tweak::Curve {
                    whose,
                    goal: named(goal)?,
                    factor,
                    curve: curve.clone(),
                })
            }
            SquadWeight(ref goal, weight) => {
                in_range(weight, 0.0..=1000.0)?;
                let goals = self.placement.rules.squads.goals();
                edit(Tweak::Weight {
                    whose: MindKind::Squad,
                    goal: goals[goals.find(goal)?].to_owned(),
                    weight,
                })
            }
            Rules(ref text) => edit(Tweak::Rules(RuleEdit::from_file(text)?)),
            KindGoal(ref kind, ref goal, on) => edit(Tweak::Goal {
                owner: owner(kind)?,
                goal: named(goal)?,
                on,
            }),
            KindAction(ref kind, ref action, on) => {
                let actions = self.placement.rules.mind.actions();
                edit(Tweak::Action {
                    owner: owner(kind)?,
                    action: actions[actions.find(action)?].to_owned(),
                    on,
                })
            }
            QueryCost(ref target, cost, weight) => {
                let rules = self.placement.rulebooks.of(only);
                let targets = &rules.mind.vocabulary().targets;
                let id = targets.find(target)?;
                let query = rules.mind.queries.get(id.index()).and_then(Option::as_ref);
                let costs = query.map_or(0, |query| query.costs().len());
                if cost >= costs && !self.is_solution {
                    return Err(Mistake::new(
                        format!("{target:?} has {costs} costs"),
                        "count them from 0",
                    ));
                }
                edit(Tweak::Cost {
                    target: targets[id].to_owned(),
                    cost,
                    weight,
                })
            }
        })
    }

    fn tweak_instruction(&self, tweak: Tweak, only: Option<TeamId>) -> Instruction {
        Instruction::Tweak(match only {
            Some(team) => Tweak::ForTeam {
                team: self.placement.teams[team].to_owned(),
                tweak: tweak.into(),
            },
            None => tweak,
        })
    }

    fn kind_owner(&self, kind: &str, only: Option<TeamId>) -> Result<Owner, Mistake> {
        let kinds = &self.placement.rules.names.kinds;
        match only {
            Some(_) => Err(Mistake::new(
                "a kind's goals and actions are every team's",
                "leave out only",
            )),
            None => kinds.find(kind).map(|id| Owner::Kind(kinds[id].to_owned())),
        }
    }

    fn deposit_at(&self, cell: Cell) -> Result<(), Mistake> {
        if self.placement.has_deposit(cell) {
            return Ok(());
        }
        let cells = self.deposits.iter().map(|deposit| deposit.at);
        let nearest = cells.min_by_key(|at| (at.x - cell.x).abs() + (at.y - cell.y).abs());
        let fix = nearest.map_or("add one".to_owned(), |nearest| {
            format!("the nearest is at {nearest}")
        });
        Err(Mistake::new(format!("there is no deposit at {cell}"), fix))
    }
}
