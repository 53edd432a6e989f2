//! Turns the use of a tool, or a right click on the map, into commands.

use bevy::prelude::*;
use bevy_egui::egui::Modifiers;
use ironwill_engine::{Command, Game};
use ironwill_map::Cell;
use ironwill_rules::{BuildingId, BuildingKindId, Order, TeamId, Thing, UnitId};

use super::{ActiveTool, ShowOrderMarker, Tool};
use crate::player::own_trainers;
use crate::session::{Session, Submit};
use crate::sound::Cue;
use crate::view::{FogOfWar, Selection, building_or_deposit_at, thing_at};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(use_tool)
        .add_observer(right_click)
        .add_observer(issue_order);
}

#[derive(Event)]
pub struct UseTool {
    pub tool: Tool,
    pub at: Vec2,
    pub modifiers: Modifiers,
}

/// Attacks, harvests, builds, sets a rally point or moves, as fits the place and the selection.
#[derive(Event)]
pub struct RightClick {
    pub at: Vec2,
    pub modifiers: Modifiers,
}

/// An order to the selected units. Shift queues it, and Ctrl forces it.
#[derive(Event)]
struct IssueOrder {
    order: Order,
    modifiers: Modifiers,
}

fn submit(commands: &mut Commands, command: Command) {
    commands.write_message(Cue::Order.everywhere());
    commands.trigger(Submit(command));
}

fn use_tool(
    event: On<UseTool>,
    session: Res<Session>,
    selection: Res<Selection>,
    mut active_tool: ResMut<ActiveTool>,
    mut commands: Commands,
) {
    let game = session.game();
    let units = selection.commanded(game);
    let at = game.level().map.clamp(Cell::of(event.at));
    let issue = |order| IssueOrder {
        order,
        modifiers: event.modifiers,
    };
    match event.tool {
        Tool::Move => commands.trigger(issue(Order::Move(at.x, at.y))),
        Tool::AttackMove => commands.trigger(issue(Order::AttackMove(at.x, at.y))),
        Tool::FireAt => commands.trigger(issue(Order::FireAt(at.x, at.y))),
        Tool::TakeCover => commands.trigger(issue(Order::TakeCover(at.x, at.y))),
        Tool::Flank => commands.trigger(issue(Order::Flank(at.x, at.y))),
        Tool::Hold => commands.trigger(issue(Order::Hold)),
        Tool::Release => commands.trigger(issue(Order::Release)),
        Tool::Guard => submit(
            &mut commands,
            Command::Route {
                units,
                route: vec![at],
            },
        ),
        Tool::Patrol => {
            active_tool.extend_route(at);
            let route = patrol_route(game, &units, active_tool.route());
            submit(&mut commands, Command::Route { units, route });
        }
        Tool::Rally => {
            for building in rallying_buildings(game, &selection) {
                submit(&mut commands, Command::Rally { building, at });
            }
        }
        Tool::Task(kind) => submit(
            &mut commands,
            Command::PostTask {
                team: TeamId::PLAYER,
                kind,
                at,
            },
        ),
        Tool::Place(kind) => {
            let at = site_corner(game, kind, event.at);
            submit(
                &mut commands,
                Command::Place {
                    team: TeamId::PLAYER,
                    kind,
                    at,
                },
            );
        }
    }
}

/// A single point makes a route between that point and the units' position.
fn patrol_route(game: &Game, units: &[UnitId], points: &[Cell]) -> Vec<Cell> {
    match (points, units.first().and_then(|&id| game.unit(id))) {
        (&[only], Some(first)) => vec![only, Cell::of(first.body.at)],
        _ => points.to_vec(),
    }
}

/// The selected building if it trains units, or else all of the player's buildings that do.
fn rallying_buildings(game: &Game, selection: &Selection) -> Vec<BuildingId> {
    let trainers: Vec<BuildingId> = own_trainers(game).map(|(id, _)| id).collect();
    match selection.building() {
        Some(selected) if trainers.contains(&selected) => vec![selected],
        _ => trainers,
    }
}

/// The top left cell of a building that is centred on `position`.
pub(super) fn site_corner(game: &Game, kind: BuildingKindId, position: Vec2) -> Cell {
    Cell::of(
        position
            - (f32::from(game.level().rules_of(TeamId::PLAYER).building(kind).size) - 1.0) / 2.0,
    )
}

fn issue_order(
    event: On<IssueOrder>,
    selection: Res<Selection>,
    mut session: ResMut<Session>,
    mut commands: Commands,
) {
    let IssueOrder { order, modifiers } = *event;
    let units = selection.commanded(session.game());
    // Otherwise a unit that was sent somewhere would walk back to what it last guarded.
    if !modifiers.shift
        && let Order::Move(x, y) | Order::AttackMove(x, y) = order
    {
        let is_guard = |&id: &UnitId| {
            session
                .game()
                .unit(id)
                .is_some_and(|view| view.unit.route.len() == 1)
        };
        let guards: Vec<UnitId> = units.iter().copied().filter(is_guard).collect();
        if !guards.is_empty() {
            session.submit(Command::Route {
                units: guards,
                route: vec![Cell::new(x, y)],
            });
        }
    }
    let force = modifiers.command;
    let command = if modifiers.shift {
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
    };
    submit(&mut commands, command);
}

fn right_click(
    event: On<RightClick>,
    session: Res<Session>,
    selection: Res<Selection>,
    fog: FogOfWar,
    mut commands: Commands,
) {
    let RightClick { at, modifiers } = *event;
    let game = session.game();
    let units = selection.commanded(game);
    let building = selection.building().and_then(|id| game.buildings().get(id));
    if !units.is_empty() {
        match order_for_thing(game, &fog, &units, at) {
            Some(order) => commands.trigger(IssueOrder { order, modifiers }),
            None => commands.trigger(UseTool {
                tool: Tool::Move,
                at,
                modifiers,
            }),
        }
    } else if building.is_some_and(|building| building.team == TeamId::PLAYER) {
        commands.trigger(UseTool {
            tool: Tool::Rally,
            at,
            modifiers,
        });
    } else {
        return;
    }
    commands.trigger(ShowOrderMarker(at));
}

/// The order that fits `units` and the thing at `position`, if there is one.
fn order_for_thing(game: &Game, fog: &FogOfWar, units: &[UnitId], position: Vec2) -> Option<Order> {
    let is_enemy = |team| game.level().are_enemies(team, TeamId::PLAYER);
    if let Some(thing @ Thing::Unit(id)) = thing_at(game, fog, position, 0.3)
        && game.unit(id).is_some_and(|view| is_enemy(view.unit.team))
    {
        return Some(Order::Attack(thing));
    }
    let is_worker = |&id: &UnitId| game.unit(id).is_some_and(|view| view.kind.worker);
    match building_or_deposit_at(game, fog, position)? {
        thing @ Thing::Building(id) if is_enemy(game.buildings()[id].team) => {
            Some(Order::Attack(thing))
        }
        Thing::Building(id) if needs_work(game, id) && units.iter().all(is_worker) => {
            let at = Cell::of(position);
            Some(Order::Build(at.x, at.y))
        }
        Thing::Deposit(id) => {
            let at = game.deposits()[id].at;
            Some(Order::Harvest(at.x, at.y))
        }
        _ => None,
    }
}

fn needs_work(game: &Game, id: BuildingId) -> bool {
    let building = &game.buildings()[id];
    building.team == TeamId::PLAYER && (!building.is_built() || building.health < 1.0)
}
