//! A unit's sprite, seen from the front and above as buildings are. Its build, headgear and tool
//! show its kind.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_rules::Shape;

use super::Canvas;
use crate::look::theme::{self, INK};

const SKIN: Color32 = Color32::from_rgb(240, 200, 160);
const STEEL: Color32 = Color32::from_rgb(206, 214, 226);
const STRAW: Color32 = Color32::from_rgb(232, 202, 122);
const WOOD: Color32 = Color32::from_rgb(134, 92, 54);
const OLIVE: Color32 = Color32::from_rgb(104, 112, 54);
const OUTLINE: f32 = 0.05;

#[derive(Clone, Copy)]
pub(super) enum HeldItem {
    Nothing,
    Tool,
    /// A gun of this length.
    Gun(f32),
}

#[derive(Clone, Copy)]
pub(super) struct UnitSprite {
    pub shape: Shape,
    pub colour: Color32,
    pub held: HeldItem,
    /// The position of the sprite's feet.
    pub foot: Vec2,
    pub size: f32,
    pub facing: Vec2,
    /// From -1 to 1: how far the legs are apart, and how far the tool is swung.
    pub stride: f32,
    pub swing: f32,
    /// These three are from 0 to 1.
    pub crouch: f32,
    pub recoil: f32,
    pub opacity: f32,
    /// From 0 to 1: how white a hit has just made it.
    pub flash: f32,
    /// How far a hit has knocked its head.
    pub knock: Vec2,
    pub grenades: u8,
}

impl UnitSprite {
    pub fn standing(shape: Shape, colour: Color32, held: HeldItem, foot: Vec2) -> Self {
        Self {
            shape,
            colour,
            held,
            foot,
            size: 1.0,
            facing: Vec2::X,
            stride: 0.0,
            swing: 0.0,
            crouch: 0.0,
            recoil: 0.0,
            opacity: 1.0,
            flash: 0.0,
            knock: Vec2::ZERO,
            grenades: 0,
        }
    }

    /// The point that is `ahead` of the feet and `up` from them, and that moves with the body.
    pub fn at(&self, ahead: f32, up: f32) -> Vec2 {
        let hand = if self.facing.x < 0.0 { -1.0 } else { 1.0 };
        let sunk = up.min(0.3) * self.crouch * 0.9 - self.stride.abs() * 0.04 * up.min(1.0);
        let kick = (self.facing * self.recoil * 0.12 - self.knock) * up;
        self.foot
            + (Vec2::new((ahead + self.crouch * up * 0.12) * hand, sunk - up) - kick) * self.size
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        match self.shape {
            Shape::Grazer | Shape::Hunter => return self.beast(canvas),
            Shape::Cannon => return self.cannon(canvas),
            Shape::Wagon => return self.wagon(canvas),
            _ => {}
        }
        let looks_away = self.facing.y < -0.4;
        if looks_away {
            self.weapon(canvas);
        }
        for side in [-1.0, 1.0] {
            let step = side * (0.11 + self.crouch * 0.1) + side * self.stride * 0.18;
            self.stroke(
                canvas,
                self.at(side * 0.1, 0.36),
                self.at(step, (side * self.stride).max(0.0) * 0.08),
                0.14,
                INK,
            );
        }
        self.body(canvas);
        self.grenades(canvas);
        self.outlined_disc(
            canvas,
            0.02,
            0.96,
            0.17,
            if looks_away { WOOD } else { SKIN },
        );
        self.headgear(canvas);
        if !looks_away {
            self.weapon(canvas);
        }
    }

    /// The shadow that it casts on the ground.
    pub fn draw_shadow(&self, canvas: &mut Canvas) {
        let length = (1.0 - 0.3 * self.crouch) * self.size;
        let colour = Color32::from_black_alpha(85).gamma_multiply(self.opacity);
        let outline = [
            (-0.2, 0.0),
            (0.05, -0.14),
            (0.6, -0.02),
            (0.95, 0.2),
            (0.8, 0.33),
            (0.2, 0.18),
        ];
        canvas.fan(
            outline.map(|(x, y)| self.foot + Vec2::new(x, y) * length),
            colour,
        );
    }

