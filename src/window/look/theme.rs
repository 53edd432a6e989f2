//! Colours, and the look of egui.

use bevy_egui::egui::{self, Color32, CornerRadius, FontId, Stroke, TextStyle, vec2};
use ironwill_egui::Look;
use ironwill_egui::parts::number;
use ironwill_mind::Id;
use ironwill_sim::{BeliefsView, Level, ResourceId, TeamId, VariableValue};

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
/// Whatever comes from a squad.
pub const SQUAD: Color32 = Color32::from_rgb(196, 150, 255);
pub const INK: Color32 = Color32::from_rgb(18, 22, 28);

pub const SANDBAG: Color32 = Color32::from_rgb(200, 176, 126);

/// After Okabe and Ito, so that they stay apart for colour-blind players.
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

/// A team that is named for a colour has it. The others take the colours that are left.
pub fn team(level: &Level, id: TeamId) -> Color32 {
    if Some(id) == level.nobody() {
        return FAINT;
    }
    let named = |team: TeamId| {
        TEAMS.iter().find(|(name, _)| level.team_names[team].eq_ignore_ascii_case(name)).map(|entry| entry.1)
    };
    named(id).unwrap_or_else(|| {
        let turn = level.team_names.iter().take(id.index()).filter(|(other, _)| named(*other).is_none()).count();
        let left =
            TEAMS.iter().filter(|(name, _)| level.team_names.iter().all(|(_, team)| !team.eq_ignore_ascii_case(name)));
        left.cycle().nth(turn).map_or(FAINT, |entry| entry.1)
    })
}

pub fn resource(level: &Level, id: ResourceId) -> Color32 {
    rgb(level.rules.colour(id))
}

/// A colour as rules give it.
pub fn rgb((red, green, blue): (u8, u8, u8)) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn variable(reading: &VariableValue) -> Color32 {
    reading.variable.colour.map_or_else(|| goal(reading.name), rgb)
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

/// A measure as the panels show it.
///
/// The distance to what is not known, and the time since what has not happened, are 1000 to the rules.
/// Caution can make a distance feel a third less.
pub fn reading(measure: &str, value: f32) -> String {
    let open_ended = measure.ends_with("distance")
        || measure.ends_with(".age")
        || measure.ends_with("from_post")
        || measure.starts_with("since");
    if open_ended && value >= 1000.0 / 1.5 { "none".to_owned() } else { number(value) }
}

pub fn health(share: f32) -> Color32 {
    if share > 0.6 {
        GOOD
    } else if share > 0.3 {
        ACCENT
    } else {
        BAD
    }
}

pub fn darker(colour: Color32, share: f32) -> Color32 {
    colour.lerp_to_gamma(Color32::from_rgb(8, 10, 22), share)
}

pub fn lighter(colour: Color32, share: f32) -> Color32 {
    colour.lerp_to_gamma(Color32::WHITE, share)
}

pub(super) fn apply(context: &egui::Context) {
    let mut look = Look::default();
    look.goal = goal;
    look.reading = reading;
    look.suggested = SQUAD;
    look.holds = GOOD;
    look.forced_from = BeliefsView::FORCED;
    look.install(context);
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        for (text, size) in
            [(TextStyle::Small, 11.5), (TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Heading, 19.0)]
        {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.spacing.item_spacing = vec2(6.0, 3.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.25;
        style.spacing.tooltip_width = 320.0;
        let visuals = &mut style.visuals;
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
        for (widget, fill) in
            [(&mut visuals.widgets.inactive, RAISED), (&mut visuals.widgets.hovered, lighter(RAISED, 0.12))]
        {
            widget.bg_fill = fill;
            widget.weak_bg_fill = fill;
            widget.fg_stroke.color = TEXT;
        }
        visuals.widgets.noninteractive.fg_stroke.color = TEXT;
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    /// By the measure of the Web Content Accessibility Guidelines.
    #[test]
    fn faint_text_can_be_read_on_every_background() {
        let luminance = |colour: Color32| {
            let linear = egui::Rgba::from(colour);
            0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
        };
        for background in [PANEL, WELL, RAISED, SELECTED] {
            assert!(luminance(FAINT) / luminance(background) >= 4.5, "{background:?}");
        }
    }
}
