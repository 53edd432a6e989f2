//! The colours of each landscape.

use bevy_egui::egui::Color32;
use ironwill_level::Landscape;
use ironwill_map::Terrain;

use super::theme::SANDBAG;

pub struct LandscapePalette {
    /// The ground's shades, from the most to the least common.
    pub ground: [Color32; 3],
    pub shore: Color32,
    /// Shallow, then deep.
    pub water: [Color32; 2],
    /// The colour of a rock's top, then of its face.
    pub rock: [Color32; 2],
    pub plant: Color32,
    pub bloom: Color32,
    pub has_conifers: bool,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const MEADOW: LandscapePalette = LandscapePalette {
    ground: [rgb(0x5f8a4e), rgb(0x6a9453), rgb(0x7d9c58)],
    shore: rgb(0xb9ad7c),
    water: [rgb(0x58a0b4), rgb(0x357a9e)],
    rock: [rgb(0x9a9ca2), rgb(0x565866)],
    plant: rgb(0x46743f),
    bloom: rgb(0xf0e9b8),
    has_conifers: false,
};
const DESERT: LandscapePalette = LandscapePalette {
    ground: [rgb(0xb99a68), rgb(0xc2a472), rgb(0xaf8c5c)],
    shore: rgb(0x86994f),
    water: [rgb(0x5cb2ac), rgb(0x348c9a)],
    rock: [rgb(0xb4714e), rgb(0x6e3f32)],
    plant: rgb(0x7c7f44),
    bloom: rgb(0xe2d2ac),
    has_conifers: false,
};
const SNOW: LandscapePalette = LandscapePalette {
    ground: [rgb(0xb7c6d4), rgb(0xc3d0dc), rgb(0xa8b8c6)],
    shore: rgb(0xe2ecf4),
    water: [rgb(0x79aac8), rgb(0x3c6690)],
    rock: [rgb(0x828c9e), rgb(0x444c60)],
    plant: rgb(0x6b8582),
    bloom: rgb(0xf4f8fc),
    has_conifers: true,
};

impl LandscapePalette {
    pub fn of(landscape: Landscape) -> &'static Self {
        match landscape {
            Landscape::Desert => &DESERT,
            Landscape::Snow => &SNOW,
            _ => &MEADOW,
        }
    }

    /// The flat colour of terrain, for thumbnails and for a view that is zoomed out.
    pub fn colour(&self, terrain: Terrain) -> Color32 {
        match terrain {
            Terrain::Wall => self.rock[0].lerp_to_gamma(self.rock[1], 0.4),
            Terrain::Water => self.water[1],
            Terrain::LowCover => SANDBAG,
            _ => self.ground[0],
        }
    }
}