    /// One who carries several grenades is a grenadier, with a belt of them, a pack and a dark
    /// helmet.
    fn is_grenadier(&self) -> bool {
        self.grenades > 1
    }

    fn grenades(&self, canvas: &mut Canvas) {
        if self.is_grenadier() {
            self.outlined_polygon(
                canvas,
                &[(-0.62, 0.9), (-0.32, 0.92), (-0.3, 0.36), (-0.6, 0.4)],
                OLIVE,
            );
            self.stroke(canvas, self.at(-0.32, 0.8), self.at(0.26, 0.36), 0.13, INK);
        }
        for (ahead, up) in [(0.18, 0.4), (-0.02, 0.56), (-0.22, 0.72)]
            .into_iter()
            .take(self.grenades.into())
        {
            self.outlined_disc(canvas, ahead, up, 0.065, theme::ACCENT);
        }
    }

    /// Draws the unit lying dead on its side.
    pub fn draw_fallen(&self, canvas: &mut Canvas) {
        let dull = |colour| theme::darker(colour, 0.45);
        canvas.oval(
            self.at(0.0, 0.08),
            Vec2::new(0.62, 0.24) * self.size,
            Color32::from_black_alpha(70),
        );
        if matches!(self.shape, Shape::Cannon | Shape::Wagon) {
            let wreck = [(-0.5, 0.02), (-0.3, 0.36), (0.34, 0.22), (0.42, 0.0)];
            self.outlined_polygon(canvas, &wreck, dull(self.colour));
            return self.outlined_disc(canvas, 0.5, 0.1, 0.16, dull(WOOD));
        }
        for (ahead, up) in [(0.58, 0.02), (0.52, 0.24)] {
            self.stroke(
                canvas,
                self.at(0.15, 0.13),
                self.at(ahead, up),
                0.12,
                dull(WOOD),
            );
        }
        canvas.oval(
            self.at(-0.02, 0.14),
            Vec2::new(0.3, 0.18) * self.size,
            dull(self.colour),
        );
        canvas.disc(self.at(-0.42, 0.16), 0.15 * self.size, dull(SKIN));
    }

    fn body(&self, canvas: &mut Canvas) {
        let shade = theme::darker(self.colour, 0.35);
        match self.shape {
            Shape::Shield => {
                self.outlined_polygon(
                    canvas,
                    &[
                        (-0.38, 0.82),
                        (0.38, 0.82),
                        (0.34, 0.5),
                        (0.2, 0.27),
                        (-0.2, 0.27),
                        (-0.34, 0.5),
                    ],
                    self.colour,
                );
                self.stroke(
                    canvas,
                    self.at(-0.24, 0.38),
                    self.at(0.24, 0.38),
                    0.08,
                    shade,
                );
            }
            Shape::Dart => {
                let wind = self.stride.abs() * 0.2;
                self.outlined_polygon(
                    canvas,
                    &[(0.0, 0.84), (-0.14, 0.36), (-0.62 - wind, 0.36 + wind)],
                    theme::lighter(self.colour, 0.4),
                );
                self.outlined_polygon(
                    canvas,
                    &[(-0.17, 0.8), (0.2, 0.8), (0.13, 0.32), (-0.13, 0.32)],
                    self.colour,
                );
            }
            Shape::Needle => self.outlined_polygon(
                canvas,
                &[(0.0, 1.0), (0.32, 0.14), (-0.36, 0.14)],
                self.colour,
            ),
            Shape::Square => self.outlined_polygon(
                canvas,
                &[(-0.28, 0.78), (0.28, 0.78), (0.28, 0.27), (-0.28, 0.27)],
                self.colour,
            ),
            Shape::Cross => {
                self.outlined_polygon(
                    canvas,
                    &[(-0.26, 0.8), (0.26, 0.8), (0.3, 0.22), (-0.3, 0.22)],
                    theme::TEXT,
                );
                self.stroke(
                    canvas,
                    self.at(-0.2, 0.52),
                    self.at(0.2, 0.52),
                    0.14,
                    self.colour,
                );
                self.stroke(
                    canvas,
                    self.at(0.0, 0.3),
                    self.at(0.0, 0.74),
                    0.14,
                    self.colour,
                );
            }
            _ => self.outlined_disc(canvas, 0.0, 0.54, 0.29, self.colour),
        }
    }

