//! A small icon over each unit, for its goal.

use bevy_egui::egui::{Align2, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};

use crate::look::theme;

type Strokes = &'static [&'static [(i8, i8)]];

/// The lines of a standard goal's icon, from -4 to 4 each way.
fn strokes(goal: &str) -> Option<Strokes> {
    Some(match goal {
        "attack" => &[
            &[(-3, 3), (4, -4)],
            &[(3, 3), (-4, -4)],
            &[(-4, 1), (-1, 4)],
            &[(4, 1), (1, 4)],
        ],
        "charge" => &[&[(-4, -3), (-1, 0), (-4, 3)], &[(0, -3), (3, 0), (0, 3)]],
        "take_cover" => &[&[(-3, -4), (3, -4), (3, 1), (0, 4), (-3, 1), (-3, -4)]],
        "suppress" => &[&[(-4, -3), (4, -3)], &[(-4, 0), (4, 0)], &[(-4, 3), (4, 3)]],
        "flank" => &[
            &[(-4, 4), (-4, 0), (-2, -2), (4, -2)],
            &[(2, -4), (4, -2), (2, 0)],
        ],
        "grenade" | "grenade_volley" | "lay_smoke" => &[&[
            (0, -2),
            (3, 0),
            (2, 4),
            (-2, 4),
            (-3, 0),
            (0, -2),
            (1, -4),
            (3, -4),
        ]],
        "flee" | "fall_back" | "dodge" | "leave_fire" => {
            &[&[(4, 0), (-4, 0)], &[(-1, -3), (-4, 0), (-1, 3)]]
        }
        "heal" => &[&[(0, -4), (0, 4)], &[(-4, 0), (4, 0)]],
        "harvest" => &[&[(-4, -1), (-2, -3), (2, -3), (4, -1)], &[(0, -3), (0, 4)]],
        "build" | "repair" => &[
            &[(-4, 0), (0, -4), (4, 0)],
            &[(-3, -1), (-3, 4), (3, 4), (3, -1)],
        ],
        "patrol" => &[&[(-3, 4), (-3, -4), (4, -2), (-3, 1)]],
        "explore" | "investigate" | "watch" | "ambush" => &[
            &[(-4, 0), (0, -3), (4, 0), (0, 3), (-4, 0)],
            &[(0, -1), (0, 1)],
        ],
        "keep_loaded" => &[&[(-2, 4), (-2, -2), (0, -4), (2, -2), (2, 4), (-2, 4)]],
        "obey" => &[&[(-4, 0), (-1, 3), (4, -3)]],
        "idle" => &[&[(-3, -3), (3, -3), (-3, 3), (3, 3)]],
        _ => return None,
    })
}

/// Paints the icon with its bottom edge on `foot`, and returns the room that it takes. Any other
/// goal gets its first letter.
pub(super) fn paint(painter: &Painter, foot: Pos2, side: f32, goal: &str) -> Rect {
    let badge = Align2::CENTER_BOTTOM.anchor_size(foot, Vec2::splat(side));
    let colour = theme::lighter(theme::goal(goal), 0.25);
    painter.rect(
        badge,
        side / 3.0,
        theme::INK.gamma_multiply(0.85),
        Stroke::new(1.0, colour.gamma_multiply(0.6)),
        StrokeKind::Inside,
    );
    if let Some(strokes) = strokes(goal) {
        let point = |&(x, y): &(i8, i8)| badge.center() + vec2(x.into(), y.into()) * side / 14.0;
        for line in strokes {
            painter.line(
                line.iter().map(point).collect(),
                Stroke::new(side / 11.0, colour),
            );
        }
    } else {
        let letter = String::from_iter(goal.chars().take(1).flat_map(char::to_uppercase));
        painter.text(
            badge.center(),
            Align2::CENTER_CENTER,
            letter,
            FontId::proportional((side * 0.75).round()),
            colour,
        );
    }
    badge
}
