//! Colours, and egui's style.

use bevy_egui::egui::{self, Color32, CornerRadius, FontId, Stroke, TextStyle, vec2};
use ironwill_egui::Look;
use ironwill_egui::parts::number;
use ironwill_engine::{BeliefsView, VariableValue};
use ironwill_level::Level;
use ironwill_mind::Id;
use ironwill_rules::{ResourceId, TeamId};

pub const BACKDROP: Color32 = Color32::from_rgb(14, 17, 22);
pub const PANEL: Color32 = Color32::from_rgb(24, 28, 36);
pub const WELL: Color32 = Color32::from_rgb(15, 18, 24);
pub const RAISED: Color32 = Color32::from_rgb(44, 51, 64);
/// Dark enough for faint text to be read on it.
pub const SELECTED: Color32 = Color32::from_rgb(34, 62, 104);
pub const TEXT: Color32 = Color32::from_rgb(232, 235, 240);
pub const FAINT: Color32 = Color32::from_rgb(166, 175, 190);
pub const ACCENT: Color32 = Color32::from_rgb(245, 197, 66);
pub const GOOD: Color32 = Color32::from_rgb(120, 214, 140);
pub const BAD: Color32 = Color32::from_rgb(255, 120, 100);
/// The colour of anything that comes from a squad.
pub const SQUAD: Color32 = Color32::from_rgb(196, 150, 255);
pub const INK: Color32 = Color32::from_rgb(18, 22, 28);

pub const SANDBAG: Color32 = Color32::from_rgb(200, 176, 126);

/// From Okabe and Ito's palette, so that colour-blind players can tell the teams apart.
const TEAMS: [(&str, Color32); 6] = [
    ("blue", Color32::from_rgb(72, 160, 245)),
    ("red", Color32::from_rgb(238, 96, 44)),
    ("yellow", Color32::from_rgb(240, 228, 66)),
    ("pink", Color32::from_rgb(214, 131, 187)),
    ("green", Color32::from_rgb(0, 188, 140)),
    ("white", Color32::from_rgb(235, 235, 235)),
];

/// The names that give a team a colour of its own.
pub fn team_names() -> impl Iterator<Item = &'static str> {
    TEAMS.iter().map(|team| team.0)
}

/// A team that is named after a colour gets that colour. The others take the remaining colours in
/// order.
pub fn team(level: &Level, id: TeamId) -> Color32 {
    if Some(id) == level.nobody() {
        return FAINT;
    }
    colour_by_name(level, id).unwrap_or_else(|| {
        let earlier = level.team_names.iter().take(id.index());
        let position = earlier
            .filter(|(other, _)| colour_by_name(level, *other).is_none())
            .count();
        let remaining = TEAMS.iter().filter(|(name, _)| {
            level
                .team_names
                .iter()
                .all(|(_, team)| !team.eq_ignore_ascii_case(name))
        });
        remaining
            .cycle()
            .nth(position)
            .map_or(FAINT, |entry| entry.1)
    })
}

fn colour_by_name(level: &Level, team: TeamId) -> Option<Color32> {
    TEAMS
        .iter()
        .find(|(name, _)| level.team_names[team].eq_ignore_ascii_case(name))
        .map(|entry| entry.1)
}

pub fn resource(level: &Level, id: ResourceId) -> Color32 {
    rgb(level.rules.colour(id))
}

/// Converts a colour from a rule file.
pub fn rgb((red, green, blue): (u8, u8, u8)) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn variable(value: &VariableValue) -> Color32 {
    value.variable.colour.map_or_else(|| goal(value.name), rgb)
}

/// The colour of a goal, the same in every panel and level.
pub fn goal(name: &str) -> Color32 {
    let hue = match name {
        "idle" | "rest" => return Color32::from_rgb(128, 136, 150),
        "obey" => return Color32::from_rgb(235, 235, 235),
        "attack" => 8,
        "charge" | "grenade" | "flush" => 24,
        "harvest" => 46,
        "build" | "repair" | "suppress" => 66,
        "heal" => 130,
        "explore" | "investigate" => 165,
        "take_cover" | "hold" => 188,
        "patrol" | "travel" => 212,
        "flank" | "ambush" => 262,
        "flee" | "fall_back" | "dodge" => 320,
        _ => return (Look::default().goal)(name),
    };
    Look::hue(hue)
}

/// Formats a measure's value for the panels.
///
/// The rules read 1000 for the distance to an unknown target, and for the time since an event that
/// has not happened. Caution can shorten a perceived distance by a third.
pub fn format_measure(measure: &str, value: f32) -> String {
    let open_ended = measure.ends_with("distance")
        || measure.ends_with(".age")
        || measure.ends_with("from_post")
        || measure.starts_with("since");
    if open_ended && value >= 1000.0 / 1.5 {
        "none".to_owned()
    } else {
        number(value)
    }
}

pub fn health(fraction: f32) -> Color32 {
    if fraction > 0.6 {
        GOOD
    } else if fraction > 0.3 {
        ACCENT
    } else {
        BAD
    }
}

pub fn darker(colour: Color32, fraction: f32) -> Color32 {
    colour.lerp_to_gamma(Color32::from_rgb(8, 10, 22), fraction)
}

pub fn lighter(colour: Color32, fraction: f32) -> Color32 {
    colour.lerp_to_gamma(Color32::WHITE, fraction)
}

pub(super) fn apply(context: &egui::Context) {
    let mut look = Look::default();
    look.goal = goal;
    look.reading = format_measure;
    look.suggested = SQUAD;
    look.holds = GOOD;
    look.forced_from = BeliefsView::FORCED;
    look.install(context);
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(set_style);
}

fn set_style(style: &mut egui::Style) {
    for (text, size) in [
        (TextStyle::Small, 11.5),
        (TextStyle::Body, 13.5),
        (TextStyle::Button, 13.5),
        (TextStyle::Heading, 19.0),
    ] {
        style.text_styles.insert(text, FontId::proportional(size));
    }
    style.spacing.item_spacing = vec2(6.0, 3.0);
    style.spacing.button_padding = vec2(7.0, 2.0);
    style.spacing.scroll = egui::style::ScrollStyle::solid();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.25;
    style.spacing.tooltip_width = 320.0;
    set_visuals(&mut style.visuals);
}

fn set_visuals(visuals: &mut egui::Visuals) {
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.extreme_bg_color = WELL;
    visuals.weak_text_color = Some(FAINT);
    visuals.warn_fg_color = ACCENT;
    visuals.error_fg_color = BAD;
    visuals.selection.bg_fill = SELECTED;
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    visuals.window_corner_radius = CornerRadius::same(8);
    visuals.slider_trailing_fill = true;
    visuals.widgets.noninteractive.bg_stroke.color = RAISED;
    for (widget, fill) in [
        (&mut visuals.widgets.inactive, RAISED),
        (&mut visuals.widgets.hovered, lighter(RAISED, 0.12)),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.fg_stroke.color = TEXT;
    }
    visuals.widgets.noninteractive.fg_stroke.color = TEXT;
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Uses the contrast ratio of the Web Content Accessibility Guidelines.
    #[test]
    fn faint_text_can_be_read_on_every_background() {
        let luminance = |colour: Color32| {
            let linear = egui::Rgba::from(colour);
            0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
        };
        for background in [PANEL, WELL, RAISED, SELECTED] {
            assert!(
                luminance(FAINT) / luminance(background) >= 4.5,
                "{background:?}"
            );
        }
    }
}