    fn headgear(&self, canvas: &mut Canvas) {
        let dome = [
            (-0.2, 0.99),
            (-0.15, 1.14),
            (0.02, 1.2),
            (0.19, 1.14),
            (0.24, 0.99),
        ];
        match self.shape {
            _ if self.is_grenadier() => self.outlined_polygon(
                canvas,
                &[(-0.3, 0.95), dome[1], (0.02, 1.3), dome[3], (0.34, 0.97)],
                OLIVE,
            ),
            Shape::Shield => self.outlined_polygon(canvas, &dome, STEEL),
            Shape::Square => self.outlined_polygon(
                canvas,
                &[dome[0], dome[1], dome[2], dome[3], (0.33, 0.99)],
                theme::ACCENT,
            ),
            Shape::Dart => self.outlined_polygon(
                canvas,
                &[(0.28, 1.03), (-0.16, 1.02), (-0.3, 1.26)],
                self.colour,
            ),
            Shape::Needle => self.outlined_polygon(
                canvas,
                &[(0.2, 1.02), (-0.22, 0.84), (-0.08, 1.46)],
                theme::darker(self.colour, 0.3),
            ),
            Shape::Cross => self.outlined_polygon(canvas, &dome, self.colour),
            _ => self.outlined_polygon(canvas, &[(-0.38, 1.02), (0.02, 1.26), (0.42, 1.02)], STRAW),
        }
    }

    fn weapon(&self, canvas: &mut Canvas) {
        let hand = self.at(0.1, 0.56);
        match self.held {
            HeldItem::Gun(length) => {
                let aim = self.facing * Vec2::new(1.0, 0.75) * self.size;
                let grip = hand - aim * self.recoil * 0.15;
                self.stroke(canvas, grip - aim * 0.25, grip + aim * length, 0.1, INK);
                self.stroke(
                    canvas,
                    grip - aim * 0.22,
                    grip + aim * length * 0.4,
                    0.11,
                    WOOD,
                );
            }
            HeldItem::Tool => {
                let shaft = Vec2::from_angle(0.75 + self.swing * 0.95);
                let point = |along: f32, across: f32| {
                    let offset = shaft * along + shaft.perp() * across;
                    self.at(0.1 + offset.x, 0.5 + offset.y)
                };
                self.stroke(canvas, point(0.0, 0.0), point(0.62, 0.0), 0.07, WOOD);
                let [half, width] = if self.shape == Shape::Square {
                    [0.13, 0.17]
                } else {
                    [0.22, 0.08]
                };
                self.stroke(canvas, point(0.6, -half), point(0.6, half), width, STEEL);
            }
            HeldItem::Nothing => {}
        }
    }

    fn beast(&self, canvas: &mut Canvas) {
        let grazes = self.shape == Shape::Grazer;
        let back = if grazes { 0.62 } else { 0.48 };
        for (hip, pace) in [(-0.32, 1.0), (-0.22, -1.0), (0.2, -1.0), (0.3, 1.0)] {
            let hoof = self.at(hip + pace * self.stride * 0.18, 0.0);
            self.stroke(
                canvas,
                self.at(hip, back - 0.15),
                hoof,
                0.08,
                theme::darker(self.colour, 0.55),
            );
        }
        if !grazes {
            self.outlined_polygon(
                canvas,
                &[
                    (-0.36, back + 0.06),
                    (-0.8, back - 0.16),
                    (-0.4, back - 0.14),
                ],
                self.colour,
            );
        }
        let flank = [
            (-0.44, 0.04),
            (-0.3, 0.13),
            (0.36, 0.15),
            (0.42, -0.08),
            (0.25, -0.2),
            (-0.36, -0.18),
        ];
        self.outlined_polygon(
            canvas,
            &flank.map(|(ahead, up)| (ahead, back + up)),
            self.colour,
        );
        // A beast lowers its head to feed.
        let head = back + if grazes { 0.4 } else { 0.16 } - self.swing.abs() * 0.5;
        self.stroke(
            canvas,
            self.at(0.3, back),
            self.at(0.48, head),
            0.17,
            self.colour,
        );
        self.outlined_polygon(
            canvas,
            &[
                (0.38, head + 0.12),
                (0.76, head - 0.06),
                (0.42, head - 0.12),
            ],
            self.colour,
        );
        let horns: &[(f32, f32)] = if grazes {
            &[(0.26, 0.42), (0.5, 0.44), (0.62, 0.3)]
        } else {
            &[(0.4, 0.28)]
        };
        for &(ahead, up) in horns {
            let colour = if grazes { STRAW } else { INK };
            self.stroke(
                canvas,
                self.at(0.44, head + 0.08),
                self.at(ahead, head + up),
                0.06,
                colour,
            );
        }
    }

