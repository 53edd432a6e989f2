//! From clicks on the map to commands.

use bevy_egui::egui::Modifiers;
use ironwill_sim::{BuildingKindId, Cell, Command, Game, Order, TeamId, Thing, UnitId, Vec2};

use crate::window::Screen;
use crate::window::bindings::Control;
use crate::window::player::own_trainers;
use crate::window::sound::Cue;

/// Something that the player can do at a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Move,
    AttackMove,
    FireAt,
    TakeCover,
    Flank,
    Guard,
    Patrol,
    Hold,
    Release,
    Rally,
    Place(BuildingKindId),
}

pub const ORDERS: [(Tool, Control, &str); 7] = [
    (Tool::AttackMove, Control::AttackMove, "Click a place: go there, fighting whatever is met."),
    (Tool::TakeCover, Control::TakeCover, "Click a place: fire from the nearest free cover, and stay in it."),
    (
        Tool::Guard,
        Control::Guard,
        "Click a place: go there and guard it. This is no order, so squads form and choose their own tactics.",
    ),
    (Tool::Patrol, Control::Patrol, "Drag a route, or click its points and end with a right click."),
    (Tool::FireAt, Control::FireAt, "Click a place: get in range and keep firing at it."),
    (Tool::Hold, Control::Hold, "Fire, and do not move."),
    (Tool::Release, Control::Release, "Drop the order, and think for yourself."),
];

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Move => "Move",
            Self::AttackMove => "Attack-move",
            Self::FireAt => "Fire at",
            Self::TakeCover => "Take cover",
            Self::Flank => "Flank",
            Self::Guard => "Guard",
            Self::Patrol => "Patrol",
            Self::Hold => "Hold",
            Self::Release => "Release",
            Self::Rally => "Rally",
            Self::Place(_) => "Place",
        }
    }

    /// Uses it at once if it needs no place, and otherwise waits for a click.
    pub fn pick_up(self, screen: &mut Screen, modifiers: Modifiers) {
        screen.interface.route.clear();
        screen.interface.tool = Some(self).filter(|tool| !matches!(tool, Self::Hold | Self::Release));
        if screen.interface.tool.is_none() {
            self.use_at(screen, Vec2::ZERO, modifiers);
        }
    }

    pub fn use_at(self, screen: &mut Screen, position: Vec2, modifiers: Modifiers) {
        let game = screen.session.game();
        let (units, at) = (screen.selection.commanded(game), game.level().map.clamp(Cell::of(position)));
        let order = match self {
            Self::Rally => return rally(screen, at),
            Self::Place(kind) => {
                return submit(
                    screen,
                    Command::Place { team: TeamId::PLAYER, kind, at: site_corner(game, kind, position) },
                );
            }
            Self::Guard => return submit(screen, Command::Route { units, route: vec![at] }),
            Self::Patrol => return extend_route(screen, units, at),
            Self::Move => Order::Move(at.x, at.y),
            Self::AttackMove => Order::AttackMove(at.x, at.y),
            Self::FireAt => Order::FireAt(at.x, at.y),
            Self::TakeCover => Order::TakeCover(at.x, at.y),
            Self::Flank => Order::Flank(at.x, at.y),
            Self::Hold => Order::Hold,
            Self::Release => Order::Release,
        };
        give(screen, units, order, modifiers);
    }
}

fn submit(screen: &mut Screen, command: Command) {
    screen.session.news.cues.push((Cue::Order, None));
    screen.session.submit_now(command);
}

/// Shift queues it, and Ctrl forces it.
fn give(screen: &mut Screen, units: Vec<UnitId>, order: Order, modifiers: Modifiers) {
    let force = modifiers.command;
    // Otherwise a unit that was sent somewhere would walk back to what it last guarded.
    if let Order::Move(x, y) | Order::AttackMove(x, y) = order {
        let guards = |&id: &UnitId| screen.session.game().unit(id).is_some_and(|view| view.unit.route.len() == 1);
        let guards: Vec<UnitId> = units.iter().copied().filter(|id| guards(id) && !modifiers.shift).collect();
        if !guards.is_empty() {
            screen.session.history.submit(Command::Route { units: guards, route: vec![Cell::new(x, y)] });
        }
    }
    submit(
        screen,
        if modifiers.shift { Command::Queue { units, order, force } } else { Command::Order { units, order, force } },
    );
}

