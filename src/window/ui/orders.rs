//! From clicks on the map to commands.

use bevy_egui::egui::Key;
use ironwill_sim::{BuildingId, BuildingKindId, Cell, Command, Game, Order, TeamId, Thing, Vec2};

use crate::window::Screen;

/// Something that the player can do at a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Move,
    AttackMove,
    FireAt,
    TakeCover,
    Flank,
    Guard,
    Hold,
    Release,
    Rally(BuildingId),
    Place(BuildingKindId),
}

pub const ORDER_KEYS: [(Tool, Key, &str); 6] = [
    (Tool::AttackMove, Key::A, "Click a place: go there, fighting whatever is met"),
    (Tool::TakeCover, Key::C, "Click a place: fire from the nearest free cover, and stay in it"),
    (Tool::Guard, Key::G, "Click a place: guard it, and go back to it after each fight"),
    (Tool::FireAt, Key::F, "Click a place: get in range and keep firing at it"),
    (Tool::Hold, Key::H, "Fire, and do not move"),
    (Tool::Release, Key::R, "Drop the order, and think for yourself"),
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
            Self::Hold => "Hold",
            Self::Release => "Release",
            Self::Rally(_) => "Rally",
            Self::Place(_) => "Place",
        }
    }

    /// Uses it at once if it needs no place, and otherwise waits for a click.
    pub fn pick_up(self, screen: &mut Screen, force: bool) {
        screen.interface.tool = Some(self).filter(|tool| !matches!(tool, Self::Hold | Self::Release));
        if screen.interface.tool.is_none() {
            self.use_at(screen, Vec2::ZERO, force);
        }
    }

    pub fn use_at(self, screen: &mut Screen, position: Vec2, force: bool) {
        let game = screen.session.game();
        let (units, at) = (screen.selection.commanded(game), game.level().map.clamp(Cell::of(position)));
        let order = match self {
            Self::Rally(building) => return screen.session.submit_now(Command::Rally { building, at }),
            Self::Place(kind) => {
                return screen.session.submit_now(Command::Place {
                    team: TeamId::PLAYER,
                    kind,
                    at: site_corner(game, kind, position),
                });
            }
            Self::Guard => return screen.session.submit_now(Command::Route { units, route: vec![at] }),
            Self::Move => Order::Move(at.x, at.y),
            Self::AttackMove => Order::AttackMove(at.x, at.y),
            Self::FireAt => Order::FireAt(at.x, at.y),
            Self::TakeCover => Order::TakeCover(at.x, at.y),
            Self::Flank => Order::Flank(at.x, at.y),
            Self::Hold => Order::Hold,
            Self::Release => Order::Release,
        };
        screen.session.submit_now(Command::Order { units, order, force });
    }
}

/// The top left cell of a building that is centred on `position`.
pub fn site_corner(game: &Game, kind: BuildingKindId, position: Vec2) -> Cell {
    Cell::of(position - (f32::from(game.level().rules.building(kind).size) - 1.0) / 2.0)
}

/// The living unit, standing building or full deposit at `position`. `slack` is in cells.
pub fn thing_at(game: &Game, position: Vec2, slack: f32) -> Option<Thing> {
    let near =
        game.units().filter(|view| view.is_alive() && view.body.at.distance(position) <= view.kind.radius + slack);
    let unit = near.min_by_key(|view| view.body.at.distance(position).to_bits()).map(|view| Thing::Unit(view.unit.id));
    let building = || {
        game.buildings().iter().find(|(_, building)| building.stands() && building.footprint.distance(position) == 0.0)
    };
    let deposit = || {
        game.deposits().iter().find(|(_, deposit)| deposit.amount > 0 && deposit.footprint().distance(position) < 0.2)
    };
    unit.or_else(|| building().map(|(id, _)| Thing::Building(id)))
        .or_else(|| deposit().map(|(id, _)| Thing::Deposit(id)))
}

/// What a right click means: attack an enemy, harvest a deposit, set a rally point, or move. False if nothing.
pub fn right_click(screen: &mut Screen, position: Vec2, force: bool) -> bool {
    let game = screen.session.game();
    let units = screen.selection.commanded(game);
    if units.is_empty() {
        let own = screen
            .selection
            .building
            .filter(|&id| game.buildings().get(id).is_some_and(|building| building.team == TeamId::PLAYER));
        return own.inspect(|&building| Tool::Rally(building).use_at(screen, position, force)).is_some();
    }
    let deposit = game
        .deposits()
        .iter()
        .find(|(_, deposit)| deposit.amount > 0 && deposit.at == Cell::of(position))
        .map(|(id, _)| Thing::Deposit(id));
    let order = match deposit.or_else(|| thing_at(game, position, 0.3)) {
        Some(Thing::Unit(id)) if game.unit(id).is_some_and(|view| view.unit.team != TeamId::PLAYER) => {
            Order::Attack(Thing::Unit(id))
        }
        Some(Thing::Building(id)) if game.buildings()[id].team != TeamId::PLAYER => Order::Attack(Thing::Building(id)),
        Some(Thing::Deposit(id)) => Order::Harvest(game.deposits()[id].at.x, game.deposits()[id].at.y),
        _ => {
            Tool::Move.use_at(screen, position, force);
            return true;
        }
    };
    screen.session.submit_now(Command::Order { units, order, force });
    true
}
