//! The tools that the player can use on the map, and which of them is active.

use bevy::prelude::Resource;
use ironwill_map::Cell;
use ironwill_rules::{BuildingKindId, TaskKindId};

use crate::input::Control;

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
    Task(TaskKindId),
}

pub const ORDERS: [(Tool, Control, &str); 7] = [
    (
        Tool::AttackMove,
        Control::AttackMove,
        "Click a place: go there, fighting whatever is met.",
    ),
    (
        Tool::TakeCover,
        Control::TakeCover,
        "Click a place: fire from the nearest free cover, and stay in it.",
    ),
    (
        Tool::Guard,
        Control::Guard,
        "Click a place: go there and guard it. This is no order, so squads form and choose their own tactics.",
    ),
    (
        Tool::Patrol,
        Control::Patrol,
        "Drag a route, or click its points and end with a right click.",
    ),
    (
        Tool::FireAt,
        Control::FireAt,
        "Click a place: get in range and keep firing at it.",
    ),
    (Tool::Hold, Control::Hold, "Fire, and do not move."),
    (
        Tool::Release,
        Control::Release,
        "Drop the order, and think for yourself.",
    ),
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
            Self::Task(_) => "Task",
        }
    }

    pub fn needs_place(self) -> bool {
        !matches!(self, Self::Hold | Self::Release)
    }
}

#[derive(Resource, Default)]
pub struct ActiveTool {
    /// What the next left click on the map does. With `None`, it selects.
    tool: Option<Tool>,
    /// The patrol route that is being drawn.
    route: Vec<Cell>,
}

impl ActiveTool {
    pub fn tool(&self) -> Option<Tool> {
        self.tool
    }

    pub fn is_active(&self, tool: Tool) -> bool {
        self.tool == Some(tool)
    }

    pub fn select(&mut self, tool: Tool) {
        self.tool = Some(tool);
        self.route.clear();
    }

    pub fn clear(&mut self) {
        self.tool = None;
    }

    pub(super) fn route(&self) -> &[Cell] {
        &self.route
    }

    pub(super) fn extend_route(&mut self, point: Cell) {
        self.route.push(point);
    }
}
