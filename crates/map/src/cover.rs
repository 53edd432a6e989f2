//! Cover spots, which shelter from the side that they face, and the cells from which cover can be
//! flanked.

use bevy_math::Vec2;
use serde::{Deserialize, Serialize};

use crate::bit_grid::BitGrid;
use crate::{Cell, Footprint, Ground, Hazard, Map, Terrain, min_by_lazy_cost, set_bits};

/// The cosine of the widest angle off its facing from which a spot still shelters: 60°.
const SHELTER_COSINE: f32 = 0.5;
/// The distance in cells within which a shooter reaches over any cover, and sees through smoke.
pub const POINT_BLANK: f32 = 2.2;
/// Cells by which the walk to a flank may exceed the straight line.
const MAX_FLANK_DETOUR: f32 = 20.0;
/// The assumed range of an enemy in cover, as a multiple of the flanking distance; and the cost of
/// one cell under that fire, in cells of walking.
const FIRE_RANGE_FACTOR: f32 = 1.5;
const EXPOSED_CELL_COST: f32 = 2.5;

/// The direction of each [`Facing`].
const DIRECTIONS: [Vec2; 8] = {
    const HALF: f32 = std::f32::consts::FRAC_1_SQRT_2;
    [
        Vec2::NEG_Y,
        Vec2::new(HALF, -HALF),
        Vec2::X,
        Vec2::new(HALF, HALF),
        Vec2::Y,
        Vec2::new(-HALF, HALF),
        Vec2::NEG_X,
        Vec2::new(-HALF, -HALF),
    ]
};

/// A direction of the compass. North is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Facing {
    North,
    NorthEast,
    East,
    SouthEast,
    South,
    SouthWest,
    West,
    NorthWest,
}

impl Facing {
    const ALL: [Self; 8] = [
        Self::North,
        Self::NorthEast,
        Self::East,
        Self::SouthEast,
        Self::South,
        Self::SouthWest,
        Self::West,
        Self::NorthWest,
    ];

    fn step(self) -> (i32, i32) {
        [
            (0, -1),
            (1, -1),
            (1, 0),
            (1, 1),
            (0, 1),
            (-1, 1),
            (-1, 0),
            (-1, -1),
        ][self as usize]
    }

    /// The direction as a unit vector.
    pub fn direction(self) -> Vec2 {
        DIRECTIONS[self as usize]
    }
}

/// What a spot is good for. Every spot is cover too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Purpose {
    /// Fighting from.
    #[default]
    Cover,
    /// Waiting in, unseen.
    Ambush,
    /// Watching from: whoever stands on it sees further.
    Lookout,
}

/// A cell that shelters one unit from one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Spot {
    /// The spot's cell.
    pub at: Cell,
    /// The side that the spot shelters from.
    pub facing: Facing,
    /// What the spot is good for.
    #[serde(default)]
    pub kind: Purpose,
}

impl Map {
    /// Finds the cover spots. One lies behind all low cover, but behind a wall only at a corner,
    /// where a unit can look out.
    pub(super) fn find_cover(&mut self, placed: &[Spot]) {
        let mut spots = placed.to_vec();
        for at in self
            .terrain
            .cells()
            .filter(|&cell| self.terrain(cell) == Terrain::Ground)
        {
            for facing in Facing::ALL.into_iter().step_by(2) {
                let (dx, dy) = facing.step();
                let ahead = at.offset(dx, dy);
                let looks_out = |side: i32| {
                    [at, ahead].iter().all(|cell| {
                        self.terrain(cell.offset(dy * side, dx * side)) != Terrain::Wall
                    })
                };
                let shelters = match self.terrain(ahead) {
                    Terrain::LowCover => true,
                    Terrain::Wall => looks_out(1) || looks_out(-1),
                    Terrain::Ground | Terrain::Water => false,
                };
                spots.extend(shelters.then_some(Spot {
                    at,
                    facing,
                    kind: Purpose::Cover,
                }));
            }
        }
        for spot in &spots {
            self.shelter.set(
                spot.at,
                self.shelter.get(spot.at).unwrap_or(0) | 1 << spot.facing as u8,
            );
        }
        self.has_spot = BitGrid::of(&self.shelter, |&sides| sides != 0);
        self.has_lookouts = spots.iter().any(|spot| spot.kind == Purpose::Lookout);
        self.spots
            .fill(spots.iter().map(|spot| (spot.at.centre(), *spot)));
    }

