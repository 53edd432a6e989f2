//! The cone in which a unit sees.

use bevy_math::{BVec4A, Vec2, Vec4};

/// The square of the distance within which a unit senses what is behind it too.
const ALL_ROUND_SQUARED: f32 = 0.3;

/// Where four points are, as seen from one place.
#[derive(Clone, Copy)]
pub struct Offsets {
    x: Vec4,
    y: Vec4,
    squared: Vec4,
}

impl Offsets {
    /// Each lane is worked out as a single point would be, so every processor gives the same bits.
    #[inline]
    pub(crate) fn of(xs: Vec4, ys: Vec4, from: Vec2) -> Self {
        let (x, y) = (xs - from.x, ys - from.y);
        Self {
            x,
            y,
            squared: x * x + y * y,
        }
    }

    #[inline]
    pub(crate) fn are_within(self, radius: f32) -> BVec4A {
        self.squared.cmple(Vec4::splat(radius * radius))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Cone {
    pub apex: Vec2,
    /// A vector of length 1.
    pub facing: Vec2,
    /// The cosine of half its angle.
    pub cosine: f32,
    pub range: f32,
}

impl Cone {
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        let offsets = Offsets::of(Vec4::splat(point.x), Vec4::splat(point.y), self.apex);
        offsets.are_within(self.range).any() && self.faces(offsets).any()
    }

    /// Which of four points lie within its angle.
    #[inline]
    pub(crate) fn faces(self, Offsets { x, y, squared }: Offsets) -> BVec4A {
        let distance = Vec4::from_array(squared.to_array().map(f32::sqrt));
        let ahead = x * self.facing.x + y * self.facing.y;
        squared.cmplt(Vec4::splat(ALL_ROUND_SQUARED)) | ahead.cmpge(distance * self.cosine)
    }
}
