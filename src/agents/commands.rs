//! From a client's message to a command, once it is sure that the client may give it.

use ironwill_sim::{Cell, Command, Drive, Game, Order, Thing, Thoughts, UnitId, UnitView, Vec2};

use super::claim::Claim;
use super::protocol::{OrderName, Point, Refusal, Request, Verb};

const LONGEST_ROUTE: usize = 64;
/// The most goals, and steps, that can be published, and the most letters of a name.
const MOST_PUBLISHED: usize = 24;
pub const LONGEST_NAME: usize = 40;
const USUAL_BOOST: f32 = 1.1;

struct Scene<'a> {
    game: &'a Game,
    claim: &'a Claim,
}

pub fn command(game: &Game, claim: &Claim, request: Request) -> Result<Command, Refusal> {
    let scene = Scene { game, claim };
    let team = claim.team;
    let rules = &game.level().rules;
    let ids = |names| Ok::<Vec<UnitId>, Refusal>(claim.find(game, names)?.iter().map(|view| view.unit.id).collect());
    Ok(match request {
        Request::Act { units, verb, direction, at, target } => {
            Command::Drive { units: ids(&units)?, drive: scene.drive(verb, direction, at, target)? }
        }
        Request::Order { order: OrderName::Patrol, force, queue, .. } if force || queue => {
            return Err(Refusal::invalid("a patrol can be neither forced nor queued"));
        }
        Request::Order { units, order: OrderName::Patrol, route, .. } => {
            let route = route.filter(|route| route.len() <= LONGEST_ROUTE);
            let route = route.ok_or_else(|| {
                Refusal::invalid(format!("patrol needs a \"route\" of at most {LONGEST_ROUTE} points"))
            })?;
            Command::Route {
                units: ids(&units)?,
                route: route.into_iter().map(|point| scene.cell(Some(point))).collect::<Result<_, _>>()?,
            }
        }
        Request::Order { units, order, at, target, force, queue, .. } => {
            let units = ids(&units)?;
            let order = scene.order(order, at, target)?;
            if queue { Command::Queue { units, order, force } } else { Command::Order { units, order, force } }
        }
        Request::Suggest { units, goal, boost, at } => {
            let goal = goal.map(|goal| rules.mind.goals().find(&goal)).transpose()?;
            let lacks = |view: &UnitView| goal.is_some_and(|goal| !view.board.goals().contains(goal));
            if let Some(view) = claim.find(game, &units)?.into_iter().find(lacks) {
                return Err(Refusal::invalid(format!(
                    "{:?} does not have that goal; switch it on with a \"goal\" message, and step",
                    view.unit.name
                )));
            }
            let at = at.map(|at| place(game, Some(at))).transpose()?;
            Command::Suggest {
                units: ids(&units)?,
                goal,
                boost: number("boost", boost.unwrap_or(USUAL_BOOST), 100.0)?,
                at,
            }
        }
        Request::Goal { units, goal, on } => {
            Command::SetGoal { units: ids(&units)?, goal: rules.mind.goals().find(&goal)?, on }
        }
        Request::Publish { units, ranking, plan } => {
            let mut names = ranking.iter().map(|entry| &entry.goal).chain(&plan);
            if ranking.len().max(plan.len()) > MOST_PUBLISHED || names.any(|name| name.chars().count() > LONGEST_NAME) {
                return Err(Refusal::invalid(format!(
                    "publish at most {MOST_PUBLISHED} goals and steps, of {LONGEST_NAME} letters each"
                )));
            }
            let ranking = ranking.into_iter().map(|entry| Ok((entry.goal, number("score", entry.score, 1e6)?)));
            let thoughts = Thoughts::new(ranking.collect::<Result<_, Refusal>>()?, plan);
            Command::Publish {
                units: ids(&units)?,
                thoughts: Some(thoughts).filter(|thoughts| *thoughts != Thoughts::default()),
            }
        }
        _ if !claim.whole => {
            return Err(Refusal::new("not_yours", "only a client that has claimed the whole team can do that"));
        }
        Request::Train { kind } => {
            let kind = rules.names.kinds.find(&kind)?;
            let building =
                game.trainer(team, kind).ok_or_else(|| Refusal::invalid("no building of the team's trains that"))?;
            Command::Train { building, kind }
        }
        Request::Place { building, at } => {
            Command::Place { team, kind: rules.names.buildings.find(&building)?, at: scene.cell(Some(at))? }
        }
        Request::Task { kind, at } => {
            Command::PostTask { team, kind: rules.names.tasks.find(&kind)?, at: scene.cell(Some(at))? }
        }
        Request::CallOff { kind } => {
            let kind = rules.names.tasks.find(&kind)?;
            let oldest = game.teams()[team].tasks().iter().find(|task| task.kind == kind);
            Command::CallOff {
                team,
                task: oldest.ok_or_else(|| Refusal::invalid("the team has no such task open"))?.id,
            }
        }
        Request::Upgrade { name } => Command::Upgrade { team, upgrade: rules.names.upgrades.find(&name)? },
        Request::Want { resource, amount } => {
            Command::Want { team, resource: rules.names.resources.find(&resource)?, amount }
        }
        Request::Caution { caution } => Command::Caution { team, caution: number("caution", caution, 1.0)? },
        _ => return Err(Refusal::invalid("that is no command")),
    })
}

