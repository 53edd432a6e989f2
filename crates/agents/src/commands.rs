//! Turns a client's message into a command, after checking that the client may give it.

use ironwill_engine::{Command, Drive, Game, Thoughts, UnitView};
use ironwill_map::{Cell, Vec2};
use ironwill_rules::{Order, Thing, UnitId};

use super::claim::Claim;
use super::protocol::{ClientRequest, Coordinates, OrderName, ProtocolError, Verb};

const MAX_ROUTE_POINTS: usize = 64;
/// The most goals, and the most steps, that a client can publish.
const MAX_PUBLISHED: usize = 24;
/// The most characters in the name of a client, or of a published goal or step.
pub const MAX_NAME_LENGTH: usize = 40;
const DEFAULT_BOOST: f32 = 1.1;

struct CommandContext<'a> {
    game: &'a Game,
    claim: &'a Claim,
}

pub fn command(
    game: &Game,
    claim: &Claim,
    request: ClientRequest,
) -> Result<Command, ProtocolError> {
    let context = CommandContext { game, claim };
    let team = claim.team;
    let rules = &game.level().rules;
    let ids = |names| {
        Ok::<Vec<UnitId>, ProtocolError>(
            claim
                .find(game, names)?
                .iter()
                .map(|view| view.unit.id)
                .collect(),
        )
    };
    Ok(match request {
        ClientRequest::Act {
            units,
            verb,
            direction,
            at,
            target,
        } => Command::Drive {
            units: ids(&units)?,
            drive: context.drive(verb, direction, at, target)?,
        },
        ClientRequest::Order {
            order: OrderName::Patrol,
            force,
            queue,
            ..
        } if force || queue => {
            return Err(ProtocolError::invalid(
                "a patrol can be neither forced nor queued",
            ));
        }
        ClientRequest::Order {
            units,
            order: OrderName::Patrol,
            route,
            ..
        } => {
            let route = route.filter(|route| route.len() <= MAX_ROUTE_POINTS);
            let route = route.ok_or_else(|| {
                ProtocolError::invalid(format!(
                    "patrol needs a \"route\" of at most {MAX_ROUTE_POINTS} points"
                ))
            })?;
            Command::Route {
                units: ids(&units)?,
                route: route
                    .into_iter()
                    .map(|point| context.cell(Some(point)))
                    .collect::<Result<_, _>>()?,
            }
        }
        ClientRequest::Order {
            units,
            order,
            at,
            target,
            force,
            queue,
            ..
        } => {
            let units = ids(&units)?;
            let order = context.order(order, at, target)?;
            if queue {
                Command::Queue {
                    units,
                    order,
                    force,
                }
            } else {
                Command::Order {
                    units,
                    order,
                    force,
                }
            }
        }
        ClientRequest::Suggest {
            units,
            goal,
            boost,
            at,
        } => {
            let goal = goal
                .map(|goal| rules.mind.goals().find(&goal))
                .transpose()?;
            let lacks_goal =
                |view: &UnitView| goal.is_some_and(|goal| !view.board.goals().contains(goal));
            if let Some(view) = claim.find(game, &units)?.into_iter().find(lacks_goal) {
                return Err(ProtocolError::invalid(format!(
                    "{:?} does not have that goal; switch it on with a \"goal\" message, and step",
                    view.unit.name
                )));
            }
            let at = at.map(|at| position_on_map(game, Some(at))).transpose()?;
            Command::Suggest {
                units: ids(&units)?,
                goal,
                boost: check_range("boost", boost.unwrap_or(DEFAULT_BOOST), 100.0)?,
                at,
            }
        }
        ClientRequest::Goal { units, goal, on } => Command::SetGoal {
            units: ids(&units)?,
            goal: rules.mind.goals().find(&goal)?,
            on,
        },
        ClientRequest::Publish {
            units,
            ranking,
            plan,
        } => {
            let mut names = ranking.iter().map(|entry| &entry.goal).chain(&plan);
            if ranking.len().max(plan.len()) > MAX_PUBLISHED
                || names.any(|name| name.chars().count() > MAX_NAME_LENGTH)
            {
                return Err(ProtocolError::invalid(format!(
                    "publish at most {MAX_PUBLISHED} goals and steps, of {MAX_NAME_LENGTH} letters each"
                )));
            }
            let ranking = ranking
                .into_iter()
                .map(|entry| Ok((entry.goal, check_range("score", entry.score, 1e6)?)));
            let thoughts = Thoughts::new(ranking.collect::<Result<_, ProtocolError>>()?, plan);
            Command::Publish {
                units: ids(&units)?,
                thoughts: Some(thoughts).filter(|thoughts| *thoughts != Thoughts::default()),
            }
        }
        _ if !claim.is_whole_team => {
            return Err(ProtocolError::new(
                "not_yours",
                "only a client that has claimed the whole team can do that",
            ));
        }
        ClientRequest::Train { kind } => {
            let kind = rules.names.kinds.find(&kind)?;
            let building = game
                .trainer(team, kind)
                .ok_or_else(|| ProtocolError::invalid("no building of the team's trains that"))?;
            Command::Train { building, kind }
        }
        ClientRequest::Place { building, at } => Command::Place {
            team,
            kind: rules.names.buildings.find(&building)?,
            at: context.cell(Some(at))?,
        },
        ClientRequest::Task { kind, at } => Command::PostTask {
            team,
            kind: rules.names.tasks.find(&kind)?,
            at: context.cell(Some(at))?,
        },
        ClientRequest::CallOff { kind } => {
            let kind = rules.names.tasks.find(&kind)?;
            let oldest = game.teams()[team]
                .tasks()
                .iter()
                .find(|task| task.kind == kind);
            Command::CallOff {
                team,
                task: oldest
                    .ok_or_else(|| ProtocolError::invalid("the team has no such task open"))?
                    .id,
            }
        }
        ClientRequest::Upgrade { name } => Command::Upgrade {
            team,
            upgrade: rules.names.upgrades.find(&name)?,
        },
        ClientRequest::Want { resource, amount } => Command::Want {
            team,
            resource: rules.names.resources.find(&resource)?,
            amount,
        },
        ClientRequest::Caution { caution } => Command::Caution {
            team,
            caution: check_range("caution", caution, 1.0)?,
        },
        _ => return Err(ProtocolError::invalid("that is no command")),
    })
}