    fn cannon(&self, canvas: &mut Canvas) {
        let back = self.recoil * 0.14;
        let barrel = [(-0.3, 0.5), (0.26, 1.12), (0.54, 0.88), (0.02, 0.24)];
        self.outlined_polygon(
            canvas,
            &barrel.map(|(ahead, up)| (ahead - back, up - back)),
            theme::darker(STEEL, 0.35),
        );
        let carriage = [(-0.66, 0.04), (-0.2, 0.56), (0.3, 0.5), (0.3, 0.2)];
        self.outlined_polygon(canvas, &carriage, self.colour);
        self.wheel(canvas, 0.1, 0.24);
    }

    fn wagon(&self, canvas: &mut Canvas) {
        self.weapon(canvas);
        let hull = [
            (-0.74, 0.72),
            (0.56, 0.72),
            (0.82, 0.48),
            (0.58, 0.16),
            (-0.66, 0.16),
        ];
        self.outlined_polygon(canvas, &hull, self.colour);
        self.stroke(canvas, self.at(-0.74, 0.7), self.at(0.58, 0.7), 0.1, STEEL);
        for ahead in [-0.42, 0.0, 0.42] {
            self.wheel(canvas, ahead, 0.17);
        }
    }

    fn wheel(&self, canvas: &mut Canvas, ahead: f32, radius: f32) {
        self.outlined_disc(canvas, ahead, radius, radius, WOOD);
        let spoke = Vec2::from_angle(self.stride) * radius * 0.8;
        let [from, to] = [spoke, -spoke].map(|end| self.at(ahead + end.x, radius + end.y));
        self.stroke(canvas, from, to, 0.05, INK);
    }

    /// A convex shape with an outline.
    fn outlined_polygon(&self, canvas: &mut Canvas, corners: &[(f32, f32)], colour: Color32) {
        let points = || corners.iter().map(|&(ahead, up)| self.at(ahead, up));
        let middle = points().sum::<Vec2>() / corners.len() as f32;
        canvas.fan(
            points().map(|point| point.move_towards(middle, -1.6 * OUTLINE)),
            INK.gamma_multiply(self.opacity),
        );
        canvas.fan(points(), self.tinted(theme::darker(colour, 0.3)));
        // The lit part is the same shape, drawn in toward the top left.
        let lit = points()
            .min_by(|a, b| (a.x + a.y).total_cmp(&(b.x + b.y)))
            .unwrap_or(middle);
        canvas.fan(
            points().map(|point| point.lerp(lit, 0.25)),
            self.tinted(theme::lighter(colour, 0.06)),
        );
    }

    fn tinted(&self, colour: Color32) -> Color32 {
        theme::lighter(colour, self.flash).gamma_multiply(self.opacity)
    }

    fn outlined_disc(
        &self,
        canvas: &mut Canvas,
        ahead: f32,
        up: f32,
        radius: f32,
        colour: Color32,
    ) {
        canvas.disc(
            self.at(ahead, up),
            radius * self.size + OUTLINE,
            INK.gamma_multiply(self.opacity),
        );
        canvas.disc(
            self.at(ahead, up),
            radius * self.size,
            self.tinted(theme::darker(colour, 0.25)),
        );
        canvas.disc(
            self.at(ahead, up) - 0.16 * radius * self.size,
            0.78 * radius * self.size,
            self.tinted(colour),
        );
    }

    fn stroke(&self, canvas: &mut Canvas, from: Vec2, to: Vec2, width: f32, colour: Color32) {
        canvas.line(
            from,
            to,
            width * self.size,
            colour.gamma_multiply(self.opacity),
        );
    }
}
