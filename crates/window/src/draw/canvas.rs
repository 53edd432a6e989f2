//! Shapes as coloured triangles, in cells. Later ones are drawn over earlier ones.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32};

const FORESHORTENED: Vec2 = Vec2::new(1.0, 0.6);

#[derive(Resource)]
pub struct Canvas {
    positions: Vec<[f32; 3]>,
    colours: Vec<[f32; 4]>,
    indices: Vec<u32>,
    /// Points on screen for each cell, which decides how many sides a circle needs.
    zoom: f32,
}

impl Canvas {
    pub(super) fn new(zoom: f32) -> Self {
        Self {
            positions: Vec::new(),
            colours: Vec::new(),
            indices: Vec::new(),
            zoom,
        }
    }

    /// The length in cells of `points` on screen.
    pub fn points(&self, points: f32) -> f32 {
        points / self.zoom
    }

    /// Whether small details would be too small to see.
    pub fn is_distant(&self) -> bool {
        self.zoom < 9.0
    }

    /// Fills a triangle fan. Every corner of the shape must be visible from the first.
    pub fn fan(&mut self, corners: impl IntoIterator<Item = Vec2>, colour: Color32) {
        let first = self.positions.len() as u32;
        self.add_corners(corners, colour);
        self.indices.extend(
            (first + 2..self.positions.len() as u32).flat_map(|corner| [first, corner - 1, corner]),
        );
    }

    pub fn rect(&mut self, min: Vec2, max: Vec2, colour: Color32) {
        self.fan(
            [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)],
            colour,
        );
    }

    /// A rectangle whose corners have these colours, clockwise from the top left.
    pub(crate) fn shaded_rect(&mut self, min: Vec2, max: Vec2, colours: [Color32; 4]) {
        self.rect(min, max, colours[0]);
        let corners = self.colours.last_chunk_mut::<4>().into_iter().flatten();
        corners
            .zip(colours)
            .for_each(|(own, colour)| *own = linear(colour).to_f32_array());
    }

    /// Marching squares: fills the part of a square in which a field is above `threshold`. `values`
    /// are the field's values at the corners, clockwise from the top left.
    pub fn fill_contour(
        &mut self,
        min: Vec2,
        side: f32,
        values: [f32; 4],
        threshold: f32,
        colour: Color32,
    ) {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| min + corner * side);
        if values.iter().any(|&value| value > threshold) {
            self.fan(
                (0..4)
                    .flat_map(|edge| contour_points(&corners, &values, threshold, edge))
                    .flatten(),
                colour,
            );
        }
    }

    /// A line that ends in an arrowhead.
    pub fn arrow(&mut self, points: &[Vec2], width: f32, colour: Color32) {
        let [.., before, tip] = *points else { return };
        let back = (before - tip).normalize_or_zero() * width * 3.0;
        for (index, pair) in points.windows(2).enumerate() {
            self.line(
                pair[0],
                if index + 2 == points.len() {
                    tip + back
                } else {
                    pair[1]
                },
                width,
                colour,
            );
        }
        self.fan(
            [
                tip,
                tip + back + back.perp() * 0.6,
                tip + back - back.perp() * 0.6,
            ],
            colour,
        );
    }

    /// The same triangles for egui, with the cell `(0, 0)` at `origin`.
    pub(super) fn into_egui(self, origin: egui::Pos2) -> egui::Mesh {
        let vertex = |(&[x, y, _], &[red, green, blue, alpha]): (&[f32; 3], &[f32; 4])| {
            egui::epaint::Vertex {
                pos: origin + egui::vec2(x, -y) * self.zoom,
                uv: egui::epaint::WHITE_UV,
                color: egui::Rgba::from_rgba_unmultiplied(red, green, blue, alpha).into(),
            }
        };
        let vertices = self
            .positions
            .iter()
            .zip(&self.colours)
            .map(vertex)
            .collect();
        egui::Mesh {
            indices: self.indices,
            vertices,
            ..default()
        }
    }

    /// A rectangle whose corners, clockwise from the top left, are rounded by `radii`.
    pub fn rounded(&mut self, min: Vec2, max: Vec2, radii: [f32; 4], colour: Color32) {
        let corners = [
            (min, Vec2::ONE),
            (Vec2::new(max.x, min.y), Vec2::new(-1.0, 1.0)),
            (max, Vec2::NEG_ONE),
            (Vec2::new(min.x, max.y), Vec2::new(1.0, -1.0)),
        ];
        let outline = corners.into_iter().zip(radii).enumerate().flat_map(
            |(quarter, ((corner, inward), radius))| {
                let steps = if radius > 0.0 { 0..5 } else { 0..1 };
                steps.map(move |step| {
                    corner
                        + (inward
                            + Vec2::from_angle(
                                (quarter as f32 + 2.0 + step as f32 / 4.0) * TAU / 4.0,
                            ))
                            * radius
                })
            },
        );
        self.fan(outline, colour);
    }

    pub fn disc(&mut self, centre: Vec2, radius: f32, colour: Color32) {
        self.oval(centre, Vec2::splat(radius), colour);
    }

    pub fn oval(&mut self, centre: Vec2, radii: Vec2, colour: Color32) {
        self.fan(
            polygon(self.sides(radii.max_element()), 0.0).map(|corner| centre + corner * radii),
            colour,
        );
    }

    pub fn ring(&mut self, centre: Vec2, radius: f32, width: f32, colour: Color32) {
        self.polygon_outline(centre, self.sides(radius), 0.0, radius, width, colour);
    }

    /// The outline of a regular polygon. `rotation` is the angle of its first corner, in whole
    /// turns.
    pub fn polygon_outline(
        &mut self,
        centre: Vec2,
        sides: usize,
        rotation: f32,
        radius: f32,
        width: f32,
        colour: Color32,
    ) {
        self.outline(centre, polygon(sides, rotation), radius, width, colour);
    }

    /// A filled regular polygon, foreshortened as if it lay on the ground.
    pub fn ground_polygon(
        &mut self,
        centre: Vec2,
        sides: usize,
        rotation: f32,
        radius: f32,
        colour: Color32,
    ) {
        self.fan(
            polygon(sides, rotation).map(|corner| centre + corner * FORESHORTENED * radius),
            colour,
        );
    }

    /// The outline of a regular polygon, foreshortened as if it lay on the ground.
    pub fn ground_polygon_outline(
        &mut self,
        centre: Vec2,
        sides: usize,
        rotation: f32,
        radius: f32,
        width: f32,
        colour: Color32,
    ) {
        self.outline(
            centre,
            polygon(sides, rotation).map(|corner| corner * FORESHORTENED),
            radius,
            width,
            colour,
        );
    }

    fn outline(
        &mut self,
        centre: Vec2,
        shape: impl Iterator<Item = Vec2>,
        radius: f32,
        width: f32,
        colour: Color32,
    ) {
        let inner = radius - width / 2.0;
        let outer = radius + width / 2.0;
        let first = self.positions.len() as u32;
        self.add_corners(
            shape.flat_map(|corner| [centre + corner * inner, centre + corner * outer]),
            colour,
        );
        let corners = self.positions.len() as u32 - first;
        for side in (0..corners).step_by(2) {
            self.indices
                .extend([0, 1, 3, 0, 3, 2].map(|corner| first + (side + corner) % corners));
        }
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, colour: Color32) {
        let side = (to - from).normalize_or_zero().perp() * width / 2.0;
        self.fan([from + side, to + side, to - side, from - side], colour);
    }

    /// The dashes are counted from `to`, so that they stay put while a unit walks up the line.
    pub fn dashes(&mut self, from: Vec2, to: Vec2, width: f32, colour: Color32) {
        let (back, length) = (from - to).normalize_and_length();
        let period = self.points(9.0);
        for start in
            (0..(length / period).min(400.0).ceil() as u32).map(|dash| dash as f32 * period)
        {
            self.line(
                to + back * start,
                to + back * (start + period * 0.55).min(length),
                width,
                colour,
            );
        }
    }

    /// A bar that is filled from the left to `fraction`.
    pub fn bar(&mut self, centre: Vec2, width: f32, fraction: f32, colour: Color32) {
        let half = Vec2::new(width / 2.0, self.points(1.3).max(0.045));
        self.rect(
            centre - half - self.points(1.0),
            centre + half + self.points(1.0),
            Color32::from_black_alpha(220),
        );
        self.rect(
            centre - half,
            centre + half - Vec2::X * width * (1.0 - fraction.clamp(0.0, 1.0)),
            colour,
        );
    }

    pub(super) fn into_mesh(mut self) -> Mesh {
        // The renderer does not take a mesh with nothing in it.
        self.fan([Vec2::ZERO; 3], Color32::TRANSPARENT);
        Mesh::new(
            PrimitiveTopology::TriangleList,
            RenderAssetUsages::RENDER_WORLD,
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colours)
        .with_inserted_indices(Indices::U32(self.indices))
    }

    fn add_corners(&mut self, corners: impl IntoIterator<Item = Vec2>, colour: Color32) {
        // The map's y runs down and Bevy's runs up.
        self.positions
            .extend(corners.into_iter().map(|corner| [corner.x, -corner.y, 0.0]));
        self.colours
            .resize(self.positions.len(), linear(colour).to_f32_array());
    }

    fn sides(&self, radius: f32) -> usize {
        ((radius * self.zoom).sqrt() * 5.0).clamp(6.0, 64.0) as usize
    }
}