    /// The spots within `radius` of `centre`.
    pub fn spots_near(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = Spot> + '_ {
        self.spots.near(centre, radius).map(|(_, spot)| spot)
    }

    pub fn is_lookout(&self, position: Vec2) -> bool {
        self.has_lookouts
            && self.is_spot(position)
            && self
                .spots_near(position, 0.6)
                .any(|spot| spot.kind == Purpose::Lookout)
    }

    /// Whether `position` is on a spot.
    #[inline]
    pub fn is_spot(&self, position: Vec2) -> bool {
        self.has_spot.has(Cell::of(position))
    }

    /// Whether someone at `position` has cover against fire from `shooter`.
    #[inline]
    pub fn has_cover_from(&self, position: Vec2, shooter: Vec2) -> bool {
        self.cover_mask(Cell::of(position))
            .blocks_fire_from(shooter - position)
    }

    #[inline]
    pub fn cover_mask(&self, cell: Cell) -> CoverMask {
        let sides = self.has_spot.has(cell).then(|| self.shelter.get(cell));
        CoverMask(sides.flatten().unwrap_or(0))
    }
}

/// A bit for each [`Facing`] from which a cell is sheltered.
#[derive(Clone, Copy)]
pub struct CoverMask(u8);

impl CoverMask {
    /// Whether it shelters from no side.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
    /// Whether the cover blocks fire from a shooter at `offset`.
    #[inline]
    pub fn blocks_fire_from(self, offset: Vec2) -> bool {
        if self.is_empty() {
            return false;
        }
        let squared = offset.length_squared();
        for facing in set_bits(self.0.into()) {
            let along = DIRECTIONS[facing].dot(offset);
            if along > 0.0 && along * along >= SHELTER_COSINE * SHELTER_COSINE * squared {
                return squared > POINT_BLANK * POINT_BLANK;
            }
        }
        false
    }
}

/// A cell about `distance` to one side of `enemy`, as seen from `front`, from which its cover is no
/// use.
pub fn flank_cell(
    map: &Map,
    ground: &Ground,
    from: Vec2,
    front: Vec2,
    enemy: Vec2,
    distance: f32,
) -> Option<Cell> {
    let toward_front = (front - enemy).try_normalize()?;
    // Cosine and sine of 70°, 90° and 115°, to each side.
    let handedness = ground.tie_break.handedness();
    let rotations = [(0.34, 0.94), (0.0, 1.0), (-0.42, 0.91)]
        .into_iter()
        .flat_map(|(x, y)| [Vec2::new(x, y * handedness), Vec2::new(x, -y * handedness)]);
    let cells = rotations.flat_map(|rotation| {
        [1.0, 0.75, 1.2]
            .map(|scale| Cell::of(enemy + rotation.rotate(toward_front) * distance * scale))
    });
    let useful = cells.filter(|&cell| {
        ground.connects(Cell::of(from), cell)
            && map.has_line_of_sight(cell.centre(), enemy)
            && !map.has_cover_from(enemy, cell.centre())
    });
    let candidates = useful.map(|cell| (flank_cost(map, front, enemy, cell), cell));
    // A cell that takes a long detour to reach does not count as a flank.
    let fire = Some(Hazard {
        at: enemy,
        radius: distance * FIRE_RANGE_FACTOR,
    })
    .filter(|_| map.has_cover_from(enemy, front));
    let detour = |cell: &Cell| {
        let detour = ground
            .detour(map, from, Footprint::point(cell.centre()))
            .filter(|&detour| detour < MAX_FLANK_DETOUR)?;
        Some(
            detour
                + fire.map_or(0.0, |fire| {
                    fire.exposure(front, cell.centre(), map) * EXPOSED_CELL_COST
                }),
        )
    };
    min_by_lazy_cost(candidates, detour).map(|(_, cell)| cell)
}

/// The straight distance from `front` to `cell`, with penalties if the cell has no cover or `enemy`
/// can see the way.
fn flank_cost(map: &Map, front: Vec2, enemy: Vec2, cell: Cell) -> f32 {
    let screened = !map.has_line_of_sight(
        enemy,
        front.lerp(cell.centre(), 0.5) + (cell.centre() - enemy) * 0.5,
    );
    let is_exposed = !map.has_cover_from(cell.centre(), enemy);
    cell.centre().distance(front) + f32::from(is_exposed) * 2.0 + f32::from(!screened) * 3.0
}