fn check_range(name: &str, value: f32, max: f32) -> Result<f32, ProtocolError> {
    Some(value)
        .filter(|value| (0.0..=max).contains(value))
        .ok_or_else(|| ProtocolError::invalid(format!("{name} must be from 0 to {max}")))
}

pub fn position_on_map(game: &Game, point: Option<Coordinates>) -> Result<Vec2, ProtocolError> {
    let map = &game.level().map;
    let point =
        Vec2::from(point.ok_or_else(|| ProtocolError::invalid("this needs \"at\": [x, y]"))?);
    let outside = || {
        ProtocolError::invalid(format!(
            "{point} is outside the map, which is {} by {} cells",
            map.width(),
            map.height()
        ))
    };
    Some(point)
        .filter(|&point| point.is_finite() && map.contains(Cell::of(point)))
        .ok_or_else(outside)
}

impl CommandContext<'_> {
    fn cell(&self, point: Option<Coordinates>) -> Result<Cell, ProtocolError> {
        position_on_map(self.game, point).map(Cell::of)
    }

    /// An enemy that one of the client's units knows of: a unit by its name, or a building by one
    /// of its cells.
    fn known_enemy(&self, name: Option<&str>, at: Option<Cell>) -> Option<Thing> {
        let name = name.map(str::to_lowercase);
        self.claim
            .living(self.game)
            .flat_map(|view| self.enemies_known_to(&view))
            .find(|&thing| match thing {
                Thing::Building(id) => {
                    name.is_none()
                        && at.is_some_and(|at| {
                            self.game.buildings()[id].footprint.distance(at.centre()) == 0.0
                        })
                }
                _ => name == Some(self.game.name_of(thing).to_lowercase()),
            })
    }

    /// The unit's contacts, and the enemy units that it sees.
    fn enemies_known_to(&self, view: &UnitView) -> Vec<Thing> {
        let contacts = view.board.contacts().iter().map(|contact| contact.thing);
        let is_enemy = |thing: &Thing| {
            let other = thing.unit().and_then(|id| self.game.unit(id));
            other.is_some_and(|other| {
                self.game
                    .level()
                    .are_enemies(other.unit.team, view.unit.team)
            })
        };
        Vec::from_iter(contacts.chain(view.in_view().into_iter().filter(is_enemy)))
    }

    fn attack_target(
        &self,
        at: Option<Coordinates>,
        target: Option<String>,
    ) -> Result<Thing, ProtocolError> {
        let at = if target.is_some() {
            None
        } else {
            Some(self.cell(at)?)
        };
        self.known_enemy(target.as_deref(), at).ok_or_else(|| {
            ProtocolError::invalid("none of this client's units knows of such an enemy")
        })
    }

    fn deposit(&self, at: Option<Coordinates>) -> Result<ironwill_rules::DepositId, ProtocolError> {
        let cell = self.cell(at)?;
        let knowledge = &self.game.teams()[self.claim.team].knowledge;
        let known = self
            .game
            .deposits()
            .iter()
            .find(|&(id, deposit)| deposit.at == cell && knowledge.deposit(id).is_some());
        known.map(|(id, _)| id).ok_or_else(|| {
            ProtocolError::invalid(format!("the team knows of no deposit at {cell}"))
        })
    }

    fn drive(
        &self,
        verb: Verb,
        direction: Option<Coordinates>,
        at: Option<Coordinates>,
        target: Option<String>,
    ) -> Result<Option<Drive>, ProtocolError> {
        let running = verb == Verb::Run;
        let heading = || {
            direction
                .and_then(|direction| Vec2::from(direction).try_normalize())
                .ok_or_else(|| ProtocolError::invalid("this needs a \"direction\", such as [1, 0]"))
        };
        Ok(Some(match verb {
            Verb::Think => return Ok(None),
            Verb::Stop => Drive::Stand,
            Verb::Turn => Drive::Turn(heading()?),
            Verb::Walk | Verb::Run if at.is_some() => Drive::Go {
                to: position_on_map(self.game, at)?,
                running,
            },
            Verb::Walk | Verb::Run => Drive::Head {
                direction: heading()?,
                running,
            },
            Verb::Shoot if target.is_some() => Drive::Shoot(self.attack_target(None, target)?),
            Verb::Shoot => Drive::Shoot(
                self.attack_target(at, None)
                    .unwrap_or(Thing::Ground(self.cell(at)?)),
            ),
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
                Drive::Take(
                    known
                        .ok_or_else(|| {
                            ProtocolError::invalid(format!("the team knows of no pickup at {cell}"))
                        })?
                        .0,
                )
            }
        }))
    }

    fn order(
        &self,
        name: OrderName,
        at: Option<Coordinates>,
        target: Option<String>,
    ) -> Result<Order, ProtocolError> {
        let to = |order: fn(i32, i32) -> Order| self.cell(at).map(|cell| order(cell.x, cell.y));
        match name {
            OrderName::Move => to(Order::Move),
            OrderName::AttackMove => to(Order::AttackMove),
            OrderName::FireAt => to(Order::FireAt),
            OrderName::TakeCover => to(Order::TakeCover),
            OrderName::Flank => to(Order::Flank),
            OrderName::Build => to(Order::Build),
            OrderName::Harvest => self.deposit(at).and(to(Order::Harvest)),
            OrderName::Attack => self.attack_target(at, target).map(Order::Attack),
            OrderName::Hold => Ok(Order::Hold),
            OrderName::Release | OrderName::Patrol => Ok(Order::Release),
        }
    }
}