/// The points that one edge of a square adds to a contour: its first corner if that is above the
/// threshold, and the point where the edge crosses the threshold.
fn contour_points(
    corners: &[Vec2; 4],
    values: &[f32; 4],
    threshold: f32,
    edge: usize,
) -> [Option<Vec2>; 2] {
    let next = (edge + 1) % 4;
    let fraction = (threshold - values[edge]) / (values[next] - values[edge]);
    let is_crossed = (values[edge] > threshold) != (values[next] > threshold);
    [
        (values[edge] > threshold).then_some(corners[edge]),
        is_crossed.then(|| corners[edge].lerp(corners[next], fraction)),
    ]
}

fn linear(colour: Color32) -> LinearRgba {
    static LEVELS: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|level| Srgba::gamma_function(level as f32 / 255.0)));
    let [red, green, blue, alpha] = colour.to_srgba_unmultiplied();
    LinearRgba::new(
        LEVELS[red as usize],
        LEVELS[green as usize],
        LEVELS[blue as usize],
        f32::from(alpha) / 255.0,
    )
}

pub(super) fn polygon(sides: usize, rotation: f32) -> impl Iterator<Item = Vec2> {
    let step = Vec2::from_angle(TAU / sides as f32);
    std::iter::successors(Some(Vec2::from_angle(rotation * TAU)), move |&corner| {
        Some(step.rotate(corner))
    })
    .take(sides)
}