fn number(name: &str, value: f32, most: f32) -> Result<f32, Refusal> {
    Some(value)
        .filter(|value| (0.0..=most).contains(value))
        .ok_or_else(|| Refusal::invalid(format!("{name} must be from 0 to {most}")))
}

pub fn place(game: &Game, point: Option<Point>) -> Result<Vec2, Refusal> {
    let map = &game.level().map;
    let point = Vec2::from(point.ok_or_else(|| Refusal::invalid("this needs \"at\": [x, y]"))?);
    let outside =
        || Refusal::invalid(format!("{point} is outside the map, which is {} by {} cells", map.width(), map.height()));
    Some(point).filter(|&point| point.is_finite() && map.contains(Cell::of(point))).ok_or_else(outside)
}

impl Scene<'_> {
    fn cell(&self, point: Option<Point>) -> Result<Cell, Refusal> {
        place(self.game, point).map(Cell::of)
    }

    /// An enemy that one of the client's units knows of: a unit by its name, or a building by a cell of it.
    fn enemy(&self, name: Option<&str>, at: Option<Cell>) -> Option<Thing> {
        let known = |view: UnitView<'_>| {
            let in_mind = view.board.contacts().iter().map(|contact| contact.thing);
            let is_enemy = |thing: &Thing| {
                thing
                    .unit()
                    .and_then(|id| self.game.unit(id))
                    .is_some_and(|other| self.game.level().are_enemies(other.unit.team, view.unit.team))
            };
            Vec::from_iter(in_mind.chain(view.in_view().into_iter().filter(is_enemy)))
        };
        let name = name.map(str::to_lowercase);
        self.claim.living(self.game).flat_map(known).find(|&thing| match thing {
            Thing::Building(id) => {
                name.is_none() && at.is_some_and(|at| self.game.buildings()[id].footprint.distance(at.centre()) == 0.0)
            }
            _ => name == Some(self.game.name_of(thing).to_lowercase()),
        })
    }

    fn quarry(&self, at: Option<Point>, target: Option<String>) -> Result<Thing, Refusal> {
        let at = if target.is_some() { None } else { Some(self.cell(at)?) };
        self.enemy(target.as_deref(), at)
            .ok_or_else(|| Refusal::invalid("none of this client's units knows of such an enemy"))
    }

    fn deposit(&self, at: Option<Point>) -> Result<ironwill_sim::DepositId, Refusal> {
        let cell = self.cell(at)?;
        let knowledge = &self.game.teams()[self.claim.team].knowledge;
        let known =
            self.game.deposits().iter().find(|&(id, deposit)| deposit.at == cell && knowledge.deposit(id).is_some());
        known.map(|(id, _)| id).ok_or_else(|| Refusal::invalid(format!("the team knows of no deposit at {cell}")))
    }

    fn drive(
        &self,
        verb: Verb,
        direction: Option<Point>,
        at: Option<Point>,
        target: Option<String>,
    ) -> Result<Option<Drive>, Refusal> {
        let running = verb == Verb::Run;
        let way = || {
            direction
                .and_then(|way| Vec2::from(way).try_normalize())
                .ok_or_else(|| Refusal::invalid("this needs a \"direction\", such as [1, 0]"))
        };
        Ok(Some(match verb {
            Verb::Think => return Ok(None),
            Verb::Stop => Drive::Stand,
            Verb::Turn => Drive::Turn(way()?),
            Verb::Walk | Verb::Run if at.is_some() => Drive::Go { to: place(self.game, at)?, running },
            Verb::Walk | Verb::Run => Drive::Head { direction: way()?, running },
            Verb::Shoot if target.is_some() => Drive::Shoot(self.quarry(None, target)?),
            Verb::Shoot => Drive::Shoot(self.quarry(at, None).unwrap_or(Thing::Ground(self.cell(at)?))),
            Verb::Gather => Drive::Gather(self.deposit(at)?),
            Verb::Unload => Drive::Unload,
            Verb::Take => {
                let cell = self.cell(at)?;
                let knowledge = &self.game.teams()[self.claim.team].knowledge;
                let known = self
                    .game
                    .pickups()
                    .iter()
                    .find(|&(id, pickup)| pickup.at == cell && knowledge.pickup(id).is_some());
                Drive::Take(known.ok_or_else(|| Refusal::invalid(format!("the team knows of no pickup at {cell}")))?.0)
            }
        }))
    }

    fn order(&self, name: OrderName, at: Option<Point>, target: Option<String>) -> Result<Order, Refusal> {
        let to = |order: fn(i32, i32) -> Order| self.cell(at).map(|cell| order(cell.x, cell.y));
        match name {
            OrderName::Move => to(Order::Move),
            OrderName::AttackMove => to(Order::AttackMove),
            OrderName::FireAt => to(Order::FireAt),
            OrderName::TakeCover => to(Order::TakeCover),
            OrderName::Flank => to(Order::Flank),
            OrderName::Build => to(Order::Build),
            OrderName::Harvest => self.deposit(at).and(to(Order::Harvest)),
            OrderName::Attack => self.quarry(at, target).map(Order::Attack),
            OrderName::Hold => Ok(Order::Hold),
            OrderName::Release | OrderName::Patrol => Ok(Order::Release),
        }
    }
}
