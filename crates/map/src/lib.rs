//! The map: terrain, lines of sight, cover and pathfinding.

// What is public only for the crates above this one needs no comment where its name says it all.
#![allow(missing_docs)]

mod bit_grid;
mod bits;
mod cell;
mod cone;
mod cover;
mod escape_routes;
mod flood_fill;
mod full_boxes;
mod grid;
mod ground;
mod hazard;
mod hazard_search;
mod jump_point_search;
mod matching;
mod nearest;
mod path;
mod path_length;
mod pursuers;
mod ray;
mod rooms;
mod search_cache;
mod spatial_hash;
mod steps;
mod tie_break;
mod view;

use std::sync::OnceLock;

pub use bevy_math::Vec2;

pub use self::bits::set_bits;
pub use self::cell::{Cell, Footprint};
pub use self::cone::Cone;
pub use self::cover::{Facing, POINT_BLANK, Purpose, Spot, flank_cell};
pub use self::escape_routes::EscapeRoutes;
pub use self::grid::Grid;
pub use self::ground::{Ground, Region};
pub use self::hazard::{Hazard, Hazards};
pub use self::matching::{assign_places, median_position, min_cost_assignment};
pub use self::nearest::NearestFirst;
pub use self::path::{PathRequest, path_segments};
pub use self::path_length::min_by_lazy_cost;
pub use self::pursuers::Pursuers;
pub use self::rooms::MAX_ROOM_CELLS;
pub use self::spatial_hash::SpatialHash;
pub use self::tie_break::TieBreak;
pub use self::view::View;
use crate::bit_grid::BitGrid;
use crate::full_boxes::FullBoxes;
use crate::search_cache::CacheKey;

/// The most cells along one side of a map.
pub const MAX_MAP_SIDE: usize = 2048;

/// What a cell is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terrain {
    /// Open ground.
    Ground,
    /// Blocks walking and sight.
    Wall,
    /// Blocks walking.
    Water,
    /// Blocks walking, and shelters whoever is behind it.
    LowCover,
}

impl Terrain {
    /// Every terrain, each with its name.
    pub const ALL: &[(Self, &str)] = &[
        (Self::Ground, "ground"),
        (Self::Wall, "wall"),
        (Self::Water, "water"),
        (Self::LowCover, "low cover"),
    ];

    pub fn of(letter: char) -> Option<Self> {
        Self::ALL
            .iter()
            .map(|&(terrain, _)| terrain)
            .find(|terrain| terrain.letter() == letter)
    }

    /// The character that stands for this terrain in a level's rows.
    pub fn letter(self) -> char {
        ['.', '#', '~', '='][self as usize]
    }
}

/// The part of the world that never changes.
#[derive(Clone, Debug)]
pub struct Map {
    terrain: Grid<Terrain>,
    /// For each cell, a bit for each [`Facing`] from which it is sheltered.
    shelter: Grid<u8>,
    spots: SpatialHash<Spot>,
    /// The cells that are no wall, and those that have a spot. Bits stay in the processor's cache
    /// when a byte for each cell would not.
    see_through: BitGrid,
    has_spot: BitGrid,
    /// Most maps have none, which spares each unit in cover a search of the spots.
    has_lookouts: bool,
    clear_boxes: FullBoxes,
    key: CacheKey,
    outdoors: Grid<bool>,
    bare_ground: OnceLock<Ground>,
}

impl Map {
    pub fn new(terrain: Grid<Terrain>, placed: &[Spot]) -> Self {
        let size = Vec2::new(terrain.width as f32, terrain.height as f32);
        let see_through = BitGrid::of(&terrain, |&terrain| terrain != Terrain::Wall);
        let mut map = Self {
            clear_boxes: FullBoxes::of(&see_through, terrain.width, terrain.height),
            see_through,
            key: CacheKey::new(),
            has_spot: BitGrid::new(terrain.width, terrain.height),
            has_lookouts: false,
            bare_ground: OnceLock::new(),
            outdoors: terrain.map(|_| false),
            shelter: terrain.map(|_| 0),
            terrain,
            spots: SpatialHash::new(size, 8.0),
        };
        // The placeholder for a broken map is huge and empty, and must not delay the error message.
        if !placed.is_empty() || map.open_cells() < map.terrain.values.len() {
            map.find_outdoors();
            map.find_cover(placed);
        }
        map
    }

    /// Cells from left to right.
    pub fn width(&self) -> i32 {
        self.terrain.width
    }

    /// Cells from top to bottom.
    pub fn height(&self) -> i32 {
        self.terrain.height
    }

    /// The width and height in cells.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width() as f32, self.height() as f32)
    }

    /// Whether `cell` is on the map.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.terrain.index(cell).is_some()
    }

    /// The cell on the map that is nearest to `cell`.
    pub fn clamp(&self, cell: Cell) -> Cell {
        Cell::new(
            cell.x.clamp(0, self.width() - 1),
            cell.y.clamp(0, self.height() - 1),
        )
    }

    /// What `cell` is made of. Outside the map is wall.
    #[inline]
    pub fn terrain(&self, cell: Cell) -> Terrain {
        self.terrain.get(cell).unwrap_or(Terrain::Wall)
    }

    /// Whether no wall stands between two positions.
    pub fn has_line_of_sight(&self, from: Vec2, to: Vec2) -> bool {
        self.clear_boxes.is_full(Cell::around(from, to, 0.0))
            || self.see_through.line_is_clear(from, to)
    }

    /// Where units could walk if there were no buildings or deposits.
    pub fn bare_ground(&self) -> &Ground {
        self.bare_ground
            .get_or_init(|| Ground::new(self, [], TieBreak::default()))
    }

    pub fn open_cells(&self) -> usize {
        self.terrain
            .values
            .iter()
            .filter(|&&terrain| terrain == Terrain::Ground)
            .count()
    }

    /// Whether `other` has the same terrain in every cell.
    pub fn same_terrain(&self, other: &Self) -> bool {
        self.terrain == other.terrain
    }
}