/// For the selected building, or with none for all of the player's that train.
fn rally(screen: &mut Screen, at: Cell) {
    let (game, selected) = (screen.session.game(), screen.selection.building);
    let mut buildings: Vec<_> = own_trainers(game).map(|(id, _)| id).collect();
    if selected.is_some_and(|id| buildings.contains(&id)) {
        buildings = Vec::from_iter(selected);
    }
    buildings.into_iter().for_each(|building| submit(screen, Command::Rally { building, at }));
}

/// One point alone makes a route between it and where the units are.
fn extend_route(screen: &mut Screen, units: Vec<UnitId>, at: Cell) {
    screen.interface.route.push(at);
    let mut route = screen.interface.route.clone();
    let first = units.first().and_then(|&id| screen.session.game().unit(id));
    route.extend(first.filter(|_| route.len() == 1).map(|view| Cell::of(view.body.at)));
    submit(screen, Command::Route { units, route });
}

/// The top left cell of a building that is centred on `position`.
pub fn site_corner(game: &Game, kind: BuildingKindId, position: Vec2) -> Cell {
    Cell::of(position - (f32::from(game.level().rules.building(kind).size) - 1.0) / 2.0)
}

/// The living unit, standing building or full deposit that the player sees at `position`. `slack` is in cells.
pub fn thing_at(screen: &Screen, position: Vec2, slack: f32) -> Option<Thing> {
    let game = screen.session.game();
    let near = game.units().filter(|view| {
        view.is_alive()
            && view.body.at.distance(position) <= view.kind.radius + slack
            && screen.is_known(Thing::Unit(view.unit.id))
    });
    let unit = near.min_by_key(|view| view.body.at.distance(position).to_bits()).map(|view| Thing::Unit(view.unit.id));
    unit.or_else(|| fixture_at(screen, position))
}

fn fixture_at(screen: &Screen, position: Vec2) -> Option<Thing> {
    let game = screen.session.game();
    let buildings = game
        .buildings()
        .iter()
        .filter(|(_, building)| building.stands() && building.footprint.distance(position) == 0.0);
    let deposits = game
        .deposits()
        .iter()
        .filter(|(_, deposit)| deposit.amount > 0 && deposit.footprint().distance(position) < 0.1);
    buildings
        .map(|(id, _)| Thing::Building(id))
        .chain(deposits.map(|(id, _)| Thing::Deposit(id)))
        .find(|&thing| screen.is_known(thing))
}

/// What a right click means: attack, harvest, build, set a rally point, or move. False if nothing.
pub fn right_click(screen: &mut Screen, position: Vec2, modifiers: Modifiers) -> bool {
    let game = screen.session.game();
    let (level, units) = (game.level(), screen.selection.commanded(game));
    if units.is_empty() {
        let own = screen
            .selection
            .building
            .and_then(|id| game.buildings().get(id))
            .is_some_and(|building| building.team == TeamId::PLAYER);
        if own {
            Tool::Rally.use_at(screen, position, modifiers);
        }
        return own;
    }
    let is_enemy = |team| level.are_enemies(team, TeamId::PLAYER);
    let enemy = thing_at(screen, position, 0.3)
        .filter(|thing| thing.unit().and_then(|id| game.unit(id)).is_some_and(|view| is_enemy(view.unit.team)));
    let is_worker = |&id: &UnitId| game.unit(id).is_some_and(|view| view.kind.threat == 0.0);
    let order = match enemy.or_else(|| fixture_at(screen, position)).map(|thing| (thing, Cell::of(position))) {
        Some((thing @ Thing::Unit(_), _)) => Order::Attack(thing),
        Some((thing @ Thing::Building(id), _)) if is_enemy(game.buildings()[id].team) => Order::Attack(thing),
        Some((Thing::Building(id), at)) if needs_work(game, id) && units.iter().all(is_worker) => {
            Order::Build(at.x, at.y)
        }
        Some((Thing::Deposit(id), _)) => Order::Harvest(game.deposits()[id].at.x, game.deposits()[id].at.y),
        _ => {
            Tool::Move.use_at(screen, position, modifiers);
            return true;
        }
    };
    give(screen, units, order, modifiers);
    true
}

fn needs_work(game: &Game, id: ironwill_sim::BuildingId) -> bool {
    let building = &game.buildings()[id];
    building.team == TeamId::PLAYER && (!building.is_built() || building.health < 1.0)
}
