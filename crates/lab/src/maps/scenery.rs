//! Placing scenery at random: rocks, ponds, sandbags and rooms.

use ironwill_map::{Terrain, Vec2};
use rand::RngExt;
use rand_pcg::Pcg32;

use super::grid::SymmetricGrid;

/// How many positions are tried for one object before it is left out.
const MAX_ATTEMPTS: usize = 40;

pub(super) struct MapBuilder<'a> {
    pub grid: SymmetricGrid,
    pub rng: &'a mut Pcg32,
    /// The centres and radii of the areas that are reserved.
    reserved: Vec<(Vec2, f32)>,
}

impl<'a> MapBuilder<'a> {
    pub fn new(grid: SymmetricGrid, rng: &'a mut Pcg32) -> Self {
        Self {
            grid,
            rng,
            reserved: Vec::new(),
        }
    }

    /// A point within `reach` of the origin on each axis.
    pub fn jitter(&mut self, reach: Vec2) -> Vec2 {
        Vec2::new(
            self.rng.random_range(-1.0..=1.0),
            self.rng.random_range(-1.0..=1.0),
        ) * reach
    }

    pub fn reserve(&mut self, centre: Vec2, radius: f32) {
        self.reserved
            .extend(self.grid.rotated(centre).map(|copy| (copy, radius)));
    }

    /// Finds and reserves space for an object of `radius`, no further from the centre than `reach`.
    pub fn find_space(&mut self, radius: f32, reach: Vec2) -> Option<Vec2> {
        for _ in 0..MAX_ATTEMPTS {
            let centre = self.jitter(reach);
            let own_copies = self.grid.rotated(centre).skip(1).map(|copy| (copy, radius));
            if self
                .reserved
                .iter()
                .copied()
                .chain(own_copies)
                .all(|(other, size)| other.distance(centre) > size + radius)
            {
                self.reserve(centre, radius);
                return Some(centre);
            }
        }
        None
    }

    /// Draws a rounded, uneven patch.
    pub fn blob(&mut self, terrain: Terrain, centre: Vec2, radius: f32) {
        let lobes = [(); 4].map(|()| {
            (
                centre + self.jitter(Vec2::splat(radius * 0.45)),
                radius * self.rng.random_range(0.55..0.8),
            )
        });
        for (lobe, size) in lobes {
            self.grid.disc(terrain, lobe, size);
        }
    }

    pub fn scatter_blobs(&mut self, terrain: Terrain, count: usize, largest: f32, reach: Vec2) {
        for _ in 0..count {
            let radius = largest * self.rng.random_range(0.55..1.0);
            if let Some(centre) = self.find_space(radius + 0.8, reach) {
                self.blob(terrain, centre, radius);
            }
        }
    }

    /// Most sandbags lie across the way between the first team and the centre.
    pub fn scatter_sandbags(&mut self, count: usize, reach: Vec2) {
        for _ in 0..count {
            let length = self.rng.random_range(2..=3) as f32;
            let size = if self.rng.random_bool(0.8) {
                Vec2::new(1.0, length)
            } else {
                Vec2::new(length, 1.0)
            };
            if let Some(centre) = self.find_space(1.8, reach) {
                self.grid
                    .block(Terrain::LowCover, centre - size / 2.0 + 0.5, size);
            }
        }
    }

    /// Scatters pillars and L-shaped walls.
    pub fn scatter_walls(&mut self, count: usize, reach: Vec2) {
        for _ in 0..count {
            let Some(centre) = self.find_space(2.6, reach) else {
                continue;
            };
            let corner = centre - 1.0;
            if self.rng.random_bool(0.4) {
                self.grid.block(Terrain::Wall, corner, Vec2::splat(2.0));
            } else {
                let [x, y] = [(); 2].map(|()| 2.0 * f32::from(self.rng.random::<bool>()));
                self.grid
                    .block(Terrain::Wall, corner + Vec2::Y * y, Vec2::new(3.0, 1.0));
                self.grid
                    .block(Terrain::Wall, corner + Vec2::X * x, Vec2::new(1.0, 3.0));
            }
        }
    }

    /// Draws four walls with `doors` gaps of `width`, each in a different wall. Returns the room's
    /// centre.
    pub fn room(&mut self, doors: usize, width: f32, reach: Vec2) -> Option<Vec2> {
        let size = Vec2::new(
            self.rng.random_range(7..=9) as f32,
            self.rng.random_range(6..=7) as f32,
        );
        let centre = self.find_space(size.max_element() / 2.0 + 1.0, reach)?;
        let corner = (centre - size / 2.0).round();
        self.grid.block(Terrain::Wall, corner, size);
        self.grid.block(Terrain::Ground, corner + 1.0, size - 2.0);
        let first = self.rng.random_range(0..4);
        for side in (first..first + doors).map(|side| side % 4) {
            let (along, across) = if side % 2 == 0 {
                (Vec2::X, Vec2::Y)
            } else {
                (Vec2::Y, Vec2::X)
            };
            let offset = self.rng.random_range(1.0..size.dot(along) - width).floor();
            let wall = if side < 2 {
                0.0
            } else {
                size.dot(across) - 1.0
            };
            self.grid.block(
                Terrain::Ground,
                corner + along * offset + across * wall,
                along * width + across,
            );
        }
        Some(corner + size / 2.0)
    }
}
